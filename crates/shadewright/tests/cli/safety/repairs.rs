//! What each repair writes means what the text meant, at any value and in any branch.

use crate::support::Folder;

/// A LÖVE shader with the uniforms `k` and `n`, and `x`, which runs from -8 to 7 across the picture.
fn shader(above: &str, body: &str) -> String {
    format!(
        "extern float k;\nextern int n;\n{above}\nvec4 effect(vec4 c, Image t, vec2 uv, vec2 sc) {{\n    \
         int x = int(sc.x) - 8;\n    float r = k * 0.01 + float(n) * 0.00001;\n    {body}\n    \
         return vec4(fract(r / 61.0), fract(r / 7.3), fract(r * 0.9), 1.0);\n}}\n"
    )
}

/// What is above `effect`, and statements that work out `r`.
#[rustfmt::skip]
const LOWERED: &[(&str, &str)] = &[
    ("", "r += float((x + 9) % 5) + float(x * x * 3 % (n * n + 1));"),
    ("int calls = 0;\nint next() { return ++calls; }", "r += float(next() % 2 + 10 * (7 % next()) + 100 * calls);"),
    ("", "r += float((x >> 1) + 3 * (x & 3) + 7 * (x << 2) + ~x + (x >> 31));"),
    ("", "r += float((x & n) + 3 * (x | n) + 5 * (x ^ n) + ((x + 8) >> (n & 3)));"),
    ("", "int v = x + 20; v %= 7; v <<= 2; v |= x; v ^= 5; v >>= 1; v &= 15; r += float(v);"),
    ("", "ivec2 v = (ivec2(x, n) >> 1) & 7; r += float(v.x + 8 * v.y);"),
    ("const int SIZE = 7 % 4;\nconst int HALF = 9 >> 1;", "float a[SIZE]; a[2] = 1.5; r += a[2] + float(HALF);"),
    ("", "int big = 16777217 + x * 2; r += float(max(big, n) - 16777200 + abs(x) + 3 * clamp(x * n, -2, 3) + sign(x) + min(x, 1));"),
    ("", "switch (x + n) {\n    case 0: r += 1.0;\n    case 1: case -1: r += 2.0; break;\n    default: r += 4.0;\n    case 6: r += 8.0;\n    }"),
    ("", "switch (x) {\n    case 2: if (k > 5.0) break; r += 3.0; break;\n    case 3: { r += 5.0; break; }\n    }"),
    ("", "if (k > 5.0) switch (x) { case 1: r += 9.0; } else r += 20.0;"),
    ("", "switch (x * 2) { case 2: r += 1.0; }\n    switch (x + 1) { case 2: r += 2.0; break; default: switch (n + 0) { case 3: r += 4.0; } }"),
    ("", "for (int i = 0; i < n; i++) r += 1.0;"),
    ("", "for (int i = 5; i > x; i -= 2) { if (i == 1) continue; r += float(i); }"),
    ("", "for (int i = 0; i < 9 && r < k; i++) r += 1.5;"),
    ("", "float d = 2.0;\n    for (float at = k; at < 12.0; at += d) { float d = 5.0; r += d + at; }"),
    ("", "int i = x;\n    while (i < 4) { i++; if (i == 0) continue; r += 2.0; }\n    do { r += 3.0; } while (r < k);"),
    ("", "int i = 30;\n    for (int i = x; i < 3; i++) r += 1.0;\n    r += float(i);"),
    ("", "for (int i = 0; i < 8; i++) { for (int j = 0; j < 2; j++) if (i == x) i++; r += float(i); }"),
    ("", "float a[2]; a[0] = uv.x; a[1] = 9.0;\n    if (k > 5.0) { float a[2] = float[2](a[1], a[0]); r += a[0] + 3.0 * a[1]; }"),
    ("", "float a[2] = float[2](uv.x, 9.0);\n    if (k > 5.0) a = float[2](a[1], a[0]);\n    r += a[0] + 3.0 * a[1];"),
    ("float a[2];\nfloat first() { return a[0]; }", "a[0] = 4.0; a[1] = 0.0;\n    a = float[2](uv.x, first());\n    r += a[0] + 3.0 * a[1];"),
    ("float last(float all[2]) { return all[1]; }", "r += last(float[](1.0, uv.x * 9.0));"),
    ("", "r += mix(vec2(uv), vec2(1.0 / (k - 6.0)), bvec2(k < 0.0)).x * 9.0 + round(float(x) * 0.5);"),
];

