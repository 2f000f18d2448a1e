//! The code that draws a scene in a game: its resources, and the steps of one frame.
//!
//! The steps are the same for every engine. An engine's [`Host`] spells them, and puts them in files.

mod frame;
mod gamemaker;
mod godot;
mod love;
mod three;

use shadewright_engines::Engine;
use shadewright_frame::{Blend, Format, Image, Sampling, Size};
use shadewright_ir::Dimension;
use shadewright_scene::blueprint::{Blueprint, Draw, Figure, Mesh, Picture, Setting, Texels};
use shadewright_scene::{ControlKind, Origin};

use crate::bundle::{File, Folder, identifier};
use crate::translate::{Code, Syntax, element, fill};
use shadewright_rewrite::{Refusal, Result, Tokens};

/// What writes an engine's host code, if it has any.
pub(crate) fn of(engine: Engine) -> Option<Box<dyn Host>> {
    Some(match engine.name() {
        "gamemaker" => Box::new(gamemaker::Gml),
        "godot" => Box::new(godot::GdScript {
            is_3: engine.to_string().ends_with("@3"),
        }),
        "love" => Box::new(love::Lua),
        "three" => Box::new(three::JavaScript),
        _ => return None,
    })
}

pub(crate) trait Host {
    fn syntax(&self) -> &'static Syntax;

    /// What the variable of an image, a surface or a shader is called.
    fn variable(&self, name: &str, kind: Kind) -> String;

    /// The pointer's place, with the test for whether it has been moved if it can have none.
    fn pointer(&self) -> (Option<&'static str>, [&'static str; 2]);

    fn size_of(&self, picture: &Resource) -> [String; 2];

    fn draws_meshes(&self) -> bool {
        false
    }

    /// Whether it gives a sampler of that shape its picture.
    fn feeds(&self, dimension: Dimension, _files: usize) -> bool {
        dimension == Dimension::D2
    }

    /// The lines of a step, each with its ending.
    fn spell(&self, script: &Script<'_>, step: Step<'_>) -> String;

    fn files(&self, script: &Script<'_>) -> Result<Vec<File>>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Image,
    Surface,
    Shader,
}

/// An image or a surface, read in one way.
#[derive(Clone)]
pub(crate) struct Resource {
    pub variable: String,
    /// The name of the surface or of the first file.
    pub name: String,
    pub sampling: Sampling,
    /// An image's file, or those of a cube's faces. A surface has none.
    pub files: Vec<String>,
    pub format: Format,
    /// The variable of a surface's last frame, if that is read.
    pub previous: Option<String>,
}

pub(crate) struct Program<'a> {
    pub variable: String,
    pub name: String,
    pub compiled: &'a shadewright_engines::Compiled,
    /// Its first draw.
    pub draw: &'a Draw,
}

impl Program<'_> {
    pub fn file(&self, is_vertex: bool) -> Option<&str> {
        let stages = &self.compiled.stages;
        if is_vertex {
            &stages.vertex
        } else {
            &stages.fragment
        }
        .as_ref()
        .map(|file| file.name())
    }
}

/// The uniforms of a draw that its host sets.
pub(crate) fn hosted(draw: &Draw) -> impl Iterator<Item = &Setting> {
    draw.settings
        .iter()
        .filter(|setting| setting.origin == Origin::Scene)
}

/// Whether the engine itself gives a sampler what has been drawn so far.
pub(crate) fn reads_screen(draw: &Draw, sampler: &str) -> bool {
    draw.shader.as_ref().is_some_and(|compiled| {
        let mut samplers = compiled.shader.samplers.iter();
        let at = samplers.position(|it| it.name == sampler);
        at.is_some_and(|at| compiled.reads_screen(at))
    })
}

/// The pictures of a draw's samplers that its host must have.
fn fed(draw: &Draw) -> impl Iterator<Item = &(String, Picture)> {
    draw.textures.iter().filter(|(name, picture)| {
        matches!(picture.texels, Texels::Images(..)) || !reads_screen(draw, name)
    })
}

