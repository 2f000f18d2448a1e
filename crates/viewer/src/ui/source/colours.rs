//! Colours for GLSL. It only has to look right, so it knows nothing of macros or scopes.

use std::ops::Range;

use eframe::egui::Color32;
use shadewright_glsl::syntax::{self, Kind, Token, WordKind};

use crate::theme;

pub const COMMENT: Color32 = Color32::from_rgb(0x7c, 0x85, 0x98);
const KEYWORD: Color32 = Color32::from_rgb(0xc9, 0x9c, 0xf2);
const TYPE: Color32 = Color32::from_rgb(0x6f, 0xcf, 0xc8);
const NUMBER: Color32 = Color32::from_rgb(0xf0, 0xb0, 0x80);
const FUNCTION: Color32 = Color32::from_rgb(0x8f, 0xbc, 0xf5);

/// For each line of a text whose lines end in `\n`, runs of its bytes that cover it.
pub fn of_lines(text: &str) -> Vec<Vec<(Range<usize>, Color32)>> {
    let (mut lines, mut line, mut column) = (Vec::new(), Vec::new(), 0);
    for token in syntax::tokens(text) {
        for (index, part) in token.text.split('\n').enumerate() {
            if index > 0 {
                lines.push(std::mem::take(&mut line));
                column = 0;
            }
            if !part.is_empty() {
                line.push((column..column + part.len(), colour(token, text)));
                column += part.len();
            }
        }
    }
    lines.push(line);
    lines
}

fn colour(token: Token<'_>, text: &str) -> Color32 {
    let names_directive = |hash: usize| text[hash..token.start].trim_end().len() <= 1;
    match (token.kind, WordKind::of(token.text)) {
        (Kind::Comment, _) => COMMENT,
        (Kind::Number, _) | (_, Some(WordKind::Literal)) => NUMBER,
        (_, Some(WordKind::Type)) => TYPE,
        (_, Some(WordKind::Keyword)) => KEYWORD,
        _ if token.directive.is_some_and(names_directive) => KEYWORD,
        (Kind::Word, _) => match token.text {
            "extern" => KEYWORD,
            "number" | "Image" => TYPE,
            _ if text[token.end()..].trim_start().starts_with('(') => FUNCTION,
            _ => theme::TEXT,
        },
        _ => theme::TEXT,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_runs_across_lines_and_every_byte_gets_a_colour() {
        let lines = ["vec2(.5/*é", "if*/if→", "#undef A"];
        let colours = of_lines(&lines.join("\n"));
        let runs = |at: usize| {
            let runs = colours[at].iter().cloned();
            Vec::from_iter(runs.map(|(bytes, colour)| (&lines[at][bytes], colour)))
        };
        assert_eq!(
            runs(0),
            [
                ("vec2", TYPE),
                ("(", theme::TEXT),
                (".5", NUMBER),
                ("/*é", COMMENT)
            ]
        );
        assert_eq!(
            runs(1),
            [("if*/", COMMENT), ("if", KEYWORD), ("→", theme::TEXT)]
        );
        assert_eq!(runs(2)[..2], [("#", KEYWORD), ("undef", KEYWORD)]);
        assert_eq!(runs(2)[3], ("A", theme::TEXT));
    }
}
