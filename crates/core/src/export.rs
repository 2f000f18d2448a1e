//! Pictures and animations drawn straight into files.

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;

use shadewright_export::{self as export, ExportError, FileFormat};
use shadewright_frame::{Format, Image};
use shadewright_scene::Alpha;

use crate::flatness::Flatness;
use crate::strips::RenderJob;
use crate::{Error, Message, Moment, OutputFile, Renderer, Scene};

const DEFAULT_FPS: f64 = 30.0;
const DEFAULT_SECONDS: f64 = 4.0;
const MOST_FRAMES: u32 = 10_000_000;

/// A file to be written by [`Renderer::export`].
#[must_use]
pub struct Export<'a> {
    file: OutputFile,
    /// The file's frames a second, where that is not to be the pace of the scene too.
    pub(crate) fps: Option<f64>,
    duration: Option<f64>,
    frames: Option<RangeInclusive<u32>>,
    sixteen_bit: bool,
    progress: Box<dyn FnMut(f64) + 'a>,
}

impl<'a> Export<'a> {
    /// To that file, in the format that its extension names: `.png`, `.jpg`, `.exr`, `.gif`,
    /// `.apng`, `.mp4`, `.webm`, or `.html` for a page that plays the scene.
    /// `%04d` in a still format's name makes a file of each frame, and
    /// `-` is raw RGBA on standard output.
    pub fn to(path: impl Into<PathBuf>) -> Self {
        Self::to_file(OutputFile::named(path))
    }

    /// The same, under that file's rules on what is replaced.
    pub fn to_file(file: OutputFile) -> Self {
        let progress = Box::new(|_| {});
        Self {
            file,
            fps: None,
            duration: None,
            frames: None,
            sixteen_bit: false,
            progress,
        }
    }

    /// An animation of that many seconds. The default is the scene's own length, or else 4.
    pub fn duration(self, seconds: f64) -> Self {
        Self {
            duration: Some(seconds),
            ..self
        }
    }

    /// Only these frames of an animation, counted from 0.
    pub fn frames(self, frames: RangeInclusive<u32>) -> Self {
        Self {
            frames: Some(frames),
            ..self
        }
    }

    /// Whether a PNG has 16 bits a channel.
    pub fn sixteen_bit(self, sixteen_bit: bool) -> Self {
        Self {
            sixteen_bit,
            ..self
        }
    }

    /// Calls `report` now and then with the fraction that is done.
    pub fn progress(self, report: impl FnMut(f64) + 'a) -> Self {
        Self {
            progress: Box::new(report),
            ..self
        }
    }

    /// The numbers of an animation's frames.
    fn animation_frames(&self, scene: &Scene, fps: f64) -> Result<Range<u32>, Error> {
        let seconds = self.duration.or(scene.inner.duration().map(f64::from));
        let seconds = seconds.unwrap_or(DEFAULT_SECONDS);
        if seconds.is_nan() || seconds <= 0.0 {
            return Err(Error::usage("the duration must be more than 0 seconds"));
        }
        let count = ((seconds * fps).round() as u32).max(1);
        let (first, last) = self
            .frames
            .clone()
            .map_or((0, count - 1), RangeInclusive::into_inner);
        if first > last {
            return Err(Error::usage(format!(
                "the frames {first}-{last} run backwards"
            )));
        }
        if last >= MOST_FRAMES {
            return Err(Error::usage(format!(
                "the animation is past the limit of {MOST_FRAMES} frames"
            )));
        }
        if self.duration.is_some() && last >= count {
            return Err(Error::usage(format!(
                "there is no frame {last}: {seconds} s at {fps} frames a second has frames 0-{}",
                count - 1
            )));
        }
        Ok(first..last + 1)
    }

    fn surface_format(&self, file: FileFormat) -> Result<Format, Error> {
        match (file, self.sixteen_bit) {
            (FileFormat::Png | FileFormat::Apng, true) => Ok(Format::Rgba16),
            (FileFormat::Exr, false) => Ok(Format::Rgba32Float),
            (_, true) => Err(Error::usage(
                "only a PNG or APNG can have 16 bits a channel",
            )),
            (_, false) => Ok(Format::Rgba8),
        }
    }
}

