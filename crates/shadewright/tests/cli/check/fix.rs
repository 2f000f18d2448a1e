//! `check --fix`.

use super::{assert_finds, findings, love};
use crate::support::Folder;

/// LÖVE shaders that run on a desktop and not on a phone, each as what is above `effect` and its
/// body, with a text that the repair must write.
pub const REPAIRS: &[(&str, &str, &str)] = &[
    (
        "",
        "return colour * (7 / 2) * uv.x / -4;",
        "float(7 / 2) * uv.x / -4.0",
    ),
    (
        "float one() { return(1); }\n",
        "return vec4(uv, one(), 0.5f);",
        "return float(1);",
    ),
    (
        "#define TAPS 3\n#define HALF(x) (x / 2)\n",
        "float sum = 0.0;\nfor (int i = 0; i < TAPS; i++) sum += HALF(uv.x) * i / TAPS;\nreturn vec4(sum);",
        "#define TAPS 3\n#define HALF(x) (x / 2.0)",
    ),
    (
        "",
        "int n = 3;\nreturn vec4(uv, 0, 1) / max(n, 2);",
        "max(float(n), 2.0)",
    ),
    (
        "",
        "mat2x2 turn = mat2x2(0, 1, 1, 0);\nreturn vec4(turn * uv, 0, 1);",
        "mat2 turn = mat2(",
    ),
    (
        "float pi = 3.14;\nfloat tau = pi * 2.0;\n",
        "return vec4(sin(uv.x * tau));",
        "const float pi",
    ),
    (
        "extern vec2 size;\nvec2 texel = 1.0 / size;\nfloat reach = texel.x * 4;\n",
        "  return Texel(image, uv + reach);",
        "{\n  texel = 1.0 / size;\n  reach = texel.x * 4.0;\n  return",
    ),
    (
        "const float weights[] = float[](0.25, 0.5, 1);\n",
        "vec2 taps[2] = vec2[2](uv, 1 - uv);\nreturn vec4(taps[0] * weights[1], taps[1] * weights[2]);",
        "vec2 taps[2];\ntaps[0] = uv;\ntaps[1] = 1.0 - uv;\n",
    ),
    (
        "extern vec2 a = vec2(0.5, 1), b = vec2(2); // both\n",
        "return vec4(uv * a, uv * b);",
        "extern vec2 a, b; // the game must call shader:send(\"a\", {0.5, 1}) shader:send(\"b\", {2, 2})",
    ),
    (
        "float round(float x) { return floor(x + 0.25); }\nfloat max(vec2 v) { return max(v.x, v.y); }\n",
        "return vec4(round(uv.x), max(uv), 0, 1);",
        "float max_(vec2 v) { return max(v.x, v.y); }",
    ),
    (
        "extern float sway;\nvarying float flat;\n#ifdef VERTEX\n\
         vec4 position(mat4 m, vec4 p) { flat = sway; return m * p; }\n#endif\n",
        "return vec4(flat + sway);",
        "extern highp float sway;\nvarying float flat_;",
    ),
    (
        "#if FANCY\n#error\n#endif\n",
        "float a[2];\nmat2 m = transpose(mat2(1, 2, 3, 4));\nreturn vec4(m * uv, clamp(3, 0, 1), 1) / max(a.length(), 1);",
        "#if defined(FANCY) && FANCY",
    ),
    (
        "#pragma language glsl3\n",
        "vec2 texture = uv;\nconst float x = texture.x;\nreturn Texel(image, texture) * x;",
        "vec2 texture_ = uv;\nfloat x = texture_.x;",
    ),
];

#[test]
fn each_repair_satisfies_phones_and_keeps_the_picture() {
    let folder = Folder::new();
    for (above, body, expected) in REPAIRS {
        folder.write("a.glsl", love(above, body));
        let before = folder.render("a.glsl --size 16x8");
        assert!(
            !findings(&folder, "a.glsl --target gles3").is_empty(),
            "{body}"
        );
        findings(&folder, "a.glsl --fix");
        let fixed = String::from_utf8(folder.read("a.glsl")).unwrap();
        assert!(fixed.contains(expected), "no `{expected}` in:\n{fixed}");
        let to_send = ["warning send-uniform 2"].repeat(usize::from(fixed.contains("must call")));
        assert_finds(&folder, "a.glsl --target gles3 --fix", &to_send);
        assert_eq!(folder.read("a.glsl"), fixed.as_bytes());
        assert!(folder.render("a.glsl --size 16x8") == before, "{fixed}");
    }
}

#[test]
fn plain_glsl_gets_its_precision_and_extension() {
    let main = "void main() { vec2 at = gl_FragCoord.xy; gl_FragColor = vec4(fwidth(at), at); }\n";
    let folder = Folder::with("a.frag", format!("// Edges.\n{main}"));
    assert_finds(&folder, "a.frag --target webgl1 --fix", &[]);
    let fixed = String::from_utf8(folder.read("a.frag")).unwrap();
    assert!(
        fixed.starts_with("// Edges.\n#ifdef GL_OES_standard_derivatives\n"),
        "{fixed}"
    );
    assert!(
        fixed.ends_with(&format!("precision highp float;\n#endif\n{main}")),
        "{fixed}"
    );
}

