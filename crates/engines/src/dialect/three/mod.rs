//! Three.js's `ShaderMaterial` and `RawShaderMaterial`, from the legacy releases to the current.

mod chunks;
mod effect;
mod inputs;
mod lights;
mod prefix;
mod rules;

use shadewright_frame::{Blend, Direction, Equation, Factor, Filter};
use shadewright_glsl::{Profile, Version};

use super::{Confidence, Dialect, Evidence, OPENGL, OVER, Unit, Wrapping, clamped, plain};
use crate::stock::DefaultShader;
use crate::{Build, Conventions, Platform, Prefix, Role, Stages};

/// The release that the current rules were checked against.
const NEWEST: u32 = 188;
/// The release that a legacy shader is taken to be for: the last with lights in world space.
pub(super) const LEGACY: u32 = 71;
/// The first with `NUM_*_LIGHTS` and arrays of light structs.
const FIRST_WITH_LIGHT_STRUCTS: u32 = 74;
/// The first with `#pragma unroll_loop_start`.
const FIRST_WITH_UNROLL_MARKS: u32 = 115;
/// The first that prefers WebGL 2.
const FIRST_WITH_GLSL3: u32 = 118;

const LEGACY_NAMES: &str =
    "MAX_DIR_LIGHTS MAX_POINT_LIGHTS MAX_SPOT_LIGHTS MAX_HEMI_LIGHTS MAX_SHADOWS";

const ADVICE: &[(&str, &str)] = &[
    (
        "position normal uv modelMatrix modelViewMatrix projectionMatrix normalMatrix",
        "Three.js declares this name only in the vertex stage, and not for a `RawShaderMaterial`; declare it, or pass the value on in a varying",
    ),
    (
        "color",
        "Three.js declares it in the vertex stage of a material with `vertexColors: true`",
    ),
    (
        "UNROLLED_LOOP_INDEX",
        "Three.js replaces it only in `for (int i = 0; i < 4; i++) { ... }` with plain numbers, directly between `#pragma unroll_loop_start` and `#pragma unroll_loop_end`",
    ),
    (
        "PI PI2 RECIPROCAL_PI EPSILON saturate pow2",
        "Three.js has this in a chunk: add `#include <common>`",
    ),
];

