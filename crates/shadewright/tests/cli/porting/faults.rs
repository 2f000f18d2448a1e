//! What goes wrong when shaders are converted by hand or by replacing text.

use super::{ENGINES, text};
use crate::support::{Folder, assert_near, toy};

fn effect(before: &str, body: &str) -> String {
    format!("{before}vec4 effect(vec4 tint, Image img, vec2 uv, vec2 px) {{\n{body}\n}}\n")
}

/// The folder with the shader's port in `out`.
#[track_caller]
fn ported(name: &str, shader: &str, engine: &str) -> Folder {
    let folder = Folder::with(name, shader);
    folder
        .run(&format!("port {name} --size 4x4 --to {engine} -o out"))
        .succeeds();
    folder
}

const FRAGMENT: &str = "out/shaders/shd_a/shd_a.fsh";

#[test]
fn an_int_beside_a_float_is_converted_and_integer_division_stays() {
    let shader = effect(
        "",
        "float k = tint.r / 4;\nreturn vec4(k, float(3 / 4), 0.0, 1.0);",
    );
    let folder = ported("a.glsl", &shader, "gamemaker");
    let port = text(&folder, FRAGMENT);
    assert!(
        port.contains("tint.r / 4.0;") && port.contains("float(3 / 4)"),
        "{port}"
    );
    assert_eq!(folder.render("out")[(0, 0)].0, [64, 0, 0, 255]);
}

#[test]
fn a_uniforms_initial_value_moves_to_the_host() {
    let shader = effect(
        "extern number fade = 0.75;\n",
        "return vec4(vec3(fade), 1.0);",
    );
    let hosts = [
        (
            "gamemaker",
            "out/scripts/scr_a_effect/scr_a_effect.gml",
            "fade: 0.75,",
        ),
        ("love", "out/a_effect.lua", "fade = 0.75,"),
        ("three", "out/a_effect.js", "fade: 0.75,"),
        ("godot", "out/a.tres", "shader_parameter/fade = 0.75"),
        ("shadertoy", "out/a.glsl", "const float fade = 0.75;"),
    ];
    for (engine, file, line) in hosts {
        let folder = ported("a.glsl", &shader, engine);
        assert!(
            text(&folder, file).contains(line),
            "{}",
            text(&folder, file)
        );
        assert_eq!(folder.render("out")[(0, 0)].0, [191, 191, 191, 255]);
    }
}

#[test]
fn high_precision_in_love_keeps_the_entry_points_own() {
    let folder = ported("a.glsl", &toy("colour = vec4(at / 4.0, 0.0, 1.0);"), "love");
    assert!(text(&folder, "out/a.glsl").contains("precision highp float;"));
    folder.run("check out/a.glsl --target gles2").succeeds();
}

#[test]
fn an_extension_that_love_has_already_is_dropped() {
    let shader = "#extension GL_OES_standard_derivatives : enable\n\
                  void main() { gl_FragColor = vec4(fwidth(gl_FragCoord.x) * 0.5, 0.0, 0.0, 1.0); }";
    let folder = ported("a.frag", shader, "love");
    assert!(!text(&folder, "out/a.glsl").contains("#extension"));
    assert_near(folder.render("out")[(0, 0)].0, [128, 0, 0, 255], 1);
}

#[test]
fn the_sky_stays_at_the_top() {
    for engine in ENGINES {
        let picture = ported(
            "a.glsl",
            &toy("colour = vec4(0.0, 0.0, at.y / iResolution.y, 1.0);"),
            engine,
        )
        .render("out");
        assert_eq!(
            [picture[(0, 0)][2], picture[(0, 3)][2]],
            [223, 32],
            "{engine}"
        );
    }
}

#[test]
fn a_word_that_a_newer_version_reserves_is_renamed() {
    let shader =
        "void main() {\n  float sample = 0.25;\n  gl_FragColor = vec4(vec3(sample), 1.0);\n}\n";
    let folder = ported("a.frag", shader, "three");
    assert!(text(&folder, "out/a.frag").contains("float sample_ = 0.25;"));
    assert_eq!(folder.render("out")[(0, 0)].0, [64, 64, 64, 255]);
}

