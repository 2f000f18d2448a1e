//! Colours for GLSL. It only has to look right, so it knows nothing of macros or scopes.

use std::ops::Range;

use eframe::egui::Color32;

use crate::theme;

pub const COMMENT: Color32 = Color32::from_rgb(0x7c, 0x85, 0x98);
const KEYWORD: Color32 = Color32::from_rgb(0xc9, 0x9c, 0xf2);
const TYPE: Color32 = Color32::from_rgb(0x6f, 0xcf, 0xc8);
const NUMBER: Color32 = Color32::from_rgb(0xf0, 0xb0, 0x80);
const FUNCTION: Color32 = Color32::from_rgb(0x8f, 0xbc, 0xf5);

const KEYWORDS: &str = "attribute break case const continue default discard do else extern flat for \
    highp if in inout layout lowp mediump out precision return struct switch uniform varying while";
const TYPES: &str = "bool float int uint void number Image vec ivec uvec bvec mat";

/// Colours a text's lines, one after another.
#[derive(Default)]
pub struct Highlighter {
    is_in_comment: bool,
}

impl Highlighter {
    /// Runs of bytes that cover the line.
    pub fn line(&mut self, line: &str) -> Vec<(Range<usize>, Color32)> {
        let (mut runs, mut at) = (Vec::new(), 0);
        while at < line.len() {
            let (length, colour) = self.token(&line[at..]);
            runs.push((at..at + length, colour));
            at += length;
        }
        runs
    }

    fn token(&mut self, rest: &str) -> (usize, Color32) {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        let run = |from: usize, holds: &dyn Fn(char) -> bool| {
            rest[from..]
                .find(|c| !holds(c))
                .map_or(rest.len(), |end| from + end)
        };
        if self.is_in_comment {
            let end = rest.find("*/");
            self.is_in_comment = end.is_none();
            return (end.map_or(rest.len(), |end| end + 2), COMMENT);
        }
        match rest.as_bytes() {
            [b'/', b'/', ..] => (rest.len(), COMMENT),
            [b'/', b'*', ..] => {
                self.is_in_comment = true;
                (2, COMMENT)
            }
            [b'#', ..] => (run(1, &is_in_word), KEYWORD),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                (run(1, &|c| is_in_word(c) || c == '.'), NUMBER)
            }
            _ => match run(0, &is_in_word) {
                0 => (rest.chars().next().map_or(1, char::len_utf8), theme::TEXT),
                end => (end, word_colour(&rest[..end], &rest[end..])),
            },
        }
    }
}

fn word_colour(word: &str, after: &str) -> Color32 {
    let is_among = |list: &str, word: &str| list.split(' ').any(|it| it == word);
    let stem = word.trim_end_matches(['2', '3', '4', 'x']);
    if is_among(KEYWORDS, word) {
        KEYWORD
    } else if is_among(TYPES, stem) || word.starts_with("sampler") {
        TYPE
    } else if is_among("true false", word) {
        NUMBER
    } else if after.trim_start().starts_with('(') {
        FUNCTION
    } else {
        theme::TEXT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_runs_across_lines_and_every_byte_gets_a_colour() {
        let mut highlighter = Highlighter::default();
        let mut runs = |line: &'static str| {
            let runs = highlighter.line(line).into_iter();
            Vec::from_iter(runs.map(|(bytes, colour)| (&line[bytes], colour)))
        };
        assert_eq!(
            runs("vec2(.5/*é"),
            [
                ("vec2", TYPE),
                ("(", theme::TEXT),
                (".5", NUMBER),
                ("/*", COMMENT),
                ("é", COMMENT)
            ]
        );
        assert_eq!(
            runs("if*/if→"),
            [("if*/", COMMENT), ("if", KEYWORD), ("→", theme::TEXT)]
        );
    }
}
