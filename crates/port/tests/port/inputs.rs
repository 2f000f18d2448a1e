//! What an engine set, in a port whose engine does not.

use crate::support::ported;

#[test]
fn an_engines_formula_is_spelled_in_the_scenes_names() {
    let shader = "uniform vec2 mouse, surfaceSize; uniform vec4 u_date; uniform int u_frame;
        void main() { gl_FragColor = vec4(mouse * surfaceSize, u_date.w + float(u_frame) / 200.0, gl_FragCoord.x / 64.0); }";
    let port = ported(&[("a.frag", shader)], "love");
    let formulas = [
        r#"["mouse.x / size.x", "(size.y - mouse.y) / size.y"]"#,
        r#"["size.x / size.y", 1]"#,
        r#"[2024, 0, 1, "time"]"#,
    ];
    port.assert_has("scene.toml", &formulas);
    port.assert_has(
        "_effect.lua",
        &[
            "{ mouse_x / width, (height - mouse_y) / height }",
            "\"u_frame\", frame)",
        ],
    );
    assert!(!port.notes().contains("as if"), "{}", port.notes());
}

#[test]
fn a_buffers_size_follows_the_picture() {
    let shader = "uniform sampler2D u_tex0, u_buffer0; uniform vec2 u_buffer0Resolution;
        void main() {
        #ifdef BUFFER_0
            gl_FragColor = gl_FragCoord / 64.0;
        #else
            gl_FragColor = texture2D(u_buffer0, gl_FragCoord.xy / u_buffer0Resolution);
        #endif
        }";
    let port = ported(&[("a.frag", shader)], "three");
    port.assert_has(
        "_effect.js",
        &["u_buffer0Resolution.value = [width, height]"],
    );
}

#[test]
fn what_a_scene_has_no_name_for_is_noted() {
    let shader = "void mainImage(out vec4 c, vec2 at) { c = vec4(at / iResolution.xy, iTimeDelta * iMouse.x, 1); }";
    for engine in ["love", "glsl"] {
        let notes = ported(&[("a.glsl", shader)], engine).notes();
        assert!(
            notes.contains("`iTimeDelta` as if every frame lasts 1/60"),
            "{notes}"
        );
        assert_eq!(
            notes.contains("`iMouse` as if the pointer's button"),
            engine == "glsl",
            "{notes}"
        );
        assert!(!notes.contains("iResolution"), "{notes}");
    }
    // Here the target's own engine keeps it up to date.
    let shader = "uniform float u_delta; void main() { gl_FragColor = vec4(gl_FragCoord.xy / 64.0, u_delta, 1); }";
    let notes = ported(&[("a.frag", shader)], "glsl").notes();
    assert!(!notes.contains("as if"), "{notes}");
}

#[test]
fn a_lit_mesh_keeps_its_tint() {
    let scene = "format = 1\nengine = 'three'
        draw = [{ mesh = 'torus', tint = '#ff4020' }, { mesh = 'cube', scale = 0.2, shader = 'a.frag' }]";
    let shader = "void main() { gl_FragColor = vec4(1.0); }";
    let port = ported(&[("scene.toml", scene), ("a.frag", shader)], "three");
    port.assert_has("scene.toml", &["#ff4020"]);
    assert!(port.notes().contains("unlit"), "{}", port.notes());
}

#[test]
fn a_sprite_keeps_its_depth_its_tangent_and_its_bones_weights() {
    let vertex =
        "attribute vec3 in_Position; attribute vec4 in_Tangent, in_BoneWeight; varying vec3 seen;
        void main() {
            gl_Position = gm_Matrices[4] * vec4(in_Position * 0.5, 1.0);
            seen = vec3(gl_Position.z, in_Tangent.x, in_BoneWeight.x);
        }";
    let fragment = "varying vec3 seen; void main() { gl_FragColor = vec4(seen, 1.0); }";
    let files = [("a.fsh", fragment), ("a.vsh", vertex)];
    for engine in ["three", "godot"] {
        assert_eq!(ported(&files, engine).0.trials[0].agreement, 1.0);
    }
}

#[test]
fn an_engines_uniform_is_not_renamed_to_one_of_the_authors_names() {
    let shader = "shader_type canvas_item;
        void fragment() {
            vec2 texture_pixel_size = vec2(0.5);
            COLOR = vec4(fract(UV * texture_pixel_size / TEXTURE_PIXEL_SIZE / 64.0), 0.0, texture(TEXTURE, UV).a);
        }";
    for engine in ["love", "three", "gamemaker", "godot@3"] {
        ported(&[("a.gdshader", shader)], engine);
    }
}

#[test]
fn a_godot_material_holds_an_array_of_colours_as_its_editor_does() {
    let shader = "shader_type canvas_item;
        uniform vec3 inks[2] : source_color; // = 0.25, 0.5, 0.75, 1, 0.5, 0
        void fragment() { COLOR.rgb = mix(inks[0], inks[1], UV.x); }";
    let colours = "PackedColorArray(0.25, 0.5, 0.75, 1, 1, 0.5, 0, 1)";
    ported(&[("a.gdshader", shader)], "godot").assert_has(".tres", &[colours]);
}
