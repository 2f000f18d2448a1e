//! The vertices of a game's mesh, with stand-ins for those that only the running game has.

use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, DVec3, Mat3, Vec3, Vec4};
use shadewright_engines::Role;
use shadewright_frame::{Stream, Topology};
use shadewright_project::world::{Camera, Mesh, Shape, noise};
use shadewright_source::Files;

use super::world::Start;
use crate::Guessed;
use crate::bare::point_cloud;
use crate::model::{Feed, Material};
use crate::solid::{Solid, Vertex};

/// A mesh's vertices, before it is known what its shader reads of them.
pub(super) struct Shaped {
    pub solid: Solid,
    pub is_stand_in: bool,
}

impl Shaped {
    pub fn of(
        files: &dyn Files,
        mesh: &Mesh,
        camera: Option<&Camera>,
        start: Start,
        notes: &mut Vec<String>,
    ) -> Self {
        let (mut solid, is_stand_in) = match own(files, mesh, start) {
            Ok(solid) => (solid, false),
            Err(cause) => {
                let (mut solid, name) = match mesh.topology {
                    Topology::Points => (point_cloud(), "a cloud of points"),
                    _ => (
                        Solid::built_in("sphere").expect("it is built in"),
                        "a sphere",
                    ),
                };
                let distance =
                    |it: &Camera| start.vector(&it.eye).distance(start.vector(&it.target));
                let radius = camera.map_or(1.0, |it| distance(it) * 0.4).max(0.1);
                let across = start.matrix(&mesh.poses).x_axis.truncate();
                let scale = across.length().max(1e-6);
                (solid.vertices.iter_mut()).for_each(|it| it.position *= radius / scale);
                notes.push(format!("{}: {cause}, so {name} stands in", mesh.place));
                (solid, true)
            }
        };
        if !is_stand_in && !mesh.reshaping.is_empty() {
            let matrix = start.matrix(&mesh.reshaping);
            let turn = Mat3::from_mat4(matrix).inverse().transpose();
            for vertex in &mut solid.vertices {
                vertex.position = matrix.transform_point3(vertex.position);
                vertex.normal = (turn * vertex.normal).normalize_or(vertex.normal);
            }
        }
        if (solid.topology, mesh.topology) == (Topology::Triangles, Topology::Lines) {
            let edges = |&[a, b, c]: &[u32; 3]| [a, b, b, c, c, a];
            solid.indices = solid.indices.as_chunks().0.iter().flat_map(edges).collect();
        }
        solid.topology = mesh.topology;
        Self { solid, is_stand_in }
    }

    /// Gives the shader the game's own attributes.
    pub fn feed(self, mesh: &Mesh, material: &mut Material, notes: &mut Vec<String>) -> Solid {
        let Self {
            mut solid,
            is_stand_in,
        } = self;
        let (count, shader) = (solid.vertices.len(), material.shader.clone());
        for (at, declared) in shader.attributes.iter().enumerate() {
            let Some(own) = mesh.attributes.iter().rfind(|it| it.name == declared.name) else {
                continue;
            };
            let fits = |it: &&Vec<f32>| it.len() >= count * own.width && !is_stand_in;
            let values = match (
                own.numbers.as_ref().filter(fits),
                material.compiled.roles[at],
            ) {
                (_, Some(Role::Position)) => continue,
                (Some(_), Some(Role::Normal | Role::Uv | Role::Colour)) => continue,
                (Some(numbers), _) => numbers[..count * own.width].to_vec(),
                (None, role) => {
                    let is_random = role.is_none() && declared.shape.columns == 1;
                    let stand_in = if is_random {
                        "random numbers stand"
                    } else {
                        "a guess stands"
                    };
                    let note = format!(
                        "{}: only the running page has the data of `{}`, so {stand_in} in",
                        own.place, own.name
                    );
                    notes.extend((!notes.contains(&note)).then_some(note));
                    if !is_random {
                        continue;
                    }
                    material.guessed.push(Guessed::Attribute(at));
                    let seed = (at as u32) << 24;
                    (0..count * own.width)
                        .map(|it| noise(seed + it as u32))
                        .collect()
                }
            };
            if own.numbers.is_some() {
                material.guessed.retain(|it| *it != Guessed::Attribute(at));
            }
            let components = own.width as u8;
            material.attributes[at] = Feed::Constant(vec![0.0]);
            solid
                .streams
                .push((at, Stream::PerVertex { components, values }));
        }
        solid
    }
}

/// The error is the first half of a sentence.
fn own(files: &dyn Files, mesh: &Mesh, start: Start) -> Result<Solid, String> {
    const UNKNOWN: &str = "only the running page has this mesh's vertices";
    let named = |name| mesh.attributes.iter().rfind(|it| it.name == name);
    let mut solid = match &mesh.shape {
        Shape::Screen | Shape::Unknown => return Err(UNKNOWN.into()),
        Shape::Made(make, arguments) => {
            let made = make(&Vec::from_iter(arguments.iter().map(|it| start.number(it))));
            let made = made.ok_or("this mesh has too many vertices")?;
            let vertex = |(position, normal, uv): ([f64; 3], [f64; 3], [f64; 2])| {
                let [position, normal] = [position, normal].map(|it| DVec3::from(it).as_vec3());
                Vertex::new(position, normal, DVec2::from(uv).as_vec2())
            };
            Solid {
                vertices: made.all.into_iter().map(vertex).collect(),
                indices: made.indices,
                ..Solid::triangles()
            }
        }
        Shape::Listed(indices) => {
            let position = named("position").ok_or(UNKNOWN)?;
            let count = position.numbers.as_ref().ok_or(UNKNOWN)?.len() / position.width;
            Solid {
                topology: mesh.topology,
                vertices: vec![Vertex::new(Vec3::ZERO, Vec3::ZERO, Default::default()); count],
                indices: indices.clone(),
                ..Solid::triangles()
            }
        }
        Shape::Model(model) => {
            let part = Some((model.node.as_deref(), model.is_placed));
            let loaded = Solid::load_part(files, Path::new(""), &model.path, part);
            let mut solid = Arc::unwrap_or_clone(loaded.map_err(|it| it.message)?);
            // The game says which of its pictures are turned over.
            if std::mem::take(&mut solid.keeps_v_down) {
                (solid.vertices.iter_mut()).for_each(|it| it.uv.y = 1.0 - it.uv.y);
            }
            solid
        }
    };
    type Write = fn(&mut Vertex, Vec4);
    let usual: [(&str, Write); 4] = [
        ("position", |it, value| it.position = value.truncate()),
        ("normal", |it, value| it.normal = value.truncate()),
        ("uv", |it, value| it.uv = value.truncate().truncate()),
        ("color", |it, value| it.colour = value),
    ];
    for (name, write) in usual {
        let Some(own) = named(name) else { continue };
        let each = own.numbers.iter().flat_map(|it| it.chunks_exact(own.width));
        for (vertex, numbers) in solid.vertices.iter_mut().zip(each) {
            let mut value = Vec4::W;
            value.as_mut()[..own.width].copy_from_slice(numbers);
            write(vertex, value);
        }
    }
    solid
        .checked()
        .map_err(|cause| format!("this mesh cannot be drawn: {cause}"))
}
