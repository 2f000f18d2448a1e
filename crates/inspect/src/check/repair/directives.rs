//! Lines that belong at the top of a shader.

use shadewright_source::Diagnostic;

use super::Replacement;
use super::{Repair, Site, insert};

/// What LÖVE turns on ahead of every shader.
const ENABLED_BY_LOVE: [&str; 3] = [
    "GL_OES_standard_derivatives",
    "GL_OES_texture_3D",
    "GL_EXT_texture_array",
];

/// Adds lines before the first code or directive that is not one of `after`.
pub(super) fn add_at_top(site: &Site<'_>, after: &[&str], lines: &str) -> Option<Replacement> {
    let code = site.file.code_range();
    let words = site.words(code.start..site.at.start);
    let is_directive = |at: usize| site.text()[site.line_start(at)..at].trim() == "#";
    let earlier = words.filter(|(place, word)| after.contains(word) && is_directive(place.start));
    let edit = match earlier.last() {
        Some((place, _)) => {
            let mut end = site.line_end(place.end);
            // An extension is often turned on inside an `#ifdef` of its own.
            if let Some((next, "endif")) = site.words(end..code.end).next() {
                end = site.line_end(next.end);
            }
            insert(end, format!("\n{lines}"))
        }
        None => {
            let (first, _) = site.words(code).next()?;
            let start = site.line_start(first.start);
            let follows_comment = site.text()[start..first.start].contains("*/");
            match follows_comment {
                true => insert(first.start, format!("\n{lines}\n")),
                false => insert(start, format!("{lines}\n")),
            }
        }
    };
    Some(edit)
}

pub(super) fn add_precision(site: &Site<'_>) -> Option<Repair> {
    let word = &site.text()[site.at.clone()];
    let ty = if word.contains("sampler") {
        word
    } else {
        "float"
    };
    let statement = format!("precision highp {ty};");
    let lines = format!("#ifdef GL_ES\n{statement}\n#endif");
    Repair::new(
        "add that line",
        add_at_top(site, &["version", "extension"], &lines),
    )
}

pub(super) fn enable_extension(
    site: &Site<'_>,
    diagnostic: &mut Diagnostic,
    name: &str,
) -> Option<Repair> {
    if site.is_for("gamemaker") {
        let hint = "GameMaker cannot turn an extension on for macOS or iOS, so do without it there";
        *diagnostic = diagnostic.clone().hint(hint);
    }
    // Any other host puts its own declarations first.
    site.is_for("glsl").then_some(())?;
    let lines = format!("#ifdef {name}\n#extension {name} : enable\n#endif");
    Repair::new("add that line", add_at_top(site, &["version"], &lines))
}

pub(super) fn drop_extension(site: &Site<'_>) -> Option<Repair> {
    let mut words = site.words(site.at.clone());
    let is_needless = site.is_for("love") && words.any(|(_, word)| ENABLED_BY_LOVE.contains(&word));
    Repair::new(
        "delete the line: LÖVE turns this extension on itself",
        is_needless.then(|| (site.at.clone(), String::new())),
    )
}

/// `#if NAME`, where the name may be no macro.
pub(super) fn test_defined(site: &Site<'_>) -> Option<Repair> {
    let (name, line) = (
        &site.text()[site.at.clone()],
        site.line_start(site.at.start),
    );
    let before: String = site.text()[line..site.at.start]
        .split_whitespace()
        .collect();
    site.after_line(site.at.end)
        .filter(|_| matches!(&*before, "#if" | "#elif"))?;
    let test = format!("defined({name}) && ");
    Repair::new(
        format!("write `{test}{name}`"),
        [insert(site.at.start, test)],
    )
}
