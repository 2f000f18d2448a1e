//! Everything that happened to one pixel.

mod blend;
mod fragment;
mod misses;
mod outline;
mod record;
mod step;
mod value;

use std::sync::Arc;

use shadewright_export::{develop, into_bytes};
use shadewright_frame::{
    Alpha, Blend, Compare, DepthTest, Image, Invocation, Pixels, Rect, RenderError, Size, Surface,
    SurfaceId,
};
use shadewright_scene::{DrawOrigin, Scene};
use shadewright_source::{Code, Error};

use crate::probe::{PassRunner, Probe, paint, refusal};
pub use fragment::{Fate, Fragment, Variable};
pub use misses::{Miss, Reason};
pub use outline::Part;
use record::{Recorded, Recorder, stop_endless};
pub use step::{Line, Step, StepKind};
pub(crate) use value::Number;
pub use value::Value;

/// Everything that happened to one pixel.
#[derive(Debug)]
#[non_exhaustive]
pub struct Trace {
    /// The colour that the surface is left with.
    pub colour: [f32; 4],
    /// The same as a picture file has it: in bytes and, for the screen, with its alpha settled.
    pub pixel: [u8; 4],
    /// Each run of a fragment shader on the pixel, in drawing order.
    pub fragments: Vec<Fragment>,
    /// The draws that did not touch it.
    pub misses: Vec<Miss>,
}

/// One of a scene's draws.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draw {
    /// What it draws, such as "the sprite hero.png".
    pub label: String,
    /// The scene file that describes it, and the line.
    pub place: Option<(String, u32)>,
    /// The fragment stage's file; `None` for the engine's own.
    pub shader: Option<String>,
}

impl Draw {
    fn of(origin: &DrawOrigin) -> Self {
        let stage = origin.compiled.stages.fragment.as_ref();
        Self {
            label: origin.label.clone(),
            place: origin.place.clone().map(|place| (place.file, place.line)),
            shader: stage
                .filter(|file| !file.is_hidden())
                .map(|file| file.name().into()),
        }
    }
}

impl Probe<'_> {
    /// Traces the pixel at that column and row from a surface's top left.
    pub fn trace(&mut self, surface: SurfaceId, x: u32, y: u32) -> Result<Trace, Error> {
        let (scene, moment) = (self.scene, self.moment);
        let Size { width, height } = scene.size();
        let on_screen = (x.min(width - 1), y.min(height - 1));
        let runner = PassRunner::new(self, scene, on_screen)?;
        let mut tracer = Tracer::new(runner, surface, (x, y))?;
        let passes = &tracer.runner.passes;
        let is_onto: Vec<_> = (passes.iter())
            .map(|pass| pass.targets.contains(&surface))
            .collect();
        let end = is_onto
            .iter()
            .rposition(|&is| is)
            .map_or(0, |last| last + 1);
        let uncropped = scene.uncropped().map(|scene| scene.unbatched(&moment));
        let uncropped = uncropped.transpose()?;
        for (pass, &is_onto) in is_onto[..end].iter().enumerate() {
            if is_onto {
                let touched = tracer.pass(pass)?;
                tracer.find_misses(pass, &touched, uncropped.as_ref())?;
            }
            if tracer.has_stopped() {
                break;
            }
            if pass + 1 < end {
                tracer.runner.play(pass)?;
            }
        }
        let alpha = match surface {
            Scene::SCREEN => scene.alpha(),
            _ => Alpha::Keep,
        };
        let Tracer { mut trace, .. } = tracer;
        let mut stored = Image::new(Size::new(1, 1), Pixels::Float(vec![trace.colour]));
        if scene.is_premultiplied(surface) {
            stored = shadewright_export::unmultiplied(&stored);
        }
        trace.pixel = developed(stored.colour(0, 0), (x, y), alpha);
        Ok(trace)
    }
}

fn developed(colour: [f32; 4], (x, y): (u32, u32), alpha: Alpha) -> [u8; 4] {
    // The chequerboard depends on the column, so the row goes as far as the pixel.
    let row = Pixels::Float(vec![colour; x as usize + 1]);
    into_bytes(develop(Image::new(Size::new(x + 1, 1), row), y, 1, alpha))[x as usize]
}

struct Tracer<'a> {
    runner: PassRunner<'a>,
    surface: SurfaceId,
    pixel: (u32, u32),
    /// Like the surface, but storing only the pixel.
    spot: Surface,
    recorder: Recorder,
    trace: Trace,
}

