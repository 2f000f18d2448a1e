//! Uniforms' initial values, which GLSL ES lacks.

use std::ops::Range;

use shadewright_glsl::Shader;
use shadewright_glsl::tree::{Scalar, Shape, Storage, Type, Variable};
use shadewright_source::Diagnostic;

use super::{Repair, Site, insert};

/// Leaves the value to the game where GLSL ES is compiled, and says what the game must call.
pub(super) fn send_instead(site: &Site<'_>, diagnostic: &mut Diagnostic) -> Option<Repair> {
    let (stage, first) =
        site.variable(|each| each.storage == Storage::Uniform && site.is_in(each.declaration))?;
    let declaration = site.bytes(first.declaration)?;
    let variables = stage.variables.iter().map(|(_, variable)| variable);
    let together = variables.filter(|each| each.declaration == first.declaration);
    let (mut removals, mut calls, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for variable in together.filter(|each| each.initialiser.is_some()) {
        let value = Value::of(stage, variable)?;
        calls.push(value.call(site.compiled.engine.name()));
        removals.push(initialiser(site, stage, variable));
        values.push(value);
    }
    let calls = calls.join(" ");
    diagnostic.hints.clear();
    *diagnostic = diagnostic.clone().hint(format!(
        "without its initial value it is 0, so the game must set it: {calls}"
    ));
    let removals: Vec<_> = removals.into_iter().collect::<Option<_>>()?;
    let end = site.after_line(declaration.end);
    if !site.is_for("love") {
        let ([value], [removal]) = (&values[..], &removals[..]) else {
            return None;
        };
        let comment = format!(" // = {}; set it with {calls}", value.words.join(", "));
        let edits = [
            (removal.clone(), String::new()),
            insert(end.and(Some(declaration.end))?, comment),
        ];
        return Repair::new("move the value into a comment", edits);
    }
    let mut bare = site.text()[declaration.clone()].to_owned();
    for removal in removals.iter().rev() {
        bare.replace_range(
            removal.start - declaration.start..removal.end - declaration.start,
            "",
        );
    }
    let indent = site.indent(declaration.start);
    let before = &site.text()[..declaration.start - indent.len()];
    let starts_line = before.is_empty() || before.ends_with(['\n', '\r']);
    let opening = format!(
        "{}#ifdef GL_ES\n{indent}{bare} // the game must call {calls}\n{indent}#else\n{indent}",
        if starts_line { "" } else { "\n" }
    );
    let is_open = end.is_none_or(|end| end == site.file.code_range().end);
    let closing = format!("\n{indent}#endif{}", if is_open { "\n" } else { "" });
    let edits = [
        insert(declaration.start, opening),
        insert(end.unwrap_or(declaration.end), closing),
    ];
    Repair::new("keep the value for the desktop alone", edits)
}

/// From the end of the declarator to the end of its value.
fn initialiser(site: &Site<'_>, stage: &Shader, variable: &Variable) -> Option<Range<usize>> {
    let name = site.bytes(variable.span)?;
    let value = site.bytes(stage[variable.initialiser?].span)?;
    let head = site
        .text()
        .get(site.bytes(variable.declaration)?.start..value.start)?;
    let (suffix, _) = site.text().get(name.end..value.start)?.split_once('=')?;
    (!head.contains("[]")).then(|| name.end + suffix.trim_end().len()..value.end)
}

/// A uniform's initial value.
struct Value<'a> {
    name: &'a str,
    /// Of one element.
    shape: Shape,
    words: Vec<String>,
}

impl<'a> Value<'a> {
    fn of(stage: &Shader, variable: &'a Variable) -> Option<Self> {
        let shape = stage.types.shape(match stage[variable.ty] {
            Type::Array { element, .. } => element,
            _ => variable.ty,
        })?;
        let word = |&bits: &u32| match shape.scalar {
            Scalar::Bool => (bits != 0).to_string(),
            Scalar::Int => (bits as i32).to_string(),
            Scalar::Uint => bits.to_string(),
            Scalar::Float => f32::from_bits(bits).to_string(),
        };
        Some(Self {
            name: &variable.name,
            shape,
            words: variable.value.as_ref()?.iter().map(word).collect(),
        })
    }

    /// The code that sets it in a game of that engine.
    fn call(&self, engine: &str) -> String {
        let Self { name, shape, words } = self;
        let (list, is_single) = (words.join(", "), words.len() == 1);
        let array = if is_single {
            list.clone()
        } else {
            format!("[{list}]")
        };
        match engine {
            "love" if shape.is_scalar() => format!("shader:send(\"{name}\", {list})"),
            "love" => {
                let tables = words.chunks(shape.components());
                let tables: Vec<_> = tables
                    .map(|each| format!("{{{}}}", each.join(", ")))
                    .collect();
                let layout = if shape.is_matrix() {
                    "\"column\", "
                } else {
                    ""
                };
                format!("shader:send(\"{name}\", {layout}{})", tables.join(", "))
            }
            "gamemaker" => {
                let kind = if shape.scalar == Scalar::Float {
                    'f'
                } else {
                    'i'
                };
                let form = if is_single { "" } else { "_array" };
                let handle = format!("shader_get_uniform(shader, \"{name}\")");
                format!("shader_set_uniform_{kind}{form}({handle}, {array});")
            }
            "three" => format!("material.uniforms.{name} = {{ value: {array} }};"),
            _ => {
                let kind = if shape.scalar == Scalar::Float {
                    'f'
                } else {
                    'i'
                };
                let location = format!("gl.getUniformLocation(program, \"{name}\")");
                match shape.is_matrix() {
                    true => format!(
                        "gl.uniformMatrix{}fv({location}, false, [{list}]);",
                        shape.rows
                    ),
                    false => format!("gl.uniform{}{kind}v({location}, [{list}]);", shape.rows),
                }
            }
        }
    }
}
