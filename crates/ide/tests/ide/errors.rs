use crate::support::{EFFECT, file, game, plain};

#[test]
fn a_mistake_is_placed_past_emoji_line_ends_and_a_mark() {
    let text = "\u{feff}// 🦊\r\nvoid main() {\r\n  /* é🦊 */ gl_FragColor = vec4(glow);\r\n}\r\n";
    assert_eq!(file("a.frag", text).errors(), ["error undeclared glow"]);
}

#[test]
fn an_engine_refuses_what_would_be_drawn() {
    let body = "{ gl_FragColor = texture2D(gm_BaseTexture, vec2(0.5)) * 2; }";
    let editor = file("a.fsh", &format!("void main() {body}"));
    assert_eq!(editor.errors(), ["error implicit-conversion 2"]);
    let love = file(
        "a.glsl",
        &format!("#version 120\n{EFFECT} {{ return tint; }}"),
    );
    assert_eq!(love.errors(), ["error late-version version"]);
    let godot = "shader_type spatial;\nvoid vertex() { ALBEDO = vec3(1.0); }\nvoid light() { DIFFUSE_LIGHT += LIGHT; }";
    assert_eq!(
        file("a.gdshader", godot).errors(),
        ["error not-in-godot ALBEDO"]
    );
    let allowed = file(
        "a.fsh",
        &format!("// shadewright: allow(implicit-conversion)\nvoid main() {body}"),
    );
    assert_eq!(allowed.errors(), [""; 0]);
}

#[test]
fn each_stage_shows_its_own_faults_and_they_are_linked() {
    let vertex = "varying vec3 shade; void main() { shade = vec3(1.0); gl_Position = vec4(1.0); }";
    let fragment = "varying vec2 shade;‸ void main() { gl_FragColor = shade.xyxy; }";
    let editor = game(&[("a.vert", vertex), ("a.frag", fragment)]);
    assert_eq!(editor.errors().len(), 1);
    assert!(editor.document.reads("a.vert".as_ref()) && !editor.document.reads("b.vert".as_ref()));
    let broken = vertex.replace("vec3(1.0)", "oops");
    assert_eq!(
        game(&[("a.vert", &broken), ("a.frag", fragment)]).errors(),
        [""; 0]
    );
}

#[test]
fn a_repair_comes_with_its_error() {
    let editor = plain("", "float a = 1.0\ngl_FragColor = vec4(a);");
    let mut after = editor.document.workspace().clone();
    after.apply(&editor.document.errors()[0].fix.clone().unwrap().edits);
    assert_eq!(after.open("a.frag".as_ref()).errors(), []);
}

#[test]
fn an_include_is_read_as_its_shader_reads_it() {
    let main = format!(
        "extern number gain;\n#include \"lib/glow.glsl\"\n{EFFECT} {{ return glow(image); }}"
    );
    let include = "vec4 glow(Image image) { return Texel(image, vec2(0.5)) * gain * lost; }";
    let marked = format!("‸{include}");
    let inside = game(&[
        ("g/main.lua", ""),
        ("g/a.glsl", &main),
        ("g/lib/glow.glsl", &marked),
    ]);
    assert_eq!(inside.errors(), ["error undeclared lost"]);
    let outside = game(&[("g/a.glsl", &main), ("g/lib/glow.glsl", include)]);
    assert_eq!(
        outside.errors(),
        ["error undeclared #include \"lib/glow.glsl\""]
    );
    assert_eq!(
        outside.show(&outside.document.errors()[0].related[0].0),
        "glow.glsl:1 lost"
    );
    let alone = file("glow.glsl", "float glow() { return gain; }");
    assert_eq!(alone.errors(), ["warning undeclared gain"]);
}

#[test]
fn macros_come_from_the_game_and_from_a_scene() {
    let shader = "‸void main() { gl_FragColor = vec4(float(TAPS)); }";
    let script = "import * as THREE from 'three'; import fragmentShader from './a.frag';
        new THREE.ShaderMaterial({ defines: { TAPS: 3 }, fragmentShader });";
    let scene = "format = 1\n[shaders.a]\nfile = \"a.frag\"\ndefines = { TAPS = 3 }\n[[draw]]\ncover = true\nshader = \"a\"";
    assert_eq!(file("a.frag", shader).errors(), ["error undeclared TAPS"]);
    assert_eq!(
        game(&[
            ("g/package.json", "{}"),
            ("g/a.js", script),
            ("g/a.frag", shader)
        ])
        .errors(),
        [""; 0]
    );
    assert_eq!(
        game(&[("g/a.toml", scene), ("g/a.frag", shader)]).errors(),
        [""; 0]
    );
}

#[test]
fn shadertoys_tabs_see_the_common_one() {
    let image = "void mainImage(out vec4 colour, vec2 at) { colour = vec4(wave(at.x)); }";
    let common = "float wave(float x) { return sin(x + iTime); }";
    for marks in [["‸", ""], ["", "‸"]] {
        let texts = [marks[0].to_owned() + image, marks[1].to_owned() + common];
        assert_eq!(
            game(&[("t/image.glsl", &texts[0]), ("t/common.glsl", &texts[1])]).errors(),
            [""; 0]
        );
    }
}

#[test]
fn other_files_answer_nothing() {
    for (path, text) in [
        ("a.png", "void main( {"),
        ("Cargo.toml", "[package"),
        ("a.lua", "print(1"),
        ("a.frag", ""),
    ] {
        assert_eq!(file(path, text).errors(), [""; 0], "{path}");
    }
    let missing = file("a.frag", "")
        .document
        .workspace()
        .open("b.frag".as_ref());
    assert!(missing.errors().is_empty() && missing.hover(9).is_none());
}

#[test]
fn a_comment_does_not_make_a_vertex_stage() {
    let text = "#version 300 es\nprecision mediump float; out vec4 c; // from gl_Position\nvoid main() { c = vec4(dFdx(1.0)); }";
    assert_eq!(file("a.frag", text).errors(), [""; 0]);
}

#[test]
fn a_shader_is_drawn_by_the_scene_that_sets_it_up() {
    let scene = "format = 1\n[shaders.a]\nfile = \"a.frag\"\ndefines = { TAPS = 3 }\n[[draw]]\ncover = true\nshader = \"a\"";
    let shader = "‸void main() { gl_FragColor = vec4(float(TAPS)); }";
    let editor = game(&[("g/a.toml", scene), ("g/a.frag", shader)]);
    assert_eq!(editor.document.inputs(), [std::path::Path::new("g/a.toml")]);
    let inline = scene.replace(
        "file = \"a.frag\"",
        "code = '''\n#if TAPS == 3\nvoid main() {}\n#else\nno // \\ \n#endif\n'''",
    );
    let editor = file("a.toml", &inline);
    assert!(
        editor
            .text(&editor.document.inactive()[0])
            .starts_with("no")
    );
}
