//! Kinds of fault that shader authors have reported.

use super::{assert_finds, findings, love};
use crate::support::{Folder, assert_near};

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "no `{words}` in: {text}");
}

#[track_caller]
pub(super) fn assert_draws(folder: &Folder, arguments: &str, expected: [u8; 4]) {
    let picture = folder.render(&format!("{arguments} --size 4x4"));
    assert_near(picture.get_pixel(0, 0).0, expected, 1);
}

#[test]
fn an_int_beside_a_float_fails_on_phones_but_integer_division_stays() {
    let body = "float quarter = colour.g / 4;\nreturn vec4(quarter, float(1 / 2), 0, 1);";
    let folder = Folder::with("a.glsl", love("", body));
    assert_draws(&folder, "a.glsl", [64, 0, 0, 255]);
    assert_finds(
        &folder,
        "a.glsl --target desktop",
        &["warning implicit-conversion 2"],
    );
    let text = assert_finds(
        &folder,
        "a.glsl --target gles2",
        &["error implicit-conversion 2"],
    );
    assert_says(&text, "`4.0`");
    assert_finds(&folder, "a.glsl --fix", &[]);
    assert_eq!(
        folder.read("a.glsl"),
        love("", &body.replace("/ 4", "/ 4.0")).as_bytes()
    );
}

#[test]
fn a_uniform_that_loses_its_value_comes_with_the_call_that_sends_it() {
    let shader = love(
        "extern number level = 0.75;\n",
        "return vec4(level, level, level, 1);",
    );
    let folder = Folder::with("a.glsl", shader);
    let call = r#"shader:send("level", 0.75)"#;
    let text = assert_finds(
        &folder,
        "a.glsl --target gles2",
        &["error uniform-initialiser 1"],
    );
    assert_says(&text, call);
    let text = assert_finds(
        &folder,
        "a.glsl --target gles2 --fix",
        &["warning send-uniform 2"],
    );
    assert_says(&text, call);
    assert_says(&String::from_utf8(folder.read("a.glsl")).unwrap(), call);
    assert_finds(
        &folder,
        "a.glsl --target gles2",
        &["warning send-uniform 2"],
    );
    assert_draws(&folder, "a.glsl", [191, 191, 191, 255]);
}

#[test]
fn a_default_of_highp_clashes_with_loves_own_prototype() {
    let above = "#ifdef GL_ES\nprecision highp float;\n#endif\n";
    let folder = Folder::with("a.glsl", love(above, "return colour;"));
    let text = assert_finds(
        &folder,
        "a.glsl --target gles2",
        &["error precision-mismatch 4"],
    );
    assert_says(&text, "the engine declares it ahead of the shader");
    assert_finds(&folder, "a.glsl --target gles2 --fix", &[]);
    let fixed = love(above, "return colour;").replace("vec", "mediump vec");
    assert_eq!(String::from_utf8(folder.read("a.glsl")).unwrap(), fixed);
}

