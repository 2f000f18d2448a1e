//! A game's files, read for the materials that they hold.
//!
//! A [`Project`] finds the [`Material`] at an [`Address`], or all those of a folder. A file's
//! [`Kind`] picks its reader. A game's code is parsed, and never run.

mod address;
mod listing;
mod material;
pub mod passes;
mod project;
mod reader;
mod search;
mod sends;

pub use address::{Address, Selector};
pub use material::{Content, Contents, Material, Place, Setting, Shader, Value};
pub use project::Project;
pub use search::{Inventory, files_in, scenes_in};
pub use sends::{Sends, Sent};
pub use shadewright_source::Kind;
