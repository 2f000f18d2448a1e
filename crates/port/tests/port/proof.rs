//! What "proved" takes, and which GLSL a target gets.

use shadewright_scene::Platform::{self, Desktop, Gles2, Mobile, WebGl1, WebGl2};
use shadewright_source::{Code, Error};

use crate::support::{Given, Ported, difference, ported, try_port};

fn toy(above: &str, body: &str) -> String {
    format!(
        "{above}\nvoid mainImage(out vec4 o, in vec2 p) {{\no = vec4(p / 64.0, 0.0, 1.0);\n{body}\n}}\n"
    )
}

fn port_for(target: Platform, shader: &str, engine: &str) -> Result<Ported, Error> {
    try_port(&[("a.glsl", shader)], engine, &Given::set(""), target)
}

#[test]
fn a_difference_is_found_behind_any_value_time_or_size() {
    let uniforms = "uniform float x; uniform int n; uniform bool on; uniform vec3 v;\nconst int LAST = 91;\n\
                    bool is_far(float d) { return d > 480.0 && d < 490.0; }";
    let conditions = [
        "if (x < -20.0)",
        "if (x == 0.3)",
        "if (is_far(x))",
        "if (n == LAST)",
        "if (on && v.z < 0.0)",
        "switch (n) { case -57: break; default: return; }",
        "if (iTime > 100.0)",
        "if (iResolution.y > iResolution.x)",
    ];
    for condition in conditions {
        // GameMaker's camera puts a sprite at another depth than any other engine's does.
        let body = format!("{condition} o.b = fract(gl_FragCoord.z * 2.0 + 0.25);");
        let error = port_for(Desktop, &toy(uniforms, &body), "gamemaker")
            .err()
            .expect(condition);
        assert_eq!(error.diagnostics[0].code, Code::PortDiffers, "{error}");
        assert!(error.to_string().contains("--time"), "{error}");
    }
}

#[test]
fn last_bits_and_undefined_values_refuse_no_port() {
    let bodies = [
        "if (x > 5.0) o.b = fract(43758.5 * sin(900.0 * tanh(p.x / iResolution.x)));",
        "if (x > 5.0) o.b = float(int(p.x) % int(x * 0.0) + 9) / 32.0;",
        "for (float at = 0.0; at != x; at += 0.25) o.b += 0.125;",
    ];
    let nan = toy(
        "uniform float x; // = 1",
        "o.rb = texture(iChannel0, p * x / x / 64.0).rb;",
    );
    assert!(try_port(&[("a.glsl", &nan)], "love", &Given::set("x=1"), Desktop).is_ok());
    for body in bodies {
        let shader = toy("uniform float x; // = 1", body);
        let port = try_port(
            &[("a.glsl", &shader)],
            "gamemaker",
            &Given::set("x=0"),
            Desktop,
        );
        let trials = port.unwrap_or_else(|error| panic!("{error}")).0.trials;
        assert!(trials.len() > 1 && trials.iter().all(|it| it.agreement >= 0.995));
    }
}

#[test]
fn a_picture_that_is_undefined_as_given_is_ported_but_not_proved() {
    let shader = toy(
        "uniform int n;",
        "o.b = float(int(p.x) % (n * n) + 9) / 80.0;",
    );
    let port = |set| {
        try_port(
            &[("a.glsl", &shader)],
            "gamemaker",
            &Given::set(set),
            Desktop,
        )
        .unwrap()
    };
    assert!(!port("n=0").0.is_conclusive && port("n=0").notes().contains("undefined"));
    // The spread comes to the same values.
    let given = port("n=3");
    assert!(given.0.trials[0].agreement == 1.0 && !given.0.is_conclusive);
    assert!(given.notes().contains("another picture with --size"));
}

#[test]
fn a_phone_tells_the_ports_pixels_apart() {
    let stripes = toy("", "o = vec4(mod(floor(p), 2.0), 0.0, 1.0);");
    let careful = "#ifdef GL_ES\nprecision highp float;\n#endif\n\
                   mediump vec4 effect(mediump vec4 c, Image t, mediump vec2 uv, mediump vec2 p) {\n\
                   return vec4(mod(floor(love_PixelCoord), 2.0), 0.0, 1.0);\n}\n";
    for shader in [&*stripes, careful] {
        for engine in ["love", "gamemaker", "glsl", "three"] {
            let port = ported(&[("a.glsl", shader)], engine);
            assert!(port.0.suits_devices, "{engine}: {}", port.notes());
            for size in [(2400, 16), (16, 2400)] {
                let given = Given {
                    size,
                    ..Given::set("")
                };
                let right = given.picture(&[("a.glsl", shader)]);
                assert_eq!(
                    difference(&right, &given.picture_on(&port.files(), Mobile)),
                    0,
                    "{engine}"
                );
            }
        }
    }
}

