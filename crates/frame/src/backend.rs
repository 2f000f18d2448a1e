//! What every renderer offers.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use shadewright_source::Span;

use crate::{Frame, Image, SurfaceId};

/// How many steps all the loops of one pixel may take, unless [`Run::max_steps`] is raised.
pub const DEFAULT_MAX_STEPS: u32 = 1_000_000;

/// Something that draws frames.
pub trait Backend {
    /// Runs a frame's passes, and returns when they are done.
    fn render(&mut self, frame: &Frame, run: &Run) -> Result<(), RenderError>;

    /// As [`render`](Self::render), with what [watched](shadewright_ir::watch) shaders report going
    /// to a sink. Not every back end can.
    fn render_reporting(&mut self, _: &Frame, _: &Run, _: &dyn Sink) -> Result<(), RenderError> {
        let message = "only the CPU back end can look inside a shader";
        Err(RenderError::Unsupported(message.into()))
    }

    /// The stored part of one of the last frame's surfaces.
    fn read(&mut self, surface: SurfaceId) -> Result<Image, RenderError>;

    /// Forgets what every surface holds, so that feedback can start again.
    fn reset(&mut self);
}

/// Takes the words that shaders report.
pub trait Sink: Sync {
    /// Called for each batch of vertices or fragments of the draw at that index in its pass.
    /// Batches on the same pixel come in drawing order.
    fn listen(&self, draw: usize) -> Box<dyn Listener + '_>;
}

/// Takes the words of one batch, and is dropped when that ends.
pub trait Listener {
    /// The next word of a lane. A batch has a few hundred lanes at most, and those on the same
    /// pixel are numbered in drawing order.
    fn hear(&self, lane: usize, word: u32);
}

/// What may stop a render.
#[derive(Clone, Debug)]
pub struct Run {
    /// The most steps that all the loops of one pixel or vertex may take. An iteration is one
    /// step, or [more](shadewright_ir::Program::steps_per_round) if it is long.
    pub max_steps: u32,
    /// Lets another thread stop it.
    pub cancel: Cancel,
}

impl Default for Run {
    fn default() -> Self {
        Self {
            max_steps: DEFAULT_MAX_STEPS,
            cancel: Cancel::default(),
        }
    }
}

/// A switch that stops the renders that were given a clone of it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Asks them to stop soon.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// The flag itself, for code that is generated at run time to read.
    #[doc(hidden)]
    pub fn flag(&self) -> &AtomicBool {
        &self.0
    }

    /// Whether that has been asked.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// One run of a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invocation {
    /// The vertex of that index.
    Vertex(u32),
    /// The pixel at that column and row, counted from the top left.
    Pixel(u32, u32),
}

impl std::fmt::Display for Invocation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Vertex(index) => write!(f, "vertex {index}"),
            Self::Pixel(x, y) => write!(f, "pixel {x},{y}"),
        }
    }
}

/// Why a frame was not finished.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RenderError {
    /// A shader's loops ran past [`Run::max_steps`].
    #[error("loops took the work of more than {limit} iterations at {invocation}")]
    LoopLimit {
        /// An index into the frame's passes.
        pass: usize,
        /// An index into that pass's draws.
        draw: usize,
        /// The loop that was running, in that draw's shader.
        span: Span,
        /// The first pixel or vertex that it happened to; the same at any thread count.
        invocation: Invocation,
        /// The limit.
        limit: u32,
    },
    /// [`Run::cancel`] was used.
    #[error("the render was cancelled")]
    Cancelled,
    /// The frame breaks a rule of its types, or asks for more than the back end has.
    #[error("{0}")]
    Unsupported(String),
    /// There is no GPU, or it cannot do what the CPU can.
    #[error("{0}; --backend cpu needs no GPU")]
    BeyondGpu(String),
}
