//! What each engine's module supplies. A new engine is one more module, listed in [`ALL`].

mod gamemaker;
pub(crate) mod godot;
pub(crate) mod love;
mod plain;
mod shadertoy;
mod three;

use glam::Mat4;
use shadewright_frame::{Axes, Blend, Direction, Equation, Factor, Filter, Sampling, Size, Wrap};
use shadewright_glsl::grammar::Grammar;
use shadewright_glsl::{Profile, Stage, Version};
use shadewright_ir::{Attribute, Dimension, Shader, Uniform};
use shadewright_source::{Code, Error, Files, SourceFile};

use crate::outline::Outline;
use crate::prelude::Prelude;
use crate::situation::extent;
use crate::stock::Stock;
use crate::{
    Build, Camera, Conventions, Engine, FlatSpace, Formula, Options, Platform, Role, Rules, Stages,
    Target,
};

/// Of two that are equally sure of a shader, the earlier has it.
pub(crate) const ALL: &[&dyn Dialect] = &[
    &gamemaker::GameMaker,
    &love::Love,
    &three::Three,
    &shadertoy::Shadertoy,
    &plain::Plain,
    &godot::Godot,
];

pub(crate) trait Dialect: Sync {
    fn name(&self) -> &'static str;

    fn title(&self) -> &'static str;

    /// The release that a version names; `None` for the newest.
    fn release(&self, _version: &str) -> Result<Option<u32>, String> {
        Err(format!("`{}` takes no version", self.name()))
    }

    fn rules(&self) -> &'static Rules;

    /// See [`Engine::grammar`].
    fn grammar(&self, _release: Option<u32>) -> Option<&'static Grammar> {
        None
    }

    /// How sure it is that a shader is its own.
    fn claim(&self, evidence: &Evidence<'_>) -> Option<Claim>;

    /// The release that a shader of its own needs, if the newest will not do.
    fn release_needed(&self, _evidence: &Evidence<'_>) -> Option<u32> {
        None
    }

    fn conventions(&self, release: Option<u32>) -> Conventions;

    fn pixel_camera(&self, size: Size) -> Camera {
        let size = extent(size);
        let projection = Mat4::orthographic_rh_gl(0.0, size.x, size.y, 0.0, -10.0, 10.0);
        Camera {
            view: Mat4::IDENTITY,
            projection,
        }
    }

    /// Puts each text with the stage or stages that it holds.
    fn arrange(&self, stages: Stages) -> Stages {
        stages
    }

    fn wrap(&self, unit: &Unit<'_>) -> Wrapping;

    /// See [`Engine::builds`].
    fn builds(&self, _platform: Platform, _release: Option<u32>, _stages: &Stages) -> Vec<Build> {
        Vec::new()
    }

    /// See [`Engine::other_platforms`].
    fn other_platforms(&self) -> &'static [Platform] {
        &Platform::ALL[1..]
    }

    /// Whether the real engine would put its prelude ahead of this text, whatever that declares.
    fn always_declares(&self, _stage: Stage, _outline: &Outline<'_>) -> bool {
        false
    }

    /// Its own text for `#include <name>`, or why it has none.
    fn chunk(&self, _name: &str, _release: Option<u32>) -> Option<Result<&'static str, String>> {
        None
    }

    /// The blend mode that a shader's render modes ask for.
    fn blend(&self, _engine: Engine, _render_modes: &[String], _target: Target) -> Option<Blend> {
        None
    }

    fn stock(&self) -> Stock;

    /// A fragment stage, as a user would write it, that draws the picture times the colour.
    fn stock_fragment(&self) -> &'static str;

    /// The name of the sampler that reads the picture being drawn.
    fn main_sampler(&self) -> &'static str;

    /// What it feeds to each attribute of a user's vertex stage.
    fn roles(&self, attributes: &[Attribute]) -> Vec<Option<Role>>;

    /// What it sets a uniform to, if it sets it.
    fn built_in(&self, engine: Engine, uniform: &Uniform, shader: &Shader) -> Option<Formula>;
}

/// What an engine is recognised by.
pub(crate) struct Evidence<'a> {
    /// Of all stages together.
    pub all: Outline<'a>,
    /// Of the vertex stage alone.
    pub vertex: Outline<'a>,
    pub stages: &'a Stages,
    /// What lies around the shader.
    pub files: Option<&'a dyn Files>,
}

/// The grounds on which an engine takes a shader for its own, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Claim {
    /// Nothing else wants it.
    Default,
    /// A name or an extension that others use too.
    Habit,
    /// A name that its users seldom share with others.
    Convention,
    /// The shader relies on something that this engine supplies.
    Dependence,
    /// The shader has no entry point but this engine's.
    EntryPoint,
    /// The shader says so.
    Statement,
}

