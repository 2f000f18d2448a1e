//! What each engine's module supplies, as a source and as a target. A new engine is one more
//! module, listed in [`ALL`].

mod gamemaker;
mod godot;
mod love;
mod plain;
mod shadertoy;
mod three;

use shadewright_engines::{Engine, Platform};
use shadewright_glsl::Stage;
use shadewright_glsl::tree::Sampler;
use shadewright_rewrite::{Draft, Refusal, Result};
use shadewright_scene::model::Part;
use shadewright_scene::write::File;

use crate::input::Input;
use crate::job::{Feed, Job, Language, Work};

const ALL: &[&dyn Dialect] = &[
    &gamemaker::GameMaker,
    &love::Love,
    &three::Three,
    &shadertoy::Shadertoy,
    &plain::Plain,
    &godot::Godot,
];

pub(crate) fn of(engine: Engine) -> Result<&'static dyn Dialect> {
    let found = ALL.iter().find(|dialect| dialect.name() == engine.name());
    found
        .copied()
        .ok_or_else(|| Refusal::new(format!("{} cannot be ported to or from", engine.title())))
}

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

    /// A shader of its own that is best left as it is, or nearly so.
    fn keep(&self, _job: &Job<'_>) -> Option<(Work, Written)> {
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
    fn supply(&self, job: &Job<'_>, stage: Stage, input: Input) -> Option<Supply>;

    /// Runs between lifting and lowering.
    fn prepare(&self, _job: &Job<'_>, _work: &mut Work) -> Result<()> {
        Ok(())
    }

    /// Gives lowered drafts its own form, and names their files.
    fn write(&self, job: &Job<'_>, work: &mut Work) -> Result<Written>;
}

/// The names of a port's shader files.
pub(crate) struct Written {
    pub fragment: String,
    pub vertex: Option<String>,
    pub others: Vec<File>,
}

impl Written {
    fn pair(stem: &str, fragment: &str, vertex: &str) -> Self {
        Self {
            fragment: format!("{stem}.{fragment}"),
            vertex: Some(format!("{stem}.{vertex}")),
            others: Vec::new(),
        }
    }
}

/// Where an input's value comes from.
pub(crate) enum Source {
    /// The engine declares it.
    Given,
    /// The shader declares it, with this qualifier.
    Declared(&'static str),
    /// It is a uniform that the host code sets. Its name is the first free one of several.
    Host(Feed),
    /// Its "name" is an expression.
    Formula,
}

/// How a target gives a shader an input.
pub(crate) struct Supply {
    pub name: &'static str,
    pub source: Source,
    /// How many lanes it has, if not as many as the input.
    pub width: Option<u8>,
    /// Names for the entry point's parameter that also holds it.
    pub parameter: Option<&'static str>,
    /// Whether it is declared even where nothing reads it.
    pub is_usual: bool,
    /// Its place among the declarations.
    pub order: u8,
}

impl Supply {
    fn new(name: &'static str, source: Source) -> Self {
        Self {
            name,
            source,
            width: None,
            parameter: None,
            is_usual: false,
            order: 0,
        }
    }

    fn given(name: &'static str) -> Self {
        Self::new(name, Source::Given)
    }

    fn declared(qualifier: &'static str, name: &'static str) -> Self {
        Self::new(name, Source::Declared(qualifier))
    }

    /// A uniform that is set to one of the scene's names.
    fn hosted(names: &'static str, value: &str, width: usize) -> Self {
        Self::new(
            names,
            Source::Host(Feed::Formula(vec![Part::Glsl(value.into(), width)])),
        )
    }

    fn wide(self, width: u8) -> Self {
        Self {
            width: Some(width),
            ..self
        }
    }

    fn parameter(self, names: &'static str) -> Self {
        Self {
            parameter: Some(names),
            ..self
        }
    }

    fn usual(self, order: u8) -> Self {
        Self {
            is_usual: true,
            order,
            ..self
        }
    }
}