#[test]
fn a_port_that_loses_a_device_is_not_proved() {
    let shader = toy("uniform float all[100];", "o.b = all[int(p.x)];");
    let port = port_for(Desktop, &shader, "gamemaker").unwrap();
    assert!(
        !port.0.suits_devices && port.notes().contains("`webgl2`"),
        "{}",
        port.notes()
    );
    assert!(
        port_for(WebGl2, &shader, "gamemaker")
            .unwrap()
            .0
            .suits_devices
    );
}

#[test]
fn a_target_chooses_the_glsl() {
    let modern = toy("", "o.b = float(int(p.x) % 3) / 4.0 + tanh(p.y);");
    let cases = [
        ("love", Desktop, ".glsl", "#pragma language glsl3", true),
        ("love", Gles2, ".glsl", "#pragma", false),
        ("glsl", Desktop, ".frag", "#version", false),
        ("glsl", WebGl2, ".frag", "#version 300 es", true),
        ("glsl", Mobile, ".frag", "#version", false),
        ("three", Desktop, ".frag", "%", true),
        ("three", WebGl1, ".frag", "%", false),
        ("shadertoy", WebGl1, ".glsl", "%", false),
    ];
    for (engine, target, file, piece, is_there) in cases {
        let port = port_for(target, &modern, engine).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(
            port.text(file).contains(piece),
            is_there,
            "{}",
            port.text(file)
        );
    }
    let unsigned = toy("", "o.b = float(uint(p.x) * 2654435761u >> 24) / 255.0;");
    for (engine, target) in [("love", Gles2), ("three", WebGl1), ("glsl", WebGl1)] {
        let error = port_for(target, &unsigned, engine)
            .err()
            .expect(engine)
            .to_string();
        assert!(
            error.contains("`uint`") && error.contains("a.glsl:4"),
            "{error}"
        );
    }
}

#[test]
fn what_is_left_to_the_driver_is_said() {
    let codes = |body: &str| {
        let port = ported(&[("a.glsl", &toy("", body))], "love");
        Vec::from_iter(port.0.notes.iter().map(|it| it.0.code.name()))
    };
    let in_a_loop =
        "for (float i = 1.0; i < 4.0; i++) o.b += fract(sin(i) * 43758.5) * p.x / 200.0;";
    for body in ["o.b = fract(sin(floor(p.x)) * 43758.5);", in_a_loop] {
        assert!(codes(body).contains(&"magnifies-rounding"), "{body}");
    }
    assert!(codes("o.b = smoothstep(40.0, 9.0, p.x);").contains(&"outside-domain"));
    let hidden = "float far = exp(p.x * 9.0); o.b = 0.5 + max(0.0, far - exp(p.x * 10.0));";
    assert!(codes(hidden).contains(&"not-a-number"));
    assert_eq!(codes("o.b = 0.5 + 0.5 * sin(p.x / 9.0 + iTime);"), [""; 0]);
}

#[test]
fn a_look_up_at_a_nan_leaves_a_port_unproved_and_not_refused() {
    let shader = toy(
        "uniform float cells;",
        "vec2 uv = p / iResolution.xy; o = texture(iChannel0, uv - mod(uv, 1.0 / cells));",
    );
    let port = try_port(
        &[("a.glsl", &shader)],
        "godot",
        &Given::set("cells=7.3"),
        Desktop,
    );
    assert_eq!(port.unwrap().0.trials[0].agreement, 1.0);
}

