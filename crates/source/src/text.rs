//! The texts of a compilation, and places in them.

use std::ops::{Index, Range};
use std::sync::{Arc, OnceLock};

use crate::Origin;

/// Names a file in [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

/// A text to compile or to report on.
#[derive(Clone, Debug)]
pub struct SourceFile {
    name: Arc<str>,
    text: Arc<str>,
    /// Where each line after the first starts.
    line_starts: Arc<OnceLock<Vec<usize>>>,
    code: Range<usize>,
    first_line: u32,
    hidden: bool,
    included_at: Option<Span>,
    origins: Option<Arc<[Origin]>>,
}

impl SourceFile {
    /// A text that the user wrote. `name` is what messages call it, usually its path.
    pub fn user(name: impl Into<Arc<str>>, text: impl Into<Arc<str>>) -> Self {
        let text = text.into();
        Self {
            name: name.into(),
            code: 0..text.len(),
            text,
            line_starts: Arc::default(),
            first_line: 1,
            hidden: false,
            included_at: None,
            origins: None,
        }
    }

    /// A text that an engine supplies. No message points into it.
    pub fn hidden(name: impl Into<Arc<str>>, text: impl Into<Arc<str>>) -> Self {
        Self {
            hidden: true,
            ..Self::user(name, text)
        }
    }

    /// Only these bytes are shader code, such as a string in a Lua file. Lines, columns and
    /// offsets still count from the start of the whole text.
    #[must_use]
    pub fn within(self, code: Range<usize>) -> Self {
        Self { code, ..self }
    }

    /// The text was taken from this line of its host file, as from a string with escapes.
    #[must_use]
    pub fn starting_at_line(self, first_line: u32) -> Self {
        Self { first_line, ..self }
    }

    /// The text was unescaped or joined from these, which are in order.
    #[must_use]
    pub fn made_from(self, origins: Vec<Origin>) -> Self {
        let origins = Some(origins.into());
        Self { origins, ..self }
    }

    /// Where its runs were spelled, if it was [made from](Self::made_from) others.
    pub fn origins(&self) -> Option<&[Origin]> {
        self.origins.as_deref()
    }

    /// What messages call the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text, which spans index.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The part of the text that is shader code.
    pub fn code(&self) -> &str {
        self.text.get(self.code.clone()).unwrap_or_default()
    }

    /// Whether an engine supplied it.
    pub fn is_hidden(&self) -> bool {
        self.hidden
    }

    /// Where [`code`](Self::code) lies in the whole text.
    pub fn code_range(&self) -> Range<usize> {
        self.code.start..self.code.start + self.code().len()
    }

    /// The whole text, to hold while its [`Sources`] change.
    pub fn shared_text(&self) -> Arc<str> {
        self.text.clone()
    }

    /// It was brought in by that `#include`.
    #[must_use]
    pub fn included_at(self, directive: Span) -> Self {
        Self {
            included_at: Some(directive),
            ..self
        }
    }

    /// The `#include` that brought it in.
    pub fn inclusion(&self) -> Option<Span> {
        self.included_at
    }

    /// The number of the line that holds `offset`, and that line's bytes without its ending.
    pub fn line_at(&self, offset: usize) -> (u32, Range<usize>) {
        let bytes = self.text.as_bytes();
        let offset = offset.min(bytes.len());
        let starts = self.line_starts.get_or_init(|| {
            let ends_line = |at: usize| {
                bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n')
            };
            (1..=bytes.len()).filter(|at| ends_line(at - 1)).collect()
        });
        let before = starts.partition_point(|&start| start <= offset);
        let line = self.first_line.saturating_add(before as u32);
        let start = match before {
            0 if self.text.starts_with('\u{feff}') && offset >= 3 => 3,
            0 => 0,
            _ => starts[before - 1],
        };
        let length = bytes[start..]
            .iter()
            .take_while(|byte| !matches!(byte, b'\n' | b'\r'))
            .count();
        (line, start..start + length)
    }
}

/// Where some text was spelled, and the macros that it came through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    /// The file where it was spelled.
    pub file: FileId,
    /// Its first byte.
    pub start: u32,
    /// One past its last byte.
    pub end: u32,
    /// One more than an index into the expansions; 0 outside any macro.
    pub expansion: u32,
}

impl Span {
    /// These bytes of a file's text.
    pub fn new(file: FileId, bytes: Range<usize>) -> Self {
        Self {
            file,
            start: bytes.start as u32,
            end: bytes.end as u32,
            expansion: 0,
        }
    }

