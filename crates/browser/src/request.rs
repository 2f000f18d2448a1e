//! What the playground can ask. `web/src/protocol.ts` has the same, with the answers.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use shadewright_core::live::{FrameState, Input, LoadedScene};
use shadewright_core::{SceneOptions, Target};
use shadewright_frame::{Image, Pixels};
use shadewright_scene::{KEYBOARD_SIZE, Moment, Mouse, Orbit, playback};
use shadewright_source::Overlay;

/// Its packet's blobs are the files that have changed.
#[derive(Deserialize)]
pub struct Request {
    pub removed: Vec<String>,
    pub question: Question,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Question {
    Texts,
    Inputs,
    Archive,
    Errors {
        file: PathBuf,
    },
    Complete {
        file: PathBuf,
        at: usize,
    },
    Hover {
        file: PathBuf,
        at: usize,
    },
    Blits {
        language: Language,
    },
    Open {
        subject: Subject,
        gpu: Option<Gpu>,
    },
    Trial {
        subject: Subject,
        state: State,
        max_steps: u32,
    },
    Render {
        subject: Subject,
        state: State,
    },
    Trace {
        subject: Subject,
        state: State,
        file: PathBuf,
        pixel: [u32; 2],
    },
    Show {
        subject: Subject,
        state: State,
        file: String,
        line: u32,
    },
    Check {
        subject: Subject,
        state: State,
    },
    Port {
        subject: Subject,
        state: State,
        engine: String,
    },
    Page {
        subject: Subject,
        state: State,
        title: String,
    },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Glsl,
    Wgsl,
}

impl From<Language> for playback::Language {
    fn from(language: Language) -> Self {
        match language {
            Language::Glsl => Self::Glsl,
            Language::Wgsl => Self::Wgsl,
        }
    }
}

/// What is to draw a scene.
#[derive(Deserialize)]
pub struct Gpu {
    pub language: Language,
    /// The steps that all of one frame's pixels may take.
    pub budget: f64,
    /// The blobs that it has already.
    pub has: Vec<String>,
}

/// What is opened, and how.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Subject {
    entry: PathBuf,
    /// Samplers, each with a file.
    textures: Vec<(String, PathBuf)>,
    image: Option<PathBuf>,
    /// As `--set` takes them.
    set: Vec<(String, String)>,
    is_phone: bool,
    size: Option<[u32; 2]>,
}

impl Subject {
    pub fn input(&self, files: &Overlay<'static>) -> Input {
        let mut options = SceneOptions::new().files(files.clone());
        for (name, file) in &self.textures {
            options = options.texture(name, file);
        }
        for (name, text) in &self.set {
            options = options.set_text(name, text);
        }
        if let Some(file) = &self.image {
            options = options.image(file);
        }
        if let Some([width, height]) = self.size {
            options = options.size(width, height);
        }
        if self.is_phone {
            options = options.target(Target::Mobile);
        }
        Input {
            path: self.entry.clone(),
            options,
        }
    }
}

/// The clock, the pointer, the keys and the sliders.
#[derive(Deserialize)]
pub struct State {
    time: f32,
    delta: f32,
    frame: u32,
    mouse: Option<Pointer>,
    orbit: [f32; 3],
    /// The texels of the keyboard that are lit.
    keys: Vec<usize>,
    /// As `--set` takes them.
    edits: Vec<(String, String)>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pointer {
    position: [f32; 2],
    pressed_at: [f32; 2],
    is_held: bool,
    pressed_on: Option<u32>,
}

impl State {
    pub fn of(&self, base: &Arc<LoadedScene>) -> FrameState {
        let [round, over, back] = self.orbit;
        let keys = (!self.keys.is_empty()).then(|| {
            let level = |at| if self.keys.contains(&at) { 255 } else { 0 };
            let texels = (0..KEYBOARD_SIZE.area()).map(|at| [level(at), 0, 0, 255]);
            Arc::new(Image::new(KEYBOARD_SIZE, Pixels::Bytes(texels.collect())))
        });
        let mouse = self.mouse.map(|it| Mouse {
            position: it.position.into(),
            pressed_at: it.pressed_at.into(),
            is_held: it.is_held,
            pressed_on: it.pressed_on,
        });
        FrameState {
            base: base.clone(),
            edits: self.edits.as_slice().into(),
            orbit: Orbit { round, over, back },
            keys,
            moment: Moment {
                time: self.time,
                delta: self.delta,
                frame: self.frame,
                mouse,
                region: None,
            },
        }
    }
}
