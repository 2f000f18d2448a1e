//! Drawing each frame as it comes, on top of the last.

use shadewright_frame::{Cancel, Format, Image, Surface, SurfaceId};
#[cfg(feature = "gpu")]
use shadewright_gpu::{Gpu, ResolveOptions, TextureView};
use shadewright_scene::{self as scene, Alpha, Moment};

use super::history::{History, HistoryPrefix};
use super::input::LoadedScene;
use super::state::FrameState;
use crate::{Error, Renderer};

/// A renderer, and the frame that its surfaces hold.
pub struct LiveRenderer {
    renderer: Renderer,
    held: Option<FrameState>,
    surfaces: Vec<Surface>,
    history: History,
}

impl LiveRenderer {
    /// With nothing drawn yet.
    pub fn new(renderer: Renderer) -> Self {
        Self {
            renderer,
            held: None,
            surfaces: Vec::new(),
            history: History::default(),
        }
    }

    /// One that draws on a device which is open already, such as a window's.
    #[cfg(feature = "gpu")]
    pub fn on(gpu: Gpu, options: crate::RendererOptions) -> Self {
        Self::new(options.backend(crate::Backend::Gpu).around(Box::new(gpu)))
    }

    /// As [`image`](Self::image), but left on the device. `None` unless a GPU can.
    #[cfg(feature = "gpu")]
    pub fn texture(
        &mut self,
        scene: &LoadedScene,
        id: SurfaceId,
    ) -> Option<Result<TextureView, Error>> {
        if scene.is_premultiplied(id) {
            return None;
        }
        let (oversample, opaque) = (scene.samples_of(id), self.is_opaque(scene, id));
        let backend: &mut dyn std::any::Any = &mut *self.renderer.backend;
        let texture =
            (backend.downcast_mut::<Gpu>()?).picture(id, ResolveOptions { oversample, opaque });
        Some(texture.map_err(crate::renderer::unexplained))
    }

    /// Such as "native code, AVX-512, 8 threads".
    pub fn describe(&self) -> String {
        self.renderer.backend.describe()
    }

    /// The frames that the last one was drawn on top of.
    pub fn past(&self) -> HistoryPrefix {
        self.history.before_the_last()
    }

    /// Says whether there was anything to draw. With feedback, a change within one frame is drawn
    /// over what the surfaces hold, so that what was painted into them outlasts an edit.
    pub fn draw(&mut self, state: &FrameState, cancel: &Cancel) -> Result<bool, Error> {
        if self.held.as_ref() == Some(state) {
            return Ok(false);
        }
        (self.held, self.renderer.run.cancel) = (None, cancel.clone());
        let (scene, wanted) = (state.scene(), state.moment.frame);
        let from = match self.history.last_frame() {
            Some(frame) if frame <= wanted && wanted > 0 => frame.saturating_add(1),
            _ => 0,
        };
        let has_feedback = scene.has_feedback();
        if from == 0 || !has_feedback {
            self.history = History::default();
        }
        if from == 0 && has_feedback {
            self.renderer.backend.reset();
        }
        let earlier = (scene.replay(from, &state.moment)).map_err(Error::input)?;
        for moment in earlier.chain([state.moment]) {
            self.surfaces = self.renderer.draw_whole(&scene, &moment, None)?;
            if has_feedback {
                self.history.add(FrameState {
                    moment,
                    ..state.clone()
                });
            }
        }
        self.held = Some(state.clone());
        Ok(true)
    }

    /// Whether a surface is shown with its alpha ignored.
    pub fn is_opaque(&self, scene: &LoadedScene, id: SurfaceId) -> bool {
        alpha_of(scene, &self.surfaces, id) == Alpha::Opaque
    }

    /// The picture, as `render` would save it.
    pub fn picture(&mut self, scene: &LoadedScene) -> Result<Image, Error> {
        (self.renderer).developed(&scene.scene, scene::Scene::SCREEN, 0, scene.alpha())
    }

    /// A surface's pixels, for a view that has a chequerboard of its own.
    pub fn image(&mut self, scene: &LoadedScene, id: SurfaceId) -> Result<Image, Error> {
        let alpha = match self.is_opaque(scene, id) {
            true => Alpha::Opaque,
            false => Alpha::Keep,
        };
        self.renderer.developed(&scene.scene, id, 0, alpha)
    }
}

pub(super) fn alpha_of(scene: &LoadedScene, surfaces: &[Surface], id: SurfaceId) -> Alpha {
    match id {
        scene::Scene::SCREEN => scene.alpha(),
        _ if surfaces[id.0 as usize].format == Format::Rgba8 => Alpha::Keep,
        // In a float surface, alpha is seldom coverage.
        _ => Alpha::Opaque,
    }
}

impl Renderer {
    /// Draws a frame in one piece, perhaps on a screen of another format, and gives its surfaces.
    pub(super) fn draw_whole(
        &mut self,
        scene: &LoadedScene,
        moment: &Moment,
        format: Option<Format>,
    ) -> Result<Vec<Surface>, Error> {
        let mut frame = scene.frame(moment).map_err(Error::input)?;
        let screen = &mut frame.surfaces[scene::Scene::SCREEN.0 as usize];
        screen.format = format.unwrap_or(screen.format);
        self.draw(&scene.scene, &frame).map(|()| frame.surfaces)
    }
}
