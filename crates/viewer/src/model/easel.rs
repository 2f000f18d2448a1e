//! A back end, and the frame that its surfaces hold.

use shadewright_cpu::Cpu;
use shadewright_export::{self as export, develop};
use shadewright_frame::{Backend, Format, Image, RenderError, Run, Surface, SurfaceId};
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

impl From<RenderError> for Fault {
    fn from(error: RenderError) -> Self {
        Self::Backend(error.to_string())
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

/// What draws.
#[derive(Clone)]
pub struct Device {
    pub is_gpu: bool,
    pub details: String,
}

pub struct Easel {
    brush: Brush,
    keeps_floats: bool,
    held: Option<Take>,
    surfaces: Vec<Surface>,
    /// What feedback has been built up from.
    journal: Journal,
}

impl Easel {
    pub fn new(brush: Brush) -> Self {
        Self {
            brush,
            keeps_floats: false,
            held: None,
            surfaces: Vec::new(),
            journal: Journal::default(),
        }
    }

    /// From now on the screen holds floats, and not bytes.
    pub fn keep_floats(&mut self) {
        self.keeps_floats = true;
    }

    pub fn device(&self) -> Device {
        let (is_gpu, details) = match &self.brush {
            Brush::Cpu(cpu) => (false, cpu.describe()),
            Brush::Gpu(gpu) => (true, gpu.describe()),
        };
        Device { is_gpu, details }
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
            let mut frame = scene
                .frame(&moment)
                .map_err(|error| Fault::Scene(error.to_string()))?;
            if self.keeps_floats {
                frame.surfaces[Scene::SCREEN.0 as usize].format = Format::Rgba32Float;
            }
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

    /// Whether a surface is shown with its alpha ignored.
    pub fn is_opaque(&self, scene: &Scene, id: SurfaceId) -> bool {
        match id {
            Scene::SCREEN => scene.alpha() == Alpha::Opaque,
            // In a float surface, alpha is seldom coverage.
            _ => self.surfaces[id.0 as usize].format != Format::Rgba8,
        }
    }

    /// A surface's pixels, read back.
    pub fn image(&mut self, scene: &Scene, id: SurfaceId, alpha: Alpha) -> Result<Image, Fault> {
        let alpha = match alpha {
            Alpha::Keep => export::Alpha::Keep,
            Alpha::Opaque => export::Alpha::Opaque,
            Alpha::Over => export::Alpha::Over,
        };
        let samples = self.brush.backend().read(id)?;
        Ok(develop(samples, 0, scene.samples_of(id), alpha))
    }

    pub fn picture(&mut self, scene: &Scene, id: SurfaceId) -> Result<Picture, Fault> {
        let (oversample, opaque) = (scene.samples_of(id), self.is_opaque(scene, id));
        if let Brush::Gpu(gpu) = &mut self.brush {
            let texture = gpu.picture(id, Finish { oversample, opaque })?;
            return Ok(Picture::Texture(texture));
        }
        let alpha = if opaque { Alpha::Opaque } else { Alpha::Keep };
        Ok(Picture::of(self.image(scene, id, alpha)?, opaque))
    }
}
