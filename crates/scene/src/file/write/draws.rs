//! A scene file's draws.

use std::fmt::Write;
use std::sync::Arc;

use shadewright_engines::{Compiled, Engine};
use shadewright_frame::{Blend, Cull, Equation, Topology};
use shadewright_glsl::tree::Scalar;
use shadewright_ir::Dimension;
use shadewright_source::{Code, Diagnostic};

use super::folder::{Folder, free_name};
use super::pages::Pages;
use super::toml::{Table, colour, elements, list, numbers, quoted, vector};
use crate::bound::{BoundDraw, BoundPass, BoundScene, Setting};
use crate::error::fault;
use crate::file::blend::blend_name;
use crate::file::words::{CULLS, DEPTHS, FACTORS, FILTERS, FITS, OPERATIONS, WRAPS, depth};
use crate::model::{
    Figure, Fit, Flat, Geometry, Part, Path, Picture, PlacedSolid, Placement, SolidCamera,
};
use crate::solid::Solid;
use crate::{Origin, Scene};

/// The files that a scene file names for one of the scene's shaders.
pub struct ShaderFiles<'a> {
    /// The scene's shader.
    pub source: &'a Arc<Compiled>,
    /// What the files compile to. The draws' settings and textures must use its names.
    pub compiled: &'a Compiled,
    /// What draws call it.
    pub name: &'a str,
    /// The fragment stage's file.
    pub fragment: &'a str,
    /// The vertex stage's, unless that is the engine's own.
    pub vertex: Option<&'a str>,
}

/// A longer `set` gets a table of its own.
pub(super) const LONGEST_INLINE: usize = 89;

pub(super) struct Writer<'a> {
    pub scene: &'a BoundScene<'a>,
    pub engine: Engine,
    pub shaders: &'a [ShaderFiles<'a>],
    pub folder: &'a mut Folder,
    /// The first picture that is drawn, which `--image` replaces.
    pub main: Option<String>,
    pub cameras: Vec<(String, Table)>,
    pub pages: Pages,
}

