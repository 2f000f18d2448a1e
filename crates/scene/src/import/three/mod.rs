//! Three.js shader objects in JavaScript files.

mod evaluate;
mod tokens;
mod value;

use std::path::Path;

use shadewright_engines::{Engine, Stages};
use shadewright_source::{Code, Diagnostic, Error, Files, SourceFile, Sources, Span, read_text};

use self::evaluate::Script;
use self::tokens::Token;
use self::value::Value;
use crate::bare::{self, Given};
use crate::error::{fault, placed, unplaced};
use crate::open::known_engine;
use crate::{Options, Scene};

/// The release from which a colour written in hex is made linear.
const COLOUR_MANAGEMENT: u32 = 152;

/// A script's path, and the line that follows it in `FILE.js:LINE`.
pub(crate) fn script_path(input: &Path) -> Option<(&Path, u32)> {
    super::numbered(input, &["js", "mjs", "jsx", "ts", "tsx"])
}

/// The opening brace of each object that has a `fragmentShader`, with the line of its closing one.
fn shader_objects(tokens: &[Token<'_>]) -> Vec<(usize, u32)> {
    let mut open: Vec<(usize, bool)> = Vec::new();
    let mut found = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let neighbour = |at: usize| tokens.get(at).map_or("", |token| token.text);
        match token.text.trim_matches(['"', '\'']) {
            _ if matches!(token.text, "{" | "[" | "(") => open.push((at, false)),
            _ if matches!(token.text, "}" | "]" | ")") => {
                // What is followed by `=` or `from` takes an object apart.
                let is_value = token.text == "}" && !matches!(neighbour(at + 1), "=" | "from");
                let object = open.pop().filter(|&(_, has_shader)| has_shader && is_value);
                found.extend(object.map(|(start, _)| (start, token.line)));
            }
            "fragmentShader" if matches!(neighbour(at.wrapping_sub(1)), "{" | ",") => {
                if let Some((_, has_shader)) = open.last_mut() {
                    *has_shader |= matches!(neighbour(at + 1), ":" | "," | "}");
                }
            }
            _ => {}
        }
    }
    found
}

/// The line on which each shader object of a script ends, which names it as an input.
pub fn script_shader_lines(text: &str) -> Vec<usize> {
    let objects = Script::new(text).map(|script| shader_objects(&script.tokens));
    let objects = objects.unwrap_or_default().into_iter();
    objects.map(|(_, last_line)| last_line as usize).collect()
}

fn error_at(file: &SourceFile, offset: usize, message: impl Into<String>) -> Error {
    let mut sources = Sources::new();
    let span = Span::new(sources.add(file.clone()), offset..offset + 1);
    placed(&sources, Diagnostic::error(Code::BadScript, span, message))
}

fn to_linear(channel: f64) -> f64 {
    if channel < 0.04045 {
        channel / 12.92
    } else {
        ((channel + 0.055) / 1.055).powf(2.4)
    }
}

/// Whether a value is only there until the game sets the time or the window's size.
fn holds_a_place(name: &str, numbers: &[f64]) -> bool {
    let name = name.to_lowercase();
    let is_size = matches!(name.as_str(), "width" | "height") || name.ends_with("resolution");
    let all = |value: f64| numbers.iter().all(|&number| number == value);
    numbers.is_empty() || all(0.0) && (is_size || name.ends_with("time")) || all(1.0) && is_size
}

/// The uniforms that the object gives real values, and does not just declare.
fn given(uniforms: Vec<(String, Value)>, engine: Engine) -> Given {
    let release = engine
        .to_string()
        .split_once('@')
        .and_then(|(_, release)| release.parse::<u32>().ok());
    let has_types = || {
        uniforms
            .iter()
            .any(|(_, uniform)| uniform.field("type").is_some())
    };
    let is_managed = release.map_or_else(|| !has_types(), |release| release >= COLOUR_MANAGEMENT);
    let convert = if is_managed {
        to_linear
    } else {
        std::convert::identity
    };
    let values = uniforms.into_iter().filter_map(|(name, uniform)| {
        let numbers = uniform.field("value")?.numbers(convert)?;
        (!holds_a_place(&name, &numbers)).then_some((name, numbers))
    });
    Given {
        values: values.collect(),
        ..Given::default()
    }
}

