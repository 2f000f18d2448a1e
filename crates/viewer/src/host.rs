//! What the window is given by the program that opens it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_frame::{Cancel, Size};
use shadewright_scene::{Platform, Scene};
use shadewright_source::Files;

/// The work that the window shares with the command line. Errors are text, ready to show.
pub trait Host: Send + Sync {
    /// Opens an input, reading the machine's files only through `disk`.
    fn open(&self, input: &Input, disk: &dyn Files) -> Result<Scene, String>;

    /// Writes an animation, calling `progress` with the fraction that is done.
    fn export(
        &self,
        job: &Animation,
        cancel: &Cancel,
        progress: &dyn Fn(f64),
    ) -> Result<(), String>;

    /// Copies a built-in effect into a folder, and gives the path of its scene file.
    fn copy_effect(&self, name: &str, folder: &Path) -> Result<PathBuf, String>;
}

/// Something to open.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    /// A file, a folder or a built-in effect's name.
    pub path: PathBuf,
    /// Whether the options that the window was started with are meant for it.
    pub with_options: bool,
    /// A picture to apply it to, in place of any other.
    pub image: Option<PathBuf>,
    /// A size in place of any other.
    pub size: Option<Size>,
    /// The kind of device whose macros and precisions it gets.
    pub platform: Platform,
}

/// An animation to be written, from time 0.
#[derive(Clone, Debug)]
pub struct Animation {
    /// What is drawn, with its controls as they stand.
    pub scene: Arc<Scene>,
    /// The files that it was read from, which must not be replaced.
    pub inputs: Vec<PathBuf>,
    /// Where it goes. The extension chooses the format.
    pub file: PathBuf,
    /// The pointer, if it has been placed.
    pub mouse: Option<glam::Vec2>,
    /// How long it lasts.
    pub seconds: f64,
    /// Frames a second.
    pub fps: f64,
}

/// Which back end is tried first. The CPU draws whatever a GPU cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preference {
    /// A GPU, unless its driver runs on the CPU.
    Fastest,
    /// The CPU.
    Cpu,
    /// Any GPU.
    Gpu,
}

/// How the window starts.
#[derive(Clone)]
pub struct Launch {
    /// Opens and exports.
    pub host: Arc<dyn Host>,
    /// What is shown first; `None` for the gallery.
    pub input: Option<PathBuf>,
    /// The kind of device that it is first shown as.
    pub platform: Platform,
    /// Where the clock starts, in seconds. It starts paused anywhere but at 0.
    pub time: f64,
    /// Where the pointer starts.
    pub mouse: Option<glam::Vec2>,
    /// What draws.
    pub preference: Preference,
    /// Caps on the CPU back end.
    pub cpu: shadewright_cpu::Options,
    /// The most iterations that all the loops of one pixel may take.
    pub max_steps: u32,
}
