//! The ways in which a game's files spell the name of a uniform, as far as a line shows them.

use std::path::Path;

use shadewright_project::godot_value_prefixes;
use shadewright_source::Kind;

use crate::scene;

/// Those of scripts that no reader parses, or that call OpenGL themselves.
const OTHER_SCRIPTS: &str =
    "gml gd cs c cc cpp h hpp py rs java kt hx go zig odin moon fnl vue svelte";
/// Parts of the names of functions that take a uniform's name.
const SETTERS: [&str; 5] = [
    "uniform",
    "shader_param",
    "shaderparam",
    "sampler_index",
    "shaderlocation",
];
/// How far back an open bracket is looked for.
const REACH: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// It names a uniform, or a macro.
    Setter,
    /// It does so, and names a variable too, as in `uniforms: { time }`.
    Shorthand,
    /// It has the shape of a setter, as other things have.
    Lookalike,
    /// It may be anything.
    Word,
    /// It is in some shader's declaration.
    Declaration,
}

pub(super) struct Found {
    pub start: usize,
    pub form: Form,
    /// Whether it may belong to a shader that is not among the game's files.
    pub is_foreign: bool,
}

pub(super) fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

pub(super) fn may_name(path: &Path) -> bool {
    let (kind, end) = (Kind::of(path), path.extension().unwrap_or_default());
    kind.is_shader()
        || kind == Kind::Toml
        || kind.is_host() && kind != Kind::Json
        || OTHER_SCRIPTS.split(' ').any(|it| end == it)
}

/// Where a name stands as a whole word.
pub(super) fn words<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let starts = text.match_indices(name).map(|it| it.0);
    starts.filter(|&at| {
        !text[..at].ends_with(is_in_word) && !text[at + name.len()..].starts_with(is_in_word)
    })
}

fn near_before(text: &str, at: usize) -> &str {
    &text[text.floor_char_boundary(at.saturating_sub(REACH))..at]
}

pub(super) fn line_before(text: &str, at: usize) -> &str {
    near_before(text, at)
        .rsplit(['\n', '\r'])
        .next()
        .unwrap_or_default()
}

/// What comes before the innermost bracket that is open at the end of a text, and that bracket.
fn opening(before: &str) -> Option<(&str, char)> {
    let mut depth = 0;
    let (at, bracket) = before.char_indices().rev().find(|&(_, letter)| {
        depth += i32::from(")]}".contains(letter)) - i32::from("([{".contains(letter));
        depth < 0
    })?;
    Some((before[..at].trim_end(), bracket))
}

fn last_word(text: &str) -> String {
    text[text.trim_end_matches(is_in_word).len()..].to_lowercase()
}

/// Whether some text starts with what a Three.js uniform is made of.
fn is_uniform(value: &str) -> bool {
    let inside = value.trim_start().strip_prefix('{').map(str::trim_start);
    let made = value
        .trim_start()
        .strip_prefix("new ")
        .and_then(|it| it.split_once('('));
    inside.is_some_and(|it| it.starts_with("value") || it.starts_with("type"))
        || made.is_some_and(|it| it.0.trim_end().ends_with("Uniform"))
}

/// Whether a text has any call or table that takes the name of a uniform.
pub(super) fn sets_uniforms(text: &str) -> bool {
    let text = text.to_lowercase();
    SETTERS.iter().any(|it| text.contains(it)) || text.contains(":send(")
}

/// The variables that a script gives a material's table to.
fn aliases<'a>(text: &'a str, holder: &str) -> Vec<&'a str> {
    let assigned = text.split([';', '\n']).filter_map(|it| {
        let (name, value) = it.rsplit_once('=')?;
        let name = name.trim_end();
        let is_held = last_word(value.trim_end()).ends_with(holder);
        is_held.then(|| &name[name.trim_end_matches(is_in_word).len()..])
    });
    assigned.filter(|it| !it.is_empty()).collect()
}

fn in_quotes(before: &str, after: &str, holder: &str) -> Option<Form> {
    let quote = before
        .chars()
        .next_back()
        .filter(|it| "\"'`".contains(*it))?;
    let before = &before[..before.len() - 1];
    let is_whole = after.starts_with(quote);
    if !is_whole && !after.starts_with(['[', '.']) {
        return None;
    }
    let rest = after.split_once(quote).map_or("", |it| it.1).trim_start();
    let is_setter = opening(before).is_some_and(|(head, bracket)| {
        let word = last_word(head.trim_end_matches([':', '=', '?', '.', ' ']));
        match bracket {
            '(' => {
                // LÖVE's `send` takes a value too, and a socket's does not.
                let sends = word.starts_with("send") && rest.starts_with(',');
                let sends = sends && head.trim_end_matches(is_in_word).ends_with(':');
                (sends || SETTERS.iter().any(|it| word.contains(it))) && holder == "uniforms"
                    || head.contains(&format!("{holder}.{word}"))
            }
            _ => word.ends_with(holder),
        }
    });
    let is_entry =
        rest.strip_prefix([':', ',']).is_some_and(is_uniform) || rest.starts_with("].value");
    match (is_setter, is_entry && holder == "uniforms") {
        (true, _) => Some(Form::Setter),
        (_, true) => Some(Form::Lookalike),
        _ => is_whole.then_some(Form::Word),
    }
}

/// A scene keeps such a script in a string, with its quotes escaped.
fn in_built_in_script(before: &str, after: &str, holder: &str) -> Option<Form> {
    let before = format!("{}\"", before.strip_suffix("\\\"")?);
    in_quotes(&before, after.strip_prefix('\\')?, holder)
}

