//! Why an input could not be read.

use std::fmt;
use std::ops::Range;

use crate::{Code, Diagnostic, Severity, SourceFile, Sources, Span};

/// Diagnostics, at least one of them an error, with the texts that they point into.
#[derive(Clone, Debug)]
pub struct Error {
    /// The texts.
    pub sources: Sources,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// An error that has no place in any text.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self {
            sources: Sources::new(),
            diagnostics: vec![Diagnostic::new(Severity::Error, code, message)],
        }
    }

    /// An error at some bytes of a file.
    pub fn at(
        code: Code,
        file: &SourceFile,
        bytes: Range<usize>,
        message: impl Into<String>,
    ) -> Self {
        let mut sources = Sources::new();
        let span = Span::new(sources.add(file.clone()), bytes);
        Self {
            sources,
            diagnostics: vec![Diagnostic::error(code, span, message)],
        }
    }

    /// Adds advice to the last diagnostic.
    pub fn hint(mut self, advice: impl Into<String>) -> Self {
        let last = self.diagnostics.pop().map(|last| last.hint(advice));
        self.diagnostics.extend(last);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let render = |diagnostic: &Diagnostic| diagnostic.render(&self.sources, false);
        let messages: Vec<_> = self.diagnostics.iter().map(render).collect();
        f.write_str(&messages.join("\n"))
    }
}

impl std::error::Error for Error {}
