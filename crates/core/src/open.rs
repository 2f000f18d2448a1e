//! From an input's name to a scene.

use std::io::ErrorKind::NotFound;
use std::num::NonZeroUsize;
use std::path::Path;

use shadewright_cpu::Cpu;
use shadewright_effects::SCENE_FILE;
use shadewright_inspect::{FirstPicture, Open};
use shadewright_scene as scene;
use shadewright_source::{Code, Diagnostic, Files, Severity, Sources};

use crate::files::Recording;
use crate::{Effect, Error, Message, Scene, SceneOptions, Target};

const LONGEST_SIDE: u32 = 65_535;
const MOST_OVERSAMPLING: u32 = 16;

impl SceneOptions {
    /// Opens a shader file, a GameMaker shader folder, `FILE.lua:LINE`, a scene (`.toml`, Shadertoy
    /// `.json`, Three.js `.js`), a folder that holds a `scene.toml` or, if no file has that name, a
    /// built-in effect.
    pub fn open(&self, input: impl AsRef<Path>) -> Result<Scene, Error> {
        let (files, options) = (Recording::over(self.tree()), self.checked()?);
        let opened =
            open_shown(&files, self.tree(), input.as_ref(), &options).map_err(Error::input)?;
        // The current folder may change before anything is written, and a browser has none.
        let absolute = |path| std::path::absolute(&path).unwrap_or(path);
        let inputs = files.into_paths().into_iter().map(absolute);
        Ok(Scene::of(opened, inputs.collect()))
    }

    /// A note that names the first reason why its engine would refuse, on a desktop, a shader of a
    /// scene that was opened with these options. [`Check`](crate::Check) tells them all.
    pub fn refusal(&self, scene: &Scene) -> Option<Message> {
        scene.inner.user_shaders().into_iter().find_map(|shader| {
            let (cause, sources) = shader.first_refusal(self.tree(), Target::Desktop)?;
            let place = cause.location(&sources);
            let place = place.map_or(String::new(), |it| format!(" at {}:{}", it.file, it.line));
            let (engine, cause) = (shader.engine.title(), &cause.message);
            let text = format!(
                "{engine} would refuse this shader{place}: {cause}; `shadewright check` says more"
            );
            Some(Message::note(Code::WouldBeRefused, text))
        })
    }

    /// Refuses what would be wrong for any input.
    pub(crate) fn checked(&self) -> Result<scene::Options, Error> {
        let size = self.inner.size.iter();
        let mut sides = size.flat_map(|size| [size.width, size.height]);
        if let Some(side) = sides.find(|side| !(1..=LONGEST_SIDE).contains(side)) {
            let message =
                format!("a side of {side} pixels is outside the limit of 1 to {LONGEST_SIDE}");
            return Err(Error::usage(message));
        }
        if !(1..=MOST_OVERSAMPLING).contains(&self.inner.oversample.unwrap_or(1)) {
            return Err(Error::usage(format!(
                "oversampling must be from 1 to {MOST_OVERSAMPLING}"
            )));
        }
        let engine = self.engine.as_deref().map(str::parse).transpose();
        Ok(scene::Options {
            engine: engine.map_err(Error::usage)?,
            ..self.inner.clone()
        })
    }
}

/// Opens any kind of input. What a game leaves open is chosen, if its effect would not show.
/// What is only tried is read from `unrecorded`, since it is no input.
pub(crate) fn open_shown(
    files: &dyn Files,
    unrecorded: &dyn Files,
    input: &Path,
    options: &scene::Options,
) -> Result<scene::Scene, shadewright_source::Error> {
    let options = &options.sharing(&options.project.clone().unwrap_or_default());
    let open = |files: &dyn Files, options: &scene::Options| open_input(files, input, options);
    let scene = open(files, options)?;
    let Some(chosen) = choose(&scene, &open, unrecorded, options) else {
        return Ok(scene);
    };
    let mut scene = open(files, &options.over(&chosen))?;
    scene.own_up_to(chosen, options);
    Ok(scene)
}

/// The processor draws, whatever is to draw the scene, so that the choice is the same everywhere.
pub(crate) fn choose(
    scene: &scene::Scene,
    open: &Open<'_>,
    files: &dyn Files,
    options: &scene::Options,
) -> Option<scene::Options> {
    let start = |interpret| {
        let options = shadewright_cpu::Options {
            threads: Some(NonZeroUsize::MIN),
            interpret,
            ..Default::default()
        };
        Cpu::new(options).ok()
    };
    scene.plain()?;
    // One small picture is not worth native code.
    FirstPicture::is_wanted(scene, &mut start(true)?).then_some(())?;
    let search = FirstPicture {
        open,
        files,
        options,
        backend: &mut start(false)?,
    };
    search.choose()
}

/// Opens any kind of input, with only what its files and the options say.
pub(crate) fn open_input(
    files: &dyn Files,
    input: &Path,
    options: &scene::Options,
) -> Result<scene::Scene, shadewright_source::Error> {
    match built_in(files, input)? {
        Some(effect) => {
            let scene = Path::new(effect.name()).join(SCENE_FILE);
            scene::Scene::open_with(&effect.files(), &scene, files, options)
        }
        None if holds(files, input, SCENE_FILE) => {
            scene::Scene::open(files, &input.join(SCENE_FILE), options)
        }
        None => scene::Scene::open(files, input, options),
    }
}

/// The effect that `input` names. A folder of the same name, as for its frames, does not hide it
/// unless it holds a scene or is a GameMaker shader's.
pub(crate) fn built_in(
    files: &dyn Files,
    input: &Path,
) -> Result<Option<Effect>, shadewright_source::Error> {
    let is_bare = |name: &&str| !name.contains(['.', '/', '\\', ':']);
    let Some(name) = input.to_str().filter(is_bare) else {
        return Ok(None);
    };
    let is_folder = files.list(input).is_ok();
    let is_own = match is_folder {
        true => holds(files, input, SCENE_FILE) || holds(files, input, &format!("{name}.fsh")),
        false => !files.open(input).is_err_and(|it| it.kind() == NotFound),
    };
    match shadewright_effects::find(name) {
        Some(effect) if !is_own => Ok(Some(Effect(effect))),
        _ if is_own || is_folder => Ok(None),
        _ => {
            let message = format!("there is no file, folder or built-in effect `{name}`");
            let error = Diagnostic::new(Severity::Error, Code::Unreadable, message);
            Err(shadewright_source::Error {
                sources: Sources::new(),
                diagnostics: vec![Effect::unknown(name, error)],
            })
        }
    }
}

fn holds(files: &dyn Files, folder: &Path, name: &str) -> bool {
    files.list(folder).is_ok() && files.open(&folder.join(name)).is_ok()
}