#[test]
fn a_uniform_that_is_named_and_still_has_no_effect_is_found() {
    let body = "float dropped = sin(beat);\nreturn colour * gain;";
    let folder = Folder::with(
        "a.glsl",
        love("extern number beat;\nextern number gain;\n", body),
    );
    let text = assert_finds(
        &folder,
        "a.glsl --set beat=1",
        &["warning unused-uniform 1"],
    );
    assert_says(&text, r#"hasUniform("beat")"#);
    assert_draws(&folder, "a.glsl --set beat=1 --set gain=1", [255; 4]);
    let optional = "#ifdef PULSING\ncolour *= beat;\n#endif\nreturn colour;";
    folder.write("a.glsl", love("extern number beat;\n", optional));
    assert_finds(&folder, "a.glsl", &[]);
    folder.write(
        "b.fsh",
        "uniform float spare;\nvoid main() { gl_FragColor = vec4(1.0); }",
    );
    assert_finds(&folder, "b.fsh", &[]);
}

#[test]
fn loves_frag_coord_is_flagged_only_where_its_y_is_taken_as_it_comes() {
    let folder = Folder::new();
    for (value, expected) in [
        ("gl_FragCoord.y", &["warning frag-coord-flip 2"][..]),
        ("length(gl_FragCoord)", &["warning frag-coord-flip 2"]),
        ("gl_FragCoord.x + pixel.y + love_PixelCoord.y", &[]),
        (
            "gl_FragCoord.y * love_ScreenSize.z + love_ScreenSize.w",
            &[],
        ),
    ] {
        folder.write("a.glsl", love("", &format!("return vec4({value});")));
        assert_finds(&folder, "a.glsl", expected);
    }
}

#[test]
fn a_translucent_canvas_drawn_with_straight_alpha_is_flagged() {
    let scene = |alpha: f32, keys: &str| {
        format!(
            "format = 1\nengine = 'love'\nsurfaces.canvas = {{}}\n\
             [[draw]]\non = 'canvas'\nrectangle = 4\ntint = [1, 1, 1, {alpha}]\n\
             [[draw]]\ncover = 'canvas'\n{keys}"
        )
    };
    let folder = Folder::with("a.toml", scene(0.5, ""));
    let text = assert_finds(&folder, "a.toml", &["warning alpha-twice 9"]);
    assert_says(&text, "16 of its pixels");
    let silenced = scene(0.5, "").replace("cover", "# shadewright: allow(alpha-twice)\ncover");
    for clean in [scene(0.5, "premultiplied = true"), scene(1.0, ""), silenced] {
        folder.write("a.toml", clean);
        assert_finds(&folder, "a.toml", &[]);
    }
}

#[test]
fn a_retired_built_in_is_one_error_that_names_its_heir() {
    let body = "vec2 at = gl_TexCoord[0].st;\nreturn Texel(image, at);";
    let folder = Folder::with("a.glsl", love("", body));
    assert_says(
        &assert_finds(&folder, "a.glsl", &["error undeclared 2"]),
        "third parameter",
    );
}

#[test]
fn an_extension_line_comes_too_late_in_an_engine() {
    let line = "#extension GL_OES_standard_derivatives : enable\n";
    let folder = Folder::with(
        "a.glsl",
        love(line, "return vec4(dFdx(pixel.x) / 2.0, 0, 0, 1);"),
    );
    assert_says(
        &assert_finds(&folder, "a.glsl", &["error late-extension 1"]),
        "delete",
    );
    assert_finds(&folder, "a.glsl --fix --target gles2", &[]);
    assert_draws(&folder, "a.glsl", [128, 0, 0, 255]);
    let main = "void main() { gl_FragColor = vec4(fwidth(gl_FragCoord.x)); }";
    folder.write("b.fsh", main);
    assert_finds(&folder, "b.fsh", &["warning needs-extension 1"]);
    folder.write("b.fsh", format!("{line}{main}"));
    assert_finds(
        &folder,
        "b.fsh",
        &["warning late-extension 1", "warning needs-extension 2"],
    );
}

#[test]
fn gamemakers_vertex_uniforms_are_not_in_the_fragment_stage() {
    let shader = "void main() {\ngl_FragColor = vec4(gm_LightingEnabled);\n}";
    let folder = Folder::with("a.fsh", shader);
    assert_says(
        &assert_finds(&folder, "a.fsh", &["error undeclared 2"]),
        "varying",
    );
}

#[test]
fn a_texel_cannot_equal_a_number_between_two_bytes() {
    let folder = Folder::new();
    let write = |test: &str| {
        let shader = format!(
            "varying vec2 v_vTexcoord; bool same(vec4 a, vec3 b) {{ return a.rgb == b; }}\n\
             void main() {{\nvec4 seen = texture2D(gm_BaseTexture, v_vTexcoord);\n\
             {test} seen = vec4(0.0);\ngl_FragColor = seen;\n}}"
        );
        folder.write("a.fsh", shader);
    };
    for test in [
        "if (seen.b == 0.3)",
        "if (vec3(1, 0.3, 0.0) != seen.rgb)",
        "if (all(equal(seen.rgb, vec3(0.3))))",
        "if (same(seen, vec3(0.3)))",
    ] {
        write(test);
        assert_says(
            &assert_finds(&folder, "a.fsh", &["warning colour-equality 4"]),
            "77/255",
        );
    }
    for test in [
        "if (seen.a == 1.0)",
        "if (seen.b == 0.2)",
        "if (same(seen * 2.0, vec3(0.3)))",
        "seen *= 2.0; if (seen.b == 0.3)",
    ] {
        write(test);
        assert_finds(&folder, "a.fsh", &[]);
    }
}

#[test]
fn a_loop_to_a_uniform_fails_in_webgl_1_alone() {
    let shader = "uniform int count;\nvoid main() {\ngl_FragColor = vec4(0.0, 0.0, 0.0, 1.0);\n\
        for (int i = 0; i < count; i++) gl_FragColor.r += 0.125;\n}";
    let folder = Folder::with("a.frag", shader);
    assert_draws(
        &folder,
        "a.frag --engine three --set count=4",
        [128, 0, 0, 255],
    );
    assert_finds(&folder, "a.frag --engine three --target webgl2", &[]);
    let text = assert_finds(
        &folder,
        "a.frag --engine three --target webgl1",
        &["error webgl-loop 4"],
    );
    assert_says(&text, "`break`");
}

#[test]
fn a_word_that_webgl_2_reserves_is_renamed_unless_the_game_knows_it() {
    let shader = "void main() {\nlowp float sample = 0.25;\ngl_FragColor = vec4(sample);\n}";
    for engine in ["three", "glsl"] {
        let (folder, input) = (
            Folder::with("a.frag", shader),
            format!("a.frag --engine {engine}"),
        );
        assert_finds(
            &folder,
            &format!("{input} --target webgl1"),
            &["warning reserved-word 2"],
        );
        assert_finds(
            &folder,
            &format!("{input} --target webgl2"),
            &["error reserved-word 2"],
        );
        assert_finds(&folder, &format!("{input} --fix"), &[]);
        assert_eq!(
            folder.read("a.frag"),
            shader.replace("sample", "sample_").as_bytes()
        );
    }
    let shader = "uniform float filter;\nvoid main() { gl_FragColor = vec4(filter); }";
    let folder = Folder::with("a.frag", shader);
    let text = assert_finds(
        &folder,
        "a.frag --engine three --fix",
        &["error reserved-word 1"],
    );
    assert_says(&text, "the game's own code");
    assert_eq!(folder.read("a.frag"), shader.as_bytes());
}

#[test]
fn a_renamed_chunk_is_named_with_a_warning_against_deleting_it() {
    let shader =
        "void main() {\ngl_FragColor = vec4(0.5, 0.5, 0.5, 1.0);\n#include <encodings_fragment>\n}";
    let folder = Folder::with("a.frag", shader);
    assert_draws(&folder, "a.frag --engine three@150", [188, 188, 188, 255]);
    let text = assert_finds(&folder, "a.frag", &["error missing-include 3"]);
    assert_says(&text, "colorspace_fragment");
    assert_says(&text, "darker");
}

#[test]
fn pasted_characters_are_named_and_replaced_outside_comments() {
    let clean = "void main() {\nlowp float grey = 0.5 - 0.25; // \u{201c}dim\u{201d}\ngl_FragColor = vec4(grey);\n}";
    let pasted = format!(
        "\u{feff}{}",
        clean.replace("t g", "t\u{a0}g").replace('-', "\u{2212}")
    );
    let folder = Folder::with("a.frag", pasted);
    let expected = [
        "warning invisible-character 1",
        "warning invisible-character 2",
        "error look-alike-character 2",
    ];
    let text = assert_finds(&folder, "a.frag", &expected);
    for name in ["byte-order mark", "no-break space", "minus sign"] {
        assert_says(&text, name);
    }
    let all = findings(&folder, "a.frag");
    assert_eq!(
        Vec::from_iter(all.iter().map(|each| &each["column"])),
        [1, 11, 23]
    );
    assert_finds(&folder, "a.frag --fix", &[]);
    assert_eq!(folder.read("a.frag"), clean.as_bytes());
    assert_draws(&folder, "a.frag", [64, 64, 64, 255]);
}

#[test]
fn love_takes_its_version_only_from_a_pragma_at_the_very_start() {
    let folder = Folder::with("a.glsl", love("#version 330\n", "return colour;"));
    assert_says(
        &assert_finds(&folder, "a.glsl", &["error late-version 1"]),
        "#pragma",
    );
    folder.write(
        "a.glsl",
        love("// Tint.\n#pragma language glsl3\n", "return colour;"),
    );
    assert_finds(&folder, "a.glsl", &["warning ignored-pragma 2"]);
}

#[test]
fn a_uniform_of_both_stages_needs_one_precision() {
    let above = "extern float sway;\n#ifdef VERTEX\nvec4 position(mat4 m, vec4 p) { return m * p + sway; }\n#endif\n";
    let folder = Folder::with("a.glsl", love(above, "return colour * sway;"));
    assert_finds(
        &folder,
        "a.glsl --target gles2",
        &["warning precision-mismatch 1"],
    );
    assert_finds(
        &folder,
        "a.glsl --target gles3",
        &["error precision-mismatch 1"],
    );
}

#[test]
fn shaders_are_run_as_a_desktop_and_as_a_phone() {
    let body = "float far = dot(pixel * 40.0, pixel * 40.0);\nreturn vec4(far / 60000.0 * 0.25, pow(uv.x - 0.5, 3.0), 0, 1);";
    let folder = Folder::with("a.glsl", love("", body));
    let both = ["warning mediump-overflow 2", "warning outside-domain 3"];
    assert_finds(&folder, "a.glsl", &both);
    assert_finds(&folder, "a.glsl --target mobile", &both);
    assert_finds(&folder, "a.glsl --target gles3", &both[1..]);
    folder.write(
        "a.glsl",
        love(
            "// shadewright: allow-file(mediump-overflow, outside-domain)\n",
            body,
        ),
    );
    assert_finds(&folder, "a.glsl", &[]);
}

#[test]
fn a_loop_that_never_ends_is_an_error_unless_a_guess_may_be_the_cause() {
    let body = "float x = 0.0;\nwhile (x < uv.x) x -= stride * stride;\nreturn vec4(x);";
    let folder = Folder::with("a.glsl", love("extern float stride;\n", body));
    assert_finds(
        &folder,
        "a.glsl --target gles2 --max-steps 100",
        &["note loop-limit 4"],
    );
    assert_finds(
        &folder,
        "a.glsl --target gles2 --max-steps 100 --set stride=0",
        &["error loop-limit 4"],
    );
}

#[test]
fn a_three_js_shader_that_needs_webgl_2_is_warned_of_webgl_1_only_when_asked() {
    let folder = Folder::with(
        "a.frag",
        "void main() { gl_FragColor = round(gl_FragCoord); }",
    );
    assert_finds(&folder, "a.frag --engine three", &[]);
    assert_finds(
        &folder,
        "a.frag --engine three --target webgl1",
        &["error not-in-version 1"],
    );
}
