//! The one way that files are reached.

use std::fmt::Display;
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
    let bytes = read_bytes(files, path, SOURCE_BYTES)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
    refuse_stand_in(path, text.as_bytes())?;
    Ok(text)
}

/// A file of at most `limit` bytes.
pub fn read_bytes(files: &dyn Files, path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    files
        .open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| unreadable(path, cause))?;
    if bytes.len() > limit {
        let (path, limit) = (path.display(), limit >> 20);
        let message = format!("{path} is larger than the limit of {limit} MiB");
        return Err(Error::new(Code::Limit, message));
    }
    refuse_stand_in(path, &bytes)?;
    Ok(bytes)
}

fn unreadable(path: &Path, cause: impl Display) -> Error {
    let message = format!("cannot read {}: {cause}", path.display());
    Error::new(Code::Unreadable, message)
}

/// Names what Git or a paste from a chat leaves in place of a file of any kind.
fn refuse_stand_in(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let bytes = (bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)).trim_ascii();
    let is_fenced = [b"```", b"~~~"].iter().any(|fence| {
        let before = bytes.strip_suffix(*fence).and_then(<[u8]>::last);
        bytes.starts_with(*fence) || matches!(before, Some(b'\n' | b'\r'))
    });
    let cause = if bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
        "it is a Git LFS pointer, and not the file itself; run `git lfs pull`"
    } else if is_fenced {
        "it has a Markdown code fence; keep only what is between the lines of ``` or ~~~"
    } else {
        return Ok(());
    };
    Err(unreadable(path, cause))
}
