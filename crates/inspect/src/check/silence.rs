//! Comments that silence findings: `shadewright: allow(code, ...)` and `allow-file(code, ...)`.

use std::collections::HashMap;

use crate::Finding;

const MARK: &str = "shadewright:";
/// In GLSL, TOML and Lua.
const COMMENT_STARTS: [&str; 4] = ["//", "/*", "#", "--"];

/// Remembers, by a text's name and length, whether it has such comments and what they allow in
/// all of it.
#[derive(Default)]
pub(super) struct Silencer(HashMap<(String, usize), Option<Vec<String>>>);

impl Silencer {
    /// Whether a comment on the finding's line, alone on the lines just above it, or for the whole
    /// file names its code.
    pub fn silences(
        &mut self,
        Finding {
            diagnostic,
            sources,
        }: &Finding,
    ) -> bool {
        let Some(span) = diagnostic.span.and_then(|span| sources.visible(span)) else {
            return false;
        };
        let (file, code) = (&sources[span.file()], diagnostic.code.name());
        let text = file.text();
        let everywhere = self
            .0
            .entry((file.name().into(), text.len()))
            .or_insert_with(|| {
                (text.contains(MARK)).then(|| codes(text, "allow-file").map(String::from).collect())
            });
        everywhere.as_ref().is_some_and(|everywhere| {
            let (_, line) = file.line_at(span.range().start);
            let nearby = &text[above_comments(&text[..line.start]).len()..line.end];
            let mut allowed = codes(nearby, "allow").chain(everywhere.iter().map(String::as_str));
            allowed.any(|each| each.eq_ignore_ascii_case(code))
        })
    }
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

fn codes<'a>(text: &'a str, verb: &'a str) -> impl Iterator<Item = &'a str> {
    let lists = text.split(MARK).skip(1).filter_map(move |rest| {
        let rest = rest.trim_start().strip_prefix(verb)?.trim_start();
        Some(rest.strip_prefix('(')?.split_once(')')?.0)
    });
    lists.flat_map(|list| list.split(|c: char| c == ',' || c.is_whitespace()))
}
