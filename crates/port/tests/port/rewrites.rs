//! Each rewrite is right for every value, or the port is refused with its line.

use shadewright_scene::Platform;
use shadewright_source::Code;

use crate::support::{Given, difference, ported, try_port};

/// Far from each other, and from what the proof tries.
const VALUES: [&str; 6] = [
    "n=6 x=1",
    "n=-13 x=-2.5",
    "n=31 x=0.49999997",
    "n=16777217 x=8388609",
    "n=-2147483647 x=0.00001",
    "n=2147483647 x=3e25",
];

/// A shader whose body sets the float `r` or the int `k`, from the uniforms `x` and `n`.
fn shader(above: &str, body: &str) -> String {
    format!(
        "uniform int n;\nuniform float x;\n{above}\nvoid mainImage(out vec4 o, in vec2 p) {{\n\
         float r = 0.0;\nint k = 0;\n{body}\n\
         o = vec4(fract(r), fract(float(k - k / 251 * 251) / 251.0), p.x / 64.0, 1.0);\n}}\n"
    )
}

#[track_caller]
fn assert_right(engines: &str, cases: &[(&str, &str)]) {
    for (above, body) in cases {
        let files = [("a.glsl", &*shader(above, body))];
        for engine in engines.split(' ') {
            let port = ported(&files, engine);
            assert!(port.0.suits_devices, "{body} to {engine}: {}", port.notes());
            for given in VALUES.map(Given::set) {
                let gap = difference(&given.picture(&files), &port.picture(&given));
                assert!(
                    gap <= 1,
                    "{body} to {engine} differs by {gap} with {given:?}"
                );
            }
        }
    }
}

#[test]
fn an_array_is_not_overwritten_while_it_is_read() {
    let reader = "float all[2];\nfloat first() { return all[0]; }";
    assert_right(
        "gamemaker glsl",
        &[
            (
                "",
                "float a[2] = float[2](0.25, 0.5); if (n > 5) a = float[2](a[1], a[0]); r = a[0] - a[1];",
            ),
            (
                "",
                "float a[2] = float[2](0.25, 0.5); { float a[2] = float[2](a[1], a[0]); r = a[0] - a[1]; }",
            ),
            (
                reader,
                "all[0] = 0.25; all = float[2](0.5, first()); r = all[1];",
            ),
            (
                "float last(float a[2]) { return a[1]; }",
                "if (last(float[2](0.0, x)) > 0.5) r = 0.5;",
            ),
        ],
    );
}

#[test]
fn integers_keep_their_signs_and_all_their_bits() {
    assert_right(
        "gamemaker",
        &[
            ("", "k = (n - int(p.x)) >> 3 & 1;"),
            ("", "k = (n >> (int(p.x) & 31)) + (n << (int(p.y) & 31));"),
            ("", "k = n << 31 | n >> 31 & 5;"),
            (
                "",
                "k = (n ^ int(p.x) - 32) + (n | -int(p.y)) + (n & ~int(p.x));",
            ),
            (
                "",
                "ivec2 v = ivec2(n, -n) ^ ivec2(p) | 2; v >>= ivec2(1, n & 7); k = v.x - v.y;",
            ),
            (
                "",
                "ivec2 v = max(abs(ivec2(n, 1 - n)), 3) - min(ivec2(n), ivec2(p)); k = v.x + 3 * v.y;",
            ),
            (
                "",
                "k = clamp(ivec2(n, 3), -16777219, 16777219).x + sign(ivec2(n)).y;",
            ),
        ],
    );
}

#[test]
fn functions_of_floats_keep_their_digits() {
    assert_right(
        "gamemaker",
        &[
            (
                "",
                "k = int(clamp(round(x), -1e9, 1e9)); r = roundEven(p.x - 9.0) / 16.0;",
            ),
            ("", "r = 0.3 * tanh(x) / clamp(x, -1.0, 1.0);"),
            (
                "",
                "float s = clamp(x, -0.9, 0.9); r = 0.1 * (sinh(s) + asinh(s) + atanh(s)) / s;",
            ),
            ("", "r = 0.01 * (asinh(x) + acosh(1.0 + abs(x)));"),
            (
                "",
                "r = mix(vec2(0.25), vec2(1.0 / (1.0 - x)), bvec2(x < 0.0)).x;",
            ),
            ("", "r = mix(0.25, sqrt(x), x > 0.0 && x < 1.0);"),
        ],
    );
}

#[test]
fn what_has_an_effect_runs_once_and_only_when_it_did() {
    let next = "int calls = 0;\nint next() { return ++calls; }";
    assert_right(
        "gamemaker",
        &[
            (
                next,
                "k = next() % 2 + 5 * abs(next() - 9); k = 7 * k + (next() >> 1); k = 3 * k + calls;",
            ),
            (
                next,
                "switch (next()) { case 0: k = 9; case 2: k += 5; break; default: k = 20; } k += calls;",
            ),
            (
                next,
                "do { k += 7; if (n > 0) continue; k++; } while (next() < 3); k += calls;",
            ),
            (
                next,
                "vec4 v = vec4(0.0); v[next()] += 0.25; r = v.y + v[next()]; k = calls;",
            ),
            (
                "",
                "int left = 3; while (bool more = left-- > 0) k += int(more);",
            ),
        ],
    );
}

