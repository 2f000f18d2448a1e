//! Looking inside a shader: the trace of one pixel, and one value over the whole picture.
//!
//! See [`Renderer::trace`] and [`Renderer::show`].

use shadewright_frame::{Format, SurfaceId};
use shadewright_inspect::Probe;
pub use shadewright_inspect::{
    Draw, Fate, Fragment, Legend, Line, Miss, Part, Reason, Show, Step, StepKind, Trace, Value,
    Variable,
};
use shadewright_scene as scene;
use shadewright_source::{Code, Diagnostic, Severity};

use crate::strips::RenderJob;
use crate::{Error, ErrorKind, Moment, Picture, Renderer, Scene};

impl Renderer {
    /// Everything that happens to the pixel at that column and row from the picture's top left.
    pub fn trace(&mut self, scene: &Scene, moment: Moment, x: u32, y: u32) -> Result<Trace, Error> {
        self.trace_surface(scene, moment, "screen", x, y)
    }

    /// As [`trace`](Self::trace), for a pixel of the scene's surface of that name.
    pub fn trace_surface(
        &mut self,
        scene: &Scene,
        moment: Moment,
        surface: &str,
        x: u32,
        y: u32,
    ) -> Result<Trace, Error> {
        self.require_cpu("a trace")?;
        let names: Vec<_> = scene.inner.surface_names().collect();
        let Some(index) = names.iter().position(|name| *name == surface) else {
            let message = format!("there is no surface `{surface}`");
            let refusal = Diagnostic::new(Severity::Error, Code::NoSuchSurface, message)
                .hint(format!("the surfaces are: {}", names.join(", ")));
            return Err(Error::of(ErrorKind::Input, &refusal));
        };
        self.probe(scene, moment, |probe| {
            probe.trace(SurfaceId(index as u32), x, y)
        })
    }

    /// A picture of one of a shader's values, or of its cost, and what its colours stand for.
    pub fn show(
        &mut self,
        scene: &Scene,
        moment: Moment,
        show: &Show,
    ) -> Result<(Picture, Legend), Error> {
        let map = self.probe(scene, moment, |probe| probe.show(show))?;
        Ok((Picture::of(map.image, scene), map.legend))
    }

    fn probe<T>(
        &mut self,
        scene: &Scene,
        moment: Moment,
        look: impl FnOnce(&mut Probe) -> Result<T, shadewright_source::Error>,
    ) -> Result<T, Error> {
        if scene.oversample != 1 {
            return Err(Error::usage(
                "an oversampled pixel is many runs of its shader: look inside it with no oversampling",
            ));
        }
        let job = RenderJob::new(scene, moment, Format::Rgba8)?;
        self.catch_up(&job, moment.frame(), &mut || {})?;
        self.held = None;
        let seen = self.probe_at(scene, moment.of_frame(moment.frame()), look);
        if self.run.cancel.is_cancelled() {
            return Err(Error::cancelled("render"));
        }
        // A probe leaves the last frame as it was, so the next one need not replay it.
        self.held = (moment.frame().checked_sub(1)).map(|last| job.held_after(last));
        seen
    }

    /// Looks at a frame on top of whatever the surfaces hold.
    pub(crate) fn probe_at<T>(
        &mut self,
        scene: &Scene,
        moment: scene::Moment,
        look: impl FnOnce(&mut Probe) -> Result<T, shadewright_source::Error>,
    ) -> Result<T, Error> {
        let mut probe = Probe {
            scene: &scene.inner,
            moment,
            backend: &mut *self.backend,
            run: &self.run,
        };
        look(&mut probe).map_err(Error::input)
    }
}
