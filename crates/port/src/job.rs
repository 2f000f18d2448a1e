//! One shader's port: what is asked for, and the work in hand.

use shadewright_engines::{Compiled, Engine, Target};
use shadewright_frame::{Blend, Direction};
use shadewright_rewrite::Draft;
use shadewright_scene::bound::{BoundDraw, BoundScene, Setting};
use shadewright_scene::model::{Geometry, Part};

use crate::dialect::{self, Dialect};

/// How closely a port follows its source where GLSL leaves the answer to the driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Care {
    /// As people write it.
    Usual,
    /// Ties and texel edges fall as they did, and no loop is given a limit.
    Exact,
}

/// The GLSL that is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    /// GLSL ES 1.00, with what it lacks written another way.
    Lowered,
    /// GLSL ES 1.00, if the shader needs no more.
    Old,
    /// GLSL ES 3.00.
    Modern,
}

#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub scene: &'a BoundScene<'a>,
    pub compiled: &'a Compiled,
    /// The draws that use the shader: at least one.
    pub draws: &'a [&'a BoundDraw<'a>],
    /// What the first of them is drawn on.
    pub drawn_on: Target,
    /// What the port's files are called.
    pub name: &'a str,
    pub engine: Engine,
    pub dialect: &'static dyn Dialect,
    pub language: Language,
    pub care: Care,
    /// How a game blends it, if it is the scene's only draw.
    pub bare_blend: Option<Blend>,
}

impl Job<'_> {
    pub fn settings(&self) -> &[Setting] {
        &self.draws[0].settings
    }

    pub fn setting(&self, name: &str) -> Option<&Setting> {
        self.settings().iter().find(|setting| setting.name == name)
    }

    /// The way that the source's texture coordinates run.
    pub fn source_v(&self) -> Direction {
        self.compiled.engine.conventions().image_sampling.v
    }

    pub fn target_v(&self) -> Direction {
        self.engine.conventions().image_sampling.v
    }

    pub fn is_flat(&self) -> bool {
        let mut draws = self.draws.iter();
        draws.all(|draw| !matches!(draw.geometry, Geometry::Solid(_)))
    }

    pub fn is_tinted(&self) -> bool {
        self.draws
            .iter()
            .any(|draw| draw.tint.iter().any(|it| *it != Part::Number(1.0)))
    }

    /// Whether the port must heed a tint: the scene's, or one that a game will give its sprite.
    pub fn keeps_tint(&self) -> bool {
        let had_tint = dialect::of(self.compiled.engine).is_ok_and(|it| it.has_tint());
        self.is_tinted() || had_tint && self.dialect.has_tint()
    }

    /// Whether it is drawn once, white, over a whole surface.
    pub fn is_one_cover(&self) -> bool {
        matches!(self.draws, [only] if matches!(only.geometry, Geometry::Cover) && only.count.is_all(1.0))
            && !self.is_tinted()
    }

    /// The scene's name for the size of what is drawn on.
    pub fn size(&self) -> &'static str {
        let mut passes = self.scene.passes.iter();
        match passes.all(|pass| pass.surface.own_size().is_none()) {
            true => "size",
            false => "target_size",
        }
    }
}

/// What a uniform that the port adds is set to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Feed {
    Formula(Vec<Part>),
    /// One element of what the source's array of that name is set to.
    Element(String, usize),
    /// The draw's tint.
    Tint,
    /// The size of what a sampler reads; `None` is the picture that is drawn.
    TextureSize(Option<String>),
}

/// The stages of a shader on its way to another engine.
#[derive(Clone)]
pub(crate) struct Work {
    pub fragment: Draft,
    /// `None` if the engine's own will do.
    pub vertex: Option<Draft>,
    /// The author's name for the colour that is written, if there was one.
    pub output: Option<String>,
    /// Whether it was written for 32-bit floats on every device.
    pub needs_highp: bool,
    pub added: Vec<(String, Feed)>,
    /// Macros that the scene file must define.
    pub defines: Vec<&'static str>,
}

impl Work {
    pub fn drafts(&mut self) -> impl Iterator<Item = &mut Draft> {
        std::iter::once(&mut self.fragment).chain(&mut self.vertex)
    }
}
