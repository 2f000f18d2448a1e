//! How deeply a script nests, which must be known before its parser may see it.
//!
//! The parser's own lexer needs the parser to tell a division from a regular expression, and JSX
//! from code. This only has to bound the tree's depth.

use shadewright_source::Error;

use crate::reader::host::Host;
use crate::reader::nesting::Nesting;

/// Words that put what follows them one level down.
const NESTING: [&str; 17] = [
    "as",
    "await",
    "delete",
    "do",
    "else",
    "extends",
    "for",
    "if",
    "in",
    "instanceof",
    "keyof",
    "new",
    "typeof",
    "void",
    "while",
    "with",
    "yield",
];
/// Words that start a statement, whether or not a semicolon ended the last.
const STARTING: [&str; 7] = ["case", "const", "export", "import", "let", "return", "var"];

pub(super) fn nesting(host: &Host, text: &str) -> Result<Nesting, Error> {
    let (mut nesting, mut at) = (Nesting::default(), 0);
    // For each open bracket, whether it is a template's `${`.
    let mut open = Vec::new();
    // The last token, and whether a line has ended since.
    let (mut last, mut is_new_line) = (";", false);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let is_in_template = first == '`' || first == '}' && open.last() == Some(&true);
        let length = match first {
            _ if is_in_template => template_length(rest),
            _ => token_length(rest, first, last),
        };
        let token = &rest[..length];
        at += length;
        if first.is_whitespace() || token.starts_with("//") || token.starts_with("/*") {
            is_new_line |= matches!(first, '\r' | '\n');
            continue;
        }
        if STARTING.contains(&token) {
            nesting.close_angles(usize::MAX);
        } else if matches!((last, token), ("<", "/") | ("/", ">")) {
            nesting.close_angles(1);
        } else if last == "<" && (is_in_word(first) || first == '>') {
            nesting.open_angle();
        } else if token == "," || starts_statement(token, last, is_new_line) {
            nesting.separate();
        }
        if matches!(first, ')' | ']' | '}') {
            open.pop();
            nesting.close();
        }
        if matches!(token, "(" | "[" | "{") || is_in_template && token.ends_with("${") {
            open.push(is_in_template);
            nesting.operator();
            nesting.open();
        } else if first.is_ascii_punctuation() && !matches!(first, '"' | '\'')
            || NESTING.contains(&token)
        {
            nesting.operator();
        }
        nesting.check(host, at - length)?;
        (last, is_new_line) = (token, false);
    }
    Ok(nesting)
}

fn starts_statement(token: &str, last: &str, is_new_line: bool) -> bool {
    // The semicolon may be left out, but after `)` comes the body of an `if` or a loop.
    let may_end = last.ends_with(|end| is_in_word(end) || "]\"'`".contains(end));
    let has_ended = last == "}" || is_new_line && may_end && !NESTING.contains(&last);
    let continues = matches!(token, "else" | "as" | "in" | "instanceof" | "satisfies");
    !continues && (last == ";" || has_ended && token.starts_with(is_in_word))
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

fn token_length(rest: &str, first: char, last: &str) -> usize {
    let follows_value = last.ends_with(|end| is_in_word(end) || ")]}<\"'`".contains(end));
    let length = match first {
        _ if rest.starts_with("//") => Some(rest.find(['\r', '\n']).unwrap_or(rest.len())),
        _ if rest.starts_with("/*") => Some(rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
        // A quote that is not closed on its line is the text of a JSX element.
        '"' | '\'' => quoted_length(rest),
        '/' if (!follows_value || last == "return") && !rest.starts_with("/>") => {
            quoted_length(rest)
        }
        _ if is_in_word(first) => Some(rest.find(|it| !is_in_word(it)).unwrap_or(rest.len())),
        _ => None,
    };
    length.unwrap_or(first.len_utf8())
}

/// Up to and with the next unescaped copy of its first character on the line.
fn quoted_length(text: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 1);
    loop {
        at += match bytes.get(at..)? {
            [byte, ..] if *byte == bytes[0] => return Some(at + 1),
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', ..] => 2,
            [] | [b'\r' | b'\n', ..] => return None,
            _ => 1,
        };
    }
}

/// Up to and with the template's end or its next `${`.
fn template_length(text: &str) -> usize {
    let mut at = 1;
    loop {
        at += match text.as_bytes().get(at..).unwrap_or_default() {
            [] => return text.len(),
            [b'`', ..] => return at + 1,
            [b'$', b'{', ..] => return at + 2,
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
}
