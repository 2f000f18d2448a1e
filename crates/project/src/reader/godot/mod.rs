//! The shader materials in Godot's `.tres` and `.tscn` files.

mod resource;

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;

use shadewright_engines::{Engine, Stages, resource_path};
use shadewright_glsl::identifiers;
use shadewright_source::{Code, Error, Files, SourceFile};

use self::resource::Section;
use super::{Host, Reader, engine};
use crate::game::Game;
use crate::{Contents, Kind, Material, Setting, Shader, Texture, Value};

pub(super) const READER: Reader = Reader {
    engine: "godot",
    code: Code::BadResource,
    signs: &["Shader", "shader ="],
    wanted: "`ShaderMaterial`",
    read,
};

/// Whether a file holds all the stages of a Godot shader, and so has no partner.
pub(super) fn is_shader(file: &SourceFile) -> bool {
    let first = identifiers(file.code()).next();
    Kind::of(file.name().as_ref()) == Kind::GodotShader
        || first.is_some_and(|(_, word)| word == "shader_type")
}

/// Refuses a shader that is not for 2D.
pub(crate) fn unsupported(stages: &Stages) -> Option<Error> {
    let file = stages.fragment.as_ref().filter(|file| is_shader(file))?;
    let mut words = identifiers(file.code()).skip_while(|&(_, word)| word != "shader_type");
    let (_, kind) = words.nth(1).filter(|&(_, kind)| kind != "canvas_item")?;
    let message = format!("Godot's `{kind}` shaders are not supported");
    Some(Error::new(Code::Unsupported, message))
}

/// A parsed file.
struct Resource<'a> {
    files: &'a dyn Files,
    host: &'a Host,
    text: &'a str,
    sections: Vec<Section<'a>>,
    /// Each section's index, by its tag and id.
    ids: HashMap<(&'a str, &'a str), usize>,
}

