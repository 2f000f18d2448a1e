//! What a text in Godot's grammar says that GLSL has no words for.

use shadewright_source::Span;

use super::VariableId;

/// Empty for GLSL.
#[derive(Clone, Debug, Default)]
pub struct Annotations {
    /// The names after `render_mode`, in the order written.
    pub render_modes: Vec<String>,
    /// The uniforms that have hints.
    pub hints: Vec<(VariableId, Hints)>,
    /// The `group_uniforms` heading of each uniform that is under one, as `group` or `group.subgroup`.
    pub groups: Vec<(VariableId, String)>,
    /// Each `shader_type`, `render_mode` and `group_uniforms` statement, and each `global` or
    /// `instance` before a `uniform`.
    pub statements: Vec<Span>,
    /// The functions that are not in the tree because this stage does not run them.
    pub left_out: Vec<Span>,
}

/// What follows the `:` in a uniform's declaration.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hints {
    /// From the `:` to the last hint.
    pub span: Span,
    /// Whether it holds a colour.
    pub is_colour: bool,
    /// The ends of its slider.
    pub range: Option<[f64; 2]>,
    /// How far its slider moves at a time.
    pub step: Option<f64>,
    /// The names of an `int`'s values.
    pub choices: Vec<(String, i32)>,
    /// Whether a sampler reads what has been drawn so far.
    pub is_screen: bool,
    /// Whether a sampler reads a normal map.
    pub is_normal_map: bool,
    /// What a sampler reads when it is given no picture.
    pub unbound: Option<[u8; 4]>,
    /// Whether a sampler mixes neighbouring texels.
    pub is_linear: Option<bool>,
    /// Whether a sampler uses mipmaps.
    pub has_mipmaps: bool,
    /// Whether a sampler's picture repeats.
    pub repeats: Option<bool>,
}

impl Hints {
    pub(crate) fn new(span: Span) -> Self {
        Self {
            span,
            is_colour: false,
            range: None,
            step: None,
            choices: Vec::new(),
            is_screen: false,
            is_normal_map: false,
            unbound: None,
            is_linear: None,
            has_mipmaps: false,
            repeats: None,
        }
    }
}
