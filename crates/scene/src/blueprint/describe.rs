//! From a scene's model to its blueprint.

use std::cell::{Cell, RefCell};
use std::fmt::Write;
use std::sync::Arc;

use shadewright_engines::Situation;
use shadewright_frame::{Image, Pixels, Size, SurfaceId, TextureSource, Topology};
use shadewright_source::{Code, Diagnostic, Error, FileId, Span};

use super::*;
use crate::build::Builder;
use crate::error::{fault, placed};
use crate::model::{self, Extent, Feed, Geometry, LightKind, Path, Source};
use crate::numbers::{self, decode, tree_shape};
use crate::spell::Speller;
use crate::{Moment, Scene, picture, solid};

/// Ends the name of a surface that keeps another's last frame.
const COPY: &str = ", last frame";

struct Describer<'a> {
    scene: &'a Scene,
    /// The scene's functions, once an expression has been seen that can call them.
    functions: Cell<Option<FileId>>,
    meshes: RefCell<Vec<(Arc<solid::Solid>, Mesh)>>,
    /// The surfaces that have been drawn so far in the frame.
    drawn: Vec<SurfaceId>,
}

impl Scene {
    /// The scene as plain data.
    pub fn blueprint(&self) -> Result<Blueprint, Error> {
        let mut describer = Describer {
            scene: self,
            functions: Cell::new(None),
            meshes: RefCell::default(),
            drawn: Vec::new(),
        };
        let described = describer.blueprint();
        described.map_err(|error| placed(&self.sources, error))
    }

    /// The same scene at another size.
    #[must_use]
    pub fn resized(&self, size: Size) -> Self {
        Self {
            size,
            ..self.clone()
        }
    }
}

