//! A scene file's draws.

use std::sync::Arc;

use shadewright_engines::{Engine, FlatSpace};
use shadewright_frame::{Blend, Cull, Equation, Filter, Image, Pixels, Wrap};
use shadewright_glsl::tree::Scalar;
use shadewright_rewrite::{Refusal, Result};
use shadewright_scene::Origin;
use shadewright_scene::blueprint::{
    Draw, Figure, Fit, Flat, FlatShape, Formula, Mesh, Part, Picture, Placement, Solid, Surface,
    Texels,
};

use super::numbers::{colour, elements, formula, list, number, quoted, split, table, vector};
use super::{Entries, Writer, entries};
use crate::job::{Care, Feed, is_all};
use crate::shader::Ported;

pub(super) fn camera_name(at: usize) -> String {
    if at == 0 {
        "world".into()
    } else {
        format!("world_{}", at + 1)
    }
}

/// The engine's mode that blends so, or at least blends colour so, and whether it is for
/// premultiplied colours.
pub(crate) fn blend_name(engine: Engine, blend: Blend) -> Option<(&'static str, bool)> {
    use shadewright_frame::Factor::{One, SourceAlpha};
    if blend == Blend::REPLACE {
        return Some(("none", false));
    }
    let modes = engine.conventions().blend_modes.iter();
    let premultiplied = |it: Equation| Equation {
        source: if it.source == SourceAlpha {
            One
        } else {
            it.source
        },
        ..it
    };
    let exact = modes.clone().find(|mode| mode.1 == blend);
    let straight = exact.or_else(|| modes.clone().find(|mode| mode.1.colour == blend.colour));
    let other = || {
        modes
            .clone()
            .find(|mode| premultiplied(mode.1.colour) == blend.colour)
    };
    straight
        .map(|mode| (mode.0, false))
        .or_else(|| other().map(|mode| (mode.0, true)))
}

/// Unless it is all the usual number.
fn unusual(parts: &Formula, usual: f64) -> Option<String> {
    (!is_all(parts, usual)).then(|| vector(parts))
}

fn placing(placement: &Placement) -> Entries {
    entries([
        ("position", unusual(&placement.position, 0.0)),
        ("origin", unusual(&placement.origin, 0.0)),
        ("rotation", unusual(&placement.rotation, 0.0)),
        ("scale", unusual(&placement.scale, 1.0)),
    ])
}

fn upside_down(image: &Image) -> Image {
    fn rows<T: Copy>(all: &[T], width: u32) -> Vec<T> {
        all.chunks(width as usize)
            .rev()
            .flatten()
            .copied()
            .collect()
    }
    let pixels = match image.pixels() {
        Pixels::Bytes(all) => Pixels::Bytes(rows(all, image.size().width)),
        Pixels::Float(all) => Pixels::Float(rows(all, image.size().width)),
    };
    Image::new(image.size(), pixels)
}

/// Whether a sampler, or else the main one, read a picture the other way up than its engine does.
fn is_turned(draw: &Draw, sampler: Option<&String>, picture: &Picture) -> bool {
    draw.shader.as_ref().is_some_and(|shader| {
        let samplers = &shader.shader.samplers;
        let own = sampler.and_then(|name| samplers.iter().position(|it| it.name == *name));
        // A cube's faces lie the same way in every engine.
        let is_cube = own
            .or(shader.main_sampler)
            .is_some_and(|at| samplers[at].dimension == shadewright_ir::Dimension::Cube);
        !is_cube && shader.engine.conventions().image_sampling.v != picture.sampling.v
    })
}

