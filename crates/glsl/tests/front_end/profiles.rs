//! What rendering lets pass, and a strict profile refuses.

use shadewright_glsl::{Profile, Version};

use crate::support::{lenient, under};

const ES_100: Profile = Profile::strict(Version::Es(100));

fn program(globals: &str, body: &str) -> String {
    format!("precision mediump float;\nuniform float u;\n{globals}\nvoid main() {{ {body} }}")
}

#[test]
fn desktop_habits_render_but_are_not_es_100() {
    for (globals, body, code) in [
        ("", "float a = 1;", "implicit-conversion"),
        ("", "float a = 1.0f;", "float-suffix"),
        ("", "int a = 7 % 2;", "not-in-version"),
        ("", "float a = round(u);", "not-in-version"),
        ("", "float input = u;", "reserved-word"),
        ("", "vec2 a = {1.0, 2.0};", "brace-initialiser"),
        ("", "float a = dFdx(u);", "needs-extension"),
        ("#region setup", "", "unknown-directive"),
        ("void f() { #region it's long\n}", "", "unknown-directive"),
        ("float g = u;", "", "global-initialiser"),
        ("uniform float v = 1.0;", "", "uniform-initialiser"),
        ("void f() {};", "", "stray-semicolon"),
    ] {
        let text = program(globals, body);
        assert_eq!(lenient(&text).rendered(), "");
        assert_eq!(under(ES_100, &text).codes(), [code], "{text}");
    }
}

#[test]
fn webgl_1_wants_simple_loops_and_indices() {
    let webgl = Profile {
        webgl: true,
        ..ES_100
    };
    assert_eq!(
        under(
            webgl,
            &program("", "float a[4]; for (int i = 0; i < 3; i++) a[i + 1] = u;")
        )
        .rendered(),
        ""
    );
    for body in [
        "for (float i = 0.0; i < u; i++) {}",
        "while (u > 0.0) {}",
        "for (int i = 0; i < 4; i++) i++;",
        "float a[4]; a[int(u)] = 1.0;",
    ] {
        let text = program("", body);
        assert_eq!(under(ES_100, &text).rendered(), "");
        assert!(under(webgl, &text).compilation.shader.is_none(), "{body}");
    }
}

#[test]
fn fixes_make_a_shader_that_passes() {
    let mut text = program(
        "#region\nfloat half(float x) { return x / 2; };",
        "float a = half(1.5f) * 3\ngl_FragColor = vec4(a);",
    );
    let outcome = under(ES_100, &text);
    let fixes = outcome
        .compilation
        .diagnostics
        .into_iter()
        .map(|found| found.fix.expect("a fix"));
    let mut edits: Vec<_> = fixes.flat_map(|fix| fix.edits.to_vec()).collect();
    edits.sort_by_key(|edit| edit.span.range().start);
    for edit in edits.iter().rev() {
        text.replace_range(edit.span.range(), &edit.text);
    }
    assert_eq!(under(ES_100, &text).rendered(), "");
}
