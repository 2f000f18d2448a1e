//! How LÖVE compiles a shader on each platform.

use shadewright_glsl::{Stage, Version};
use shadewright_source::facts::Extension;

use super::rules::RULES;
use super::{asks_for_glsl3, has_canvases};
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
        webgl2: platform == Platform::WebGl2 && version == last,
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
            prelude.push(outputs(unit, entry));
        }
    }
    if unit.release.is_none() {
        as_in_11(prelude, unit, build);
    }
    prelude.push(&format!("{};", entry.0));
}

/// Takes back what is there for other releases and for lenient drawing.
fn as_in_11(prelude: &mut Prelude, unit: &Unit<'_>, build: Build) {
    prelude.push("#undef _tex0_\n#undef love_PointSize");
    prelude.push(match unit.stage {
        Stage::Vertex => "#undef VERTEX\n#define VERTEX VERTEX\nvoid setPointSize() {}",
        Stage::Fragment => "#undef PIXEL\n#define PIXEL PIXEL",
    });
    if unit.stage == Stage::Fragment && !build.version.is_modern() {
        prelude.push("#undef love_PixelColor\n#define love_PixelColor gl_FragColor");
    }
    if !asks_for_glsl3(unit.code, unit.release) {
        prelude.push("#undef DepthImage\n#undef DepthArrayImage\n#undef DepthCubeImage");
        // It shows only to a text's own directives, and would put a strange name in messages.
        if unit.outline.has_macro("texture") || unit.outline.has_directive("undef") {
            prelude.push("#define texture love_texture");
        }
    }
}

/// In the new versions the outputs are LÖVE's own variables, so `gl_FragColor` clashes with them.
fn outputs(unit: &Unit<'_>, entry: Entry) -> &'static str {
    if has_canvases(unit, entry) {
        "#undef love_Canvases\n#undef love_PixelColor\n\
         layout(location = 0) out vec4 love_Canvases[8];\n#define love_PixelColor love_Canvases[0]"
    } else {
        "#undef love_PixelColor\nlayout(location = 0) out vec4 love_PixelColor;"
    }
}
