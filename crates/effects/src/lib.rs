//! Shadewright's built-in effects. Each is a folder of a scene, shaders and art, held in the binary.
//!
//! ```
//! let effect = shadewright_effects::find("mandelbrot").unwrap();
//! assert!(effect.files.iter().any(|file| file.name == shadewright_effects::SCENE_FILE));
//! ```

/// The name of the scene among an effect's files.
pub const SCENE_FILE: &str = "scene.toml";

/// Every effect, in alphabetical order.
pub static ALL: &[Effect] = include!(concat!(env!("OUT_DIR"), "/effects.rs"));

/// The least that draws in each engine, by that engine's name.
pub static BLANK: &[Effect] = include!(concat!(env!("OUT_DIR"), "/blank.rs"));

/// A built-in effect.
#[derive(Debug)]
pub struct Effect {
    /// What it is called on the command line.
    pub name: &'static str,
    /// One line that says what it shows.
    pub summary: &'static str,
    /// Everything in its folder, which has no folders inside it.
    pub files: &'static [File],
}

/// One file of an effect.
#[derive(Debug)]
pub struct File {
    /// Its name within the effect's folder.
    pub name: &'static str,
    /// Its contents.
    pub bytes: &'static [u8],
}

/// The effect of that name.
pub fn find(name: &str) -> Option<&'static Effect> {
    ALL.iter().find(|effect| effect.name == name)
}