/// The first shader object that ends on or after that line.
pub(crate) fn open(
    files: &dyn Files,
    path: &Path,
    line: u32,
    options: &Options,
) -> Result<Scene, Error> {
    let file = SourceFile::user(path.to_string_lossy(), read_text(files, path)?);
    let script = Script::new(file.text())
        .map_err(|start| error_at(&file, start, "this string never ends"))?;
    let objects = shader_objects(&script.tokens);
    let Some(&(first_token, _)) = objects.iter().find(|&&(_, last_line)| last_line >= line) else {
        let place = if objects.is_empty() {
            String::new()
        } else {
            format!(" from line {line} on")
        };
        let message = format!(
            "{} has no object with a `fragmentShader`{place}",
            path.display()
        );
        return Err(unplaced(fault(Code::BadScript, message)));
    };
    let start = script.tokens[first_token].start;
    let refuse = |message: String| error_at(&file, start, message);
    let object = script
        .evaluate(first_token)
        .ok_or_else(|| refuse("this object is too large to read".into()))?;
    let read = |path: &Path| {
        read_text(files, path).map(|text| SourceFile::user(path.to_string_lossy(), text))
    };
    let stage = |key: &str| {
        let text = object.field(key).map(|value| match value {
            Value::Text(pieces) => Ok(value::source(pieces, &file)),
            // Bundlers take options after a question mark.
            Value::File(name) => read(&path.with_file_name(name.split('?').next().unwrap_or(name))),
            _ => Err(refuse(format!(
                "this object's `{key}` cannot be known without running the script"
            ))),
        });
        text.transpose()
    };
    let vertex = options
        .vertex
        .as_deref()
        .map_or_else(|| stage("vertexShader"), |path| read(path).map(Some))?;
    let stages = Stages {
        vertex,
        fragment: stage("fragmentShader")?,
        ..Stages::default()
    };
    let recognised = || {
        Engine::recognise(&stages)
            .ok()
            .filter(|engine| engine.name() == "three")
    };
    let engine = options
        .engine
        .or_else(recognised)
        .unwrap_or_else(|| known_engine("three"));
    let fields = |key: &str| {
        object
            .field(key)
            .cloned()
            .map(Value::into_fields)
            .unwrap_or_default()
    };
    let defines = fields("defines")
        .into_iter()
        .filter(|(name, _)| options.defines.iter().all(|(given, _)| given != name));
    let defines = defines.filter_map(|(name, value)| Some((name, value.plain_text()?)));
    let options = Options {
        engine: Some(engine),
        defines: defines.chain(options.defines.clone()).collect(),
        ..options.clone()
    };
    let uniforms = fields("uniforms");
    let is_unknown = |uniform: &Value| {
        uniform.field("value").is_some_and(|value| {
            matches!(value, Value::List(_)) && value.numbers(to_linear).is_none()
        })
    };
    let unknown: Vec<String> = uniforms
        .iter()
        .filter(|(_, uniform)| is_unknown(uniform))
        .map(|(name, _)| name.clone())
        .collect();
    let opened = bare::open(files, &stages, &options, &given(uniforms, engine));
    let mut scene = opened.map_err(|mut error| {
        // A fault in the object's `defines` has no place in either stage.
        for diagnostic in error
            .diagnostics
            .iter_mut()
            .filter(|diagnostic| diagnostic.code == Code::BadDirective)
        {
            if diagnostic.location(&error.sources).is_none() {
                diagnostic.span =
                    Some(Span::new(error.sources.add(file.clone()), start..start + 1));
            }
        }
        error
    })?;
    if !unknown.is_empty() {
        scene.notes.push(format!(
            "the script's value cannot be known without running it, for: {}",
            unknown.join(", ")
        ));
    }
    let others = objects.iter().filter(|&&(start, _)| start != first_token);
    let others: Vec<_> = others
        .take(8)
        .map(|&(start, _)| format!("{}:{}", path.display(), script.tokens[start].line))
        .collect();
    if !others.is_empty() {
        scene
            .notes
            .push(format!("the file has other shaders: {}", others.join(", ")));
    }
    Ok(scene)
}
