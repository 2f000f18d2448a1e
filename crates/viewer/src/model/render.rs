//! What the render thread does.

use std::sync::Arc;
use std::time::{Duration, Instant};

use shadewright_core::Error;
use shadewright_core::live::{self, Edits, FrameState, HistoryPrefix, LiveRenderer, LoadedScene};
use shadewright_frame::{Cancel, Size, SurfaceId};
use shadewright_scene::Scene;
use shadewright_source::{Code, Diagnostic, Severity};

use super::backends::Backends;
use super::picture::Picture;

/// What the picture is wiped against.
#[derive(Clone, Default)]
pub enum Before {
    #[default]
    Nothing,
    WithoutShaders,
    /// The scene and its edits as they once were, drawn at the present moment.
    Snapshot(Arc<LoadedScene>, Edits),
}

/// How the scene is looked at.
#[derive(Clone, Default)]
pub struct ViewMode {
    /// By name, which outlasts an edit of the scene. `None` is the screen.
    pub surface: Option<String>,
    pub before: Before,
}

/// The screen, if there is none of that name.
pub fn surface_named(scene: &Scene, name: Option<&str>) -> SurfaceId {
    let index = scene.surface_names().position(|it| Some(it) == name);
    index.map_or(Scene::SCREEN, |index| SurfaceId(index as u32))
}

pub struct Job {
    pub state: FrameState,
    pub mode: ViewMode,
    /// Changes when another input is opened.
    pub epoch: u64,
}

/// A frame, ready to show.
pub struct RenderedFrame {
    pub picture: Picture,
    pub before: Option<Picture>,
    /// Whether nothing shows through from behind.
    pub is_opaque: bool,
    /// What the picture is of.
    pub state: FrameState,
    pub past: HistoryPrefix,
    pub surface: SurfaceId,
    /// How long it took to draw.
    pub time: Duration,
    /// The back end, in words.
    pub device: String,
    /// Why the GPU did not draw it.
    pub gpu_refusal: Option<Error>,
}

impl RenderedFrame {
    pub fn is_on_gpu(&self) -> bool {
        matches!(self.picture, Picture::Texture(_))
    }
}

pub struct RenderTask {
    backends: Backends,
    /// Each is started when first needed. The second draws [`Before`].
    renderers: [Option<LiveRenderer>; 2],
    epoch: u64,
    time: Duration,
    gpu_refusal: Option<Error>,
    /// A scene, and the same without its shaders.
    plain: Option<[Arc<LoadedScene>; 2]>,
}

impl RenderTask {
    pub fn new(backends: Backends) -> Self {
        Self {
            backends,
            renderers: [None, None],
            epoch: 0,
            time: Duration::ZERO,
            gpu_refusal: None,
            plain: None,
        }
    }

    /// What the GPU cannot draw goes to the CPU, until another input is opened.
    pub fn render(&mut self, job: Job, cancel: &Cancel) -> Result<RenderedFrame, Error> {
        if std::mem::replace(&mut self.epoch, job.epoch) != job.epoch {
            (self.renderers, self.gpu_refusal) = Default::default();
        }
        match self.try_render(&job, cancel) {
            Err(error) if error.is_gpu_only() && self.gpu_refusal.is_none() => {
                (self.renderers, self.gpu_refusal) = ([None, None], Some(error));
                self.try_render(&job, cancel)
            }
            outcome => outcome,
        }
    }

    fn try_render(&mut self, job: &Job, cancel: &Cancel) -> Result<RenderedFrame, Error> {
        let Job { state, mode, .. } = job;
        self.check_size(state.base.size())?;
        let (renderer, started) = (self.renderer(0)?, Instant::now());
        let is_new = renderer.draw(state, cancel)?;
        let picture = self.picture(0, &state.base, mode)?;
        if is_new {
            self.time = started.elapsed();
        }
        let before = match &mode.before {
            Before::Nothing => None,
            Before::WithoutShaders => Some((self.without_shaders(&state.base)?, &state.edits)),
            Before::Snapshot(base, edits) => Some((base.clone(), edits)),
        };
        let before = before.map(|(base, edits)| {
            let mut state = state.clone();
            (state.base, state.edits) = (base, edits.clone());
            self.renderer(1)?.draw(&state, cancel)?;
            self.picture(1, &state.base, mode)
        });
        let surface = surface_named(&state.base, mode.surface.as_deref());
        let renderer = self.renderer(0)?;
        Ok(RenderedFrame {
            picture,
            is_opaque: before.is_none() && renderer.is_opaque(&state.base, surface),
            before: before.transpose()?,
            state: state.clone(),
            past: renderer.past(),
            surface,
            device: renderer.describe(),
            time: self.time,
            gpu_refusal: self.gpu_refusal.clone(),
        })
    }

    fn without_shaders(&mut self, scene: &Arc<LoadedScene>) -> Result<Arc<LoadedScene>, Error> {
        let plain = match self.plain.take() {
            Some([from, plain]) if Arc::ptr_eq(&from, scene) => plain,
            _ => scene.without_shaders()?,
        };
        self.plain = Some([scene.clone(), plain.clone()]);
        Ok(plain)
    }

    fn renderer(&mut self, index: usize) -> Result<&mut LiveRenderer, Error> {
        let slot = match &mut self.renderers[index] {
            Some(renderer) => return Ok(renderer),
            empty => empty,
        };
        if self.gpu_refusal.is_none() {
            match self.backends.gpu() {
                Some(Ok(renderer)) => return Ok(slot.insert(renderer)),
                refused => self.gpu_refusal = refused.and_then(Result::err),
            }
        }
        Ok(slot.insert(LiveRenderer::new(self.backends.cpu.clone().start()?)))
    }

    fn picture(
        &mut self,
        index: usize,
        scene: &LoadedScene,
        mode: &ViewMode,
    ) -> Result<Picture, Error> {
        let id = surface_named(scene, mode.surface.as_deref());
        let renderer = self.renderer(index)?;
        let picture = match renderer.texture(scene, id) {
            Some(texture) => Picture::Texture(texture?),
            None => Picture::of(renderer.image(scene, id)?, renderer.is_opaque(scene, id)),
        };
        self.check_size(picture.size()).map(|()| picture)
    }

    fn check_size(&self, Size { width, height }: Size) -> Result<(), Error> {
        let most = self.backends.longest_side;
        if width.max(height) <= most {
            return Ok(());
        }
        let text = format!(
            "the picture is {width}x{height}, and the window can show {most} pixels a side"
        );
        let error = Diagnostic::new(Severity::Error, Code::Limit, text);
        Err(live::error(error.hint("give a smaller --size")))
    }
}
