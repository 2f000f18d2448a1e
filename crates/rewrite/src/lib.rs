//! The editor of an author's shader text, and the passes over it that name no engine.
//!
//! A [`Text`] remembers where each byte came from, and is changed by [`Edit`]s. A [`Pass`] makes
//! edits from a typed tree, and a [`Draft`] runs one pass after another.

mod draft;
mod layout;
mod macros;
mod parsed;
mod pass;
mod refusal;
mod text;
mod tokens;
mod tree;
mod variables;
mod vector;

pub use draft::Draft;
pub use layout::heading_end;
pub use macros::{Macro, Macros};
pub use parsed::Parsed;
pub use pass::Pass;
pub use refusal::{Refusal, Result};
pub use text::{Edit, Origin, Text, edited_file};
pub use tokens::{Item, Token, Tokens};
pub use tree::{assignment, each_statement, expressions, is_written, parts, root, tails, written};
pub use vector::{Component, spell, substitution};
