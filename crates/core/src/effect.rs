//! The built-in effects.

use std::path::{Path, PathBuf};

use shadewright_effects::{ALL, BLANK, SCENE_FILE};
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

    /// The least that draws in an engine such as `love`, to start from. A release after `@` is ignored.
    pub fn blank(engine: &str) -> Result<Self, Error> {
        let engine: shadewright_scene::Engine = engine.parse().map_err(Error::usage)?;
        let found = BLANK.iter().find(|it| it.name == engine.name());
        Ok(Self(found.expect("each engine has a folder in `blank`")))
    }

    /// Each file's name and contents.
    fn contents(self) -> impl Iterator<Item = (&'static str, &'static [u8])> {
        self.0.files.iter().map(|file| (file.name, file.bytes))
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
        let mut scene = SceneOptions::new().files(self.files()).open(self.name())?;
        // None of them is on the disk.
        scene.inputs = [].into();
        Ok(scene)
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
        let refusal = "it exists already; choose another folder";
        let guard = Guard::default().replacing_only(|_| false, refusal);
        self.write(folder.as_ref(), &guard)
    }

    /// As [`copy_to`](Self::copy_to), but files are replaced.
    pub fn replace_in(self, folder: impl AsRef<Path>) -> Result<PathBuf, Error> {
        self.write(folder.as_ref(), &Guard::default())
    }

    fn write(self, folder: &Path, guard: &Guard) -> Result<PathBuf, Error> {
        let files = Vec::from_iter(self.contents());
        guard.write_all(folder, &files).map_err(Error::output)?;
        Ok(folder.join(SCENE_FILE))
    }
}

impl std::fmt::Debug for Effect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Effect").field(&self.name()).finish()
    }
}