    /// The file where it was spelled, which may be hidden: see [`Sources::visible`].
    pub fn file(self) -> FileId {
        self.file
    }

    /// Its bytes in that file's text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The empty span at its start.
    #[must_use]
    pub fn before(self) -> Self {
        Self {
            end: self.start,
            ..self
        }
    }

    /// The empty span at its end.
    #[must_use]
    pub fn after(self) -> Self {
        Self {
            start: self.end,
            ..self
        }
    }
}

/// One use of a macro.
#[derive(Clone, Copy, Debug)]
pub struct Expansion {
    /// The macro's name in its `#define`.
    pub name: Span,
    /// The use, with its arguments.
    pub call: Span,
    /// What the `#define` replaces it with, unless that is nothing.
    pub body: Option<Span>,
}

/// A place as people and editors count it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// The file's name.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
}

/// Every file and macro use that spans refer to. Several compilations can share one.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    // Shared, since each finding holds a copy.
    files: Arc<Vec<SourceFile>>,
    expansions: Arc<Vec<Expansion>>,
}

impl Sources {
    /// No files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file.
    pub fn add(&mut self, file: SourceFile) -> FileId {
        Arc::make_mut(&mut self.files).push(file);
        FileId(self.files.len() as u32 - 1)
    }

    /// Every file, those that were included too.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        (0..).map(FileId).zip(self.files.iter())
    }

    /// The text as it was spelled.
    pub fn text(&self, span: Span) -> &str {
        self[span.file].text.get(span.range()).unwrap_or_default()
    }

    /// Whether the text was spelled in an engine's file.
    pub fn is_hidden(&self, span: Span) -> bool {
        self[span.file].hidden
    }

    /// The macro uses that the text came through, innermost first.
    pub fn expansions(&self, span: Span) -> impl Iterator<Item = Expansion> {
        std::iter::successors(self.expansion(span), |inner| self.expansion(inner.call))
    }

    /// The nearest place in the user's own text: where it was spelled, else the macro use or
    /// `#include` that brought it in. `None` for an engine's own code.
    pub fn visible(&self, span: Span) -> Option<Span> {
        std::iter::successors(Some(span), |&span| match self.expansion(span) {
            Some(expansion) => Some(expansion.call),
            None => self[span.file].included_at,
        })
        .find(|&span| !self.is_hidden(span))
    }

    /// Where to edit the text so that least else changes: what is all of a macro's body is edited
    /// at that use of the macro.
    pub fn editable(&self, mut span: Span) -> Span {
        while let Some(Expansion { call, body, .. }) = self.expansion(span)
            && body.is_some_and(|body| (body.file, body.range()) == (span.file, span.range()))
        {
            span = call;
        }
        span
    }

    /// The outermost macro use that the text came from, or the text itself.
    pub fn outermost(&self, span: Span) -> Span {
        self.expansions(span)
            .last()
            .map_or(span, |expansion| expansion.call)
    }

    /// The file, line and column where a span starts, in the user's text if it has a place there.
    pub fn location(&self, span: Span) -> Location {
        let span = self.visible(span).unwrap_or(span);
        let file = &self[span.file];
        let (line, bytes) = file.line_at(span.start as usize);
        let before = file
            .text
            .get(bytes.start..span.start as usize)
            .unwrap_or_default();
        Location {
            file: file.name.to_string(),
            line,
            column: before.chars().count() as u32 + 1,
        }
    }

    /// The smallest span that holds both, leaving macros as far as is needed.
    pub fn join(&self, mut first: Span, mut last: Span) -> Span {
        while first.expansion != last.expansion {
            // A use is recorded after the one that holds it, so the later one is the inner one.
            let inner = if first.expansion > last.expansion {
                &mut first
            } else {
                &mut last
            };
            *inner = self.expansions[inner.expansion as usize - 1].call;
        }
        if first.file != last.file {
            return if self.is_hidden(first) { last } else { first };
        }
        Span {
            start: first.start.min(last.start),
            end: first.end.max(last.end),
            ..first
        }
    }

    /// Records a macro use, and gives the value for [`Span::expansion`].
    pub fn add_expansion(&mut self, expansion: Expansion) -> u32 {
        Arc::make_mut(&mut self.expansions).push(expansion);
        self.expansions.len() as u32
    }

    fn expansion(&self, span: Span) -> Option<Expansion> {
        Some(self.expansions[span.expansion.checked_sub(1)? as usize])
    }
}

impl Index<FileId> for Sources {
    type Output = SourceFile;

    fn index(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }
}
