//! Stills, zoom animations and counts, streamed into files.

mod npy;
pub(crate) mod strips;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use shadewright_export::{self as files, Destination, ExportError, Guard};
use shadewright_frame::{Cancel, Image, Pixels, Size};

use crate::error::{Error, MAX_OVERSAMPLE, Result};
use crate::location::PNG_KEYWORD;
use crate::threads::on_threads;
use crate::{Colourer, Counts, Escape, Location, Plan};
use strips::Strips;

const LONGEST_SIDE: u32 = 65_535;
const MOST_FRAMES: f64 = 10_000_000.0;
const DEFAULT_SECONDS: f64 = 4.0;

/// Files to be made of a location.
#[derive(Clone, Debug)]
pub struct Export {
    /// What is drawn, or where a zoom ends.
    pub location: Location,
    /// In pixels.
    pub size: Size,
    /// The samples along a pixel's side.
    pub oversample: u32,
    /// A picture or an animation, by its extension. A PNG carries the location.
    pub picture: Option<PathBuf>,
    /// A `.npy` of the location's counts, one for each pixel.
    pub counts: Option<PathBuf>,
    /// The length of a zoom from the whole set down to the location.
    pub seconds: Option<f64>,
    /// Its frames a second.
    pub fps: f64,
    /// Whether the colours are first fitted to the view, and their offset counted from there.
    pub fit_colours: bool,
    /// Files that must not be overwritten.
    pub inputs: Vec<PathBuf>,
    /// The most threads to use, in place of one for each core.
    pub threads: Option<NonZeroUsize>,
}

/// What [`Export::write`] wrote.
#[derive(Clone, Debug)]
pub struct Exported {
    /// The location, with its colours as they were fitted.
    pub location: Location,
    /// 1 for a still.
    pub frames: u32,
    /// The iteration limit at the location.
    pub iterations: u32,
}

/// Takes each strip of counts.
type CountsSink<'a> = &'a mut dyn FnMut(&Counts) -> Result<(), ExportError>;

impl Export {
    /// A still with one sample to a pixel, and no file chosen yet.
    pub fn new(location: Location, size: Size) -> Self {
        Self {
            location,
            size,
            oversample: 1,
            picture: None,
            counts: None,
            seconds: None,
            fps: 30.0,
            fit_colours: false,
            inputs: Vec::new(),
            threads: None,
        }
    }

    /// Refuses a size, oversampling or pace that is out of range, and a picture of no known format.
    pub fn check(&self) -> Result<()> {
        let sides = [self.size.width, self.size.height];
        let seconds = self.seconds.unwrap_or(DEFAULT_SECONDS);
        let fault = if sides.iter().any(|side| !(1..=LONGEST_SIDE).contains(side)) {
            format!("each side must be from 1 to {LONGEST_SIDE} pixels")
        } else if !(1..=MAX_OVERSAMPLE).contains(&self.oversample) {
            format!("the oversampling must be from 1 to {MAX_OVERSAMPLE}")
        } else if seconds.is_nan() || seconds <= 0.0 {
            "the duration must be more than 0 seconds".into()
        } else if !(0.01..=1000.0).contains(&self.fps) {
            "the frame rate must be from 0.01 to 1000".into()
        } else if seconds * self.fps > MOST_FRAMES {
            format!("the animation is past the limit of {MOST_FRAMES} frames")
        } else if (self.counts.as_ref()).is_some_and(|path| crate::files::extension(path) != "npy")
        {
            "the counts are a NumPy array, so their file's name must end in .npy".into()
        } else {
            self.destination()?;
            return self.location.colouring.check();
        };
        Err(Error::Input(fault))
    }

    fn destination(&self) -> Result<Option<Destination>> {
        let read = |path| Destination::new(path, self.seconds.is_some());
        Ok(self.picture.as_deref().map(read).transpose()?)
    }

    /// The location with its colours fitted, and the plan for counting it.
    fn prepare(&self, cancel: &Cancel) -> Result<(Location, Plan)> {
        self.check()?;
        let mut location = self.location.clone();
        let grid = strips::grid(self.size, self.oversample);
        let plan = Plan::new(&location.view, grid, location.iterations, cancel)?;
        if self.fit_colours {
            let shift = location.colouring.offset;
            location.colouring.fit(&plan.sketch(cancel)?, shift);
        }
        Ok((location, plan))
    }

    /// The still's pixels, top row first, and no file.
    pub fn render(&self, cancel: &Cancel) -> Result<Vec<[u8; 4]>> {
        on_threads(self.threads, || {
            let (location, plan) = self.prepare(cancel)?;
            let (colourer, mut frame) =
                (Colourer::new(&location.colouring), Frame::new(self, None));
            let mut pixels = Vec::with_capacity(self.size.area());
            while !frame.strips.is_done() {
                let counts = frame.strips.next(&plan, cancel)?;
                pixels.append(&mut frame.colour(&counts, &colourer, self.oversample));
            }
            Ok(pixels)
        })
    }

