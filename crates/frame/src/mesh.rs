//! Vertices and how they join.

/// What a run of indices draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topology {
    /// A triangle for every three.
    Triangles,
    /// A line one pixel wide for every two.
    Lines,
    /// A square of `gl_PointSize` pixels for each.
    Points,
}

/// Where one attribute's values come from.
///
/// A component that a stream lacks reads as 0, or as 1 if it is the fourth.
#[derive(Clone, Debug, PartialEq)]
pub enum Stream {
    /// The same components for every vertex.
    Constant(Vec<f32>),
    /// `components` floats for each vertex in turn.
    PerVertex {
        /// How many floats a vertex has; at least 1.
        components: u8,
        /// The floats.
        values: Vec<f32>,
    },
}

/// Geometry, laid out for one shader.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    /// What the indices draw.
    pub topology: Topology,
    /// How many vertices the streams describe.
    pub vertex_count: u32,
    /// One for each of the shader's attributes, in its order.
    pub streams: Vec<Stream>,
    /// Vertices to join, in drawing order. Each is below `vertex_count`.
    pub indices: Vec<u32>,
}
