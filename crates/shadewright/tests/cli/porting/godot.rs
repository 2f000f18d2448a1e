//! Ports to Godot, and from one version of it to the other.

use super::{SIZE, text, with_shaders};
use crate::support::Folder;

const SWAYING: &str = "// Grass
shader_type canvas_item;
render_mode unshaded;

const float PI = 3.14159265359;
uniform vec4 tint : hint_color = vec4(0.2, 0.4, 0.9, 1.0);
uniform float sway : hint_range(0.0, 20.0, 0.5) = 10.0;

void vertex() {
\tVERTEX.x += sin(TIME + UV.y * PI) * sway;
}

void fragment() {
\tCOLOR.rgb *= texture(SCREEN_TEXTURE, SCREEN_UV).rgb * tint.rgb + 0.002 * FRAGCOORD.y;
\tNORMALMAP = vec3(0.5, 0.5, 1.0);
}
";

#[track_caller]
fn assert_holds(port: &str, lines: &[&str]) {
    for line in lines {
        assert!(port.contains(line), "no `{line}` in:\n{port}");
    }
}

#[test]
fn a_shader_of_3_keeps_its_hints_and_its_vertex_function_in_4() {
    let folder = Folder::with("a.shader", SWAYING);
    folder
        .run(&format!("port a.shader {SIZE} --to godot -o out"))
        .succeeds();
    let port = text(&folder, "out/a.gdshader");
    assert_holds(
        &port,
        &[
            "// Grass\nshader_type canvas_item;\nrender_mode unshaded;",
            "uniform vec4 tint : source_color = ",
            "hint_range(0.0, 20.0, 0.5)",
            "VERTEX.x += sin(TIME + UV.y * PI) * sway;",
            "screen_texture : hint_screen_texture",
            "texture(screen_texture, SCREEN_UV)",
            "NORMAL_MAP = ",
        ],
    );
    assert!(!port.contains("const float PI"), "{port}");
}

#[test]
fn a_shader_of_4_still_reads_the_screen_in_3() {
    let folder = with_shaders();
    folder
        .run(&format!("port screen.gdshader {SIZE} --to godot@3 -o out"))
        .succeeds();
    assert_holds(
        &text(&folder, "out/screen.shader"),
        &[
            "ink : hint_color",
            "textureLod(SCREEN_TEXTURE, ",
            "const float TAU",
        ],
    );
}

#[test]
fn what_is_for_godots_lights_is_noted_when_it_is_left_behind() {
    let folder = Folder::with("a.shader", SWAYING);
    let outcome = folder
        .run(&format!("port a.shader {SIZE} --to love -o out"))
        .succeeds();
    assert_holds(&outcome.stderr, &["Godot's lights", "a.shader:15"]);
}

#[test]
fn a_port_has_every_constant_and_macro_that_godot_declares() {
    let shader = "shader_type canvas_item;
        void fragment() {
            COLOR = SPECULAR_SHININESS * vec4(UV / E, fwidthFine(UV.x), 1.0);
            COLOR.b += float(CURRENT_RENDERER) / TAU;
        }";
    Folder::with("a.gdshader", shader)
        .run(&format!("port a.gdshader {SIZE} --to love -o out"))
        .succeeds();
}

#[test]
fn a_vectors_bits_meet_a_vector_in_godot_4() {
    let body = "void mainImage(out vec4 c, vec2 at) { c = vec4(ivec2(at) & 1, 0, 1); }";
    let folder = Folder::with("a.glsl", body);
    folder
        .run(&format!("port a.glsl {SIZE} --to godot -o out"))
        .succeeds();
    assert_holds(&text(&folder, "out/a.gdshader"), &["& ivec2(1)"]);
}

