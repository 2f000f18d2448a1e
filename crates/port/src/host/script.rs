//! All that a host's files are made from.

use std::collections::HashSet;
use std::sync::Arc;

use shadewright_engines::{Compiled, Engine};
use shadewright_frame::{Blend, Filter, Format, Image, Sampling, Wrap};
use shadewright_ir::Sampler;
use shadewright_scene::bound::{BoundDraw, BoundScene, Setting};
use shadewright_scene::model::{Figure, Geometry, Picture};
use shadewright_scene::write::{File, Folder, free_name, identifier};
use shadewright_scene::{Control, ControlKind, Scene};

use super::{chequerboard, template};
use crate::translate::{Syntax, fill};

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Image,
    Surface,
    Shader,
}

/// An image or a surface, read in one way.
#[derive(Clone)]
pub(super) struct Texture {
    pub variable: String,
    pub picture: Picture,
    /// An image's file, or those of a cube's faces. A surface has none.
    pub files: Vec<String>,
    pub format: Format,
    /// The variable of a surface's last frame, if that is read.
    pub previous: Option<String>,
}

impl Texture {
    pub fn is_surface(&self) -> bool {
        self.files.is_empty()
    }

    /// Its variable, and that of its last frame.
    pub fn variables(&self) -> impl Iterator<Item = &String> {
        [&self.variable].into_iter().chain(&self.previous)
    }
}

pub(super) struct Program<'a> {
    pub variable: String,
    pub name: String,
    pub compiled: &'a Arc<Compiled>,
    /// Its first draw.
    pub draw: &'a BoundDraw<'a>,
}

impl Program<'_> {
    /// The files of its fragment and vertex stages.
    pub fn files(&self) -> [Option<&str>; 2] {
        let stages = &self.compiled.stages;
        [&stages.fragment, &stages.vertex].map(|it| it.as_ref().map(|file| file.name()))
    }

    /// The samplers that it reads.
    pub fn samplers(&self) -> impl Iterator<Item = &Sampler> {
        self.compiled.shader.samplers.iter().filter(|it| it.used)
    }

    pub fn draws(&self, draw: &BoundDraw<'_>) -> bool {
        draw.shader.is_some_and(|it| Arc::ptr_eq(it, self.compiled))
    }
}

/// The uniforms of a draw that its host sets.
pub(super) fn hosted<'a>(draw: &'a BoundDraw<'_>) -> impl Iterator<Item = &'a Setting> {
    draw.settings.iter().filter(|it| it.origin.is_given())
}

/// Whether the engine itself gives a sampler what has been drawn so far.
pub(super) fn reads_screen(draw: &BoundDraw<'_>, sampler: &str) -> bool {
    let compiled = &draw.material.compiled;
    let at = compiled
        .shader
        .samplers
        .iter()
        .position(|it| it.name == sampler);
    at.is_some_and(|at| compiled.reads_screen(at))
}

/// The pictures of a draw's samplers that its host must have.
pub(super) fn fed<'a>(draw: &'a BoundDraw<'_>) -> impl Iterator<Item = &'a (String, Picture)> {
    let all = draw.textures.iter();
    all.filter(|(name, picture)| picture.surface().is_none() || !reads_screen(draw, name))
}

pub(super) struct Script<'a> {
    pub scene: &'a BoundScene<'a>,
    pub engine: Engine,
    pub name: &'a str,
    /// How a game blends a bare shader.
    pub bare_blend: Option<Blend>,
    pub syntax: &'static Syntax,
    /// Whether it is one shader over the whole screen.
    pub is_simple: bool,
    /// What a draw with no picture draws.
    pub white: Picture,
    /// What the screen's draws are laid over, if they show their alpha. They then have a surface.
    pub chequerboard: Option<Picture>,
    pub images: Vec<Texture>,
    pub surfaces: Vec<Texture>,
    pub programs: Vec<Program<'a>>,
    /// Each one's file or built-in name, and its variable.
    pub meshes: Vec<(&'a str, String)>,
    /// Lists that never change, by name, with their elements.
    pub tables: Vec<(String, Vec<String>)>,
    pub functions: Vec<String>,
    /// The lines of one frame.
    pub frame: Vec<String>,
    /// The names that the frame and the functions use.
    pub words: HashSet<String>,
}

