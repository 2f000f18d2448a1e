//! Lines that belong at the top of a shader.

use shadewright_rewrite::Edit;
use shadewright_source::facts::Extension;
use shadewright_source::{Diagnostic, Fix};

use super::site::Site;

/// Adds lines before the first code or directive that is not one of `after`.
fn add_at_top(site: &Site<'_>, after: &[&str], lines: String) -> Option<Fix> {
    let (text, tokens) = (site.text, site.tokens);
    let edit = || {
        let earlier = tokens
            .directives()
            .take_while(|it| it.range.start < site.at.start);
        let Some(last) = earlier.filter(|it| after.contains(&it.name)).last() else {
            let first = tokens.first()?.start;
            return Some(match text.starts_line(first) {
                true => Edit::insert(
                    text.line_start(first).max(site.code.start),
                    format!("{lines}\n"),
                ),
                false => Edit::insert(first, format!("\n{lines}\n")),
            });
        };
        // An extension is often turned on inside `#if`s of its own.
        let mut next = tokens.index_at(last.range.end);
        while (tokens.text(next), tokens.text(next + 1)) == ("#", "endif") {
            next += 2;
        }
        Some(Edit::insert(
            text.line_end(tokens[next - 1].end()),
            format!("\n{lines}"),
        ))
    };
    site.shared(lines.clone(), || site.fix("add that line", edit()))
}

pub(super) fn add_precision(site: &Site<'_>) -> Option<Fix> {
    let ty = if site.word().contains("sampler") {
        site.word()
    } else {
        "float"
    };
    add_at_top(
        site,
        &["version", "extension"],
        format!("#ifdef GL_ES\nprecision highp {ty};\n#endif"),
    )
}

pub(super) fn enable_extension(
    site: &Site<'_>,
    diagnostic: &mut Diagnostic,
    extension: Extension,
) -> Option<Fix> {
    let (rules, name) = (site.compiled.engine.rules(), extension.name());
    if let Some(advice) = rules.extension_advice {
        *diagnostic = diagnostic.clone().hint(advice);
    }
    let lines = format!("#ifdef {name}\n#extension {name} : enable\n#endif");
    rules
        .text_comes_first
        .then(|| add_at_top(site, &["version"], lines))?
}

pub(super) fn drop_extension(site: &Site<'_>) -> Option<Fix> {
    let engine = site.compiled.engine;
    let mut enabled = engine.rules().enabled_extensions.iter();
    let is_needless = enabled.any(|it| {
        site.tokens
            .within(site.at.clone())
            .iter()
            .any(|own| own.text == it.name())
    });
    site.fix(
        format!(
            "delete the line: {} turns this extension on itself",
            engine.title()
        ),
        is_needless.then(|| Edit::replace(site.at.clone(), "")),
    )
}

/// `#if NAME`, where the name may be no macro.
pub(super) fn test_defined(site: &Site<'_>) -> Option<Fix> {
    let (name, at) = (site.word(), site.token());
    let is_alone = matches!(site.tokens.before(at), "if" | "elif")
        && site.text.end_after(site.at.end).is_some();
    let test = format!("defined({name}) && ");
    site.fix(
        format!("write `{test}{name}`"),
        is_alone.then(|| Edit::insert(site.at.start, &test)),
    )
}
