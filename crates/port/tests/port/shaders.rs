//! The text of ported shaders.

use crate::support::ported;

const TOY: &str = "\
// Waves.
#define BAND(v) (int(v) % 3)
float hits;
void mainImage(out vec4 colour, in vec2 at) {
    // One shade for each band.
    switch (BAND(at.x)) { case 0: hits = 0.25; break; default: hits = sin(iTime); }
    colour = vec4(hits, at / iResolution.xy, 1);
}
";

#[test]
fn each_engine_gets_its_own_entry_point_and_the_authors_comments() {
    for (engine, file, entry) in [
        ("gamemaker", "shd_waves.fsh", "void main()"),
        ("love", "waves.glsl", "vec4 effect("),
        ("three", "waves.frag", "void main()"),
        ("glsl", "waves.frag", "uniform float u_time;"),
        ("godot", "waves.gdshader", "void fragment()"),
        ("godot@3", "waves.shader", "void fragment()"),
    ] {
        let port = ported(&[("waves.glsl", TOY)], engine);
        port.assert_has(
            file,
            &[entry, "// Waves.\n", "// One shade for each band.\n"],
        );
    }
}

#[test]
fn only_a_target_that_lacks_something_has_it_rewritten() {
    let files = [("waves.glsl", TOY)];
    ported(&files, "three").assert_has("waves.frag", &["switch (BAND(at.x))"]);
    let old = ported(&files, "gamemaker");
    assert!(
        !old.text(".fsh").contains("switch") && old.text(".fsh").contains("int(at.x) / 3 * 3"),
        "{}",
        old.text(".fsh")
    );
}

#[test]
fn a_vertex_stage_that_only_passes_things_on_is_dropped() {
    let vertex = "varying vec2 place;\nvec4 position(mat4 m, vec4 p) { place = VertexTexCoord.xy; return m * p; }\n";
    let pixel = "varying vec2 place;\nvec4 effect(vec4 c, Image t, vec2 uv, vec2 px) { return vec4(place, 0, 1); }\n";
    let both = format!("#ifdef VERTEX\n{vertex}#else\n{pixel}#endif\n");
    ported(&[("a.glsl", &both)], "godot").assert_has("a.gdshader", &["COLOR = vec4(UV, 0, 1);"]);
}

#[test]
fn a_struct_in_a_function_moves_above_it_for_godot() {
    let shader = "void mainImage(out vec4 c, in vec2 p) {\n    struct P { vec2 q; }; P a = P(p / 64.0); c = vec4(a.q, 0.0, 1.0);\n}\n";
    let port = ported(&[("a.glsl", shader)], "godot");
    let text = port.text("a.gdshader");
    assert!(
        text.find("struct P").unwrap() < text.find("void fragment").unwrap(),
        "{text}"
    );
}

#[test]
#[should_panic(expected = "that are structs")]
fn what_an_engine_refuses_stops_a_port() {
    let shader = "struct Lamp { vec2 at; };\nextern Lamp lamp;\n\
                  vec4 effect(vec4 c, Image t, vec2 uv, vec2 px) { return vec4(uv - lamp.at, 0.0, 1.0); }\n";
    ported(&[("a.glsl", shader)], "godot");
}

#[test]
fn a_precision_statement_in_one_stage_is_no_name_for_the_other_to_avoid() {
    let vertex = "attribute vec3 in_Position;\nvoid main() {\n    float lean = 0.25 * in_Position.y;\n    \
        gl_Position = gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION] * vec4(in_Position.x + lean, in_Position.yz, 1.0);\n}\n";
    let fragment =
        "precision highp float;\nvoid main() { gl_FragColor = vec4(1.0, 0.5, 0.0, 1.0); }\n";
    let port = ported(&[("a.fsh", fragment), ("a.vsh", vertex)], "godot");
    let (_, text) = port
        .files()
        .into_iter()
        .find(|it| it.0.ends_with(".gdshader"))
        .unwrap();
    assert!(String::from_utf8_lossy(text).contains("float lean"));
}