#[test]
fn a_choice_between_structs_is_written_as_webgl_takes_it() {
    let hit = "float pick(float v) { return v; }\nstruct Hit { float d; int id; };\nint calls = 0;\n\
               Hit far() { return Hit(0.75, ++calls); }\n\
               Hit nearer(Hit a, Hit b) { return a.d < b.d ? a : b; }";
    let bodies = [
        "k = nearer(Hit(x, 10), Hit(0.5, 20)).id;",
        "Hit a = Hit(0.25, 5), b = Hit(0.5, 9); r = (n < 0 ? a : n > 9 ? b : Hit(0.125, 0)).d;",
        "Hit a = n < 0 ? far() : Hit(0.5, 9); a = n > 9 ? far() : a; k = a.id + 10 * calls;",
    ];
    assert_right("three love glsl gamemaker", &bodies.map(|it| (hit, it)));
    for body in bodies {
        let port = ported(&[("a.glsl", &shader(hit, body))], "three");
        assert!(!port.text(".frag").contains('?'), "{}", port.text(".frag"));
    }
}

#[test]
fn webgl_1_gets_indices_that_it_takes() {
    let cell = "struct Cell { float v; };";
    assert_right(
        "gamemaker",
        &[
            (
                "const float A[3] = float[](0.125, 0.5, 0.75);",
                "r = A[n & 1] + vec3(0.0, 0.25, 0.0)[int(p.y) % 3];",
            ),
            (
                "",
                "mat2 m = mat2(0.125); m[n & 1][int(p.x) & 1] += 0.25; r = m[1][0] + m[int(p.y) & 1].y;",
            ),
            (
                cell,
                "Cell all[2]; all[n & 1].v = 0.5; r = all[int(p.x) & 1].v;",
            ),
        ],
    );
}

#[test]
fn the_authors_macros_do_not_reach_into_what_a_port_adds() {
    assert_right(
        "gamemaker love three",
        &[
            (
                "#define a 0.5\n#define result 3\n#define i 2",
                "r = round(x * a) / 8.0; k = (n ^ result) + i;",
            ),
            (
                "#define HALF(v) v * 0.5",
                "r = HALF(gl_FragCoord.y) / 16.0;",
            ),
        ],
    );
}

#[test]
fn a_variable_is_renamed_inside_a_macros_argument() {
    let body = "float v = 0.25; { float v = 0.375; r = TWICE(v); }";
    assert_right("godot", &[("#define TWICE(a) ((a) + (a))", body)]);
}

#[test]
fn what_a_browser_starts_at_zero_is_given_a_zero() {
    let cases = [
        ("", "float a[2]; a[0] = x; r = a[1];", "a[i] = 0.0;"),
        (
            "bool put(out float v) { v = 1.0; return true; }",
            "float v; if (n > 0 && put(v)) k = 1; r = v;",
            "float v = 0.0;",
        ),
        (
            "struct Row { float v[2]; };",
            "Row row; r = row.v[1];",
            "row.v[i] = 0.0;",
        ),
    ];
    for (above, body, zero) in cases {
        ported(&[("a.glsl", &shader(above, body))], "love").assert_has(".glsl", &[zero]);
    }
    let filled = shader("", "float a[2]; a[0] = x; a[1] = 0.5; r = a[n & 1];");
    assert!(
        !ported(&[("a.glsl", &filled)], "love")
            .text(".glsl")
            .contains("a[i]")
    );
}

#[test]
fn a_smaller_level_of_a_picture_keeps_its_size_and_its_rows() {
    assert_right(
        "gamemaker",
        &[(
            "",
            "k = textureSize(iChannel0, n & 3).x; r = texture(iChannel0, p / 64.0).g;",
        )],
    );
    assert_right(
        "love",
        &[("", "r = 0.9 * texelFetch(iChannel0, ivec2(p) / 4, 1).g;")],
    );
}

#[test]
fn what_would_run_another_number_of_times_is_refused_with_its_line() {
    let stop = "float stop() { discard; return 0.0; }\nfloat last(float a[2]) { return a[1]; }";
    let cases = [
        ("\n", "int a[2] = int[2](5, 6); a[k++] %= 4; k += a[0];"),
        ("\n", "r = textureLod(iChannel0, p, float(k++)).r;"),
        (stop, "r = n > 99 ? last(float[2](0.0, stop())) : 0.5;"),
    ];
    for (above, body) in cases {
        let files = [("a.glsl", &*shader(above, body))];
        let outcome = try_port(&files, "gamemaker", &Given::set(""), Platform::Desktop);
        let error = outcome.err().expect(body);
        assert_eq!(error.diagnostics[0].code, Code::Unportable, "{error}");
        assert!(error.to_string().contains("a.glsl:8"), "{error}");
    }
}
