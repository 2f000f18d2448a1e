//! Reading the user's files.

use std::path::Path;

use shadewright_source::{self as source, Entry, Files, closest};

use crate::error::{Error, Result, quote};

impl From<source::Error> for Error {
    fn from(mut error: source::Error) -> Self {
        Self::Input(error.diagnostics.remove(0).message)
    }
}

pub fn is_file(files: &dyn Files, path: &Path) -> bool {
    files.entry(path) == Entry::File && files.open(path).is_ok()
}

/// The file's text, with every line ending in a line feed alone.
pub fn read_text(files: &dyn Files, path: &Path) -> Result<String> {
    let text = source::read_text(files, path)?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// In lower case.
pub fn extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}

/// Points to the likeliest of the names that were meant, or else lists them.
pub fn suggest(typed: &str, names: impl Iterator<Item = &'static str>) -> String {
    let names: Vec<_> = names.collect();
    match closest(typed, names.iter().copied()) {
        Some(name) => format!("did you mean {}?", quote(name)),
        _ => format!("the choices are {}", names.join(", ")),
    }
}
