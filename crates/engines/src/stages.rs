//! A shader's texts.

use shadewright_source::{Kind, SourceFile};

use crate::dialect::love;
use crate::outline::{Outline, may_mention};

/// A shader's texts, each named by its path. The engine's own stands in for one that is missing.
#[derive(Clone, Debug, Default)]
pub struct Stages {
    /// The vertex stage.
    pub vertex: Option<SourceFile>,
    /// The fragment stage. It may hold both stages, as a LÖVE shader can.
    pub fragment: Option<SourceFile>,
    /// Read before the fragment stage, as Shadertoy's Common tab is.
    pub common: Option<SourceFile>,
    /// What the game's code says of the lines that come before them.
    pub prefix: Prefix,
}

/// The choices by which a material decides what its engine puts ahead of its stages. One that the
/// game's code does not show is taken to suit the texts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Prefix {
    /// Whether the engine declares nothing.
    pub is_raw: Option<bool>,
    /// Whether the texts are in GLSL ES 3.00, with outputs of their own.
    pub is_glsl3: Option<bool>,
    /// Whether vertices have colours.
    pub has_colours: Option<bool>,
}

impl Prefix {
    /// That of a material which asks for nothing.
    pub const USUAL: Self = Self {
        is_raw: Some(false),
        is_glsl3: Some(false),
        has_colours: None,
    };
}

impl Stages {
    /// With no common text.
    pub fn pair(vertex: Option<SourceFile>, fragment: Option<SourceFile>) -> Self {
        Self {
            vertex,
            fragment,
            ..Self::default()
        }
    }

    /// Whether it has a function for an engine to call, as a file that is only included has not.
    pub fn has_entry_point(&self) -> bool {
        let outline = Outline::of(self.texts().map(SourceFile::code));
        let mut others = ["main", "mainImage", "mainUv", "mainSupport"].into_iter();
        // Godot takes any `.gdshader` for a shader, and refuses one that names no type.
        self.texts().any(|text| text.name().ends_with(".gdshader"))
            || love::has_entry_point(&outline)
            || outline.defines("effect") && outline.mentions("Image")
            || outline.mentions("shader_type")
            || others.any(|name| outline.defines(name))
    }

    /// Whether it is a compute, geometry or tessellation stage.
    pub fn is_other_stage(&self) -> bool {
        const SIGNS: &str = "local_size_x EmitVertex gl_InvocationID gl_TessCoord";
        let texts = self.texts().map(SourceFile::code);
        Outline::of(texts.filter(|it| may_mention(it, SIGNS))).mentions_any(SIGNS)
    }

    /// Whether any text's file is of that kind.
    pub(crate) fn has_kind(&self, kind: Kind) -> bool {
        self.texts().any(|it| Kind::of(it.name().as_ref()) == kind)
    }

    /// Each text that there is.
    pub fn texts(&self) -> impl Iterator<Item = &SourceFile> {
        [&self.vertex, &self.common, &self.fragment]
            .into_iter()
            .flatten()
    }
}