/// One thing that a frame does. Its numbers are spelled already.
pub(crate) enum Step<'a> {
    /// Starts on a surface, or on the screen.
    Begin {
        surface: Option<&'a Resource>,
        size: &'a [String],
        clear: Option<&'a [String]>,
    },
    End {
        surface: Option<&'a Resource>,
    },
    Shader(Option<&'a Program<'a>>),
    Uniform {
        program: &'a Program<'a>,
        setting: &'a Setting,
        elements: &'a [Vec<String>],
    },
    Texture {
        program: &'a Program<'a>,
        sampler: &'a shadewright_ir::Sampler,
        picture: &'a Resource,
    },
    /// The engine's name for a mode, or `none`, and whether colours are premultiplied.
    Blend(&'static str, bool),
    Tint(&'a [String]),
    Cover {
        picture: &'a Resource,
        size: &'a [String],
    },
    /// A call of one of the painter's functions, with the picture that it draws.
    Paint {
        function: &'a str,
        picture: Option<&'a Resource>,
        arguments: &'a [String],
    },
}

/// All that a host's files are made from.
pub(crate) struct Script<'a> {
    pub name: &'a str,
    pub blueprint: &'a Blueprint,
    pub syntax: &'static Syntax,
    pub images: Vec<Resource>,
    pub surfaces: Vec<Resource>,
    pub programs: Vec<Program<'a>>,
    /// Each with its variable, and its file or built-in name.
    pub meshes: Vec<(&'a Mesh, String, String)>,
    /// Lists that never change, by name, with their elements.
    pub tables: Vec<(String, Vec<String>)>,
    pub functions: Vec<String>,
    /// The lines of one frame.
    pub frame: Vec<String>,
    /// Whether it is one shader over the whole screen.
    pub is_simple: bool,
    /// How a game blends the only draw.
    pub bare_blend: Option<Blend>,
}

impl Script<'_> {
    /// Whether a frame or a function uses a name.
    pub fn mentions(&self, name: &str) -> bool {
        let lines = self.frame.iter().chain(&self.functions);
        let mut code = lines.filter(|line| !line.trim_start().starts_with(self.syntax.comment));
        code.any(|line| {
            line.split('"')
                .step_by(2)
                .any(|outside| Tokens::of(outside).mentions(name))
        })
    }

    pub fn size(&self) -> Size {
        self.blueprint.size
    }

    /// A comment that says what the file is.
    pub fn heading(&self, how_to_run: &str) -> String {
        let about = self
            .blueprint
            .about
            .as_ref()
            .map(|about| format!("{}.", one_line(about).trim_end_matches('.')));
        about
            .iter()
            .map(String::as_str)
            .chain(how_to_run.lines())
            .map(|line| format!("{} {line}\n", self.syntax.comment))
            .collect()
    }

    /// The frame's lines, at that depth.
    pub fn body(&self, depth: usize) -> String {
        let indent = self.syntax.indent.repeat(depth);
        self.frame
            .iter()
            .map(|line| {
                if line.is_empty() {
                    "\n".into()
                } else {
                    format!("{indent}{line}\n")
                }
            })
            .collect()
    }

    /// The controls, tables and functions, each declared by that pattern. `field` is a control's.
    pub fn definitions(&self, declaration: &str, field: &str) -> String {
        let (syntax, indent) = (self.syntax, self.syntax.indent);
        let long_list = |items: &[String], depth: usize| {
            let lines: String = items
                .iter()
                .map(|item| format!("{}{item},\n", indent.repeat(depth + 1)))
                .collect();
            fill(
                &syntax.list.replace(' ', ""),
                &[format!("\n{lines}{}", indent.repeat(depth))],
            )
        };
        let mut controls = String::new();
        for control in &self.blueprint.controls {
            let elements = control.value.chunks(control.components);
            let mut elements: Vec<_> = elements
                .map(|it| element(syntax, it, control.kind == ControlKind::Switch))
                .collect();
            let value = if control.is_array {
                long_list(&elements, 1)
            } else {
                elements.swap_remove(0)
            };
            let choices = match &control.kind {
                ControlKind::Choice(names) => Some(
                    names
                        .iter()
                        .enumerate()
                        .map(|(at, it)| format!("{at} is {it}"))
                        .collect::<Vec<_>>()
                        .join(", "),
                ),
                _ => None,
            };
            let about: Vec<_> = control.about.iter().cloned().chain(choices).collect();
            let comment = if about.is_empty() {
                String::new()
            } else {
                format!(" {} {}", syntax.comment, one_line(&about.join(": ")))
            };
            controls += &format!(
                "{indent}{},{comment}\n",
                fill(field, &[syntax.name(&control.name), value])
            );
        }
        let controls =
            (!controls.is_empty()).then(|| ("controls".to_owned(), format!("{{\n{controls}}}")));
        let tables = self
            .tables
            .iter()
            .map(|(name, items)| (name.clone(), long_list(items, 0)));
        let declared = controls
            .into_iter()
            .chain(tables)
            .map(|(name, value)| fill(declaration, &[name, value]) + syntax.end + "\n\n");
        declared
            .chain(self.functions.iter().map(|line| format!("{line}\n")))
            .collect()
    }
}

