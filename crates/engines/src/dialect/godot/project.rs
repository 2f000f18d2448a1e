//! The Godot project that a shader lies in.

use std::path::{Path, PathBuf};

use shadewright_source::{Files, enclosing, read_text};

const SETTINGS: &str = "project.godot";

fn root(files: &dyn Files, file: &Path) -> Option<PathBuf> {
    let mut folders = enclosing(file).into_iter();
    folders.find(|folder| files.open(&folder.join(SETTINGS)).is_ok())
}

/// Where `res://` may be for a file: its project's folder, or with none any folder that its name gives.
pub(crate) fn resource_folders(files: &dyn Files, file: &Path) -> Vec<PathBuf> {
    match root(files, file) {
        Some(root) => vec![root],
        None => file.ancestors().skip(1).map(Path::to_owned).collect(),
    }
}

/// The file that a Godot resource means by a name, such as `res://art/hero.png`.
pub fn resource_path(files: &dyn Files, from: &Path, name: &str) -> PathBuf {
    let Some(name) = name.strip_prefix("res://") else {
        return from.with_file_name(name);
    };
    let folders = resource_folders(files, from);
    let mut paths = folders.iter().map(|folder| folder.join(name));
    let found = paths.clone().find(|path| files.open(path).is_ok());
    found.or(paths.next()).unwrap_or_else(|| name.into())
}

/// Whether a file's project is one of Godot 3; `None` if it is in no project that says.
pub(super) fn is_godot_3(files: &dyn Files, file: &Path) -> Option<bool> {
    let settings = read_text(files, &root(files, file)?.join(SETTINGS)).ok()?;
    let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
    let (_, version) = pairs.find(|(key, _)| key.trim() == "config_version")?;
    Some(version.trim().parse::<u32>().ok()? < 5)
}
