//! A scratch folder to run the binary in, and ways to judge what it made.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use image::RgbaImage;
use tempfile::TempDir;

/// Red grows to the right, green upwards, and blue with time.
pub const RAMP: &str = "void mainImage(out vec4 colour, in vec2 at) {
    colour = vec4(at / iResolution.xy, iTime / 4.0, 1.0);
}\n";

/// A Shadertoy shader with this body, which sets `colour` from `at`.
pub fn toy(body: &str) -> String {
    format!("void mainImage(out vec4 colour, in vec2 at) {{\n{body}\n}}\n")
}

/// The folder of reference material beside the checkout.
pub fn shared() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared")
}

/// The words that start the binary. One for another processor needs `SHADEWRIGHT_EMULATOR`.
pub fn program() -> Vec<String> {
    let emulator = std::env::var("SHADEWRIGHT_EMULATOR").into_iter();
    Vec::from_iter(emulator.chain([env!("CARGO_BIN_EXE_shadewright").into()]))
}

/// The largest difference between two pixels in any channel.
pub fn difference(a: [u8; 4], b: [u8; 4]) -> u8 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(b)).fold(0, u8::max)
}

#[track_caller]
pub fn assert_near(found: [u8; 4], expected: [u8; 4], tolerance: u8) {
    assert!(
        difference(found, expected) <= tolerance,
        "found {found:?}, expected {expected:?}"
    );
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder that holds one file.
    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, contents);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// What it holds, hidden files too, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// The binary, ready to run here with these space-separated arguments.
    pub fn command(&self, arguments: &str) -> Command {
        let words = program();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]);
        command
            .current_dir(&self.0)
            .args(arguments.split_whitespace());
        command
            .env("NO_COLOR", "1")
            // The window's list of recent files.
            .env("XDG_STATE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// The picture that `render` makes with these arguments.
    #[track_caller]
    pub fn render(&self, arguments: &str) -> RgbaImage {
        self.run(&format!("render {arguments} -o rendered.png"))
            .succeeds();
        self.picture("rendered.png")
    }
}

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    /// Checks the exit status, and that the message holds each of these words.
    #[track_caller]
    pub fn fails(self, status: i32, words: &[&str]) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        for word in words {
            assert!(
                self.stderr.contains(word),
                "no `{word}` in: {}",
                self.stderr
            );
        }
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.stdout).unwrap()
    }
}

impl From<std::process::Output> for Outcome {
    fn from(output: std::process::Output) -> Self {
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        Self {
            status: output.status.code(),
            stdout: output.stdout,
            stderr,
        }
    }
}
