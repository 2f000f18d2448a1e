//! One thing that a fragment did.

use std::fmt;

use shadewright_source::{Location, Sources, Span};

use super::Value;

/// One thing that a fragment did. It displays as a few words, such as `glow = 0.31`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step<'a> {
    /// Where; `None` inside the engine's own code.
    pub line: Option<&'a Line>,
    /// How many calls and loops are around it.
    pub depth: u32,
    /// What it did.
    pub kind: StepKind,
    /// The variable, part of a variable, function or sampler that it concerns; else empty.
    pub name: String,
    /// What was written, tested, returned or read, or the number of a round, from 1.
    pub value: Option<Value>,
    /// Where a texture was read.
    pub coordinates: Option<Value>,
}

/// What a [`Step`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StepKind {
    /// A variable is declared with no value.
    Declare,
    /// A variable or a part of one is written.
    Set,
    /// The condition of an `if` or `?:`, or the selector of a `switch`, is tested.
    Branch,
    /// A loop starts.
    Loop,
    /// A loop's body starts.
    Round,
    /// A loop's condition is false.
    LoopEnd,
    /// `break`.
    Break,
    /// `continue`.
    Continue,
    /// `discard`.
    Discard,
    /// A function starts.
    Call,
    /// `return`.
    Return,
    /// A texture is read.
    Sample,
}

impl StepKind {
    /// Its name in lower case, such as `loop-end`.
    pub fn name(self) -> &'static str {
        const NAMES: [&str; 12] = [
            "declare", "set", "branch", "loop", "round", "loop-end", "break", "continue",
            "discard", "call", "return", "sample",
        ];
        NAMES[self as usize]
    }
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match (self.kind, &self.value, &self.coordinates) {
            (StepKind::Declare, ..) => write!(f, "{name} has no value yet"),
            (StepKind::Call, ..) => write!(f, "call {name}"),
            (StepKind::LoopEnd, ..) => f.write_str("the loop ends"),
            (StepKind::Set, Some(value), _) => write!(f, "{name} = {value}"),
            (StepKind::Branch, Some(value), _) => write!(f, "-> {value}"),
            (_, Some(value), Some(at)) => write!(f, "{name} at {at} is {value}"),
            (kind, Some(value), None) => write!(f, "{} {value}", kind.name()),
            (kind, None, _) => f.write_str(kind.name()),
        }
    }
}

/// A place in the user's text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The file's name.
    pub file: String,
    /// From 1.
    pub number: u32,
    /// From 1, in characters.
    pub column: u32,
    /// The line, without the space around it. Of a very long one, the part from that column on.
    pub text: String,
}

impl Line {
    pub(super) fn of(sources: &Sources, span: Span) -> Option<Self> {
        const MOST_CHARACTERS: usize = 200;
        let span = sources.visible(sources.outermost(span))?;
        let Location { file, line, column } = sources.location(span);
        let (source, at) = (&sources[span.file()], span.range().start);
        let mut bytes = source.line_at(at).1;
        if column as usize > MOST_CHARACTERS {
            bytes.start = at;
        }
        let own = source.text().get(bytes)?.trim_start();
        let text: String = own.chars().take(MOST_CHARACTERS).collect();
        Some(Self {
            file,
            number: line,
            column,
            text: text.trim_end().into(),
        })
    }
}
