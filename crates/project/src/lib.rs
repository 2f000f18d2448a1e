//! A game's files, read for the materials that they hold.
//!
//! A [`Project`] finds the [`Material`] at an [`Address`], or all those of a folder. A file's
//! [`Kind`] picks its reader. A game's code is parsed, and never run.

mod address;
mod archive;
mod game;
mod listing;
mod material;
mod number;
pub mod passes;
mod project;
mod reader;
mod search;
mod sends;
mod setting;
pub mod world;

pub use address::{Address, Selector};
pub use archive::Archives;
pub use material::{Content, Contents, Material, Shader};
pub use number::Number;
pub use project::Project;
pub use reader::{HOST_BYTES, godot_value_prefixes};
pub use search::{Inventory, files_in, scenes_in};
pub use sends::{Sends, Sent};
pub use setting::{
    Drawing, Generator, Place, Reading, Setting, Sprite, Texels, Texture, Value, decoded,
};
pub use shadewright_source::Kind;
