//! Porting a few files.

use std::path::Path;

use shadewright_cpu::Cpu;
use shadewright_frame::{Backend, Image, Pixels, Run, Size};
use shadewright_port::{Port, Request, SCENE_FILE, port};
use shadewright_scene::{Moment, Options, Platform, Scene};
use shadewright_source::{Error, Overlay};

/// Each engine that has host code, with how the name of its effect's script ends.
pub const HOSTS: [(&str, &str); 5] = [
    ("love", "_effect.lua"),
    ("three", "_effect.js"),
    ("godot", "_effect.gd"),
    ("godot@3", "_effect.gd"),
    ("gamemaker", "_effect.gml"),
];

pub struct Ported(pub Port);

/// What a scene is drawn with.
#[derive(Clone, Debug)]
pub struct Given {
    pub size: (u32, u32),
    pub time: f32,
    /// `NAME=VALUE`s, which spaces separate.
    pub set: String,
}

impl Given {
    pub fn set(set: &str) -> Self {
        Self {
            size: (64, 32),
            time: 1.0,
            set: set.into(),
        }
    }

    #[track_caller]
    fn open<T: AsRef<[u8]>>(&self, files: &[(&str, T)], platform: Platform) -> Scene {
        let mut folder = Overlay::default();
        for (name, bytes) in files {
            folder.insert(name, bytes.as_ref());
        }
        let set = self
            .set
            .split_whitespace()
            .filter_map(|it| it.split_once('='));
        let options = Options {
            size: Some(Size::new(self.size.0, self.size.1)),
            set: set
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            platform,
            ..Options::default()
        };
        Scene::open(&folder, Path::new(files[0].0), &options)
            .unwrap_or_else(|error| panic!("{error}"))
    }

    /// The picture of the first of the files.
    #[track_caller]
    pub fn picture<T: AsRef<[u8]>>(&self, files: &[(&str, T)]) -> Image {
        self.picture_on(files, Platform::Desktop)
    }

    #[track_caller]
    pub fn picture_on<T: AsRef<[u8]>>(&self, files: &[(&str, T)], platform: Platform) -> Image {
        let (scene, mut cpu) = (self.open(files, platform), cpu());
        let frame = scene.frame(&Moment::at(self.time, 60.0)).unwrap();
        cpu.render(&frame, &Run::default()).unwrap();
        cpu.read(Scene::SCREEN).unwrap()
    }
}

fn cpu() -> Cpu {
    Cpu::new(shadewright_cpu::Options::default()).unwrap()
}

/// The largest difference in red, green or blue.
pub fn difference(a: &Image, b: &Image) -> u8 {
    let (Pixels::Bytes(a), Pixels::Bytes(b)) = (a.pixels(), b.pixels()) else {
        panic!("the pictures hold floats");
    };
    assert_eq!(a.len(), b.len());
    let gaps = a.iter().zip(b.iter());
    let gaps = gaps.flat_map(|(a, b)| (0..3).map(|at| a[at].abs_diff(b[at])));
    gaps.max().unwrap()
}

/// Ports the first of the files.
#[track_caller]
pub fn try_port(
    files: &[(&str, &str)],
    engine: &str,
    given: &Given,
    target: Platform,
) -> Result<Ported, Error> {
    let request = Request {
        engine: engine.parse().unwrap(),
        moment: Moment::at(given.time, 60.0),
    };
    port(
        &given.open(files, target),
        request,
        &mut cpu(),
        &Run::default(),
    )
    .map(Ported)
}

/// Ports the first of the files, which must not be refused.
#[track_caller]
pub fn ported(files: &[(&str, &str)], engine: &str) -> Ported {
    let port = try_port(files, engine, &Given::set(""), Platform::Desktop);
    port.unwrap_or_else(|error| panic!("to {engine}: {error}"))
}

impl Ported {
    /// Its files, the scene's first.
    pub fn files(&self) -> Vec<(&str, &[u8])> {
        let mut all = Vec::from_iter(self.0.files.iter().map(|it| (&*it.name, &*it.bytes)));
        all.sort_by_key(|it| it.0 != SCENE_FILE);
        all
    }

    #[track_caller]
    pub fn picture(&self, given: &Given) -> Image {
        given.picture(&self.files())
    }

    /// The file whose name ends so.
    #[track_caller]
    pub fn text(&self, ending: &str) -> &str {
        let file = self.0.files.iter().find(|it| it.name.ends_with(ending));
        str::from_utf8(
            &file
                .unwrap_or_else(|| panic!("no {ending}: {}", self.notes()))
                .bytes,
        )
        .unwrap()
    }

    #[track_caller]
    pub fn assert_has(&self, ending: &str, pieces: &[&str]) {
        let text = self.text(ending);
        for piece in pieces {
            assert!(text.contains(piece), "`{piece}` is not in:\n{text}");
        }
    }

    pub fn notes(&self) -> String {
        let notes = self.0.notes.iter();
        notes.map(|it| format!("{}\n", it.0.message)).collect()
    }
}
