//! A shader as scalar SSA with structured control flow.
//!
//! Inlining, `out` parameters, conversions and zero-initialising are settled while lowering, so no
//! back end can disagree with another about the language. [`Program`] says what the IR means.

mod build;
mod evaluate;
mod limits;
mod link;
mod listing;
mod lower;
mod optimise;
mod program;
mod shader;
mod validate;
mod walk;

pub use evaluate::{Evaluator, LoopLimit};
pub use limits::{MAX_INSTRUCTIONS, MAX_NESTING};
pub use link::{Options, link};
pub use program::*;
pub use shader::*;
