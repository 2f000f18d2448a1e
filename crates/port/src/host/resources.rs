//! The shaders, pictures and values that host code names.

use std::sync::Arc;

use shadewright_engines::Compiled;
use shadewright_frame::Format;
use shadewright_glsl::tree::Type;
use shadewright_ir::{Dimension, Sampler};
use shadewright_scene::bound::{BoundDraw, Setting};
use shadewright_scene::model::Picture;

/// What an effect's functions can be given besides, and otherwise find out for themselves.
pub(super) const GIVEN: [&str; 6] = ["time", "width", "height", "frame", "pointer", "mouse_drag"];
/// The key of the picture that is drawn.
pub(super) const PICTURE: &str = "picture";
#[derive(Clone, PartialEq)]
pub(super) enum Usual {
    /// Its elements, each with its lanes.
    Numbers(Setting, Vec<Vec<String>>),
    Picture(Texture),
}

#[derive(Clone)]
pub(super) struct Parameter {
    pub key: String,
    /// The shader, and its uniform or sampler.
    pub program: String,
    pub name: String,
    pub usual: Usual,
    /// Whether every draw leaves it so.
    pub is_shared: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Image,
    Surface,
    Shader,
    Function,
}

/// An image or a surface, read in one way.
#[derive(Clone)]
pub(super) struct Texture {
    pub variable: String,
    pub picture: Picture,
    /// An image's file, or those of a cube's faces. A surface has none.
    pub files: Vec<String>,
    pub format: Format,
    pub shape: Shape,
    /// The variable of a surface's last frame, if that is read.
    pub previous: Option<String>,
    /// Whether a function has been given it, in place of `picture`.
    pub is_given: bool,
}

/// What a sampler reads a picture as, and whether it compares depths.
pub(super) type Shape = (Dimension, bool);
pub(super) const FLAT: Shape = (Dimension::D2, false);

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        self.variable == other.variable && self.picture.sampling == other.picture.sampling
    }
}

impl Texture {
    pub fn is_surface(&self) -> bool {
        self.files.is_empty() && !self.is_given
    }

    /// What stands for it in a function that is given it by that key.
    pub fn given(&self, key: &str) -> Self {
        Self {
            variable: format!("controls.{key}"),
            is_given: true,
            ..self.clone()
        }
    }

    /// The files of its layers, if any engine can make a texture of its shape from them.
    pub fn layers(&self) -> Option<Vec<&str>> {
        let (files, size) = (self.files.iter().map(String::as_str), self.picture.size()?);
        match self.shape.0 {
            Dimension::Cube => (size.width == size.height).then(|| files.cycle().take(6).collect()),
            _ => Some(files.collect()),
        }
    }

    /// Its variable, and that of its last frame.
    pub fn variables(&self) -> impl Iterator<Item = &String> {
        [&self.variable].into_iter().chain(&self.previous)
    }
}

/// The lines of one of the effect's functions, or of the demo's frame.
#[derive(Clone, Default)]
pub(super) struct Routine {
    pub lines: Vec<String>,
    /// Which of [`GIVEN`] it reads, and the picture if it does.
    pub given: Vec<&'static str>,
}

#[derive(Clone)]
pub(super) struct Program<'a> {
    pub variable: String,
    /// The function that chooses it and sets its uniforms.
    pub function: String,
    pub name: String,
    pub compiled: &'a Arc<Compiled>,
    /// Its first draw.
    pub draw: &'a BoundDraw<'a>,
}

impl Program<'_> {
    /// The files of its fragment and vertex stages.
    pub fn files(&self) -> [Option<&str>; 2] {
        let stages = &self.compiled.stages;
        [&stages.fragment, &stages.vertex].map(|it| it.as_ref().map(|file| file.name()))
    }

    /// The samplers that it reads.
    pub fn samplers(&self) -> impl Iterator<Item = &Sampler> {
        self.compiled.shader.samplers.iter().filter(|it| it.used)
    }

    pub fn draws(&self, draw: &BoundDraw<'_>) -> bool {
        draw.shader.is_some_and(|it| Arc::ptr_eq(it, self.compiled))
    }
}

/// The uniforms of a draw that its host sets.
pub(super) fn hosted<'a>(draw: &'a BoundDraw<'_>) -> impl Iterator<Item = &'a Setting> {
    draw.settings.iter().filter(|it| it.origin.is_given())
}

/// Whether the engine itself gives a sampler what has been drawn so far.
pub(super) fn reads_screen(draw: &BoundDraw<'_>, sampler: &str) -> bool {
    let compiled = &draw.material.compiled;
    let at = compiled
        .shader
        .samplers
        .iter()
        .position(|it| it.name == sampler);
    at.is_some_and(|at| compiled.reads_screen(at))
}

/// The pictures of a draw's samplers that its host must have, besides the one that is drawn.
pub(super) fn fed<'a>(draw: &'a BoundDraw<'_>) -> impl Iterator<Item = (&'a String, &'a Picture)> {
    let compiled = &draw.material.compiled;
    let main = compiled
        .main_sampler
        .map(|at| &compiled.shader.samplers[at].name);
    let depths = main.filter(|it| shape(draw, it) == (Dimension::D2, true));
    let all = draw.textures.iter().map(|it| (&it.0, &it.1));
    all.filter(|(name, picture)| picture.surface().is_none() || !reads_screen(draw, name))
        .chain(depths.zip(draw.picture.as_ref()))
}

pub(super) fn shape(draw: &BoundDraw<'_>, sampler: &str) -> Shape {
    let compiled = &draw.material.compiled;
    let own = compiled
        .shader
        .samplers
        .iter()
        .find(|it| it.name == sampler);
    let tree = &compiled.fragment;
    let mut variables = tree.globals.iter().map(|&id| &tree[id]);
    let compares = variables
        .any(|it| it.name == sampler && matches!(tree[it.ty], Type::Sampler(kind) if kind.shadow));
    own.map_or(FLAT, |it| (it.dimension, compares))
}
