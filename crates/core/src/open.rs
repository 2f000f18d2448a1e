//! From an input's name to a scene.

use std::io::ErrorKind::NotFound;
use std::path::Path;

use shadewright_effects::SCENE_FILE;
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
        let opened = open_input(&files, input.as_ref(), &options).map_err(Error::input)?;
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
        if !(1..=MOST_OVERSAMPLING).contains(&self.inner.oversample) {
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

/// Opens any kind of input.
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
