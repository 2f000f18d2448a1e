//! All that a host's files are made from.

use std::collections::HashSet;

use shadewright_engines::Engine;
use shadewright_frame::{Blend, Filter, Format, Image, Sampling, Wrap};
use shadewright_scene::bound::{BoundDraw, BoundScene};
use shadewright_scene::model::{Geometry, Picture};
use shadewright_scene::write::{File, Folder, blend_name, free_name, identifier};
use shadewright_scene::{Control, ControlKind, Scene};

use super::resources::{
    FLAT, Kind, PICTURE, Parameter, Program, Routine, Shape, Texture, Usual, fed, shape,
};
use super::{chequerboard, template};
use crate::translate::{Syntax, fill};

fn is_all_covers(scene: &BoundScene<'_>) -> bool {
    let mut kept = scene.passes.iter().filter(|it| it.clear.is_none());
    scene
        .draws()
        .all(|it| matches!(it.geometry, Geometry::Cover))
        && kept.all(|it| it.id != Scene::SCREEN)
}

/// The effect, or its demo.
#[derive(Clone)]
pub(super) struct Script<'a> {
    pub scene: &'a BoundScene<'a>,
    pub engine: Engine,
    pub name: &'a str,
    /// How a game blends a bare shader.
    pub bare_blend: Option<Blend>,
    pub syntax: &'static Syntax,
    pub is_effect: bool,
    /// Whether the effect draws all of the scene, which then has no sprites, shapes or meshes.
    pub is_whole: bool,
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
    pub parameters: Vec<Parameter>,
    /// The effect's function for each of `programs`.
    pub applies: Vec<Routine>,
    pub frame: Routine,
    /// What the effect's values are, until a game changes them.
    pub values: Vec<(String, String)>,
    /// The names that all of those use.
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
            is_effect: false,
            is_whole: chequerboard.is_none() && is_all_covers(scene),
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
            parameters: Vec::new(),
            applies: Vec::new(),
            frame: Routine::default(),
            values: Vec::new(),
            words: HashSet::new(),
        }
    }

    /// The effect of a demo that has its resources.
    pub fn as_effect(&self) -> Self {
        let mut effect = self.clone();
        (effect.is_effect, effect.chequerboard) = (true, None);
        effect.is_whole = is_all_covers(self.scene);
        let is_own = |it: &Texture| it.picture.surface() != Some(Scene::SCREEN);
        effect.surfaces.retain(is_own);
        effect
    }

    /// Finds the scene's resources, and names each with `variable`.
    pub fn gather(
        &mut self,
        folder: &mut Folder,
        variable: &dyn Fn(&str, Kind) -> String,
    ) -> Result<(), &'static str> {
        let (scene, white) = (self.scene, self.white.clone());
        let chequerboard = self.chequerboard.clone();
        let mut pictures = Vec::from_iter(chequerboard.iter().map(|it| (it, FLAT)));
        for draw in scene.draws() {
            pictures.push((draw.picture.as_ref().unwrap_or(&white), FLAT));
            pictures.extend(fed(draw).map(|it| (it.1, shape(draw, it.0))));
            if let Some(compiled) = draw.shader.filter(|_| self.program(draw).is_none()) {
                let name = identifier(compiled.stages.texts().last().map_or("", |it| it.name()));
                let function = match scene.user_shaders().len() {
                    1 => "apply".into(),
                    _ => variable(&name, Kind::Function),
                };
                self.programs.push(Program {
                    variable: variable(&name, Kind::Shader),
                    function,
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
            .any(|it| it.0.surface() == Some(Scene::SCREEN))
        {
            return Err("the scene reads the screen's last frame");
        }
        let mut stems: Vec<String> = Vec::new();
        for &(picture, shape) in pictures.iter().chain(&[(&white, FLAT)]) {
            if picture.surface().is_none() && self.shaped(picture, shape).is_none() {
                let files = folder.add_picture(picture);
                let stem = free_name(&identifier(&files[0]), stems.iter().map(String::as_str));
                let (variable, picture) = (variable(&stem, Kind::Image), picture.clone());
                self.images.push(Texture {
                    variable,
                    picture,
                    files,
                    format: Format::Rgba8,
                    shape,
                    previous: None,
                    is_given: false,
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
            let reads = || {
                pictures
                    .iter()
                    .map(|it| it.0)
                    .filter(|it| it.surface() == Some(pass.id))
            };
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
                shape: FLAT,
                is_given: false,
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
        self.shaped(picture, FLAT)
    }

    fn shaped(&self, picture: &Picture, shape: Shape) -> Option<Texture> {
        if picture.surface().is_none() {
            let is_it =
                |it: &Picture| it.sampling == picture.sampling && it.images() == picture.images();
            let mut all = self.images.iter();
            return all
                .find(|it| it.shape == shape && is_it(&it.picture))
                .cloned();
        }
        let own = self
            .surfaces
            .iter()
            .find(|it| it.picture.surface() == picture.surface())?;
        let last = own.previous.as_ref().filter(|_| picture.previous);
        Some(Texture {
            variable: last.unwrap_or(&own.variable).clone(),
            picture: picture.clone(),
            shape,
            ..own.clone()
        })
    }

    /// What a draw gives one of its other samplers.
    pub fn read_by(&self, draw: &BoundDraw<'_>, sampler: &str) -> Option<Texture> {
        let (_, own) = fed(draw).find(|it| it.0 == sampler)?;
        self.shaped(own, shape(draw, sampler))
    }

    pub fn drawn_by(&self, draw: &BoundDraw<'_>) -> Option<Texture> {
        self.texture(draw.picture.as_ref().unwrap_or(&self.white))
    }

    /// The image that a game's own picture takes the place of: the first that a shader is drawn on,
    /// or that the whole effect starts from.
    pub fn main_picture(&self) -> Option<Texture> {
        let is_whole = is_all_covers(self.scene);
        let draws = self
            .scene
            .draws()
            .filter(|it| is_whole || it.shader.is_some());
        let mut pictures = draws.filter_map(|it| it.picture.as_ref());
        self.texture(
            pictures
                .find(|it| it.surface().is_none())
                .unwrap_or(&self.white),
        )
    }

    pub fn parameter(&self, program: &Program<'_>, name: &str) -> Option<&Parameter> {
        let mut all = self.parameters.iter();
        all.find(|it| it.program == program.name && it.name == name)
    }

    /// The pictures that the effect has until a game gives others, each with its key.
    pub fn usual_pictures(&self) -> Vec<(&str, Texture)> {
        let others = self.parameters.iter().filter_map(|it| match &it.usual {
            Usual::Picture(own) if !own.is_surface() => Some((it.key.as_str(), own.clone())),
            _ => None,
        });
        let main = self.main_picture().filter(|_| self.mentions(PICTURE));
        main.map(|it| (PICTURE, it))
            .into_iter()
            .chain(others)
            .collect()
    }

    pub fn blend(&self, draw: &BoundDraw<'_>) -> Blend {
        self.bare_blend.unwrap_or(draw.blend)
    }

    /// The engine's name for how a draw blends, and whether its colours are premultiplied.
    pub fn blend_name(&self, draw: &BoundDraw<'_>) -> Option<(&'static str, bool)> {
        blend_name(self.engine, self.blend(draw))
    }

    /// The variable of each mesh that is drawn, and its OBJ file. The scene has that unless the mesh is built in.
    pub fn used_meshes(&self) -> impl Iterator<Item = (&str, String, Option<File>)> {
        let used = self.meshes.iter().filter(|it| self.mentions(&it.1));
        used.filter_map(|(name, variable)| {
            let solid = self.scene.draws().find_map(|it| match &it.geometry {
                Geometry::Solid(solid) if solid.name == *name => Some(solid),
                _ => None,
            })?;
            let own = (!name.ends_with(".obj"))
                .then(|| File::text(format!("{name}.obj"), solid.to_obj()));
            let file = own.as_ref().map_or(name.to_string(), |it| it.name.clone());
            Some((variable.as_str(), file, own))
        })
    }

    pub fn used_images(&self) -> impl Iterator<Item = &Texture> {
        self.images.iter().filter(|it| self.mentions(&it.variable))
    }

    pub fn used_surfaces(&self) -> impl Iterator<Item = &Texture> + Clone {
        self.surfaces
            .iter()
            .filter(|it| self.mentions(&it.variable))
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.words.contains(name)
    }

    pub fn file(
        &self,
        name: &str,
        template: &str,
        holes: &[(&str, &str)],
        flags: &[(&str, bool)],
    ) -> File {
        File::text(name, self.text(template, holes, flags))
    }

    /// Fills a template. Its tests may ask for `whole`, one of `flags`, or a name that the code uses.
    pub fn text(&self, template: &str, holes: &[(&str, &str)], flags: &[(&str, bool)]) -> String {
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
            None if name == "whole" => self.is_whole,
            None => self.mentions(name),
        };
        template::fill(template, &[holes, &common].concat(), holds)
    }

    pub fn indented(&self, text: &str, depth: usize) -> String {
        let indent = self.syntax.indent.repeat(depth);
        let line = |line| format!("{indent}{line}").trim_end().to_owned() + "\n";
        text.lines().map(line).collect()
    }

    /// The frame's lines at that depth, and then `swap` for each surface `{0}` and its last frame `{1}`.
    pub fn body(&self, depth: usize, swap: &str) -> String {
        let pairs = self
            .used_surfaces()
            .filter_map(|it| Some([&it.variable, it.previous.as_ref()?]));
        let lines = self.frame.lines.iter().cloned();
        let lines = Vec::from_iter(lines.chain(pairs.map(|pair| fill(swap, &pair))));
        self.indented(&lines.join("\n"), depth)
    }

    /// Each shader's function: its name `{0}`, its lines `{1}` at that depth, and the shader `{2}`.
    pub fn applies(&self, (pattern, depth): (&str, usize)) -> String {
        let function = |(program, own): (&Program<'_>, &Routine)| {
            let lines = self.indented(&own.lines.join("\n"), depth);
            fill(pattern, &[&program.function, &lines, &program.variable])
        };
        self.programs
            .iter()
            .zip(&self.applies)
            .map(function)
            .collect()
    }

    /// The tables and functions, each declared by that pattern.
    pub fn definitions(&self, declaration: &str) -> String {
        let table = |(name, items): &(String, Vec<String>)| {
            let parts = [name.clone(), self.syntax.long_list(items, 0)];
            fill(declaration, &parts) + self.syntax.end + "\n\n"
        };
        let functions = self.functions.iter().map(|line| format!("{line}\n"));
        self.tables.iter().map(table).chain(functions).collect()
    }

    /// The lines of the effect's table of values, at that depth.
    pub fn fields(&self, field: &str, depth: usize) -> String {
        let controls = self.scene.controls().iter().map(|it| self.control(it));
        let others = self
            .values
            .iter()
            .map(|it| (it.0.clone(), it.1.clone(), None));
        let line = |(key, value, about): (_, _, Option<String>)| {
            let comment = about.map(|it| format!(" {}", self.syntax.commented(&it)));
            format!(
                "{},{}\n",
                fill(field, &[key, value]),
                comment.unwrap_or_default()
            )
        };
        self.indented(&controls.chain(others).map(line).collect::<String>(), depth)
    }

    /// Its key, its value, and what it does.
    pub fn control(&self, control: &Control) -> (String, String, Option<String>) {
        let syntax = self.syntax;
        let elements = control.value.chunks(control.components);
        let is_switch = control.kind == ControlKind::Switch;
        let mut elements: Vec<_> = elements
            .map(|it| syntax.constant_element(it, is_switch))
            .collect();
        let value = match control.is_array {
            true => syntax.long_list(&elements, 0),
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
        let about = (!about.is_empty()).then(|| about.join(": "));
        (syntax.name(&control.name), value, about)
    }
}
