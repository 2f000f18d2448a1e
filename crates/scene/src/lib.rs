//! Scene files and bare shaders, turned into frames.
//!
//! [`Scene::open`] reads any input and compiles all that it needs, once. [`Scene::frame`] then gives
//! what a back end draws at a [`Moment`].

mod angle;
mod bare;
pub mod bound;
mod build;
mod chosen;
mod comment;
mod error;
mod file;
mod formula;
mod guessed;
mod import;
mod info;
mod live;
mod mesh_uvs;
pub mod model;
mod numbers;
mod open;
mod options;
mod oversample;
mod parameter;
mod picture;
pub mod playback;
mod queries;
mod reuse;
mod save;
mod scene;
mod set;
mod solid;
mod triangulate;
mod vary;

pub use bare::{SAMPLE_FETCHER, built_in_picture};
pub use build::{DrawOrigin, UnbatchedFrame};
pub use chosen::{OpenPicture, OpenValue};
pub use file::SceneFile;
pub use file::cases::{Case, ExpectedPixel, Reference};
pub use file::view::View;
pub use file::write;
pub use guessed::Guessed;
pub use info::{Origin, ShaderInfo, TextureInfo, UniformInfo};
pub use live::{Follows, KEYBOARD_SIZE, Orbit};
pub use numbers::{Control, ControlKind};
pub use options::{Moment, Options};
pub use parameter::{Parameter, hex};
pub use picture::read_image;
pub use queries::{Composite, live_uniforms};
pub use save::{LeftOut, save_to_scene_file};
pub use scene::Scene;
pub use shadewright_engines::{Engine, Mouse, Platform};
pub use shadewright_frame::Alpha;