#[test]
fn a_loop_gets_the_constant_bound_that_webgl_1_needs() {
    let shader = "uniform int taps; // = 4\nvoid main() {\n  float sum = 0.0;\n  \
                  for (int n = 0; n < taps; n++) sum += 0.125;\n  gl_FragColor = vec4(vec3(sum), 1.0);\n}\n";
    let folder = ported("a.frag", shader, "gamemaker");
    assert!(text(&folder, FRAGMENT).contains("if (n >= taps) break;"));
    folder
        .run(&format!("check {FRAGMENT} --target webgl1"))
        .succeeds();
    assert_near(folder.render("out")[(0, 0)].0, [128, 128, 128, 255], 1);
}

#[test]
fn what_relied_on_starting_at_zero_is_given_a_zero() {
    let body = "float glow;\nfloat set;\nset = 0.25;\nfor (int n = 0; n < 2; n++) glow += set;\ncolour += vec4(glow);";
    let folder = ported("a.glsl", &toy(body), "gamemaker");
    let port = text(&folder, FRAGMENT);
    for line in [
        "float glow = 0.0;",
        "float set;",
        "gl_FragColor = vec4(0.0);",
    ] {
        assert!(port.contains(line), "{port}");
    }
    assert_near(folder.render("out")[(0, 0)].0, [128, 128, 128, 255], 1);
}

#[test]
fn shadertoys_alpha_becomes_one() {
    for engine in ENGINES.into_iter().filter(|&engine| engine != "shadertoy") {
        let folder = ported("a.glsl", &toy("colour = vec4(0.2, 0.4, 0.6, 0.0);"), engine);
        assert_eq!(
            folder.render("out --alpha keep")[(0, 0)].0,
            [51, 102, 153, 255],
            "{engine}"
        );
    }
}

#[test]
fn a_buffer_that_reads_itself_keeps_counting() {
    let pass = |kind: &str, body: &str| {
        serde_json::json!({
            "type": kind,
            "code": toy(body),
            "inputs": [{ "id": "4dXGR8", "type": "buffer", "channel": 0, "sampler": { "filter": "linear", "wrap": "clamp", "vflip": "true" } }],
            "outputs": [{ "id": if kind == "buffer" { "4dXGR8" } else { "4dfGRr" }, "channel": 0 }],
        })
    };
    let read = "colour = texture(iChannel0, at / iChannelResolution[0].xy)";
    let passes = [
        pass("image", &format!("{read};")),
        pass(
            "buffer",
            &format!("{read} + vec4(0.125, 0.0, at.y / 32.0, 0.0);"),
        ),
    ];
    let export = serde_json::json!({ "ver": "0.1", "info": {}, "renderpass": passes }).to_string();
    for engine in ["love", "three", "gamemaker"] {
        let picture = ported("a.json", &export, engine).render("out --time 0.05");
        assert_near(picture[(0, 0)].0, [128, 0, 112, 255], 1);
    }
}

#[test]
fn an_array_that_is_built_inside_an_expression_gets_a_name() {
    let shader = format!(
        "float last(float all[2]) {{ return all[1]; }}\n{}",
        toy(
            "colour = vec4(last(float[](0.0, at.x / 4.0)), float[2](0.25, 0.75)[int(at.y) / 2], 0.0, 1.0);"
        )
    );
    let picture = ported("a.glsl", &shader, "gamemaker").render("out");
    assert_eq!(picture[(0, 0)].0, [32, 191, 0, 255]);
}

#[test]
fn the_frames_number_is_worked_out_where_there_is_no_host() {
    let shader = toy("colour = vec4(at.x / 4.0, float(iFrame % 2), 0.0, 1.0);");
    let picture = ported("a.glsl", &shader, "glsl").render("out --time 0.05");
    assert_eq!(picture[(0, 0)][1], 255);
}
