//! The built-in effects.

use std::path::{Path, PathBuf};

use shadewright_effects::{ALL, SCENE_FILE};
use shadewright_export::Guard;
use shadewright_source::{Code, Diagnostic, Overlay, Severity};

use crate::{Error, ErrorKind, Scene, SceneOptions};

/// A scene that comes with Shadewright. [`SceneOptions::open`] takes
/// its name.
#[derive(Clone, Copy)]
pub struct Effect(pub(crate) &'static shadewright_effects::Effect);

impl Effect {
    /// Every one of them.
    pub fn all() -> impl Iterator<Item = Self> {
        ALL.iter().map(Self)
    }

    /// The one of that name.
    pub fn named(name: &str) -> Result<Self, Error> {
        shadewright_effects::find(name).map(Self).ok_or_else(|| {
            let message = format!("there is no built-in effect `{name}`");
            let error = Diagnostic::new(Severity::Error, Code::UnknownEffect, message);
            Error::of(ErrorKind::Input, &Self::unknown(name, error))
        })
    }

    /// Adds the ways to find the effect that was meant.
    pub(crate) fn unknown(name: &str, diagnostic: Diagnostic) -> Diagnostic {
        let diagnostic = diagnostic.suggest(name, ALL.iter().map(|effect| effect.name));
        diagnostic.hint("`shadewright effects` lists the effects")
    }

    /// Its name, such as `lantern`.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// One line on what it shows.
    pub fn summary(self) -> &'static str {
        self.0.summary
    }

    /// Opens it, even where a file or a folder has its name.
    pub fn open(self) -> Result<Scene, Error> {
        SceneOptions::new()
            .files(Overlay::default())
            .open(self.name())
    }

    /// Its files, in a folder of its name.
    pub(crate) fn files(self) -> Overlay<'static> {
        let mut files = Overlay::default();
        for file in self.0.files {
            files.insert(Path::new(self.name()).join(file.name), file.bytes);
        }
        files
    }

    /// Writes a working copy into `folder`, which is made if need be, and gives the path of its
    /// scene file. If any of its files is there already, none is written.
    pub fn copy_to(self, folder: impl AsRef<Path>) -> Result<PathBuf, Error> {
        let folder = folder.as_ref();
        let files: Vec<_> = self
            .0
            .files
            .iter()
            .map(|file| (file.name, file.bytes))
            .collect();
        let refusal = "it exists already; choose another folder";
        let guard = Guard::default().replacing_only(|_| false, refusal);
        guard.write_all(folder, &files).map_err(Error::output)?;
        Ok(folder.join(SCENE_FILE))
    }
}

impl std::fmt::Debug for Effect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Effect").field(&self.name()).finish()
    }
}
