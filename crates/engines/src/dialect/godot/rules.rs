//! What Godot refuses, lets pass and trips over.

use shadewright_source::Code;

use crate::Rules;

pub(super) const RULES: Rules = Rules {
    translates: true,
    // It rewrites a text, so these rules of GLSL ES never reach it.
    excused: |_| {
        &[
            Code::BraceInitialiser,
            Code::FloatSuffix,
            Code::NotAFunction,
            Code::QualifierOrder,
            Code::ReservedMacro,
            Code::ReservedName,
            Code::ReservedWord,
            Code::UndefinedMacro,
            Code::UniformInitialiser,
        ]
    },
    ..Rules::OPENGL
};
