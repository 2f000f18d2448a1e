//! A text that remembers where each of its bytes came from.

use std::ops::{Deref, Range};

use shadewright_source::{FileId, SourceFile, Span};

/// Who wrote a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// The author, at that offset of that file.
    Author(FileId, u32),
    /// The engine that the shader was written for.
    Engine,
    /// An edit.
    Edit,
}

/// A string, with who wrote each byte.
#[derive(Clone, Debug, Default)]
pub struct Text {
    string: String,
    origins: Vec<Origin>,
}

/// Replaces some bytes; an empty range inserts.
#[derive(Clone, Debug)]
pub struct Edit {
    /// The bytes to replace.
    pub range: Range<usize>,
    /// What takes their place.
    pub text: Text,
}

/// Joins strings and texts into a text.
#[macro_export]
macro_rules! text {
    ($($part:expr),* $(,)?) => {{
        let mut all = $crate::Text::default();
        $(all.push($part);)*
        all
    }};
}

impl Edit {
    /// Replaces some bytes.
    pub fn replace(range: Range<usize>, text: impl Into<Text>) -> Self {
        Self {
            range,
            text: text.into(),
        }
    }

    /// Inserts before and after some bytes.
    pub fn around(range: Range<usize>, before: impl Into<Text>, after: &str) -> [Self; 2] {
        [
            Self::insert(range.start, before),
            Self::insert(range.end, after),
        ]
    }

    /// Inserts at an offset.
    pub fn insert(at: usize, text: impl Into<Text>) -> Self {
        Self::replace(at..at, text)
    }
}

impl Text {
    /// A file's code, with plain line ends and no byte-order mark.
    pub fn of_file(id: FileId, file: &SourceFile) -> Self {
        let code = file.code();
        let start = code.as_ptr().addr() - file.text().as_ptr().addr();
        let mut text = Self::default();
        for (at, character) in code.char_indices() {
            match character {
                '\u{feff}' => {}
                '\r' if code[at + 1..].starts_with('\n') => {}
                '\r' => text.string.push('\n'),
                _ => text.string.push(character),
            }
            let origin = match file.is_hidden() {
                true => Origin::Engine,
                false => Origin::Author(id, (start + at) as u32),
            };
            text.origins.resize(text.string.len(), origin);
        }
        if !text.ends_with('\n') {
            text.push("\n");
        }
        text
    }

    /// All of a file's text as it is, so that the file's offsets hold.
    pub fn verbatim(id: FileId, file: &SourceFile) -> Self {
        let offsets = 0..file.text().len() as u32;
        Self {
            string: file.text().into(),
            origins: offsets.map(|at| Origin::Author(id, at)).collect(),
        }
    }

    /// A text that an engine supplies.
    pub fn of_engine(string: String) -> Self {
        Self {
            origins: vec![Origin::Engine; string.len()],
            string,
        }
    }

    /// A template with some of its words replaced.
    pub fn filled(template: &str, word: impl Fn(&str) -> Option<Self>) -> Self {
        let all = shadewright_glsl::syntax::tokens(template).map(|it| it.text);
        Self::join(all.map(|it| word(it).unwrap_or_else(|| it.into())), "")
    }

    /// A copy of some bytes.
    pub fn slice(&self, range: Range<usize>) -> Self {
        // What a macro has put in another order runs backwards, until it is written out.
        let range = range.start..range.end.max(range.start);
        Self {
            string: self.string[range.clone()].to_owned(),
            origins: self.origins[range].to_vec(),
        }
    }

    /// Without the white space at either end.
    pub fn trimmed(&self) -> Self {
        self.slice(self.len() - self.trim_start().len()..self.trim_end().len())
    }

    /// Adds to the end.
    pub fn push(&mut self, other: impl Into<Self>) {
        let other = other.into();
        self.string.push_str(&other.string);
        self.origins.extend(other.origins);
    }

    /// Texts with a gap between each two.
    pub fn join(parts: impl IntoIterator<Item = Self>, gap: &str) -> Self {
        let mut all = Self::default();
        for (at, part) in parts.into_iter().enumerate() {
            all.push(if at > 0 { gap } else { "" });
            all.push(part);
        }
        all
    }

    /// The same text, with `new` in place of `old` at the start of each line after the first.
    pub fn reindented(&self, old: &str, new: &str) -> Self {
        let starts = self.match_indices('\n').map(|(at, _)| at + 1);
        let starts = starts
            .filter(|&at| self[at..].starts_with(old) && !self[at..].starts_with(['\n', '\r']));
        self.edited(
            starts
                .map(|at| Edit::replace(at..at + old.len(), new))
                .collect(),
        )
    }

    /// Whether these bytes were side by side in the author's file, but for line ends.
    pub fn is_as_written(&self, range: Range<usize>) -> bool {
        self.origins[range].windows(2).all(|pair| match *pair {
            [Origin::Author(a, first), Origin::Author(b, second)] => {
                a == b && (first + 1..=first + 2).contains(&second)
            }
            _ => false,
        })
    }

