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
    let above = text[..start].split_terminator(['\n', '\r']).rev();
    let above = above.map(str::trim).filter(|line| !line.is_empty());
    let above = above.take_while(|line| is_comment(line));
    let mut lines = [&text[start..end]].into_iter().chain(above);
    lines.any(|line| names(line, "allow", diagnostic.code))
        || names(text, "allow-file", diagnostic.code)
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
    let mut codes = lists.flat_map(|list| list.split([',', ' ']));
    codes.any(|each| each.eq_ignore_ascii_case(code))
}
