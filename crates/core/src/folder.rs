//! Writing several files into a folder: all of them, or none.

use std::fs;
use std::path::{Path, PathBuf};

use shadewright_source::Code;

use crate::{Error, ErrorKind};

/// What becomes of a file that is there already.
#[derive(Clone, Copy)]
pub(crate) enum Existing<'a> {
    /// Nothing is written, and the message ends with this advice.
    Refuse(&'a str),
    /// It is replaced, unless it is one of these inputs.
    Replace(&'a [PathBuf]),
}

fn refusal(path: &Path, cause: impl std::fmt::Display) -> Error {
    let message = format!("cannot write `{}`: {cause}", path.display());
    Error::new(ErrorKind::Output, Code::Unwritable, message)
}

fn check(path: &Path, existing: Existing<'_>) -> Result<(), Error> {
    let Ok(found) = path.symlink_metadata() else {
        return Ok(());
    };
    let is_same = |input: &PathBuf| {
        let pair = input.canonicalize().ok().zip(path.canonicalize().ok());
        pair.is_some_and(|(input, output)| input == output)
    };
    match existing {
        Existing::Refuse(advice) => Err(refusal(path, format_args!("it exists already; {advice}"))),
        _ if found.is_dir() => Err(refusal(path, "it is a folder")),
        Existing::Replace(inputs) if inputs.iter().any(is_same) => Err(refusal(
            path,
            "it is one of the inputs; choose another folder",
        )),
        Existing::Replace(_) => Ok(()),
    }
}

/// Each file has a name inside `folder`, and its contents. Folders are made as they are needed.
pub(crate) fn write(
    folder: &Path,
    files: &[(&str, &[u8])],
    existing: Existing<'_>,
) -> Result<(), Error> {
    let paths: Vec<_> = files.iter().map(|(name, _)| folder.join(name)).collect();
    paths.iter().try_for_each(|path| check(path, existing))?;
    let part = |path: &PathBuf| {
        let mut name = path.clone().into_os_string();
        name.push(format!(".{}.part", std::process::id()));
        PathBuf::from(name)
    };
    let staged = paths.iter().zip(files).try_for_each(|(path, (_, bytes))| {
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(|cause| refusal(parent, cause))?;
        fs::write(part(path), bytes).map_err(|cause| refusal(path, cause))
    });
    let rename = |path| fs::rename(part(path), path).map_err(|cause| refusal(path, cause));
    let done = staged.and_then(|()| paths.iter().try_for_each(rename));
    if done.is_err() {
        // The first error is the one to report, whatever becomes of tidying up.
        paths
            .iter()
            .for_each(|path| drop(fs::remove_file(part(path))));
    }
    done
}
