//! What a phone draws otherwise than a desktop, and what it has no room for.

use serde_json::Value;

use super::{assert_finds, love};
use crate::support::{Folder, difference};

/// With no size given: each finding as `severity code line`, and all their text.
#[track_caller]
fn assert_has(folder: &Folder, arguments: &str, expected: &[&str]) -> String {
    let found = folder
        .run(&format!("check {arguments} --format json"))
        .succeeds()
        .json();
    let brief =
        |it: &Value| format!("{} {} {}", it["severity"], it["code"], it["line"]).replace('"', "");
    let briefs = Vec::from_iter(found.as_array().unwrap().iter().map(brief));
    assert_eq!(briefs, expected, "{found:#}");
    found.to_string()
}

/// The percentage of the pixels that a phone draws otherwise.
fn changed(folder: &Folder, arguments: &str) -> usize {
    let [desktop, phone] =
        ["desktop", "mobile"].map(|on| folder.render(&format!("{arguments} --target {on}")));
    let pairs = desktop.pixels().zip(phone.pixels());
    100 * pairs.filter(|(a, b)| difference(a.0, b.0) > 8).count() / desktop.pixels().len()
}

/// The fault is told with those words, shows when drawn that way, and `--fix` ends both.
#[track_caller]
fn assert_mended(folder: &Folder, name: &str, expected: &str, words: &str, drawn: &str) {
    let text = assert_has(folder, name, &[expected]);
    assert!(text.contains(words), "{text}");
    assert_has(folder, &format!("{name} --target mobile"), &[expected]);
    let drawn = format!("{name} {drawn}");
    let before = folder.render(&drawn);
    assert!(changed(folder, &drawn) > 20);
    assert_has(folder, &format!("{name} --fix"), &[]);
    assert!(changed(folder, &drawn) <= 2);
    assert!(folder.render(&drawn) == before);
}

const LATE: &str = "--time 3000.7 --size 640x360";

#[test]
fn a_mediump_clock_is_found_with_no_time_given() {
    let folder = Folder::with("ripple.frag", include_str!("phones/ripple.frag"));
    assert_has(&folder, "ripple.frag --time 1", &[]);
    let expected = "warning mediump-clock 6";
    assert_mended(
        &folder,
        "ripple.frag",
        expected,
        "after about a minute",
        LATE,
    );
    folder.write("scroll.glsl", include_str!("phones/scroll.glsl"));
    assert_mended(
        &folder,
        "scroll.glsl",
        "warning mediump-clock 3",
        "`time`",
        LATE,
    );
}

#[test]
fn godot_3_has_mediump_only_under_gles2() {
    let folder = Folder::with("scroll.shader", include_str!("phones/scroll.shader"));
    let gles2 = "config_version=4\n[rendering]\nquality/driver/driver_name=\"GLES2\"\n";
    let raised = format!("{gles2}gles2/compatibility/enable_high_float.Android=true\n");
    for settings in ["config_version=4\n", &raised] {
        folder.write("project.godot", settings);
        assert_has(&folder, "scroll.shader", &[]);
    }
    folder.write("project.godot", gles2);
    assert_mended(
        &folder,
        "scroll.shader",
        "warning mediump-clock 4",
        "`at`",
        LATE,
    );
}

#[test]
fn pixel_positions_are_found_with_no_size_given() {
    let folder = Folder::with("a.glsl", include_str!("phones/columns.glsl"));
    assert_has(&folder, "a.glsl --size 800x600", &[]);
    let expected = "warning mediump-fraction 2";
    assert_mended(
        &folder,
        "a.glsl",
        expected,
        "past about 1024 pixels",
        "--size 2400x2",
    );
    let rows = "return vec4(vec3(mod(floor(pixel.y), 2.0)), 1.0);";
    folder.write("rows.glsl", love("", rows));
    assert_has(&folder, "rows.glsl", &["warning mediump-fraction 2"]);
}

#[test]
fn a_mediump_integer_has_16_bits() {
    let folder = Folder::with("a.frag", include_str!("phones/integer-hash.frag"));
    assert_mended(
        &folder,
        "a.frag",
        "warning mediump-integer 5",
        "`h`",
        "--size 16x16",
    );
    let text = "#version 300 es\nprecision highp float; out vec4 o; uniform int n; // = 200
        void main() { int s = n * n; uint u = uint(n) * 400u;
        o = vec4(s == -25536, u == 14464u, uint(s) == 40000u, s / 2 < 0); }";
    folder.write("b.frag", text);
    let drawn = |on| {
        folder
            .render(&format!("b.frag --size 1x1 --alpha keep --target {on}"))
            .get_pixel(0, 0)
            .0
    };
    assert_eq!(
        [drawn("desktop"), drawn("mobile")],
        [[0, 0, 255, 0], [255; 4]]
    );
}

