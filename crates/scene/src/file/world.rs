//! Reading cameras, lights and surfaces.

use std::collections::BTreeMap;

use shadewright_frame::{Format, SurfaceId};
use shadewright_source::{Code, Diagnostic};

use super::Reader;
use super::node::{Kind, Node};
use super::words::{FITS, FORMATS};
use crate::Scene;
use crate::model::{Extent, Fit, FlatCamera, Light, LightKind, SolidCamera, Surface};
use crate::numbers::{Expected, Level, Value};

/// The most lights of one scene.
const MOST_LIGHTS: usize = 256;

pub(super) const MOST_SURFACES: usize = 256;

/// A camera of either kind.
#[derive(Clone)]
pub(super) enum Camera {
    /// The default of both kinds.
    None,
    Flat(FlatCamera),
    Solid(SolidCamera),
}

/// What a scene file says of a surface, beyond its size and format.
pub(super) struct Canvas {
    /// `None` keeps the last frame.
    pub clear: Option<Value>,
    pub camera: Option<Camera>,
}

/// The cameras and surfaces that draws can name.
#[derive(Default)]
pub(super) struct World {
    pub camera: Option<Camera>,
    cameras: BTreeMap<String, Camera>,
    /// Indexed by [`SurfaceId`].
    pub canvases: Vec<Canvas>,
}

impl World {
    pub fn named_camera(&self, node: &Node) -> Result<Camera, Diagnostic> {
        let name = node.text()?;
        match self.cameras.get(name) {
            Some(camera) => Ok(camera.clone()),
            None if name == "none" => Ok(Camera::None),
            None => Err(node.unknown(
                "camera",
                name,
                self.cameras.keys().map(String::as_str).chain(["none"]),
            )),
        }
    }
}

