//! The shader materials in Godot's `.tres` and `.tscn` files.

mod resource;

use std::ops::Range;
use std::path::{Path, PathBuf};

use shadewright_engines::{Engine, Stages, resource_path};
use shadewright_source::{Code, Diagnostic, Error, Files, SourceFile, Sources, Span, read_text};

use self::resource::Section;
use crate::bare::{self, Given};
use crate::error::{fault, placed, unplaced};
use crate::open::known_engine;
use crate::picture::{self, Picture, usual_sampling};
use crate::{Options, Scene};

pub(crate) const EXTENSIONS: &[&str] = &["tres", "tscn"];

/// The most other materials that a note names.
const MOST_NOTED: usize = 8;

/// A parsed file.
struct Resource<'a> {
    files: &'a dyn Files,
    file: &'a SourceFile,
    sections: Vec<Section<'a>>,
}

fn error_at(file: &SourceFile, bytes: Range<usize>, message: impl Into<String>) -> Error {
    let mut sources = Sources::new();
    let span = Span::new(sources.add(file.clone()), bytes);
    placed(
        &sources,
        Diagnostic::error(Code::BadResource, span, message),
    )
}

impl<'a> Resource<'a> {
    fn parse(files: &'a dyn Files, file: &'a SourceFile) -> Result<Self, Error> {
        let sections = resource::sections(file.text()).map_err(|start| {
            error_at(file, start..start, "a string or a bracket here never ends")
        })?;
        Ok(Self {
            files,
            file,
            sections,
        })
    }

    /// A material, or the file's own resource if that is a shader.
    fn is_drawable(section: &Section<'_>) -> bool {
        match section.tag() {
            "resource" => section.get("shader").or(section.get("code")).is_some(),
            "sub_resource" => section.get("shader").is_some(),
            _ => false,
        }
    }

    fn follow(&self, value: Range<usize>) -> Option<&Section<'a>> {
        let (tag, id) = resource::reference(&self.file.text()[value])?;
        let mut sections = self.sections.iter();
        sections.find(|section| section.tag() == tag && section.attribute("id") == Some(id))
    }

    fn path_of(&self, section: &Section<'_>) -> Option<PathBuf> {
        let name = section.attribute("path")?;
        Some(resource_path(self.files, Path::new(self.file.name()), name))
    }

    /// A shader that is kept in this file. Messages about it have this file's lines.
    fn code(&self, section: &Section<'_>) -> Option<SourceFile> {
        let (value, text) = (section.get("code")?, self.file.text());
        let inside = text[value.clone()].strip_prefix('"')?.strip_suffix('"')?;
        if !inside.contains('\\') {
            return Some(self.file.clone().within(value.start + 1..value.end - 1));
        }
        let line = text[..value.start].matches('\n').count() as u32 + 1;
        Some(SourceFile::user(self.file.name(), resource::unescape(inside)).starting_at_line(line))
    }

    fn shader(&self, material: &Section<'_>) -> Result<SourceFile, Error> {
        let value = material.get("shader").or(material.get("code"));
        let refuse = |message: &str| error_at(self.file, value.clone().unwrap_or(0..0), message);
        let no_code = || refuse("no shader code is saved for this");
        let shader = value.clone().and_then(|value| self.follow(value));
        let shader = shader.unwrap_or(material);
        let Some(path) = self.path_of(shader) else {
            return self.code(shader).ok_or_else(no_code);
        };
        let text = read_text(self.files, &path);
        let text = text.map_err(|error| refuse(&error.diagnostics[0].message))?;
        let file = SourceFile::user(path.to_string_lossy(), text);
        if super::numbered(&path, EXTENSIONS).is_none() {
            return Ok(file);
        }
        // A visual shader is a resource, which keeps the code that was made from it.
        let other = Resource::parse(self.files, &file)?;
        let own = other.sections.iter().find(|one| one.tag() == "resource");
        own.and_then(|own| other.code(own)).ok_or_else(no_code)
    }

    /// A material's parameters, and the names of those that cannot be read.
    fn parameters(&self, material: &Section<'a>, engine: Engine) -> (Given, Vec<&'a str>) {
        let (mut given, mut unread) = (Given::default(), Vec::new());
        for (key, value) in &material.entries {
            let Some(("shader_parameter" | "shader_param", name)) = key.split_once('/') else {
                continue;
            };
            let text = &self.file.text()[value.clone()];
            if let Some(section) = self.follow(value.clone()) {
                match self.picture(section, engine) {
                    Some(picture) => given.pictures.push((name.into(), picture)),
                    None => unread.push(name),
                }
            } else if let Some(numbers) = resource::numbers(text) {
                // A colour is saved with its alpha even for a `vec3`. The one that fits is used.
                let colour = numbers.get(..3).filter(|_| text.starts_with("Color"));
                given
                    .values
                    .extend(colour.map(|rgb| (name.into(), rgb.to_vec())));
                given.values.push((name.into(), numbers));
            } else if text != "null" {
                unread.push(name);
            }
        }
        (given, unread)
    }

    fn picture(&self, section: &Section<'_>, engine: Engine) -> Option<Picture> {
        let path = self.path_of(section)?;
        let image = picture::load(self.files, &path).ok()?;
        let sampling = usual_sampling(engine, &image);
        Some(Picture::of(image, path.to_string_lossy(), sampling))
    }
}

/// The first material that ends on or after that line.
pub(crate) fn open(
    files: &dyn Files,
    path: &Path,
    line: u32,
    options: &Options,
) -> Result<Scene, Error> {
    let file = SourceFile::user(path.to_string_lossy(), read_text(files, path)?);
    let resource = Resource::parse(files, &file)?;
    let sections = resource.sections.iter();
    let all: Vec<_> = sections.filter(|one| Resource::is_drawable(one)).collect();
    let Some(material) = all.iter().find(|material| material.lines.end > line) else {
        let place = match all[..] {
            [] => String::new(),
            _ => format!(" from line {line} on"),
        };
        let message = format!("{} has no `ShaderMaterial`{place}", path.display());
        return Err(unplaced(fault(Code::BadResource, message)));
    };
    let stages = Stages {
        fragment: Some(resource.shader(material)?),
        ..Stages::default()
    };
    let recognised = Engine::recognise_among(files, &stages)?;
    // Godot 3 writes format 2. Only the code in this file is sure to be as old as the file.
    let is_old = resource.sections[0].attribute("format") == Some("2")
        && stages.texts().all(|text| text.name() == file.name());
    let engine = match options.engine {
        Some(engine) => engine,
        None if is_old => known_engine("godot@3"),
        None if recognised.name() == "godot" => recognised,
        None => known_engine("godot"),
    };
    let (given, unread) = resource.parameters(material, engine);
    let options = Options {
        engine: Some(engine),
        ..options.clone()
    };
    let mut scene = bare::open(files, &stages, &options, &given)?;
    if !unread.is_empty() {
        let names = unread.join("`, `");
        let note = format!("could not read the material's values for `{names}`");
        scene.notes.push(note);
    }
    let others = all.iter().filter(|other| other.lines != material.lines);
    let others: Vec<_> = others
        .take(MOST_NOTED)
        .map(|other| format!("{}:{}", path.display(), other.lines.start))
        .collect();
    if !others.is_empty() {
        let note = format!("the file has other materials: {}", others.join(", "));
        scene.notes.push(note);
    }
    Ok(scene)
}
