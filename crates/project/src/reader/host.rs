//! The text of a file that holds materials, and places in it.

use std::ops::{Range, RangeInclusive};
use std::path::Path;

use shadewright_source::{Code, Error, SourceFile};

use crate::Place;

pub(super) struct Host {
    pub file: SourceFile,
    /// Where each line but the first starts.
    starts: Vec<usize>,
}

impl Host {
    pub fn new(file: SourceFile) -> Self {
        let text = file.text();
        let ends = text.match_indices(['\r', '\n']).map(|(at, _)| at);
        let ends = ends.filter(|&at| !text[at..].starts_with("\r\n"));
        Self {
            starts: ends.map(|at| at + 1).collect(),
            file,
        }
    }

    pub fn path(&self) -> &Path {
        self.file.name().as_ref()
    }

    /// The text with LF for each CR that ends a line alone, so that no offset changes.
    pub fn with_line_feeds(&self) -> String {
        let mut text = self.file.text().to_owned();
        for &start in &self.starts {
            text.replace_range(start - 1..start, "\n");
        }
        text
    }

    pub fn line(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32 + 1
    }

    pub fn lines(&self, bytes: Range<usize>) -> RangeInclusive<u32> {
        self.line(bytes.start)..=self.line(bytes.end)
    }

    pub fn place(&self, offset: usize) -> Place {
        let file = self.file.clone();
        Place { file, offset }
    }

    /// A parser's complaint.
    pub fn syntax_error(&self, offset: usize, complaint: &str) -> Error {
        let message = format!("{} has a syntax error: {complaint}", self.file.name());
        self.place(offset).error(Code::BadScript, message)
    }
}
