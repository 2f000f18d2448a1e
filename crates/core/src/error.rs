//! Errors, warnings and notes.

use std::fmt;

use shadewright_export::ExportError;
use shadewright_source::{Code, Diagnostic, Severity, Sources, Span};

use crate::Place;

/// Where a span of the user's own text starts, and the place just after it.
fn ends_of(span: Span, sources: &Sources) -> [Place; 2] {
    [span.before(), span.after()].map(|end| sources.location(end))
}

/// One change to a file. A repair's edits do not overlap, and their places are all in the text as
/// it was before any of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// The first character to replace.
    pub start: Place,
    /// The character after the last; `start` for an insertion.
    pub end: Place,
    /// What to put there. Its lines end in `\n`, whatever the file's do.
    pub text: String,
}

/// One error, warning or note. It displays with its source lines and hints.
#[derive(Clone, Debug)]
pub struct Message {
    /// How much it matters.
    pub severity: Severity,
    /// A name for its kind, which stays the same between releases.
    pub code: &'static str,
    /// What it says, without source lines or hints.
    pub text: String,
    /// Where it points, if anywhere.
    pub place: Option<Place>,
    /// The place just after the text that it points at.
    pub end: Option<Place>,
    /// Its advice, with that of its repair last.
    pub help: Vec<String>,
    /// Whether [`Check::fix`](crate::Check::fix) has a repair for it.
    pub is_fixable: bool,
    /// That repair, to be made as a whole.
    pub edits: Vec<Edit>,
    plain: String,
    coloured: String,
}

impl Message {
    pub(crate) fn new(diagnostic: &Diagnostic, sources: &Sources) -> Self {
        let span = diagnostic.span.and_then(|span| sources.visible(span));
        let ends = span.map(|span| ends_of(span, sources));
        let (place, end) = ends.map(<(_, _)>::from).unzip();
        let edits = diagnostic.fix.iter().flat_map(|fix| fix.edits.iter());
        let edits = edits.map(|edit| {
            let [start, end] = ends_of(edit.span, sources);
            let text = edit.text.replace("\r\n", "\n").replace('\r', "\n");
            Edit { start, end, text }
        });
        let hints = diagnostic.hints.iter().filter(|hint| hint.span.is_none());
        let repair = diagnostic.fix.iter().map(|fix| &fix.message);
        Self {
            severity: diagnostic.severity,
            code: diagnostic.code.name(),
            text: diagnostic.message.clone(),
            place,
            end,
            help: hints
                .map(|hint| &hint.message)
                .chain(repair)
                .cloned()
                .collect(),
            is_fixable: diagnostic.fix.is_some(),
            edits: edits.collect(),
            plain: diagnostic.render(sources, false),
            coloured: diagnostic.render(sources, true),
        }
    }

    pub(crate) fn note(code: Code, text: impl Into<String>) -> Self {
        Self::new(
            &Diagnostic::new(Severity::Note, code, text),
            &Sources::new(),
        )
    }

    /// As it displays, with a terminal's colour codes.
    pub fn coloured(&self) -> &str {
        &self.coloured
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.plain)
    }
}

/// Where the fault lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An option makes no sense, whatever the input.
    Usage,
    /// A shader, scene or picture is missing, faulty or past a limit.
    Input,
    /// A file cannot be written.
    Output,
    /// Whatever was reading standard output has stopped.
    OutputClosed,
    /// [`Cancel`](crate::Cancel) was used.
    Cancelled,
}

/// Why something was not done.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    messages: Vec<Message>,
    is_gpu_only: bool,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, code: Code, text: impl Into<String>) -> Self {
        Self::of(kind, &Diagnostic::new(Severity::Error, code, text))
    }

    /// For a diagnostic that has no place.
    pub(crate) fn of(kind: ErrorKind, diagnostic: &Diagnostic) -> Self {
        Self {
            kind,
            messages: vec![Message::new(diagnostic, &Sources::new())],
            is_gpu_only: false,
        }
    }

    pub(crate) fn usage(text: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, Code::Usage, text)
    }

    pub(crate) fn cancelled(work: &str) -> Self {
        let text = format!("the {work} was cancelled");
        Self::new(ErrorKind::Cancelled, Code::Cancelled, text)
    }

    /// With those notes before its own messages.
    pub(crate) fn after(mut self, notes: &[Message]) -> Self {
        self.messages.splice(..0, notes.iter().cloned());
        self
    }

    pub(crate) fn gpu_only(mut self) -> Self {
        self.is_gpu_only = true;
        self
    }

    // These two are not `From`, which would make the inner crates' types public.
    pub(crate) fn input(error: shadewright_source::Error) -> Self {
        let messages = error
            .diagnostics
            .iter()
            .map(|each| Message::new(each, &error.sources));
        Self {
            kind: ErrorKind::Input,
            messages: messages.collect(),
            is_gpu_only: false,
        }
    }

    pub(crate) fn output(error: ExportError) -> Self {
        let (kind, code) = match error {
            ExportError::UnknownFormat(_) | ExportError::NotAnAnimation(_) => {
                (ErrorKind::Usage, Code::Usage)
            }
            ExportError::AnimationTooLarge(_) => (ErrorKind::Output, Code::Limit),
            ExportError::Kept { .. } | ExportError::Write { .. } => {
                (ErrorKind::Output, Code::Unwritable)
            }
            ExportError::OutputClosed => (ErrorKind::OutputClosed, Code::Unwritable),
        };
        Self::new(kind, code, error.to_string())
    }

    /// Where the fault lies.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Whether the GPU is missing or past a limit of its own, so that the CPU may do better.
    pub fn is_gpu_only(&self) -> bool {
        self.is_gpu_only
    }

    /// At least one error, and any warnings that came with it.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let messages: Vec<_> = self
            .messages
            .iter()
            .map(|message| message.plain.as_str())
            .collect();
        f.write_str(&messages.join("\n"))
    }
}

/// As it displays, so that `?` in `main` and `unwrap` show the source lines.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
