//! The live window.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_frame as frame;
use shadewright_scene as scene;
use shadewright_source::{Code, Files};
use shadewright_viewer::{self as viewer, Host, Input, Launch, Preference};

use crate::{
    Backend, Cancel, Effect, Error, ErrorKind, Export, Moment, RendererOptions, Scene, SceneOptions,
};

/// Shows the live window until it is closed; with no input, at the gallery of effects.
///
/// A faulty shader or scene is shown in the window, to be mended there. Only a program's main
/// thread may call this.
pub fn view(
    input: Option<&Path>,
    options: SceneOptions,
    start: Moment,
    renderer: RendererOptions,
) -> Result<(), Error> {
    start.check()?;
    let refusal = input.and_then(|input| options.open(input).err());
    refusal.filter(is_in_the_arguments).map_or(Ok(()), Err)?;
    let launch = Launch {
        input: input.map(PathBuf::from),
        platform: options.inner.platform,
        time: start.time,
        mouse: start.mouse,
        preference: match renderer.backend {
            None => Preference::Fastest,
            Some(Backend::Cpu) => Preference::Cpu,
            Some(Backend::Gpu) => Preference::Gpu,
        },
        cpu: renderer.for_cpu(),
        max_steps: renderer.run.max_steps,
        host: Arc::new(Library { options, renderer }),
    };
    viewer::run(launch)
        .map_err(|error| Error::new(ErrorKind::Output, Code::Window, error.to_string()))
}

/// Whether it is a slip such as a mistyped name, which no edit to a file is going to mend.
fn is_in_the_arguments(error: &Error) -> bool {
    let mut unplaced = error.messages().iter().filter(|it| it.place.is_none());
    error.kind() == ErrorKind::Usage
        || unplaced.any(|it| ["unreadable", "unknown-name", "bad-value"].contains(&it.code))
}

struct Library {
    options: SceneOptions,
    renderer: RendererOptions,
}

impl Host for Library {
    fn open(&self, input: &Input, disk: &dyn Files) -> Result<scene::Scene, String> {
        let mut options = match input.with_options {
            true => self.options.clone(),
            false => SceneOptions::new(),
        };
        options.inner.image = input.image.clone().or(options.inner.image);
        options.inner.size = input.size.or(options.inner.size);
        options.inner.platform = input.platform;
        let scene = options.open_on(disk, &input.path);
        Ok(scene.map_err(|error| error.to_string())?.inner)
    }

    fn export(
        &self,
        job: &viewer::Animation,
        cancel: &frame::Cancel,
        progress: &dyn Fn(f64),
    ) -> Result<(), String> {
        let scene = Scene::of(scene::Scene::clone(&job.scene), job.inputs.clone());
        let mut start = Moment::at(0.0).fps(job.fps);
        start.mouse = job.mouse;
        let file = Export::to(&job.file).duration(job.seconds);
        let renderer = self.renderer.clone().cancel(Cancel(cancel.clone())).start();
        let written = renderer.and_then(|mut it| it.export(&scene, start, file.progress(progress)));
        written.map(drop).map_err(|error| error.to_string())
    }

    fn copy_effect(&self, name: &str, folder: &Path) -> Result<PathBuf, String> {
        let copied = Effect::named(name).and_then(|effect| effect.copy_to(folder));
        copied.map_err(|error| error.to_string())
    }
}
