//! A scene rewritten for another engine.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_export::Guard;
use shadewright_port::{self as port, Request, SCENE_FILE};

use crate::{Error, Message, Moment, Renderer, Scene};

/// Both pictures are held in memory whole.
const MOST_PIXELS: usize = 8192 * 8192;

/// One comparison of a port's picture with its source's, or the worst of several at one size.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// What was drawn, in words.
    pub what: &'static str,
    /// The pictures' width and height.
    pub size: (u32, u32),
    /// The share of pixels, from 0 to 1, that are within 1/255 in every channel.
    pub agreement: f64,
    /// The largest difference in any channel, out of 255.
    pub largest_difference: u8,
    /// Whether the source's picture is one colour, which proves little.
    pub is_flat: bool,
}

/// What [`Renderer::port`] makes: shaders, host code, pictures and a scene file, not yet written.
pub struct Port {
    /// The comparisons that were made, first the one at the scene's own size and values.
    pub trials: Vec<Trial>,
    /// Warnings, and notes on what was changed.
    pub messages: Vec<Message>,
    is_beyond_doubt: bool,
    files: Vec<port::File>,
    inputs: Arc<[PathBuf]>,
}

impl Renderer {
    /// Rewrites a scene for an engine, such as `love` or `godot@3`, and draws both at that moment
    /// and over a spread of values, times and sizes. What cannot be ported is an error, and so is a
    /// port that draws another picture. The scene's [`target`](crate::SceneOptions::target) chooses
    /// the GLSL that is written.
    pub fn port(&mut self, scene: &Scene, engine: &str, moment: Moment) -> Result<Port, Error> {
        let engine = engine.parse().map_err(Error::usage)?;
        moment.check()?;
        if scene.oversample > 1 {
            return Err(Error::usage(
                "a port is compared pixel by pixel, so it cannot be oversampled",
            ));
        }
        if scene.inner.size().area() > MOST_PIXELS {
            return Err(Error::usage(
                "a port is compared at no more than 8192x8192 pixels; give a smaller size",
            ));
        }
        self.held = None;
        let request = Request {
            engine,
            moment: moment.of_frame(moment.frame()),
        };
        let ported = port::port(&scene.inner, request, &mut *self.backend, &self.run);
        if self.run.cancel.is_cancelled() {
            return Err(Error::cancelled("port"));
        }
        let ported = ported.map_err(Error::input)?;
        let trials = ported.trials.iter().map(|trial| Trial {
            what: trial.what,
            size: (trial.size.width, trial.size.height),
            agreement: trial.agreement,
            largest_difference: trial.largest,
            is_flat: trial.is_flat,
        });
        let notes = ported.notes.iter();
        Ok(Port {
            trials: trials.collect(),
            messages: notes
                .map(|(note, sources)| Message::new(note, sources))
                .collect(),
            is_beyond_doubt: ported.suits_devices && ported.is_conclusive,
            files: ported.files,
            inputs: scene.inputs.clone(),
        })
    }
}

impl Trial {
    /// Whether enough pixels agree. One that does not is set aside, and a message says why.
    pub fn agrees(&self) -> bool {
        self.agreement >= port::AGREEMENT
    }
}

impl Port {
    /// Whether there were pictures to compare, and the port does as well as its source on every
    /// device. If not, the first trial is flat, or a warning among the messages says why.
    pub fn is_proved(&self) -> bool {
        self.is_beyond_doubt && self.trials.first().is_some_and(|trial| !trial.is_flat)
    }

    /// Each file's path inside the port's folder, with `/` between its parts, and its contents.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files
            .iter()
            .map(|file| (file.name.as_str(), file.bytes.as_slice()))
    }

    /// Writes it into `folder`, which is made if need be, and gives the path of its scene file.
    /// If any of its files is there already, none is written.
    pub fn write_to(&self, folder: impl AsRef<Path>) -> Result<PathBuf, Error> {
        let refusal = "it exists already; choose another folder, or give --force";
        let guard = Guard::sparing(&*self.inputs).replacing_only(|_| false, refusal);
        self.write(folder.as_ref(), &guard)
    }

    /// As [`write_to`](Self::write_to), but files are replaced, except those that it was made from.
    pub fn replace_in(&self, folder: impl AsRef<Path>) -> Result<PathBuf, Error> {
        self.write(folder.as_ref(), &Guard::sparing(&*self.inputs))
    }

    fn write(&self, folder: &Path, guard: &Guard) -> Result<PathBuf, Error> {
        let files = Vec::from_iter(self.files());
        guard.write_all(folder, &files).map_err(Error::output)?;
        Ok(folder.join(SCENE_FILE))
    }
}

impl std::fmt::Debug for Port {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Port")
            .field("trials", &self.trials)
            .finish_non_exhaustive()
    }
}
