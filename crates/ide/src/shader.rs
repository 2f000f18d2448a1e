//! One shader, analysed, with the way back from its texts to the editor's files.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use shadewright_engines::{Engine, LightCounts, Options, Reading, Role, Stages};
use shadewright_glsl::grammar::ShaderType;
use shadewright_glsl::{Version, identifiers};
use shadewright_source::{FileId, Files};

use crate::Workspace;
use crate::runs::Runs;
use crate::view::{Index, View};

/// How much of a shader is known, and so how far its errors can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Whole,
    /// It has no entry point, or nothing that uses it is known.
    Part,
    /// The running game fills some of it in.
    Template,
}

/// All that it takes to read a shader.
#[derive(Clone)]
pub(crate) struct Recipe {
    pub input: PathBuf,
    /// One that sets the input up.
    pub scene: Option<PathBuf>,
    pub stages: Stages,
    /// `None` leaves it to the texts.
    pub engine: Option<Engine>,
    pub options: Options,
    pub standing: Standing,
}

impl Recipe {
    /// As `check` takes a shader of which it knows no more.
    pub fn new(input: PathBuf, stages: Stages, standing: Standing) -> Self {
        let options = Options {
            lights: LightCounts {
                directional: 1,
                point: 1,
            },
            guess_varying: Some(|_, _| Role::Uv),
            ..Options::default()
        };
        Self {
            input,
            scene: None,
            stages,
            engine: None,
            options,
            standing,
        }
    }

    /// What a command opens, to draw it as it is read here.
    pub fn drawn_by(&self) -> &PathBuf {
        self.scene.as_ref().unwrap_or(&self.input)
    }

    pub fn read(&self, files: &dyn Files) -> Reading {
        let engine = self.engine.unwrap_or_else(|| {
            // A text in another language is told so among its errors.
            Engine::recognise_among(files, &self.stages).unwrap_or(Engine::FOR_SPRITES)
        });
        let has_main = self.standing == Standing::Whole;
        engine.read(files, &self.stages, self.options.clone(), has_main)
    }
}

pub(crate) struct Shader {
    pub recipe: Recipe,
    pub reading: Reading,
    /// What follows its `shader_type`, if its engine has such.
    pub kind: Option<&'static ShaderType>,
    /// Of the user's texts.
    pub runs: FxHashMap<FileId, Runs>,
    /// One for each of the reading's stages.
    pub indexes: Vec<OnceLock<Index>>,
    version: OnceLock<Option<Version>>,
}

impl Shader {
    pub fn new(workspace: &Workspace<'_>, recipe: Recipe) -> Self {
        let reading = recipe.read(workspace.files());
        let own = reading.sources.files().filter(|it| !it.1.is_hidden());
        let kind = reading.engine.grammar().and_then(|grammar| {
            let words = reading.stages.texts().flat_map(|it| identifiers(it.code()));
            let name = words
                .map(|it| it.1)
                .skip_while(|it| *it != "shader_type")
                .nth(1);
            let named = grammar.shader_types.iter().find(|it| Some(it.name) == name);
            named.or(grammar.shader_types.first())
        });
        Self {
            runs: own
                .map(|(id, text)| (id, Runs::of(workspace, text)))
                .collect(),
            indexes: reading.read.iter().map(|_| OnceLock::new()).collect(),
            version: OnceLock::new(),
            kind,
            recipe,
            reading,
        }
    }

    /// Each of the user's texts in each stage that reads it, the fragment stage first.
    pub fn views(&self) -> impl Iterator<Item = View<'_>> {
        let stages = self.reading.read.iter().enumerate().rev();
        stages.flat_map(move |(stage, read)| {
            read.files.iter().filter_map(move |&file| {
                let (shader, runs) = (self, self.runs.get(&file)?);
                Some(View {
                    shader,
                    stage,
                    file,
                    runs,
                })
            })
        })
    }

    pub fn reads(&self, path: &Path) -> bool {
        self.runs.values().any(|it| it.is_in(path))
    }

    /// The version of GLSL that it is held to, unless any will do.
    pub fn version(&self) -> Option<Version> {
        *self.version.get_or_init(|| self.reading.version())
    }
}
