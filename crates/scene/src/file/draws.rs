//! Reading draws.

use std::sync::Arc;

use shadewright_engines::Engine;
use shadewright_frame::{Cull, SurfaceId};
use shadewright_source::{Code, Diagnostic};

use super::node::{Kind, Node};
use super::order::Entry;
use super::words::{CULLS, DEPTHS, depth};
use super::world::Camera;
use super::{Failure, Reader, blend};
use crate::build::MOST_CORNERS;
use crate::model::{Draw, Figure, Flat, Geometry, Material, Path, PlacedSolid, Placement};
use crate::numbers::{Expected, Level};
use crate::picture::Picture;
use crate::solid::Solid;

/// Each kind of draw, with the keys that only some kinds have.
const KINDS: [(&str, &[&str]); 8] = [
    ("cover", &[]),
    ("sprite", &["region", "size", "anchor"]),
    ("tiles", &["tile_size", "map", "legend", "anchor"]),
    ("rectangle", &["outline", "anchor"]),
    ("circle", &["outline", "segments"]),
    ("polygon", &["outline", "corners"]),
    ("line", &["width", "corners"]),
    ("mesh", &["texture", "cull", "depth"]),
];
/// The keys of everything but a cover.
const PLACING: [&str; 5] = ["position", "origin", "rotation", "scale", "camera"];
const COMMON: [&str; 11] = [
    "tint",
    "count",
    "when",
    "on",
    "shader",
    "set",
    "textures",
    "places",
    "engine",
    "blend",
    "premultiplied",
];

/// The entry that says what a draw draws, once its keys are known to suit that.
fn subject(node: &Node) -> Result<&Node, Diagnostic> {
    let names = KINDS.map(|(name, _)| name);
    let special = KINDS.map(|(_, keys)| keys).concat();
    node.check_keys(
        "a draw",
        &[&names[..], &PLACING, &COMMON, &special].concat(),
    )?;
    let subject = node.one_of("a draw", &names)?;
    let name = subject.name.as_str();
    let own = KINDS
        .iter()
        .find(|it| it.0 == name)
        .map_or(&[][..], |it| it.1);
    let placing = if name == "cover" { &[][..] } else { &PLACING };
    node.check_keys(
        &format!("a `{name}` draw"),
        &[own, placing, &COMMON, &[name]].concat(),
    )?;
    Ok(subject)
}

