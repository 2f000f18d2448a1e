//! One shader's port: what is asked for, and what the two engines' writers answer.

use shadewright_engines::{Compiled, Engine, Platform, Target};
use shadewright_frame::{Blend, Direction};
use shadewright_glsl::Stage;
use shadewright_glsl::tree::Sampler;
use shadewright_rewrite::{Draft, Result};
use shadewright_scene::bound::{BoundDraw, BoundScene, Setting};
use shadewright_scene::model::{Geometry, Part};

use super::input::Input;
use super::program::{FileNames, Program};
use super::supply::InputBinding;

/// How closely a port follows its source where GLSL leaves the answer to the driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fidelity {
    /// As people write it.
    Usual,
    /// Ties and texel edges fall as they did.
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
    /// The target's writer, and the source's.
    pub dialect: &'static dyn Dialect,
    pub source: &'static dyn Dialect,
    pub language: Language,
    pub fidelity: Fidelity,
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
        self.is_tinted() || self.source.has_tint() && self.dialect.has_tint()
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

/// What each engine's writer supplies, as a source and as a target.
pub(crate) trait Dialect: Sync {
    /// As [`Engine::name`].
    fn name(&self) -> &'static str;

    /// As a source: its names for the matrices.
    fn matrices(&self) -> &'static [(&'static str, Input)];

    /// As a source: whether its floats have 32 bits on every device.
    fn is_highp(&self) -> bool {
        false
    }

    /// Whether its shaders are drawn on sprites that have a tint.
    fn has_tint(&self) -> bool {
        false
    }

    /// As a source: whether a shader's own text says how it blends.
    fn states_blending(&self) -> bool {
        false
    }

    /// As a source: what a stage's `own` text can use, in place of its engine's prelude and `main`.
    fn prelude(&self, _job: &Job<'_>, _stage: Stage, _own: &str) -> Option<String> {
        None
    }

    /// As a source: makes GLSL of a stage's text.
    fn read(&self, _job: &Job<'_>, _draft: &mut Draft) -> Result<()> {
        Ok(())
    }

    /// As a source: its own ways to spell the pixel's place from the top, with no spaces.
    fn pixel_from_top(&self) -> Vec<String> {
        Vec::new()
    }

    /// A shader of its own that is best left as it is, or nearly so.
    fn keep(&self, _job: &Job<'_>) -> Option<(Program, FileNames)> {
        None
    }

    /// What it can be written in, the most widely supported first.
    fn languages(&self) -> &'static [Language];

    /// The platforms that must accept a port, and one more that is worth a warning.
    fn platforms(&self, job: &Job<'_>) -> (&'static [Platform], Option<Platform>);

    /// Whether a constant's value may call a built-in function.
    fn folds_calls(&self, _job: &Job<'_>) -> bool {
        true
    }

    /// Whether a shader can be given a texture of this kind.
    fn has_sampler(&self, _kind: Sampler) -> bool {
        true
    }

    fn has_vertex_stage(&self) -> bool {
        true
    }

    /// Whether its shaders always come with a vertex stage.
    fn needs_vertex_stage(&self) -> bool {
        false
    }

    /// The names that a shader cannot have, which spaces separate. A `*` stands for any ending.
    fn reserved(&self, job: &Job<'_>, stage: Stage) -> &'static str;

    /// What it gives a stage for an input. Those that it lacks are made from others.
    fn supply(&self, job: &Job<'_>, stage: Stage, input: Input) -> Option<InputBinding>;

    /// Runs between lifting and lowering.
    fn prepare(&self, _job: &Job<'_>, _work: &mut Program) -> Result<()> {
        Ok(())
    }

    /// Gives lowered drafts its own form, and names their files.
    fn write(&self, job: &Job<'_>, program: &mut Program) -> Result<FileNames>;
}
