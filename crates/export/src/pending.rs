//! A file that is written beside its place, and moved there once it is whole.

use std::fs::{self, File};
use std::io::ErrorKind::{AlreadyExists, InvalidInput, Unsupported};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tempfile::TempPath;

use crate::error::Failure;
use crate::{ExportError, Guard};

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

/// Keeps a path in [`UNFINISHED`] for as long as it lives.
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

/// A temporary file that [`commit`](Self::commit) moves into place and dropping removes.
pub(crate) struct PendingFile<'a> {
    file: BufWriter<File>,
    temporary: TempPath,
    _listed: Listed,
    /// As the user spelled it.
    path: PathBuf,
    /// With links followed, so that they are written through and not replaced.
    place: PathBuf,
    guard: &'a Guard,
    /// Encoders write their last bytes while being dropped, where an error would be lost.
    first_error: Option<io::Error>,
}

impl<'a> PendingFile<'a> {
    pub fn create(path: &Path, guard: &'a Guard) -> Result<Self, ExportError> {
        guard.check(path)?;
        Self::beside(path, guard).map_err(|cause| Failure::Io(cause).at(path.into()))
    }

    fn beside(path: &Path, guard: &'a Guard) -> io::Result<Self> {
        // Windows may say only that there is no such file, until it is made.
        if path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .chars()
            .count()
            > 255
        {
            return Err(io::ErrorKind::InvalidFilename.into());
        }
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
        Ok(Self {
            file: BufWriter::with_capacity(1 << 16, file),
            _listed: Listed(temporary.to_path_buf()),
            temporary,
            path: path.into(),
            place,
            guard,
            first_error: None,
        })
    }

    /// The absolute path of the temporary file, for another program to write to.
    pub fn temporary_path(&self) -> &Path {
        &self.temporary
    }

    /// If it is whole but cannot take its place, it is kept beside that.
    pub fn commit(mut self) -> Result<(), ExportError> {
        (self.finish()).map_err(|cause| Failure::Io(cause).at(self.path.clone()))?;
        drop(self.file);
        // The place may have been taken since the work began.
        let (cause, temporary) = match self.guard.check(&self.path) {
            Err(refusal) => (refusal, self.temporary),
            Ok(()) => match move_into_place(self.temporary, &self.place) {
                Err((cause, temporary)) => (cause.at(self.path), temporary),
                Ok(()) => return Ok(()),
            },
        };
        Err(ExportError::Kept {
            cause: cause.into(),
            kept: keep(temporary, &self.place),
        })
    }

    fn finish(&mut self) -> io::Result<()> {
        self.first_error
            .take()
            .map_or_else(|| self.file.flush(), Err)?;
        let Ok(replaced) = fs::metadata(&self.place) else {
            return Ok(());
        };
        // Some file systems have no permissions to set, which is no reason to lose the picture.
        let _ = self.file.get_ref().set_permissions(replaced.permissions());
        // A network drive says only now that it is full.
        match self.file.get_ref().sync_data() {
            Err(error) if matches!(error.kind(), Unsupported | InvalidInput) => Ok(()),
            synced => synced,
        }
    }

    fn remember<T>(&mut self, result: io::Result<T>) -> io::Result<T> {
        result.inspect_err(|error| {
            self.first_error
                .get_or_insert_with(|| io::Error::new(error.kind(), error.to_string()));
        })
    }
}

/// Windows replaces no file that is open. A virus scanner or a thumbnailer soon lets go of one.
fn move_into_place(mut temporary: TempPath, place: &Path) -> Result<(), (Failure, TempPath)> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    for _ in 0..20 {
        let Err(failed) = temporary.persist(place) else {
            return Ok(());
        };
        let code = failed.error.raw_os_error().filter(|_| cfg!(windows));
        if !matches!(code, Some(ACCESS_DENIED | SHARING_VIOLATION)) {
            return Err((failed.error.into(), failed.path));
        }
        temporary = failed.path;
        std::thread::sleep(Duration::from_millis(50));
    }
    Err((Failure::HeldOpen, temporary))
}

/// Gives a finished file a name that programs can open, such as `a.new1.png`, if it can have one.
fn keep(mut temporary: TempPath, place: &Path) -> PathBuf {
    let extension = place.extension().unwrap_or_default().to_string_lossy();
    for number in 1.. {
        let name = place.with_extension(format!("new{number}.{extension}"));
        let Err(failed) = temporary.persist_noclobber(&name) else {
            return name;
        };
        temporary = failed.path;
        if failed.error.kind() != AlreadyExists {
            break;
        }
    }
    temporary.disable_cleanup(true);
    temporary.to_path_buf()
}

impl Write for PendingFile<'_> {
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

impl Seek for PendingFile<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let result = self.file.seek(to);
        self.remember(result)
    }
}
