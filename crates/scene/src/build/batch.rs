//! Gathering a pass's geometry into as few draws as its order allows.

use std::sync::Arc;

use glam::Vec2;
use shadewright_engines::Role;
use shadewright_frame::{
    self as frame, Axes, Cull, Mesh, Stream, Texture, TextureSource, Topology,
};
use shadewright_source::Diagnostic;

use crate::model::{Draw, Feed};

/// The most that the vertices and uniforms made for one frame may take.
const FRAME_BYTES: usize = 768 << 20;

/// What a shader is fed, apart from its vertices.
pub(crate) struct State {
    pub uniforms: Vec<u32>,
    pub textures: Vec<Texture>,
    pub axes: Axes,
}

impl State {
    fn same_as(&self, other: &Self) -> bool {
        let same_texture = |(a, b): (&Texture, &Texture)| {
            a.sampling == b.sampling
                && match (&a.source, &b.source) {
                    (TextureSource::Image(a), TextureSource::Image(b)) => Arc::ptr_eq(a, b),
                    (TextureSource::Layers(a), TextureSource::Layers(b)) => Arc::ptr_eq(a, b),
                    (TextureSource::Surface(a), TextureSource::Surface(b)) => a == b,
                    _ => false,
                }
        };
        self.uniforms == other.uniforms
            && self.textures.iter().zip(&other.textures).all(same_texture)
    }
}

/// 2D triangles.
#[derive(Default)]
pub(super) struct Triangles {
    positions: Vec<[f32; 2]>,
    uvs: Vec<[f32; 2]>,
    colours: Vec<[f32; 4]>,
    indices: Vec<u32>,
    /// How the engine of the batch cuts a quad.
    quad: [u32; 6],
}

impl Triangles {
    /// Corners go top left, bottom left, top right, bottom right.
    #[inline]
    pub fn add_quad(&mut self, corners: [Vec2; 4], [first, last]: [Vec2; 2], colour: [f32; 4]) {
        let base = self.positions.len() as u32;
        self.positions.extend_from_slice(&corners.map(Into::into));
        self.uvs.extend_from_slice(&[
            [first.x, first.y],
            [first.x, last.y],
            [last.x, first.y],
            [last.x, last.y],
        ]);
        self.colours.extend_from_slice(&[colour; 4]);
        self.indices
            .extend_from_slice(&self.quad.map(|corner| base + corner));
    }

    /// Triangles with no texture coordinates, whose indices count from their own first point.
    pub fn add(&mut self, points: impl Iterator<Item = Vec2>, indices: &[u32], colour: [f32; 4]) {
        let base = self.positions.len() as u32;
        self.positions.extend(points.map(<[f32; 2]>::from));
        self.uvs.resize(self.positions.len(), [0.0; 2]);
        self.colours.resize(self.positions.len(), colour);
        self.indices
            .extend(indices.iter().map(|index| base + index));
    }

    fn bytes(&self) -> usize {
        self.positions.len() * 32 + self.indices.len() * 4
    }

    fn lay_out(self, feeds: &[Feed]) -> Mesh {
        let vertex_count = self.positions.len() as u32;
        let per_vertex = |components, values| Stream::PerVertex { components, values };
        let colours = match self.colours.first() {
            Some(first) if self.colours.iter().all(|colour| colour == first) => {
                Stream::Constant(first.to_vec())
            }
            _ => per_vertex(4, self.colours.into_flattened()),
        };
        let mut made = [
            (
                Role::Position,
                per_vertex(2, self.positions.into_flattened()),
            ),
            (Role::Uv, per_vertex(2, self.uvs.into_flattened())),
            (Role::Colour, colours),
            (Role::Normal, Stream::Constant(vec![0.0, 0.0, 1.0])),
            (Role::Tangent, Stream::Constant(vec![1.0, 0.0, 0.0])),
        ];
        let streams = feeds.iter().enumerate().map(|(at, feed)| match feed {
            Feed::Constant(values) => Stream::Constant(values.clone()),
            Feed::Role(role) => match made.iter_mut().find(|(other, _)| other == role) {
                Some((_, stream)) if feeds[at + 1..].contains(feed) => stream.clone(),
                Some((_, stream)) => std::mem::replace(stream, Stream::Constant(Vec::new())),
                None => Stream::Constant(vec![1.0; 4]),
            },
        });
        Mesh {
            topology: Topology::Triangles,
            vertex_count,
            streams: streams.collect(),
            indices: self.indices,
        }
    }
}

/// The draws of the pass that is being built.
#[derive(Default)]
pub(super) struct Batches<'a> {
    done: Vec<frame::Draw>,
    open: Option<(&'a Draw, State)>,
    /// What the open batch holds.
    pub triangles: Triangles,
    /// Bytes so far, in all passes.
    spent: usize,
}

impl<'a> Batches<'a> {
    /// Makes `triangles` those of this draw and state, going on with the last batch if it can.
    pub fn open(&mut self, draw: &'a Draw, state: State) {
        let continues = self.open.as_ref().is_some_and(|(last, last_state)| {
            Arc::ptr_eq(&last.material.shader, &draw.material.shader)
                && last.blend == draw.blend
                && last_state.same_as(&state)
        });
        if !continues {
            self.close();
            self.triangles.quad = draw.material.compiled.engine.conventions().quad;
            self.open = Some((draw, state));
        }
    }

    fn close(&mut self) {
        let triangles = std::mem::take(&mut self.triangles);
        if let Some((draw, state)) = self.open.take().filter(|_| !triangles.indices.is_empty()) {
            self.spent += triangles.bytes();
            self.push(
                draw,
                state,
                Arc::new(triangles.lay_out(&draw.material.attributes)),
                Cull::None,
            );
        }
    }

    pub fn add_mesh(&mut self, draw: &Draw, state: State, mesh: Arc<Mesh>, mirrored: bool) {
        self.close();
        let cull = match (draw.cull, mirrored) {
            (Cull::Back, true) => Cull::Front,
            (Cull::Front, true) => Cull::Back,
            (cull, _) => cull,
        };
        self.push(draw, state, mesh, cull);
    }

    fn push(&mut self, draw: &Draw, state: State, mesh: Arc<Mesh>, cull: Cull) {
        const OVERHEAD: usize = 512;
        self.spent += state.uniforms.len() * 4 + OVERHEAD;
        let shader = draw.material.shader.clone();
        self.done.push(frame::Draw {
            shader,
            mesh,
            uniforms: state.uniforms,
            textures: state.textures,
            axes: state.axes,
            blend: draw.blend,
            depth: draw.depth,
            cull,
        });
    }

    /// Counts a mesh that was made for this frame.
    pub fn spend_on(&mut self, mesh: &Mesh) {
        self.spent +=
            (mesh.vertex_count as usize * mesh.streams.len() * 3 + mesh.indices.len()) * 4;
    }

    #[inline]
    pub fn check_budget(&self, draw: &Draw) -> Result<(), Diagnostic> {
        if self.spent + self.triangles.bytes() <= FRAME_BYTES {
            return Ok(());
        }
        let message = format!(
            "one frame's vertices and uniforms take more than the limit of {} MiB",
            FRAME_BYTES >> 20
        );
        Err(draw
            .count
            .past_limit(message)
            .hint("lower the `count` of a draw"))
    }

    /// Ends the pass.
    pub fn take(&mut self) -> Vec<frame::Draw> {
        self.close();
        std::mem::take(&mut self.done)
    }
}
