//! What comes ahead of a stage, which the material's class and `glslVersion` decide.

use shadewright_glsl::Stage;
use shadewright_source::SourceFile;
use shadewright_source::facts::Extension;

use super::{FIRST_WITH_LIGHT_STRUCTS, NEWEST, chunks, lights};
use crate::dialect::Unit;
use crate::outline::Outline;
use crate::platform::{enable, old_names, old_qualifiers, sampler_precisions};
use crate::prelude::Prelude;
use crate::{Build, Stages};

/// The first release that starts even a raw material's stages with macros.
pub(super) const FIRST_WITH_SHADER_TYPE: u32 = 153;

const IN_VERTEX: &str = "position normal uv modelMatrix modelViewMatrix projectionMatrix \
    normalMatrix viewMatrix cameraPosition isOrthographic";
const IN_FRAGMENT: &str = "viewMatrix cameraPosition isOrthographic luminance linearToOutputTexel";

/// Attributes that are declared only with some feature of the material, which a loose shader
/// shows by using them.
const OPTIONAL_ATTRIBUTES: [(&str, &str, &str); 9] = [
    ("USE_COLOR", "vec3", "color"),
    ("USE_UV1", "vec2", "uv1"),
    ("USE_UV2", "vec2", "uv2"),
    ("USE_UV3", "vec2", "uv3"),
    ("USE_TANGENT", "vec4", "tangent"),
    ("USE_INSTANCING", "mat4", "instanceMatrix"),
    ("USE_INSTANCING_COLOR", "vec3", "instanceColor"),
    ("USE_SKINNING", "vec4", "skinIndex"),
    ("USE_SKINNING", "vec4", "skinWeight"),
];

/// Makes each choice that the game's code leaves open as the texts need it.
pub(super) fn settle(mut stages: Stages) -> Stages {
    let [vertex, fragment] = [&stages.vertex, &stages.fragment]
        .map(|text| Outline::of(text.iter().map(SourceFile::code)));
    let both = [(&vertex, IN_VERTEX), (&fragment, IN_FRAGMENT)];
    let declares = |(own, names): (&Outline<'_>, &str)| {
        names.split_whitespace().any(|name| own.provides(name))
    };
    // An included file may declare what the text itself does not.
    let assumes = |(own, names): (&Outline<'_>, &str)| {
        own.assumes_any(names) && !own.has_directive("include")
    };
    let has_precision = stages.fragment.is_none()
        || fragment.mentions_any("precision highp mediump lowp")
        || fragment.has_directive("include");
    let seems_raw =
        has_precision && both.into_iter().any(declares) && !both.into_iter().any(assumes);
    let is_raw = *stages.prefix.is_raw.get_or_insert(seems_raw);
    stages.prefix.is_glsl3.get_or_insert(match is_raw {
        true => vertex.has_global("in") || fragment.has_global("out"),
        false => fragment.has_global("out") && !fragment.assumes_any("gl_FragColor pc_fragColor"),
    });
    stages
}

/// For drawing, any material gets all that it does not declare itself.
pub(super) fn of(unit: &Unit<'_>) -> Prelude {
    let (release, outline) = (unit.release.unwrap_or(NEWEST), unit.outline);
    let build = unit.build.filter(|_| unit.strict);
    let is_raw = build.is_some() && unit.prefix.is_raw == Some(true);
    let mut prelude = Prelude::default();
    for (name, count) in lights::counts(release, unit.options.lights) {
        if !outline.provides(&name) {
            prelude.push(&format!("#define {name} {count}"));
        }
    }
    if !is_raw {
        prelude.add(include_str!("both.glsl"), outline);
    }
    let has_functions = !is_raw || unit.code.contains("colorspace_pars_fragment");
    match unit.stage {
        Stage::Vertex if !is_raw => {
            prelude.add(include_str!("vertex.glsl"), outline);
            add_attributes(&mut prelude, unit);
        }
        Stage::Fragment if has_functions && release >= FIRST_WITH_LIGHT_STRUCTS => {
            prelude.add(include_str!("fragment.glsl"), outline);
            add_output(&mut prelude, unit);
        }
        _ => {}
    }
    match build {
        Some(build) => add_language(&mut prelude, unit, build),
        // Under their new name, the old look-ups take any kind of sampler.
        None if outline.misses("texture2D") || outline.misses("textureCube") => {
            prelude.push("#define texture2D texture\n#define textureCube texture")
        }
        None => {}
    }
    prelude
}

/// What the renderer's settings change, which a game's reader passes on as macros.
fn add_output(prelude: &mut Prelude, unit: &Unit<'_>) {
    let has = |name| unit.options.defines.iter().any(|it| it.0 == name);
    if has("THREE_LINEAR_OUTPUT") {
        prelude.push("#define linearToOutputTexel(colour) (colour)");
    }
    if has("THREE_TONE_CURVE") {
        prelude.push(chunks::find("tonemapping_pars_fragment", NEWEST).unwrap_or_default());
        prelude.push(
            "#define TONE_MAPPING\n\
             vec3 toneMapping(vec3 light) { return THREE_TONE_CURVE(light * THREE_EXPOSURE); }",
        );
    }
}

fn add_attributes(prelude: &mut Prelude, unit: &Unit<'_>) {
    let wanted = OPTIONAL_ATTRIBUTES.iter();
    for &(feature, kind, name) in wanted.filter(|it| !unit.outline.provides(it.2)) {
        let chosen = (unit.prefix.has_colours).filter(|_| unit.strict && name == "color");
        let line = format!("attribute {kind} {name};");
        prelude.push(&match chosen.unwrap_or(unit.outline.misses(name)) {
            true => line,
            false => format!("#ifdef {feature}\n{line}\n#endif"),
        });
    }
}

/// The macros, extensions and output that a build has.
fn add_language(prelude: &mut Prelude, unit: &Unit<'_>, build: Build) {
    if unit.release.unwrap_or(NEWEST) >= FIRST_WITH_SHADER_TYPE {
        prelude.push("#define SHADER_TYPE ShaderMaterial\n#define SHADER_NAME");
    }
    if !build.version.is_modern() {
        // A material turns these on, outside its text.
        return prelude.prepend(&enable(&[
            Extension::Derivatives,
            Extension::FragDepth,
            Extension::DrawBuffers,
            Extension::TextureLod,
        ]));
    }
    prelude.push("#undef pc_fragColor");
    if unit.prefix.is_raw == Some(true) {
        return;
    }
    let names = match unit.stage {
        Stage::Vertex => "#define texture2D texture\n".into(),
        Stage::Fragment if unit.prefix.is_glsl3 == Some(true) => old_names(),
        Stage::Fragment => {
            prelude.push("#define gl_FragColor pc_fragColor");
            old_names() + "layout(location = 0) out highp vec4 pc_fragColor;\n"
        }
    };
    prelude.prepend(&[old_qualifiers(unit.stage), &names, &sampler_precisions()].concat());
}
