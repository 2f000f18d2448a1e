//! The library proper. Depend on `shadewright`, which exports all of it.

mod backend;
mod bench;
mod check;
pub mod debug;
mod effect;
mod error;
mod export;
mod files;
mod flatness;
mod folder;
mod info;
mod options;
mod picture;
mod port;
mod renderer;
mod scene;
mod strips;
mod testing;
#[cfg(feature = "viewer")]
mod view;

pub use backend::Backend;
pub use bench::Timings;
pub use check::{Check, Report};
pub use effect::Effect;
pub use error::{Error, ErrorKind, Message, Place, Severity};
pub use export::{Export, Exported};
pub use info::{Info, Setting, Shader, Texture};
pub use options::{Alpha, Filter, SceneOptions, Target, Wrap};
pub use picture::Picture;
pub use port::{Port, Trial};
pub use renderer::{Cancel, Renderer, RendererOptions, Simd};
pub use scene::{Moment, Scene};
pub use testing::{TestCase, Tested, Tests, Verdict};
#[cfg(feature = "viewer")]
pub use view::view;
