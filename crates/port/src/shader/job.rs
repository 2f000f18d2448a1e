//! One shader's port: what is asked for, and what the two engines' writers answer.

use shadewright_engines::{Compiled, Engine, Platform, Target};
use shadewright_frame::{Blend, Direction};
use shadewright_glsl::Stage;
use shadewright_glsl::tree::Sampler;
use shadewright_rewrite::lower::Guard;
use shadewright_rewrite::{Draft, Result};
use shadewright_scene::bound::{BoundDraw, BoundScene, Setting};
use shadewright_scene::model::{Geometry, Part};
use shadewright_scene::write::File;
use shadewright_source::Span;

use super::input::{Binding, HostValue, Input};

/// How closely a port follows its source where GLSL leaves the answer to the driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fidelity {
    /// As people write it.
    Usual,
    /// Texel edges fall as they did, and varyings have their perspective.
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
    pub dialect: &'static Dialect,
    pub source: &'static Dialect,
    pub language: Language,
    /// The one device that the port is for, if one was named.
    pub target: Option<Platform>,
    /// The devices that take the source.
    pub owed: &'a [Platform],
    pub fidelity: Fidelity,
    /// Whether a phone is to have 32 bits for everything, whatever the source had.
    pub spares_phones: bool,
    /// How a game blends it, if it is the scene's only draw.
    pub bare_blend: Option<Blend>,
    /// The target blends as the source did only if the fragment stage ends so.
    pub last_line: Option<&'static str>,
    pub guards: &'a [Guard],
}

impl Job<'_> {
    pub fn settings(&self) -> &[Setting] {
        &self.draws[0].settings
    }

    pub fn setting(&self, name: &str) -> Option<&Setting> {
        self.settings().iter().find(|setting| setting.name == name)
    }

    /// The setting of a uniform, or of a member of one, by its name in a draft.
    pub fn setting_in(&self, draft: &Draft, name: &str) -> Option<&Setting> {
        let mut all = self.settings().iter();
        all.find(|it| draft.renamed_path(&it.name) == name)
    }

    pub fn binding(&self, stage: Stage, input: Input) -> Option<Binding> {
        (self.dialect.binding)(self, stage, input)
    }

    pub fn files(&self, fragment: &str, vertex: &str) -> [String; 2] {
        [fragment, vertex].map(|extension| format!("{}.{extension}", self.name))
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

    /// What a message calls the thing that it is drawn on.
    pub fn figure(&self) -> &'static str {
        if self.is_flat() { "sprite" } else { "mesh" }
    }

    /// Whether it gets the target's other kind of shader, which is for meshes.
    pub fn is_for_meshes(&self) -> bool {
        (self.dialect.is_for_meshes)(self)
    }

    pub fn is_tinted(&self) -> bool {
        self.draws
            .iter()
            .any(|draw| draw.tint.iter().any(|it| *it != Part::Number(1.0)))
    }

    /// Whether the port must heed a tint: the scene's, or one that a game will give its sprite.
    pub fn keeps_tint(&self) -> bool {
        self.is_tinted() || self.source.has_tint && self.dialect.has_tint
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

/// The stages of a shader on its way to another engine.
pub(crate) struct Program {
    pub fragment: Draft,
    /// `None` if the engine's own will do.
    pub vertex: Option<Draft>,
    /// The author's name for the colour that is written, if there was one.
    pub output: Option<String>,
    /// Whether it was written for 32-bit floats on every device.
    pub needs_highp: bool,
    /// Whether it goes wrong where a triangle reaches behind the eye.
    pub cannot_clip: bool,
    pub added: Vec<(String, HostValue)>,
    /// The author's operations that have been guarded.
    pub guarded: Vec<Span>,
    /// Macros that the scene file must define.
    pub defines: Vec<&'static str>,
    /// The files that go with those of the stages.
    pub others: Vec<File>,
}

impl Program {
    pub fn new(fragment: Draft, vertex: Option<Draft>) -> Self {
        Self {
            fragment,
            vertex,
            output: None,
            needs_highp: false,
            cannot_clip: false,
            added: Vec::new(),
            guarded: Vec::new(),
            defines: Vec::new(),
            others: Vec::new(),
        }
    }

    pub fn drafts(&mut self) -> impl Iterator<Item = &mut Draft> {
        std::iter::once(&mut self.fragment).chain(&mut self.vertex)
    }
}

/// Whether a target's shaders have a vertex stage.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum VertexStage {
    Never,
    /// Only to move the corners of what is flat, unless the shader is of a kind for meshes.
    Flat,
    Optional,
    Always,
}

/// One engine's writer, as a source and as a target.
pub(crate) struct Dialect {
    /// As [`Engine::name`].
    pub name: &'static str,
    /// As a source: whether its floats have 32 bits on every device.
    pub is_highp: bool,
    /// Whether its shaders are drawn on sprites that have a tint.
    pub has_tint: bool,
    /// As a source: whether a shader's own text says how it blends.
    pub states_blending: bool,
    /// As a source: what a stage's own text can use, in place of its engine's prelude and `main`.
    pub prelude: fn(&Job<'_>, Stage, &str) -> Option<String>,
    /// As a source: makes GLSL of a stage's text.
    pub read: fn(&Job<'_>, &mut Draft) -> Result<()>,
    /// As a source: its own ways to spell the pixel's place from the top, with no spaces.
    pub pixel_from_top: &'static [&'static str],
    /// A shader of its own that is best left as it is, or nearly so.
    pub keep: fn(&Job<'_>) -> Option<Program>,
    /// What it can be written in, the preferred first: each with the platforms that must accept a
    /// port, and one more that is worth a warning.
    pub languages: &'static [(Language, &'static [Platform], Option<Platform>)],
    /// Whether a constant's value may call a built-in function.
    pub folds_calls: fn(Engine) -> bool,
    /// Whether a shader can be given a texture of this kind.
    pub has_sampler: fn(Sampler) -> bool,
    /// Whether a surface can hold 32-bit floats.
    pub has_full_floats: bool,
    pub vertex_stage: VertexStage,
    /// Whether meshes need another kind of shader, and this can be one.
    pub is_for_meshes: fn(&Job<'_>) -> bool,
    /// The names that a shader cannot have, which spaces separate. A `*` stands for any ending.
    pub reserved: fn(&Job<'_>, Stage) -> &'static str,
    /// What it gives a stage for an input. Those that it lacks are made from others.
    pub binding: fn(&Job<'_>, Stage, Input) -> Option<Binding>,
    /// Runs between lifting and lowering.
    pub prepare: fn(&Job<'_>, &mut Program) -> Result<()>,
    /// Gives lowered drafts its own form.
    pub write: fn(&Job<'_>, &mut Program) -> Result<()>,
    /// The names of the files of the fragment stage and the vertex stage.
    pub file_names: fn(&Job<'_>) -> [String; 2],
}

impl Dialect {
    /// What most have in common.
    pub const BASE: Self = Self {
        name: "",
        is_highp: false,
        has_tint: false,
        states_blending: false,
        prelude: |_, _, _| None,
        read: |_, _| Ok(()),
        pixel_from_top: &[],
        keep: |_| None,
        languages: &[(Language::Modern, &[Platform::Desktop], None)],
        folds_calls: |_| true,
        has_sampler: |_| true,
        has_full_floats: true,
        vertex_stage: VertexStage::Optional,
        is_for_meshes: |_| false,
        reserved: |_, _| "",
        binding: |_, _, _| None,
        prepare: |_, _| Ok(()),
        write: |_, _| Ok(()),
        file_names: |job| job.files("frag", "vert"),
    };
}
