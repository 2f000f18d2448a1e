//! A scene as the user has it in one frame, ready to hand to another thread.

use std::path::Path;
use std::sync::Arc;

use shadewright_export::Guard;
use shadewright_frame::{Cancel, Image};
use shadewright_inspect::Check;
use shadewright_project::Kind;
use shadewright_scene::{self as scene, Moment, Orbit};
use shadewright_source::{Files, Overlay};

use super::input::{Input, LoadedScene};
use crate::open::open_input;
use crate::{Backend, Error, Export, Message, RendererOptions};

/// Names and values, as `--set` takes them.
pub type Edits = Arc<[(String, String)]>;

/// All that one frame depends on, but for the frames before it.
#[derive(Clone)]
pub struct FrameState {
    /// As the files have it.
    pub base: Arc<LoadedScene>,
    /// What the user has changed.
    pub edits: Edits,
    /// How the camera has been moved.
    pub orbit: Orbit,
    /// The keyboard's texture, if the scene reads it.
    pub keys: Option<Arc<Image>>,
    /// The clock and the pointer.
    pub moment: Moment,
}

impl FrameState {
    /// With the edits made.
    pub fn scene(&self) -> LoadedScene {
        self.base
            .with(self.apply_to(scene::Scene::clone(&self.base)))
    }

    fn apply_to(&self, mut scene: scene::Scene) -> scene::Scene {
        for (name, text) in self.edits.iter() {
            // Only a scene with its shaders taken out lacks a name, and it has no use for it.
            scene.set(&Overlay::default(), name, text).ok();
        }
        scene.add_orbit(self.orbit);
        if let Some(keys) = &self.keys {
            scene.set_keyboard(keys);
        }
        scene
    }

    /// Holds what is the same in both only once.
    pub(super) fn share_with(&mut self, other: &Self) {
        if self.edits == other.edits {
            self.edits = other.edits.clone();
        }
        if self.keys == other.keys {
            self.keys = other.keys.clone();
        }
    }

    /// What `check` finds, with its default targets, in the `input` that this is a frame of.
    pub fn check(
        &self,
        input: &Input,
        renderer: RendererOptions,
        cancel: &Cancel,
    ) -> Result<Vec<Message>, Error> {
        let mut renderer = (renderer.backend(Backend::Cpu).cancel(cancel.clone())).start()?;
        let options = input.options.checked()?;
        let open = |files: &dyn Files, options: &scene::Options| {
            Ok(self.apply_to(open_input(files, &input.path, options)?))
        };
        let mut check = Check {
            open: &open,
            options: &options,
            targets: &[],
            // Feedback would have to be replayed for each thing that is looked for.
            moment: match self.base.has_feedback() {
                true => Moment::default(),
                false => self.moment,
            },
            backend: &mut *renderer.backend,
            run: &renderer.run,
        };
        let findings = check.verdict(input.options.tree()).findings.into_iter();
        Ok(Vec::from_iter(
            findings.map(|it| Message::new(&it.diagnostic, &it.sources)),
        ))
    }

    /// Writes a scene file that shows the `input` that this is a frame of, as it is here.
    pub fn save_as_scene(&self, input: &Input, path: &Path) -> Result<(), Error> {
        if Kind::of(path) != Kind::Toml {
            return Err(Error::usage("a scene's name must end in .toml"));
        }
        let mut view = input.view()?;
        if let Some(chosen) = self.base.chosen() {
            view.options = view.options.over(chosen);
        }
        view.options.set.extend(self.edits.iter().cloned());
        view.options.orbit = self.base.orbit().then(self.orbit);
        let mouse = self.moment.mouse.filter(|_| self.base.follows().pointer);
        view.mouse = mouse.map(|it| it.position.round().into());
        let text = view.scene_file(path.parent().unwrap_or(Path::new("")));
        let guard = Guard::sparing(self.base.scene.inputs.iter());
        guard.write(path, text.as_bytes()).map_err(Error::output)
    }

    /// Writes an animation from time 0, with the values and the pointer as they are here.
    pub fn animate(
        &self,
        mut to: Export,
        fps: f64,
        renderer: RendererOptions,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        let mut start = crate::Moment::at(0.0);
        // It keeps the window's pace, unless the frames would be uneven and no feedback needs that.
        let is_even = start.rate() % fps == 0.0;
        if fps > start.rate() || !is_even && !self.base.has_feedback() {
            start = start.fps(fps);
        }
        to.fps = Some(fps);
        start.mouse = self.moment.mouse.map(|mouse| mouse.position);
        let mut renderer = renderer.cancel(cancel.clone()).start()?;
        renderer.export(&self.scene().scene, start, to).map(drop)
    }
}

impl PartialEq for FrameState {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.base, &other.base)
            && (&self.edits, self.orbit, self.moment) == (&other.edits, other.orbit, other.moment)
            && self.keys == other.keys
    }
}
