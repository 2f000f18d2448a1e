//! The player's own shaders, which go through the same compiler as a user's.

use serde_json::{Value as Json, json};
use shadewright_emit::{Overruns, Variant};
use shadewright_frame::{Filter, Mipmaps, Topology};
use shadewright_glsl::{self as glsl, Profile, Stage, Version};
use shadewright_ir as ir;
use shadewright_scene::playback::{Language, program};
use shadewright_source::{SourceFile, Sources};

const COVER: &str = "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0); }";

/// `resample` makes textures and their mipmaps, and `develop` puts the screen on the canvas.
pub fn blits(language: Language) -> Json {
    let reads = Mipmaps::BLUR.map(|[x, y, weight]| format!("vec3({x:?}, {y:?}, {weight:?})"));
    let blur = format!("const vec3 BLUR[] = vec3[]({});\n", reads.join(", "));
    json!({
        "resample": compile(&(blur + include_str!("resample.frag")), language),
        "develop": compile(include_str!("develop.frag"), language),
    })
}

fn compile(fragment: &str, language: Language) -> Json {
    let mut sources = Sources::new();
    let [vertex, fragment] =
        [(Stage::Vertex, COVER), (Stage::Fragment, fragment)].map(|(stage, text)| {
            let pieces = [sources.add(SourceFile::hidden("blit", text))];
            let input = glsl::Input::new(stage, Profile::lenient(Version::Desktop(330)), &pieces);
            glsl::compile(&mut sources, &input)
                .shader
                .expect("our own shader compiles")
        });
    let shader = ir::link(&vertex, &fragment, &ir::Options::default()).expect("and links");
    let variant = Variant {
        topology: Topology::Triangles,
        targets: 1,
        tests_depth: false,
        filters: vec![Filter::Nearest],
        counts_steps: [false; 2],
        overruns: Overruns::Painted,
        has_large_block: false,
    };
    program(&shader, variant, language, u32::MAX).expect("and is small")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_takes_its_job_as_the_first_three_vectors() {
        for language in [Language::Glsl, Language::Wgsl] {
            for (name, program) in blits(language).as_object().unwrap() {
                let tables = program["tables"].as_array().unwrap().len();
                assert_eq!(program["vectors"], 3 + tables.div_ceil(4), "{name}");
            }
        }
    }
}