impl Reader<'_> {
    /// `None` if it is on a surface that the options replace.
    pub(super) fn draw(&mut self, node: &Node) -> Result<Option<Entry>, Failure> {
        let subject = subject(node)?;
        let targets = self.targets(node)?;
        let white = || [1.0; 4].into();
        let mut tint = self
            .optional(node, "tint", Expected::colour(4), Level::Copy)?
            .unwrap_or_else(white);
        if let (Some(written), Some(numbers)) = (node.get("tint"), tint.constant())
            && numbers.iter().any(|&it| it >= 100.0)
            && numbers.iter().all(|&it| it.fract() == 0.0 && it <= 255.0)
        {
            let message = "colours run from 0 to 1 here, not to 255";
            let warning = Diagnostic::warning(Code::BrightTint, written.span, message);
            let hint = "divide by 255, or write it in hex, such as \"#ff8000\"";
            self.scene.warnings.push(warning.hint(hint));
        }
        let mut material = match (subject.name.as_str(), node.get("shader")) {
            ("mesh", None) => self.lit_shader(std::mem::replace(&mut tint, white()))?,
            _ => self.draw_shader(node)?,
        };
        let engine = material.compiled.engine;
        self.feed(node, &mut material)?;
        let (geometry, picture) = self.geometry(node, subject, targets[0], engine)?;
        self.bind_pictures(&mut material, picture)?;
        self.place_pictures(node, &mut material)?;
        self.warn_of_unset(node, &material);
        let target = self.scene.target(targets[0]);
        let mut draw = Draw {
            tint,
            count: self.vector(node, "count", [1.0], Level::Draw)?,
            when: self.vector(node, "when", [1.0], Level::Copy)?,
            blend: blend::read(node, engine, material.compiled.blend(target))?,
            span: Some(subject.key),
            ..Draw::new(material, geometry)
        };
        if subject.name == "mesh" {
            let tested = node.read("depth", |it| it.choice(DEPTHS))?;
            draw.depth = tested.unwrap_or(depth(true));
            draw.cull = node
                .read("cull", |it| it.choice(CULLS))?
                .unwrap_or(Cull::Back);
        }
        let is_wanted = !targets.iter().all(|&target| self.is_replaced(target));
        let span = subject.key;
        Ok(is_wanted.then_some(Entry {
            draw,
            targets,
            span,
        }))
    }

    /// Gives the main sampler what is drawn, unless it has a picture, and applies `--texture`.
    fn bind_pictures(
        &self,
        material: &mut Material,
        drawn: Option<Picture>,
    ) -> Result<(), Diagnostic> {
        let engine = material.compiled.engine;
        if let Some(main) = material.compiled.main_sampler {
            material.textures[main]
                .get_or_insert_with(|| drawn.unwrap_or_else(|| self.pictures.white(engine)));
        }
        for (sampler, picture) in material.shader.samplers.iter().zip(&mut material.textures) {
            if let Some(mut replacement) = self.sampler_replacement(&sampler.name, engine)? {
                replacement.sampling = picture.as_ref().unwrap_or(&replacement).sampling;
                *picture = Some(replacement);
            }
        }
        Ok(())
    }

    /// What a draw draws, and the picture that is on it.
    fn geometry(
        &mut self,
        node: &Node,
        subject: &Node,
        target: SurfaceId,
        engine: Engine,
    ) -> Result<(Geometry, Option<Picture>), Diagnostic> {
        let figure = match subject.name.as_str() {
            "cover" if matches!(subject.kind, Kind::Switch(true)) => {
                return Ok((Geometry::Cover, None));
            }
            "cover" => return Ok((Geometry::Cover, Some(self.picture(subject, engine)?))),
            "mesh" => {
                let solid = self.solid(node, subject, target)?;
                return Ok((
                    Geometry::Solid(Box::new(solid)),
                    node.read("texture", |texture| self.picture(texture, engine))?,
                ));
            }
            "sprite" => Figure::Sprite {
                picture: self.sprite_picture(subject, engine)?,
                region: self.optional(node, "region", Expected::vector(4), Level::Copy)?,
                size: self.optional(node, "size", Expected::vector(2), Level::Copy)?,
            },
            "tiles" => {
                let picture = self.sprite_picture(subject, engine)?;
                Figure::Tiles {
                    layer: Arc::new(self.tile_layer(node, &picture)?),
                    picture,
                }
            }
            "line" => Figure::Shape {
                path: self.shape(node, subject)?,
                pen: Some(self.vector(node, "width", [1.0], Level::Copy)?),
            },
            _ => Figure::Shape {
                path: self.shape(node, subject)?,
                pen: self.optional(node, "outline", Expected::vector(1), Level::Copy)?,
            },
        };
        let camera = match self.camera_of(node, target, false)? {
            Camera::Flat(camera) => Some(camera),
            _ => None,
        };
        let anchor = self.vector(node, "anchor", [0.0; 2], Level::Copy)?;
        let flat = Flat {
            figure,
            placement: self.placement::<2, 1>(node)?,
            anchor,
            camera,
        };
        let geometry = Geometry::Flat(Box::new(flat));
        let picture = geometry.picture().cloned();
        Ok((geometry, picture))
    }

    fn placement<const AXES: usize, const ANGLES: usize>(
        &mut self,
        node: &Node,
    ) -> Result<Placement, Diagnostic> {
        Ok(Placement {
            position: self.vector(node, "position", [0.0; AXES], Level::Copy)?,
            origin: self.vector(node, "origin", [0.0; AXES], Level::Copy)?,
            rotation: self.vector(node, "rotation", [0.0; ANGLES], Level::Copy)?,
            scale: self.vector(node, "scale", [1.0; AXES], Level::Copy)?,
        })
    }

    /// The draw's own camera, or else the first of its kind that its surface or the scene has.
    fn camera_of(
        &self,
        node: &Node,
        target: SurfaceId,
        is_mesh: bool,
    ) -> Result<Camera, Diagnostic> {
        let suits = |camera: &Camera| match camera {
            Camera::None => true,
            Camera::Flat(_) => !is_mesh,
            Camera::Solid(_) => is_mesh,
        };
        let Some(name) = node.get("camera") else {
            let inherited = [
                &self.world.canvases[target.0 as usize].camera,
                &self.world.camera,
            ];
            return Ok(inherited
                .into_iter()
                .flatten()
                .find(|camera| suits(camera))
                .cloned()
                .unwrap_or(Camera::None));
        };
        match self.world.named_camera(name)? {
            camera if suits(&camera) => Ok(camera),
            _ if is_mesh => Err(name.error("a mesh needs a camera that has an `eye`")),
            _ => Err(name.error("a camera that has an `eye` is only for meshes")),
        }
    }

    fn solid(
        &mut self,
        node: &Node,
        subject: &Node,
        target: SurfaceId,
    ) -> Result<PlacedSolid, Diagnostic> {
        let name = subject.text()?.replace('\\', "/");
        let solid = Solid::load(self.files, self.folder, name.as_ref());
        let solid = solid.map_err(|error| self.file_error(subject, &self.path(&name), error))?;
        let mut placed = PlacedSolid::new(solid);
        placed.name = name;
        placed.placement = self.placement::<3, 3>(node)?;
        if let Camera::Solid(camera) = self.camera_of(node, target, true)? {
            placed.camera = camera;
        }
        Ok(placed)
    }

    fn shape(&mut self, node: &Node, subject: &Node) -> Result<Path, Diagnostic> {
        let pair = Expected::vector(2);
        match subject.name.as_str() {
            "rectangle" => self.value(subject, pair, Level::Copy).map(Path::Rectangle),
            "circle" => Ok(Path::Ellipse {
                radii: self.value(subject, pair, Level::Copy)?,
                segments: self.optional(node, "segments", Expected::vector(1), Level::Copy)?,
            }),
            kind => {
                let closed = kind == "polygon";
                let corners = self.optional(node, "corners", Expected::vector(1), Level::Copy)?;
                let most = if corners.is_some() { 1 } else { MOST_CORNERS };
                let level = corners.as_ref().map_or(Level::Copy, |_| Level::Corner);
                let points = self.value(subject, Expected { most, ..pair }, level)?;
                let least = if closed { 3 } else { 2 };
                if corners.is_none() && points.width() < least * 2 {
                    return Err(subject.error(format!(
                        "a {kind} needs at least {least} points, or `corners`"
                    )));
                }
                Ok(Path::Points {
                    points,
                    corners,
                    closed,
                })
            }
        }
    }
}