impl Describer<'_> {
    fn blueprint(&mut self) -> Result<Blueprint, Diagnostic> {
        let scene = self.scene;
        let surfaces = self.surfaces()?;
        let values = scene.scope.values().map(|(variable, definition)| Value {
            name: variable.name.clone(),
            shape: tree_shape(variable.shape),
            length: variable.array_len,
            formula: self.formula(definition),
        });
        let values = values.collect();
        let lights = scene.lights.iter().map(|light| self.light(light)).collect();
        let mouse = self.optional(&scene.mouse);
        let functions = self.functions.get();
        Ok(Blueprint {
            about: scene.about.clone(),
            size: scene.size,
            duration: scene.duration,
            alpha: scene.alpha,
            mouse,
            functions: functions.map(|file| scene.sources[file].code().trim_start().into()),
            controls: scene.controls().to_vec(),
            values,
            surfaces,
            lights,
        })
    }

    fn formula(&self, value: &numbers::Value) -> Formula {
        value.formula(&self.scene.scope, &|expression| {
            self.functions.set(expression.functions);
            self.scene.sources[expression.file].code().trim().into()
        })
    }

    fn optional(&self, value: &Option<numbers::Value>) -> Option<Formula> {
        value.as_ref().map(|value| self.formula(value))
    }

    fn surfaces(&mut self) -> Result<Vec<Surface>, Diagnostic> {
        let scene = self.scene;
        let mut builder = Builder::new(scene, &Moment::default())?;
        let mut all: Vec<(SurfaceId, Surface)> = Vec::new();
        for pass in &scene.passes {
            let [target] = pass.targets[..] else {
                let message = "a draw onto several surfaces at once cannot be ported";
                return Err(fault(Code::Unportable, message));
            };
            let own = &scene.surfaces[target.0 as usize];
            if own.name.ends_with(COPY) {
                continue;
            }
            builder.begin_pass(pass)?;
            if all.last().is_none_or(|(last, _)| *last != target) {
                let surface = Surface {
                    name: (target != Scene::SCREEN).then(|| own.name.clone()),
                    size: match &own.size {
                        Extent::Given(size) => Some(self.formula(size)),
                        _ => None,
                    },
                    format: own.format,
                    clear: self.optional(&pass.clear),
                    draws: Vec::new(),
                };
                all.push((target, surface));
            }
            for draw in &pass.draws {
                let draw = self.draw(draw, &mut builder)?;
                if let Some((_, surface)) = all.last_mut() {
                    surface.draws.push(draw);
                }
            }
            self.drawn.push(target);
        }
        Ok(all.into_iter().map(|(_, surface)| surface).collect())
    }

    fn draw(&self, draw: &model::Draw, builder: &mut Builder<'_>) -> Result<Draw, Diagnostic> {
        let (material, compiled) = (&draw.material, &draw.material.compiled);
        let is_users = compiled.stages.texts().any(|text| !text.is_hidden());
        let words = builder.first_state(draw)?.uniforms;
        let mut picture = None;
        let mut textures = Vec::new();
        for (at, sampler) in compiled.shader.samplers.iter().enumerate() {
            let unbound = || self.unbound(material, at).filter(|_| sampler.used);
            let bound = material.textures[at].as_ref().map(|it| self.picture(it));
            match bound.or_else(unbound) {
                found if Some(at) == compiled.main_sampler => picture = found,
                Some(found) if sampler.used => textures.push((sampler.name.clone(), found)),
                _ => {}
            }
        }
        if let Geometry::Flat(flat) = &draw.geometry
            && let model::Figure::Sprite { picture: own, .. }
            | model::Figure::Tiles { picture: own, .. } = &flat.figure
        {
            picture = Some(self.picture(own));
        }
        let uniforms = 0..compiled.shader.uniforms.len();
        let uniforms = uniforms.filter(|&at| is_users && compiled.shader.uniforms[at].used);
        let role = |feed: &Feed| match feed {
            Feed::Role(role) => Some(*role),
            Feed::Constant(_) => None,
        };
        Ok(Draw {
            comment: draw.span.map_or(Vec::new(), |span| self.comment(span)),
            shader: is_users.then(|| compiled.clone()),
            roles: material.attributes.iter().map(role).collect(),
            settings: uniforms
                .map(|at| self.setting(material, at, &words, builder.situation()))
                .collect(),
            picture: picture.filter(|picture| !is_white(picture)),
            textures,
            figure: self.figure(draw),
            tint: self.formula(&draw.tint),
            count: self.formula(&draw.count),
            when: self.formula(&draw.when),
            blend: draw.blend,
        })
    }

    /// The comment above the `[[draw]]` that a span is in.
    fn comment(&self, span: Span) -> Vec<String> {
        let text = &self.scene.sources[span.file()].text()[..span.range().start];
        let above = text.rfind("[[draw]]").map_or("", |at| &text[..at]);
        let lines = above.lines().rev().map_while(|line| line.strip_prefix('#'));
        let mut lines: Vec<_> = lines.map(|line| line.trim().to_owned()).collect();
        lines.reverse();
        lines
    }

    fn setting(
        &self,
        material: &model::Material,
        index: usize,
        words: &[u32],
        situation: &Situation,
    ) -> Setting {
        let compiled = &material.compiled;
        let uniform = &compiled.shader.uniforms[index];
        let width = uniform.shape.words() as usize;
        let decoded = |words: &[u32]| -> Vec<f64> {
            let own = &words[uniform.offset as usize..];
            let own = own[..width * uniform.array_len.unwrap_or(1) as usize].iter();
            own.map(|&word| decode(word, uniform.shape.component))
                .collect()
        };
        let numbers = decoded(words);
        let mut speller = Speller {
            scene: self.scene,
            material,
            now: situation,
            assumption: None,
        };
        let all = material.bindings.iter();
        let bindings: Vec<_> = all.filter(|binding| binding.uniform == index).collect();
        let as_they_are = || numbers.iter().copied().map(Part::Number).collect();
        let (formula, origin) = match bindings.last() {
            Some(last) => match &last.source {
                Source::Formula(formula) => (speller.parts(formula, &numbers), last.origin),
                Source::Value(value) if last.element == 0 && value.constant().is_none() => {
                    (self.formula(value), last.origin)
                }
                Source::Value(_) => (as_they_are(), last.origin),
            },
            None => match compiled.formula(index) {
                Some(formula) => (speller.parts(formula, &numbers), Origin::Engine),
                None if uniform.initial.is_some() => (as_they_are(), Origin::Initialiser),
                None => (as_they_are(), Origin::Unset),
            },
        };
        Setting {
            name: uniform.name.clone(),
            shape: tree_shape(uniform.shape),
            length: uniform.array_len,
            formula,
            numbers,
            origin,
            assumption: speller.assumption,
            range: bindings.iter().rev().find_map(|binding| binding.range),
        }
    }

    fn unbound(&self, material: &model::Material, sampler: usize) -> Option<Picture> {
        let conventions = material.compiled.engine.conventions();
        let mut all = self.scene.unbound.iter();
        let (_, image) = all.find(|(colour, _)| *colour == material.compiled.unbound(sampler))?;
        Some(Picture {
            texels: Texels::Images("unbound".into(), vec![image.clone()]),
            sampling: conventions.image_sampling,
        })
    }

    fn picture(&self, picture: &picture::Picture) -> Picture {
        let images = |images| Texels::Images(picture.label.clone(), images);
        let texels = match (&picture.source, picture.cell) {
            (TextureSource::Image(page), Some(cell)) => images(vec![cut_out(page, cell).into()]),
            (TextureSource::Image(image), None) => images(vec![image.clone()]),
            (TextureSource::Layers(all), _) => images(all.iter().cloned().map(Arc::new).collect()),
            (TextureSource::Surface(id), _) => {
                let name = &self.scene.surfaces[id.0 as usize].name;
                let is_previous = picture.previous || !self.drawn.contains(id);
                Texels::Surface(name.trim_end_matches(COPY).into(), is_previous)
            }
        };
        Picture {
            texels,
            sampling: picture.sampling,
        }
    }

    fn placement(&self, placement: &model::Placement) -> Placement {
        Placement {
            position: self.formula(&placement.position),
            origin: self.formula(&placement.origin),
            rotation: self.formula(&placement.rotation),
            scale: self.formula(&placement.scale),
        }
    }

    fn figure(&self, draw: &model::Draw) -> Figure {
        match &draw.geometry {
            Geometry::Cover => Figure::Cover,
            Geometry::Flat(flat) => Figure::Flat(Box::new(self.flat(flat))),
            Geometry::Solid(placed) => Figure::Solid(Box::new(Solid {
                mesh: self.mesh(&placed.solid),
                placement: self.placement(&placed.placement),
                camera: SolidCamera {
                    eye: self.formula(&placed.camera.eye),
                    target: self.formula(&placed.camera.target),
                    up: self.formula(&placed.camera.up),
                    fov: self.formula(&placed.camera.fov),
                    height: self.optional(&placed.camera.height),
                    near: self.formula(&placed.camera.near),
                    far: self.formula(&placed.camera.far),
                },
                depth: draw.depth,
                cull: draw.cull,
            })),
        }
    }

    fn flat(&self, flat: &model::Flat) -> Flat {
        let shape = match &flat.figure {
            model::Figure::Sprite { region, size, .. } => FlatShape::Sprite {
                region: self.optional(region),
                size: self.optional(size),
            },
            model::Figure::Tiles { layer, .. } => {
                let Size { width, height } = layer.extent;
                let mut map = vec![vec![-1; width as usize]; height as usize];
                for &[column, row, number] in &layer.tiles {
                    map[row as usize][column as usize] = number.into();
                }
                let tile = layer.tile;
                FlatShape::Tiles { tile, map }
            }
            model::Figure::Shape { path, .. } => match path {
                Path::Rectangle(size) => FlatShape::Rectangle(self.formula(size)),
                Path::Ellipse { radii, segments } => FlatShape::Ellipse {
                    radii: self.formula(radii),
                    segments: self.optional(segments),
                },
                Path::Points {
                    points,
                    corners,
                    closed,
                } => FlatShape::Points {
                    points: self.formula(points),
                    corners: self.optional(corners),
                    closed: *closed,
                },
            },
        };
        Flat {
            shape,
            placement: self.placement(&flat.placement),
            anchor: self.formula(&flat.anchor),
            pen: match &flat.figure {
                model::Figure::Shape { pen, .. } => self.optional(pen),
                _ => None,
            },
            camera: flat.camera.as_ref().map(|camera| FlatCamera {
                view: self.optional(&camera.view),
                fit: camera.fit,
                centre: self.optional(&camera.centre),
                zoom: self.formula(&camera.zoom),
                rotation: self.formula(&camera.rotation),
            }),
        }
    }

    fn mesh(&self, solid: &Arc<solid::Solid>) -> Mesh {
        let mut known = self.meshes.borrow_mut();
        if let Some((_, mesh)) = known.iter().find(|(other, _)| Arc::ptr_eq(other, solid)) {
            return mesh.clone();
        }
        let mut names = ["sphere", "cube", "torus", "plane"].into_iter();
        let mesh = match names.find(|name| solid::Solid::built_in(name).as_ref() == Some(solid)) {
            Some(name) => Mesh::BuiltIn(name),
            None if solid.topology == Topology::Triangles => Mesh::Obj(as_obj(solid).into()),
            None => Mesh::Points,
        };
        known.push((solid.clone(), mesh.clone()));
        mesh
    }

    fn light(&self, light: &model::Light) -> Light {
        let mut keys = vec![("intensity", self.formula(&light.intensity))];
        let kind = match &light.kind {
            LightKind::Ambient => "ambient",
            LightKind::Directional(position) => {
                keys.push(("position", self.formula(position)));
                "directional"
            }
            LightKind::Point {
                position,
                range,
                decay,
            } => {
                keys.push(("position", self.formula(position)));
                keys.push(("range", self.formula(range)));
                keys.extend(self.optional(decay).map(|decay| ("decay", decay)));
                "point"
            }
        };
        let colour = self.formula(&light.colour);
        Light { kind, colour, keys }
    }
}

