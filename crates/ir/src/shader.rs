//! A linked pair of stages, and what a host must feed it.

use shadewright_source::Span;

use crate::Program;

/// A vertex and a fragment stage that share uniforms, textures and varyings.
#[derive(Clone, Debug, Default)]
pub struct Shader {
    /// Runs for each vertex.
    pub vertex: Program,
    /// Runs for each fragment.
    pub fragment: Program,
    /// Every uniform that either stage declares, used or not, in the order of declaration.
    pub uniforms: Vec<Uniform>,
    /// How many words the uniforms take in all.
    pub uniform_words: u32,
    /// Every sampler that either stage declares; a draw binds one texture for each.
    pub samplers: Vec<Sampler>,
    /// Every attribute that the vertex stage declares.
    pub attributes: Vec<Attribute>,
    /// One for each word that passes from the vertex to the fragment stage.
    pub varyings: Vec<Interpolation>,
}

/// The type of a uniform's or an attribute's components.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Component {
    /// Stored as the integer 0 or 1.
    Bool,
    /// `int`.
    Int,
    /// `uint`.
    Uint,
    /// `float`.
    Float,
}

/// A scalar, vector or matrix type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// What it is made of.
    pub component: Component,
    /// 1 for a scalar.
    pub rows: u8,
    /// 1 for a scalar or a vector.
    pub columns: u8,
}

impl Shape {
    /// How many words one value takes.
    pub fn words(self) -> u32 {
        u32::from(self.rows) * u32::from(self.columns)
    }
}

/// A uniform of a basic type, or an array of one. Structs and blocks are listed member by member,
/// as OpenGL lists them.
#[derive(Clone, Debug)]
pub struct Uniform {
    /// Such as `time`, `palette` or `lamps[2].tint`.
    pub name: String,
    /// The type of one element.
    pub shape: Shape,
    /// The number of elements, for an array.
    pub array_len: Option<u32>,
    /// Its first word. Elements follow with no padding, matrices column by column.
    pub offset: u32,
    /// The words of its initialiser.
    pub initial: Option<Vec<u32>>,
    /// Whether the code of either stage mentions it.
    pub used: bool,
    /// Its name in its declaration.
    pub span: Span,
}

impl Uniform {
    /// Where its words are among those of all the uniforms.
    pub fn words(&self) -> std::ops::Range<usize> {
        let count = self.shape.words() * self.array_len.unwrap_or(1);
        self.offset as usize..(self.offset + count) as usize
    }
}

/// The shape of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// One picture.
    D2,
    /// A stack of pictures, filtered between them.
    D3,
    /// Six square faces: +x, -x, +y, -y, +z, -z.
    Cube,
    /// A stack of pictures, not filtered between them.
    Array,
}

/// A sampler uniform. Arrays and structs of samplers are listed one by one.
#[derive(Clone, Debug)]
pub struct Sampler {
    /// Such as `iChannel0` or `layers[1]`.
    pub name: String,
    /// The shape of texture that it reads.
    pub dimension: Dimension,
    /// Whether the code of either stage mentions it.
    pub used: bool,
    /// Its name in its declaration.
    pub span: Span,
}

/// An input of the vertex stage.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// Its name; `gl_Vertex` and its like are attributes too.
    pub name: String,
    /// Its type.
    pub shape: Shape,
    /// Whether the code mentions it.
    pub used: bool,
    /// Its name in its declaration.
    pub span: Span,
}

/// How a varying gets from the corners to a fragment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Interpolation {
    /// Corrected for perspective.
    Smooth,
    /// Linear on the screen.
    NoPerspective,
    /// The last corner's bits.
    Flat,
}
