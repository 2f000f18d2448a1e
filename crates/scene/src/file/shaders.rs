//! Reading shaders, and what is fed to them.

use std::collections::BTreeMap;
use std::sync::Arc;

use shadewright_engines::{self as engines, Compiled, Engine, LightCounts, Role, Stages};
use shadewright_frame::TextureSource;
use shadewright_ir::{Dimension, Uniform};
use shadewright_project::{self as project, Address};
use shadewright_source::{Code, Diagnostic, Error, SourceFile, read_text};

use super::node::{Kind, Node};
use super::{Failure, Reader, engine};
use crate::comment::Annotation;
use crate::error::unknown;
use crate::model::{Feed, LightKind, Material};
use crate::numbers::{Level, Value};
use crate::{Options, Origin, import, set};

/// The shaders of a scene, each compiled once.
#[derive(Default)]
pub(super) struct Library {
    named: BTreeMap<String, Material>,
    /// By the file, which is empty for an engine's own shader, and the engine that was asked for.
    unnamed: Vec<(String, Option<Engine>, Material)>,
    lit: Option<Material>,
}

pub(super) fn define(node: &Node, spelled: &str) -> Result<(String, String), Diagnostic> {
    let replacement = match &node.kind {
        Kind::Text(text) => text.clone(),
        Kind::Switch(on) => u8::from(*on).to_string(),
        // As it is spelled, so that `2.0` stays a float.
        Kind::Number(_) => spelled.replace('_', ""),
        _ => return Err(node.expected("a number or text")),
    };
    Ok((node.name.clone(), replacement))
}

/// Whether an input is more than a shader's text, and so can be named only with its values.
fn is_material(input: &str) -> bool {
    let kind = project::Kind::of(&Address::parse(input.as_ref()).file);
    kind.is_host() && kind != project::Kind::Lua
}

