//! How LÖVE compiles a shader on each platform.

use shadewright_glsl::{Stage, Version};
use shadewright_source::facts::Extension;

use super::asks_for_glsl3;
use super::rules::RULES;
use crate::dialect::{Entry, Unit};
use crate::platform::{enable, old_qualifiers};
use crate::prelude::Prelude;
use crate::{Build, Platform, Stages};

/// LÖVE holds `glsl1` to the old version's rules, and then compiles it as the new where it can.
pub(super) fn list(platform: Platform, release: Option<u32>, stages: &Stages) -> Vec<Build> {
    let desktop = platform == Platform::Desktop;
    let (old, new) = match platform {
        Platform::Desktop => (Version::Desktop(120), Version::Desktop(330)),
        _ => (Version::Es(100), Version::Es(300)),
    };
    let is_glsl3 = stages
        .texts()
        .any(|text| asks_for_glsl3(text.code(), release));
    let versions = match (is_glsl3, platform.has(new) && release != Some(0)) {
        (true, _) => vec![new],
        (false, true) => vec![old, new],
        (false, false) => vec![old],
    };
    let last = versions[versions.len() - 1];
    let build = |version| Build {
        version,
        webgl: platform.is_web() && version == last,
        desktop,
    };
    versions.into_iter().map(build).collect()
}

/// Adds what only a build has. LÖVE's own uniforms are `highp`, and the user's text is not.
pub(super) fn finish(prelude: &mut Prelude, unit: &Unit<'_>, build: Build, entry: Entry) {
    if build.version.is_es() {
        prelude.prepend("precision highp float;");
        for sampler in ["3D", "2DArray", "2DShadow", "CubeShadow", "2DArrayShadow"] {
            prelude.prepend(&format!("precision lowp sampler{sampler};"));
        }
        if unit.stage == Stage::Fragment {
            prelude.push("precision mediump float;");
        }
    }
    if !unit.strict {
        return;
    }
    if build.version.is_modern() {
        prelude.push(old_qualifiers(unit.stage));
    } else {
        prelude.prepend(&enable(
            &[RULES.enabled_extensions, &[Extension::DrawBuffers]].concat(),
        ));
    }
    if build.version == Version::Desktop(120) {
        prelude.push("#define lowp\n#define mediump\n#define highp");
    }
    if asks_for_glsl3(unit.code, unit.release) {
        prelude.push("#define Texel texture");
    } else {
        prelude.push(include_str!("texel.glsl"));
        if build.version.is_modern() {
            let old_names = ["texture2D", "texture3D", "textureCube", "texture2DArray"];
            prelude.push(
                &old_names
                    .map(|name| format!("#define {name} Texel\n"))
                    .concat(),
            );
        }
    }
    if unit.stage == Stage::Fragment {
        prelude.push("#undef VideoTexel\nvec4 VideoTexel(vec2 at) { return vec4(at, at); }");
        if build.version.is_modern() {
            prelude.push(outputs(unit));
        }
    }
    prelude.push(&format!("{};", entry.0));
}

/// In the new versions the outputs are LÖVE's own variables, so `gl_FragColor` clashes with them.
fn outputs(unit: &Unit<'_>) -> &'static str {
    if unit.outline.mentions("love_Canvases") {
        "#undef love_Canvases\n#undef love_PixelColor\n\
         out vec4 love_Canvases[8];\n#define love_PixelColor love_Canvases[0]"
    } else {
        "#undef love_PixelColor\nout vec4 love_PixelColor;"
    }
}
