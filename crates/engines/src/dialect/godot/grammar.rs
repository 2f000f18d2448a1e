//! The words of Godot's language, and what it refuses.

use shadewright_glsl::grammar::Construct::*;
use shadewright_glsl::grammar::{Construct, Grammar, Hint};

use super::kinds;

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
    (["hint_roughness_r hint_roughness_g hint_roughness_b hint_roughness_a hint_roughness_gray hint_roughness_normal", ""], Hint::Roughness),
    (["hint_depth_texture", ""], Hint::Buffer(DepthTexture)),
    (["hint_normal_roughness_texture", ""], Hint::Buffer(NormalRoughnessTexture)),
    (["color_conversion_disabled", ""], Hint::Unconverted),
    (["instance_index", ""], Hint::InstanceIndex),
];

#[rustfmt::skip]
const LACKED_BY_BOTH: &[Construct] = &[
    BraceList, CommaOperator, ConditionDeclaration, ConstructorStatement, DroppedComponents, EmptyDeclaration,
    GlobalVariable, GlslQualifier, GlslVariable, HiddenGlobal, InterfaceBlock, LocalStruct, LogicalXor, LooseMatrix,
    MatrixArithmetic, MixedVector, PrecisionStatement, Prototype, ReturnInStage, SamplerField, ScalarBits, SeveralNames, StructUniform,
    StructVariable, TexelOffset, UnevenMatrix, UniformExpression, UnknownSampler, VoidParameter,
];

#[rustfmt::skip]
const LACKED_BY_4: &[Construct] = &[
    ArrayComparison, ArrayInitialiser, AssignmentAsOperand, CaseExpression, CaseWithoutBreak, ChainedAssignment,
    ConstantArgument, ConstantCall, ContinueInSwitch, EmptySwitch, ForWithoutDeclaration, HiddenConstant, HintOnArray,
    IndexAsOutput, JumpInCaseBlock, MixedShift, PointlessFloat, RenamedLocal, RepeatedHint, RepeatedMode, SameMatrix,
    SamplerMixture, ScalarForm, StructComparison, TrailingComma, UnevaluatedNumber, UniformArrayValue, VaryingStage,
];

#[rustfmt::skip]
const LACKED_BY_COMPATIBILITY: &[Construct] = &[
    HighEndFunction, HighEndSampler, IntegerSampler, NormalRoughnessTexture, RuntimeConstant, StructChoice,
];

/// With the Compatibility renderer, which refuses the most.
pub(super) const GODOT_4: Grammar = Grammar {
    title: "Godot 4",
    shader_types: kinds::OF_4,
    later_render_modes: "",
    retired: &[
        (
            "SCREEN_TEXTURE",
            "declare `uniform sampler2D SCREEN_TEXTURE : hint_screen_texture, filter_linear_mipmap;`",
        ),
        (
            "DEPTH_TEXTURE",
            "declare `uniform sampler2D DEPTH_TEXTURE : hint_depth_texture;`",
        ),
    ],
    hints: HINTS,
    hint_column: 0,
    keywords: "shader_type render_mode stencil_mode group_uniforms global instance varying flat smooth \
        lowp mediump highp switch case default uint uvec2 uvec3 uvec4",
    samplers: "sampler2D isampler2D usampler2D sampler2DArray isampler2DArray usampler2DArray \
        sampler3D isampler3D usampler3D samplerCube samplerCubeArray samplerExternalOES",
    high_end_functions: "fma dFdxCoarse dFdxFine dFdyCoarse dFdyFine fwidthCoarse fwidthFine bitCount \
        bitfieldExtract bitfieldInsert bitfieldReverse findLSB findMSB uaddCarry usubBorrow umulExtended \
        imulExtended ldexp frexp textureGather textureQueryLod textureQueryLevels emit_subparticle",
    lacking: &[LACKED_BY_BOTH, LACKED_BY_4, LACKED_BY_COMPATIBILITY],
};

/// With `spatial` as the type that is drawn.
pub(super) const SPATIAL: Grammar = Grammar {
    shader_types: kinds::OF_4.split_at(1).1,
    ..GODOT_4
};

pub(super) const MOBILE: Grammar = Grammar {
    lacking: &[LACKED_BY_BOTH, LACKED_BY_4, &[NormalRoughnessTexture]],
    ..GODOT_4
};

pub(super) const FORWARD_PLUS: Grammar = Grammar {
    lacking: &[LACKED_BY_BOTH, LACKED_BY_4],
    ..GODOT_4
};

/// Its releases differ, so what only the early ones refuse is not here.
pub(super) const GODOT_3: Grammar = Grammar {
    title: "Godot 3",
    shader_types: kinds::OF_3,
    later_render_modes: "world_vertex_coords",
    retired: &[],
    hint_column: 1,
    keywords: "shader_type render_mode varying flat smooth lowp mediump highp switch case default \
        uint uvec2 uvec3 uvec4",
    high_end_functions: "",
    lacking: &[
        LACKED_BY_BOTH,
        &[
            ArrayParameter,
            BraceValue,
            HiddenLocal,
            HighEndSampler,
            Overload,
            Preprocessor,
            ScopedUniform,
            UniformGroup,
        ],
    ],
    ..GODOT_4
};