impl Writer<'_> {
    pub fn draw(
        &mut self,
        pass: &BoundPass<'_>,
        draw: &BoundDraw<'_>,
    ) -> Result<String, Diagnostic> {
        let mut shaders = self.shaders.iter();
        let shader = draw
            .shader
            .and_then(|own| shaders.find(|it| Arc::ptr_eq(it.source, own)));
        let main = draw
            .shader
            .and_then(|it| Some(it.shader.samplers[it.main_sampler?].dimension));
        let drawn = draw.picture.as_ref().map(|picture| {
            let sampler = shader
                .and_then(|it| Some(&*it.compiled.shader.samplers[it.compiled.main_sampler?].name));
            let spelled = self.picture(draw, picture, sampler, main != Some(Dimension::Cube));
            self.as_main(picture, spelled)
        });
        let mut table = Table::default();
        table.put(
            "on",
            (pass.id != Scene::SCREEN).then(|| quoted(&pass.surface.name)),
        );
        table.unusual("when", &draw.when, 1.0);
        match &draw.geometry {
            Geometry::Cover
                if draw.is_centred
                    && shader.is_some_and(|it| it.compiled.sees_local_positions()) =>
            {
                table.put("sprite", drawn.unwrap_or(quoted("white")));
                table.put("size", quoted("size"));
                table.put("anchor", "0.5".to_owned());
                table.put("position", quoted("size / 2"));
            }
            Geometry::Cover => table.put("cover", drawn.unwrap_or("true".into())),
            Geometry::Flat(flat) => self.flat(&mut table, flat, drawn.unwrap_or(quoted("white"))),
            Geometry::Solid(solid) => {
                table.put("mesh", quoted(&self.mesh(&solid.solid)?));
                table.put("texture", drawn);
                table.word("cull", CULLS, draw.cull, Some(Cull::Back));
                let tested = draw.depth.and_then(|it| depth(it.write));
                table.word("depth", DEPTHS, tested, Some(depth(true)));
                self.solid(&mut table, solid);
            }
        }
        table.unusual("count", &draw.count, 1.0);
        table.put(
            "tint",
            Some(colour(&draw.tint)).filter(|it| *it != quoted("#ffffff")),
        );
        table.put("shader", shader.map(|shader| quoted(shader.name)));
        let is_foreign = shader.is_none() && draw.engine != self.engine && !draw.is_lit();
        table.put(
            "engine",
            is_foreign.then(|| quoted(&draw.engine.to_string())),
        );
        let asked = shader.and_then(|it| it.compiled.blend(self.scene.target(pass.id)));
        blend(&mut table, draw, asked);
        table.put(
            "textures",
            shader.and_then(|it| self.textures(draw, it.compiled).inline()),
        );
        let places = draw.places.iter().map(|it| (it.0.clone(), quoted(&it.1)));
        table.put("places", Table(places.collect()).inline());
        let comment: String = draw.comment.iter().map(|it| format!("# {it}\n")).collect();
        let text = table.under(&format!("\n{comment}[[draw]]\n"));
        let settings = draw
            .settings
            .iter()
            .filter(|it| it.origin != Origin::Engine && draw.placed_by(&it.name).is_none());
        let set = Table(settings.map(setting).collect());
        Ok(match set.inline() {
            None => text,
            Some(inline) if inline.len() <= LONGEST_INLINE => format!("{text}set = {inline}\n"),
            Some(_) => text + &set.under("\n[draw.set]\n"),
        })
    }

    fn as_main(&mut self, picture: &Picture, spelled: String) -> String {
        match picture.images() {
            [_] if *self.main.get_or_insert_with(|| spelled.clone()) == spelled => quoted("main"),
            _ => spelled,
        }
    }

    fn textures(&mut self, draw: &BoundDraw<'_>, compiled: &Compiled) -> Table {
        let mut table = Table::default();
        let samplers = &compiled.shader.samplers;
        for (name, picture) in &draw.textures {
            let Some(at) = samplers.iter().position(|it| it.name == *name && it.used) else {
                continue;
            };
            let reads_screen = compiled.reads_screen(at);
            if reads_screen && picture.surface().is_some() && picture.previous {
                continue;
            }
            // The screen, and a cube's faces, lie the same way however a picture is read.
            let has_up = !reads_screen && samplers[at].dimension != Dimension::Cube;
            let spelled = self.picture(draw, picture, Some(name.as_str()), has_up);
            let is_main =
                samplers[at].dimension != Dimension::D2 && self.main.as_ref() == Some(&spelled);
            table.put(name, if is_main { quoted("main") } else { spelled });
        }
        table
    }

    fn picture(
        &mut self,
        draw: &BoundDraw<'_>,
        picture: &Picture,
        sampler: Option<&str>,
        has_up: bool,
    ) -> String {
        let (conventions, sampling) = (draw.engine.conventions(), picture.sampling);
        let mut table = Table::default();
        let usual = if let Some(id) = picture.surface() {
            table.put("from", quoted(&self.scene.surface(id).name));
            table.put("previous", picture.previous.then(|| "true".into()));
            conventions.surface_sampling
        } else {
            // A scene file cannot ask for a picture the other way up, so its file is turned over.
            let is_turned =
                |it: &Arc<Compiled>| it.engine.conventions().image_sampling.v != sampling.v;
            let files = match has_up && draw.shader.is_some_and(is_turned) {
                true => self.folder.add_picture(&picture.upside_down()),
                false => self.folder.add_picture(picture),
            };
            match &files[..] {
                [only] => {
                    self.pages.add(only, picture, draw, sampler);
                    table.put("from", quoted(only));
                }
                _ => table.put("from", list(files.iter().map(|it| quoted(it)))),
            }
            conventions.image_sampling
        };
        table.word("filter", FILTERS, sampling.filter, Some(usual.filter));
        let usual_wrap = (!conventions.repeats_powers_of_two).then_some(usual.wrap);
        table.word("wrap", WRAPS, sampling.wrap, usual_wrap);
        table.put(
            "mipmaps",
            picture.mipmaps.map(|it| format!("\"{}\"", it.name())),
        );
        match picture.images() {
            [_, _, ..] => table.inline().unwrap_or_default(),
            _ => table.shortest(),
        }
    }

    /// The name of a camera, which draws that see alike share.
    fn camera(&mut self, camera: Table) -> String {
        if let Some((name, _)) = self.cameras.iter().find(|it| it.1 == camera) {
            return quoted(name);
        }
        let name = free_name("world", self.cameras.iter().map(|it| it.0.as_str()));
        self.cameras.push((name.clone(), camera));
        quoted(&name)
    }

    fn flat(&mut self, table: &mut Table, flat: &Flat, picture: String) {
        match &flat.figure {
            Figure::Sprite { region, size, .. } => {
                table.put("sprite", picture);
                table.value("region", region);
                table.put("size", size.as_ref().map(vector));
            }
            Figure::Tiles { layer, .. } => {
                let rows: String = layer
                    .rows()
                    .iter()
                    .map(|it| format!("  {},\n", list(it)))
                    .collect();
                table.put("tiles", picture);
                table.put("tile_size", list([layer.tile.width, layer.tile.height]));
                table.put("map", format!("[\n{rows}]"));
            }
            Figure::Shape { path, pen } => {
                shape(table, path);
                table.value(if path.is_closed() { "outline" } else { "width" }, pen);
            }
        }
        table.unusual("anchor", &flat.anchor, 0.0);
        placing(table, &flat.placement);
        if let Some(camera) = &flat.camera {
            let mut keys = Table::default();
            keys.value("view", &camera.view);
            keys.word("fit", FITS, camera.fit, Some(Fit::Contain));
            keys.value("centre", &camera.centre);
            keys.unusual("zoom", &camera.zoom, 1.0);
            keys.unusual("rotation", &camera.rotation, 0.0);
            table.put("camera", self.camera(keys));
        }
    }

    fn solid(&mut self, table: &mut Table, solid: &PlacedSolid) {
        placing(table, &solid.placement);
        let (camera, usual) = (&solid.camera, SolidCamera::default());
        let mut keys = Table::default();
        keys.value("eye", &camera.eye);
        keys.unusual("target", &camera.target, 0.0);
        keys.value(
            "up",
            Some(&camera.up).filter(|it| it.constant() != usual.up.constant()),
        );
        match &camera.height {
            Some(height) => keys.value("height", height),
            None => keys.unusual("fov", &camera.fov, 50.0),
        }
        keys.unusual("near", &camera.near, 0.1);
        keys.unusual("far", &camera.far, 2000.0);
        table.put("camera", self.camera(keys));
    }

    /// A built-in mesh's name, or that of an OBJ file.
    fn mesh(&mut self, solid: &Solid) -> Result<String, Diagnostic> {
        if solid.topology != Topology::Triangles {
            return Err(fault(
                Code::Unportable,
                "a shader that draws points or lines cannot be ported",
            ));
        }
        if !solid.streams.is_empty() {
            let message = "a mesh with attributes of the game's own cannot be ported";
            return Err(fault(Code::Unportable, message).hint("choose another with --mesh"));
        }
        if let Some(name) = solid.built_in_name() {
            return Ok(name.into());
        }
        Ok(self.folder.add("mesh", "obj", obj(solid).into_bytes()))
    }
}