/// Adds what the rest of its game says of a material.
pub(super) fn complete(_: &Game<'_>, _: &mut Material) {}

fn read(files: &dyn Files, host: Host) -> Result<Contents, Error> {
    let text = host.with_line_feeds();
    let resource = Resource::parse(files, &host, &text)?;
    let sections = || resource.sections.iter();
    let used = sections().filter_map(|section| resource.shader_of(section));
    let used: HashSet<_> = used.map(|shader| shader.bytes.start).collect();
    let mut contents = Contents::default();
    for section in sections() {
        let shader = match resource.shader_of(section) {
            Some(shader) => shader,
            None if resource.is_shader(section) && !used.contains(&section.bytes.start) => section,
            None => continue,
        };
        let own = [section]
            .into_iter()
            .chain(shader.get("code").map(|_| shader));
        let lines = own
            .map(|section| host.lines(section.bytes.clone()))
            .collect();
        let name = section
            .get("resource_name")
            .map(|value| text[value].trim_matches('"'));
        let name = name.or(section.attribute("id")).map(Into::into);
        let read = resource.material(section, shader, &mut contents.read);
        contents.materials.push(Material {
            is_part: section.get("shader").is_none(),
            ..Material::new(host.path(), name, lines, read.into())
        });
    }
    Ok(contents)
}

impl<'a> Resource<'a> {
    fn parse(files: &'a dyn Files, host: &'a Host, text: &'a str) -> Result<Self, Error> {
        let sections = resource::sections(text).map_err(|start| {
            let message = "a string or a bracket here never ends";
            host.place(start).error(Code::BadResource, message)
        })?;
        let id =
            |(index, it): (usize, &Section<'a>)| Some(((it.tag(), it.attribute("id")?), index));
        let ids = sections.iter().enumerate().filter_map(id).collect();
        Ok(Self {
            files,
            host,
            text,
            sections,
            ids,
        })
    }

    /// The shader of a section that is a material; the section itself if that shader is missing.
    fn shader_of<'s>(&'s self, section: &'s Section<'a>) -> Option<&'s Section<'a>> {
        let value = section.get("shader").filter(|_| section.tag() != "node")?;
        let is_set = &self.text[value.clone()] != "null";
        is_set.then(|| self.follow(value).unwrap_or(section))
    }

    fn is_shader(&self, section: &Section<'_>) -> bool {
        let heading = match section.tag() {
            "resource" => &self.sections[0],
            "sub_resource" => section,
            _ => return false,
        };
        matches!(heading.attribute("type"), Some("Shader" | "VisualShader"))
    }

    fn follow(&self, value: Range<usize>) -> Option<&Section<'a>> {
        let id = resource::reference(&self.text[value])?;
        Some(&self.sections[*self.ids.get(&id)?])
    }

    fn path_of(&self, section: &Section<'_>) -> Option<PathBuf> {
        Some(resource_path(
            self.files,
            self.host.path(),
            section.attribute("path")?,
        ))
    }

    /// A shader that is kept in this file. Messages about it have this file's lines.
    fn code(&self, section: &Section<'_>) -> Option<SourceFile> {
        let (value, file) = (section.get("code")?, &self.host.file);
        let inside = self.text[value.clone()]
            .strip_prefix('"')?
            .strip_suffix('"')?;
        if !inside.contains('\\') {
            return Some(file.clone().within(value.start + 1..value.end - 1));
        }
        let code = SourceFile::user(file.name(), resource::unescape(inside));
        Some(code.starting_at_line(self.host.line(value.start)))
    }

    fn text_of(
        &self,
        shader: &Section<'_>,
        read: &mut Vec<SourceFile>,
    ) -> Result<SourceFile, String> {
        let message = |mut error: Error| error.diagnostics.remove(0).message;
        let no_code = || "no shader code is saved for this".to_owned();
        let Some(path) = self.path_of(shader) else {
            return self.code(shader).ok_or_else(no_code);
        };
        let known = read.iter().find(|file| path.as_os_str() == file.name());
        let file = match known {
            Some(file) => file.clone(),
            None => {
                read.push(super::read(self.files, &path).map_err(message)?);
                read[read.len() - 1].clone()
            }
        };
        if Kind::of(&path) != Kind::GodotResource {
            let is_text = !file.text().contains('\0');
            let binary = || format!("{} is in Godot's binary format", path.display());
            return is_text.then_some(file).ok_or_else(binary);
        }
        // A visual shader is a resource, which keeps the code that was made from it.
        let host = Host::new(file);
        let text = host.with_line_feeds();
        let other = Resource::parse(self.files, &host, &text).map_err(message)?;
        let own = other.sections.iter().find(|one| one.tag() == "resource");
        own.and_then(|own| other.code(own)).ok_or_else(no_code)
    }

    fn material(
        &self,
        section: &Section<'_>,
        shader: &Section<'_>,
        read: &mut Vec<SourceFile>,
    ) -> Result<Shader, Error> {
        let file = self.text_of(shader, read).map_err(|message| {
            let at = section.get("shader").unwrap_or(section.bytes.clone());
            self.host.place(at.start).error(Code::BadResource, message)
        })?;
        // Godot 3 writes format 2. Only the code in this file is sure to be as old as the file.
        let is_old = self.sections[0].attribute("format") == Some("2")
            && file.name() == self.host.file.name();
        let stages = Stages::pair(None, Some(file));
        let engine = match Engine::recognise_among(self.files, &stages)? {
            _ if is_old => engine("godot@3"),
            recognised if recognised.name() == READER.engine => recognised,
            _ => engine(READER.engine),
        };
        Ok(Shader {
            stages,
            engine: Some(engine),
            settings: self.parameters(section),
            ..Shader::default()
        })
    }

    fn parameters(&self, material: &Section<'_>) -> Vec<Setting> {
        let mut settings = Vec::new();
        for (key, bytes) in &material.entries {
            let Some(("shader_parameter" | "shader_param", name)) = key.split_once('/') else {
                continue;
            };
            let mut set = |value| {
                settings.push(Setting::new(name, value, self.host.place(bytes.start)));
            };
            let text = &self.text[bytes.clone()];
            if let Some(section) = self.follow(bytes.clone()) {
                set((self.path_of(section).map(Texture::file))
                    .map_or(Value::Unread, Value::Picture));
            } else if let Some(numbers) = resource::numbers(text) {
                // A colour is saved with its alpha even for a `vec3`. The one that fits is used.
                if let Some(rgb) = numbers.get(..3).filter(|_| text.starts_with("Color")) {
                    set(Value::Numbers(rgb.to_vec()));
                }
                set(Value::Numbers(numbers));
            } else if text != "null" {
                set(Value::Unread);
            }
        }
        settings
    }
}
