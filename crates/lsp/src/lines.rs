//! Between bytes of a text, and the lines and columns that a client counts.

use std::ops::Range;
use std::sync::Arc;

use lsp_types::Position;

/// What a client counts columns in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

pub(crate) struct Lines {
    text: Arc<str>,
    starts: Vec<usize>,
    /// The end of each character that has more bytes than units, and that surplus so far.
    wide: Vec<(usize, usize)>,
}

impl Lines {
    pub fn new(text: Arc<str>, encoding: Encoding) -> Self {
        let bytes = text.as_bytes();
        let ends_line = |&at: &usize| {
            bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n')
        };
        let ends = (0..bytes.len()).filter(ends_line).map(|at| at + 1);
        let (mut wide, mut surplus) = (Vec::new(), 0);
        if encoding == Encoding::Utf16 && !text.is_ascii() {
            for (at, letter) in text.char_indices().filter(|it| !it.1.is_ascii()) {
                surplus += letter.len_utf8() - letter.len_utf16();
                wide.push((at + letter.len_utf8(), surplus));
            }
        }
        Self {
            starts: Vec::from_iter(std::iter::once(0).chain(ends)),
            text,
            wide,
        }
    }

    pub fn text(&self) -> &Arc<str> {
        &self.text
    }

    fn units_before(&self, offset: usize) -> usize {
        let passed = &self.wide[..self.wide.partition_point(|it| it.0 <= offset)];
        offset - passed.last().map_or(0, |it| it.1)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let column = self.units_before(offset) - self.units_before(self.starts[line]);
        Position::new(line as u32, column as u32)
    }

    pub fn range(&self, bytes: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// Past the end of a line is its end, and inside a character is its start.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else {
            return self.text.len();
        };
        let line = self.text[start..].split(['\r', '\n']).next().unwrap_or("");
        let wanted = self.units_before(start) + position.character as usize;
        let ends = (line.char_indices()).map(|(at, letter)| start + at + letter.len_utf8());
        let ends = ends.take_while(|&end| self.units_before(end) <= wanted);
        ends.last().unwrap_or(start)
    }

    pub fn bytes(&self, range: lsp_types::Range) -> Range<usize> {
        let [start, end] = [range.start, range.end].map(|end| self.offset(end));
        start.min(end)..start.max(end)
    }
}
