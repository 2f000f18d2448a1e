//! LÖVE shaders in the strings of a Lua file.

use std::ops::Range;
use std::path::{Path, PathBuf};

use shadewright_source::{Code, Error, SourceFile};

use super::{Stages, has_extension};
use crate::dialect::love::has_entry_point;
use crate::outline::Outline;

/// The file and line of `FILE.lua:LINE`, or of a plain `FILE.lua`.
pub(super) fn address(input: &Path) -> Option<(PathBuf, Option<usize>)> {
    let numbered = input.to_str().and_then(|text| {
        let (path, line) = text.rsplit_once(':')?;
        Some((Path::new(path), Some(line.parse().ok()?)))
    });
    let (path, line) = numbered.unwrap_or((input, None));
    has_extension(path, "lua").then(|| (path.to_owned(), line))
}

/// A string in a Lua file.
struct Literal {
    /// With its quotes or brackets.
    whole: Range<usize>,
    inside: Range<usize>,
    lines: Range<usize>,
}

fn shader_literals(text: &str) -> Vec<Literal> {
    let mut shaders = literals(text);
    shaders.retain(|literal| has_entry_point(&Outline::of([&text[literal.inside.clone()]])));
    shaders
}

/// `newShader` takes the two stages as two arguments.
fn calls<'a>(text: &str, shaders: &'a [Literal]) -> Vec<&'a [Literal]> {
    let adjoin = |a: &Literal, b: &Literal| text[a.whole.end..b.whole.start].trim() == ",";
    shaders
        .chunk_by(adjoin)
        .flat_map(|run| run.chunks(2))
        .collect()
}

/// The line on which each shader of a Lua text begins.
pub fn lua_shader_lines(text: &str) -> Vec<usize> {
    let shaders = shader_literals(text);
    let calls = calls(text, &shaders);
    calls.iter().map(|call| call[0].lines.start).collect()
}

/// The shader whose string covers that line or begins on the next; with no line, the only one.
pub(super) fn stages(file: &SourceFile, line: Option<usize>) -> Result<Stages, Error> {
    let (text, name) = (file.text(), file.name());
    let shaders = shader_literals(text);
    let calls = calls(text, &shaders);
    let at = |line: usize| {
        calls
            .iter()
            .find(|call| call.iter().any(|literal| literal.lines.contains(&line)))
    };
    let chosen = match line {
        Some(line) => at(line).or_else(|| at(line.saturating_add(1))),
        None => calls.first().filter(|_| calls.len() == 1),
    };
    let Some(call) = chosen else {
        return Err(not_found(name, line, &calls));
    };
    for literal @ Literal { whole, .. } in *call {
        if is_unfinished(text, literal) {
            let message = "this shader is put together while the game runs";
            return Err(Error::at(
                Code::NotAShader,
                file,
                whole.start..whole.start + 1,
                message,
            )
            .hint("save the finished text to a file, and name that"));
        }
    }
    let mut texts = call
        .iter()
        .map(|literal| file.clone().within(literal.inside.clone()));
    let fragment = texts.next();
    Ok(Stages::pair(texts.next(), fragment))
}

/// Whether the game joins the string to others, fills it in, or has escapes in it to undo.
fn is_unfinished(text: &str, literal @ Literal { whole, inside, .. }: &Literal) -> bool {
    const PLACEHOLDERS: [&str; 6] = ["%s", "%d", "%f", "%.", "$", "{{"];
    let lines = text[inside.clone()].lines();
    let mut code = lines.map(|line| line.split("//").next().unwrap_or_default());
    let is_quoted = !text[whole.start..].starts_with('[');
    let is_filled_in = ["format", "gsub"].iter().any(|name| text.contains(name));
    let braces = |brace| text[inside.clone()].matches(brace).count();
    is_reworked(text, whole.clone())
        || uses(text, literal)
            .into_iter()
            .any(|name| is_reworked(text, name))
        || text.contains("table.concat") && braces('{') > braces('}')
        || is_quoted && text[inside.clone()].contains('\\')
        || is_filled_in && code.any(|line| PLACEHOLDERS.iter().any(|mark| line.contains(mark)))
}

/// Whether the value at those bytes is joined to another, or given to `gsub` or `format`.
fn is_reworked(text: &str, value: Range<usize>) -> bool {
    let (before, after) = (
        text[..value.start].trim_end(),
        text[value.end..].trim_start(),
    );
    let method = after.strip_prefix(')').unwrap_or(after).strip_prefix(':');
    let function = before.strip_suffix('(').map(str::trim_end);
    let list = before.rsplit_once("table.concat").map(|(_, rest)| rest);
    before.ends_with("..")
        || after.starts_with("..")
        || list.is_some_and(|rest| !rest.contains(['}', ')']))
        || ["gsub", "format"].iter().any(|name| {
            method.is_some_and(|rest| rest.starts_with(name))
                || function.is_some_and(|rest| rest.ends_with(name))
        })
}