fn in_script(before: &str, after: &str, holder: &str, aliases: &[&str]) -> Option<Form> {
    // react-three-fiber's `uniforms-gain-value`.
    if before
        .strip_suffix('-')
        .is_some_and(|it| it.ends_with(holder))
    {
        return Some(Form::Setter);
    }
    let (before, after) = (before.trim_end(), after.trim_start());
    if let Some(owner) = before.strip_suffix('.').filter(|it| !it.ends_with('.')) {
        let owner = last_word(owner.trim_end_matches(['?', '!']));
        let is_held =
            owner.ends_with(holder) || aliases.iter().any(|it| it.eq_ignore_ascii_case(&owner));
        let is_like = holder == "uniforms" && after.starts_with(".value");
        return (is_held.then_some(Form::Setter)).or(is_like.then_some(Form::Lookalike));
    }
    let (head, _) = opening(before).filter(|it| it.1 == '{')?;
    let is_held = last_word(head.trim_end_matches([':', '=', '{', ' '])).ends_with(holder);
    let is_first = before.ends_with(['{', ',']) || line_before(before, before.len()).contains("//");
    match after.strip_prefix(':') {
        Some(_) if is_held => Some(Form::Setter),
        Some(value) if holder == "uniforms" && is_uniform(value) => Some(Form::Lookalike),
        // drei makes each of these a property of the material too.
        Some(_)
            if last_word(head.trim_end_matches(['(', ' '])) == "shadermaterial"
                && !head.ends_with("ShaderMaterial(") =>
        {
            Some(Form::Word)
        }
        None if is_held && is_first && after.starts_with([',', '}']) => Some(Form::Shorthand),
        None if is_first
            && after.split_once('}').is_some_and(|it| {
                let source =
                    it.1.trim_start()
                        .strip_prefix('=')
                        .and_then(|it| it.split([';', '\n']).next());
                source.is_some_and(|it| last_word(it.trim_end()).ends_with(holder))
            }) =>
        {
            Some(Form::Shorthand)
        }
        _ => None,
    }
}

/// `holder` is `uniforms` or `defines`.
pub(super) fn find(path: &Path, text: &str, name: &str, holder: &str) -> Vec<Found> {
    let kind = Kind::of(path);
    if kind == Kind::Toml {
        let keys = scene::shader_keys(text, name, holder == "defines").into_iter();
        return keys
            .map(|start| Found {
                start,
                form: Form::Setter,
                is_foreign: false,
            })
            .collect();
    }
    let is_script = kind == Kind::Script;
    let has_properties = is_script && text.contains("shaderMaterial(") && holder == "uniforms";
    let (mut all, mut known) = (Vec::new(), None);
    for start in words(text, name) {
        let (before, after) = (near_before(text, start), &text[start + name.len()..]);
        let line = line_before(text, start);
        let statement = line.rsplit([';', '(']).next().unwrap_or_default();
        let declares = match holder {
            "uniforms" => {
                ["uniform", "extern"]
                    .iter()
                    .any(|it| statement.contains(&format!("{it} ")))
                    && after.trim_start().starts_with([';', ',', '[', '=', ':'])
            }
            _ => statement.contains("#if"),
        };
        let is_comment = ["//", "--", "# ", "*"]
            .iter()
            .any(|it| line.trim_start().starts_with(it));
        let is_parameter = godot_value_prefixes().any(|it| before.ends_with(it));
        let form = match () {
            _ if is_comment => None,
            _ if declares => Some(Form::Declaration),
            _ if kind.is_shader() => None,
            _ if is_parameter => (holder == "uniforms").then_some(Form::Setter),
            _ if kind == Kind::GodotResource => in_built_in_script(before, after, holder),
            _ if line.ends_with("#define ") => (holder == "defines").then_some(Form::Word),
            _ if !is_script => in_quotes(before, after, holder),
            _ => {
                let aliases = known.get_or_insert_with(|| aliases(text, holder));
                in_quotes(before, after, holder).or(in_script(before, after, holder, aliases))
            }
        };
        let is_property = has_properties && (before.ends_with('.') || after.starts_with("={"));
        all.extend(
            form.or(is_property.then_some(Form::Word))
                .map(|form| Found {
                    start,
                    form,
                    is_foreign: false,
                }),
        );
    }
    // The library's own passes and objects have uniforms too, and those are set in the same way.
    let has_library = is_script
        && ["/postprocessing/", "/objects/", "/shaders/"]
            .iter()
            .any(|folder| {
                ["jsm", "addons"]
                    .iter()
                    .any(|top| text.contains(&format!("{top}{folder}")))
            });
    let owner = |it: &Found| {
        let head = line_before(text, it.start).trim_end_matches(['.', '[', '"', '\'']);
        head.strip_suffix(holder)
            .filter(|it| it.ends_with('.'))
            .map(str::trim)
    };
    let owners = std::collections::HashSet::<&str>::from_iter(all.iter().filter_map(owner));
    let is_mixed = has_library && owners.len() > 1;
    let is_owned = Vec::from_iter(all.iter().map(|it| owner(it).is_some()));
    all.iter_mut()
        .zip(is_owned)
        .for_each(|(it, is_owned)| it.is_foreign = is_mixed && is_owned);
    all
}

/// Where a file may name a field of a uniform's struct.
pub(super) fn fields(path: &Path, text: &str, name: &str) -> Vec<usize> {
    let is_in_string = |&at: &usize| {
        text[..at].ends_with('.') && text[at + name.len()..].starts_with(['"', '\'', '`', '['])
    };
    let is_key = |&at: &usize| {
        let is_table = Kind::of(path) == Kind::Script && text.contains("uniforms");
        is_table && text[at + name.len()..].trim_start().starts_with(':')
    };
    let all = words(text, name).filter(|_| !Kind::of(path).is_shader());
    all.filter(|it| is_in_string(it) || is_key(it)).collect()
}
