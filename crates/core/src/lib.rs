//! The library proper. Depend on `shadewright`, which exports all of it.

mod backend;
#[cfg(any(unix, windows))]
mod bench;
mod check;
pub mod debug;
mod effect;
mod error;
mod export;
mod files;
mod flatness;
pub mod fractal;
mod info;
mod list;
pub mod live;
mod open;
mod options;
mod output;
mod page;
mod picture;
mod port;
mod renderer;
mod scene;
mod strips;
mod testing;

pub use backend::Backend;
#[cfg(any(unix, windows))]
pub use bench::Timings;
pub use check::{Check, CheckProgress, Device, Report};
pub use effect::Effect;
pub use error::{Edit, Error, ErrorKind, Message};
pub use export::{Export, Exported};
pub use info::{Info, Setting, Shader, Texture};
pub use list::{Game, GameMaterial};
pub use options::SceneOptions;
pub use output::OutputFile;
pub use picture::Picture;
pub use port::{Port, Trial};
pub use renderer::{Renderer, RendererOptions};
pub use scene::{Moment, Scene};
pub use shadewright_cpu::SimdLevel as Simd;
pub use shadewright_export::discard_unfinished;
pub use shadewright_frame::{Alpha, Cancel, Filter, Wrap};
pub use shadewright_scene::Platform as Target;
pub use shadewright_source::{Disk, Entry, Files, Location as Place, Overlay, Severity};
pub use testing::{TestCase, Tested, Tests, Verdict};
