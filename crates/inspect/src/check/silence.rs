//! Comments that silence findings: `shadewright: allow(code, ...)` and `allow-file(code, ...)`.

use crate::Finding;

const MARK: &str = "shadewright:";
/// In GLSL, TOML and Lua.
const COMMENT_STARTS: [&str; 4] = ["//", "/*", "#", "--"];

/// Whether a comment on the finding's line, alone on the lines just above it, or for the whole
/// file names its code.
pub(super) fn is_silenced(
    Finding {
        diagnostic,
        sources,
    }: &Finding,
) -> bool {
    let Some(span) = diagnostic.span.and_then(|span| sources.visible(span)) else {
        return false;
    };
    let text = sources[span.file()].text();
    let Some((before, after)) = text.split_at_checked(span.range().start) else {
        return false;
    };
    if !text.contains(MARK) {
        return false;
    }
    let start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
    let end = before.len() + after.find(['\n', '\r']).unwrap_or(after.len());
    names(
        &text[above_comments(&text[..start]).len()..end],
        "allow",
        diagnostic.code.name(),
    ) || names(text, "allow-file", diagnostic.code.name())
}

/// The text without the comments that stand alone on its last lines.
fn above_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_end();
        let block = text.strip_suffix("*/").and_then(|rest| rest.rfind("/*"));
        let line_ends = text[..block.unwrap_or(text.len())].rfind(['\n', '\r']);
        let (rest, last) = text.split_at(line_ends.map_or(0, |end| end + 1));
        if !is_comment(last.trim_start()) {
            return text;
        }
        text = rest;
    }
}

fn is_comment(line: &str) -> bool {
    let is_directive = line.starts_with('#') && !line[1..].starts_with(' ') && !line.contains(MARK);
    !is_directive && COMMENT_STARTS.iter().any(|start| line.starts_with(start))
}

fn names(text: &str, verb: &str, code: &str) -> bool {
    let lists = text.split(MARK).skip(1).filter_map(|rest| {
        let rest = rest.trim_start().strip_prefix(verb)?.trim_start();
        Some(rest.strip_prefix('(')?.split_once(')')?.0)
    });
    let mut codes = lists.flat_map(|list| list.split(|c: char| c == ',' || c.is_whitespace()));
    codes.any(|each| each.eq_ignore_ascii_case(code))
}