fn is_white(picture: &Picture) -> bool {
    matches!(&picture.texels, Texels::Images(_, all) if *all[0] == Image::solid([255; 4]))
}

/// A picture as it was before it was put on its page.
fn cut_out(page: &Image, cell: picture::Cell) -> Image {
    let size = Size::new(cell.size.x as u32, cell.size.y as u32);
    let places = (0..size.height).flat_map(|y| (0..size.width).map(move |x| [x, y]));
    let pixels = places.map(|place| {
        let place = glam::UVec2::from(place).as_vec2();
        if place.cmplt(cell.kept[0]).any() || place.cmpge(cell.kept[1]).any() {
            return [0; 4];
        }
        let on_page = (place + cell.offset).as_uvec2();
        let colour = page.colour(on_page.x, on_page.y);
        colour.map(|channel| (channel * 255.0).round() as u8)
    });
    Image::new(size, Pixels::Bytes(pixels.collect()))
}

fn as_obj(solid: &solid::Solid) -> String {
    let mut text = String::new();
    for vertex in &solid.vertices {
        let ([x, y, z], [u, v]) = (vertex.position.to_array(), vertex.uv.to_array());
        let [a, b, c] = vertex.normal.to_array();
        _ = writeln!(text, "v {x} {y} {z}\nvt {u} {v}\nvn {a} {b} {c}");
    }
    for corners in solid.indices.chunks_exact(3) {
        let [a, b, c] = [0, 1, 2].map(|at| corners[at] + 1);
        _ = writeln!(text, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}");
    }
    text
}
