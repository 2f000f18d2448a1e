//! Makes a program faster without changing any value that it gives.

mod sweep;

use shadewright_glsl::Span;

use crate::Program;

pub(crate) fn optimise(mut program: Program, _span: Span, _unroll_budget: u32) -> Program {
    sweep::sweep(&mut program);
    program
}
