//! Makes a program faster without changing any value that it gives.
//!
//! Each round writes the program out afresh and sweeps away what is dead. A round takes time in
//! proportion to the program, and there are only a few.

mod arrays;
pub(crate) mod cost;
mod hoist;
mod rebuild;
mod simplify;
mod simulate;
mod sweep;
mod tabulate;
mod unroll;

use crate::Program;
use shadewright_source::Span;
use unroll::Budget;

/// Enough to unroll three loops within each other, and to tidy up after the last.
const ROUNDS: usize = 6;

pub(crate) fn optimise(mut program: Program, span: Span, unroll_budget: u32) -> Program {
    let mut size = sweep::sweep(&mut program);
    let mut budget = Budget::new(unroll_budget);
    for _ in 0..ROUNDS {
        let rebuilt = rebuild::rebuild(&program, size, span, &mut budget);
        program = rebuilt.program;
        size = sweep::sweep(&mut program);
        if !rebuilt.changed_shape {
            break;
        }
    }
    if tabulate::tabulate(&mut program) {
        sweep::sweep(&mut program);
    }
    hoist::hoist(&mut program);
    program
}