#[test]
fn a_centred_sprites_vertices_keep_their_meaning() {
    let folder = Folder::new();
    let (still, moving) = (&super::ENGINES[..], &["love", "godot@3"][..]);
    for (vertex, engines) in [
        ("v = VERTEX;", still),
        ("v = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy;", moving),
        ("v = VERTEX + MODEL_MATRIX[3].yx;", moving),
        ("VERTEX *= 0.5; v = VERTEX;", moving),
    ] {
        let code = format!(
            "shader_type canvas_item; varying vec2 v;\nvoid vertex() {{ {vertex} }}
            void fragment() {{ COLOR = vec4(abs(v) / 128.0, 0.5, 1.0); }}"
        );
        folder.write("a.gdshader", code);
        let source = folder.render("a.gdshader --size 96x64");
        for engine in engines {
            let port = format!("port a.gdshader --size 96x64 --to {engine} -o {engine} --force");
            folder.run(&port).succeeds();
            let share = super::agreement(&source, &folder.render(engine), 1);
            assert!(share > 0.995, "{vertex} to {engine}: {share}");
        }
    }
}

/// Ports each case of `for_godot.toml`, and gives its folder's name with its input.
pub(super) fn port_hard_cases(folder: &Folder) -> Vec<(String, String)> {
    let cases: toml::Table = include_str!("for_godot.toml").parse().unwrap();
    let port = |(name, case): (&String, &toml::Value)| {
        let part = |key| case.get(key).map_or("", |it| it.as_str().unwrap());
        let (above, body) = (part("above"), part("body"));
        let whole = format!(
            "{above}\nvoid mainImage(out vec4 c, vec2 p) {{\n\
             vec2 u = p / iResolution.xy;\nvec3 r = vec3(0.0);\n{body}\nc = vec4(r, 1.0);\n}}"
        );
        let shader = if body.is_empty() {
            part("shader")
        } else {
            &whole
        };
        folder.write(&format!("{name}.glsl"), shader);
        let input = format!(
            "{name}.glsl --size 128x64 --alpha opaque {}",
            part("options")
        );
        folder
            .run(&format!("port {input} --to godot -o {name}"))
            .succeeds();
        assert_holds(
            &text(folder, &format!("{name}/{name}.gdshader")),
            &[part("holds")],
        );
        (name.clone(), input)
    };
    cases.iter().map(port).collect()
}

#[test]
fn what_godot_4_would_refuse_or_misread_is_rewritten() {
    let folder = Folder::new();
    port_hard_cases(&folder);
    let sent = "PackedFloat32Array(0.5, 0.1, 0.2, 0.7, 0.3, 0.6, 0.9, 0.4)";
    assert_holds(&text(&folder, "matrix_array/matrix_array.tres"), &[sent]);
}

#[test]
fn what_has_no_form_in_godot_is_refused_at_its_line() {
    let cases = [
        (
            "struct S { float a; }; S s;",
            "c.r = (s = S(p.x)).a;",
            "value of this assignment",
        ),
        ("mat2 m;", "c = vec4((m++)[0], p);", "for a matrix"),
        (
            "float g; float next() { return ++g; } void f(inout float a, float b) { g = a + b; }",
            "f(g, next()); c = vec4(g);",
            "before the call",
        ),
    ];
    for (above, body, words) in cases {
        let shader = format!("{above}\nvoid mainImage(out vec4 c, vec2 p) {{\n{body}\n}}");
        Folder::with("a.glsl", shader)
            .run("port a.glsl --size 16x16 --to godot -o out")
            .fails(1, &["unportable", "a.glsl:3", words]);
    }
}

#[test]
fn an_effect_that_shows_its_alpha_gets_its_chequerboard() {
    let folder = Folder::new();
    folder.run("new alpha-blend --engine godot out").succeeds();
    let board = folder.picture("out/chequerboard.png");
    assert_eq!([0, 8].map(|x| board.get_pixel(x, 0)[0]), [204, 153]);
    let last = [
        "painter.cover(chequerboard_texture, ",
        "painter.cover(screen_viewport.get_texture(), ",
    ];
    assert_holds(&text(&folder, "out/main.gd"), &last);
}