impl<'a> Script<'a> {
    pub fn new(
        scene: &'a BoundScene<'a>,
        engine: Engine,
        name: &'a str,
        bare_blend: Option<Blend>,
        syntax: &'static Syntax,
    ) -> Self {
        let is_simple = |it: &BoundDraw<'_>| {
            let is_once = it.count.is_all(1.0) && it.when.is_all(1.0);
            matches!(it.geometry, Geometry::Cover) && it.shader.is_some() && is_once
        };
        let (filter, wrap, v) = (
            Filter::Nearest,
            Wrap::Clamp,
            engine.conventions().image_sampling.v,
        );
        let chequerboard = chequerboard::is_drawn(scene, engine, bare_blend).then(|| {
            let image = chequerboard::image(scene.size()).into();
            Picture::of(image, "chequerboard", Sampling { filter, wrap, v })
        });
        Self {
            scene,
            engine,
            name,
            bare_blend,
            syntax,
            is_simple: chequerboard.is_none()
                && matches!(&scene.passes[..], [only] if matches!(&only.draws[..], [it] if is_simple(it))),
            white: Picture::of(
                Image::solid([255; 4]).into(),
                "white",
                Sampling { filter, wrap, v },
            ),
            chequerboard,
            images: Vec::new(),
            surfaces: Vec::new(),
            programs: Vec::new(),
            meshes: Vec::new(),
            tables: Vec::new(),
            functions: Vec::new(),
            frame: Vec::new(),
            words: HashSet::new(),
        }
    }

    /// Finds the scene's resources, and names each with `variable`.
    pub fn gather(
        &mut self,
        folder: &mut Folder,
        variable: &dyn Fn(&str, Kind) -> String,
    ) -> Result<(), &'static str> {
        let (scene, white) = (self.scene, self.white.clone());
        let chequerboard = self.chequerboard.clone();
        let mut pictures = Vec::from_iter(&chequerboard);
        for draw in scene.draws() {
            let is_textured = match &draw.geometry {
                Geometry::Flat(flat) => !matches!(flat.figure, Figure::Shape { .. }),
                _ => true,
            };
            pictures.extend(draw.picture.as_ref().or(is_textured.then_some(&white)));
            pictures.extend(fed(draw).map(|it| &it.1));
            if let Some(compiled) = draw.shader.filter(|_| self.program(draw).is_none()) {
                let name = identifier(compiled.stages.texts().last().map_or("", |it| it.name()));
                let variable = variable(&name, Kind::Shader);
                self.programs.push(Program {
                    variable,
                    name,
                    compiled,
                    draw,
                });
            }
            if let Geometry::Solid(solid) = &draw.geometry
                && self.meshes.iter().all(|it| it.0 != solid.name)
            {
                let stem = identifier(&solid.name).replace('_', "");
                self.meshes.push((&solid.name, format!("{stem}Geometry")));
            }
        }
        if pictures
            .iter()
            .any(|it| it.surface() == Some(Scene::SCREEN))
        {
            return Err("the scene reads the screen's last frame");
        }
        let mut stems: Vec<String> = Vec::new();
        for &picture in &pictures {
            if picture.surface().is_none() && self.texture(picture).is_none() {
                let files = folder.add_picture(picture);
                let stem = free_name(&identifier(&files[0]), stems.iter().map(String::as_str));
                let (variable, picture) = (variable(&stem, Kind::Image), picture.clone());
                self.images.push(Texture {
                    variable,
                    picture,
                    files,
                    format: Format::Rgba8,
                    previous: None,
                });
                stems.push(stem);
            }
        }
        stems.clear();
        for pass in scene
            .passes
            .iter()
            .filter(|it| it.id != Scene::SCREEN || chequerboard.is_some())
        {
            let reads = || pictures.iter().filter(|it| it.surface() == Some(pass.id));
            let stem = identifier(&pass.surface.name.replace('.', "_")).to_lowercase();
            let stem = free_name(&stem, stems.iter().map(String::as_str));
            let sampling = reads().next().map_or(white.sampling, |it| it.sampling);
            let last = free_name(&format!("last_{stem}"), stems.iter().map(String::as_str));
            let last = reads().any(|it| it.previous).then_some(last);
            self.surfaces.push(Texture {
                variable: variable(&stem, Kind::Surface),
                picture: Picture::of_surface(pass.id, &stem, sampling),
                files: Vec::new(),
                format: pass.surface.format,
                previous: last.as_ref().map(|it| variable(it, Kind::Surface)),
            });
            stems.extend([stem].into_iter().chain(last));
        }
        Ok(())
    }

    pub fn program(&self, draw: &BoundDraw<'_>) -> Option<&Program<'a>> {
        self.programs.iter().find(|it| it.draws(draw))
    }

    /// What holds a picture.
    pub fn texture(&self, picture: &Picture) -> Option<Texture> {
        if picture.surface().is_none() {
            let is_it =
                |it: &Picture| it.sampling == picture.sampling && it.images() == picture.images();
            return self.images.iter().find(|it| is_it(&it.picture)).cloned();
        }
        let own = self
            .surfaces
            .iter()
            .find(|it| it.picture.surface() == picture.surface())?;
        let last = own.previous.as_ref().filter(|_| picture.previous);
        Some(Texture {
            variable: last.unwrap_or(&own.variable).clone(),
            picture: picture.clone(),
            ..own.clone()
        })
    }

    /// What one of a draw's samplers reads. A shape has no picture.
    pub fn read_by(&self, draw: &BoundDraw<'_>, sampler: &str) -> Option<Texture> {
        let is_shape = matches!(&draw.geometry, Geometry::Flat(it) if matches!(it.figure, Figure::Shape { .. }));
        let own = fed(draw).find(|it| it.0 == sampler).map(|it| &it.1);
        let drawn = draw.picture.as_ref().or((!is_shape).then_some(&self.white));
        self.texture(own.or(drawn)?)
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.words.contains(name)
    }

    /// Fills a template. Its tests may ask for `simple`, one of `flags`, or a name that the frame uses.
    pub fn file(
        &self,
        name: &str,
        template: &str,
        holes: &[(&str, &str)],
        flags: &[(&str, bool)],
    ) -> File {
        let size = self.scene.size();
        let (width, height) = (size.width.to_string(), size.height.to_string());
        let about = self.scene.about().map(|about| {
            let about = self.syntax.commented(about);
            format!("{}.\n", about.trim_end_matches('.'))
        });
        let common = [
            ("name", self.name),
            ("about", about.as_deref().unwrap_or_default()),
            ("width", &width),
            ("height", &height),
        ];
        let holds = |name: &str| match flags.iter().find(|flag| flag.0 == name) {
            Some(flag) => flag.1,
            None if name == "simple" => self.is_simple,
            None => self.mentions(name),
        };
        File::text(
            name,
            template::fill(template, &[holes, &common].concat(), holds),
        )
    }

    /// The frame's lines at that depth, and then `swap` for each surface `{0}` and its last frame `{1}`.
    pub fn body(&self, depth: usize, swap: &str) -> String {
        let pairs = self
            .surfaces
            .iter()
            .filter_map(|it| Some([&it.variable, it.previous.as_ref()?]));
        let lines = self
            .frame
            .iter()
            .cloned()
            .chain(pairs.map(|pair| fill(swap, &pair)));
        let indent = self.syntax.indent.repeat(depth);
        lines
            .map(|line| format!("{indent}{line}").trim_end().to_owned() + "\n")
            .collect()
    }

    /// The controls, tables and functions, each declared by that pattern. `field` is a control's.
    pub fn definitions(&self, declaration: &str, field: &str) -> String {
        let controls: String = self
            .scene
            .controls()
            .iter()
            .map(|it| self.control(it, field))
            .collect();
        let controls =
            (!controls.is_empty()).then(|| ["controls".into(), format!("{{\n{controls}}}")]);
        let tables = self
            .tables
            .iter()
            .map(|(name, items)| [name.clone(), self.syntax.long_list(items, 0)]);
        let declared = controls
            .into_iter()
            .chain(tables)
            .map(|it| fill(declaration, &it) + self.syntax.end + "\n\n");
        declared
            .chain(self.functions.iter().map(|line| format!("{line}\n")))
            .collect()
    }

    fn control(&self, control: &Control, field: &str) -> String {
        let syntax = self.syntax;
        let elements = control.value.chunks(control.components);
        let is_switch = control.kind == ControlKind::Switch;
        let mut elements: Vec<_> = elements
            .map(|it| syntax.constant_element(it, is_switch))
            .collect();
        let value = match control.is_array {
            true => syntax.long_list(&elements, 1),
            false => elements.swap_remove(0),
        };
        let mut about = Vec::from_iter(control.about.clone());
        if let ControlKind::Choice(names) = &control.kind {
            let choices = names
                .iter()
                .enumerate()
                .map(|(at, it)| format!("{at} is {it}"));
            about.push(choices.collect::<Vec<_>>().join(", "));
        }
        let comment =
            (!about.is_empty()).then(|| format!(" {}", syntax.commented(&about.join(": "))));
        let field = fill(field, &[syntax.name(&control.name), value]);
        format!("{}{field},{}\n", syntax.indent, comment.unwrap_or_default())
    }
}