impl std::fmt::Debug for Export<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Export")
            .field("path", &self.file.path())
            .finish_non_exhaustive()
    }
}

/// What [`Renderer::export`] wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    /// How many frames; 1 for a still picture.
    pub frames: u32,
    /// Notes on the result, such as why it is one flat colour.
    pub messages: Vec<Message>,
}

impl Renderer {
    /// Writes the scene at that moment, or an animation that starts then.
    ///
    /// Rows go to the file as they are drawn, so neither a large picture nor a long animation takes
    /// much memory. The file appears whole or not at all, and never replaces one of the inputs.
    pub fn export(
        &mut self,
        scene: &Scene,
        start: Moment,
        mut to: Export,
    ) -> Result<Exported, Error> {
        let many_frames = to.duration.is_some() || to.frames.is_some();
        if to.file.is_page() {
            return match many_frames || to.sixteen_bit {
                true => Err(Error::usage(
                    "a page plays for as long as it is open: leave out --duration, --frames and --depth",
                )),
                false => self.export_page(scene, start, &to.file),
            };
        }
        let destination = to.file.destination(many_frames)?;
        let fps = to.fps.or(start.fps).unwrap_or(DEFAULT_FPS);
        let job = RenderJob::new(scene, start, to.surface_format(destination.format())?)?;
        let frames = if destination.is_animation() {
            to.animation_frames(scene, fps)?
        } else {
            0..1
        };
        let file = export::Export {
            destination: &destination,
            size: scene.inner.size(),
            transparent: scene.inner.alpha() == Alpha::Keep,
            sixteen_bit: to.sixteen_bit,
            frames: frames.clone(),
            fps,
            guard: &to.file.guard(&scene.inputs),
        };

        // The scene runs at its own pace, and each frame of the file is the nearest of the scene's.
        let number = |frame| {
            let later = (f64::from(frame) * start.rate() / fps).round();
            start.frame().saturating_add(later as u32)
        };
        let (first, last, count) = (number(frames.start), number(frames.end - 1), frames.len());
        let steps = match scene.inner.has_feedback() {
            true => f64::from(last - self.frames_to_replay(&job, first)?.start) + 1.0,
            false => count as f64 * job.strips().len() as f64,
        };
        let mut done = 0.0;
        let mut step = || {
            done += 1.0;
            (to.progress)(done / steps);
        };
        let mut flatness = Flatness::Unseen;
        write_while_drawing(&file, |send| {
            for number in frames.map(number) {
                self.catch_up(&job, number, &mut step)?;
                for strip in job.strips() {
                    let pixels = self.strip(&job, number, strip)?;
                    flatness.see(&pixels);
                    if !send(pixels) {
                        return Ok(());
                    }
                    step();
                }
            }
            Ok(())
        })?;
        let note = self.note_on_flatness(flatness, scene, &start.of_frame(first));
        Ok(Exported {
            frames: count as u32,
            messages: note.into_iter().collect(),
        })
    }
}

/// Encodes on a second thread, one strip behind `draw`, whose `send` gives `false` once the encoder
/// has stopped. Nothing is drawn unless the file could be started.
fn write_while_drawing(
    file: &export::Export,
    draw: impl FnOnce(&dyn Fn(Image) -> bool) -> Result<(), Error>,
) -> Result<(), Error> {
    let (started, wait_for_start) = mpsc::channel();
    let (strips, next_strip) = mpsc::sync_channel(0);
    thread::scope(|scope| {
        let encoder = scope.spawn(move || {
            let mut started = Some(started);
            // `None` is the drawing having stopped, which has an error of its own.
            file.write(|| -> Result<Image, Option<ExportError>> {
                started.take().map(|started| started.send(()));
                next_strip.recv().map_err(|_| None)
            })
        });
        let drawn = match wait_for_start.recv() {
            Ok(()) => draw(&|strip| strips.send(strip).is_ok()),
            Err(_) => Ok(()),
        };
        drop(strips);
        match encoder
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        {
            Err(Some(error)) => drawn.and(Err(Error::output(error))),
            _ => drawn,
        }
    })
}