impl<'a> Tracer<'a> {
    fn new(runner: PassRunner<'a>, surface: SurfaceId, (x, y): (u32, u32)) -> Result<Self, Error> {
        let whole = runner.surface(surface);
        let Size { width, height } = whole.size;
        if x >= width || y >= height {
            let (right, bottom) = (width - 1, height - 1);
            let message = format!(
                "there is no pixel {x},{y}: {width}x{height} runs from 0,0 to {right},{bottom}"
            );
            return Err(refusal(Code::NoSuchPixel, message));
        }
        let size = Size::new(1, 1);
        Ok(Self {
            runner,
            surface,
            pixel: (x, y),
            spot: Surface {
                region: Some(Rect { x, y, size }),
                ..whole
            },
            recorder: Recorder::default(),
            trace: Trace {
                colour: [0.0; 4],
                pixel: [0; 4],
                fragments: Vec::new(),
                misses: Vec::new(),
            },
        })
    }

    fn has_stopped(&self) -> bool {
        let mut fragments = self.trace.fragments.iter();
        fragments.any(|fragment| fragment.fate == Fate::Endless)
    }

    /// Adds the fragments of a pass, and gives the origin of each.
    fn pass(&mut self, pass: usize) -> Result<Vec<Arc<DrawOrigin>>, Error> {
        let mut draws = self.runner.draws(pass);
        self.recorder
            .watch(&mut draws, &self.runner.origins[pass])?;
        // The depth test comes afterwards, so that hidden fragments are seen too.
        draws.iter_mut().for_each(|draw| draw.depth = None);
        let sink = Some(&self.recorder as _);
        let outcome = self.runner.try_out(&[self.spot], None, draws, sink);
        let mut records = self.recorder.take();
        let settled = match outcome {
            Err(RenderError::LoopLimit {
                draw,
                invocation: Invocation::Pixel(..),
                limit,
                ..
            }) => {
                stop_endless(&mut records, draw, limit);
                self.settle(pass, records)
            }
            outcome => outcome.and_then(|()| self.settle(pass, records)),
        };
        settled.map_err(|error| self.runner.explain(pass, error))
    }

    /// Takes each fragment through the depth test and the blend.
    fn settle(
        &mut self,
        pass: usize,
        records: Vec<Recorded>,
    ) -> Result<Vec<Arc<DrawOrigin>>, RenderError> {
        let own = &self.runner.passes[pass];
        let mut targets = own.targets.iter();
        let target = targets.position(|&id| id == self.surface).unwrap_or(0);
        let start = match own.clear {
            Some(clear) => clear,
            None => self.runner.colour(self.surface, self.pixel)?,
        };
        self.trace.colour = self.blended(start, Blend::REPLACE)?;
        let (mut nearest, mut touched) = (1.0, Vec::new());
        for (draw, info, record) in records {
            let origin = self.runner.origins[pass][draw].clone();
            let draw = &self.runner.passes[pass].draws[draw];
            let (blend, test) = (draw.blend, draw.depth);
            let mut fragment = Fragment::new(origin.clone(), info, record, target as u8);
            fragment.blend = blend::describe(blend);
            fragment.before = self.trace.colour;
            if let Some(output) = fragment.output {
                if test.is_none_or(|test| passes(test, fragment.depth, &mut nearest)) {
                    self.trace.colour = self.blended(output, blend)?;
                } else {
                    fragment.fate = Fate::Hidden { by: nearest };
                }
            }
            fragment.after = self.trace.colour;
            self.trace.fragments.push(fragment);
            touched.push(origin);
        }
        Ok(touched)
    }

    /// Has the back end blend a colour onto the pixel, so that it is rounded as a picture's is.
    fn blended(&mut self, colour: [f32; 4], blend: Blend) -> Result<[f32; 4], RenderError> {
        let draws = vec![paint(colour, blend)];
        self.runner.try_out(&[self.spot], None, draws, None)?;
        Ok(self.runner.read_spare(0)?.colour(0, 0))
    }
}

fn passes(test: DepthTest, depth: f32, nearest: &mut f32) -> bool {
    let passes = match test.compare {
        Compare::Less => depth < *nearest,
        Compare::LessEqual => depth <= *nearest,
        Compare::Always => true,
    };
    if passes && test.write {
        *nearest = depth;
    }
    passes
}
