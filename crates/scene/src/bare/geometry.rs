//! What a bare shader is drawn on, and what its attributes are fed.

use std::path::Path;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use shadewright_engines::{Engine, FlatSpace, LightCounts, Role, Transform};
use shadewright_frame::Topology;
use shadewright_ir::{Attribute, Output};
use shadewright_source::Diagnostic;

use super::guess::{self, Guess};
use super::{Guesser, names};
use crate::Guessed;
use crate::angle::turn;
use crate::model::{Feed, Geometry, Light, LightKind, PlacedSolid};
use crate::numbers::Value;
use crate::solid::{Solid, Vertex};

/// Those of a game's lights, or else of [`lights`].
pub(super) fn light_counts(own: Option<&[Light]>) -> LightCounts {
    let count = |kind| own.map_or(1, |all| all.iter().filter(|it| it.kind == kind).count());
    LightCounts {
        directional: count(LightKind::Directional),
        point: count(LightKind::Point),
    }
}

/// Turns a mesh so that more than one of its sides shows.
const THREE_QUARTER_VIEW: [f64; 3] = [25.0, -35.0, 0.0];

/// A warm sun from the upper right and a cool lamp on the left. A 2D engine's quad is unlit.
pub(super) fn lights(engine: Engine, geometry: &Geometry) -> Vec<Light> {
    if matches!(geometry, Geometry::Cover) && engine.conventions().flat_space == FlatSpace::Pixels {
        return Vec::new();
    }
    let mut lamp = Light::new(LightKind::Point, [0.2, 0.3, 0.5], [-3.0, 1.0, 3.0]);
    lamp.decay = Some([0.0].into());
    vec![
        Light::new(LightKind::Ambient, [0.12, 0.12, 0.15], [0.0; 3]),
        Light::new(LightKind::Directional, [0.8, 0.7, 0.55], [0.48, 0.6, 0.64]),
        lamp,
    ]
}

pub(super) fn is_points(geometry: &Geometry) -> bool {
    matches!(geometry, Geometry::Solid(placed) if placed.solid.topology == Topology::Points)
}

fn describe(role: Role) -> &'static str {
    match role {
        Role::Position => "position",
        Role::Uv => "UV",
        Role::Colour => "white",
        Role::Normal => "normal",
        Role::Tangent => "tangent",
        Role::One => "1",
    }
}

