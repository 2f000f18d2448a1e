//! Traces, value maps and checks of shaders.

mod finding;

pub use finding::Finding;
