//! The keys and strings of a TOML text that may be half typed, which a parser would refuse.

use std::ops::Range;

/// A key, or what is inside a string.
pub(super) struct Item<'a> {
    /// The keys that lead to it, ending in its own.
    pub path: Vec<&'a str>,
    pub range: Range<usize>,
    pub is_key: bool,
    /// How many `[[...]]` lines come before it.
    pub entry: usize,
}

/// The items of a text, and how things stand at its end.
#[derive(Default)]
pub(super) struct Scan<'a> {
    pub items: Vec<Item<'a>>,
    pub path: Vec<&'a str>,
    pub entry: usize,
    pub is_in_value: bool,
    pub is_in_comment: bool,
    /// Whether the last item is a string that is not closed.
    pub is_in_string: bool,
}

pub(super) fn is_in_key(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || letter == '-'
}

/// The length of a string's inside, and whether its closing quotes follow.
fn inside(rest: &str, quotes: &str) -> (usize, bool) {
    let mut letters = rest.char_indices();
    while let Some((at, letter)) = letters.next() {
        match letter {
            _ if rest[at..].starts_with(quotes) => return (at, true),
            '\n' | '\r' if quotes.len() == 1 => return (at, false),
            '\\' if quotes.starts_with('"') => _ = letters.next(),
            _ => {}
        }
    }
    (rest.len(), false)
}

impl<'a> Scan<'a> {
    pub fn of(text: &'a str) -> Self {
        const DEEPEST: usize = 16;
        let mut scan = Self::default();
        // Each open bracket, with the length of the path at it; and that of the last heading's.
        let (mut open, mut heading, mut at) = (Vec::new(), 0, 0);
        while let Some(letter) = text[at..].chars().next() {
            let (rest, mut length, mut word) = (&text[at..], letter.len_utf8(), None);
            (scan.is_in_comment, scan.is_in_string) = (letter == '#', false);
            match letter {
                '#' => length = rest.find(['\n', '\r']).unwrap_or(rest.len()),
                '\n' | '\r' if open.is_empty() => {
                    scan.path.truncate(heading);
                    scan.is_in_value = false;
                }
                '[' if !scan.is_in_value => {
                    scan.entry += usize::from(rest.starts_with("[["));
                    (heading, open) = (0, Vec::new());
                    scan.path.clear();
                }
                ']' if open.is_empty() => heading = scan.path.len(),
                '=' => scan.is_in_value = true,
                '{' | '[' => {
                    open.push((letter, scan.path.len()));
                    scan.is_in_value = letter == '[';
                }
                '}' | ']' => {
                    scan.path.truncate(open.pop().map_or(heading, |it| it.1));
                    scan.is_in_value = true;
                }
                ',' => {
                    if let Some(&('{', depth)) = open.last() {
                        scan.path.truncate(depth);
                        scan.is_in_value = false;
                    }
                }
                '"' | '\'' => {
                    let count = if rest.as_bytes().starts_with(&[letter as u8; 3]) {
                        3
                    } else {
                        1
                    };
                    let (own, is_closed) = inside(&rest[count..], &rest[..count]);
                    word = Some(at + count..at + count + own);
                    (length, scan.is_in_string) =
                        (count + own + count * usize::from(is_closed), !is_closed);
                }
                _ if is_in_key(letter) => {
                    length = rest.find(|it| !is_in_key(it)).unwrap_or(rest.len());
                    word = (!scan.is_in_value).then_some(at..at + length);
                }
                _ => {}
            }
            if let Some(range) = word {
                let is_key = !scan.is_in_value;
                scan.path
                    .extend((is_key && scan.path.len() < DEEPEST).then(|| &text[range.clone()]));
                let (path, entry) = (scan.path.clone(), scan.entry);
                scan.items.push(Item {
                    path,
                    range,
                    is_key,
                    entry,
                });
            }
            at += length;
        }
        scan
    }
}
