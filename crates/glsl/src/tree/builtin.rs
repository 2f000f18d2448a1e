//! Built-in variables, and the functions that take a sampler.

use super::ExprId;

/// A call of `texture`, `texelFetch`, `textureSize` or one of their variants.
#[derive(Clone, Copy, Debug)]
pub struct TextureCall {
    /// What it asks for.
    pub op: TextureOp,
    /// An expression of a sampler type.
    pub sampler: ExprId,
    /// The coordinates, then any layer. A shadow sampler's reference comes next, but never before
    /// the third component. `None` for [`TextureOp::Size`].
    pub coordinate: Option<ExprId>,
    /// Which mipmap level is read.
    pub level: Level,
    /// Whole texels to move by.
    pub offset: Option<ExprId>,
}

/// What a [`TextureCall`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureOp {
    /// A filtered read.
    Sample,
    /// A filtered read, with the coordinate first divided by its last component.
    SampleProjected,
    /// One texel, by integer coordinates.
    Fetch,
    /// The size of a level.
    Size,
}

/// How a [`TextureCall`] picks a mipmap level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// From derivatives when a fragment stage samples; otherwise level 0.
    Implicit,
    /// As `Implicit`, plus a float.
    Bias(ExprId),
    /// A float when sampling; an `int` for `Fetch` and `Size`.
    Explicit(ExprId),
    /// From the given derivatives in x and y.
    Gradient(ExprId, ExprId),
}

impl TextureCall {
    /// Its arguments, in the order of the text.
    pub fn operands(&self) -> impl Iterator<Item = ExprId> + use<> {
        let (first, second, bias) = match self.level {
            Level::Implicit => (None, None, None),
            Level::Bias(bias) => (None, None, Some(bias)),
            Level::Explicit(level) => (Some(level), None, None),
            Level::Gradient(x, y) => (Some(x), Some(y), None),
        };
        [
            Some(self.sampler),
            self.coordinate,
            first,
            second,
            self.offset,
            bias,
        ]
        .into_iter()
        .flatten()
    }
}

/// A variable that the pipeline itself fills or reads.
///
/// The other `gl_` names need nothing special: `gl_Vertex`, `gl_TexCoord` and `gl_ModelViewMatrix`
/// are ordinary inputs, outputs and uniforms of those names. A fragment stage's `gl_Color` is the
/// input `gl_FrontColor`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the GLSL variables of the same names")]
pub enum BuiltinVariable {
    Position,
    PointSize,
    VertexId,
    InstanceId,
    FragCoord,
    FrontFacing,
    PointCoord,
    FragColor,
    /// An array of [`DRAW_BUFFERS`](crate::limits::DRAW_BUFFERS) colours.
    FragData,
    FragDepth,
}
