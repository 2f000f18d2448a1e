//! Deciding whether a file may be replaced. Every write goes through a [`Guard`].

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use crate::ExportError;
use crate::error::Failure;
use crate::pending::PendingFile;

/// Writes files whole or not at all, and only where nothing is lost.
#[derive(Clone, Default)]
pub struct Guard {
    inputs: HashSet<Identity>,
    only: Option<(Arc<Filter>, &'static str)>,
}

type Filter = dyn Fn(&Path) -> bool + Send + Sync;

/// The same for every name of one file.
#[cfg(unix)]
type Identity = (u64, u64);
#[cfg(not(unix))]
type Identity = std::path::PathBuf;

/// Not its canonical path, which on Linux keeps the case that was typed, as for a memory stick.
#[cfg(unix)]
fn identity(path: &Path) -> Option<Identity> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).ok().map(|it| (it.dev(), it.ino()))
}

#[cfg(not(unix))]
fn identity(path: &Path) -> Option<Identity> {
    path.canonicalize().or(std::path::absolute(path)).ok()
}

impl Guard {
    /// One that replaces none of these files, under any name.
    pub fn sparing(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let inputs = inputs.into_iter().flat_map(|it| identity(it.as_ref()));
        Self {
            inputs: inputs.collect(),
            only: None,
        }
    }

    /// Nor does it replace a file that fails the test. `refusal` says why, and what to do.
    #[must_use]
    pub fn replacing_only(
        mut self,
        test: impl Fn(&Path) -> bool + Send + Sync + 'static,
        refusal: &'static str,
    ) -> Self {
        self.only = Some((Arc::new(test), refusal));
        self
    }

    /// Refuses a file that exists and should stay.
    pub fn check(&self, path: &Path) -> Result<(), ExportError> {
        let Ok(existing) = fs::metadata(path).or_else(|_| path.symlink_metadata()) else {
            return Ok(());
        };
        // Renaming over a file would succeed in each of these cases.
        let cause = match &self.only {
            _ if identity(path).is_some_and(|it| self.inputs.contains(&it)) => {
                "it is an input, and so is not replaced"
            }
            _ if existing.is_dir() => "it is a folder",
            _ if existing.is_symlink() => "it is a link to nothing",
            _ if !existing.is_file() => "it is not a regular file",
            Some((test, refusal)) if !test(path) => refusal,
            _ if existing.permissions().readonly() => "it is read-only",
            _ => return Ok(()),
        };
        Err(ExportError::Write {
            path: path.into(),
            cause: cause.into(),
        })
    }

    /// Writes one file.
    pub fn write(&self, path: &Path, contents: &[u8]) -> Result<(), ExportError> {
        self.stream(path, |put| put(contents))
    }

    /// The same in pieces. `fill` is given a function that appends bytes, and is not called unless
    /// the file can be started.
    pub fn stream<T, E: From<ExportError>>(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<(), ExportError>) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut file = PendingFile::create(path, self)?;
        let failed = |error| Failure::Io(error).at(path.into());
        let result = fill(&mut |bytes| file.write_all(bytes).map_err(failed))?;
        file.commit()?;
        Ok(result)
    }

    /// Writes files by their names inside `folder`, making folders as they are needed. None takes
    /// its place until all are whole.
    pub fn write_all(&self, folder: &Path, files: &[(&str, &[u8])]) -> Result<(), ExportError> {
        let paths = files.iter().map(|(name, _)| folder.join(name));
        paths.clone().try_for_each(|path| self.check(&path))?;
        let mut whole = Vec::new();
        for (path, (_, contents)) in paths.zip(files) {
            make_folder(path.parent().unwrap_or(folder))?;
            let mut file = PendingFile::create(&path, self)?;
            let written = file.write_all(contents).and_then(|()| file.flush());
            written.map_err(|cause| Failure::Io(cause).at(path))?;
            whole.push(file);
        }
        whole.into_iter().try_for_each(PendingFile::commit)
    }

    /// Removes an earlier output.
    pub fn remove(&self, path: &Path) -> Result<(), ExportError> {
        self.check(path)?;
        fs::remove_file(path).map_err(|cause| Failure::Io(cause).at(path.into()))
    }
}

/// Makes a folder, and those above it.
pub fn make_folder(folder: &Path) -> Result<(), ExportError> {
    fs::create_dir_all(folder).map_err(|cause| Failure::Io(cause).at(folder.into()))
}

/// Gives a file that the user asked to have edited its new contents, whole or not at all.
pub fn replace_file(path: &Path, contents: &[u8]) -> Result<(), ExportError> {
    Guard::default().write(path, contents)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finished_file_that_cannot_take_its_place_is_kept_and_named() {
        let obstacles: [fn(&Path); 2] = [
            |path| fs::create_dir(path).unwrap(),
            |path| fs::write(path, "theirs").unwrap(),
        ];
        for obstruct in obstacles {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("out.png");
            let guard = Guard::default().replacing_only(|_| false, "it is theirs");
            let written = guard.stream(&path, |put| put(b"ours").map(|()| obstruct(&path)));
            let message = written.unwrap_err().to_string();

            let all = fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path());
            let [kept] = &Vec::from_iter(all.filter(|it| *it != path))[..] else {
                panic!("{message}");
            };
            assert_eq!(kept.extension(), path.extension());
            assert!(message.contains(kept.file_name().unwrap().to_str().unwrap()));
            assert_eq!(fs::read(kept).unwrap(), b"ours");
            assert!(path.is_dir() || fs::read(&path).unwrap() == b"theirs");
        }
    }
}
