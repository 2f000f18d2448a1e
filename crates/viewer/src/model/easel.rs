//! A back end, and the frame that its surfaces hold.

use shadewright_cpu::Cpu;
use shadewright_export::{self as export, develop};
use shadewright_frame::{Backend, Format, RenderError, Run, Surface, SurfaceId};
use shadewright_gpu::{Finish, Gpu};
use shadewright_scene::{Alpha, Scene};

use super::journal::{Journal, Past};
use super::picture::Picture;
use super::take::Take;

/// Why there is no picture.
pub enum Fault {
    /// It is the scene's own, on any back end.
    Scene(String),
    /// Another back end may do better.
    Backend(String),
}

impl From<Fault> for String {
    fn from(fault: Fault) -> Self {
        let (Fault::Scene(message) | Fault::Backend(message)) = fault;
        message
    }
}

pub enum Brush {
    Cpu(Box<Cpu>),
    Gpu(Box<Gpu>),
}

impl Brush {
    fn backend(&mut self) -> &mut dyn Backend {
        match self {
            Self::Cpu(cpu) => &mut **cpu,
            Self::Gpu(gpu) => &mut **gpu,
        }
    }
}

pub struct Easel {
    brush: Brush,
    held: Option<Take>,
    surfaces: Vec<Surface>,
    /// What feedback has been built up from.
    journal: Journal,
}

impl Easel {
    pub fn new(brush: Brush) -> Self {
        Self {
            brush,
            held: None,
            surfaces: Vec::new(),
            journal: Journal::default(),
        }
    }

    /// `CPU` or `GPU`, and the details.
    pub fn describe(&self) -> (&'static str, String) {
        match &self.brush {
            Brush::Cpu(cpu) => ("CPU", cpu.describe()),
            Brush::Gpu(gpu) => ("GPU", gpu.describe()),
        }
    }

    /// The frames that the last one was drawn on top of.
    pub fn past(&self) -> Past {
        self.journal.before_the_last()
    }

    /// Says whether there was anything to draw. With feedback, a change within one frame is drawn
    /// over what the surfaces hold, so that what was painted into them outlasts an edit.
    pub fn draw(&mut self, take: &Take, run: &Run) -> Result<bool, Fault> {
        if self.held.as_ref() == Some(take) {
            return Ok(false);
        }
        self.held = None;
        let (scene, wanted) = (take.scene(), take.moment.frame);
        let from = match self.journal.last_frame() {
            Some(frame) if frame <= wanted && wanted > 0 => frame.saturating_add(1),
            _ => 0,
        };
        let has_feedback = scene.has_feedback();
        if from == 0 || !has_feedback {
            self.journal = Journal::default();
        }
        if from == 0 && has_feedback {
            self.brush.backend().reset();
        }
        let earlier = scene.replay(&take.moment).skip(from as usize);
        for moment in earlier.chain([take.moment]) {
            if run.cancel.is_cancelled() {
                return Err(Fault::Scene(RenderError::Cancelled.to_string()));
            }
            let frame = scene
                .frame(&moment)
                .map_err(|error| Fault::Scene(error.to_string()))?;
            let drawn = self.brush.backend().render(&frame, run);
            drawn.map_err(|error| match error {
                RenderError::Unsupported(reason) => Fault::Backend(reason),
                RenderError::LoopLimit { limit, .. } if limit < run.max_steps => Fault::Backend(
                    format!("this GPU's driver ends loops after {limit} iterations"),
                ),
                _ => Fault::Scene(scene.explain(&frame, error).to_string()),
            })?;
            self.surfaces = frame.surfaces;
            if has_feedback {
                self.journal.add(Take {
                    moment,
                    ..take.clone()
                });
            }
        }
        self.held = Some(take.clone());
        Ok(true)
    }

    pub fn picture(&mut self, scene: &Scene, id: SurfaceId) -> Result<Picture, Fault> {
        let oversample = scene.samples_of(id);
        // In a float surface, alpha is seldom coverage.
        let opaque = match id {
            Scene::SCREEN => scene.alpha() == Alpha::Opaque,
            _ => self.surfaces[id.0 as usize].format != Format::Rgba8,
        };
        let picture = match &mut self.brush {
            Brush::Gpu(gpu) => gpu
                .picture(id, Finish { oversample, opaque })
                .map(Picture::Texture),
            Brush::Cpu(cpu) => cpu.read(id).map(|image| {
                let alpha = if opaque {
                    export::Alpha::Opaque
                } else {
                    export::Alpha::Keep
                };
                Picture::of(develop(image, 0, oversample, alpha), opaque)
            }),
        };
        picture.map_err(|error| Fault::Backend(error.to_string()))
    }
}
