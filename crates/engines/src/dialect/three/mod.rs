//! Three.js's `ShaderMaterial` and `RawShaderMaterial`, from the legacy releases to the current.

mod chunks;
mod inputs;
mod lights;
mod rules;

use shadewright_frame::{Blend, Direction, Equation, Factor, Filter};
use shadewright_glsl::{Stage, Version};
use shadewright_source::facts::Extension;

use super::{Confidence, Dialect, Evidence, OPENGL, OVER, Unit, Wrapping, clamped, plain};
use crate::outline::Outline;
use crate::platform::{enable, upgrade};
use crate::prelude::Prelude;
use crate::stock::DefaultShader;
use crate::{Build, Conventions, Platform, Role, Stages};

/// The release that the current rules were checked against.
const NEWEST: u32 = 188;
/// The release that a legacy shader is taken to be for: the last with lights in world space.
pub(super) const LEGACY: u32 = 71;
/// The first with `NUM_*_LIGHTS` and arrays of light structs.
const FIRST_WITH_LIGHT_STRUCTS: u32 = 74;
/// The first that prefers WebGL 2.
const FIRST_WITH_GLSL3: u32 = 118;

const LEGACY_NAMES: &str =
    "MAX_DIR_LIGHTS MAX_POINT_LIGHTS MAX_SPOT_LIGHTS MAX_HEMI_LIGHTS MAX_SHADOWS";

/// Attributes that are declared only with some feature of the material, which a loose shader
/// shows by using them.
const OPTIONAL_ATTRIBUTES: [(&str, &str, &str); 8] = [
    ("USE_COLOR", "vec3", "color"),
    ("USE_UV1", "vec2", "uv1"),
    ("USE_UV2", "vec2", "uv2"),
    ("USE_TANGENT", "vec4", "tangent"),
    ("USE_INSTANCING", "mat4", "instanceMatrix"),
    ("USE_INSTANCING_COLOR", "vec3", "instanceColor"),
    ("USE_SKINNING", "vec4", "skinIndex"),
    ("USE_SKINNING", "vec4", "skinWeight"),
];

const ADVICE: &[(&str, &str)] = &[
    (
        "position normal uv modelMatrix modelViewMatrix projectionMatrix normalMatrix",
        "Three.js declares this name only in the vertex stage; pass the value on in a varying",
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

fn usual_version(release: Option<u32>) -> Version {
    Version::Es(match release.unwrap_or(NEWEST) {
        FIRST_WITH_GLSL3.. => 300,
        _ => 100,
    })
}

pub(super) const DIALECT: Dialect = Dialect {
    name: "three",
    title: "Three.js",
    rules: rules::RULES,
    other_platforms: &[Platform::WebGl1, Platform::Mobile],
    main_sampler: "tDiffuse",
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
    arrange: |stages| stages,
    release: Some(release),
    claim,
    conventions,
    wrap,
    builds,
    always_declares,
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
    all.mentions("vUv").then_some(Confidence::Habit)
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
    let mut prelude = Prelude::default();
    prelude.add(&lights::counts(release, unit.options.lights), outline);
    prelude.add(include_str!("both.glsl"), outline);
    match unit.stage {
        Stage::Vertex => {
            prelude.add(include_str!("vertex.glsl"), outline);
            let wanted = OPTIONAL_ATTRIBUTES
                .iter()
                .filter(|(_, _, name)| !outline.provides(name));
            for (feature, kind, name) in wanted {
                let line = format!("attribute {kind} {name};");
                prelude.push(&match outline.misses(name) {
                    true => line,
                    false => format!("#ifdef {feature}\n{line}\n#endif"),
                });
            }
        }
        Stage::Fragment if release >= FIRST_WITH_LIGHT_STRUCTS => {
            prelude.add(include_str!("fragment.glsl"), outline)
        }
        Stage::Fragment => {}
    }
    match unit
        .build
        .filter(|_| unit.strict && !outline.has_directive("version"))
    {
        Some(build) if build.version.is_modern() => prelude.prepend(&upgrade(unit)),
        // A material turns these on, outside its text.
        Some(_) => prelude.prepend(&enable(&[
            Extension::Derivatives,
            Extension::FragDepth,
            Extension::DrawBuffers,
            Extension::TextureLod,
        ])),
        None => {}
    }
    Wrapping {
        advice: ADVICE,
        ..Wrapping::new(usual_version(unit.release), prelude)
    }
}

fn builds(platform: Platform, release: Option<u32>, _stages: &Stages) -> Vec<Build> {
    vec![match platform {
        Platform::Desktop | Platform::Mobile => Build::es(usual_version(release), Platform::WebGl2),
        _ => Build::es(platform.newest_es(), platform),
    }]
}

/// A raw material gets no prelude, and shows itself by setting its own precision.
fn always_declares(stage: Stage, outline: &Outline<'_>) -> bool {
    stage == Stage::Fragment && !outline.mentions("precision")
}