#[test]
fn godot_is_refused_a_scene_that_needs_32_bit_surfaces() {
    let port = |stored: &str, read: &str| {
        let scene = "format = 1\nsurfaces.s = { format = 'rgba32f' }
            draw = [{ on = 's', cover = true, shader = 'a.glsl' }, { cover = 's', shader = 'b.glsl' }]";
        let a = toy("", &format!("o = vec4({stored});"));
        let b = toy(
            "",
            &format!("float x = texelFetch(iChannel0, ivec2(p), 0).x; o.b = {read};"),
        );
        let files = [("scene.toml", scene), ("a.glsl", &a), ("b.glsl", &b)];
        try_port(&files, "godot", &Given::set(""), Desktop)
    };
    let error = port("4096.0 + p.x / 64.0", "x - 4096.0").err().unwrap();
    assert!(error.to_string().contains("16-bit floats"), "{error}");
    // It is refused although a driver's rounding would move its picture too.
    let noisy = "40.0 * (x - 1.0) + 0.1 * fract(sin(floor(p.x)) * 43758.5)";
    assert!(port("1.0 + p.x / 4000.0", noisy).is_err());
    port("1e20", "min(x / 999.0, 1.0)")
        .unwrap()
        .assert_has("a.gdshader", &["65504.0"]);
}

#[test]
fn a_difference_that_rounding_does_not_explain_is_not_taken_for_grain() {
    // Godot blurs the smaller copies of its screen, which this reads only in a small picture.
    let shader = "shader_type canvas_item; uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap;
        void fragment() { COLOR = textureLod(screen, SCREEN_UV, SCREEN_PIXEL_SIZE.x > 0.01 ? 1.0 : 0.0); }";
    let given = Given {
        size: (72, 40),
        ..Given::set("")
    };
    let port = |engine| try_port(&[("a.gdshader", shader)], engine, &given, Desktop);
    let error = port("glsl").err().unwrap();
    assert!(error.to_string().contains("as given"), "{error}");
    // These have host code, which can blur.
    for (engine, script) in [("love", "_effect.lua"), ("three", "_effect.js")] {
        let port = port(engine).unwrap_or_else(|error| panic!("{error}"));
        assert!(port.0.trials[0].agreement > 0.995 && port.0.is_conclusive);
        port.assert_has(script, &["\"blurred\")"]);
    }
    let sharp = shader.replace("? 1.0", "? 0.0");
    let port = ported(&[("a.gdshader", &sharp)], "love");
    assert!(!port.text("_effect.lua").contains("blurred"));
}

#[test]
fn a_pictures_size_is_its_own_beside_another_sampler() {
    let shader = "shader_type canvas_item; uniform sampler2D other;
        void fragment() { COLOR = texture(other, UV) * vec4(20.0 * TEXTURE_PIXEL_SIZE, 1.0, 1.0); }";
    let scene =
        "format = 1\n[[draw]]\ncover = 'sprite'\nshader = 'a.gdshader'\ntextures.other = 'picture'";
    let port = ported(&[("scene.toml", scene), ("a.gdshader", shader)], "three");
    assert!(port.0.trials[0].agreement == 1.0 && !port.0.trials[0].is_flat);
}

#[test]
fn a_blend_that_the_target_has_no_name_for_is_made_where_it_can_be() {
    let port = |blend: &str, engine| {
        let scene = format!(
            "format = 1\nclear = '#c08040'\n[[draw]]\ncover = true\nshader = 'a.glsl'\nblend = {blend}"
        );
        let files = [("scene.toml", &*scene), ("a.glsl", &toy("", ""))];
        try_port(&files, engine, &Given::set(""), Desktop)
    };
    let darken = "{ source = 'zero', destination = 'inv_src_colour' }";
    let lighten = "{ source = 'one', destination = 'one', operation = 'max' }";
    for (blend, engine, file, piece) in [
        (darken, "love", "_effect.lua", "\"multiply\""),
        (darken, "godot", ".gdshader", "blend_mul"),
        (
            lighten,
            "three",
            "_effect.js",
            "blendEquation: THREE.MaxEquation",
        ),
    ] {
        let port = port(blend, engine).unwrap_or_else(|error| panic!("{error}"));
        port.assert_has(file, &[piece]);
    }
    let error = port(lighten, "godot").err().unwrap();
    assert_eq!(error.diagnostics[0].code, Code::Unportable);
}

#[test]
fn a_corner_behind_the_eye_leaves_a_port_to_godot_unproved() {
    let shader = "#ifdef VERTEX
        extern float tilt;
        vec4 position(mat4 m, vec4 p) { return m * p + vec4(0, 0, 0, tilt * p.x / 64.0); }
        #endif
        vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return vec4(uv, 0.5, 1.0); }";
    let port = try_port(
        &[("a.glsl", shader)],
        "godot",
        &Given::set("tilt=0.4"),
        Desktop,
    )
    .unwrap();
    assert!(port.0.trials[0].agreement > 0.995 && !port.0.is_conclusive);
    assert!(port.notes().contains("`w` is negative"), "{}", port.notes());
}
