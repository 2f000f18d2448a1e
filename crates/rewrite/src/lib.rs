//! The editor of an author's shader text, and the passes over it that name no engine.
//!
//! A [`Text`] remembers where each byte came from, and is changed by [`Edit`]s. A [`Pass`] makes
//! edits from a typed tree. Those in [`lower`] each rewrite one node of it: a repair runs one where
//! a target refused something, and a port's [`Draft`] runs them over the whole shader.

mod draft;
mod layout;
pub mod lower;
mod macros;
mod parsed;
mod pass;
mod refusal;
mod text;
mod tokens;
pub mod tree;
mod variables;
mod vector;

pub use draft::Draft;
pub use layout::heading_end;
pub use macros::Macro;
pub use parsed::Parsed;
pub use pass::{Pass, is_precision};
pub use refusal::{Refusal, Result};
pub use shadewright_glsl::syntax::Token;
pub use text::{Edit, Origin, Text, edited_file};
pub use tokens::{Item, Tokens};
pub use vector::{Component, spell, substitution};