const fn blend_modes(
    additive_alpha: Factor,
    subtractive_alpha: Factor,
    multiply: Blend,
) -> [(&'static str, Blend); 5] {
    use Factor::{One, OneMinusSourceColour, SourceAlpha, Zero};
    [
        ("none", Blend::REPLACE),
        ("normal", OVER),
        (
            "additive",
            Blend {
                colour: Equation::add(SourceAlpha, One),
                alpha: Equation::add(additive_alpha, One),
            },
        ),
        (
            "subtractive",
            Blend {
                colour: Equation::add(Zero, OneMinusSourceColour),
                alpha: Equation::add(Zero, subtractive_alpha),
            },
        ),
        ("multiply", multiply),
    ]
}

const LEGACY_BLEND_MODES: [(&str, Blend); 5] = blend_modes(
    Factor::SourceAlpha,
    Factor::OneMinusSourceAlpha,
    Blend::all(Equation::add(Factor::Zero, Factor::SourceColour)),
);

/// Subtractive and multiply exist only for premultiplied colour.
const BLEND_MODES: [(&str, Blend); 5] = blend_modes(
    Factor::One,
    Factor::One,
    Blend {
        colour: Equation::add(Factor::DestinationColour, Factor::OneMinusSourceAlpha),
        alpha: Equation::add(Factor::Zero, Factor::One),
    },
);

fn version(release: Option<u32>, prefix: Prefix) -> Version {
    Version::Es(match release.unwrap_or(NEWEST) {
        _ if prefix.is_raw == Some(true) && prefix.is_glsl3 != Some(true) => 100,
        FIRST_WITH_GLSL3.. => 300,
        _ => 100,
    })
}

pub(super) const DIALECT: Dialect = Dialect {
    name: "three",
    title: "Three.js",
    glossary: include_str!("glossary.txt"),
    rules: rules::RULES,
    other_platforms: &[Platform::WebGl1, Platform::Mobile],
    main_sampler: "tDiffuse inputBuffer",
    is_bundled: true,
    attributes: &[
        ("position", Role::Position),
        ("uv uv1 uv2", Role::Uv),
        ("color instanceColor", Role::Colour),
        ("normal", Role::Normal),
        ("tangent", Role::Tangent),
    ],
    default_shader: DefaultShader {
        uniforms: "uniform mat4 projectionMatrix, modelViewMatrix;",
        transform: "projectionMatrix * modelViewMatrix",
        varyings: &[("vUv", "stock_uv"), ("vColor", "stock_colour")],
        fragment: "uniform sampler2D tDiffuse; varying vec2 vUv; varying vec4 vColor;
     void main() { gl_FragColor = vColor * texture2D(tDiffuse, vUv); }",
    },
    input: |release, uniform, _| inputs::of(uniform, release.unwrap_or(NEWEST)),
    chunk: Some(|name, release| chunks::find(name, release.unwrap_or(NEWEST))),
    release_needed: |evidence| evidence.all.assumes_any(LEGACY_NAMES).then_some(LEGACY),
    arrange: prefix::settle,
    release: Some(release),
    claim,
    conventions,
    wrap,
    builds,
    always_declares: |_, _| true,
    ..plain::DIALECT
};

fn release(version: &str) -> Result<Option<u32>, String> {
    let number = version
        .trim_start_matches('r')
        .trim_start_matches("0.")
        .split('.')
        .next();
    match (version, number.and_then(|number| number.parse().ok())) {
        ("legacy", _) => Ok(Some(LEGACY)),
        ("current", _) | (_, Some(NEWEST..)) => Ok(None),
        (_, Some(release @ 10..)) => Ok(Some(release)),
        _ => Err(format!(
            "`{version}` is not a release of Three.js; give its number, as in three@{LEGACY}"
        )),
    }
}

fn claim(
    Evidence {
        all,
        vertex,
        stages,
        ..
    }: &Evidence<'_>,
) -> Option<Confidence> {
    let supplied = "projectionMatrix modelViewMatrix modelMatrix viewMatrix normalMatrix cameraPosition \
                    NUM_DIR_LIGHTS NUM_POINT_LIGHTS";
    if (stages.texts()).any(|text| effect::is_effect(text.code(), all)) {
        return Some(Confidence::EntryPoint);
    }
    let includes_chunk = all.has_directive("include")
        && stages.texts().any(|text| chunks::any_included(text.code()));
    // An included file may declare what the text itself does not.
    let assumes_attributes =
        !all.has_directive("include") && vertex.assumes_any("position normal uv");
    if includes_chunk
        || assumes_attributes
        || all.assumes_any(supplied)
        || all.assumes_any(LEGACY_NAMES)
    {
        return Some(Confidence::Dependence);
    }
    let is_raw =
        vertex.globals().contains("position") && vertex.globals().contains("modelViewMatrix");
    if is_raw || all.mentions("tDiffuse") {
        return Some(Confidence::Convention);
    }
    // Three.js would refuse a `#version` line.
    (all.mentions("vUv") && !all.has_directive("version")).then_some(Confidence::Habit)
}

fn conventions(release: Option<u32>) -> Conventions {
    let is_legacy = release.unwrap_or(NEWEST) < FIRST_WITH_LIGHT_STRUCTS;
    Conventions {
        image_sampling: clamped(Filter::Mipmap, Direction::Up),
        unbound: [0; 4],
        blend_modes: if is_legacy {
            &LEGACY_BLEND_MODES
        } else {
            &BLEND_MODES
        },
        ..OPENGL
    }
}

fn wrap(unit: &Unit<'_>) -> Wrapping {
    let (release, outline) = (unit.release.unwrap_or(NEWEST), unit.outline);
    // A loop that works as it stands is drawn and ported as one.
    let unrolls =
        unit.strict || outline.misses_something() || outline.mentions("UNROLLED_LOOP_INDEX");
    let unrolls =
        unrolls && release >= FIRST_WITH_UNROLL_MARKS && outline.mentions("unroll_loop_start");
    let version = version(unit.release, unit.prefix);
    let main = effect::is_effect(unit.code, outline).then(|| effect::main(unit));
    let prelude = match &main {
        Some((main, _)) => {
            let mut outline = outline.clone();
            outline.read(main);
            outline.read("sRGBTransferEOTF");
            let mut prelude = prefix::of(&Unit {
                outline: &outline,
                ..*unit
            });
            effect::declare(&mut prelude, unit, main);
            prelude
        }
        None => prefix::of(unit),
    };
    Wrapping {
        profile: Profile {
            webgl: true,
            webgl2: release >= FIRST_WITH_GLSL3,
            ..Profile::lenient(version)
        },
        advice: ADVICE,
        unrolling: unrolls.then(|| lights::counts(release, unit.options.lights)),
        entry: main.as_ref().map(|it| it.1),
        epilogue: main.map(|it| it.0).unwrap_or_default(),
        ..Wrapping::new(version, prelude)
    }
}

fn builds(platform: Platform, release: Option<u32>, stages: &Stages) -> Vec<Build> {
    let browser = match release.unwrap_or(NEWEST) {
        FIRST_WITH_GLSL3.. => Platform::WebGl2,
        _ => Platform::WebGl1,
    };
    vec![match platform {
        Platform::Desktop | Platform::Mobile => Build::es(version(release, stages.prefix), browser),
        Platform::Gles2 | Platform::WebGl1 => Build::es(Version::Es(100), platform),
        _ => Build::es(version(None, stages.prefix), platform),
    }]
}
