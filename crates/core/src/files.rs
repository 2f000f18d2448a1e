//! The trees that scenes are read from.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use shadewright_project::Archives;
use shadewright_source::{Disk, Entry, Files};

/// Where a scene's files are read from. Clones share it.
#[derive(Clone)]
pub(crate) struct SharedFiles(pub Arc<dyn Files>);

impl Default for SharedFiles {
    fn default() -> Self {
        Self(Arc::new(Archives::over(Disk)))
    }
}

impl std::fmt::Debug for SharedFiles {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Files").finish_non_exhaustive()
    }
}

/// Files that remember what was read, so that no output replaces it.
pub(crate) struct Recording<'a> {
    files: &'a dyn Files,
    read: Mutex<Vec<PathBuf>>,
}

impl<'a> Recording<'a> {
    pub fn over(files: &'a dyn Files) -> Self {
        let read = Mutex::default();
        Self { files, read }
    }

    pub fn into_paths(self) -> Vec<PathBuf> {
        self.read
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for Recording<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let file = self.files.open(path)?;
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        read.push(path.into());
        Ok(file)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.files.list(folder)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        self.files.real_path(path)
    }

    fn entry(&self, path: &Path) -> Entry {
        self.files.entry(path)
    }
}
