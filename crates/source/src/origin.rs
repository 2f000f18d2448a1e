//! Where the bytes of a text that was unescaped or joined were spelled.

use std::ops::Range;
use std::sync::Arc;

use crate::SourceFile;

/// How much of what follows an escape is compared, to tell what the escape stood for.
const COMPARED: usize = 32;

/// A run of a text that stands in some file just as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// Its bytes in the text.
    pub bytes: Range<usize>,
    /// The file's name.
    pub file: Arc<str>,
    /// Its first byte in that file.
    pub start: usize,
}

impl Origin {
    /// The runs of a string's value, whose spelling starts where the code of `spelled` does. The
    /// two are compared, so any language's escapes and line ends will do.
    pub fn trace(spelled: &SourceFile, value: &str) -> Vec<Self> {
        let (whole, file) = (spelled.text(), Arc::<str>::from(spelled.name()));
        let (mut from, mut to, mut runs) = (spelled.code_range().start, 0, Vec::new());
        loop {
            let same = plain_prefix(&whole[from..], &value[to..]);
            let (bytes, file, start) = (to..to + same, file.clone(), from);
            runs.extend((same > 0).then_some(Self { bytes, file, start }));
            (from, to) = (from + same, to + same);
            let mut escapes = 0;
            while let length @ 1.. = escape_length(&whole[from..]) {
                (from, escapes) = (from + length, escapes + 1);
            }
            let next = whole[from..].chars().take(COMPARED);
            let next = String::from_iter(next.take_while(|it| !matches!(it, '\\' | '\r')));
            let starts = value[to..].char_indices().map(|it| to + it.0);
            let starts = Vec::from_iter(starts.take(2 * escapes + 1));
            // An escape is most often one character, but may be none, or stay as it is.
            let counts = (0..=escapes).rev().chain(escapes + 1..=2 * escapes);
            let resumes = |&at: &usize| {
                !next.is_empty()
                    && (value[at..].starts_with(&next) || next.starts_with(&value[at..]))
            };
            match counts
                .filter_map(|it| starts.get(it).copied())
                .find(resumes)
            {
                Some(at) if escapes > 0 => to = at,
                _ => return runs,
            }
        }
    }

    /// The part of it that is within some bytes, once those are moved to start at `to`.
    pub fn moved(&self, within: Range<usize>, to: usize) -> Option<Self> {
        let (start, end) = (
            self.bytes.start.max(within.start),
            self.bytes.end.min(within.end),
        );
        (start < end).then(|| Self {
            bytes: start - within.start + to..end - within.start + to,
            file: self.file.clone(),
            start: self.start + start - self.bytes.start,
        })
    }
}

fn plain_prefix(spelled: &str, value: &str) -> usize {
    let pairs = spelled.chars().zip(value.chars());
    let same = pairs.take_while(|&(one, other)| one == other && !matches!(one, '\\' | '\r'));
    same.map(|it| it.0.len_utf8()).sum()
}

/// 0 unless the text starts with an escape, or a line end that may have been changed.
fn escape_length(text: &str) -> usize {
    let line_end = |text: &str| 1 + usize::from(text.starts_with("\r\n"));
    let Some(rest) = text.strip_prefix('\\') else {
        return if text.starts_with('\r') {
            line_end(text)
        } else {
            0
        };
    };
    let digits = |from: usize, most, radix| {
        let all = rest[from..].chars().take(most);
        from + all.take_while(|it| it.is_digit(radix)).count()
    };
    1 + match rest.chars().next() {
        None => 0,
        Some('\r') => line_end(rest),
        Some('x') => digits(1, 2, 16),
        Some('u') if rest.starts_with("u{") => {
            let end = digits(2, 8, 16);
            end + usize::from(rest[end..].starts_with('}'))
        }
        Some('u') => digits(1, 4, 16),
        Some('z') => rest.len() - rest[1..].trim_start().len(),
        Some('0'..='9') => digits(0, 3, 10),
        Some(other) => other.len_utf8(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_plain_run_is_found_between_escapes_of_any_length() {
        for (spelled, value, runs) in [
            (r#"a\n\tbb\"c" .. d"#, "a\n\tbb\"c", "a|bb|c"),
            ("a;\\n\\\n\\n\\\r\n  b", "a;\n\n  b", "a;|  b"),
            (r"\u{1f600}a\x41b\ud83d\ude00c", "😀aAb😀c", "a|b|c"),
            ("a\r\nb\\z  \n c\\10d", "a\nbc\nd", "a|b|c|d"),
            (r"a\kb\\c\", r"a\kb\c", "a|b|c"),
        ] {
            let found = Origin::trace(&SourceFile::user("f", spelled), value);
            let texts = Vec::from_iter(found.iter().map(|it| &value[it.bytes.clone()]));
            assert_eq!(texts.join("|"), runs, "{spelled}");
            for (run, text) in found.iter().zip(texts) {
                assert!(spelled[run.start..].starts_with(text), "{spelled}");
            }
        }
    }
}
