//! Each engine's rules, and a bare shader's guessed inputs, seen in the pixels.

mod gamemaker;
mod guesses;
mod layout;
mod love;
mod plain;
mod shadertoy;
mod three;

use std::fs;
use std::path::PathBuf;

use shadewright::{Error, Export, Moment, Picture, Renderer, Scene, SceneOptions};
use tempfile::TempDir;

/// Files in a temporary folder. The first is the input.
struct Project {
    folder: TempDir,
    input: PathBuf,
}

/// A picture of 4x4 pixels, whose centres are at 32, 96, 159 and 223 of 255.
fn small() -> SceneOptions {
    SceneOptions::new().size(4, 4)
}

fn shader(name: &str, text: &str) -> Project {
    Project::of(&[(name, text)])
}

impl Project {
    fn of(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let input = folder.path().join(files[0].0);
        Self { folder, input }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn at(self, input: &str) -> Self {
        Self {
            input: self.path(input),
            ..self
        }
    }

    /// Saves a picture of 2x2 pixels: red and green above blue and half-transparent white.
    fn image(&self) -> PathBuf {
        let pixels = [RED, GREEN, BLUE, [255, 255, 255, 128]].concat();
        image::save_buffer(
            self.path("image.png"),
            &pixels,
            2,
            2,
            image::ColorType::Rgba8,
        )
        .unwrap();
        self.path("image.png")
    }

    #[track_caller]
    fn open(&self, options: SceneOptions) -> Scene {
        options.open(&self.input).unwrap()
    }

    #[track_caller]
    fn error(&self, options: SceneOptions) -> Error {
        options.open(&self.input).unwrap_err()
    }

    #[track_caller]
    fn picture_at(&self, options: SceneOptions, moment: Moment) -> Picture {
        Renderer::new()
            .unwrap()
            .render(&self.open(options), moment)
            .unwrap()
    }

    #[track_caller]
    fn pixel(&self, options: SceneOptions, x: u32, y: u32) -> [u8; 4] {
        self.picture_at(options, Moment::at(0.0))
            .pixel(x, y)
            .unwrap()
    }

    /// The top left pixel of a small picture.
    #[track_caller]
    fn corner(&self) -> [u8; 4] {
        self.pixel(small(), 0, 0)
    }

    #[track_caller]
    fn engine(&self) -> String {
        self.open(small())
            .info(Moment::at(0.0))
            .unwrap()
            .shaders
            .remove(0)
            .engine
    }

    /// What opening and saving it prints.
    #[track_caller]
    fn notes(&self, options: SceneOptions) -> String {
        let scene = self.open(options);
        let saved = Renderer::new().unwrap().export(
            &scene,
            Moment::at(0.0),
            Export::to(self.path("out.png")),
        );
        let messages = scene.messages().into_iter().chain(saved.unwrap().messages);
        messages.map(|message| message.text + "\n").collect()
    }
}

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

#[track_caller]
fn assert_says(text: impl ToString, words: &str) {
    let text = text.to_string();
    assert!(text.contains(words), "expected `{words}` in:\n{text}");
}

/// Exactly one error, at that line, that has those words somewhere.
#[track_caller]
fn assert_error(error: &Error, line: u32, words: &str) {
    let errors = error
        .messages()
        .iter()
        .filter(|message| message.severity == shadewright::Severity::Error);
    let lines: Vec<_> = errors
        .map(|message| message.place.as_ref().map(|place| place.line))
        .collect();
    assert_eq!(lines, [Some(line)], "{error}");
    assert_says(error, words);
}