    /// Who wrote a byte.
    pub fn origin(&self, at: usize) -> Origin {
        self.origins.get(at).copied().unwrap_or(Origin::Edit)
    }

    /// Whether the author wrote a byte.
    pub fn is_authors(&self, at: usize) -> bool {
        matches!(self.origin(at), Origin::Author(..))
    }

    /// Whether an engine wrote a byte.
    pub fn is_engines(&self, at: usize) -> bool {
        self.origin(at) == Origin::Engine
    }

    /// The author's own text in a range, or else the nearest before it.
    pub fn authors_span(&self, range: Range<usize>) -> Option<Span> {
        let place = |at| match self.origin(at) {
            Origin::Author(file, offset) => Some((file, offset as usize)),
            _ => None,
        };
        let before = (0..range.start).rev();
        let (file, start) = range.clone().chain(before).find_map(place)?;
        let last = range.rev().find_map(place);
        let last = last.filter(|&(other, end)| other == file && end >= start);
        Some(Span::new(
            file,
            start..last.map_or(start, |(_, end)| end + 1),
        ))
    }

    /// Makes the edits. Of two that overlap, only the outer or earlier one is made.
    pub fn edited(&self, mut edits: Vec<Edit>) -> Self {
        edits.sort_by_key(|Edit { range, .. }| {
            (range.start, !range.is_empty(), usize::MAX - range.end)
        });
        let (mut result, mut done) = (Self::default(), 0);
        for Edit { range, text } in edits {
            if range.start >= done {
                result.push(self.slice(done..range.start));
                result.push(text);
                done = range.end;
            }
        }
        result.push(self.slice(done..self.len()));
        result
    }

    /// Some bytes, after those of the edits that are inside them.
    pub fn edited_part(&self, part: Range<usize>, mut edits: Vec<Edit>) -> Self {
        edits.retain(|it| part.start <= it.range.start && it.range.end <= part.end);
        for Edit { range, .. } in &mut edits {
            *range = range.start - part.start..range.end - part.start;
        }
        self.slice(part).edited(edits)
    }

    /// The offset where the line starts.
    pub fn line_start(&self, at: usize) -> usize {
        let before = self[..at]
            .strip_suffix('\r')
            .filter(|_| self[at..].starts_with('\n'));
        let end = before.unwrap_or(&self[..at]).rfind(['\n', '\r']);
        end.map_or(0, |end| end + 1)
    }

    /// The offset of the line's break.
    pub fn line_end(&self, at: usize) -> usize {
        self[at..]
            .find(['\n', '\r'])
            .map_or(self.len(), |end| at + end)
    }

    /// The offset after the line's break.
    pub fn next_line(&self, at: usize) -> usize {
        let end = self.line_end(at);
        (end + 1 + usize::from(self[end..].starts_with("\r\n"))).min(self.len())
    }

    /// The whole lines that hold some bytes.
    pub fn lines_of(&self, range: Range<usize>) -> Range<usize> {
        self.line_start(range.start)..self.next_line(range.end)
    }

    /// The white space that starts the line.
    pub fn indent(&self, at: usize) -> &str {
        let line = &self[self.line_start(at)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// The white space for what is nested in the line.
    pub fn deeper_indent(&self, at: usize) -> String {
        let own = self.indent(at);
        format!("{own}{}", if own.contains('\t') { "\t" } else { "    " })
    }

    /// Whether only white space comes before an offset on its line.
    pub fn starts_line(&self, at: usize) -> bool {
        self[self.line_start(at)..at].trim().is_empty()
    }

    /// The end of the line, if only a comment follows an offset on it.
    pub fn end_after(&self, at: usize) -> Option<usize> {
        let end = self.line_end(at);
        let rest = self[at..end].trim();
        (rest.is_empty() || rest.starts_with("//")).then_some(end)
    }

    /// Deletes a range, and its line too if nothing else is on it.
    pub fn removal(&self, range: Range<usize>) -> Edit {
        let lines = self.lines_of(range.clone());
        let after = &self[range.end..lines.end];
        if self.starts_line(range.start) && after.trim().is_empty() {
            return Edit::replace(lines, "");
        }
        let spaces = after.len() - after.trim_start_matches([' ', '\t']).len();
        Edit::replace(range.start..range.end + spaces, "")
    }
}

/// A file with edits made to its code.
pub fn edited_file(file: &SourceFile, edits: Vec<Edit>) -> SourceFile {
    let (text, code) = (Text::from(file.text()).edited(edits), file.code_range());
    let end = code.end + text.len() - file.text().len();
    SourceFile::user(file.name(), &*text)
        .within(code.start..end)
        .starting_at_line(file.line_at(0).0)
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.string
    }
}

impl From<String> for Text {
    fn from(string: String) -> Self {
        Self {
            origins: vec![Origin::Edit; string.len()],
            string,
        }
    }
}

impl From<&str> for Text {
    fn from(string: &str) -> Self {
        string.to_owned().into()
    }
}

impl From<&String> for Text {
    fn from(string: &String) -> Self {
        string.clone().into()
    }
}
