//! Looking through a game's folder.

use std::fs;
use std::path::{Path, PathBuf};

use shadewright_source::{Disk, read_text};

/// Every file of the game's own in and below a folder, in order, with no `./` in front.
/// Links to folders are not followed, as they may go round.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut entries = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten());
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut paths = Vec::new();
    for entry in entries {
        let (name, path) = (entry.file_name(), entry.path());
        let path = path.strip_prefix(".").unwrap_or(&path);
        // Cargo and others mark a folder of copies and built files with that tag.
        let is_cache = || path.join("CACHEDIR.TAG").exists();
        match entry.file_type() {
            _ if name.to_string_lossy().starts_with('.') || name == "node_modules" => {}
            Ok(kind) if kind.is_dir() && !is_cache() => paths.extend(files_in(path)),
            _ if path.is_file() => paths.push(path.into()),
            _ => {}
        }
    }
    paths
}

/// Tells a scene from a game's other TOML files. It goes by the lines, so that one with a mistake
/// in it is not passed over.
pub fn is_scene(path: &Path) -> bool {
    let is_toml = path
        .extension()
        .is_some_and(|own| own.eq_ignore_ascii_case("toml"));
    let text = is_toml.then(|| read_text(&Disk, path).ok());
    let text = text.flatten().unwrap_or_default().replace([' ', '\t'], "");
    let has = |start| text.split(['\r', '\n']).any(|line| line.starts_with(start));
    has("[[draw]]") || has("format=") && ["draw=[", "[draw]", "[[test]]"].into_iter().any(has)
}