#[test]
fn a_distance_in_pixels_overflows_but_a_far_constant_does_no_harm() {
    let body =
        "vec2 gap = pixel - 0.5;\nreturn vec4(vec3(1.0 - sqrt(dot(gap, gap)) / 900.0), 1.0);";
    let folder = Folder::with("a.glsl", love("", body));
    assert_mended(
        &folder,
        "a.glsl",
        "warning mediump-overflow 3",
        "65504",
        "--size 512x4",
    );
    let body =
        "float far = 1e10;\nreturn vec4(min(far, uv.x), step(dot(pixel, pixel), 900.0), 0.0, 1.0);";
    folder.write("b.glsl", love("", body));
    assert_has(&folder, "b.glsl", &[]);
}

#[test]
fn a_hash_that_collapses_is_a_fault_and_one_with_other_grain_is_not() {
    let folder = Folder::new();
    for (precision, at, factor, shown, collapses) in [
        ("", "uv", "43758.5", "vec4(n)", true),
        ("", "uv", "43758.5", "Texel(image, uv) + 0.15 * n", true),
        (
            "",
            "floor(uv * 200.0)",
            "43758.5",
            "vec4(step(0.95, n))",
            true,
        ),
        ("highp", "uv", "43758.5", "vec4(n)", false),
        (
            "highp",
            "pixel",
            "43758.5",
            "Texel(image, uv) + 0.15 * n",
            false,
        ),
        ("", "floor(uv * 24.0)", "43.7", "vec4(n)", false),
    ] {
        let body = format!(
            "{precision} vec2 at = {at};\nfloat n = fract(sin(dot(at, vec2(12.9, 78.2))) * {factor});
            return vec4(({shown}).rgb, 1.0);"
        );
        folder.write("a.glsl", love("", &body));
        assert_has(
            &folder,
            "a.glsl",
            &["warning mediump-fraction 3"][..usize::from(collapses)],
        );
    }
}

#[test]
fn edges_that_move_by_a_pixel_are_not_seen() {
    for body in [
        "return Texel(image, floor(uv * 64.0) / 64.0);",
        "return vec4(vec3(mod(floor(uv.x * 16.0) + floor(uv.y * 16.0), 2.0)), 1.0);",
        "return Texel(image, pixel / love_ScreenSize.xy);",
    ] {
        assert_has(&Folder::with("a.glsl", love("", body)), "a.glsl", &[]);
    }
}

#[test]
fn the_games_script_says_what_is_a_clock() {
    let wave = |name: &str| {
        love(
            &format!("extern float {name};\n"),
            &format!("return vec4(vec3(0.5 + 0.5 * sin(uv.x * 9.0 + {name} * 3.0)), 1.0);"),
        )
    };
    for (name, script, is_clock) in [
        ("phase", "s:send('phase', love.timer.getTime() * 2)", true),
        (
            "phase",
            "t = 0\nfunction love.update(dt) t = t + dt; s:send('phase', t) end",
            true,
        ),
        ("phase", "s:send('phase', hero.angle)", false),
        ("time", "s:send('time', love.timer.getTime() % 6.28)", false),
        ("time", "s:send('time', world.age)", true),
        ("fade_time", "", false),
    ] {
        let folder = Folder::with("a.glsl", wave(name));
        folder.write("main.lua", script);
        assert_has(
            &folder,
            "a.glsl",
            &["warning mediump-clock 3"][..usize::from(is_clock)],
        );
    }
    let shader = "varying vec2 v_vTexcoord; uniform float shift;
        void main() { gl_FragColor = texture2D(gm_BaseTexture, fract(v_vTexcoord + shift)); }";
    let folder = Folder::with("a.fsh", shader);
    assert_has(&folder, "a.fsh", &[]);
    folder.write("game.yyp", "{}");
    folder.write(
        "Create_0.gml",
        "u_shift = shader_get_uniform(sh_a, \"shift\");",
    );
    folder.write(
        "Draw_0.gml",
        "shader_set_uniform_f(u_shift, current_time / 4000);",
    );
    assert_has(&folder, "a.fsh", &["warning mediump-clock 2"]);
}

#[test]
fn what_highp_cannot_mend_comes_with_other_advice() {
    let text = "precision highp float;\nvoid main() { gl_FragColor = vec4(mod(floor(gl_FragCoord.x), 2.0)); }";
    let folder = Folder::with("a.frag", text);
    let told = assert_has(&folder, "a.frag --fix", &["warning mediump-fraction 2"]);
    assert!(told.contains("in the vertex stage"), "{told}");
    assert_eq!(folder.read("a.frag"), text.as_bytes());
}