impl Guesser<'_> {
    /// Feeds the attributes that the engine leaves to the game.
    pub(super) fn feed_attributes(&mut self) {
        let compiled = self.material.compiled.clone();
        let attributes = &compiled.shader.attributes;
        let by_name =
            |attribute: &Attribute| names::attribute_role(&attribute.name, attribute.shape);
        let mut roles: Vec<_> = compiled
            .roles
            .iter()
            .zip(attributes)
            .map(|(role, attribute)| role.or_else(|| by_name(attribute)))
            .collect();
        // Whatever it is called, a vertex stage's first vector is nearly always its position.
        let first = (0..roles.len())
            .find(|&at| roles[at].is_none() && (2..=4).contains(&attributes[at].shape.words()));
        if let Some(first) = first.filter(|_| !roles.contains(&Some(Role::Position))) {
            roles[first] = Some(Role::Position);
        }
        let mut fed: Vec<_> = compiled
            .guessed_varyings
            .iter()
            .map(|(name, role)| (name, describe(*role)))
            .collect();
        for (index, attribute) in attributes
            .iter()
            .enumerate()
            .filter(|&(index, _)| compiled.roles[index].is_none())
        {
            let (feed, what) = match roles[index] {
                _ if attribute.shape.columns > 1 => {
                    (Feed::Constant(guess::identity(attribute.shape)), "identity")
                }
                Some(role) => (Feed::Role(role), describe(role)),
                None if names::Name::of(&attribute.name).has("*weight *weights") => {
                    (Feed::Constant(vec![1.0, 0.0, 0.0, 0.0]), "1,0,0,0")
                }
                None => (Feed::Constant(vec![0.0]), "0"),
            };
            if matches!(feed, Feed::Constant(_) | Feed::Role(Role::One))
                && attribute.shape.columns == 1
                && self.reads.attribute(index)
            {
                self.material.guessed.push(Guessed::Attribute(index));
            }
            self.material.attributes[index] = feed;
            let worlds = self.given.drawing.iter().flat_map(|it| &it.world);
            let mut games = worlds
                .flat_map(|it| &it.meshes)
                .flat_map(|it| &it.attributes);
            let is_games =
                self.given.geometry.is_some() && games.any(|it| it.name == attribute.name);
            fed.extend(
                (self.reads.attribute(index) && !is_games).then_some((&attribute.name, what)),
            );
        }
        if !fed.is_empty() {
            let fed: Vec<_> = fed
                .iter()
                .map(|(name, what)| format!("{what} to `{name}`"))
                .collect();
            self.notes.push(format!("fed {}", fed.join(", ")));
        }
    }

    pub(super) fn choose_geometry(&mut self) -> Result<Geometry, Diagnostic> {
        let (flat_space, vertex) = (
            self.material.compiled.engine.conventions().flat_space,
            &self.material.shader.vertex,
        );
        let placed = if let Some(name) = &self.options.mesh {
            placed_in_view(Solid::load(self.files, Path::new(""), name)?, name)
        } else if let Some(geometry) = &self.given.geometry {
            return Ok(geometry.clone());
        } else if flat_space == FlatSpace::Clip && vertex.outputs.contains(&Output::PointSize) {
            self.notes
                .push("drawn on a cloud of points, since it sets gl_PointSize".into());
            PlacedSolid::new(Arc::new(point_cloud()))
        } else if let Some(reason) = self.need_for_mesh() {
            self.notes.push(format!(
                "drawn on a sphere (--mesh sphere), since it reads {reason}"
            ));
            PlacedSolid::new(Solid::load(self.files, Path::new(""), Path::new("sphere"))?)
        } else {
            return Ok(Geometry::Cover);
        };
        Ok(Geometry::Solid(Box::new(placed)))
    }

    /// A 2D engine's sprites have no normals, so a shader that mentions them is a mesh's, even if
    /// its picture does not depend on them.
    pub(super) fn is_for_meshes(&self) -> bool {
        let compiled = &self.material.compiled;
        let mut all = compiled.shader.attributes.iter().zip(&compiled.roles);
        compiled.engine.conventions().flat_space == FlatSpace::Pixels
            && all.any(|(it, role)| {
                let role = role.or_else(|| names::attribute_role(&it.name, it.shape));
                it.used && it.shape.rows >= 3 && role == Some(Role::Normal)
            })
    }

    fn need_for_mesh(&self) -> Option<&'static str> {
        let (compiled, feeds) = (&self.material.compiled, &self.material.attributes);
        let reads = |role, least_rows| {
            let mut attributes = compiled.shader.attributes.iter().enumerate();
            attributes.any(|(at, attribute)| {
                feeds[at] == Feed::Role(role)
                    && attribute.shape.rows >= least_rows
                    && self.reads.attribute(at)
            })
        };
        let has_own_camera = compiled
            .shader
            .uniforms
            .iter()
            .enumerate()
            .any(|(index, uniform)| {
                let guess = names::uniform_guess(&uniform.name, uniform.shape);
                matches!(guess, Guess::Camera(transform) if transform != Transform::Model)
                    && !compiled.is_built_in(index)
                    && self.reads.vertex.uniform(uniform)
            });
        if reads(Role::Normal, 3) || self.is_for_meshes() {
            Some("normals")
        } else {
            (has_own_camera && reads(Role::Position, 3)).then_some("camera matrices of its own")
        }
    }
}

/// A file's mesh is moved and scaled to fill the view, whatever its units.
fn placed_in_view(solid: Arc<Solid>, name: &Path) -> PlacedSolid {
    let positions = || solid.vertices.iter().map(|vertex| vertex.position);
    let [low, high] =
        [Vec3::min, Vec3::max].map(|pick| positions().reduce(pick).unwrap_or_default());
    let centre = low.midpoint(high);
    let radius = positions()
        .map(|position| position.distance(centre))
        .fold(f32::MIN_POSITIVE, f32::max);
    let mut placed = PlacedSolid::new(solid);
    match name.to_str() {
        Some("sphere" | "plane") => {}
        _ => {
            placed.placement.origin = Value::from(centre.as_dvec3().to_array());
            placed.placement.scale = Value::from([1.4 / f64::from(radius); 3]);
            placed.placement.rotation = Value::from(THREE_QUARTER_VIEW);
        }
    }
    placed
}

/// Points spread evenly through a ball of radius 1, coloured by their direction.
pub(crate) fn point_cloud() -> Solid {
    const COUNT: u32 = 2000;
    /// Steps that never line up with each other: the powers of the root of x⁴ = x + 1.
    const STEPS: [f64; 3] = [0.819_172_513_396, 0.671_043_606_704, 0.549_700_477_902];
    let vertex = |index: u32| {
        let [a, b, c] = STEPS.map(|step| (0.5 + step * f64::from(index)).fract() as f32);
        let height = 2.0 * b - 1.0;
        let Vec2 { x, y: z } = turn(a) * (1.0 - height * height).sqrt();
        let normal = Vec3::new(x, height, z);
        Vertex {
            colour: (normal * 0.4 + 0.6).extend(1.0),
            ..Vertex::new(normal * c.sqrt(), normal, Vec2::new(a, b))
        }
    };
    Solid {
        topology: Topology::Points,
        vertices: (0..COUNT).map(vertex).collect(),
        indices: (0..COUNT).collect(),
        ..Solid::triangles()
    }
}
