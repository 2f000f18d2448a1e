//! Files in memory, and rendering them.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use proptest::prelude::{Strategy, any};
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use shadewright_cpu::Cpu;
use shadewright_frame::{Backend, Image, Run};
use shadewright_scene::{Moment, Options, Scene};
use shadewright_source::{Error, Files};

pub type Pixel = [u8; 4];

pub const CLEAR: Pixel = [0; 4];
pub const BLACK: Pixel = [0, 0, 0, 255];
pub const WHITE: Pixel = [255; 4];
pub const RED: Pixel = [255, 0, 0, 255];
pub const GREEN: Pixel = [0, 255, 0, 255];
pub const BLUE: Pixel = [0, 0, 255, 255];

/// A folder, and the options that its files are opened with.
#[derive(Clone, Default)]
pub struct Project {
    files: BTreeMap<PathBuf, Vec<u8>>,
    pub options: Options,
}

impl Files for Project {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(
            self.files
                .get(path)
                .ok_or(io::ErrorKind::NotFound)?
                .as_slice(),
        ))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let is_root = folder.as_os_str().is_empty();
        is_root
            .then(|| self.files.keys().cloned().collect())
            .ok_or(io::ErrorKind::NotFound.into())
    }
}

pub fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> Pixel) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let image = image::RgbaImage::from_fn(width, height, |x, y| pixel(x, y).into());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A project whose `scene.toml` is this text, after a first line that gives the format.
pub fn scene(text: &str) -> Project {
    Project::default().with("scene.toml", format!("format = 1\n{text}"))
}

impl Project {
    pub fn with(mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.insert(name.into(), bytes.into());
        self
    }

    /// Adds `quarters.png`: red and green above blue and white, a pixel each.
    pub fn with_quarters(self) -> Self {
        self.with(
            "quarters.png",
            png(2, 2, |x, y| [RED, GREEN, BLUE, WHITE][(y * 2 + x) as usize]),
        )
    }

    pub fn set(mut self, name: &str, text: &str) -> Self {
        self.options.set.push((name.into(), text.into()));
        self
    }

    pub fn try_open(&self, input: &str) -> Result<Scene, Error> {
        Scene::open(self, Path::new(input), &self.options)
    }

    #[track_caller]
    pub fn load(&self, input: &str) -> Scene {
        self.try_open(input)
            .unwrap_or_else(|error| panic!("{error}"))
    }

    /// The first frame of `scene.toml`.
    #[track_caller]
    pub fn picture(&self) -> Picture {
        render(&self.load("scene.toml"), 0)
    }

    /// Checks that an input gives a frame, or else an error that names a file of the project.
    pub fn assert_survives(&self, input: &str) {
        if let Err(error) = self
            .try_open(input)
            .and_then(|scene| scene.frame(&Moment::default()))
        {
            let message = error.to_string();
            assert!(
                self.files
                    .keys()
                    .any(|name| message.contains(&*name.to_string_lossy())),
                "{message}"
            );
        }
    }

    /// Checks that an input is refused, on opening or for its first frame, with all these words.
    #[track_caller]
    pub fn assert_refuses(&self, input: &str, words: &[&str]) {
        let Err(error) = self
            .try_open(input)
            .and_then(|scene| scene.frame(&Moment::default()))
        else {
            panic!("{input} was accepted, where {words:?} was expected");
        };
        let message = error.to_string();
        assert!(
            words.iter().all(|word| message.contains(word)),
            "{words:?} is not all in:\n{message}"
        );
    }
}

/// That frame at ten a second, asked for directly.
pub fn render(scene: &Scene, frame: u32) -> Picture {
    render_moment(scene, &Moment::at(frame as f32 / 10.0, 10.0))
}

pub fn render_moment(scene: &Scene, moment: &Moment) -> Picture {
    let mut cpu = Cpu::new(shadewright_cpu::Options::default()).unwrap();
    for moment in scene.replay(0, moment).unwrap().chain([*moment]) {
        let frame = scene
            .frame(&moment)
            .unwrap_or_else(|error| panic!("{error}"));
        cpu.render(&frame, &Run::default()).unwrap();
    }
    Picture(cpu.read(Scene::SCREEN).unwrap())
}

/// What was drawn on the screen.
#[derive(Debug, PartialEq)]
pub struct Picture(pub Image);

impl Picture {
    pub fn at(&self, x: u32, y: u32) -> Pixel {
        self.0
            .colour(x, y)
            .map(|channel| (channel * 255.0).round() as u8)
    }

    #[track_caller]
    pub fn assert_near(&self, x: u32, y: u32, expected: Pixel) {
        let found = self.at(x, y);
        assert!(
            found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1),
            "{found:?} is not {expected:?}"
        );
    }

    /// Its rows, with a letter for each pure colour, `.` for black, and `?` for anything else.
    pub fn sketch(&self) -> Vec<String> {
        let letter = |pixel| match pixel {
            BLACK => '.',
            WHITE => 'W',
            RED => 'R',
            GREEN => 'G',
            BLUE => 'B',
            _ => '?',
        };
        let size = self.0.size();
        (0..size.height)
            .map(|y| (0..size.width).map(|x| letter(self.at(x, y))).collect())
            .collect()
    }
}

/// Settings that run the same cases every time.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Where to cut, how many bytes, and what to put there.
pub type Edit = (Index, usize, String);

/// A few edits, which insert texts that match a pattern.
pub fn edits(pattern: &'static str) -> impl Strategy<Value = Vec<Edit>> {
    proptest::collection::vec((any::<Index>(), 0..3_usize, pattern), 1..4)
}

pub fn edited(text: &str, edits: &[Edit]) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for (place, length, inserted) in edits {
        let start = place.index(bytes.len());
        bytes.splice(start..(start + length).min(bytes.len()), inserted.bytes());
    }
    bytes
}
