//! What a [`Code`](crate::Code) carries, so that nothing has to read a message.

/// What a version of GLSL lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Feature {
    /// As in `float[](1.0, 2.0)`.
    ArrayConstructor,
    /// `sampler2DArray`.
    ArraySampler,
    /// `switch`.
    Switch,
    /// `%`, a shift or an operator on bits.
    IntegerOperator,
    /// A built-in function that takes no sampler, or one form of it.
    Function,
    /// Anything else.
    Other,
}

/// An extension that some name needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "`name` says which each is")]
pub enum Extension {
    Derivatives,
    DrawBuffers,
    FragDepth,
    ShadowSamplers,
    Texture3D,
    TextureArray,
    TextureLod,
    DesktopTextureLod,
}

impl Extension {
    /// As `#extension` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Derivatives => "GL_OES_standard_derivatives",
            Self::DrawBuffers => "GL_EXT_draw_buffers",
            Self::FragDepth => "GL_EXT_frag_depth",
            Self::ShadowSamplers => "GL_EXT_shadow_samplers",
            Self::Texture3D => "GL_OES_texture_3D",
            Self::TextureArray => "GL_EXT_texture_array",
            Self::TextureLod => "GL_EXT_shader_texture_lod",
            Self::DesktopTextureLod => "GL_ARB_shader_texture_lod",
        }
    }
}

/// Which two things disagree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Between {
    /// The vertex stage and the fragment stage.
    Stages,
    /// Two declarations of one function.
    Declarations,
}

/// A directive that GLSL does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Directive {
    /// `#region` or `#endregion`, which some editors fold.
    Region,
    /// Any other.
    Other,
}

/// How an unknown name compares with the known ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spelling {
    /// It is near to one, which a hint offers.
    Close,
    /// It is near to none.
    Unlike,
}

/// Why a shader cannot be drawn here, although its engine's verdict on it is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Undrawn {
    /// No shader of its kind can.
    Kind,
    /// It uses something that only the engine has.
    Feature,
}
