//! One file's tests, read once however many they are.

use std::path::Path;

use shadewright_inspect::picture_test::{Planned, plan};
use shadewright_project::Kind;
use shadewright_scene::{Case, Options, Scene, SceneFile};
use shadewright_source::{Files, Sources};

use crate::Error;
use crate::open::open_input;

pub(super) struct Suite<'a> {
    pub path: &'a Path,
    /// `None` for a shader's own file.
    file: Option<SceneFile>,
    pub sources: Sources,
    /// Each with its pictures.
    pub cases: Vec<(Case, Vec<Planned>)>,
}

impl<'a> Suite<'a> {
    pub fn read(files: &dyn Files, path: &'a Path) -> Result<Self, Error> {
        let file = (Kind::of(path) == Kind::Toml).then(|| SceneFile::read(files, path));
        let file = file.transpose().map_err(Error::input)?;
        let (sources, cases) = match &file {
            Some(file) => (file.sources().clone(), file.cases().map_err(Error::input)?),
            None => (Sources::new(), vec![Case::default()]),
        };
        let planned = plan(path, &cases).map_err(|clash| {
            let (sources, diagnostics) = (sources.clone(), vec![clash]);
            Error::input(shadewright_source::Error {
                sources,
                diagnostics,
            })
        })?;
        Ok(Self {
            path,
            file,
            sources,
            cases: cases.into_iter().zip(planned).collect(),
        })
    }

    pub fn open(&self, files: &dyn Files, options: &Options) -> Result<Scene, Error> {
        let opened = match &self.file {
            Some(file) => file.open(files, options),
            None => open_input(files, self.path, options),
        };
        opened.map_err(Error::input)
    }
}
