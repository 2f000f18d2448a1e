//! Looking inside shaders: traces, value maps, 16-bit mediump and what running a shader finds.

mod findings;
mod maps;
mod pixels;
mod steps;

use std::fs;
use std::path::PathBuf;

use image::{Rgba, RgbaImage};
use shadewright::debug::Trace;
use shadewright::{Moment, Renderer, Scene, SceneOptions};
use tempfile::TempDir;

/// A Shadertoy shader whose body, which sets `colour` from `at`, starts on line 2.
fn toy(body: &str) -> String {
    format!("void mainImage(out vec4 colour, in vec2 at) {{\n{body}\n}}\n")
}

/// A folder of files, of which the first is the input.
struct Project {
    folder: TempDir,
    input: PathBuf,
}

impl Project {
    fn new(name: &str, text: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let input = folder.path().join(name);
        let head = if name.ends_with(".toml") {
            "format = 1\n"
        } else {
            ""
        };
        Self { folder, input }.with(name, &format!("{head}{text}"))
    }

    fn with(self, name: &str, text: &str) -> Self {
        fs::write(self.folder.path().join(name), text).unwrap();
        self
    }

    fn with_sprite(self, name: &str, colour: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        let sprite = RgbaImage::from_fn(8, 8, |x, y| Rgba(colour(x, y)));
        sprite.save(self.folder.path().join(name)).unwrap();
        self
    }

    /// As a picture of 8x8.
    #[track_caller]
    fn scene(&self) -> Scene {
        SceneOptions::new().size(8, 8).open(&self.input).unwrap()
    }

    #[track_caller]
    fn trace(&self, x: u32, y: u32) -> Trace {
        let traced = renderer().trace(&self.scene(), Moment::at(0.0), x, y);
        traced.unwrap()
    }
}

fn renderer() -> Renderer {
    Renderer::new().unwrap()
}
