//! What a 3D game draws a material on, and the camera, lights and buffers around that.

use shadewright_frame::{Cull, DepthTest, Size, Topology};

use crate::{Number, Place, Shader, Texture};

/// What a game says of the space that a material is drawn in. Its y runs up.
#[derive(Clone, Debug)]
pub struct World {
    /// Those that have the material. With none, it is drawn as a bare shader is.
    pub meshes: Vec<Mesh>,
    /// `None` is one that shows the meshes.
    pub camera: Option<Camera>,
    /// `None` is a bare shader's.
    pub lights: Option<Vec<Light>>,
    /// Which faces are left out.
    pub cull: Cull,
    /// `None` draws over everything.
    pub depth: Option<DepthTest>,
}

/// A shape, in its place.
#[derive(Clone, Debug)]
pub struct Mesh {
    /// Where its vertices come from.
    pub shape: Shape,
    /// What they are joined into.
    pub topology: Topology,
    /// What is done to the vertices themselves, in order.
    pub reshaping: Vec<Pose>,
    /// The game's own, over those of the shape.
    pub attributes: Vec<Attribute>,
    /// Its own, and then each of its parents'.
    pub poses: Vec<Pose>,
    /// The line that makes it.
    pub place: Place,
}

/// Where a mesh's vertices come from.
#[derive(Clone, Debug)]
pub enum Shape {
    /// A quad over the whole picture.
    Screen,
    /// One of the engine's, from arguments that may follow the picture's size. The function
    /// gives nothing for one that is too large.
    Made(fn(&[f64]) -> Option<Vertices>, Vec<Number>),
    /// The game's attributes are all of it, in the order of these indices.
    Listed(Vec<u32>),
    /// A model's file.
    Model(Model),
    /// Only the running game has them.
    Unknown,
}

/// A model's file, or a part of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// The file.
    pub path: std::path::PathBuf,
    /// The node that is meant, with all below it.
    pub node: Option<String>,
    /// Whether its nodes put their meshes in place.
    pub is_placed: bool,
}

/// The pictures of a model's material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are glTF's")]
pub enum Map {
    BaseColour,
    Normal,
    Emissive,
    Occlusion,
    MetallicRoughness,
}

/// Triangles that run anticlockwise.
#[derive(Clone, Debug, Default)]
pub struct Vertices {
    /// The position, normal and UV of each.
    pub all: Vec<([f64; 3], [f64; 3], [f64; 2])>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

/// Numbers that a game gives each vertex.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// As the shader calls it.
    pub name: String,
    /// How many each vertex has.
    pub width: usize,
    /// `None` if only the running game has them.
    pub numbers: Option<Vec<f32>>,
    /// The line that gives it.
    pub place: Place,
}

/// A thing's place in its parent.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Pose {
    pub position: [Number; 3],
    /// In degrees: about z, then y, then x.
    pub rotation: [Number; 3],
    pub scale: [Number; 3],
}

impl Default for Pose {
    fn default() -> Self {
        let all = |number| [number; 3].map(Number::Known);
        Self {
            position: all(0.0),
            rotation: all(0.0),
            scale: all(1.0),
        }
    }
}

/// A view of the world.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "they are a scene's keys")]
pub struct Camera {
    pub eye: [Number; 3],
    pub target: [Number; 3],
    pub up: [Number; 3],
    pub fov: Number,
    pub height: Option<Number>,
    pub near: Number,
    pub far: Number,
    pub place: Place,
}

/// A source of light.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "they are a scene's keys")]
pub struct Light {
    pub kind: LightKind,
    pub colour: [f64; 3],
    pub intensity: Number,
    pub position: [Number; 3],
    pub range: Number,
    pub decay: Option<Number>,
}

/// How a light shines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum LightKind {
    Ambient,
    Directional,
    Point,
}

/// A picture of floats that a shader works out in each frame, from the last frame's buffers.
#[derive(Clone, Debug)]
pub struct Buffer {
    /// What the game calls it.
    pub name: String,
    /// What works it out.
    pub shader: Shader,
    /// In texels.
    pub size: Size,
    /// What it holds before the first frame.
    pub start: Texture,
}

impl LightKind {
    /// What a scene calls it.
    pub fn name(self) -> &'static str {
        ["ambient", "directional", "point"][self as usize]
    }
}

/// A stand-in for a number that a game picks at random: from 0 to 1, and the same in every run.
pub fn noise(index: u32) -> f32 {
    let bits = index.wrapping_add(0x9e37_79b9);
    let bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    let bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    ((bits ^ (bits >> 16)) >> 8) as f32 / (1 << 24) as f32
}