/// A user's words, which must not end the comment that they are put in.
fn one_line(text: &str) -> String {
    text.replace(
        |it: char| it.is_control() || matches!(it, '\u{2028}' | '\u{2029}'),
        " ",
    )
}

/// The files of a scene's host code, and what they leave out.
pub(crate) fn write(
    host: &dyn Host,
    blueprint: &Blueprint,
    bare_blend: Option<Blend>,
    name: &str,
    folder: &Folder,
) -> Result<(Vec<File>, Vec<String>)> {
    let draws = || blueprint.surfaces.iter().flat_map(|surface| &surface.draws);
    let mut script = Script {
        name,
        blueprint,
        syntax: host.syntax(),
        images: Vec::new(),
        surfaces: Vec::new(),
        programs: Vec::new(),
        meshes: Vec::new(),
        tables: Vec::new(),
        functions: Vec::new(),
        frame: Vec::new(),
        bare_blend,
        is_simple: blueprint.surfaces.len() == 1
            && draws().count() == 1
            && draws().all(|it| {
                matches!(it.figure, Figure::Cover)
                    && it.shader.is_some()
                    && crate::job::is_all(&it.count, 1.0)
                    && crate::job::is_all(&it.when, 1.0)
            }),
    };
    let mut extra = Folder {
        files: folder.files.clone(),
        images: folder.images.clone(),
    };
    let written = gather(host, &mut script, &mut extra)
        .and_then(|()| frame::write(host, &mut script, &extra))
        .and_then(|()| host.files(&script));
    let mut files = match written {
        Ok(files) => files,
        Err(Refusal(why)) => {
            return Ok((
                Vec::new(),
                why.iter()
                    .map(|it| format!("there is no host code: {}", it.message))
                    .collect(),
            ));
        }
    };
    let is_named = |name: &str| {
        files
            .iter()
            .any(|it| String::from_utf8_lossy(&it.bytes).contains(name))
    };
    let added: Vec<_> = extra
        .files
        .split_off(folder.files.len())
        .into_iter()
        .filter(|it| is_named(&it.name))
        .collect();
    files.extend(added);
    let has_meshes =
        draws().any(|draw| matches!(draw.figure, Figure::Solid(_))) && !host.draws_meshes();
    let note = has_meshes.then(|| {
        "the host code sets the uniforms, and leaves the camera and the meshes to your game".into()
    });
    let unfed = script.programs.iter().flat_map(|program| {
        let samplers = program.compiled.shader.samplers.iter();
        samplers.filter(|sampler| {
            let own = program.draw.textures.iter().find(|it| it.0 == sampler.name);
            let files = match own.map(|it| &it.1.texels) {
                Some(Texels::Images(_, all)) => all.len(),
                _ => 1,
            };
            sampler.used && !host.feeds(sampler.dimension, files)
        })
    });
    let unfed = unfed.map(|it| {
        format!(
            "the host code leaves the cube, 3D or array texture of `{}` to your game",
            it.name
        )
    });
    Ok((files, note.into_iter().chain(unfed).collect()))
}

