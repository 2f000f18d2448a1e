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