impl Reader<'_> {
    pub(super) fn read_cameras(&mut self, root: &Node) -> Result<(), Diagnostic> {
        self.world.camera = root.read("camera", |node| self.camera(node))?;
        for node in root.entries_of("cameras")? {
            let camera = self.camera(node)?;
            self.world.cameras.insert(node.name.clone(), camera);
        }
        Ok(())
    }

    fn camera(&mut self, node: &Node) -> Result<Camera, Diagnostic> {
        const FLAT: [&str; 5] = ["view", "fit", "centre", "zoom", "rotation"];
        const SOLID: [&str; 7] = ["eye", "target", "up", "fov", "height", "near", "far"];
        let level = Level::Draw;
        node.check_keys("a camera", &[&FLAT[..], &SOLID[..]].concat())?;
        let positive = ["view", "fov", "height"]
            .into_iter()
            .filter_map(|key| node.get(key));
        if let Some(bad) = positive
            .flat_map(Node::items)
            .find(|item| matches!(item.kind, Kind::Number(..=0.0)))
        {
            return Err(bad.error(format!("`{}` must be more than 0", bad.name)));
        }
        let Some(eye) = node.get("eye") else {
            node.check_keys("a camera with no `eye`", &FLAT)?;
            return Ok(Camera::Flat(FlatCamera {
                view: self.optional(node, "view", Expected::vector(2), level)?,
                fit: node
                    .read("fit", |fit| fit.choice(FITS))?
                    .unwrap_or(Fit::Contain),
                centre: self.optional(node, "centre", Expected::vector(2), level)?,
                zoom: self.vector(node, "zoom", [1.0], level)?,
                rotation: self.vector(node, "rotation", [0.0], level)?,
            }));
        };
        node.check_keys("a camera with an `eye`", &SOLID)?;
        let eye = self.value(eye, Expected::vector(3), level)?;
        let mut get =
            |key, components| self.optional(node, key, Expected::vector(components), level);
        let usual = SolidCamera::default();
        Ok(Camera::Solid(SolidCamera {
            eye,
            target: get("target", 3)?.unwrap_or(usual.target),
            up: get("up", 3)?.unwrap_or(usual.up),
            fov: get("fov", 1)?.unwrap_or(usual.fov),
            height: get("height", 1)?,
            near: get("near", 1)?.unwrap_or(usual.near),
            far: get("far", 1)?.unwrap_or(usual.far),
        }))
    }

    pub(super) fn read_lights(&mut self, root: &Node) -> Result<(), Diagnostic> {
        let lights = root.get("light").map_or(&[][..], Node::items);
        if let Some(extra) = lights.get(MOST_LIGHTS) {
            return Err(extra.refuse(Code::Limit, format!("the limit is {MOST_LIGHTS} lights")));
        }
        self.scene.lights = lights
            .iter()
            .map(|node| self.light(node))
            .collect::<Result<_, _>>()?;
        Ok(())
    }

    fn light(&mut self, node: &Node) -> Result<Light, Diagnostic> {
        let (level, keys) = (Level::Frame, Light::KEYS);
        node.check_keys("a light", &keys)?;
        let colour = node.one_of("a light", &keys[..3])?;
        let (kind, what) = match colour.name.as_str() {
            "ambient" => (LightKind::Ambient, "an ambient light"),
            "directional" => (LightKind::Directional, "a directional light"),
            _ => (LightKind::Point, "a point light"),
        };
        node.check_keys(what, &keys[..Light::key_count(kind)])?;
        Ok(Light {
            kind,
            colour: self.value(colour, Expected::colour(3), level)?,
            intensity: self.vector(node, "intensity", [1.0], level)?,
            position: self.vector(node, "position", [0.0, 1.0, 0.0], level)?,
            range: self.vector(node, "range", [0.0], level)?,
            decay: self.optional(node, "decay", Expected::vector(1), level)?,
        })
    }

    pub(super) fn read_surfaces(&mut self, root: &Node) -> Result<(), Diagnostic> {
        let clear = self.clear(root, [0.0, 0.0, 0.0, 1.0])?;
        self.world.canvases.push(Canvas {
            clear,
            camera: None,
        });
        self.pictures.add_built_ins();
        for node in root.entries_of("surfaces")? {
            node.check_keys(
                "a surface",
                &["size", "format", "clear", "camera", "filter", "wrap"],
            )?;
            if self.scene.surfaces.len() > MOST_SURFACES {
                return Err(node.refuse_key(
                    Code::Limit,
                    format!("the limit is {MOST_SURFACES} surfaces"),
                ));
            }
            let size = self.optional(node, "size", Expected::vector(2), Level::Frame)?;
            let size = size.map(|size| size.without_remainders(&self.scene.scope));
            let id = self.scene.add_surface(Surface {
                name: node.name.clone(),
                size: size.map_or(Extent::Picture, Extent::Given),
                format: node
                    .read("format", |format| format.choice(FORMATS))?
                    .unwrap_or(Format::Rgba8),
            });
            let camera = node.read("camera", |name| self.world.named_camera(name))?;
            let clear = self.clear(node, [0.0; 4])?;
            self.world.canvases.push(Canvas { clear, camera });
            self.name_surface(node, id)?;
        }
        Ok(())
    }

    fn clear(&mut self, table: &Node, default: [f64; 4]) -> Result<Option<Value>, Diagnostic> {
        match table.get("clear").map(|it| &it.kind) {
            None | Some(Kind::Switch(true)) => Ok(Some(default.into())),
            Some(Kind::Switch(false)) => Ok(None),
            Some(_) => self.optional(table, "clear", Expected::colour(4), Level::Frame),
        }
    }

    /// The surfaces that a draw is `on`.
    pub(super) fn targets(&self, draw: &Node) -> Result<Vec<SurfaceId>, Diagnostic> {
        let Some(on) = draw.get("on") else {
            return Ok(vec![Scene::SCREEN]);
        };
        let names = || self.scene.surface_names();
        let mut targets = Vec::new();
        for item in on.items() {
            let name = item.text()?;
            let index = names().position(|known| known == name).ok_or_else(|| {
                item.unknown("surface", name, names())
                    .hint(format!("[surfaces.{name}] would make one"))
            })?;
            if targets.contains(&SurfaceId(index as u32)) {
                return Err(item.error(format!("`{name}` is listed twice")));
            }
            targets.push(SurfaceId(index as u32));
        }
        let most = shadewright_glsl::limits::DRAW_BUFFERS as usize;
        if !(1..=most).contains(&targets.len()) {
            return Err(on.error(format!("`on` takes from 1 to {most} surfaces")));
        }
        Ok(targets)
    }
}
