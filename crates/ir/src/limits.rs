//! The sizes past which a shader is refused.

use shadewright_glsl::limits::SCALARS;
use shadewright_source::{Code, Diagnostic, Span};

/// Instructions in one stage, once every call is inlined.
pub const MAX_INSTRUCTIONS: usize = 2_000_000;
/// How deep the blocks of a [`Program`](crate::Program) nest, so that code which walks it can recurse.
pub const MAX_NESTING: usize = 512;
/// Values copied or merged while lowering, which take time though they make no instruction.
pub(crate) const MAX_WORK: usize = 16 * MAX_INSTRUCTIONS;
/// Calls, statements and expressions within one another.
pub(crate) const MAX_DEPTH: usize = 8192;

/// Runs code that recurses through a program's blocks, on a new stack if the caller's is too small.
pub(crate) fn with_stack_for_blocks<T>(work: impl FnOnce() -> T) -> T {
    // Enough for each level in an unoptimised build.
    const BYTES: usize = MAX_NESTING * 8192;
    stacker::maybe_grow(BYTES, 2 * BYTES, work)
}

/// Runs one level of [`MAX_DEPTH`], which no thread's own stack could hold all of.
pub(crate) fn with_stack_for_a_level<T>(work: impl FnOnce() -> T) -> T {
    // A level may walk one whole expression or type.
    stacker::maybe_grow(1 << 20, 8 << 20, work)
}

/// A limit that a shader went past.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Limit {
    Instructions,
    Scalars,
    Nesting,
    Depth,
}

impl Limit {
    pub fn at(self, span: Span) -> Box<Diagnostic> {
        let inlining = "each call is replaced by a copy of the function that it calls";
        let (code, message) = match self {
            Self::Instructions => (
                Code::InstructionLimit,
                format!(
                    "this shader is past the limit of {} million instructions",
                    MAX_INSTRUCTIONS / 1_000_000
                ),
            ),
            Self::Scalars => (
                Code::ScalarLimit,
                format!(
                    "this shader's variables are past the limit of {} million numbers",
                    SCALARS / 1_000_000
                ),
            ),
            Self::Nesting => (
                Code::NestingLimit,
                format!("branches and loops are nested past the limit of {MAX_NESTING}"),
            ),
            Self::Depth => (
                Code::NestingLimit,
                format!("calls, statements and brackets are nested past the limit of {MAX_DEPTH}"),
            ),
        };
        Box::new(Diagnostic::error(code, span, message).hint(inlining))
    }
}