impl PlacedSolid {
    /// Its triangles, as an OBJ file.
    pub fn to_obj(&self) -> String {
        obj(&self.solid)
    }
}

fn obj(solid: &Solid) -> String {
    let has_colours = solid.vertices.iter().any(|it| it.colour != glam::Vec4::ONE);
    let mut text = String::new();
    for vertex in &solid.vertices {
        let ([x, y, z], [u, v]) = (vertex.position.to_array(), vertex.uv.to_array());
        let [a, b, c] = vertex.normal.to_array();
        let [red, green, blue, _] = vertex.colour.to_array();
        let colour = has_colours.then(|| format!(" {red} {green} {blue}"));
        let colour = colour.unwrap_or_default();
        _ = writeln!(text, "v {x} {y} {z}{colour}\nvt {u} {v}\nvn {a} {b} {c}");
    }
    for corners in solid.indices.chunks_exact(3) {
        let [a, b, c] = [0, 1, 2].map(|at| corners[at] + 1);
        _ = writeln!(text, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}");
    }
    text
}

/// `asked` is the mode that the shader's text asks for.
fn blend(table: &mut Table, draw: &BoundDraw<'_>, asked: Option<Blend>) {
    let blend = draw.blend;
    let equation = |equation: Equation| {
        let mut table = Table::default();
        table.word("source", FACTORS, equation.source, None);
        table.word("destination", FACTORS, equation.destination, None);
        table.word("operation", OPERATIONS, equation.operation, None);
        table
    };
    if let Some((name, is_premultiplied)) = blend_name(draw.engine, blend) {
        let (usual, its_blend) = draw.engine.conventions().blend_modes[0];
        let is_usual = name == usual && asked.is_none_or(|it| it == its_blend);
        table.put("blend", (!is_usual).then(|| quoted(name)));
        table.put("premultiplied", is_premultiplied.then(|| "true".into()));
    } else {
        let mut formula = equation(blend.colour);
        formula.put("alpha", equation(blend.alpha).inline());
        table.put("blend", formula.inline());
    }
}

fn setting(setting: &Setting) -> (String, String) {
    let (parts, shape) = (&setting.formula[..], setting.shape);
    let spelled = match parts {
        [Part::Number(on)] if shape.scalar == Scalar::Bool => (*on != 0.0).to_string(),
        [_, _, ..] if setting.length.is_some() && !shape.is_scalar() => {
            elements(parts, shape.components())
        }
        _ => numbers(parts),
    };
    (setting.name.clone(), spelled)
}

fn shape(table: &mut Table, path: &Path) {
    match path {
        Path::Rectangle(size) => table.value("rectangle", size),
        Path::Ellipse { radii, segments } => {
            table.put("circle", vector(radii));
            table.value("segments", segments);
        }
        Path::Points {
            points,
            corners,
            closed,
        } => {
            let key = if *closed { "polygon" } else { "line" };
            match (&points.parts()[..], corners) {
                (parts @ [_, _, ..], None) => table.put(key, elements(parts, 2)),
                _ => table.value(key, points),
            }
            table.value("corners", corners);
        }
    }
}

fn placing(table: &mut Table, placement: &Placement) {
    table.unusual("position", &placement.position, 0.0);
    table.unusual("origin", &placement.origin, 0.0);
    table.unusual("rotation", &placement.rotation, 0.0);
    table.unusual("scale", &placement.scale, 1.0);
}
