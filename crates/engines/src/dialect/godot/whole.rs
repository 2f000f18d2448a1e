//! What a text is put behind to be read as Godot reads it: all at once, by one renderer's rules.

use std::fmt::Write;
use std::path::Path;

use shadewright_glsl::{Profile, Tree, Version, syntax};
use shadewright_source::{Code, Diagnostic, Files, Severity, SourceFile, Sources};

use super::project::{self, Renderer};
use super::{ADVICE, THREE, globals, grammar};
use crate::dialect::Wrapping;
use crate::prelude::Prelude;
use crate::{Build, Options};

/// Godot rewrites a text, so these rules of GLSL ES never reach it, or it has its own.
const EXCUSED: [Code; 10] = [
    // Only where the driver is Vulkan.
    Code::IndexNotConstant,
    Code::BraceInitialiser,
    Code::EmptyCase,
    Code::FloatSuffix,
    Code::MissingPrecision,
    Code::QualifierOrder,
    Code::ReservedMacro,
    Code::ReservedName,
    Code::ReservedWord,
    Code::UniformInitialiser,
];

/// Godot 4's functions that GLSL ES 3.00 lacks. `N` is each size, and `g` each kind of sampler.
#[rustfmt::skip]
const FUNCTIONS: &[(&str, &[&str])] = &[
    ("packUnorm4x8 packSnorm4x8", &["uint(vec4)"]),
    ("unpackUnorm4x8 unpackSnorm4x8", &["vec4(uint)"]),
    ("dFdxCoarse dFdxFine dFdyCoarse dFdyFine fwidthCoarse fwidthFine", &["vecN(vecN)"]),
    ("bitCount bitfieldReverse findLSB findMSB", &["ivecN(ivecN)", "uvecN(uvecN)"]),
    ("bitfieldExtract", &["ivecN(ivecN, int, int)", "uvecN(uvecN, int, int)"]),
    ("bitfieldInsert", &["ivecN(ivecN, ivecN, int, int)", "uvecN(uvecN, uvecN, int, int)"]),
    ("uaddCarry usubBorrow", &["uvecN(uvecN, uvecN, out uvecN)"]),
    ("umulExtended", &["void(uvecN, uvecN, out uvecN, out uvecN)"]),
    ("imulExtended", &["void(ivecN, ivecN, out ivecN, out ivecN)"]),
    ("ldexp", &["vecN(vecN, ivecN)"]),
    ("frexp", &["vecN(vecN, out ivecN)"]),
    ("textureGather", &["gvec4(gsampler2D, vec2)", "gvec4(gsampler2D, vec2, int)", "gvec4(gsampler2DArray, vec3)",
        "gvec4(gsampler2DArray, vec3, int)", "vec4(samplerCube, vec3)", "vec4(samplerCube, vec3, int)"]),
    ("textureQueryLod", &["vec2(gsampler2D, vec2)", "vec2(gsampler2DArray, vec2)", "vec2(gsampler3D, vec3)", "vec2(samplerCube, vec3)"]),
    ("textureQueryLevels", &["int(gsampler2D)", "int(gsampler2DArray)", "int(gsampler3D)", "int(samplerCube)"]),
    ("texture_sdf", &["float(vec2)"]),
    ("texture_sdf_normal sdf_to_screen_uv screen_uv_to_sdf", &["vec2(vec2)"]),
    ("emit_subparticle", &["bool(mat4, vec3, vec4, vec4, uint)"]),
];

const CONSTANTS: &str = "\
const float PI = 3.14159265358979, TAU = 6.28318530717959, E = 2.71828182845905;
#define RENDERER_COMPATIBILITY 0
#define RENDERER_MOBILE 1
#define RENDERER_FORWARD_PLUS 2";

pub(super) fn wrap(
    files: &dyn Files,
    text: &SourceFile,
    release: Option<u32>,
    options: &Options,
    build: Build,
) -> Wrapping {
    let renderer = match build.webgl {
        true => Renderer::Compatibility,
        false => {
            (asked_for(options)).unwrap_or_else(|| project::renderer(files, Path::new(text.name())))
        }
    };
    let mut prelude = Prelude::default();
    if release != THREE {
        let number = renderer as u8;
        prelude.push(CONSTANTS);
        prelude.push(&format!(
            "#ifndef CURRENT_RENDERER\n#define CURRENT_RENDERER {number}\n#endif"
        ));
        prelude.push(&prototypes(text.code()));
    }
    let grammar = match (release, renderer) {
        (THREE, _) => &grammar::GODOT_3,
        (_, Renderer::Compatibility) => &grammar::GODOT_4,
        (_, Renderer::Mobile) => &grammar::MOBILE,
        (_, Renderer::ForwardPlus) => &grammar::FORWARD_PLUS,
    };
    let is_opengl = release == THREE || renderer == Renderer::Compatibility;
    Wrapping {
        profile: Profile {
            grammar: Some(grammar),
            legacy_builtins: false,
            excused: &EXCUSED[usize::from(is_opengl)..],
            ..Profile::strict(Version::Es(300))
        },
        advice: ADVICE,
        ..Wrapping::new(Version::Es(300), prelude)
    }
}

/// What the editor refuses besides.
pub(super) fn check(
    files: &dyn Files,
    text: &SourceFile,
    tree: &Tree,
    sources: &Sources,
) -> Vec<Diagnostic> {
    if syntax::tokens(text.code()).all(|it| it.is_trivia()) {
        let message = format!("{} has no code, not even a `shader_type`", text.name());
        return vec![Diagnostic::new(Severity::Error, Code::ShaderType, message)];
    }
    let settings = project::settings(files, Path::new(text.name()));
    let declared = settings.and_then(|it| globals::declared(&it));
    declared.map_or(Vec::new(), |it| globals::check(&it, tree, sources))
}

/// The renderer that `--define CURRENT_RENDERER=...` names.
fn asked_for(options: &Options) -> Option<Renderer> {
    let (_, value) = (options.defines.iter()).find(|it| it.0 == "CURRENT_RENDERER")?;
    Some(match value.as_str() {
        "2" | "RENDERER_FORWARD_PLUS" => Renderer::ForwardPlus,
        "1" | "RENDERER_MOBILE" => Renderer::Mobile,
        _ => Renderer::Compatibility,
    })
}

/// Declares those of [`FUNCTIONS`] that a text may call.
fn prototypes(code: &str) -> String {
    let mut text = String::new();
    for (names, forms) in FUNCTIONS {
        let names = names.split(' ');
        for name in names.filter(|name| code.contains(name) || code.contains("#include")) {
            for form in forms.iter().flat_map(|form| expand(form)) {
                let _ = writeln!(text, "{};", form.replacen('(', &format!(" {name}("), 1));
            }
        }
    }
    text
}

fn expand(form: &str) -> Vec<String> {
    if form.contains('g') {
        return ["", "i", "u"].map(|kind| form.replace('g', kind)).into();
    } else if !form.contains('N') {
        return vec![form.to_owned()];
    }
    let single = form.replace("ivecN", "int").replace("uvecN", "uint");
    let vectors = ["2", "3", "4"].map(|size| form.replace('N', size));
    Vec::from_iter(vectors.into_iter().chain([single.replace("vecN", "float")]))
}
