//! What Shadewright tells an editor, as plain functions that know no protocol.
//!
//! A [`Workspace`] holds unsaved texts over any `Files`, and opens a file as a [`Document`]. Every
//! offset is a byte of the file that the editor shows, even where a shader is a string in it.

mod answers;
mod branches;
mod complete;
mod describe;
mod document;
mod errors;
mod expression;
pub mod findings;
mod game;
mod glossary;
mod hover;
mod load;
mod rename;
mod runs;
mod scene;
mod shader;
mod signature;
mod swatches;
mod symbols;
mod tokens;
mod uses;
pub mod values;
mod view;
mod workspace;

pub use answers::{
    Completion, Completions, Edit, Expression, Fix, Hover, Kind, Location, Problem, Reference,
    Refusal, Signature, Signatures, Swatch, Symbol, Token,
};
pub use document::Document;
pub use workspace::Workspace;
