//! Which inputs use each text.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use shadewright_glsl::syntax::directives;
use shadewright_scene::{Options, Scene};
use shadewright_source::{Error, Files, Overlay, SourceFile};

use super::{Signature, branches};
use crate::check::Open;

/// The inputs whose meaning a repair must keep.
pub struct Users<'a> {
    pub(super) options: Options,
    inputs: Vec<Box<Open<'a>>>,
    /// By a file's real path.
    readers: HashMap<PathBuf, BTreeSet<usize>>,
    /// The repairs that were taken back, which no other user of their text need try.
    pub(super) harmful: HashSet<Signature>,
}

impl<'a> Users<'a> {
    /// None yet. Of the options, only those that can hold for a whole game are kept.
    pub fn new(options: &Options) -> Self {
        Self {
            options: Options {
                engine: options.engine,
                defines: options.defines.clone(),
                include_dirs: options.include_dirs.clone(),
                ..Options::default()
            },
            inputs: Vec::new(),
            readers: HashMap::new(),
            harmful: HashSet::new(),
        }
    }

    /// Opens an input, to see which texts it uses under any `#if`.
    pub fn add(&mut self, open: Box<Open<'a>>, files: &Overlay<'_>) {
        let opened = open(files, &self.options);
        let mut faults = opened
            .as_ref()
            .err()
            .into_iter()
            .flat_map(|it| &it.diagnostics);
        if faults.any(|fault| fault.code.leaves_unread()) {
            return;
        }
        let mut all = texts(&opened);
        let includes = |text: &SourceFile| {
            !text.is_hidden() && directives(text.code()).any(|line| line.name == "include")
        };
        if all
            .iter()
            .any(|text| includes(text) && branches::has_any(text))
        {
            let own = all.clone();
            for branch in branches::of(&own) {
                all.extend(texts(&branch.open(&*open, files, &own, &self.options)));
            }
        }
        for text in all.iter().filter(|text| !text.is_hidden()) {
            let readers = self.readers.entry(files.real_path(text.name().as_ref()));
            readers.or_default().insert(self.inputs.len());
        }
        self.inputs.push(open);
    }

    /// Those that use any of the files at these real paths.
    pub(super) fn of(&self, paths: &BTreeSet<PathBuf>) -> impl Iterator<Item = &Open<'a>> {
        let readers = paths.iter().filter_map(|path| self.readers.get(path));
        let readers = BTreeSet::from_iter(readers.flatten());
        readers.into_iter().map(|&index| &*self.inputs[index])
    }
}

/// The texts of an input's shaders, the engine's too, as far as they were read.
pub(super) fn texts(opened: &Result<Scene, Error>) -> Vec<SourceFile> {
    let sources = match opened {
        Ok(scene) => Vec::from_iter(scene.user_shaders().iter().map(|each| &each.sources)),
        Err(error) => vec![&error.sources],
    };
    let files = sources.into_iter().flat_map(|each| each.files());
    files.map(|(_, file)| file.clone()).collect()
}