impl Writer<'_> {
    /// A draw's keys, and those of its `set`.
    pub(super) fn draw(&mut self, surface: &Surface, draw: &Draw) -> Result<(Entries, Entries)> {
        let shaders = self.shaders;
        let shader = draw
            .shader
            .as_ref()
            .and_then(|own| shaders.iter().find(|it| Arc::ptr_eq(&it.source, own)));
        let drawn = draw.picture.as_ref().map(|picture| {
            let spelled = self.picture(picture, is_turned(draw, None, picture));
            let is_image = matches!(&picture.texels, Texels::Images(_, all) if all.len() == 1);
            match is_image && *self.main.get_or_insert_with(|| spelled.clone()) == spelled {
                true => quoted("main"),
                false => spelled,
            }
        });
        let mut keys = entries([
            ("on", surface.name.as_deref().map(quoted)),
            ("when", unusual(&draw.when, 1.0)),
        ]);
        keys.extend(match &draw.figure {
            Figure::Cover => entries([("cover", Some(drawn.clone().unwrap_or("true".into())))]),
            Figure::Flat(flat) => self.flat(flat, drawn.clone().unwrap_or(quoted("white"))),
            Figure::Solid(solid) => self.solid(solid, drawn.clone())?,
        });
        let tint = self.tint(surface, draw);
        keys.extend(entries([
            ("count", unusual(&draw.count, 1.0)),
            ("tint", (!is_all(&tint, 1.0)).then(|| colour(&tint))),
            ("shader", shader.map(|shader| quoted(&shader.name))),
        ]));
        keys.extend(self.blend(draw.blend)?);
        let Some(shader) = shader else {
            return Ok((keys, Vec::new()));
        };
        let find = |name: &String| {
            let mut samplers = shader.compiled.shader.samplers.iter();
            samplers.position(|it| it.name == *name && it.used)
        };
        let has = |name: &String| find(name).is_some();
        let mut textures = Entries::new();
        for (own, picture) in &draw.textures {
            let name = shader.renamed(own);
            let spelled = match find(&name).map(|at| shader.compiled.reads_screen(at)) {
                None => continue,
                Some(true) if matches!(picture.texels, Texels::Surface(_, true)) => continue,
                Some(true) => self.picture(picture, false),
                Some(false) => self.picture(picture, is_turned(draw, Some(own), picture)),
            };
            textures.push((name, spelled));
        }
        // The picture that is drawn keeps a sampler of its own if it is a cube or a stack.
        let main = shader
            .source
            .main_sampler
            .map(|at| &shader.source.shader.samplers[at]);
        let main = main
            .filter(|it| it.dimension != shadewright_ir::Dimension::D2)
            .map(|it| shader.renamed(&it.name));
        textures.extend(main.filter(has).zip(drawn));
        keys.extend(entries([(
            "textures",
            (!textures.is_empty()).then(|| table(&textures)),
        )]));
        Ok((keys, self.set(shader, draw, &tint)))
    }

    /// Some engines keep a draw's colour in bytes, and truncate it.
    fn tint(&self, surface: &Surface, draw: &Draw) -> Formula {
        let has_bytes = |engine: Engine| engine.conventions().flat_space == FlatSpace::Pixels;
        let had_bytes = draw.shader.as_ref().is_none_or(|it| has_bytes(it.engine));
        // Less than a step cannot be seen on the screen, but a later pass may magnify it.
        let matters = self.care == Care::Exact || surface.name.is_some();
        if !matters
            || !had_bytes
            || has_bytes(self.engine)
            || matches!(draw.figure, Figure::Solid(_))
        {
            return draw.tint.clone();
        }
        let truncated = |part: &Part| match part {
            Part::Number(channel) => {
                Part::Number(f64::from((channel * 255.0 + 1e-3) as u8) / 255.0)
            }
            Part::Glsl(text, width) => Part::Glsl(
                format!("floor(255.0 * clamp({text}, 0.0, 1.0) + 0.001) / 255.0"),
                *width,
            ),
        };
        draw.tint.iter().map(truncated).collect()
    }

    fn blend(&self, blend: Blend) -> Result<Entries> {
        let usual = self.engine.conventions().blend_modes[0].0;
        let title = self.engine.title();
        Ok(match blend_name(self.engine, blend) {
            Some((name, is_premultiplied)) => entries([
                (
                    "blend",
                    (name != usual).then(|| quoted(name.trim_start_matches("bm_"))),
                ),
                ("premultiplied", is_premultiplied.then(|| "true".into())),
            ]),
            None if crate::host::of(self.engine).is_some() => {
                return Err(Refusal::new(format!(
                    "{title} has no blend mode like that of one of the scene's draws"
                )));
            }
            None => {
                let mut keys = equation(blend.colour);
                keys.push(("alpha".into(), table(&equation(blend.alpha))));
                entries([("blend", Some(table(&keys)))])
            }
        })
    }

    fn set(&self, shader: &Ported, draw: &Draw, tint: &Formula) -> Entries {
        let uniforms = &shader.compiled.shader.uniforms;
        let has = |name: &String| {
            uniforms
                .iter()
                .any(|it| it.name == *name && !shader.compiled.sources.is_hidden(it.span))
        };
        let is_filled = |name: &String| {
            uniforms
                .iter()
                .position(|it| it.name == *name)
                .is_some_and(|at| shader.compiled.is_built_in(at))
        };
        let mut all = Entries::new();
        for setting in &draw.settings {
            let name = shader.renamed(&setting.name);
            let is_engines = setting.origin == Origin::Engine
                && shader.source.engine == self.engine
                && is_filled(&name);
            if !has(&name) || is_engines || shader.added.iter().any(|it| it.0 == name) {
                continue;
            }
            all.push((
                name,
                match (&setting.formula[..], setting.shape.scalar) {
                    ([Part::Number(on)], Scalar::Bool) => (*on != 0.0).to_string(),
                    ([_, _, ..], _) if setting.length.is_some() && !setting.shape.is_scalar() => {
                        elements(&setting.formula, setting.shape.components())
                    }
                    (parts, _) => formula(parts),
                },
            ));
        }
        for (name, feed) in shader.added.iter().filter(|(name, _)| has(name)) {
            // Both stages may have asked for it.
            if all.iter().any(|it| it.0 == *name) {
                continue;
            }
            let picture = |sampler: &String| {
                draw.textures
                    .iter()
                    .find(|it| shader.renamed(&it.0) == *sampler)
            };
            all.push((
                name.clone(),
                match feed {
                    Feed::Formula(parts) => formula(parts),
                    Feed::Element(array, at) => {
                        let setting = draw.settings.iter().find(|it| it.name == *array);
                        let all = setting.map(|it| split(&it.formula, it.shape.components()));
                        all.unwrap_or_default()
                            .get(*at)
                            .map_or("0".into(), |parts| formula(parts))
                    }
                    Feed::Tint => formula(tint),
                    Feed::TextureSize(sampler) => {
                        match sampler.as_ref().and_then(picture).map(|it| &it.1.texels) {
                            Some(Texels::Images(_, all)) => list(
                                [all[0].size().width, all[0].size().height]
                                    .map(|it| it.to_string()),
                            ),
                            Some(Texels::Surface(name, _)) => {
                                let surface = self
                                    .blueprint
                                    .surfaces
                                    .iter()
                                    .find(|it| it.name.as_ref() == Some(name));
                                surface
                                    .and_then(|it| it.size.as_deref())
                                    .map_or(quoted("size"), formula)
                            }
                            None => quoted("texture_size"),
                        }
                    }
                },
            ));
        }
        all
    }

    fn picture(&mut self, picture: &Picture, is_turned: bool) -> String {
        let conventions = self.engine.conventions();
        let sampling = picture.sampling;
        let (from, usual, is_previous) = match &picture.texels {
            Texels::Surface(name, is_previous) => {
                (quoted(name), conventions.surface_sampling, *is_previous)
            }
            Texels::Images(label, all) => {
                let mut file = |image: &Arc<Image>| match is_turned && all.len() == 1 {
                    true => quoted(&self.folder.add_image(label, &upside_down(image).into())),
                    false => quoted(&self.folder.add_image(label, image)),
                };
                let from = if let [only] = &all[..] {
                    file(only)
                } else {
                    list(all.iter().map(file))
                };
                (from, conventions.image_sampling, false)
            }
        };
        let filter = match sampling.filter {
            Filter::Nearest => "nearest",
            Filter::Linear => "linear",
            Filter::Mipmap => "mipmap",
        };
        let wrap = match sampling.wrap {
            Wrap::Clamp => "clamp",
            Wrap::Repeat => "repeat",
            Wrap::Mirror => "mirror",
        };
        let keys = entries([
            ("from", Some(from.clone())),
            ("previous", is_previous.then(|| "true".into())),
            (
                "filter",
                (sampling.filter != usual.filter).then(|| quoted(filter)),
            ),
            (
                "wrap",
                (sampling.wrap != usual.wrap || conventions.repeats_powers_of_two)
                    .then(|| quoted(wrap)),
            ),
        ]);
        if keys.len() == 1 && !from.starts_with('[') {
            from
        } else {
            table(&keys)
        }
    }

    fn camera(&mut self, keys: Entries) -> Entries {
        let known = self.cameras.iter().position(|other| *other == keys);
        let at = known.unwrap_or(self.cameras.len());
        self.cameras.extend(known.is_none().then_some(keys));
        entries([("camera", Some(quoted(&camera_name(at))))])
    }

    fn flat(&mut self, flat: &Flat, picture: String) -> Entries {
        let mut pen = "outline";
        let mut keys = match &flat.shape {
            FlatShape::Sprite { region, size } => entries([
                ("sprite", Some(picture)),
                ("region", region.as_deref().map(formula)),
                ("size", size.as_ref().map(vector)),
            ]),
            FlatShape::Tiles { tile, map } => {
                let rows = map
                    .iter()
                    .map(|row| format!("  {},\n", list(row.iter().map(i64::to_string))));
                entries([
                    ("tiles", Some(picture)),
                    (
                        "tile_size",
                        Some(list([tile.width, tile.height].map(|it| it.to_string()))),
                    ),
                    ("map", Some(format!("[\n{}]", rows.collect::<String>()))),
                ])
            }
            FlatShape::Rectangle(size) => entries([("rectangle", Some(formula(size)))]),
            FlatShape::Ellipse { radii, segments } => entries([
                ("circle", Some(vector(radii))),
                ("segments", segments.as_deref().map(formula)),
            ]),
            FlatShape::Points {
                points,
                corners,
                closed,
            } => {
                pen = if *closed { pen } else { "width" };
                let points = if points.len() > 1 && corners.is_none() {
                    elements(points, 2)
                } else {
                    formula(points)
                };
                entries([
                    (if *closed { "polygon" } else { "line" }, Some(points)),
                    ("corners", corners.as_deref().map(formula)),
                ])
            }
        };
        keys.extend(entries([
            (pen, flat.pen.as_deref().map(formula)),
            ("anchor", unusual(&flat.anchor, 0.0)),
        ]));
        keys.extend(placing(&flat.placement));
        if let Some(camera) = &flat.camera {
            let fit = format!("{:?}", camera.fit).to_lowercase();
            keys.extend(self.camera(entries([
                ("view", camera.view.as_deref().map(formula)),
                ("fit", (camera.fit != Fit::Contain).then(|| quoted(&fit))),
                ("centre", camera.centre.as_deref().map(formula)),
                ("zoom", unusual(&camera.zoom, 1.0)),
                ("rotation", unusual(&camera.rotation, 0.0)),
            ])));
        }
        keys
    }

    fn solid(&mut self, solid: &Solid, picture: Option<String>) -> Result<Entries> {
        let mesh = match &solid.mesh {
            Mesh::BuiltIn(name) => (*name).to_owned(),
            Mesh::Obj(text) => self.folder.add("mesh", "obj", text.as_bytes().to_vec()),
            Mesh::Points => {
                return Err(Refusal::new("a shader that draws points cannot be ported"));
            }
        };
        let cull = match solid.cull {
            Cull::Back => None,
            Cull::Front => Some("front"),
            Cull::None => Some("none"),
        };
        let depth = solid
            .depth
            .map_or(Some("none"), |depth| (!depth.write).then_some("test"));
        let mut keys = entries([
            ("mesh", Some(quoted(&mesh))),
            ("texture", picture),
            ("cull", cull.map(quoted)),
            ("depth", depth.map(quoted)),
        ]);
        keys.extend(placing(&solid.placement));
        let camera = &solid.camera;
        keys.extend(self.camera(entries([
            ("eye", Some(formula(&camera.eye))),
            ("target", unusual(&camera.target, 0.0)),
            (
                "up",
                Some(formula(&camera.up)).filter(|up| *up != list([0.0, 1.0, 0.0].map(number))),
            ),
            (
                "fov",
                unusual(&camera.fov, 50.0).filter(|_| camera.height.is_none()),
            ),
            ("height", camera.height.as_deref().map(formula)),
            ("near", unusual(&camera.near, 0.1)),
            ("far", unusual(&camera.far, 2000.0)),
        ])));
        Ok(keys)
    }
}

fn equation(equation: Equation) -> Entries {
    const FACTORS: [&str; 11] = [
        "zero",
        "one",
        "src_colour",
        "inv_src_colour",
        "src_alpha",
        "inv_src_alpha",
        "dest_colour",
        "inv_dest_colour",
        "dest_alpha",
        "inv_dest_alpha",
        "src_alpha_sat",
    ];
    const OPERATIONS: [&str; 5] = ["add", "subtract", "reverse_subtract", "min", "max"];
    entries([
        ("source", Some(quoted(FACTORS[equation.source as usize]))),
        (
            "destination",
            Some(quoted(FACTORS[equation.destination as usize])),
        ),
        (
            "operation",
            Some(quoted(OPERATIONS[equation.operation as usize])),
        ),
    ])
}
