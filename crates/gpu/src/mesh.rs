//! A mesh in the layout that a vertex stage reads.

use shadewright_frame::{Mesh, RenderError, Stream, Topology};
use wgpu::BufferUsages;

use crate::device::{Device, beyond};

/// What a shader needs of a mesh.
#[derive(PartialEq, Eq, Hash)]
pub struct Layout {
    /// The attributes and components that follow each vertex's index.
    pub attributes: Vec<(u32, u8)>,
    pub has_flat_varyings: bool,
}

#[derive(Clone)]
pub struct Geometry {
    /// The vertices, then the indices.
    buffer: wgpu::Buffer,
    /// In bytes. Points have none: their vertices are in drawing order.
    indices_start: Option<u64>,
    count: u32,
}

/// How many of a mesh's indices make whole primitives.
pub fn index_count(mesh: &Mesh) -> usize {
    mesh.indices.len() - mesh.indices.len() % corners(mesh.topology)
}

fn corners(topology: Topology) -> usize {
    match topology {
        Topology::Triangles => 3,
        Topology::Lines => 2,
        Topology::Points => 1,
    }
}

impl Geometry {
    pub fn new(device: &Device, mesh: &Mesh, layout: &Layout) -> Result<Self, RenderError> {
        let indices = &mesh.indices[..index_count(mesh)];
        let mut words = Vec::new();
        let mut add_vertex = |vertex: u32| {
            words.push(vertex);
            words.extend(layout.attributes.iter().map(|&(index, component)| {
                attribute(&mesh.streams[index as usize], vertex, component.into()).to_bits()
            }));
            words.resize(words.len().next_multiple_of(4), 0);
        };
        let indices_start = if mesh.topology == Topology::Points {
            indices.iter().copied().for_each(add_vertex);
            None
        } else {
            (0..mesh.vertex_count).for_each(&mut add_vertex);
            let start = words.len();
            words.extend(indices);
            // A flat varying comes from the last corner in OpenGL, and from the first here.
            if layout.has_flat_varyings {
                let primitives = words[start..].chunks_exact_mut(corners(mesh.topology));
                primitives.for_each(|primitive| primitive.rotate_right(1));
            }
            Some(4 * start as u64)
        };
        if 4 * words.len() as u64 > device.limits.max_buffer_size {
            return Err(beyond(format_args!(
                "a mesh of {} vertices is too large for this GPU",
                mesh.vertex_count
            )));
        }
        Ok(Self {
            buffer: device.buffer(BufferUsages::VERTEX | BufferUsages::INDEX, &words),
            indices_start,
            count: indices.len() as u32,
        })
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_vertex_buffer(0, self.buffer.slice(..));
        match self.indices_start {
            None => pass.draw(0..4, 0..self.count),
            Some(start) => {
                pass.set_index_buffer(self.buffer.slice(start..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..self.count, 0, 0..1);
            }
        }
    }
}

fn attribute(stream: &Stream, vertex: u32, component: usize) -> f32 {
    let components = match stream {
        Stream::Constant(values) => &values[..],
        Stream::PerVertex { components, values } => {
            let count = usize::from(*components);
            &values[vertex as usize * count..][..count]
        }
    };
    let missing = if component == 3 { 1.0 } else { 0.0 };
    components.get(component).copied().unwrap_or(missing)
}
