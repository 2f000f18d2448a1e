//! 3D meshes: built in, or read from OBJ and glTF files.

mod built_in;
mod gltf;
mod obj;

use std::path::Path;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use shadewright_engines::Role;
use shadewright_frame::{Direction, Mesh, Stream, Topology};
use shadewright_source::{Code, Diagnostic, Files};

pub(crate) use self::gltf::picture as model_picture;
use crate::error::{fault, offer};
use crate::model::Feed;
use crate::reuse::{Key, Reuse};

/// One corner of a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Vertex {
    pub position: Vec3,
    /// Zero until it is known.
    pub normal: Vec3,
    /// With v running up.
    pub uv: Vec2,
    pub colour: Vec4,
}

impl Vertex {
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self {
            position,
            normal,
            uv,
            colour: Vec4::ONE,
        }
    }
}

/// A mesh, for any shader. Its front faces run anticlockwise.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Solid {
    pub topology: Topology,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// Whether shaders get v running down, as its file has it, whatever their engine.
    pub keeps_v_down: bool,
    /// A game's own attributes, each with its index among those of the one shader that it is for.
    pub streams: Vec<(usize, Stream)>,
}

impl Solid {
    /// A built-in mesh by its name.
    pub fn built_in(name: &str) -> Option<Self> {
        built_in::ALL
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, make)| make())
    }

    /// Its name, if it is a built-in mesh.
    pub fn built_in_name(&self) -> Option<&'static str> {
        let mut all = built_in::ALL.iter();
        all.find(|(_, make)| make() == *self).map(|it| it.0)
    }

    /// A built-in mesh by its name, or a file in `folder`.
    pub fn load(files: &dyn Files, folder: &Path, name: &Path) -> Result<Arc<Self>, Diagnostic> {
        Self::load_part(files, folder, name, None)
    }

    /// The same, or only a part if it is a glTF file.
    pub fn load_part(
        files: &dyn Files,
        folder: &Path,
        name: &Path,
        part: Option<gltf::Part<'_>>,
    ) -> Result<Arc<Self>, Diagnostic> {
        static OBJ_FILES: Reuse<Solid> = Reuse::new();
        let text = name.to_string_lossy();
        if let Some(solid) = Self::built_in(&text) {
            return Ok(Arc::new(solid));
        }
        let path = folder.join(name);
        let is_obj = match path
            .extension()
            .map(|extension| extension.to_string_lossy().to_lowercase())
            .as_deref()
        {
            Some("obj") => true,
            Some("gltf" | "glb") => false,
            _ => {
                let error = fault(
                    Code::BadMesh,
                    format!("`{text}` is not a built-in mesh, or an .obj, .gltf or .glb file"),
                );
                return Err(offer(error, &text, built_in::ALL.map(|(name, _)| name)));
            }
        };
        let bytes = crate::picture::read_bytes(files, &path)?;
        let solid = match is_obj {
            true => OBJ_FILES.get(Key::of(&bytes), || obj::read(&bytes)?.checked()),
            // Its numbers may be in other files.
            false => gltf::read(files, &path, &bytes, part.unwrap_or((None, true)))
                .and_then(Self::checked)
                .map(Arc::new),
        };
        solid.map_err(|cause| {
            fault(
                Code::BadMesh,
                format!("cannot read the mesh {}: {cause}", path.display()),
            )
        })
    }

    pub fn triangles() -> Self {
        Self {
            topology: Topology::Triangles,
            vertices: Vec::new(),
            indices: Vec::new(),
            keeps_v_down: false,
            streams: Vec::new(),
        }
    }

    /// Refuses what cannot be drawn, and smooths the normals that the file left out.
    pub fn checked(mut self) -> Result<Self, String> {
        if self.indices.is_empty() {
            return Err("it has no triangles".into());
        }
        if self
            .indices
            .iter()
            .any(|&index| index as usize >= self.vertices.len())
        {
            return Err("a triangle names a vertex that does not exist".into());
        }
        if !self
            .vertices
            .iter()
            .all(|vertex| vertex.position.is_finite())
        {
            return Err("a vertex's position is not a finite number".into());
        }
        let normals = self.sum_over_triangles(|[a, b, c]| {
            (b.position - a.position).cross(c.position - a.position)
        });
        for (vertex, normal) in self.vertices.iter_mut().zip(normals) {
            vertex.normal = vertex.normal.normalize_or(normal.normalize_or(Vec3::Z));
        }
        Ok(self)
    }

    /// For each vertex, the sum of something over the triangles that meet there.
    fn sum_over_triangles(&self, of: impl Fn([Vertex; 3]) -> Vec3) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.vertices.len()];
        for triangle in self
            .indices
            .chunks_exact(3)
            .filter(|_| self.topology == Topology::Triangles)
        {
            let term = of([0, 1, 2].map(|corner| self.vertices[triangle[corner] as usize]));
            triangle
                .iter()
                .for_each(|&index| sums[index as usize] += term);
        }
        sums
    }

    /// The way that u grows along the surface, at each vertex.
    fn tangents(&self) -> impl Iterator<Item = Vec3> {
        let sums = self.sum_over_triangles(|[a, b, c]| {
            let (first, second) = (b.uv - a.uv, c.uv - a.uv);
            ((b.position - a.position) * second.y - (c.position - a.position) * first.y)
                * first.perp_dot(second).signum()
        });
        self.vertices
            .iter()
            .zip(sums)
            .map(|(Vertex { normal, .. }, sum)| {
                (sum - *normal * normal.dot(sum)).normalize_or(normal.any_orthonormal_vector())
            })
    }

    /// Its streams for a shader's attributes, with v running as that shader's engine has it.
    pub fn lay_out(&self, feeds: &[Feed], tint: [f32; 4], v: Direction) -> Mesh {
        fn stream<const N: usize>(values: impl Iterator<Item = [f32; N]>) -> Stream {
            Stream::PerVertex {
                components: N as u8,
                values: values.flatten().collect(),
            }
        }
        let vertices = || self.vertices.iter();
        let streams = feeds.iter().map(|feed| match feed {
            Feed::Constant(values) => Stream::Constant(values.clone()),
            Feed::Role(Role::One) => Stream::Constant(vec![1.0; 4]),
            Feed::Role(Role::Position) => {
                stream(vertices().map(|vertex| vertex.position.to_array()))
            }
            Feed::Role(Role::Normal) => stream(vertices().map(|vertex| vertex.normal.to_array())),
            Feed::Role(Role::Tangent) => stream(self.tangents().map(|tangent| tangent.to_array())),
            Feed::Role(Role::Uv) => stream(vertices().map(|Vertex { uv, .. }| match v {
                Direction::Up => [uv.x, uv.y],
                Direction::Down => [uv.x, 1.0 - uv.y],
            })),
            Feed::Role(Role::Colour) if vertices().all(|vertex| vertex.colour == Vec4::ONE) => {
                Stream::Constant(tint.into())
            }
            Feed::Role(Role::Colour) => {
                stream(vertices().map(|vertex| (vertex.colour * Vec4::from(tint)).to_array()))
            }
        });
        let mut streams = Vec::from_iter(streams);
        for (at, own) in &self.streams {
            streams[*at] = own.clone();
        }
        Mesh {
            topology: self.topology,
            vertex_count: self.vertices.len() as u32,
            streams,
            indices: self.indices.clone(),
        }
    }
}
