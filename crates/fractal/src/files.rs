//! Reading the user's files.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result, quote};

const LARGEST_TEXT: u64 = 4 << 20;

pub fn open(path: &Path) -> Result<File> {
    let unreadable = |cause| Error::Input(format!("cannot read it: {cause}"));
    if fs::metadata(path).map_err(unreadable)?.is_dir() {
        return Err(Error::input("it is a folder"));
    }
    File::open(path).map_err(unreadable)
}

/// The file's text, with every line ending in a line feed alone.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = open(path)?.take(LARGEST_TEXT + 1).read_to_end(&mut bytes);
    read.map_err(|cause| Error::Input(format!("cannot read it: {cause}")))?;
    if bytes.len() as u64 > LARGEST_TEXT {
        let mebibytes = LARGEST_TEXT >> 20;
        return Err(Error::Input(format!(
            "it is past the limit of {mebibytes} MiB"
        )));
    }
    let text = encoding_rs::UTF_8.decode(&bytes).0;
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
    let distance = |name: &str| strsim::damerau_levenshtein(&typed.to_lowercase(), name);
    match names.iter().min_by_key(|name| distance(name)) {
        Some(name) if distance(name) <= name.len() / 3 => format!("did you mean {}?", quote(name)),
        _ => format!("the choices are {}", names.join(", ")),
    }
}
