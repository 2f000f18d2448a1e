//! The words of Godot's language, and what it refuses.

use shadewright_glsl::grammar::Construct::*;
use shadewright_glsl::grammar::{Construct, Grammar, Hint};

const RENDER_MODES: [&str; 10] = [
    "world_vertex_coords",
    "blend_mix",
    "blend_add",
    "blend_sub",
    "blend_mul",
    "blend_premul_alpha",
    "blend_disabled",
    "unshaded",
    "light_only",
    "skip_vertex_transform",
];

const fn filter(linear: bool, mipmaps: bool) -> Hint {
    Hint::Filter { linear, mipmaps }
}

/// The names in Godot 4, and then in Godot 3.
#[rustfmt::skip]
const HINTS: &[([&str; 2], Hint)] = &[
    (["source_color", "hint_color hint_albedo"], Hint::Colour),
    (["hint_range", "hint_range"], Hint::Range),
    (["hint_enum", ""], Hint::Choices),
    (["hint_screen_texture", ""], Hint::Screen),
    (["hint_normal", "hint_normal"], Hint::NormalMap),
    (["hint_default_white", "hint_white"], Hint::Unbound([255; 4])),
    (["hint_default_black", "hint_black hint_black_albedo"], Hint::Unbound([0, 0, 0, 255])),
    (["hint_default_transparent", "hint_transparent"], Hint::Unbound([0; 4])),
    (["hint_anisotropy", "hint_aniso"], Hint::Unbound([255, 128, 0, 255])),
    (["filter_nearest", ""], filter(false, false)),
    (["filter_linear", ""], filter(true, false)),
    (["filter_nearest_mipmap filter_nearest_mipmap_anisotropic", ""], filter(false, true)),
    (["filter_linear_mipmap filter_linear_mipmap_anisotropic", ""], filter(true, true)),
    (["repeat_enable", ""], Hint::Repeat(true)),
    (["repeat_disable", ""], Hint::Repeat(false)),
    (["instance_index color_conversion_disabled no_editor no_storage hint_roughness_r hint_roughness_g \
      hint_roughness_b hint_roughness_a hint_roughness_gray hint_roughness_normal", ""], Hint::Nothing),
];

const LACKED_BY_BOTH: &[Construct] = &[
    BraceList,
    CommaOperator,
    DroppedComponents,
    GlobalVariable,
    GlslVariable,
    HiddenGlobal,
    LocalStruct,
    LogicalXor,
    LooseMatrix,
    MixedVector,
    NegatedMatrix,
    PrecisionStatement,
    Prototype,
    ReturnInStage,
    ScalarBits,
    SeveralNames,
    ShadowSampler,
    StructUniform,
    TexelOffset,
    UnevenMatrix,
    VoidParameter,
];

pub(super) const GODOT_4: Grammar = Grammar {
    title: "Godot 4",
    shader_type: "canvas_item",
    other_shader_types: &["spatial", "particles", "sky", "fog", "texture_blit"],
    render_modes: &RENDER_MODES,
    later_render_modes: &[],
    everywhere: &["TIME", "PI", "TAU", "E"],
    retired: &[(
        "SCREEN_TEXTURE",
        "declare `uniform sampler2D SCREEN_TEXTURE : hint_screen_texture, filter_linear_mipmap;`",
    )],
    hints: HINTS,
    hint_column: 0,
    keywords: &[
        "shader_type",
        "render_mode",
        "group_uniforms",
        "global",
        "instance",
        "instance_index",
    ],
    has_later_functions: true,
    lacking: &[LACKED_BY_BOTH, &[ForWithoutDeclaration, HiddenConstant]],
};

/// Its releases differ, so what only the early ones refuse is not here.
pub(super) const GODOT_3: Grammar = Grammar {
    title: "Godot 3",
    render_modes: RENDER_MODES.split_at(1).1,
    later_render_modes: RENDER_MODES.split_at(1).0,
    retired: &[],
    hint_column: 1,
    keywords: &["shader_type", "render_mode"],
    has_later_functions: false,
    lacking: &[
        LACKED_BY_BOTH,
        &[
            ArrayParameter,
            HiddenLocal,
            Overload,
            Preprocessor,
            ScopedUniform,
            UniformGroup,
        ],
    ],
    ..GODOT_4
};
