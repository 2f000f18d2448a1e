//! What each engine's module supplies. A new engine is one more module, listed in [`ALL`].

mod gamemaker;
pub(crate) mod godot;
pub(crate) mod love;
mod plain;
pub(crate) mod shadertoy;
mod three;

use std::path::Path;

use shadewright_frame::{Axes, Blend, Direction, Equation, Factor, Filter, Sampling, Size, Wrap};
use shadewright_glsl::grammar::Grammar;
use shadewright_glsl::{Profile, Stage, Tree, Version};
use shadewright_ir::{Attribute, Dimension, Shader, Uniform};
use shadewright_source::{Code, Diagnostic, Error, Files, SourceFile, Sources};

use crate::hints::ScreenCopy;
use crate::outline::{Outline, may_mention};
use crate::prelude::Prelude;
use crate::stock::DefaultShader;
use crate::{
    Build, Camera, Conventions, Engine, FlatSpace, Formula, Import, Options, Platform, Prefix,
    Role, Rules, Stages, Target,
};

/// Of two that are equally sure of a shader, the earlier has it.
pub(crate) const ALL: &[Dialect] = &[
    gamemaker::DIALECT,
    love::DIALECT,
    three::DIALECT,
    shadertoy::DIALECT,
    plain::DIALECT,
    godot::DIALECT,
];

impl Engine {
    /// Draws a scene's sprites and shapes, if it names no engine.
    pub const FOR_SPRITES: Self = Self {
        dialect: &love::DIALECT,
        release: None,
    };
    /// That of the shader which lights a scene's meshes.
    pub const FOR_MESHES: Self = Self {
        dialect: &three::DIALECT,
        release: Some(three::LEGACY),
    };
}

/// An engine's version; `None` is the newest that is known.
type Release = Option<u32>;
/// The error is a sentence for the user.
type OrWhyNot<T> = Result<T, String>;
type Chunks = fn(&str, Release) -> OrWhyNot<&'static str>;

/// One engine. Each takes from plain GLSL's what it does not say itself.
pub(crate) struct Dialect {
    pub name: &'static str,
    pub title: &'static str,
    /// See [`Engine::glossary`].
    pub glossary: &'static str,
    pub rules: Rules,
    /// See [`Engine::other_platforms`].
    pub other_platforms: &'static [Platform],
    /// The name of the sampler that reads the picture being drawn. Any others, after spaces, count
    /// only where its prelude declares them.
    pub main_sampler: &'static str,
    /// What it feeds to a user's vertex stage, by the attributes' names, which spaces separate.
    pub attributes: &'static [(&'static str, Role)],
    /// Gives roles to attributes of other names.
    pub guess_roles: fn(&[Attribute], &mut [Option<Role>]),
    pub default_shader: DefaultShader,
    /// What it sets a uniform to, if it sets it.
    pub input: fn(Release, &Uniform, &Shader) -> Option<Formula>,
    /// The release that a version names, if it has several.
    pub release: Option<fn(&str) -> OrWhyNot<Release>>,
    /// How sure it is that a shader is its own.
    pub claim: fn(&Evidence<'_>) -> Option<Confidence>,
    /// The release that a shader of its own needs.
    pub release_needed: fn(&Evidence<'_>) -> Release,
    pub grammar: fn(Release) -> Option<&'static Grammar>,
    pub conventions: fn(Release) -> Conventions,
    pub pixel_camera: fn(Size) -> Camera,
    /// Puts each text with the stage or stages that it holds.
    pub arrange: fn(Stages) -> Stages,
    pub wrap: fn(&Unit<'_>) -> Wrapping,
    /// If it reads a text itself, all stages at once.
    pub whole: Option<Whole>,
    /// See [`Engine::builds`].
    pub builds: fn(Platform, Release, &Stages) -> Vec<Build>,
    /// Whether the real engine would put its prelude ahead of this text, whatever that declares.
    pub always_declares: fn(Stage, &Outline<'_>) -> bool,
    /// Its own text for `#include <name>`.
    pub chunk: Option<Chunks>,
    /// Whether a JavaScript bundler reads its `#include`s, and so finds them as it finds scripts.
    pub is_bundled: bool,
    /// The blend mode that a shader's render modes ask for.
    pub blend: fn(Engine, &[String], Target) -> Option<Blend>,
    /// How a shader of the game that holds these texts reads what is behind it.
    pub screen: fn(Release, &dyn Files, &Stages) -> ScreenCopy,
    /// What its importer does to the picture at that path, if that is in one of its games.
    pub import: fn(&dyn Files, &Path) -> Option<Import>,
}

impl Dialect {
    /// What it feeds to each attribute of a user's vertex stage.
    pub fn roles(&self, attributes: &[Attribute]) -> Vec<Option<Role>> {
        let role = |attribute: &Attribute| {
            let mut rows = self.attributes.iter();
            let row = rows.find(|(names, _)| names.split(' ').any(|name| name == attribute.name));
            row.map(|&(_, role)| role)
        };
        let mut roles = Vec::from_iter(attributes.iter().map(role));
        (self.guess_roles)(attributes, &mut roles);
        roles
    }
}

/// What gives the verdict of an engine that reads a text itself.
#[derive(Clone, Copy)]
pub(crate) struct Whole {
    pub wrap: fn(&dyn Files, &SourceFile, Release, &Options, Build) -> Wrapping,
    /// Finds the faults that lie between a text and its project.
    pub check: fn(&dyn Files, &SourceFile, &Tree, &Sources) -> Vec<Diagnostic>,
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
pub(crate) enum Confidence {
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
    /// The file that holds it, among the game's others.
    pub file: &'a std::path::Path,
    pub files: &'a dyn Files,
    pub outline: &'a Outline<'a>,
    pub options: &'a Options,
    /// The shapes of the engine's samplers, as far as they are known.
    pub shapes: &'a [(String, Dimension)],
    /// `None` is the desktop, read leniently.
    pub build: Option<Build>,
    /// Whether the build's rules apply to the letter.
    pub strict: bool,
    pub prefix: Prefix,
}

/// What an engine puts around one stage.
#[derive(Clone, Debug)]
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
    /// See [`shadewright_glsl::Input::unrolling`].
    pub unrolling: Option<Vec<(String, usize)>>,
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
            unrolling: None,
        }
    }
}

/// The heading of a function that an engine calls.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry(pub &'static str);

impl Entry {
    fn result(self) -> &'static str {
        self.0.split(' ').next().unwrap_or_default()
    }

    pub fn name(self) -> &'static str {
        self.0.split([' ', '(']).nth(1).unwrap_or_default()
    }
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
    unbound_side: 1,
    starts_matrices_as_identity: false,
    repeats_powers_of_two: false,
    has_texture_pages: false,
    ignores_alpha: false,
    keeps_local_positions: false,
    keeps_bright_tints: false,
    quad: [0, 1, 2, 2, 1, 3],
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
        .max_by_key(|dialect| (dialect.claim)(&evidence));
    let dialect = surest.unwrap_or(&plain::DIALECT);
    Ok(Engine {
        dialect,
        release: (dialect.release_needed)(&evidence),
    })
}

/// One message for a Godot shader that is given to another engine.
pub(crate) fn refuse_godot(engine: Engine, stages: &Stages) -> Result<(), Error> {
    let is_godots = |text: &&SourceFile| {
        let first = shadewright_glsl::identifiers(text.code()).next();
        first.is_some_and(|(_, word)| word == "shader_type")
    };
    match stages.texts().find(is_godots) {
        Some(text) if engine.grammar().is_none() => {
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
    for text in stages.texts().filter(|it| may_mention(it.code(), HLSL)) {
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