/// What a draw with no picture draws.
fn white(blueprint: &Blueprint) -> Picture {
    let mut shaders = blueprint
        .surfaces
        .iter()
        .flat_map(|it| &it.draws)
        .filter_map(|it| it.shader.as_ref());
    let v = shaders
        .next()
        .map_or(shadewright_frame::Direction::Down, |it| {
            it.engine.conventions().image_sampling.v
        });
    Picture {
        texels: Texels::Images("white".into(), vec![Image::solid([255; 4]).into()]),
        sampling: Sampling {
            filter: shadewright_frame::Filter::Nearest,
            wrap: shadewright_frame::Wrap::Clamp,
            v,
        },
    }
}

fn gather<'a>(host: &dyn Host, script: &mut Script<'a>, folder: &mut Folder) -> Result<()> {
    let blueprint = script.blueprint;
    let draws = || blueprint.surfaces.iter().flat_map(|surface| &surface.draws);
    let white = white(blueprint);
    let is_textured = |draw: &Draw| match &draw.figure {
        Figure::Flat(flat) => matches!(
            flat.shape,
            shadewright_scene::blueprint::FlatShape::Sprite { .. }
        ),
        _ => true,
    };
    let pictures: Vec<&Picture> = draws()
        .flat_map(|draw| {
            draw.picture
                .as_ref()
                .or(is_textured(draw).then_some(&white))
                .into_iter()
                .chain(fed(draw).map(|it| &it.1))
        })
        .collect();
    for picture in &pictures {
        match &picture.texels {
            Texels::Surface(name, _) if name == "screen" => {
                return Err(Refusal::new("the scene reads the screen's last frame"));
            }
            Texels::Images(label, all) if frame::find_image(script, folder, picture).is_none() => {
                let files: Vec<_> = all
                    .iter()
                    .map(|image| folder.add_image(label, image))
                    .collect();
                let name = identifier(&files[0]);
                let namesakes = script.images.iter().filter(|it| it.name == name).count();
                let stem = if namesakes == 0 {
                    name.clone()
                } else {
                    format!("{name}_{}", namesakes + 1)
                };
                let variable = host.variable(&stem, Kind::Image);
                script.images.push(Resource {
                    variable,
                    name,
                    sampling: picture.sampling,
                    files,
                    format: Format::Rgba8,
                    previous: None,
                });
            }
            _ => {}
        }
    }
    for (name, surface) in blueprint
        .surfaces
        .iter()
        .filter_map(|it| Some((it.name.as_ref()?, it)))
    {
        let reads = || {
            pictures
                .iter()
                .filter(|it| matches!(&it.texels, Texels::Surface(read, _) if read == name))
        };
        let stem = identifier(&name.replace('.', "_")).to_lowercase();
        let is_kept = reads().any(|it| matches!(it.texels, Texels::Surface(_, true)));
        script.surfaces.push(Resource {
            variable: host.variable(&stem, Kind::Surface),
            name: name.clone(),
            sampling: reads().next().map_or(white.sampling, |it| it.sampling),
            files: Vec::new(),
            format: surface.format,
            previous: is_kept.then(|| host.variable(&format!("last_{stem}"), Kind::Surface)),
        });
    }
    for draw in draws() {
        if let Some(compiled) = draw.shader.as_deref().filter(|&it| {
            script
                .programs
                .iter()
                .all(|known| !std::ptr::eq(known.compiled, it))
        }) {
            let name = identifier(
                compiled
                    .stages
                    .texts()
                    .last()
                    .map_or("", |file| file.name()),
            );
            script.programs.push(Program {
                variable: host.variable(&name, Kind::Shader),
                name,
                compiled,
                draw,
            });
        }
        if let Figure::Solid(solid) = &draw.figure
            && script.meshes.iter().all(|it| *it.0 != solid.mesh)
        {
            let files = script
                .meshes
                .iter()
                .filter(|it| matches!(it.0, Mesh::Obj(_)))
                .count();
            let (stem, source) = match solid.mesh {
                Mesh::BuiltIn(name) => (name.to_owned(), name.to_owned()),
                _ if files == 0 => ("mesh".into(), "mesh.obj".into()),
                _ => (
                    format!("mesh{}", files + 1),
                    format!("mesh_{}.obj", files + 1),
                ),
            };
            script
                .meshes
                .push((&solid.mesh, format!("{stem}Geometry"), source));
        }
    }
    Ok(())
}