const VALUES: [&str; 4] = [
    "--set k=0 --set n=0",
    "--set k=6 --set n=3",
    "--set k=-2.5 --set n=-5",
    "--set k=9 --set n=40000",
];

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

pub fn lowered_shaders() -> impl Iterator<Item = String> {
    LOWERED.iter().map(|(above, body)| shader(above, body))
}

/// The codes of what `check` finds, but for what running the shader does.
fn codes(folder: &Folder, arguments: &str) -> Vec<String> {
    let all = folder
        .run(&format!("check {arguments} --size 16x2 --format json"))
        .json();
    let all = all.as_array().unwrap().iter();
    let kept = all.filter(|it| it["severity"] == "error" || it["code"] == "send-uniform");
    kept.map(|it| it["code"].as_str().unwrap().into()).collect()
}

#[test]
fn what_es_100_lacks_is_rewritten_and_draws_the_same() {
    let folder = Folder::new();
    for before in lowered_shaders() {
        folder.write("a.glsl", &before);
        folder.write("b.glsl", &before);
        let left = codes(&folder, "a.glsl --target gles2,webgl1 --fix");
        let after = text(&folder, "a.glsl");
        assert!(left.is_empty() && after != before, "{left:?} in:\n{after}");
        for values in VALUES {
            let [old, new] =
                ["b.glsl", "a.glsl"].map(|it| folder.render(&format!("{it} --size 16x2 {values}")));
            assert!(old == new, "with {values}:\n{after}");
        }
    }
}

#[test]
fn a_port_draws_the_same_at_values_that_its_proof_did_not_try() {
    let folder = Folder::new();
    for before in lowered_shaders() {
        folder.write("a.glsl", &before);
        folder
            .run("port a.glsl --size 16x2 --to glsl -o out --force")
            .succeeds();
        let port = text(&folder, "out/a.frag");
        assert!(!port.contains("#version"), "{port}");
        for values in &VALUES[1..3] {
            let [old, new] =
                ["a.glsl", "out"].map(|it| folder.render(&format!("{it} --size 16x2 {values}")));
            assert!(old == new, "with {values}:\n{port}");
        }
    }
}

#[test]
fn no_repair_is_offered_that_is_wrong_for_a_branch_not_taken() {
    let either = |low: &str, high: &str| format!("#ifdef LOW\n{low}\n#else\n{high}\n#endif");
    let cases = [
        (
            either("#define TAPS 3", "#define TAPS 9.0"),
            "r += TAPS / 2;",
        ),
        (
            either("const int taps = 3;", "const float taps = 9.0;") + "\n#define TAPS taps",
            "r += TAPS / 2;",
        ),
        (
            either("#define REAL int", "#define REAL float"),
            "REAL taps = REAL(3);\n    r += taps / 2;",
        ),
        (
            "#define HALF(v) (v / 2)".into(),
            "r += HALF(k);\n#ifdef LOW\n    r += float(HALF(3));\n#endif",
        ),
        (
            either("#define SIZE 2", "#define SIZE 4"),
            "float a[SIZE];\n    r += float(a.length());",
        ),
        (
            String::new(),
            "switch (x) {\n#ifdef LOW\n    case 1: r += 1.0; break;\n#endif\n    default: r += 2.0;\n    }",
        ),
        (
            String::new(),
            "float a[2] = float[](1.0,\n#ifdef LOW\n    2.0\n#else\n    3.0\n#endif\n    );\n    r += a[1];",
        ),
        (
            either("extern float sample;", "const float sample = 1.0;"),
            "r += sample;",
        ),
    ];
    for (above, body) in cases {
        let folder = Folder::with("a.glsl", shader(&above, body));
        let all = folder.run("check a.glsl --size 4x2 --format json").json();
        let all = all.as_array().unwrap();
        assert!(
            !all.is_empty() && all.iter().all(|it| it["fixable"] == false),
            "{body}: {all:#?}"
        );
    }
}

