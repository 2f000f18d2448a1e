//! Finding a shader's texts.

use std::path::Path;

use shadewright_glsl::SourceFile;

use crate::{Error, Files, read_text};

/// A shader's texts, each named by its path. The engine's own stands in for one that is missing.
#[derive(Clone, Debug, Default)]
pub struct Stages {
    /// The vertex stage.
    pub vertex: Option<SourceFile>,
    /// The fragment stage. It may hold both stages, as a LÖVE shader can.
    pub fragment: Option<SourceFile>,
    /// Read before the fragment stage, as Shadertoy's Common tab is.
    pub common: Option<SourceFile>,
}

impl Stages {
    /// Reads a shader file, a GameMaker shader folder or `FILE.lua:LINE`. Without `vertex`, the
    /// other stage is the partner beside the file, if it has one.
    pub fn load(files: &dyn Files, input: &Path, vertex: Option<&Path>) -> Result<Self, Error> {
        let read = |path: &Path| {
            read_text(files, path).map(|text| SourceFile::user(path.to_string_lossy(), text))
        };
        Ok(Self {
            vertex: vertex.map(read).transpose()?,
            fragment: Some(read(input)?),
            common: None,
        })
    }
}
