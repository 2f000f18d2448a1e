//! Writing references and a report's pictures, but over nothing that any scene of the run reads.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_export::{Guard, make_folder};
use shadewright_scene::{self as scene, Case, SceneFile};

use super::suite::Suite;
use crate::files::Recording;
use crate::open::open_input;
use crate::{Error, OutputFile, Picture, SceneOptions};

pub(super) struct Writer<'a> {
    scenes: &'a [PathBuf],
    options: &'a SceneOptions,
    /// Made when a file is first in the way, since that opens every scene.
    guards: OnceCell<[Guard; 2]>,
    idle: Guard,
}

/// What a picture is written as.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Reference,
    /// It spares the references too.
    Report,
}

impl<'a> Writer<'a> {
    pub fn new(scenes: &'a [PathBuf], options: &'a SceneOptions) -> Self {
        Self {
            scenes,
            options,
            guards: OnceCell::new(),
            idle: Guard::default(),
        }
    }

    pub fn write(&self, picture: &Picture, path: &Path, role: Role) -> Result<(), Error> {
        make_folder(path.parent().unwrap_or(Path::new(""))).map_err(Error::output)?;
        picture.write(&OutputFile::named(path), self.guard(path, role))
    }

    pub fn guard(&self, path: &Path, role: Role) -> &Guard {
        match path.exists() {
            true => &self.guards.get_or_init(|| self.survey())[role as usize],
            false => &self.idle,
        }
    }

    /// It takes in the scenes that are broken or left out by a filter, and the pictures that an
    /// option stands in for.
    fn survey(&self) -> [Guard; 2] {
        let (files, mut references) = (Recording::over(self.options.tree()), Vec::new());
        // A project of its own, since what an earlier one read would go unrecorded.
        let given = (self.options.checked().unwrap_or_default()).sharing(&Arc::default());
        let plain = scene::Options {
            image: None,
            textures: Vec::new(),
            ..given.clone()
        };
        let mut inputs = Vec::new();
        for path in self.scenes {
            inputs.append(&mut SceneFile::names_in(&files, path));
            // Here and below, its test reports the error.
            let Ok(suite) = Suite::read(&files, path) else {
                let _ = open_input(&files, path, &plain);
                continue;
            };
            let pictures = suite.cases.iter().flat_map(|(_, pictures)| pictures);
            references.extend(pictures.flat_map(|it| it.reference.clone()));
            // Beyond the files that cases name, only these decide what is read.
            let mut seen = HashSet::new();
            let cases = suite.cases.iter().map(|(case, _)| case);
            let each = cases.flat_map(|case| [(case, case.options(&given)), (case, plain.clone())]);
            for (case, options) in each.chain([(&Case::default(), plain.clone())]) {
                let is_plain = options.image.is_none() && options.textures.is_empty();
                let reading = (options.defines.clone(), options.platform.name(), is_plain);
                if seen.insert((case.input.clone(), reading)) {
                    let _ = suite.open(&files, case, &options);
                }
            }
        }
        inputs.append(&mut files.into_paths());
        [
            Guard::sparing(&inputs),
            Guard::sparing(inputs.iter().chain(&references)),
        ]
    }
}
