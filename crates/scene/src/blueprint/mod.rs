//! A scene as plain data, whatever it was opened from, for writing it out in another form.

mod describe;

use std::sync::Arc;

use shadewright_engines::{Compiled, Role};
use shadewright_frame::{Blend, Cull, DepthTest, Format, Image, Sampling, Size};
use shadewright_glsl::tree::Shape;

pub use crate::model::Fit;
use crate::{Alpha, Control, Origin};

/// Some of a [`Formula`]'s numbers.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// One number.
    Number(f64),
    /// An expression of the scene's, and how many numbers it gives.
    Glsl(String, usize),
}

/// Numbers, end to end.
pub type Formula = Vec<Part>;

/// All that a scene draws.
#[derive(Clone, Debug)]
pub struct Blueprint {
    /// What it shows.
    pub about: Option<String>,
    /// The picture's size.
    pub size: Size,
    /// Seconds of animation.
    pub duration: Option<f32>,
    /// What becomes of the picture's alpha.
    pub alpha: Alpha,
    /// Where the pointer is until it is moved, if that is not the middle.
    pub mouse: Option<Formula>,
    /// GLSL functions that expressions call.
    pub functions: Option<String>,
    /// Its controls.
    pub controls: Vec<Control>,
    /// Its named expressions. Each may use those before it.
    pub values: Vec<Value>,
    /// In the order that they are drawn. The screen is among them.
    pub surfaces: Vec<Surface>,
    /// Its lights.
    pub lights: Vec<Light>,
}

/// A named expression or list.
#[derive(Clone, Debug)]
pub struct Value {
    /// Its name.
    pub name: String,
    /// The type of one element.
    pub shape: Shape,
    /// How many elements there are, for an array.
    pub length: Option<u32>,
    /// Its numbers.
    pub formula: Formula,
}

/// A picture that is drawn, and what is drawn on it.
#[derive(Clone, Debug)]
pub struct Surface {
    /// `None` is the screen.
    pub name: Option<String>,
    /// `None` is the picture's.
    pub size: Option<Formula>,
    /// How it stores a channel.
    pub format: Format,
    /// `None` keeps the last frame.
    pub clear: Option<Formula>,
    /// In order.
    pub draws: Vec<Draw>,
}

/// Copies of one thing under one shader.
#[derive(Clone, Debug)]
pub struct Draw {
    /// The lines of the comment above it.
    pub comment: Vec<String>,
    /// `None` is the engine's own.
    pub shader: Option<Arc<Compiled>>,
    /// What each of the shader's attributes is fed.
    pub roles: Vec<Option<Role>>,
    /// The uniforms that the shader reads, those that the engine sets too.
    pub settings: Vec<Setting>,
    /// The picture that is drawn; `None` is white.
    pub picture: Option<Picture>,
    /// What the other samplers read.
    pub textures: Vec<(String, Picture)>,
    /// What is drawn.
    pub figure: Figure,
    /// Four numbers.
    pub tint: Formula,
    /// How many copies there are.
    pub count: Formula,
    /// Whether a copy is drawn.
    pub when: Formula,
    /// How it is blended.
    pub blend: Blend,
}

/// What a uniform is set to.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// As `--set` calls it.
    pub name: String,
    /// The type of one element.
    pub shape: Shape,
    /// How many elements there are, for an array.
    pub length: Option<u32>,
    /// Its numbers; an array's may stop early.
    pub formula: Formula,
    /// Its numbers for the first copy at the start.
    pub numbers: Vec<f64>,
    /// Where they came from.
    pub origin: Origin,
    /// The ends of its slider.
    pub range: Option<[f64; 2]>,
    /// What its formula takes for granted, where a scene has no name for something.
    pub assumption: Option<&'static str>,
}

/// What a sampler reads, and how.
#[derive(Clone, Debug)]
pub struct Picture {
    /// Where its texels are.
    pub texels: Texels,
    /// How they are read.
    pub sampling: Sampling,
}

/// Where a picture's texels are.
#[derive(Clone, Debug)]
pub enum Texels {
    /// What it is called, and one image or else the layers of a stack or a cube.
    Images(String, Vec<Arc<Image>>),
    /// The name of a surface, and whether it is read as the last frame left it.
    Surface(String, bool),
}

/// What a draw draws.
#[derive(Clone, Debug)]
pub enum Figure {
    /// The whole surface.
    Cover,
    /// Something in a 2D world.
    Flat(Box<Flat>),
    /// A mesh.
    Solid(Box<Solid>),
}

/// The keys of a scene file's draw, of the same names.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "docs/scenes.md describes each")]
pub struct Placement {
    pub position: Formula,
    pub origin: Formula,
    pub rotation: Formula,
    pub scale: Formula,
}

/// Something in a 2D world.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "docs/scenes.md describes each")]
pub struct Flat {
    pub shape: FlatShape,
    pub placement: Placement,
    pub anchor: Formula,
    /// The width of the pen that draws a shape's edge; `None` fills it.
    pub pen: Option<Formula>,
    pub camera: Option<FlatCamera>,
}

/// The kinds of 2D things.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "docs/scenes.md describes each")]
pub enum FlatShape {
    Sprite {
        region: Option<Formula>,
        size: Option<Formula>,
    },
    Tiles {
        tile: Size,
        /// Rows of numbers, with -1 where there is no tile.
        map: Vec<Vec<i64>>,
    },
    Rectangle(Formula),
    Ellipse {
        radii: Formula,
        segments: Option<Formula>,
    },
    Points {
        points: Formula,
        corners: Option<Formula>,
        closed: bool,
    },
}

/// A view of a 2D world.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "docs/scenes.md describes each")]
pub struct FlatCamera {
    pub view: Option<Formula>,
    pub fit: Fit,
    pub centre: Option<Formula>,
    pub zoom: Formula,
    pub rotation: Formula,
}

/// A mesh in a 3D world.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "docs/scenes.md describes each")]
pub struct Solid {
    pub mesh: Mesh,
    pub placement: Placement,
    pub camera: SolidCamera,
    pub depth: Option<DepthTest>,
    pub cull: Cull,
}

/// The shape of a [`Solid`].
#[derive(Clone, Debug, PartialEq)]
pub enum Mesh {
    /// A built-in mesh's name.
    BuiltIn(&'static str),
    /// The text of an OBJ file.
    Obj(Arc<str>),
    /// A cloud of points, which no scene file can describe.
    Points,
}

/// A view of a 3D world.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "docs/scenes.md describes each")]
pub struct SolidCamera {
    pub eye: Formula,
    pub target: Formula,
    pub up: Formula,
    pub fov: Formula,
    pub height: Option<Formula>,
    pub near: Formula,
    pub far: Formula,
}

/// A source of light.
#[derive(Clone, Debug)]
pub struct Light {
    /// `ambient`, `directional` or `point`.
    pub kind: &'static str,
    /// Three numbers.
    pub colour: Formula,
    /// Its other keys in a scene file.
    pub keys: Vec<(&'static str, Formula)>,
}