    /// Writes the files, each whole or not at all. `progress` is told the fraction that is done.
    pub fn write(&self, cancel: &Cancel, progress: &(dyn Fn(f64) + Sync)) -> Result<Exported> {
        on_threads(self.threads, || self.write_files(cancel, progress))
    }

    fn write_files(&self, cancel: &Cancel, progress: &dyn Fn(f64)) -> Result<Exported> {
        let (location, plan) = self.prepare(cancel)?;
        let job = Job {
            export: self,
            location: &location,
            plan: &plan,
            cancel,
            progress,
        };
        let frames = match &self.counts {
            None => job.write(None)?,
            Some(path) => Guard::sparing(&self.inputs).stream(path, |put| {
                put(&npy::header(self.size))?;
                job.write(Some(&mut |counts| put(&npy::rows(counts))))
            })?,
        };
        Ok(Exported {
            location,
            frames,
            iterations: plan.iterations(),
        })
    }
}

/// An export under way.
struct Job<'a> {
    export: &'a Export,
    location: &'a Location,
    plan: &'a Plan,
    cancel: &'a Cancel,
    progress: &'a dyn Fn(f64),
}

impl Job<'_> {
    /// Writes the picture, if one is wanted, and shows `tap` the location's counts. Gives the
    /// number of frames.
    fn write(&self, mut tap: Option<CountsSink>) -> Result<u32> {
        let export = self.export;
        let mut frames = 1;
        if let Some(destination) = export.destination()? {
            if destination.is_animation() {
                let seconds = export.seconds.unwrap_or(DEFAULT_SECONDS);
                frames = ((seconds * export.fps).round() as u32).max(1);
            }
            let destination = destination.with_note(PNG_KEYWORD, self.location.to_toml());
            // A plain still's counts are the very ones that are wanted.
            let shared = tap.take_if(|_| frames == 1 && export.oversample == 1);
            self.write_frames(&destination, frames, shared)?;
        }
        if let Some(tap) = tap {
            let mut strips = Strips::new(export.size, 1);
            while !strips.is_done() {
                tap(&strips.next(self.plan, self.cancel)?)?;
                (self.progress)(strips.fraction_done());
            }
        }
        Ok(frames)
    }

    fn write_frames(
        &self,
        destination: &Destination,
        frames: u32,
        mut tap: Option<CountsSink>,
    ) -> Result<()> {
        let Export {
            size, oversample, ..
        } = *self.export;
        let file = files::Export {
            destination,
            size,
            transparent: false,
            sixteen_bit: false,
            frames: 0..frames,
            fps: self.export.fps,
            guard: &Guard::sparing(&self.export.inputs),
        };
        let colourer = Colourer::new(&self.location.colouring);
        let (mut started, mut current) = (0, None::<Frame>);
        file.write(|| {
            let frame = match current.take().filter(|frame| !frame.strips.is_done()) {
                Some(frame) => current.insert(frame),
                None => {
                    started += 1;
                    current.insert(self.start_frame(started - 1, frames)?)
                }
            };
            let plan = frame.plan.as_ref().unwrap_or(self.plan);
            let counts = frame.strips.next(plan, self.cancel)?;
            tap.as_mut().map_or(Ok(()), |tap| tap(&counts))?;
            let pixels = frame.colour(&counts, &colourer, oversample);
            let done = f64::from(started - 1) + frame.strips.fraction_done();
            (self.progress)(done / f64::from(frames));
            let strip = Size::new(size.width, counts.size.height / oversample);
            Ok(Image::new(strip, Pixels::Bytes(pixels)))
        })
    }

    fn start_frame(&self, number: u32, frames: u32) -> Result<Frame> {
        let Export {
            size, oversample, ..
        } = *self.export;
        let on_the_way = || {
            let fraction = f64::from(number) / f64::from(frames - 1);
            let view = self.location.view.on_the_way(fraction);
            let grid = strips::grid(size, oversample);
            Plan::new(&view, grid, self.location.iterations, self.cancel)
        };
        let plan = (number + 1 < frames).then(on_the_way).transpose()?;
        Ok(Frame::new(self.export, plan))
    }
}

/// The frame that is being drawn.
struct Frame {
    /// `None` at the location itself.
    plan: Option<Plan>,
    strips: Strips,
    last_row: Option<Vec<Escape>>,
}

impl Frame {
    fn new(export: &Export, plan: Option<Plan>) -> Self {
        Self {
            plan,
            strips: Strips::new(export.size, export.oversample),
            last_row: None,
        }
    }

    /// Colours the next strip, whose relief carries on from the one before.
    fn colour(&mut self, counts: &Counts, colourer: &Colourer, oversample: u32) -> Vec<[u8; 4]> {
        let pixels = colourer.paint(counts, self.last_row.as_deref(), oversample);
        let mut rows = counts.escapes.chunks(counts.size.width as usize);
        self.last_row = rows.next_back().map(<[Escape]>::to_vec);
        pixels
    }
}
