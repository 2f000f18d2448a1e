//! A back end, ready to draw scenes.

use std::num::{NonZeroU32, NonZeroUsize};

use shadewright_export::into_bytes;
use shadewright_frame::{self as frame, Format, Frame, RenderError, Run};
use shadewright_source::{Code, Diagnostic, Severity};

use crate::backend::RunningBackend;
use crate::strips::RenderJob;
use crate::{Backend, Cancel, Error, ErrorKind, Moment, Picture, Scene, Simd};

/// How a [`Renderer`] works. Each method is the command-line option of the same name.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RendererOptions {
    pub(crate) backend: Option<Backend>,
    threads: Option<NonZeroUsize>,
    simd: Option<Simd>,
    interpret: bool,
    pub(crate) run: Run,
}

impl RendererOptions {
    /// Draws with this, and not the CPU. `threads`, `simd` and `interpret` apply to the CPU alone.
    pub fn backend(self, backend: Backend) -> Self {
        Self {
            backend: Some(backend),
            ..self
        }
    }

    /// Uses at most this many threads, and not one for each core.
    pub fn threads(self, count: NonZeroUsize) -> Self {
        Self {
            threads: Some(count),
            ..self
        }
    }

    /// Uses no wider vector instructions than these.
    pub fn simd(self, level: Simd) -> Self {
        Self {
            simd: Some(level),
            ..self
        }
    }

    /// Whether shaders are interpreted even where native code could be made.
    pub fn interpret(self, interpret: bool) -> Self {
        Self { interpret, ..self }
    }

    /// The most iterations that all the loops of one pixel may take, in place of a million. A long
    /// iteration counts as several.
    pub fn max_steps(mut self, limit: NonZeroU32) -> Self {
        self.run.max_steps = limit.get();
        self
    }

    /// Lets that switch end the renderer's work, for good, with [`ErrorKind::Cancelled`].
    pub fn cancel(mut self, cancel: Cancel) -> Self {
        self.run.cancel = cancel;
        self
    }

    /// Starts its threads, or opens the GPU.
    pub fn start(self) -> Result<Renderer, Error> {
        let backend = self.backend.unwrap_or_default().start(self.for_cpu())?;
        Ok(self.around(backend))
    }

    pub(crate) fn around(self, backend: Box<dyn RunningBackend>) -> Renderer {
        Renderer {
            backend,
            cpu: self.for_cpu(),
            is_on_gpu: self.backend == Some(Backend::Gpu),
            run: self.run,
            held: None,
        }
    }

    fn for_cpu(&self) -> shadewright_cpu::Options {
        shadewright_cpu::Options {
            threads: self.threads,
            simd: self.simd,
            interpret: self.interpret,
            ..Default::default()
        }
    }
}

/// The frame that a back end's surfaces hold.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct LastFrame {
    pub scene: u64,
    pub format: Format,
    pub fps: f64,
    pub frame: u32,
}

/// Draws scenes. It keeps its threads and compiled code, so make one and use it for every frame.
pub struct Renderer {
    pub(crate) backend: Box<dyn RunningBackend>,
    /// For work that starts back ends of its own.
    pub(crate) cpu: shadewright_cpu::Options,
    is_on_gpu: bool,
    pub(crate) run: Run,
    pub(crate) held: Option<LastFrame>,
}

impl Renderer {
    /// One that uses every core, as fast as it can.
    pub fn new() -> Result<Self, Error> {
        Self::options().start()
    }

    /// For one that is set up otherwise.
    pub fn options() -> RendererOptions {
        RendererOptions::default()
    }

    /// The scene at that moment.
    ///
    /// A scene with feedback carries on from the last frame that this renderer drew, if that was an
    /// earlier one of the same scene. Otherwise it is replayed from frame 0.
    pub fn render(&mut self, scene: &Scene, moment: Moment) -> Result<Picture, Error> {
        let job = RenderJob::new(scene, moment, Format::Rgba8)?;
        let size = scene.inner.size();
        let mut pixels = Vec::with_capacity(size.area());
        self.catch_up(&job, moment.frame(), &mut || {})?;
        for strip in job.strips() {
            pixels.append(&mut into_bytes(self.strip(&job, moment.frame(), strip)?));
        }
        Ok(Picture {
            size,
            pixels,
            inputs: scene.inputs.clone(),
        })
    }

    /// Only the CPU reports what happens inside a shader.
    pub(crate) fn require_cpu(&self, work: &str) -> Result<(), Error> {
        match self.is_on_gpu {
            true => Err(Error::usage(format!(
                "{work} looks inside a shader, which only the CPU can: leave out --backend gpu"
            ))),
            false => Ok(()),
        }
    }

    pub(crate) fn draw(&mut self, scene: &Scene, frame: &Frame) -> Result<(), Error> {
        self.held = None;
        // A frame with nothing to shade would never look at the switch.
        if self.run.cancel.is_cancelled() {
            return Err(unexplained(RenderError::Cancelled));
        }
        self.backend
            .render(frame, &self.run)
            .map_err(|error| match error {
                RenderError::Cancelled | RenderError::BeyondGpu(_) => unexplained(error),
                RenderError::LoopLimit { limit, .. } if limit < self.run.max_steps => {
                    Error::input(past_drivers_limit(scene.inner.explain(frame, error))).gpu_only()
                }
                _ => Error::input(scene.inner.explain(frame, error)),
            })
    }

    pub(crate) fn read_surface(
        &mut self,
        surface: frame::SurfaceId,
    ) -> Result<frame::Image, Error> {
        self.backend.read(surface).map_err(unexplained)
    }
}

pub(crate) fn unexplained(error: RenderError) -> Error {
    match error {
        RenderError::Cancelled => Error::cancelled("render"),
        RenderError::BeyondGpu(reason) => {
            let error = Diagnostic::new(Severity::Error, Code::Render, reason);
            Error::of(ErrorKind::Input, &error.hint("--backend cpu needs no GPU")).gpu_only()
        }
        _ => Error::new(ErrorKind::Input, Code::Render, error.to_string()),
    }
}

/// Corrects the advice for a limit on loops that `--max-steps` cannot raise.
fn past_drivers_limit(mut error: shadewright_source::Error) -> shadewright_source::Error {
    for hint in error
        .diagnostics
        .iter_mut()
        .flat_map(|each| &mut each.hints)
    {
        hint.message =
            "this GPU driver allows no more; if the loop does end, use --backend cpu".into();
    }
    error
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Renderer")
            .field(&self.backend.describe())
            .finish()
    }
}