/// One stage of a user's shader.
pub(crate) struct Unit<'a> {
    pub stage: Stage,
    pub release: Option<u32>,
    pub code: &'a str,
    pub outline: &'a Outline<'a>,
    pub options: &'a Options,
    /// The shapes of the engine's samplers, as far as they are known.
    pub shapes: &'a [(String, Dimension)],
    /// `None` is the desktop, read leniently.
    pub build: Option<Build>,
    /// Whether the build's rules apply to the letter.
    pub strict: bool,
}

/// What an engine puts around one stage.
pub(crate) struct Wrapping {
    pub profile: Profile,
    pub prelude: Prelude,
    pub epilogue: String,
    /// What the epilogue calls.
    pub entry: Option<Entry>,
    /// Names that spaces separate, with the hint for using one that is not declared.
    pub advice: &'static [(&'static str, &'static str)],
    /// The prelude's samplers whose shape is left to their use.
    pub open_samplers: Vec<&'static str>,
}

impl Wrapping {
    /// Only a prelude, for a text that has its own `main`.
    fn new(version: Version, prelude: Prelude) -> Self {
        Self {
            profile: Profile::lenient(version),
            prelude,
            epilogue: String::new(),
            entry: None,
            advice: &[],
            open_samplers: Vec::new(),
        }
    }
}

/// A function that an engine calls.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub name: &'static str,
    pub signature: &'static str,
}

/// Straight alpha over what is there.
const OVER: Blend = Blend {
    colour: Equation::add(Factor::SourceAlpha, Factor::OneMinusSourceAlpha),
    alpha: Equation::add(Factor::One, Factor::OneMinusSourceAlpha),
};

/// What the engines that draw straight through OpenGL have in common.
const OPENGL: Conventions = Conventions {
    screen_axes: Axes::OPENGL,
    surface_axes: Axes::OPENGL,
    flat_space: FlatSpace::Clip,
    image_sampling: clamped(Filter::Linear, Direction::Up),
    surface_sampling: clamped(Filter::Linear, Direction::Up),
    unbound: [0, 0, 0, 255],
    repeats_powers_of_two: false,
    ignores_alpha: false,
    keeps_local_positions: false,
    blend_modes: &[("none", Blend::REPLACE), ("alpha", OVER)],
    buffers: None,
};

const fn clamped(filter: Filter, v: Direction) -> Sampling {
    Sampling {
        filter,
        wrap: Wrap::Clamp,
        v,
    }
}

/// Gives each attribute the role that is listed with its name.
fn roles_by_name(attributes: &[Attribute], table: &[(&str, Role)]) -> Vec<Option<Role>> {
    let role = |attribute: &Attribute| {
        let row = table
            .iter()
            .find(|(names, _)| names.split(' ').any(|name| name == attribute.name));
        row.map(|&(_, role)| role)
    };
    attributes.iter().map(role).collect()
}

pub(crate) fn recognise(stages: &Stages, files: Option<&dyn Files>) -> Result<Engine, Error> {
    refuse_other_languages(stages)?;
    let evidence = Evidence {
        all: Outline::of(stages.texts().map(SourceFile::code)),
        vertex: Outline::of(stages.vertex.iter().map(SourceFile::code)),
        stages,
        files,
    };
    let surest = ALL
        .iter()
        .rev()
        .max_by_key(|dialect| dialect.claim(&evidence));
    let dialect = surest.copied().unwrap_or(&plain::Plain);
    Ok(Engine {
        dialect,
        release: dialect.release_needed(&evidence),
    })
}

/// One message for a Godot shader that is given to another engine.
pub(crate) fn refuse_godot(engine: Engine, stages: &Stages) -> Result<(), Error> {
    let is_godots = |text: &&SourceFile| {
        let first = shadewright_glsl::identifiers(text.code()).next();
        first.is_some_and(|(_, word)| word == "shader_type")
    };
    match stages.texts().find(is_godots) {
        Some(text) if engine.name() != godot::Godot.name() => {
            let message = format!(
                "{} is a Godot shader, which {} cannot read",
                text.name(),
                engine.title()
            );
            Err(Error::new(Code::WrongEngine, message).hint("its engine is `godot`"))
        }
        _ => Ok(()),
    }
}

/// One message for a text that is not GLSL, in place of an error on every line.
pub(crate) fn refuse_other_languages(stages: &Stages) -> Result<(), Error> {
    const HLSL: &str =
        "SV_TARGET SV_Target SV_POSITION SV_Position cbuffer CGPROGRAM HLSLPROGRAM TEXCOORD0";
    for text in stages.texts() {
        let outline = Outline::of([text.code()]);
        let is_glsl = outline.mentions_any("vec4 gl_FragColor gl_Position");
        if is_glsl || !outline.mentions_any(HLSL) {
            continue;
        }
        let message = format!("{} is written in HLSL, which is not supported", text.name());
        let titles: Vec<_> = Engine::all().map(Engine::title).collect();
        return Err(Error::new(Code::Unsupported, message).hint(format!(
            "the supported kinds of shader are {}",
            titles.join(", ")
        )));
    }
    Ok(())
}
