//! What a view is asked to show, and what it has open.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_export::Guard;
use shadewright_project::Kind;
use shadewright_scene::{self as scene, Mouse, View};
use shadewright_source::{Code, Files};

use crate::open::built_in;
use crate::{
    Backend, Effect, Error, ErrorKind, Moment, RendererOptions, Scene, SceneOptions, Target,
};

/// How a view starts.
#[derive(Clone)]
pub struct LaunchOptions {
    /// What is shown first, if anything.
    pub input: Option<PathBuf>,
    /// The game whose gallery is shown first, in place of that.
    pub game: Option<PathBuf>,
    /// How that is opened.
    pub options: SceneOptions,
    /// Where the clock starts, in seconds.
    pub time: f64,
    /// Where the pointer starts.
    pub mouse: Option<Mouse>,
    /// The back end, if one was asked for.
    pub backend: Option<Backend>,
    /// How it works.
    pub renderer: RendererOptions,
}

impl LaunchOptions {
    /// Refuses a slip such as a mistyped name, which no edit to a file is going to mend.
    pub fn new(
        input: Option<&Path>,
        options: SceneOptions,
        start: Moment,
        renderer: RendererOptions,
    ) -> Result<Self, Error> {
        start.check()?;
        let is_slip = |error: &Error| {
            let slips = [Code::Unreadable, Code::UnknownName, Code::BadValue].map(Code::name);
            let mut unplaced = error.messages().iter().filter(|it| it.place.is_none());
            error.kind() == ErrorKind::Usage || unplaced.any(|it| slips.contains(&it.code))
        };
        let game = input.filter(|input| super::is_game(&options, input));
        let input = input.filter(|_| game.is_none());
        let refusal = input.and_then(|input| options.open(input).err());
        refusal.filter(is_slip).map_or(Ok(()), Err)?;
        Ok(Self {
            input: input.map(PathBuf::from),
            game: game.map(PathBuf::from),
            options,
            time: start.time,
            mouse: start.of_frame(0).mouse,
            backend: renderer.backend,
            renderer,
        })
    }
}

/// Something to open.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// As [`SceneOptions::open`] takes it.
    pub path: PathBuf,
    /// How it is opened.
    pub options: SceneOptions,
}

impl Input {
    /// Whether it gets a phone's macros and precisions.
    pub fn is_for_a_phone(&self) -> bool {
        self.options.inner.platform == Target::Mobile
    }

    /// Whether its sprite is drawn from a texture page.
    pub fn is_on_a_page(&self) -> bool {
        self.options.inner.page
    }

    /// As a scene file can name it.
    pub(super) fn view(&self) -> Result<View, Error> {
        Ok(View {
            input: self.path.clone(),
            options: self.options.checked()?,
            mouse: None,
        })
    }

    /// Opens it from those files.
    pub fn open(&self, files: impl Files + 'static) -> Result<LoadedScene, Error> {
        let options = self.options.clone().files(files);
        let scene = options.open(&self.path)?;
        let place = std::path::absolute(&self.path).unwrap_or_default();
        let own = scene.inputs.iter().find(|file| file.starts_with(&place));
        let is_toml = |file: &&PathBuf| Kind::of(file) == Kind::Toml;
        let kind = match (built_in(options.tree(), &self.path), own.filter(is_toml)) {
            (Ok(Some(effect)), _) => InputKind::Effect(effect),
            (_, Some(file)) => InputKind::SceneFile(file.clone()),
            _ => InputKind::Shader,
        };
        Ok(LoadedScene { scene, kind })
    }
}

/// Where a scene's values are kept.
#[derive(Clone, Debug)]
pub enum InputKind {
    /// In the program.
    Effect(Effect),
    /// In that file.
    SceneFile(PathBuf),
    /// At its uniforms' declarations.
    Shader,
}

/// An opened input, with its insides in reach.
pub struct LoadedScene {
    pub(super) scene: Scene,
    /// Where its values are kept.
    pub kind: InputKind,
}

impl Deref for LoadedScene {
    type Target = scene::Scene;

    fn deref(&self) -> &scene::Scene {
        &self.scene.inner
    }
}

impl LoadedScene {
    /// As the library's other calls take it.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// As [`Scene::coarse`](scene::Scene::coarse).
    pub fn coarse(&self, gap: u32) -> Arc<Self> {
        Arc::new(self.with(self.scene.inner.coarse(gap)))
    }

    /// With each engine's own shader in place of the user's.
    pub fn without_shaders(&self) -> Result<Arc<Self>, Error> {
        let plain = self.scene.inner.without_shaders().map_err(Error::input)?;
        Ok(Arc::new(self.with(plain)))
    }

    /// Refuses a file that it was read from, or that cannot be replaced for another reason.
    pub fn may_write(&self, path: &Path) -> Result<(), Error> {
        let guard = Guard::sparing(self.scene.inputs.iter().filter(|_| path.exists()));
        guard.check(path).map_err(Error::output)
    }

    pub(super) fn with(&self, inner: scene::Scene) -> Self {
        Self {
            scene: Scene::of(inner, self.scene.inputs.to_vec()),
            kind: self.kind.clone(),
        }
    }
}
