//! What a scene feeds its shaders, for people to read.

use std::sync::Arc;

use shadewright_engines::Engine;
use shadewright_frame::{Sampling, Size};
use shadewright_glsl::tree::Hints;
use shadewright_source::{Error, SourceFile};

use crate::build::{Builder, State};
use crate::error::placed;
use crate::model::{Material, Source};
use crate::numbers::type_name;
use crate::{ControlKind, Moment, Scene};

/// Where a uniform's value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// The engine sets it.
    Engine,
    /// `--set`.
    Set,
    /// The scene file.
    Scene,
    /// A file of its game.
    Game,
    /// Its declaration.
    Initialiser,
    /// A comment after its declaration.
    Comment,
    /// Its name and type.
    Guess,
    /// Nothing, so it is 0.
    Unset,
    /// A search for a picture that shows the effect.
    Chosen,
}

impl Origin {
    /// Whether a scene or a game gives the value, from outside the shader.
    pub fn is_given(self) -> bool {
        matches!(self, Self::Scene | Self::Game)
    }

    /// One lower-case word.
    pub fn name(self) -> &'static str {
        [
            "engine",
            "set",
            "scene",
            "game",
            "initialiser",
            "comment",
            "guess",
            "unset",
            "chosen",
        ][self as usize]
    }
}

/// A shader as one draw uses it.
#[derive(Clone, Debug, PartialEq)]
pub struct ShaderInfo {
    /// The name of the surface that it draws on.
    pub surface: String,
    /// Whose rules it follows.
    pub engine: Engine,
    /// The vertex stage's file; `None` for the engine's own.
    pub vertex: Option<String>,
    /// The fragment stage's file; `None` for the engine's own.
    pub fragment: Option<String>,
    /// The uniforms that it declares or uses.
    pub uniforms: Vec<UniformInfo>,
    /// The samplers that it declares or uses.
    pub textures: Vec<TextureInfo>,
}

/// A uniform, and what it holds.
#[derive(Clone, Debug, PartialEq)]
pub struct UniformInfo {
    /// What `--set` calls it.
    pub name: String,
    /// Such as `vec3[8]`.
    pub type_name: String,
    /// Its numbers, for the draw's first copy.
    pub value: Vec<f64>,
    /// Where they came from.
    pub origin: Origin,
    /// The file and line, if that is its game.
    pub place: Option<(String, u32)>,
    /// The ends of its slider.
    pub range: Option<[f64; 2]>,
    /// How far its slider moves at a time, if its hints say.
    pub step: Option<f64>,
    /// What its numbers mean, if its hints say.
    pub kind: Option<ControlKind>,
    /// The heading that its shader puts it under.
    pub group: Option<String>,
    /// Whether it was guessed to follow the clock, the pointer or a size.
    pub is_automatic: bool,
    /// Whether the code mentions it.
    pub used: bool,
}

/// A sampler, and what it reads.
#[derive(Clone, Debug, PartialEq)]
pub struct TextureInfo {
    /// What `--texture` calls it.
    pub name: String,
    /// A file, a surface or a built-in picture; `None` if nothing is bound.
    pub picture: Option<String>,
    /// That picture's size.
    pub size: Option<Size>,
    /// How it is read.
    pub sampling: Sampling,
    /// The file and line, if its game gives that picture.
    pub place: Option<(String, u32)>,
}

impl Scene {
    /// Each of the user's shaders, as its first draw on each surface has it at that moment.
    pub fn info(&self, moment: &Moment) -> Result<Vec<ShaderInfo>, Error> {
        let describe_all = || {
            let mut builder = Builder::new(self, moment)?;
            let mut all = Vec::new();
            for pass in &self.passes {
                builder.begin_pass(pass)?;
                let surface = &self.surfaces[pass.targets[pass.targets.len() - 1].0 as usize].name;
                let mut seen = Vec::new();
                for draw in &pass.draws {
                    let compiled = &draw.material.compiled;
                    if draw.material.is_users() && !seen.contains(&Arc::as_ptr(compiled)) {
                        seen.push(Arc::as_ptr(compiled));
                        let state = builder.first_state(draw)?;
                        all.push(describe(surface, &draw.material, &state, &builder));
                    }
                }
            }
            Ok(all)
        };
        describe_all().map_err(|error| placed(&self.sources, error))
    }
}

fn range(hints: &Hints) -> Option<[f64; 2]> {
    let values = || hints.choices.iter().map(|choice| choice.1);
    hints
        .range
        .or_else(|| Some([values().min()?, values().max()?].map(f64::from)))
}

/// A choice is a place in its list, so it cannot be any other number than those.
fn kind(hints: &Hints, numbers: &[f64]) -> Option<ControlKind> {
    let (names, values): (Vec<_>, Vec<_>) = hints.choices.iter().cloned().unzip();
    let is_listed = matches!(*numbers, [value] if (0.0..names.len() as f64).contains(&value));
    let are_places = is_listed && values.into_iter().eq(0..names.len() as i32);
    let colour = hints.is_colour.then_some(ControlKind::Colour);
    colour.or(are_places.then_some(ControlKind::Choice(names)))
}

fn describe(
    surface: &str,
    material: &Material,
    state: &State,
    builder: &Builder<'_>,
) -> ShaderInfo {
    let compiled = &material.compiled;
    let listed = |used: bool, span| used || !compiled.sources.is_hidden(span);
    let place = |name| (material.place_of(name)).map(|it| (it.file.name().into(), it.line()));
    let uniforms = compiled.shader.uniforms.iter().enumerate();
    let uniforms = uniforms
        .filter(|(_, uniform)| listed(uniform.used, uniform.span))
        .map(|(index, uniform)| {
            let bindings = || material.bindings_of(index);
            let value = material.numbers(index, &state.uniforms);
            let hints = compiled.uniform_hint(index);
            let slider = material.sliders.iter().find(|it| it.name == uniform.name);
            UniformInfo {
                name: uniform.name.clone(),
                type_name: type_name(uniform.shape, uniform.array_len),
                origin: material.origin(index),
                place: place(&uniform.name).filter(|_| material.origin(index) == Origin::Game),
                range: hints
                    .and_then(range)
                    .or(bindings().find_map(|binding| binding.range)),
                step: hints.and_then(|hints| hints.step).or_else(|| slider?.step),
                kind: hints
                    .and_then(|hints| kind(hints, &value))
                    .or_else(|| slider?.is_colour.then_some(ControlKind::Colour)),
                group: compiled.uniform_group(&uniform.name).map(String::from),
                value,
                is_automatic: (bindings().next()).is_some_and(
                    |it| matches!(&it.source, Source::Formula(it) if !it.is_constant()),
                ),
                used: uniform.used,
            }
        });
    let samplers = compiled
        .shader
        .samplers
        .iter()
        .zip(&material.textures)
        .zip(&state.textures);
    let textures = samplers
        .filter(|((sampler, _), _)| listed(sampler.used, sampler.span))
        .map(|((sampler, picture), texture)| TextureInfo {
            name: sampler.name.clone(),
            picture: picture.as_ref().map(|picture| picture.label.clone()),
            size: picture
                .as_ref()
                .map(|picture| builder.size_of(&picture.source)),
            sampling: texture.sampling,
            place: place(&sampler.name),
        });
    let name = |stage: &Option<SourceFile>| stage.as_ref().map(|file| file.name().to_owned());
    ShaderInfo {
        surface: surface.into(),
        engine: compiled.engine,
        vertex: name(&compiled.stages.vertex),
        fragment: name(&compiled.stages.fragment),
        uniforms: uniforms.collect(),
        textures: textures.collect(),
    }
}
