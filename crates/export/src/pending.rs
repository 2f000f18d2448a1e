//! A file that is written beside its place, and moved there once it is whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use crate::ExportError;
use crate::error::Failure;

/// The temporary files that exist now.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every half-written file, for a process that is about to exit without unwinding.
/// No export can start or finish afterwards.
pub fn discard_unfinished() {
    let paths = unfinished();
    for path in paths.iter() {
        // The process is ending, so there is nothing else to try.
        let _ = fs::remove_file(path);
    }
    std::mem::forget(paths);
}

/// Refuses an output that exists and should stay. `inputs` are canonical.
pub(crate) fn check_replaceable(path: &Path, inputs: &[PathBuf]) -> Result<(), ExportError> {
    let Ok(existing) = fs::metadata(path) else {
        return Ok(());
    };
    if path.canonicalize().is_ok_and(|real| inputs.contains(&real)) {
        return Err(ExportError::WouldOverwriteInput(path.into()));
    }
    // Renaming over a file would succeed in each of these cases.
    let cause = match existing {
        _ if existing.is_dir() => "it is a folder",
        _ if !existing.is_file() => "it is not a regular file",
        _ if existing.permissions().readonly() => "it is read-only",
        _ => return Ok(()),
    };
    Err(ExportError::Write {
        path: path.into(),
        cause: cause.into(),
    })
}

/// Gives a file other contents, whole or not at all.
pub fn replace_file(path: &Path, contents: &[u8]) -> Result<(), ExportError> {
    check_replaceable(path, &[])?;
    let written = PendingFile::create(path).and_then(|mut file| {
        file.write_all(contents)?;
        file.commit()
    });
    written.map_err(|cause| Failure::from(cause).at(path.into()))
}

/// Keeps a path in [`UNFINISHED`] for as long as it lives.
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

/// A temporary file that [`commit`](Self::commit) moves into place and dropping removes.
pub(crate) struct PendingFile {
    file: BufWriter<File>,
    temporary: TempPath,
    listed: Listed,
    place: PathBuf,
    /// Encoders write their last bytes while being dropped, where an error would be lost.
    first_error: Option<io::Error>,
}

impl PendingFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        // A symbolic link is written through, not replaced.
        let place = match path.canonicalize() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => std::path::absolute(path)?,
            found => found?,
        };
        let folder = place.parent().unwrap_or(&place);
        if !folder.exists() {
            let message = format!("the folder `{}` does not exist", folder.display());
            return Err(io::Error::new(io::ErrorKind::NotFound, message));
        }
        let mut paths = unfinished();
        // `make_in`, since `tempfile_in` would leave the output readable by its owner alone.
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".shadewright-")
            .suffix(".part")
            .make_in(folder, |path| File::create_new(path))?
            .into_parts();
        paths.push(temporary.to_path_buf());
        let listed = Listed(temporary.to_path_buf());
        let file = BufWriter::with_capacity(1 << 16, file);
        Ok(Self {
            file,
            temporary,
            listed,
            place,
            first_error: None,
        })
    }

    /// The absolute path of the temporary file, for another program to write to.
    pub fn temporary_path(&self) -> &Path {
        &self.temporary
    }

    pub fn commit(self) -> io::Result<()> {
        let Self {
            file,
            temporary,
            listed,
            place,
            first_error,
        } = self;
        if let Some(error) = first_error {
            return Err(error);
        }
        let file = file.into_inner()?;
        if let Ok(replaced) = fs::metadata(&place) {
            // Some file systems have no permissions to set, which is no reason to lose the picture.
            let _ = file.set_permissions(replaced.permissions());
        }
        drop(file);
        temporary.persist(&place)?;
        drop(listed);
        Ok(())
    }

    fn remember<T>(&mut self, result: io::Result<T>) -> io::Result<T> {
        result.inspect_err(|error| {
            self.first_error
                .get_or_insert_with(|| io::Error::new(error.kind(), error.to_string()));
        })
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.first_error.is_some() {
            // The file is lost already, and the PNG compressor panics if its closing write fails.
            return Ok(bytes.len());
        }
        let result = self.file.write_all(bytes);
        self.remember(result).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let result = self.file.flush();
        self.remember(result)
    }
}

impl Seek for PendingFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let result = self.file.seek(to);
        self.remember(result)
    }
}
