//! A game's materials, and a small picture of each.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_project::{Address, Kind, Project};
use shadewright_scene as scene;
use shadewright_source::tidy;

use crate::open::open_input;
use crate::{Disk, Error, Files, Game, Moment, Picture, Renderer, Scene, SceneOptions};

/// The most pixels each way that a thumbnail is drawn with.
const LARGEST: [u32; 2] = [480, 270];
/// By when most effects have begun. Feedback is replayed, and gets fewer frames.
const TIME: f64 = 1.3;
const FEEDBACK_TIME: f64 = 0.5;

/// Whether an input is a whole game, and not one thing to draw.
pub fn is_game(options: &SceneOptions, input: &Path) -> bool {
    let files = options.tree();
    if files.list(input).is_err() {
        return Kind::of(input) == Kind::Game && files.open(input).is_ok();
    }
    let scene_file = input.join(shadewright_effects::SCENE_FILE);
    let is_root = || {
        Project::default()
            .root(files, &scene_file)
            .is_some_and(|it| tidy(&it) == tidy(input))
    };
    let is_one_thing = || {
        let opened = open_input(files, input, &scene::Options::default());
        !opened.is_err_and(|it| it.diagnostics[0].span.is_none())
    };
    files.open(&scene_file).is_err() && (is_root() || !is_one_thing())
}

/// The folder of the game that an input is in. A mere repository or package is not taken for one.
pub fn game_of(input: &Path) -> Option<PathBuf> {
    let root = Project::default().root(&Disk, &Address::parse(input).file)?;
    let marks_game = |it: &PathBuf| Kind::of(it) == Kind::Game || it.ends_with("main.lua");
    let is_game = Disk.list(&root).ok()?.iter().any(marks_game);
    is_game.then(|| Path::new(".").join(root))
}

/// Draws the materials of one game, whose files it reads once.
#[derive(Clone, Debug)]
pub struct Thumbnails(SceneOptions);

impl Thumbnails {
    /// Each is opened with those options.
    pub fn new(mut options: SceneOptions) -> Self {
        options.inner.project = Some(Arc::default());
        Self(options)
    }

    /// As [`SceneOptions::list`].
    pub fn list(&self, game: &Path) -> Result<Game, Error> {
        self.0.list(game)
    }

    /// At its own size, or less.
    pub fn draw(&self, renderer: &mut Renderer, input: &Path) -> Result<Picture, Error> {
        let scene = self.0.open(input)?;
        let (width, height) = scene.size();
        let shrink = f64::max(
            f64::from(width) / f64::from(LARGEST[0]),
            f64::from(height) / f64::from(LARGEST[1]),
        );
        let side = |side: u32| ((f64::from(side) / shrink).round() as u32).max(1);
        let scene: Scene = match shrink > 1.0 {
            true => self.0.clone().size(side(width), side(height)).open(input)?,
            false => scene,
        };
        let time = match scene.inner.has_feedback() {
            true => FEEDBACK_TIME,
            false => TIME,
        };
        renderer.render(&scene, Moment::at(time))
    }
}
