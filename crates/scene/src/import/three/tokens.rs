//! As much of JavaScript's grammar as it takes to tell code from strings and comments.

use std::ops::Range;

/// The kinds of token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A name, keyword or number.
    Word,
    /// A string in any quotes, with those quotes.
    Text,
    /// One other character, or a regular expression.
    Mark,
}

/// A token, and where it is spelled.
#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    pub line: u32,
}

/// The tokens of part of a text that begins on that line. The error is where a string that never
/// ends begins.
pub(super) fn split(
    whole: &str,
    part: Range<usize>,
    mut line: u32,
) -> Result<Vec<Token<'_>>, usize> {
    let mut tokens: Vec<Token<'_>> = Vec::new();
    let mut start = part.start;
    while let Some(first) = whole[start..part.end].chars().next() {
        let rest = &whole[start..part.end];
        let until = |end: &str| {
            rest[2..]
                .find(end)
                .map_or(rest.len(), |at| at + 2 + end.len())
        };
        let follows_value = tokens
            .last()
            .is_some_and(|last| last.kind != Kind::Mark || ")]}<".contains(last.text));
        let (kind, length) = match first {
            _ if first.is_whitespace() => (None, first.len_utf8()),
            _ if rest.starts_with("//") => (None, until("\n")),
            _ if rest.starts_with("/*") => (None, until("*/")),
            '`' => (Some(Kind::Text), quoted_length(rest).ok_or(start)?),
            // A lone quote can be the text of a JSX element.
            '"' | '\'' => quoted_length(rest)
                .map_or((Some(Kind::Mark), 1), |length| (Some(Kind::Text), length)),
            '/' if !follows_value => (Some(Kind::Mark), quoted_length(rest).unwrap_or(1)),
            _ => match word_length(rest) {
                0 => (Some(Kind::Mark), first.len_utf8()),
                length => (Some(Kind::Word), length),
            },
        };
        let text = &rest[..length];
        tokens.extend(kind.map(|kind| Token {
            kind,
            text,
            start,
            line,
        }));
        line += text.matches('\n').count() as u32;
        start += length;
    }
    Ok(tokens)
}

fn word_length(text: &str) -> usize {
    let is_number = text
        .strip_prefix('.')
        .unwrap_or(text)
        .starts_with(|c: char| c.is_ascii_digit());
    let belongs = |at: usize, c: char| match c {
        '.' => is_number,
        '-' | '+' => is_number && text[..at].ends_with(['e', 'E']) && !text.starts_with("0x"),
        _ => c.is_alphanumeric() || c == '_' || c == '$',
    };
    text.char_indices()
        .find(|&(at, c)| !belongs(at, c))
        .map_or(text.len(), |(at, _)| at)
}

/// The length of a text up to and with the next unescaped copy of its first character.
fn quoted_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let (quote, mut at) = (bytes[0], 1);
    loop {
        at += match *bytes.get(at)? {
            byte if byte == quote => return Some(at + 1),
            b'\\' if bytes[at + 1..].starts_with(b"\r\n") => 3,
            b'\\' => 2,
            b'\n' if quote != b'`' => return None,
            b'$' if quote == b'`' && bytes.get(at + 1) == Some(&b'{') => {
                1 + braced_length(&text[at + 1..])?
            }
            _ => 1,
        };
    }
}

/// The length of a text up to and with the brace that closes its first.
pub(super) fn braced_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let last = text.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    });
    last.map(|last| last + 1)
}
