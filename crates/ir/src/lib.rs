//! A shader as scalar SSA with structured control flow.
//!
//! Inlining, `out` parameters, conversions and zero-initialising are settled while lowering, so no
//! back end can disagree with another about the language. [`Program`] says what the IR means.

mod evaluate;
mod link;
mod program;
mod shader;
mod walk;

pub use evaluate::{Evaluator, LoopLimit};
pub use link::{Options, link};
pub use program::*;
pub use shader::*;