#[test]
fn a_value_that_was_made_up_gives_no_warning() {
    let folder = Folder::with("attr.glsl", include_str!("phones/attr.glsl"));
    assert_has(&folder, "attr.glsl", &[]);
    folder.write(
        "a.glsl",
        love("extern vec2 k;\n", "return Texel(image, fract(pixel / k));"),
    );
    assert!(assert_has(&folder, "a.glsl", &["note mediump-fraction 3"]).contains("guess at `k`"));
    assert_has(&folder, "a.glsl --set k=2400,1080", &[]);
    let glow = "return vec4(1.0 / (1.0 + length(pixel / k) / 900.0));";
    folder.write("b.glsl", love("extern vec2 k;\n", glow));
    assert_has(&folder, "b.glsl", &["note mediump-overflow 3"]);
    // No value of `amount` or `cells` saves this hash.
    let noise = "float n = fract(sin(dot(floor(uv * cells), vec2(12.9, 78.2))) * 43758.5);
        return vec4(vec3(n * amount), 1.0);";
    folder.write("c.glsl", love("extern float amount, cells;\n", noise));
    assert_has(&folder, "c.glsl", &["warning mediump-fraction 3"]);
}

#[test]
fn uniforms_past_what_a_device_promises_are_named() {
    let text = include_str!("phones/many-uniforms.glsl");
    let folder = Folder::with("a.glsl", text);
    let told = assert_finds(&folder, "a.glsl", &["warning device-limit 2"]);
    assert!(
        told.contains("1202 uniform vectors") && told.contains("224"),
        "{told}"
    );
    // LÖVE's screen size and `used` take a row each.
    for (most, target, fits) in [
        (111, "mobile", true),
        (112, "mobile", false),
        (7, "gles2", true),
        (8, "gles2", false),
    ] {
        folder.write("a.glsl", text.replace("600", &most.to_string()));
        let expected = &["warning device-limit 2"][..usize::from(!fits)];
        assert_finds(&folder, &format!("a.glsl --target {target}"), expected);
    }
    let less = "#ifdef GL_ES\n#define MOST 8\n#else\n#define MOST 600\n#endif";
    folder.write("a.glsl", text.replace("#define MOST 600", less));
    assert_finds(&folder, "a.glsl", &[]);
}

#[test]
fn varyings_attributes_and_samplers_are_counted_if_they_are_used() {
    let check = |target: &str, kind: &str, read: &str, [declared, used]: [usize; 2]| {
        let head = String::from_iter((0..declared).map(|at| format!("{kind} x{at}; ")));
        let sum =
            Vec::from_iter((0..used).map(|at| read.replace('#', &format!("x{at}")))).join(" + ");
        let (name, output) = if kind.starts_with("attribute") {
            ("a.vert", "gl_Position")
        } else {
            ("a.frag", "gl_FragColor")
        };
        let folder = Folder::with(
            name,
            format!("precision highp float; {head}void main() {{ {output} = {sum}; }}"),
        );
        let found = super::findings(&folder, &format!("{name} --target {target}"));
        found.iter().any(|it| it["code"] == "device-limit")
    };
    for (target, kind, read, most) in [
        ("gles2", "varying vec4", "#", 8),
        ("gles2", "varying vec2", "#.rgrg", 16),
        ("mobile", "varying vec3", "#.rgbb", 15),
        ("webgl1", "attribute vec4", "#", 8),
        ("webgl2", "attribute vec2", "#.rgrg", 16),
        ("gles2", "uniform sampler2D", "texture2D(#, vec2(0.5))", 8),
    ] {
        assert!(!check(target, kind, read, [most + 1, most]), "{kind}");
        assert!(check(target, kind, read, [most + 1, most + 1]), "{kind}");
    }
}

#[test]
fn what_few_would_act_on_is_a_note() {
    let folder = Folder::with("a.glsl", love("extern float spare;\n", "return colour;"));
    folder.write("main.lua", "s:send('spare', 1)");
    assert_finds(&folder, "a.glsl", &["warning unused-uniform 1"]);
    for script in [
        "s:send('other', 1)",
        "if s:hasUniform('spare') then s:send('spare', x) end",
    ] {
        folder.write("main.lua", script);
        assert_finds(&folder, "a.glsl", &["note unused-uniform 1"]);
    }
    folder.write("b.frag", "uniform int n; // = 2\nvoid main() { for (int i = 0; i < n; i++) gl_FragColor = vec4(1.0); }");
    assert_finds(&folder, "b.frag --engine three", &["note webgl-loop 2"]);
    assert_finds(
        &folder,
        "b.frag --engine three --target webgl1",
        &["error webgl-loop 2"],
    );
    let edge = "void main() { gl_FragColor = vec4(fwidth(gl_FragCoord.x)); }";
    for (name, severity) in [("edge.fsh", "warning"), ("__yy_edge.fsh", "note")] {
        folder.write(name, edge);
        let expected = format!("{severity} needs-extension 1");
        assert_finds(&folder, &format!("{name} --engine gamemaker"), &[&expected]);
    }
    folder.write("c.fsh", "void main() { gl_FragColor.rg = vec2(0.5); }");
    assert_finds(
        &folder,
        "c.fsh --engine gamemaker",
        &["note unwritten-output 1"],
    );
}
