//! Porting a few files.

use std::path::Path;

use shadewright_cpu::Cpu;
use shadewright_frame::{Run, Size};
use shadewright_port::{Port, Request, port};
use shadewright_scene::{Moment, Options, Scene};
use shadewright_source::Overlay;

/// Each engine that has host code, with the file that draws a frame.
pub const HOSTS: [(&str, &str); 5] = [
    ("love", "main.lua"),
    ("three", "main.js"),
    ("godot", "main.gd"),
    ("godot@3", "main.gd"),
    ("gamemaker", "Draw_0.gml"),
];

pub struct Ported(pub Port);

/// Ports the first of the files, which must be proved.
#[track_caller]
pub fn ported(files: &[(&str, &str)], engine: &str) -> Ported {
    let mut folder = Overlay::default();
    for (name, text) in files {
        folder.insert(name, *text);
    }
    let options = Options {
        size: Some(Size::new(64, 32)),
        ..Options::default()
    };
    let request = Request {
        engine: engine.parse().unwrap(),
        moment: Moment::at(1.0, 60.0),
    };
    let mut cpu = Cpu::new(shadewright_cpu::Options::default()).unwrap();
    let scene = Scene::open(&folder, Path::new(files[0].0), &options);
    let port = scene.and_then(|scene| port(&scene, request, &mut cpu, &Run::default()));
    Ported(port.unwrap_or_else(|error| panic!("to {engine}: {error}")))
}

impl Ported {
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
