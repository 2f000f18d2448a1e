//! An opened input, and the moments at which it can be drawn.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use shadewright_cpu::Cpu;
use shadewright_inspect::FirstMoment;
use shadewright_scene::{self as scene, Mouse};
use shadewright_source::{Code, Overlay};

use crate::options::spell;
use crate::{Error, Message, SceneOptions};

/// Something to draw, with its shaders compiled and its pictures loaded.
#[derive(Debug)]
pub struct Scene {
    pub(crate) inner: scene::Scene,
    /// Tells a renderer whether its surfaces hold this scene's last frame.
    pub(crate) identity: u64,
    pub(crate) oversample: u32,
    /// The files that it was read from.
    pub(crate) inputs: Arc<[PathBuf]>,
    #[cfg_attr(not(any(unix, windows)), expect(dead_code))]
    pub(crate) opening_time: Duration,
}

impl Scene {
    pub(crate) fn of(inner: scene::Scene, inputs: Vec<PathBuf>) -> Self {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        Self {
            identity: OPENED.fetch_add(1, Ordering::Relaxed),
            oversample: inner.samples_of(scene::Scene::SCREEN),
            inner,
            inputs: inputs.into(),
            opening_time: Duration::ZERO,
        }
    }

    /// Opens an input with no options. See [`SceneOptions::open`].
    pub fn open(input: impl AsRef<Path>) -> Result<Self, Error> {
        SceneOptions::new().open(input)
    }

    /// With nothing in its shaders worked out beforehand, for judging a driver.
    #[doc(hidden)]
    pub fn unoptimised(&self) -> Self {
        Self::of(self.inner.unoptimised(), self.inputs.to_vec())
    }

    /// The picture's width and height.
    pub fn size(&self) -> (u32, u32) {
        (self.inner.size().width, self.inner.size().height)
    }

    /// Changes a control or a uniform, with no compiling. An array control keeps its length.
    pub fn set(&mut self, name: &str, numbers: impl IntoIterator<Item = f64>) -> Result<(), Error> {
        self.inner
            .set(&Overlay::default(), name, &spell(numbers))
            .map_err(Error::input)
    }

    /// For a game's material whose first frame shows little or nothing of its effect: a moment that
    /// shows more, and a note that says so. This draws the scene, on the processor.
    pub fn first_moment(&self) -> Option<(Moment, Message)> {
        let own = self.inner.games_own()?;
        let mut backend = Cpu::new(shadewright_cpu::Options::default()).ok()?;
        let (x, y) = (self.size().0 / 2, self.size().1 / 2);
        let (moment, option) = match FirstMoment::choose(&own, &mut backend)? {
            FirstMoment::Later(time) => (Moment::at(time.into()), format!("--time {time}")),
            FirstMoment::Pointed => (
                Moment::at(0.0).mouse(x as f32, y as f32),
                format!("--mouse {x},{y}"),
            ),
        };
        let note = format!("chosen to show the effect: {option}");
        Some((moment, Message::note(Code::Assumed, &note)))
    }

    /// Warnings about it, and notes on what was guessed.
    pub fn messages(&self) -> Vec<Message> {
        let warnings = self.inner.warnings().into_iter();
        let warnings = warnings.map(|(warning, sources)| Message::new(warning, sources));
        warnings
            .chain(
                self.inner
                    .notes()
                    .iter()
                    .map(|note| Message::note(Code::Assumed, note)),
            )
            .collect()
    }
}

/// When a scene is drawn, and where the pointer is then.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Moment {
    pub(crate) time: f64,
    pub(crate) fps: Option<f64>,
    pub(crate) mouse: Option<glam::Vec2>,
}

impl Moment {
    /// What a game runs at, and so what a still picture's frame is numbered by.
    const GAME_FPS: f64 = 60.0;
    const FPS: std::ops::RangeInclusive<f64> = 0.001..=1000.0;

    /// That many seconds from the start.
    pub fn at(seconds: f64) -> Self {
        Self {
            time: seconds,
            fps: None,
            mouse: None,
        }
    }

    /// With the pointer held down there, in pixels from the picture's top left.
    pub fn mouse(self, x: f32, y: f32) -> Self {
        Self {
            mouse: Some(glam::Vec2::new(x, y)),
            ..self
        }
    }

    /// At that many frames a second, which numbers the frames and paces feedback. The default is 60,
    /// of which an animation then holds every other one.
    pub fn fps(self, frames_a_second: f64) -> Self {
        Self {
            fps: Some(frames_a_second),
            ..self
        }
    }

    pub(crate) fn rate(&self) -> f64 {
        self.fps.unwrap_or(Self::GAME_FPS)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if !(self.time as f32).is_finite() {
            return Err(Error::usage(format!(
                "{:e} seconds is not a time that a float can hold",
                self.time
            )));
        }
        if !Self::FPS.contains(&self.rate()) {
            let (least, most) = Self::FPS.into_inner();
            return Err(Error::usage(format!(
                "frames a second must be from {least} to {most}"
            )));
        }
        Ok(())
    }

    /// The number of the frame that is nearest to it.
    pub(crate) fn frame(&self) -> u32 {
        (self.time * self.rate()).round() as u32
    }

    /// Any frame of the run that passes through this moment.
    pub(crate) fn of_frame(&self, frame: u32) -> scene::Moment {
        let time = match frame.checked_sub(self.frame()) {
            Some(later) => self.time + f64::from(later) / self.rate(),
            None => f64::from(frame) / self.rate(),
        };
        let mouse = self.mouse.map(|position| Mouse::pressed(position, 0));
        scene::Moment {
            frame,
            mouse,
            ..scene::Moment::at(time as f32, self.rate() as f32)
        }
    }
}
