//! Finding a shader's texts.

mod lua;
mod partner;

use std::path::{Path, PathBuf};

use shadewright_source::{Code, Error, Files, SourceFile, read_text};

pub use self::lua::lua_shader_lines;
use crate::dialect::love;
use crate::outline::Outline;

/// In GameMaker Studio 1 it is on a line between the two stages, and ends in `@~`.
const STAGE_MARKER: &str = "_YOYO_SHADER_MARKER_";

/// A shader's texts, each named by its path. The engine's own stands in for one that is missing.
#[derive(Clone, Debug, Default)]
pub struct Stages {
    /// The vertex stage.
    pub vertex: Option<SourceFile>,
    /// The fragment stage. It may hold both stages, as a LÖVE shader can.
    pub fragment: Option<SourceFile>,
    /// Read before the fragment stage, as Shadertoy's Common tab is.
    pub common: Option<SourceFile>,
}

impl Stages {
    /// Reads a shader file, a GameMaker shader folder or `FILE.lua:LINE`. Without `vertex`, the
    /// other stage is the partner beside the file, if it has one.
    pub fn load(files: &dyn Files, input: &Path, vertex: Option<&Path>) -> Result<Self, Error> {
        let Some(vertex) = vertex else {
            return Self::at(files, input, true);
        };
        let (own, other) = (
            Self::at(files, input, false)?,
            Self::at(files, vertex, false)?,
        );
        Ok(Self::pair(
            other.vertex.or(other.fragment),
            own.fragment.or(own.vertex),
        ))
    }

    fn pair(vertex: Option<SourceFile>, fragment: Option<SourceFile>) -> Self {
        Self {
            vertex,
            fragment,
            common: None,
        }
    }

    fn at(files: &dyn Files, input: &Path, with_partner: bool) -> Result<Self, Error> {
        if let Some((path, line)) = lua::address(input) {
            return lua::stages(&read(files, &path)?, line);
        }
        let path = &shader_file(files, input)?;
        let file = read(files, path)?;
        if let Some(stages) = split_at_marker(&file) {
            return Ok(stages);
        }
        let beside = path
            .parent()
            .filter(|_| with_partner)
            .and_then(|folder| files.list(folder).ok());
        let beside = beside.unwrap_or_default();
        let find = |fits: &dyn Fn(&Path) -> bool| {
            beside
                .iter()
                .filter(|other| fits(other))
                .min()
                .map(|other| read(files, other))
                .transpose()
        };
        let outline = Outline::of([file.code()]);
        let is_vertex =
            outline.mentions("gl_Position") && !outline.mentions_any("gl_FragColor gl_FragData");
        if !is_vertex && let Some(vertex) = find(&|other| partner::are_pair(other, path))? {
            return Ok(Self::pair(Some(vertex), Some(file)));
        }
        Ok(
            match find(&|other| {
                partner::are_pair(path, other) && (is_vertex || !partner::is_neutral(other))
            })? {
                None if !is_vertex => Self::pair(None, Some(file)),
                fragment => Self::pair(Some(file), fragment),
            },
        )
    }

    /// Whether it has a function for an engine to call in a vertex or fragment stage, as a file
    /// that is only included has not.
    pub fn has_entry_point(&self) -> bool {
        let outline = Outline::of(self.texts().map(SourceFile::code));
        let mut others = ["main", "mainImage"].into_iter();
        let has_one = love::has_entry_point(&outline)
            || outline.mentions("shader_type")
            || others.any(|name| outline.defines(name));
        has_one && !outline.mentions_any("local_size_x EmitVertex gl_InvocationID gl_TessCoord")
    }

    /// Each text that there is.
    pub fn texts(&self) -> impl Iterator<Item = &SourceFile> {
        [&self.vertex, &self.common, &self.fragment]
            .into_iter()
            .flatten()
    }
}

fn read(files: &dyn Files, path: &Path) -> Result<SourceFile, Error> {
    let (text, name) = (read_text(files, path)?, path.to_string_lossy());
    if text.trim().is_empty() {
        return Err(Error::new(Code::Empty, format!("{name} is empty")));
    }
    if text.contains('\0') {
        return Err(Error::new(
            Code::NotText,
            format!("{name} is not a text file, so it is not a shader"),
        )
        .hint("give a picture with --image, and save a shader as UTF-8"));
    }
    Ok(SourceFile::user(name, text))
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// The fragment stage in a GameMaker shader's folder or beside its `.yy`; else the input itself.
fn shader_file(files: &dyn Files, input: &Path) -> Result<PathBuf, Error> {
    if has_extension(input, "yy") {
        return Ok(input.with_extension("fsh"));
    }
    let Ok(mut found) = files.list(input) else {
        return Ok(input.to_owned());
    };
    found.retain(|path| has_extension(path, "fsh"));
    if let Some(namesake) = found
        .iter()
        .find(|path| path.file_stem() == input.file_name())
    {
        return Ok(namesake.clone());
    }
    let count = found.len();
    found.pop().filter(|_| count == 1).ok_or_else(|| {
        let held = if count == 0 {
            "no shader to open".into()
        } else {
            format!("{count} .fsh files")
        };
        Error::new(
            Code::NotAShader,
            format!("{} is a folder with {held}", input.display()),
        )
        .hint("name a shader file, or one GameMaker shader's own folder")
    })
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
