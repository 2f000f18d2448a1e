//! Keeping the parsers, which recurse with no limit of their own, within a stack.

use shadewright_source::{Code, Error};

use super::host::Host;

/// What an open bracket or block counts for, where an operator counts 1.
const BRACKET: usize = 20;
const ANGLE: usize = 4;
/// 500 brackets, or 10,000 operators in a row.
const DEEPEST: usize = 10_000;
/// Twice the most that a level takes in a debug build.
const LEVEL_BYTES: usize = 24 << 10;
/// For following names, which has a limit of its own.
const SPARE_BYTES: usize = 8 << 20;

/// An upper bound on how deep a syntax tree is at a token.
#[derive(Default)]
pub(super) struct Nesting {
    depth: usize,
    deepest: usize,
    innermost: Bracket,
    outer: Vec<Bracket>,
}

#[derive(Default)]
struct Bracket {
    /// The depth just inside it.
    floor: usize,
    /// How many JSX elements or lists of types may be open in it.
    angles: usize,
}

impl Nesting {
    pub fn operator(&mut self) {
        self.depth += 1;
    }

    pub fn open(&mut self) {
        self.depth += BRACKET;
        let inner = Bracket {
            floor: self.depth,
            angles: 0,
        };
        self.outer
            .push(std::mem::replace(&mut self.innermost, inner));
    }

    pub fn close(&mut self) {
        if let Some(outer) = self.outer.pop() {
            self.depth = std::mem::replace(&mut self.innermost, outer).floor - BRACKET;
        }
    }

    /// A `<` that may be a comparison, so that nothing need close it.
    pub fn open_angle(&mut self) {
        self.innermost.angles += 1;
        self.depth += ANGLE;
    }

    pub fn close_angles(&mut self, count: usize) {
        self.innermost.angles = self.innermost.angles.saturating_sub(count);
        self.separate();
    }

    /// The next token starts a new statement or item.
    pub fn separate(&mut self) {
        self.depth = self.innermost.floor + self.innermost.angles * ANGLE;
    }

    pub fn check(&mut self, host: &Host, offset: usize) -> Result<(), Error> {
        self.deepest = self.deepest.max(self.depth);
        if self.depth <= DEEPEST {
            return Ok(());
        }
        let message = format!("{} nests too deeply to be read", host.file.name());
        Err(host.place(offset).error(Code::BadScript, message))
    }

    /// Does some work with stack enough for the deepest place that was checked.
    pub fn with_stack<T>(&self, work: impl FnOnce() -> T) -> T {
        stacker::grow(SPARE_BYTES + self.deepest * LEVEL_BYTES, work)
    }
}