/// Where the variable that a string is assigned to is named, until it is given another string.
fn uses(text: &str, literal: &Literal) -> Vec<Range<usize>> {
    let Some(name) = variable(text, literal) else {
        return Vec::new();
    };
    let mut later = literals(text);
    later.retain(|other| other.whole.start >= literal.whole.end);
    let next = later
        .iter()
        .find(|other| variable(text, other) == Some(name));
    let (start, end) = (
        literal.whole.end,
        next.map_or(text.len(), |next| next.whole.start),
    );
    let places = text[start..end]
        .match_indices(name)
        .map(|(at, _)| start + at);
    let is_use = |&at: &usize| {
        let line = text[..at].rsplit('\n').next().unwrap_or_default();
        !text[..at].ends_with(is_in_name)
            && !text[at + name.len()..].starts_with(is_in_name)
            && !line.contains("--")
            && !later.iter().any(|other| other.whole.contains(&at))
    };
    places
        .filter(is_use)
        .map(|at| at..at + name.len())
        .collect()
}

/// The name in `NAME = "string"`.
fn variable<'a>(text: &'a str, literal: &Literal) -> Option<&'a str> {
    let before = text[..literal.whole.start]
        .trim_end()
        .strip_suffix('=')?
        .trim_end();
    let name = &before[before.trim_end_matches(is_in_name).len()..];
    (!name.is_empty()).then_some(name)
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn not_found(name: &str, line: Option<usize>, calls: &[&[Literal]]) -> Error {
    let message = match (calls.len(), line) {
        (0, _) => {
            let message = format!("{name} has no string with an `effect` or `position` function");
            return Error::new(Code::NotAShader, message);
        }
        (_, Some(line)) => format!("there is no shader at line {line} of {name}"),
        (count, None) => format!("{name} holds {count} shaders"),
    };
    let inputs: Vec<_> = calls
        .iter()
        .take(20)
        .map(|call| format!("{name}:{}", call[0].lines.start))
        .collect();
    Error::new(Code::NotAShader, message).hint(format!("name one of them: {}", inputs.join(", ")))
}

/// Every string outside comments.
fn literals(text: &str) -> Vec<Literal> {
    let newlines = |range: Range<usize>| text[range].bytes().filter(|&byte| byte == b'\n').count();
    let (mut all, mut at, mut line) = (Vec::new(), 0, 1);
    while let Some(gap) = text[at..].find(['-', '[', '"', '\'']) {
        let start = at + gap;
        let rest = &text[start..];
        let (length, margin) = match rest.strip_prefix("--") {
            Some(comment) => {
                let long = long_bracket(comment).map(|(length, _)| length);
                (
                    2 + long.or_else(|| comment.find('\n')).unwrap_or(comment.len()),
                    None,
                )
            }
            None => long_bracket(rest)
                .or_else(|| quoted(rest))
                .map_or((1, None), |(length, margin)| (length, Some(margin))),
        };
        let (first, end) = (line + newlines(at..start), start + length);
        (at, line) = (end, first + newlines(start..end));
        if let Some(margin) = margin.filter(|margin| 2 * margin <= length) {
            all.extend(text.is_char_boundary(end - margin).then(|| Literal {
                whole: start..end,
                inside: start + margin..end - margin,
                lines: first..line + 1,
            }));
        }
    }
    all
}

/// The length of the `[==[ ... ]==]` that a text starts with, and of each of its brackets.
fn long_bracket(text: &str) -> Option<(usize, usize)> {
    let level = text
        .strip_prefix('[')?
        .bytes()
        .take_while(|&byte| byte == b'=')
        .count();
    let margin = level + 2;
    let inside = text[margin - 1..].strip_prefix('[')?;
    let end = inside.find(&format!("]{}]", "=".repeat(level)));
    Some((end.map_or(text.len(), |end| end + 2 * margin), margin))
}

/// The same for a string in quotes, which a line's end also ends.
fn quoted(text: &str) -> Option<(usize, usize)> {
    let quote = text
        .chars()
        .next()
        .filter(|first| matches!(first, '"' | '\''))?;
    let mut escaped = false;
    let end = text[1..].find(|c| {
        let ends = !escaped && (c == quote || c == '\n');
        escaped = !escaped && c == '\\';
        ends
    });
    Some((end.map_or(text.len(), |end| end + 2), 1))
}
