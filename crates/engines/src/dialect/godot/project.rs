//! The Godot project that a shader lies in.

use std::path::{Path, PathBuf};

use shadewright_source::{Files, enclosing, read_text};

use crate::Import;

/// What lies at the top of a Godot project.
pub const PROJECT_FILE: &str = "project.godot";

/// The folder of the Godot project that a file lies in.
pub fn project_folder(files: &dyn Files, file: &Path) -> Option<PathBuf> {
    let mut folders = enclosing(file).into_iter();
    folders.find(|folder| files.open(&folder.join(PROJECT_FILE)).is_ok())
}

/// Where `res://` may be for a file: its project's folder, or with none any folder that its name gives.
pub(crate) fn resource_folders(files: &dyn Files, file: &Path) -> Vec<PathBuf> {
    match project_folder(files, file) {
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

/// The value of `key=value`, or of `"key": value` in a dictionary.
fn setting<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let mut pairs = text.lines().filter_map(|line| line.split_once(['=', ':']));
    let (_, value) = pairs.find(|(name, _)| name.trim_matches(['"', '&', ' ', '\t']) == key)?;
    Some(value.trim().trim_end_matches(','))
}

pub(super) fn settings(files: &dyn Files, file: &Path) -> Option<String> {
    read_text(files, &project_folder(files, file)?.join(PROJECT_FILE)).ok()
}

/// Whether a file's project is one of Godot 3; `None` if it is in no project that says.
pub(super) fn is_godot_3(files: &dyn Files, file: &Path) -> Option<bool> {
    let settings = settings(files, file)?;
    Some(setting(&settings, "config_version")?.parse::<u32>().ok()? < 5)
}

/// In the order of the numbers that a shader knows them by.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Renderer {
    Compatibility,
    Mobile,
    ForwardPlus,
}

/// That of a file's project. The editor lists its features, and names any renderer but Forward+.
pub(super) fn renderer(files: &dyn Files, file: &Path) -> Renderer {
    let settings = settings(files, file).unwrap_or_default();
    let method = setting(&settings, "renderer/rendering_method");
    match (method, setting(&settings, "config/features")) {
        (Some("\"mobile\""), _) => Renderer::Mobile,
        (Some("\"forward_plus\""), _) | (None, Some(_)) => Renderer::ForwardPlus,
        _ => Renderer::Compatibility,
    }
}

/// A picture that the editor has not seen yet will get the project's defaults.
pub(super) fn import(files: &dyn Files, picture: &Path) -> Option<Import> {
    let mut own = picture.as_os_str().to_owned();
    own.push(".import");
    let text = read_text(files, own.as_ref()).ok();
    let text = text.or_else(|| settings(files, picture))?;
    let is_on = |key, usual| setting(&text, key).map_or(usual, |value| value == "true");
    Some(Import {
        has_mipmaps: is_on("mipmaps/generate", false),
        bleeds: is_on("process/fix_alpha_border", true),
        premultiplies: is_on("process/premult_alpha", false),
    })
}

/// Whether a Godot 3 project's fragment stages default to `mediump` on a phone.
pub(super) fn defaults_to_mediump(files: &dyn Files, file: &Path) -> bool {
    let settings = settings(files, file).unwrap_or_default();
    setting(&settings, "quality/driver/driver_name") == Some("\"GLES2\"")
        && setting(&settings, "gles2/compatibility/enable_high_float.Android") != Some("true")
}

/// The PNG or WebP in a texture that Godot's importer stored without loss; else the bytes as they are.
pub fn imported_picture(bytes: &[u8]) -> &[u8] {
    const LONGEST_HEADING: usize = 64;
    let is_start = |&at: &usize| matches!(bytes.get(at..at + 4), Some(b"\x89PNG" | b"RIFF"));
    match bytes.get(..4) {
        Some(b"GST2" | b"GDST") => &bytes[(0..LONGEST_HEADING).find(is_start).unwrap_or(0)..],
        _ => bytes,
    }
}
