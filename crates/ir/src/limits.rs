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
/// Enough for [`MAX_DEPTH`] in an unoptimised build. Only the part that is used takes memory.
pub(crate) const STACK_BYTES: usize = MAX_DEPTH * 8192;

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
