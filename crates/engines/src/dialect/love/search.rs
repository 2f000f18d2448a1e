//! LÖVE 11 finds a shader's stages and language by searching its text, comments and all.

use std::ops::Range;

use shadewright_source::{Code, Diagnostic, SourceFile};

use super::{Call, PIXEL_CALLS, VERTEX_CALLS};
use crate::Accepted;
use crate::dialect::Entry;

const PRAGMA: &str = "#pragma language ";

/// The word after the pragma, which counts only when nothing comes before it.
pub(super) fn language(code: &str) -> &str {
    let rest = code.trim_start().strip_prefix(PRAGMA).unwrap_or_default();
    let word = rest.split(|it: char| !it.is_ascii_alphanumeric()).next();
    word.filter(|it| !it.is_empty()).unwrap_or("glsl1")
}

/// The first place with an entry point's result, spaces, its name and a bracket.
fn find(code: &str, entry: Entry) -> Option<Range<usize>> {
    code.match_indices(entry.name()).find_map(|(at, name)| {
        let (before, end) = (code[..at].trim_end(), at + name.len());
        let start = before.strip_suffix(entry.result())?.len();
        (before.len() < at && code[end..].trim_start().starts_with('(')).then_some(start..end)
    })
}

/// How LÖVE 11 would call a text as a pixel stage.
pub(super) fn pixel_call(code: &str) -> Option<(Call, Range<usize>)> {
    let mut known = PIXEL_CALLS[..2].iter();
    known.find_map(|&call| Some((call, find(code, call.0)?)))
}

fn vertex_call(code: &str) -> Option<(Call, Range<usize>)> {
    Some((VERTEX_CALLS[0], find(code, VERTEX_CALLS[0].0)?))
}

pub(super) fn faults(compiled: &Accepted<'_>) -> Vec<Diagnostic> {
    if compiled.engine.release.is_some() {
        return Vec::new();
    }
    let mut texts = compiled.stages.texts();
    let fault = texts.find_map(|text| {
        (false_entry(compiled, text))
            .or_else(|| no_entry(compiled, text))
            .or_else(|| wrong_language(compiled, text))
    });
    Vec::from_iter(fault)
}

/// Words that are taken for an entry point which the shader does not have.
fn false_entry(compiled: &Accepted<'_>, text: &SourceFile) -> Option<Diagnostic> {
    let found = [
        (vertex_call(text.code()), &compiled.vertex),
        (pixel_call(text.code()), &compiled.fragment),
    ];
    found.into_iter().find_map(|(found, stage)| {
        let ((entry, _), bytes) = found?;
        let is_defined = stage.functions.iter().any(|(_, it)| {
            it.name == entry.name()
                && stage.types.name(it.result) == entry.result()
                && it.parameters.len()
                    == entry.0.split(',').filter(|it| !it.ends_with("()")).count()
                && !compiled.sources.is_hidden(it.span)
        });
        let message = format!(
            "LÖVE takes these words for `{}`, which is not there",
            entry.0
        );
        let hint = "it searches the whole text, comments too; reword them or delete them";
        let span = compiled.place_in(text, bytes).filter(|_| !is_defined)?;
        Some(Diagnostic::error(Code::EntryPoint, span, message).hint(hint))
    })
}

fn no_entry(compiled: &Accepted<'_>, text: &SourceFile) -> Option<Diagnostic> {
    let code = text.code();
    if vertex_call(code).or(pixel_call(code)).is_some() {
        return None;
    }
    let mut names = PIXEL_CALLS.iter().chain(VERTEX_CALLS).map(|it| it.0.name());
    let outline = crate::outline::Outline::of([code]);
    let (name, at) = names.find_map(|name| Some((name, outline.place_of(name)?)))?;
    let hint = match name {
        "effects" => "that is LÖVE 0.10's; write `void effect()`, or give --engine love@0.10",
        "pixelmain" | "vertexmain" => "that is LÖVE 12's; give --engine love@12",
        _ => {
            "it searches for `vec4 effect(` and `vec4 position(`, with no macro or comment in them"
        }
    };
    let span = compiled.place_in(text, at..at + name.len())?;
    let message = format!("LÖVE 11 does not find this `{name}`");
    Some(Diagnostic::error(Code::EntryPoint, span, message).hint(hint))
}

fn wrong_language(compiled: &Accepted<'_>, text: &SourceFile) -> Option<Diagnostic> {
    let (code, own) = (text.code(), language(text.code()));
    let is_alone = || compiled.stages.texts().any(|it| language(it.code()) != own);
    let (message, hint) = match own {
        "glsl1" => return None,
        "glsl3" => (
            is_alone().then(|| "only one of the two stages asks for `glsl3`".to_owned())?,
            "start both with this line",
        ),
        _ => (
            format!("LÖVE 11 has no language `{own}`"),
            "its languages are `glsl1` and `glsl3`",
        ),
    };
    let start = code.find(PRAGMA)?;
    let span = compiled.place_in(text, start..start + PRAGMA.len() + own.len())?;
    Some(Diagnostic::error(Code::UnknownVersion, span, message).hint(hint))
}
