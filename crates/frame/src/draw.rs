//! One mesh under one shader.

use std::sync::Arc;

use shadewright_ir::Shader;

use crate::{Blend, Mesh, Texture};

/// The way that a coordinate grows on the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// From the bottom row to the top.
    Up,
    /// From the top row to the bottom.
    Down,
}

/// Which way is up for a draw. Clip z always runs from -1 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Axes {
    /// `gl_Position.y`.
    pub clip_y: Direction,
    /// `gl_FragCoord.y`, and with it `dFdy`. `gl_PointCoord.y` runs the other way.
    pub frag_coord_y: Direction,
}

impl Axes {
    /// OpenGL's, as seen in a window.
    pub const OPENGL: Self = Self {
        clip_y: Direction::Up,
        frag_coord_y: Direction::Up,
    };
}

/// Which triangles are left out. The front is the side that looks anticlockwise in the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cull {
    /// All are drawn.
    None,
    /// Those seen from behind.
    Back,
    /// Those seen from the front.
    Front,
}

/// When a fragment's depth passes, against the depth already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compare {
    /// When it is nearer.
    Less,
    /// When it is no farther.
    LessEqual,
    /// Whatever it is.
    Always,
}

/// How a draw uses the pass's depth buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DepthTest {
    /// When a fragment is kept.
    pub compare: Compare,
    /// Whether a kept fragment's depth is stored.
    pub write: bool,
}

/// One mesh drawn with one shader. Sprites that share a shader and a texture belong in one mesh.
#[derive(Clone, Debug)]
pub struct Draw {
    /// A back end keeps its compiled code for as long as the same `Arc` is drawn with.
    pub shader: Arc<Shader>,
    /// The geometry.
    pub mesh: Arc<Mesh>,
    /// [`Shader::uniform_words`] words.
    pub uniforms: Vec<u32>,
    /// One for each of [`Shader::samplers`].
    pub textures: Vec<Texture>,
    /// Which way is up.
    pub axes: Axes,
    /// Applies to every target.
    pub blend: Blend,
    /// `None` neither reads nor writes depth.
    pub depth: Option<DepthTest>,
    /// Which triangles are left out.
    pub cull: Cull,
}
