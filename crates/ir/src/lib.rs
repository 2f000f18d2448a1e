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
pub mod watch;

pub use evaluate::{Evaluator, LoopLimit};
pub use limits::{MAX_INSTRUCTIONS, MAX_NESTING};
pub use link::{Options, link, link_watched};
pub use program::*;
pub use shader::*;
