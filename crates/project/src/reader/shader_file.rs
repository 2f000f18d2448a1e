//! Files that are all shader text, and GameMaker's folders of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_engines::Stages;
use shadewright_glsl::identifiers;
use shadewright_source::{Code, Error, Files, SourceFile, read_text};

use super::godot;
use crate::Kind;
use crate::archive::is_archive;
use crate::listing::{Listing, NEUTRAL, Stage};

/// In GameMaker Studio 1 it is on a line between the two stages, and ends in `@~`.
const STAGE_MARKER: &str = "_YOYO_SHADER_MARKER_";

/// The fragment stage in a GameMaker shader's folder or beside its `.yy`; else the input itself.
pub(crate) fn locate(files: &dyn Files, input: &Path) -> Result<PathBuf, Error> {
    let refuse =
        |what: &str| Error::new(Code::NotAShader, format!("{} is {what}", input.display()));
    let advice = "name a shader file, or one of the inputs that `shadewright list` prints";
    let mut found = match (files.list(input), Kind::of(input)) {
        (Err(cause), _) if is_archive(input) => {
            let message = format!("cannot read {}: {cause}", input.display());
            return Err(Error::new(Code::Unreadable, message));
        }
        (Ok(found), _) if !is_archive(input) => found,
        (Ok(_), _) | (_, Kind::Game) => return Err(refuse("a whole game").hint(advice)),
        (_, Kind::GameMakerAsset) => return Ok(input.with_extension("fsh")),
        _ => return Ok(input.into()),
    };
    found.retain(|path| has_extension(path, "fsh"));
    let namesake = found
        .iter()
        .find(|path| path.file_stem() == input.file_name());
    match (namesake, &found[..]) {
        (Some(path), _) | (_, [path]) => Ok(path.clone()),
        (_, []) => Err(refuse("a folder with no shader to open").hint(advice)),
        (_, all) => Err(refuse(&format!("a folder with {} .fsh files", all.len())).hint(advice)),
    }
}

/// A file, with the other stage from `beside` it if it needs one.
pub(crate) fn read(
    files: &dyn Files,
    path: &Path,
    beside: impl FnOnce() -> Arc<Listing>,
) -> Result<Stages, Error> {
    let file = text(files, path)?;
    if let Some(stages) = split_at_marker(&file) {
        return Ok(stages);
    }
    if godot::is_shader(&file) {
        return Ok(Stages::pair(None, Some(file)));
    }
    let mentions = |names: &[&str]| {
        names.iter().any(|it| file.code().contains(it))
            && identifiers(file.code()).any(|(_, word)| names.contains(&word))
    };
    let is_vertex = mentions(&["gl_Position"]) && !mentions(&["gl_FragColor", "gl_FragData"]);
    let beside = beside();
    let partner = |stage, fits: &dyn Fn(&Path) -> bool| {
        let paths = beside
            .partners(path, stage)
            .into_iter()
            .filter(|it| fits(it));
        let mut texts = paths.map(|path| text(files, path));
        texts
            .find(|text| !text.as_ref().is_ok_and(godot::is_shader))
            .transpose()
    };
    if !is_vertex && let Some(vertex) = partner(Stage::Vertex, &|_| true)? {
        return Ok(Stages::pair(Some(vertex), Some(file)));
    }
    Ok(
        match partner(Stage::Fragment, &|other| {
            is_vertex || !has_extension(other, NEUTRAL)
        })? {
            None if !is_vertex => Stages::pair(None, Some(file)),
            fragment => Stages::pair(Some(file), fragment),
        },
    )
}

pub(super) fn text(files: &dyn Files, path: &Path) -> Result<SourceFile, Error> {
    let (text, name) = (read_text(files, path)?, path.to_string_lossy());
    if text.trim().is_empty() {
        return Err(Error::new(Code::Empty, format!("{name} is empty")));
    }
    if text.contains('\0') {
        let (what, advice) = match Kind::of(path) {
            Kind::Unsupported(what) => (what, "name a shader file"),
            _ => (
                "not a text file, so it is not a shader",
                "give a picture with --image, and save a shader as UTF-8",
            ),
        };
        return Err(Error::new(Code::NotText, format!("{name} is {what}")).hint(advice));
    }
    Ok(SourceFile::user(name, text))
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(wanted))
}

fn split_at_marker(file: &SourceFile) -> Option<Stages> {
    let text = file.text();
    let marker = text.find(STAGE_MARKER)?;
    let start = text[..marker].rfind("//")?;
    let end = marker + text[marker..].find("@~")? + "@~".len();
    Some(Stages::pair(
        Some(file.clone().within(0..start)),
        Some(file.clone().within(end..text.len())),
    ))
}
