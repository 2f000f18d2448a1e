//! From texts to a linked shader.

use std::path::PathBuf;
use std::sync::Arc;

use shadewright_frame::Image;
use shadewright_glsl::{self as glsl, Stage};
use shadewright_ir::{Component, Dimension, Shader, Shape};
use shadewright_source::{Diagnostic, Error, FileId, Files, SourceFile, Sources};

use crate::hints::ScreenCopy;
use crate::unit::Compiler;
use crate::{Engine, Formula, LightCounts, Platform, Situation, Stages, dialect, stock};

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
    /// Whose macros and default precisions the shader gets. The rules stay lenient.
    pub platform: Platform,
    /// See [`glsl::Input::assumed`].
    pub assumed: Vec<(String, bool)>,
    /// Whether a scene file says what it is drawn on, so that a shader for meshes alone can be drawn.
    pub may_be_on_mesh: bool,
}

/// A linked shader, with all that it came from.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// Whose rules it follows.
    pub engine: Engine,
    /// The user's texts.
    pub stages: Stages,
    /// What it was compiled with.
    pub options: Options,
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
    /// One for each of the shader's uniforms.
    built_ins: Vec<Option<Formula>>,
    /// What each sampler reads when nothing is bound to it.
    pub unbound: Vec<Arc<Image>>,
    pub(crate) screen: ScreenCopy,
}

/// One text, as far as it can be understood.
#[derive(Clone, Debug)]
pub struct Analysed {
    /// Its tree, scopes and diagnostics, with the engine's names declared.
    pub analysis: glsl::Analysis,
    /// What spans point into.
    pub sources: Sources,
    /// The text itself.
    pub file: FileId,
}

impl Engine {
    /// Reads any text as one stage, however unfinished it is. It needs no entry point.
    pub fn analyse(
        self,
        files: &dyn Files,
        text: &SourceFile,
        stage: Stage,
        options: &Options,
    ) -> Analysed {
        let reading = Compiler::new(self, files, options).read(stage, &[text], false);
        Analysed {
            analysis: reading.analysis,
            sources: reading.sources,
            file: reading.pieces[1],
        }
    }

    /// Compiles and links a shader. With no stages at all it gives the engine's default shader,
    /// which draws the picture times the colour.
    pub fn compile(
        self,
        files: &dyn Files,
        stages: &Stages,
        options: &Options,
    ) -> Result<Compiled, Error> {
        dialect::refuse_other_languages(stages)?;
        dialect::refuse_godot(self, stages)?;
        let stages = (self.dialect.arrange)(stages.clone());
        let mut compiler = Compiler::new(self, files, options).behind(stages.prefix);
        if options.platform != Platform::Desktop {
            compiler = compiler.lenient(self.builds(&stages, options.platform).pop());
        }
        let own_fragment = SourceFile::hidden(
            "the engine's fragment stage",
            self.dialect.default_shader.fragment,
        );
        let texts: Vec<_> = stages
            .common
            .iter()
            .chain([stages.fragment.as_ref().unwrap_or(&own_fragment)])
            .collect();
        let vertex = stages
            .vertex
            .as_ref()
            .map(|text| compiler.stage(Stage::Vertex, &[text]));
        let fragment = compiler.stage(Stage::Fragment, &texts);
        let (vertex, guessed_varyings) = match (vertex, &fragment) {
            (None, Some(fragment)) => {
                let (text, guessed) = stock::vertex(self, fragment, options);
                (compiler.generated_vertex(text, fragment.version), guessed)
            }
            (vertex, _) => (vertex.flatten(), Vec::new()),
        };
        let (Some(vertex), Some(fragment)) = (vertex, fragment) else {
            return Err(compiler.into_error(&stages));
        };
        let Some(shader) = compiler.link(&vertex, &fragment) else {
            return Err(compiler.into_error(&stages));
        };
        let (sources, warnings) = compiler.finish();
        let roles = match stages.vertex {
            Some(_) => self.dialect.roles(&shader.attributes),
            None => shader
                .attributes
                .iter()
                .map(|attribute| stock::role(&attribute.name))
                .collect(),
        };
        let built_in = |uniform| (self.dialect.input)(self.release, uniform, &shader);
        let mut compiled = Compiled {
            engine: self,
            screen: (self.dialect.screen)(self.release, files, &stages),
            stages,
            options: options.clone(),
            vertex,
            fragment,
            warnings,
            roles,
            main_sampler: self.main_sampler(&shader, &sources),
            guessed_varyings,
            built_ins: shader.uniforms.iter().map(built_in).collect(),
            shader: Arc::new(shader),
            sources,
            unbound: Vec::new(),
        };
        let samplers = 0..compiled.shader.samplers.len();
        compiled.unbound = samplers.map(|at| compiled.default_texture(at)).collect();
        Ok(compiled)
    }

    fn main_sampler(self, shader: &Shader, sources: &Sources) -> Option<usize> {
        let samplers = || shader.samplers.iter();
        let named = (self.dialect.main_sampler.split(' ').enumerate()).find_map(|(at, name)| {
            samplers().position(|it| it.name == name && (at == 0 || sources.is_hidden(it.span)))
        });
        named.or_else(|| samplers().position(|sampler| !sources.is_hidden(sampler.span)))
    }
}

impl Compiled {
    /// Whether the user's vertex stage gets a 2D thing's own pixels, with its place in a matrix.
    pub fn sees_local_positions(&self) -> bool {
        self.engine.conventions().keeps_local_positions && self.stages.vertex.is_some()
    }

    /// Whether the engine itself sets the uniform at that index.
    pub fn is_built_in(&self, uniform: usize) -> bool {
        self.formula(uniform).is_some()
    }

    /// What the engine sets the uniform at that index to.
    pub fn formula(&self, uniform: usize) -> Option<&Formula> {
        self.built_ins.get(uniform)?.as_ref()
    }

    /// The words of all uniforms: what the engine sets, else the initialiser, else 0.
    pub fn uniform_words(&self, situation: &Situation) -> Vec<u32> {
        let mut all = vec![0; self.shader.uniform_words as usize];
        let uniforms = self.shader.uniforms.iter().zip(&self.built_ins);
        for (index, (uniform, built_in)) in uniforms.enumerate() {
            let words = &mut all[uniform.words()];
            match (built_in, &uniform.initial) {
                (Some(formula), _) if uniform.used || !self.sources.is_hidden(uniform.span) => {
                    for (word, number) in words
                        .iter_mut()
                        .zip(formula.numbers(self.engine, situation))
                    {
                        *word = match uniform.shape.component {
                            Component::Bool => u32::from(number != 0.0),
                            Component::Int | Component::Uint => number as i32 as u32,
                            Component::Float => number.to_bits(),
                        };
                    }
                }
                (_, Some(initial)) => words.copy_from_slice(initial),
                _ if uniform.shape.columns > 1
                    && self.engine.conventions().starts_matrices_as_identity =>
                {
                    for matrix in words.chunks_mut(uniform.shape.words() as usize) {
                        let diagonal = matrix.iter_mut().step_by(uniform.shape.rows as usize + 1);
                        diagonal.for_each(|word| *word = 1.0_f32.to_bits());
                    }
                }
                // An unset colour is opaque black.
                _ if words.len() == 4
                    && self.uniform_hint(index).is_some_and(|it| it.is_colour) =>
                {
                    words[3] = 1.0_f32.to_bits();
                }
                _ => {}
            }
        }
        all
    }
}