impl Reader<'_> {
    pub(super) fn read_shaders(&mut self, root: &Node) -> Result<(), Failure> {
        for node in root.entries_of("shaders")? {
            let mut material = match node.kind {
                Kind::Text(_) => self.file_shader(node, self.engine)?,
                _ => self.described_shader(node)?,
            };
            self.feed(node, &mut material)?;
            self.shaders.named.insert(node.name.clone(), material);
        }
        Ok(())
    }

    /// Gives a place in the scene to an error that has none in a shader.
    fn locate(&self, node: &Node, mut error: Error) -> Failure {
        if error
            .diagnostics
            .iter()
            .any(|diagnostic| diagnostic.span.is_some())
        {
            return Failure::Shader(error);
        }
        let path = self.path(node.text().unwrap_or_default());
        self.file_error(node, &path, error.diagnostics.remove(0))
            .into()
    }

    fn described_shader(&mut self, node: &Node) -> Result<Material, Failure> {
        node.check_keys(
            "a shader",
            &[
                "file", "code", "material", "vertex", "engine", "defines", "set", "textures",
            ],
        )?;
        let text = node.one_of("a shader", &["file", "code", "material"])?;
        let defines = node
            .entries_of("defines")?
            .iter()
            .map(|entry| define(entry, self.scene.sources.text(entry.span)));
        let defines = defines.collect::<Result<_, _>>()?;
        let engine = node.read("engine", engine)?;
        if text.name == "material" || text.name == "file" && is_material(text.text()?) {
            let vertex = node.read("vertex", |it| it.text().map(|name| self.path(name)))?;
            let options = Options {
                engine,
                defines,
                vertex,
                ..Options::default()
            };
            return self.game_material(text, &options);
        }
        let vertex = node.read("vertex", |vertex| {
            let path = self.path(vertex.text()?);
            let code = read_text(self.files, &path).map_err(|error| self.locate(vertex, error))?;
            Ok::<_, Failure>((SourceFile::user(path.to_string_lossy(), code), path))
        })?;
        let stages = if text.name == "code" {
            let fragment = Some(self.code(text, text.text()?));
            Stages {
                vertex: vertex.map(|(file, _)| file),
                fragment,
                ..Stages::default()
            }
        } else {
            let vertex = vertex.as_ref().map(|(_, path)| path.as_path());
            (self
                .options
                .project()
                .stages(self.files, &self.path(text.text()?), vertex))
            .map_err(|error| self.locate(text, error))?
        };
        self.compile(&stages, engine.or(self.engine), defines)
            .map_err(|error| self.locate(text, error))
    }

    /// A shader with the values and pictures that its game gives it, and none that were guessed.
    fn game_material(&self, node: &Node, own: &Options) -> Result<Material, Failure> {
        let given = Options {
            defines: self.options.defines.clone(),
            include_dirs: self.options.include_dirs.clone(),
            platform: self.options.platform,
            project: self.options.project.clone(),
            ..Options::default()
        };
        let path = self.path(node.text()?);
        let scene = import::open(self.files, &path, self.files, &given.over(own));
        let scene = scene.map_err(|error| self.locate(node, error))?;
        let [games] = Vec::from_iter(scene.materials().filter(|it| it.is_users()))[..] else {
            let error = node.error("this has several passes, so it cannot be one draw's shader");
            return Err(error
                .hint("a scene can show it whole, as its `input`")
                .into());
        };
        let Compiled {
            stages, options, ..
        } = &*games.compiled;
        let compiled = self.compile(stages, Some(games.compiled.engine), options.defines.clone());
        let compiled = compiled.map_err(|error| self.locate(node, error))?.compiled;
        let mut material = games.refitted(&compiled);
        (material.bindings).retain(|it| !matches!(it.origin, Origin::Guess | Origin::Unset));
        for (at, sampler) in compiled.shader.samplers.iter().enumerate() {
            if Some(at) == compiled.main_sampler || games.place_of(&sampler.name).is_none() {
                material.textures[at] = None;
                material.places.retain(|it| it.0 != sampler.name);
            }
        }
        Ok(material)
    }

    fn compile(
        &self,
        stages: &Stages,
        engine: Option<Engine>,
        mut defines: Vec<(String, String)>,
    ) -> Result<Material, Error> {
        let lights = &self.scene.lights;
        let count = |kind| lights.iter().filter(|it| it.kind == kind).count();
        defines.retain(|(name, _)| self.options.defines.iter().all(|(given, _)| given != name));
        defines.extend(self.options.defines.iter().cloned());
        let options = engines::Options {
            defines,
            include_dirs: self.options.include_dirs.clone(),
            lights: LightCounts {
                directional: count(LightKind::Directional),
                point: count(LightKind::Point),
            },
            platform: self.options.platform,
            may_be_on_mesh: true,
            ..engines::Options::default()
        };
        let engine = engine.map_or_else(|| Engine::recognise_among(self.files, stages), Ok)?;
        let compiled = Arc::new(engine.compile(self.files, stages, &options)?);
        // A uniform whose comment cannot be read is warned of later, if nothing else sets it.
        let written = (0..compiled.shader.uniforms.len())
            .filter(|&index| !compiled.is_built_in(index))
            .filter_map(|index| {
                let annotation = Annotation::on(&compiled, index);
                annotation
                    .binding(self.files, &compiled.shader, index)
                    .ok()?
            });
        Ok(Material {
            bindings: written.collect(),
            ..Material::new(compiled.clone())
        })
    }

    fn cached(
        &mut self,
        file: &str,
        engine: Option<Engine>,
        stages: impl FnOnce(&Self) -> Result<Stages, Error>,
    ) -> Result<Material, Error> {
        let unnamed = &self.shaders.unnamed;
        if let Some((.., material)) = unnamed
            .iter()
            .find(|entry| entry.0 == file && entry.1 == engine)
        {
            return Ok(material.clone());
        }
        let material = self.compile(&stages(self)?, engine, Vec::new())?;
        self.shaders
            .unnamed
            .push((file.into(), engine, material.clone()));
        Ok(material)
    }

    fn file_shader(&mut self, node: &Node, engine: Option<Engine>) -> Result<Material, Failure> {
        let name = node.text()?;
        if is_material(name) {
            return self.game_material(node, &Options::default());
        }
        let path = self.path(name);
        if name.is_empty() || path.extension().is_none() && self.files.list(&path).is_err() {
            return Err(node
                .unknown(
                    "shader",
                    name,
                    self.shaders.named.keys().map(String::as_str),
                )
                .into());
        }
        let load = |this: &Self| this.options.project().stages(this.files, &path, None);
        self.cached(name, engine, load)
            .map_err(|error| self.locate(node, error))
    }

    /// The shader that draws a picture times a colour.
    pub(super) fn plain_shader(&mut self, engine: Option<Engine>) -> Result<Material, Failure> {
        let engine = engine.unwrap_or(Engine::FOR_SPRITES);
        self.cached("", Some(engine), |_| Ok(Stages::default()))
            .map_err(Failure::Shader)
    }

    /// The shader of a mesh that names none. Its tint is a uniform, so that copies share their vertices.
    pub(super) fn lit_shader(&mut self, tint: Value) -> Result<Material, Failure> {
        let stages = Stages {
            vertex: Some(SourceFile::hidden("lit.vert", include_str!("lit.vert"))),
            fragment: Some(SourceFile::hidden("lit.frag", include_str!("lit.frag"))),
            ..Stages::default()
        };
        let is_dark = self.scene.lights.is_empty();
        let defines = Vec::from_iter(is_dark.then(|| ("NO_LIGHTS".into(), "1".into())));
        let compile = || self.compile(&stages, Some(Engine::FOR_MESHES), defines);
        let material = self.shaders.lit.clone().map_or_else(compile, Ok);
        let mut material = material.map_err(Failure::Shader)?;
        self.shaders.lit = Some(material.clone());
        let shader = material.shader.clone();
        if let Some(colour) = shader
            .attributes
            .iter()
            .position(|attribute| attribute.name == "colour")
        {
            material.attributes[colour] = Feed::Role(Role::Colour);
        }
        if let Some(place) = set::find_uniform(&shader, "tint") {
            material
                .bindings
                .push(set::bind(&shader, place, tint, Origin::Scene)?);
        }
        Ok(material)
    }

    /// The shader that a draw names, or else its engine's own.
    pub(super) fn draw_shader(&mut self, draw: &Node) -> Result<Material, Failure> {
        let engine = draw.read("engine", engine)?.or(self.engine);
        let Some(node) = draw.get("shader") else {
            return self.plain_shader(engine);
        };
        match (self.shaders.named.get(node.text()?), draw.get("engine")) {
            (Some(_), Some(clash)) => {
                let message = format!(
                    "the engine of a named shader belongs in [shaders.{}]",
                    node.text()?
                );
                Err(clash.refuse_key(Code::ClashingKeys, message).into())
            }
            (Some(material), None) => Ok(material.clone()),
            (None, _) => self.file_shader(node, engine),
        }
    }

    /// Applies a table's `set` and `textures`.
    pub(super) fn feed(&mut self, table: &Node, material: &mut Material) -> Result<(), Diagnostic> {
        for node in table.entries_of("set")? {
            self.set_uniform(node, &node.name, material)?;
        }
        for node in table.entries_of("textures")? {
            let samplers = &material.shader.samplers;
            let names = || samplers.iter().map(|it| it.name.as_str());
            let at = names().position(|it| it == node.name);
            let at = at.ok_or_else(|| {
                unknown("the shader has no sampler", &node.name, names()).at(node.key)
            })?;
            let picture = self.picture(node, material.compiled.engine)?;
            if let (Dimension::Cube, TextureSource::Layers(faces)) =
                (samplers[at].dimension, &picture.source)
                && (faces.len() != 6 || faces[0].size().width != faces[0].size().height)
            {
                return Err(node.error("a cube takes six square pictures: +x, -x, +y, -y, +z, -z"));
            }
            material.textures[at] = Some(picture);
        }
        Ok(())
    }

    fn set_uniform(
        &mut self,
        node: &Node,
        name: &str,
        material: &mut Material,
    ) -> Result<(), Diagnostic> {
        // To TOML, `lamp.tint = 1` is a table.
        if let Kind::Table(members) = &node.kind {
            return members.iter().try_for_each(|member| {
                self.set_uniform(member, &format!("{name}.{}", member.name), material)
            });
        }
        let shader = &material.shader;
        let Some(place) = set::find_uniform(shader, name) else {
            let sentence = "the shader has no uniform";
            let error = match shader.samplers.iter().any(|it| it.name == name) {
                true => {
                    unknown(sentence, name, []).hint("it is a sampler, so it belongs in `textures`")
                }
                false => unknown(sentence, name, material.uniform_names()),
            };
            return Err(error.at(node.key));
        };
        let value = self.limited(node, Level::Copy)?;
        let binding =
            set::bind(shader, place, value, Origin::Scene).map_err(|error| node.place(error))?;
        material.bindings.push(binding);
        Ok(())
    }

    /// Warns of what a draw's shader reads and nothing gives it.
    pub(super) fn warn_of_unset(&mut self, draw: &Node, material: &Material) {
        let (compiled, shader) = (&material.compiled, &material.shader);
        let options = self.options.set.iter();
        let given = options.filter_map(|it| set::find_uniform(shader, it.0.trim()));
        let given: Vec<_> = given.map(|(index, _)| index).collect();
        let span = draw.get("shader").unwrap_or(draw).span;
        let warnings = &mut self.scene.warnings;
        let mut warn = |message: String, key: &str| {
            if warnings.iter().all(|it| it.message != message) {
                let hint = format!("add it to the `{key}` of the shader or the draw");
                warnings.push(Diagnostic::warning(Code::Unset, span, message).hint(hint));
            }
        };
        for index in material.used_uniforms().filter(|it| !given.contains(it)) {
            let Uniform { name, span, .. } = &shader.uniforms[index];
            if material.origin(index) == Origin::Unset && !compiled.sources.is_hidden(*span) {
                warn(
                    format!("nothing sets the uniform `{name}`, so it is 0"),
                    "set",
                );
            }
        }
        for (index, sampler) in shader.samplers.iter().enumerate() {
            let hints = compiled.sampler_hint(index);
            let has_default = hints.is_some_and(|it| it.is_screen || it.unbound.is_some());
            if sampler.used && material.textures[index].is_none() && !has_default {
                let message = format!("nothing gives the sampler `{}` a picture", sampler.name);
                warn(message, "textures");
            }
        }
    }
}