#[test]
fn a_repair_that_suits_every_branch_is_still_made() {
    let above =
        "#ifdef LOW\n#define TAPS 3\n#define MASK 5\n#else\n#define TAPS 9\n#define MASK 7\n#endif";
    let body = "r += k / TAPS + float(x & MASK);\n    int i = x;\n    \
                for (; i < TAPS; i++) {\n#ifdef LOW\n    if (i == 1) continue;\n#endif\n    r += 1.0;\n    }";
    let folder = Folder::with("a.glsl", shader(above, body));
    folder.write("b.glsl", shader(above, body));
    assert_eq!(
        codes(&folder, "a.glsl --target gles2,webgl1 --fix"),
        [""; 0]
    );
    for macros in ["", "-D LOW"] {
        let [old, new] = ["b.glsl", "a.glsl"]
            .map(|it| folder.render(&format!("{it} --size 16x2 --set k=6 {macros}")));
        assert!(old == new, "{}", text(&folder, "a.glsl"));
    }
}

#[test]
fn a_desktop_driver_keeps_a_uniforms_initial_value() {
    let main = "void main() { gl_FragColor = vec4(gain); }\n";
    let folder = Folder::with("a.frag", format!("uniform float gain = 0.7;\n{main}"));
    assert_eq!(
        codes(&folder, "a.frag --target gles2 --fix"),
        ["send-uniform"]
    );
    // As a desktop's host compiles it, and with no comment to read.
    let code = text(&folder, "a.frag");
    let code = code.lines().map(|line| line.split("//").next().unwrap());
    folder.write(
        "b.frag",
        format!("#version 120\n{}", Vec::from_iter(code).join("\n")),
    );
    assert_eq!(folder.render("b.frag --size 1x1")[(0, 0)][0], 178);
}

#[test]
fn a_value_that_the_game_must_send_stays_reported() {
    let effect = "vec4 effect(vec4 c, Image t, vec2 uv, vec2 sc) { return c * gain; }\n";
    let main = "void main() { gl_FragColor = vec4(gain); }\n";
    for (name, code) in [("a.glsl", effect), ("a.fsh", main), ("a.frag", main)] {
        let folder = Folder::with(name, format!("uniform float gain = 0.7;\n{code}"));
        codes(&folder, &format!("{name} --fix"));
        assert_eq!(
            codes(&folder, &format!("{name} --target mobile")),
            ["send-uniform"],
            "{name}"
        );
        // It starts at 0 everywhere anyway.
        folder.write(name, format!("uniform float gain = 0.0;\n{code}"));
        assert_eq!(
            codes(&folder, &format!("{name} --target mobile --fix")),
            [""; 0],
            "{name}"
        );
    }
    let script =
        format!("local shader = love.graphics.newShader[[\nextern float gain = 0.7;\n{effect}]]\n");
    let folder = Folder::with("main.lua", script);
    assert_eq!(codes(&folder, "main.lua --fix"), ["send-uniform"]);
    let repaired = text(&folder, "main.lua");
    folder.write(
        "main.lua",
        repaired.clone() + "-- shader:send('gain', 0.7)\n",
    );
    assert_eq!(codes(&folder, "main.lua --target mobile"), ["send-uniform"]);
    let done = repaired.replace("// the game must call shader:send(\"gain\", 0.7)", "");
    folder.write("main.lua", done + "shader:send('gain', 0.7)\n");
    assert_eq!(codes(&folder, "main.lua --target mobile"), [""; 0]);
}

#[test]
fn no_comment_is_lost() {
    let body = "switch (x) { // one\n    case 0: // two\n    while (r < 2.0) /* three */ r += 1.0;\n    }\n    \
                float a[2] = float[](1.0, // four\n    2.0);\n    r += a[1] + float(x /* five */ % 3);";
    let folder = Folder::with("a.glsl", shader("", body));
    assert_eq!(
        codes(&folder, "a.glsl --target gles2,webgl1 --fix"),
        [""; 0]
    );
    let after = text(&folder, "a.glsl");
    for comment in [
        "// one\n",
        "// two\n",
        "/* three */",
        "// four\n",
        "/* five */",
    ] {
        assert_eq!(after.matches(comment).count(), 1, "{after}");
    }
}
