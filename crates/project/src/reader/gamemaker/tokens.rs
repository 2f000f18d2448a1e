//! GML's tokens.

/// From the longest.
const SYMBOLS: [&str; 25] = [
    "??=", "<<=", ">>=", "==", "!=", "<>", "<=", ">=", "&&", "||", "^^", "<<", ">>", "++", "--",
    "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "??", ":=",
];
/// Words that stand for symbols.
const ALIASES: [(&str, &str); 8] = [
    ("begin", "{"),
    ("end", "}"),
    ("and", "&&"),
    ("or", "||"),
    ("xor", "^^"),
    ("not", "!"),
    ("mod", "%"),
    ("div", "//"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Word,
    Symbol,
    Number(f64),
    /// Its text is what stands between the quotes.
    Text,
    /// A string with expressions in it.
    Template,
    /// The start of a `#macro`, which ends at an [`End`](Self::End).
    Macro,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub offset: usize,
}

fn word_length(text: &str) -> usize {
    (text.find(|it: char| !it.is_alphanumeric() && it != '_')).unwrap_or(text.len())
}

fn line_length(text: &str) -> usize {
    text.find(['\r', '\n']).unwrap_or(text.len())
}

/// Of a string, from its opening quote to its closing one.
fn string_length(text: &str, has_escapes: bool, is_template: bool) -> usize {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 1, 0_usize);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' if has_escapes => at += 1,
            b'{' if is_template => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            b'"' if depth > 0 => at += string_length(&text[at..], true, false) - 1,
            _ if byte == bytes[0] && depth == 0 => return at + 1,
            _ => {}
        }
        at += 1;
    }
    text.len()
}

fn whole_number(digits: &str, radix: u32) -> Option<f64> {
    u64::from_str_radix(&digits.replace('_', ""), radix)
        .ok()
        .map(|it| it as f64)
}

/// A number at the start of a text, and its length.
fn number(text: &str) -> Option<(f64, usize)> {
    for (prefix, radix) in [("0x", 16), ("$", 16), ("0b", 2), ("#", 16)] {
        if let Some(rest) = text.strip_prefix(prefix) {
            let length = word_length(rest);
            let mut number = whole_number(&rest[..length], radix)?;
            // A colour is written red first, and kept red last.
            if prefix == "#" {
                number = f64::from((number as u32).swap_bytes() >> 8);
            }
            return Some((number, prefix.len() + length));
        }
    }
    text.strip_prefix('.')
        .unwrap_or(text)
        .starts_with(|it: char| it.is_ascii_digit())
        .then_some(())?;
    let is_part = |it: char| it.is_ascii_digit() || it == '.' || it == '_';
    let length = text.find(|it| !is_part(it)).unwrap_or(text.len());
    Some((
        text[..length].replace('_', "").parse().unwrap_or_default(),
        length,
    ))
}

/// All of a text's, and then an end.
pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut all, mut at, mut is_in_macro) = (Vec::<Token<'_>>::new(), 0, false);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let starts = |prefix| rest.starts_with(prefix);
        // As in `grid[# x, y]`, where a list in its place would start with a colour.
        let is_accessor = matches!(all[..], [.., before, Token { text: "[", offset, .. }]
            if offset + 1 == at && (before.kind == Kind::Word && before.text != "return" || matches!(before.text, "]" | ")")));
        let (kind, length) = match first {
            '\r' | '\n' if std::mem::take(&mut is_in_macro) => (Some(Kind::End), 1),
            '\\' if is_in_macro => (None, rest.len() - rest[1..].trim_start().len()),
            _ if first.is_whitespace() || first == '\u{feff}' => (None, first.len_utf8()),
            '@' | '$' | '#' | '?' | '|' if is_accessor => (None, 1),
            '/' if starts("//") => (None, line_length(rest)),
            '/' if starts("/*") => (None, rest[2..].find("*/").map_or(rest.len(), |it| it + 4)),
            '#' if starts("#macro") => (Some(Kind::Macro), "#macro".len()),
            '#' if ["#region", "#endregion", "#define", "#pragma"]
                .into_iter()
                .any(starts) =>
            {
                (None, line_length(rest))
            }
            '"' | '\'' => (Some(Kind::Text), string_length(rest, first == '"', false)),
            '@' if starts("@\"") || starts("@'") => (
                Some(Kind::Text),
                1 + string_length(&rest[1..], false, false),
            ),
            '$' if starts("$\"") => (
                Some(Kind::Template),
                1 + string_length(&rest[1..], true, true),
            ),
            _ if first.is_alphabetic() || first == '_' => (Some(Kind::Word), word_length(rest)),
            _ => match (number(rest), SYMBOLS.into_iter().find(|it| starts(*it))) {
                (Some((number, length)), _) => (Some(Kind::Number(number)), length),
                (_, symbol) => (
                    Some(Kind::Symbol),
                    symbol.map_or(first.len_utf8(), str::len),
                ),
            },
        };
        is_in_macro |= kind == Some(Kind::Macro);
        let own = &rest[..length];
        let is_field = all
            .last()
            .is_some_and(|it| it.kind == Kind::Symbol && it.text == ".");
        let alias = ALIASES.iter().find(|it| it.0 == own && !is_field);
        all.extend(kind.map(|kind| {
            let (kind, text) = match (kind, alias) {
                (Kind::Text, _) => {
                    let inside = &own.trim_start_matches('@')[1..];
                    (kind, inside.strip_suffix(['"', '\'']).unwrap_or(inside))
                }
                (_, Some(alias)) => (Kind::Symbol, alias.1),
                _ => (kind, own),
            };
            Token {
                kind,
                text,
                offset: at,
            }
        }));
        at += length;
    }
    all.push(Token {
        kind: Kind::End,
        text: "",
        offset: text.len(),
    });
    all
}
