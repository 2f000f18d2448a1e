//! Shaders that are drawn on meshes.

use shadewright_scene::Platform::Desktop;
use shadewright_source::Code;

use crate::support::{Given, difference, ported, try_port};

const VERTEX: &str = "uniform float DEPTH; varying vec3 facing; varying vec2 at;
    vec4 placed(vec3 p) { return modelMatrix * vec4(p + DEPTH * normal, 1.0); }
    void main() {
        facing = normalMatrix * normal;
        at = uv;
        gl_Position = projectionMatrix * viewMatrix * placed(position);
        gl_Position.y += 0.3 * gl_Position.x;
    }";
const FRAGMENT: &str = "uniform sampler2D map; varying vec3 facing; varying vec2 at;
    void main() {
        gl_FragColor = vec4(0.1 * at, 0.0, 1.0);
        if (!gl_FrontFacing) return;
        gl_FragColor.rgb += 0.5 * texture2D(map, at).rgb + 0.3 * abs(facing);
    }";

fn scene(keys: &str) -> String {
    format!(
        "format = 1\nengine = 'three'\nshaders.a = {{ file = 'a.frag', vertex = 'a.vert' }}\n\
         [[draw]]\nmesh = 'torus'\ntexture = 'picture'\nrotation = [50, 20, 0]\nshader = 'a'\n{keys}"
    )
}

#[test]
fn a_mesh_gets_a_spatial_shader_in_godot_4() {
    for (keys, mode) in [
        ("cull = 'front'", "cull_front"),
        (
            "blend = 'additive'\ndepth = 'test'",
            "blend_add, depth_draw_never",
        ),
    ] {
        let scene = scene(keys);
        let files = [
            ("scene.toml", &*scene),
            ("a.frag", FRAGMENT),
            ("a.vert", VERTEX),
        ];
        let port = ported(&files, "godot");
        port.assert_has(".gdshader", &["shader_type spatial;", mode]);
        port.assert_has("main.gd", &["painter.mesh(", "torus.obj"]);
        assert!(port.0.is_conclusive, "{}", port.notes());
        let given = Given::set("");
        assert!(difference(&given.picture(&files), &port.picture(&given)) <= 1);
    }
}

#[test]
fn godot_is_refused_a_mesh_among_what_is_flat() {
    let among = scene("[[draw]]\nrectangle = [9, 9]");
    for (scene, engine) in [(among, "godot"), (scene(""), "godot@3")] {
        let files = [
            ("scene.toml", &*scene),
            ("a.frag", FRAGMENT),
            ("a.vert", VERTEX),
        ];
        let error = try_port(&files, engine, &Given::set(""), Desktop)
            .err()
            .unwrap();
        assert_eq!(error.diagnostics[0].code, Code::Unportable);
        assert!(error.to_string().contains("a.vert:7"), "{error}");
    }
}

#[test]
fn a_note_says_that_a_meshs_picture_depends_on_where_its_corners_fall() {
    let (scene, steep) = (
        scene(""),
        "varying vec2 at; void main() { gl_FragColor = vec4(fract(6.0 * at), 0.0, 1.0); }",
    );
    let port = ported(
        &[
            ("scene.toml", &scene),
            ("a.frag", steep),
            ("a.vert", VERTEX),
        ],
        "three",
    );
    assert!((port.0.notes.iter()).any(|it| it.0.code == Code::MagnifiesRounding));
    port.assert_has("main.js", &["torus.obj"]);
}

#[test]
fn a_meshs_alpha_is_not_lost_in_silence() {
    let faint = "varying vec2 at; void main() { gl_FragColor = vec4(at, 0.0, 0.3); }";
    let scene = scene("").replace("engine", "alpha = 'keep'\nengine");
    let files = [
        ("scene.toml", &*scene),
        ("a.frag", faint),
        ("a.vert", VERTEX),
    ];
    let port = ported(&files, "godot");
    assert!(!port.0.is_conclusive && port.notes().contains("loses this shader's alpha"));
}
