//! Traces, value maps and checks of shaders.

mod check;
mod finding;
pub mod picture_test;

pub use check::{Check, Drafts, static_findings};
pub use finding::Finding;
