//! Operations that GLSL leaves undefined for values that they get.

use shadewright_scene::Platform::Desktop;
use shadewright_source::{Code, Error};

use crate::support::{Given, Ported, try_port};

/// The body is line 3.
fn port(body: &str, set: &str, engine: &str) -> Result<Ported, Error> {
    let shader = format!(
        "#define CUBE(v) pow(v, 3.0)\n\
         uniform float x; void mainImage(out vec4 o, vec2 p) {{ o = vec4(p / 64.0, 0.0, 1.0); vec2 q = p / 32.0 - 1.0;\n{body}\n}}"
    );
    try_port(&[("a.glsl", &shader)], engine, &Given::set(set), Desktop)
}

#[test]
fn a_guard_leaves_nothing_to_the_driver_and_the_picture_as_it_is() {
    let cases = [
        ("o.b = pow(q.x, 2.0);", "pow(abs(q.x), 2.0)"),
        ("o.b = 0.5 + CUBE(q.x);", "safe_pow"),
        ("o.gb = 0.5 + pow(q, vec2(5.0, 3.0));", "safe_pow"),
        ("o.b = sqrt(q.x);", "sqrt(max(q.x, 0.0))"),
        (
            "o.b = max(0.0, normalize(floor(max(q, 0.0) * 2.0)).x);",
            "safe_normalize",
        ),
        ("o.b = max(0.2, mod(q, vec2(0.5, 0.0)).y);", "safe_mod"),
        ("o.b = min(0.8, 0.5 + log(q.x));", "10000.0"),
        (
            "float k = 0.0; o.b = clamp(q.x / k, 0.0, 0.5);",
            "not_zero(k)",
        ),
    ];
    for (at, (body, piece)) in cases.into_iter().enumerate() {
        let (engine, file) = [
            ("love", ".glsl"),
            ("three", ".frag"),
            ("godot", ".gdshader"),
        ][at % 3];
        let port = port(body, "", engine).unwrap_or_else(|error| panic!("{error}"));
        port.assert_has(file, &[piece]);
        let [(note, _)] = &port.0.notes[..] else {
            panic!("{body}: {}", port.notes());
        };
        assert!(note.code == Code::Ported && note.span.is_some(), "{body}");
        assert!(
            port.0.trials[0].agreement == 1.0 && port.0.is_conclusive,
            "{body}"
        );
    }
}

#[test]
fn a_picture_that_no_answer_keeps_is_refused_with_the_line() {
    // Only a NaN fails both tests.
    let body = |root| format!("float r = sqrt({root}); o.b = r > 0.5 || r <= 0.5 ? 1.0 : 0.0;");
    let error = port(&body("q.x"), "", "three").err().unwrap();
    assert_eq!(error.diagnostics[0].code, Code::Unportable);
    assert!(error.to_string().contains("a.glsl:3"), "{error}");
    // Here it is the value that is at fault.
    let port = port(&body("abs(x - 77.0) - 0.1"), "x=77", "three").unwrap();
    assert!(!port.0.is_conclusive && port.notes().contains("`sqrt`"));
}

#[test]
fn what_is_undefined_only_before_the_pointer_moves_is_not_refused() {
    let body = "float r = sqrt(iMouse.x - 0.5); o.b = r > 0.5 || r <= 0.5 ? 1.0 : 0.0;";
    assert!(!port(body, "", "three").unwrap().0.is_conclusive);
}