#[test]
fn a_repair_that_could_change_a_result_is_left_and_the_others_are_made() {
    let above =
        "#define BOTH(n) vec2(uv.x * n, n / 2)\nextern float uv;\nfloat twice = uv * 2.0;\n";
    let body = "return vec4(BOTH(1), twice, 1) * 1;";
    let folder = Folder::with("a.glsl", love(above, body));
    let left = ["error global-initialiser 3", "error implicit-conversion 5"];
    assert_finds(&folder, "a.glsl --target gles2 --fix", &left);
    assert_eq!(
        folder.read("a.glsl"),
        love(above, &body.replace("* 1;", "* 1.0;")).as_bytes()
    );
}

#[test]
fn a_global_stays_where_another_build_would_lose_its_value() {
    let scaled = "extern float k;\nfloat twice = k * 2.0;\n";
    let effect = love("", "return vec4(twice);");
    let two_entries = format!("{scaled}#ifdef GL_ES\n{effect}#else\n{effect}#endif\n");
    let read_early = format!("{scaled}#ifdef FANCY\nfloat more = twice;\n#endif\n{effect}");
    let assigned = love(
        "float k = 0.25;\nfloat twice = k * 2.0;\n",
        "#ifdef FANCY\nk = 1.0;\n#endif\nreturn vec4(twice + k);",
    );
    for shader in [two_entries, read_early, assigned] {
        let folder = Folder::with("a.glsl", &shader);
        assert_finds(&folder, "a.glsl --fix", &["warning global-initialiser 2"]);
        assert_eq!(folder.read("a.glsl"), shader.as_bytes());
    }
    let by_stage = format!("{scaled}#ifndef VERTEX\n{effect}#endif\n");
    assert_finds(&Folder::with("a.glsl", by_stage), "a.glsl --fix", &[]);
}

#[test]
fn a_repair_that_changes_the_picture_is_taken_back() {
    // The repair of the uniform adds lines.
    let shader = love(
        "extern float grey = 0.1;\n",
        "return vec4(grey * float(__LINE__)) * 1;",
    );
    let folder = Folder::with("a.glsl", &shader);
    assert_finds(&folder, "a.glsl --fix", &["warning uniform-initialiser 1"]);
    assert_eq!(
        folder.read("a.glsl"),
        shader.replace("* 1", "* 1.0").as_bytes()
    );
}

#[test]
fn where_the_desktop_is_es_too_a_uniforms_value_becomes_a_comment() {
    let main = "void main() { gl_FragColor = vec4(tint, 1.0); }\n";
    let folder = Folder::with(
        "a.fsh",
        format!("uniform vec3 tint = vec3(0.5, 1.0, 0.0);\n{main}"),
    );
    let text = assert_finds(&folder, "a.fsh --fix", &["warning send-uniform 1"]);
    assert!(text.contains("shader_set_uniform_f_array("), "{text}");
    assert!(
        folder
            .read("a.fsh")
            .starts_with(b"uniform vec3 tint; // = 0.5, 1, 0; set it with")
    );
    assert_eq!(
        folder.render("a.fsh --size 1x1").get_pixel(0, 0).0,
        [128, 255, 0, 255]
    );
}

#[test]
fn line_ends_and_encodings_are_kept() {
    let before = love(
        "// caf\u{e9} \u{e9}t\u{e9}\nextern float k;\nfloat j = k + 1;\n",
        "\treturn colour * j * 2;  ",
    );
    let after = before
        .replace("j = k + 1", "j")
        .replace("{\n", "{\n\tj = k + 1.0;\n")
        .replace("* 2", "* 2.0");
    let marked = |text: &str| format!("\u{feff}{text}").encode_utf16().collect::<Vec<_>>();
    type Form<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let forms: [Form<'_>; 6] = [
        &|text| text.trim_end().into(),
        &|text| text.replace('\n', "\r\n").into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| text.chars().map(|character| character as u8).collect(),
        &|text| {
            marked(text)
                .into_iter()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        &|text| {
            marked(text)
                .into_iter()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
    ];
    for form in forms {
        let folder = Folder::with("a.glsl", form(&before));
        assert_finds(&folder, "a.glsl --fix", &[]);
        assert_eq!(folder.read("a.glsl"), form(&after));
        assert_eq!(folder.names(), ["a.glsl"]);
    }
}

#[test]
fn a_read_only_file_is_left_and_named() {
    let shader = love("", "return colour * 2;");
    let folder = Folder::with("a.glsl", &shader);
    let mut permissions = folder.path("a.glsl").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("a.glsl"), permissions).unwrap();
    folder
        .run("check a.glsl --fix --size 4x4")
        .fails(1, &["a.glsl", "read-only"]);
    assert_eq!(folder.read("a.glsl"), shader.as_bytes());
}
