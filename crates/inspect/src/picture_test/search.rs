//! Finding the scene files in a game's folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use shadewright_engines::{Disk, Error, Files, read_text};

/// Folders of other people's files, and of copies that a build makes.
const SKIPPED: [&str; 2] = ["node_modules", "target"];

/// Every scene file in and below `folder`, in order. Hidden folders and links to folders are skipped.
pub fn find_scenes(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let unreadable = |cause: io::Error| {
        let message = format!("cannot read {}: {cause}", folder.display());
        Error::new("unreadable", message)
    };
    let mut entries = Disk.list(folder).map_err(unreadable)?;
    entries.sort();
    let mut scenes = Vec::new();
    for path in entries {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with('.') || SKIPPED.contains(&&*name) {
            continue;
        }
        if fs::symlink_metadata(&path).map_err(unreadable)?.is_dir() {
            scenes.extend(find_scenes(&path)?);
        } else if name.to_lowercase().ends_with(".toml")
            && path.is_file()
            && is_scene(&read_text(&Disk, &path)?)
        {
            scenes.push(path);
        }
    }
    Ok(scenes)
}

/// Goes by the lines, so that a scene with a mistake in it fails and is not passed over.
/// A `Cargo.toml` can have `[[test]]` too.
fn is_scene(text: &str) -> bool {
    let lines: Vec<String> = text
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect();
    let has = |start: &str| lines.iter().any(|line| line.starts_with(start));
    has("[[draw]]") || has("format=") && ["draw=", "[draw]", "[[test]]"].into_iter().any(has)
}
