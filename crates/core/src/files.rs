//! The trees that scenes are read from.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use shadewright_source::{Disk, Files};

/// The disk, remembering what was read so that no output replaces it.
pub(crate) struct RecordingDisk<'a> {
    disk: &'a dyn Files,
    read: Mutex<Vec<PathBuf>>,
}

impl<'a> RecordingDisk<'a> {
    pub fn over(disk: &'a dyn Files) -> Self {
        let read = Mutex::default();
        Self { disk, read }
    }

    pub fn into_paths(self) -> Vec<PathBuf> {
        self.read
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for RecordingDisk<'_> {
    fn default() -> Self {
        Self::over(&Disk)
    }
}

impl Files for RecordingDisk<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let file = self.disk.open(path)?;
        self.read
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(std::path::absolute(path)?);
        Ok(file)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.disk.list(folder)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        self.disk.real_path(path)
    }
}

/// A built-in effect's files, in a folder of its name.
pub(crate) struct EffectFolder(pub &'static shadewright_effects::Effect);

impl EffectFolder {
    pub fn path(&self, file: &str) -> PathBuf {
        Path::new(self.0.name).join(file)
    }
}

impl Files for EffectFolder {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let file = self
            .0
            .files
            .iter()
            .find(|file| self.path(file.name) == path);
        Ok(Box::new(file.ok_or(io::ErrorKind::NotFound)?.bytes))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        if folder != Path::new(self.0.name) {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(self
            .0
            .files
            .iter()
            .map(|file| self.path(file.name))
            .collect())
    }
}
