//! A Godot game. Its grammar's rules are tested in `engines`, against Godot's own answers.

use super::assert_finds;
use crate::support::Folder;

const SETTINGS: &str = "config_version=5
[shader_globals]
dusk={
\"type\": \"color\",
\"value\": Color(1, 0.5, 0, 1)
}";

fn flat(code: &str) -> String {
    format!("shader_type canvas_item;\n{code}")
}

#[test]
fn every_type_of_shader_is_checked_with_its_includes() {
    let folder = Folder::with("project.godot", SETTINGS);
    folder.write("tint.gdshaderinc", "vec3 dim(vec3 c) { return c * 0.5; }");
    for (kind, code) in [
        ("spatial", "void fragment() { ALBEDO = dim(NORMAL); }"),
        ("particles", "void process() { VELOCITY = dim(VELOCITY); }"),
        ("sky", "void sky() { COLOR = dim(EYEDIR); }"),
        ("fog", "void fog() { ALBEDO = dim(UVW); }"),
    ] {
        let text = format!("shader_type {kind};\n#include \"res://tint.gdshaderinc\"\n{code}");
        folder.write(&format!("{kind}.gdshader"), text);
    }
    assert_finds(&folder, ".", &[]);
    let run = folder.run("render sky.gdshader -o sky.png");
    run.fails(1, &["`sky` shaders are not supported"]);
    folder.write("tint.gdshaderinc", "vec3 dim(vec3 c) {\nreturn c / 2; }");
    assert_finds(&folder, ".", &["error implicit-conversion 2"]);
}

#[test]
fn a_built_in_variable_belongs_to_its_function() {
    let folder = Folder::with(
        "a.gdshader",
        "shader_type spatial;\nvoid vertex() { ALBEDO = NORMAL; }\nvoid light() { LIGHT = VEIW; }",
    );
    let expected = [
        "error not-in-godot 2",
        "error not-assignable 3",
        "error undeclared 3",
    ];
    let text = assert_finds(&folder, "a.gdshader", &expected);
    assert!(
        text.contains("only inside `fragment()` and `light()`"),
        "{text}"
    );
    assert!(text.contains("did you mean `VIEW`"), "{text}");
}

#[test]
fn the_project_decides_the_version_the_renderer_and_the_globals() {
    let folder = Folder::with("project.godot", SETTINGS);
    folder.write("old.gdshader", flat("uniform vec4 wash : hint_color;"));
    let globals = "global uniform vec4 dusc;\nglobal uniform vec3 dusk;";
    let text =
        format!("shader_type spatial;\n{globals}\nfloat f() {{ return fma(1.0, 2.0, 3.0); }}");
    folder.write("new.gdshader", text);
    let lacks = [
        "error not-in-godot 2",
        "error not-in-godot 3",
        "error not-in-godot 4",
    ];
    assert!(assert_finds(&folder, "new.gdshader", &lacks).contains("did you mean `dusk`"));
    folder
        .run("check old.gdshader")
        .fails(1, &["`source_color`"]);

    let forward = "config/features=PackedStringArray(\"4.6\", \"Forward Plus\")";
    folder.write("project.godot", format!("{forward}\n{SETTINGS}"));
    assert_finds(&folder, "new.gdshader", &lacks[..2]);
    assert_finds(&folder, "new.gdshader --target webgl2", &lacks);

    folder.write("project.godot", "config_version=4");
    folder.write(
        "new.gdshader",
        "shader_type spatial;\nvoid vertex() { VERTEX = WORLD_MATRIX[3].xyz + MODEL_MATRIX[3].xyz; }",
    );
    assert!(assert_finds(&folder, "new.gdshader", &["error undeclared 2"]).contains("MODEL_"));
    folder.run("check old.gdshader").succeeds();
}

#[test]
fn a_shader_that_only_godot_can_draw_is_checked_but_not_run() {
    let code = "void fragment() { COLOR.r = texture_sdf(UV); }";
    let folder = Folder::with("a.gdshader", flat(code));
    assert!(assert_finds(&folder, ".", &["note unsupported 2"]).contains("not run"));
}

/// Each red is Godot 4.6's, and GLSL's would be another.
#[test]
fn where_godot_computes_something_else_it_is_followed_with_a_warning() {
    for (statements, red) in [
        ("COLOR.r = float(010) / 20.0;", 128),
        ("COLOR.r = 1e-15 * 5e14;", 0),
        ("COLOR.r = 0.5 + - -x;", 64),
        ("COLOR.r = 0.5 + - -0.25;", 64),
        ("float sum = (x = 0.25) + 0.5; COLOR.r = x;", 191),
        ("COLOR.r = SUM(x, 0.125);", 64),
    ] {
        let code = format!("void fragment() {{ float x = 0.25; {statements} }}");
        let folder = Folder::with(
            "a.gdshader",
            flat(&format!("#define SUM(w, x) (w + x)\n{code}")),
        );
        let picture = folder.render("a.gdshader --size 2x2");
        assert_eq!(picture.get_pixel(0, 0)[0], red, "{statements}");
        assert_finds(&folder, "a.gdshader", &["warning engine-differs 3"]);
    }
}

#[test]
fn the_texture_applied_twice_gets_a_note() {
    for (body, is_twice) in [
        (
            "vec4 texel = texture(TEXTURE, UV); COLOR *= texel * vec4(0.5);",
            true,
        ),
        ("COLOR.rgb = texture(TEXTURE, UV).rgb * COLOR.rgb;", true),
        ("COLOR = texture(TEXTURE, UV) * vec4(0.5);", false),
        (
            "COLOR = vec4(UV, 0.0, 1.0); COLOR *= texture(TEXTURE, UV);",
            false,
        ),
        ("COLOR *= texture(TEXTURE, UV).a;", false),
    ] {
        let folder = Folder::with("a.gdshader", flat(&format!("void fragment() {{ {body} }}")));
        let expected = &["note texture-twice 2"][..usize::from(is_twice)];
        assert_finds(&folder, "a.gdshader", expected);
        assert_finds(&folder, "a.gdshader --engine godot@3", &[]);
    }
}

#[test]
fn a_version_that_only_the_text_suggests_is_named() {
    let code = "void fragment() { COLOR = texture(SCREEN_TEXTURE, SCREEN_UV); }";
    let folder = Folder::with("a.gdshader", flat(code));
    assert_finds(&folder, "a.gdshader", &["note assumed 1"]);
    assert_finds(&folder, "a.gdshader --engine godot@3", &[]);
    folder.write("project.godot", "config_version=4");
    assert_finds(&folder, "a.gdshader", &[]);
}
