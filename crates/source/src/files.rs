//! The one way that files are reached.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::{Code, Error};

/// The most bytes of source text, before and after macros and includes.
pub const SOURCE_BYTES: usize = 8 << 20;

/// A tree of files: the disk, or something embedded.
pub trait Files: Send + Sync {
    /// A file's bytes, from its start.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// What a folder holds, each entry joined to `folder`. An error if it is not a folder.
    /// The empty path is the current folder.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    /// The same path for every spelling of one file.
    fn real_path(&self, path: &Path) -> PathBuf {
        tidy(path)
    }
}

/// A path without `.`, and with `..` only at its start.
pub fn tidy(path: &Path) -> PathBuf {
    let mut parts = Vec::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        match (parts.last(), part) {
            (Some(Component::Normal(_)), Component::ParentDir) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.iter().collect()
}

/// The machine's own files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(std::fs::File::open(path)?))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        std::fs::read_dir(Path::new(".").join(folder))?
            .map(|entry| Ok(folder.join(entry?.file_name())))
            .collect()
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        let path = Path::new(".").join(path);
        let real = path.canonicalize().or_else(|_| std::path::absolute(&path));
        tidy(&real.unwrap_or(path))
    }
}

/// A file as text: UTF-8, or UTF-16 after its byte-order mark.
pub fn read_text(files: &dyn Files, path: &Path) -> Result<String, Error> {
    let mut bytes = Vec::new();
    files
        .open(path)
        .and_then(|file| file.take(SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| {
            Error::new(
                Code::Unreadable,
                format!("cannot read {}: {cause}", path.display()),
            )
        })?;
    if bytes.len() > SOURCE_BYTES {
        let limit = SOURCE_BYTES >> 20;
        let message = format!(
            "{} is larger than the limit of {limit} MiB for source text",
            path.display()
        );
        return Err(Error::new(Code::Limit, message));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
