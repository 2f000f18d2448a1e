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

    /// What a path that a folder lists is.
    fn entry(&self, path: &Path) -> Entry {
        let parent = || self.real_path(path.parent().unwrap_or(path));
        match self.list(path) {
            Ok(_) if self.real_path(path).parent() == Some(&parent()) => Entry::Folder,
            Ok(_) => Entry::LinkToFolder,
            Err(_) => Entry::File,
        }
    }
}

/// One of the things in a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A file, or a link to one.
    File,
    /// A folder that is really there.
    Folder,
    /// A folder that is somewhere else.
    LinkToFolder,
    /// A pipe, a device or a broken link, which may never open.
    Other,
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

/// The folders that hold a file, nearest first, under the shortest names that reach them.
pub fn enclosing(file: &Path) -> Vec<PathBuf> {
    let named = file.ancestors().skip(1).map(Path::to_owned);
    let mut folders: Vec<_> = named.take_while(|folder| !folder.ends_with("..")).collect();
    if file.is_relative() {
        let top = file.ancestors().nth(folders.len()).unwrap_or(file);
        let depth =
            std::path::absolute(Path::new(".").join(top)).map_or(0, |top| top.components().count());
        let first = file.ancestors().nth(folders.len() + 1);
        let first = first.map_or_else(|| "..".into(), Path::to_owned);
        let above = std::iter::successors(Some(first), |folder| Some(folder.join("..")));
        folders.extend(above.take(depth));
    }
    folders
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
        // The standard library's would start with `\\?\` on Windows, and equal no other path.
        let real = dunce::canonicalize(&path).or_else(|_| std::path::absolute(&path));
        tidy(&real.unwrap_or(path))
    }

    fn entry(&self, path: &Path) -> Entry {
        match path.metadata() {
            Ok(found) if found.is_file() => Entry::File,
            Ok(found) if found.is_dir() && path.is_symlink() => Entry::LinkToFolder,
            Ok(found) if found.is_dir() => Entry::Folder,
            _ => Entry::Other,
        }
    }
}

/// A file as text: UTF-8, or UTF-16 after its byte-order mark.
pub fn read_text(files: &dyn Files, path: &Path) -> Result<String, Error> {
    read_long_text(files, path, SOURCE_BYTES)
}

/// As [`read_text`], with another limit.
pub fn read_long_text(files: &dyn Files, path: &Path, limit: usize) -> Result<String, Error> {
    let bytes = read_bytes(files, path, limit)?;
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
    // A fence may rightly stand in a comment or a string, and none opens before one of these.
    let may_quote = |byte: &u8| b"/=[\0".contains(byte);
    let opening = bytes.split(may_quote).next().unwrap_or_default();
    let is_line_end = |byte: &u8| b"\r\n".contains(byte);
    let mut lines = (opening.split(is_line_end)).chain(bytes.rsplit(is_line_end).take(1));
    let is_fenced = lines.any(|line| line.starts_with(b"```") || line.starts_with(b"~~~"));
    let cause = if bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
        "it is a Git LFS pointer, and not the file itself; run `git lfs pull`"
    } else if is_fenced {
        "it has a Markdown code fence; keep only what is between the lines of ``` or ~~~"
    } else {
        return Ok(());
    };
    Err(unreadable(path, cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn climbs_past_the_start_of_a_relative_path() {
        let first = |file, count| enclosing(Path::new(file))[..count].to_vec();
        assert_eq!(first("a/b.gdshader", 3), ["a", "", ".."].map(PathBuf::from));
        assert_eq!(
            first("../a/b.gdshader", 3),
            ["../a", "..", "../.."].map(PathBuf::from)
        );
    }
}
