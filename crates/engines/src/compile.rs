//! From texts to a linked shader.
#![allow(dead_code)]

use std::path::PathBuf;
use std::sync::Arc;

use shadewright_glsl::{self as glsl, Diagnostic, Sources};
use shadewright_ir::{Dimension, Shader, Shape};

use crate::{Engine, Error, Files, LightCounts, Situation, Stages};

/// What a mesh has for an attribute or a varying to carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// The position in object space.
    Position,
    /// The texture coordinate.
    Uv,
    /// The colour and alpha that the thing is drawn with.
    Colour,
    /// The normal in object space.
    Normal,
    /// The tangent in object space.
    Tangent,
    /// 1 in every component.
    One,
}

/// What a compilation depends on besides its texts.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Macros, as names and replacements.
    pub defines: Vec<(String, String)>,
    /// Searched for an `#include` after the including file's own folder.
    pub include_dirs: Vec<PathBuf>,
    /// For engines that compile the number of lights into the shader.
    pub lights: LightCounts,
    /// The shapes of samplers that the engine declares, by name. Others are inferred from use.
    pub dimensions: Vec<(String, Dimension)>,
    /// What the engine's own vertex stage puts in a varying that the engine does not know.
    /// Without it, such a varying is 0.
    pub guess_varying: Option<fn(&str, Shape) -> Role>,
}

/// A linked shader, with all that it came from.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// Whose rules it follows.
    pub engine: Engine,
    /// The user's texts.
    pub stages: Stages,
    /// What spans point into.
    pub sources: Sources,
    /// The vertex stage's typed tree.
    pub vertex: glsl::Shader,
    /// The fragment stage's typed tree.
    pub fragment: glsl::Shader,
    /// What a back end runs.
    pub shader: Arc<Shader>,
    /// Warnings and notes.
    pub warnings: Vec<Diagnostic>,
    /// What the engine feeds to each of the shader's attributes; `None` for the game's own.
    pub roles: Vec<Option<Role>>,
    /// Which of the shader's samplers reads the picture that is being drawn.
    pub main_sampler: Option<usize>,
    /// The varyings that [`Options::guess_varying`] fed.
    pub guessed_varyings: Vec<(String, Role)>,
}

impl Engine {
    /// Compiles and links a shader. With no stages at all it gives the engine's default shader,
    /// which draws the picture times the colour.
    pub fn compile(
        self,
        _files: &dyn Files,
        _stages: &Stages,
        _options: &Options,
    ) -> Result<Compiled, Error> {
        Err(Error::new("unsupported", "shaders cannot be compiled yet").hint(self.title()))
    }
}

impl Compiled {
    /// Whether the engine itself sets the uniform at that index.
    pub fn is_built_in(&self, _uniform: usize) -> bool {
        false
    }

    /// The words of all uniforms: what the engine sets, else the initialiser, else 0.
    pub fn uniform_words(&self, _situation: &Situation) -> Vec<u32> {
        vec![0; self.shader.uniform_words as usize]
    }
}
