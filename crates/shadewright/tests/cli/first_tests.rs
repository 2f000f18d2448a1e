//! `test --init`, and scenes and tests that name an input.

use crate::support::Folder;

const FILE: &str = "game/shader-tests/shaders.toml";

/// With its uniforms at 0, or on an opaque picture, most of it does nothing.
const FLASH: &str = "extern float amount;
extern int style;
extern vec3 ink;
extern float spare;
vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 at) {
    vec4 own = Texel(picture, uv) * tint;
    if (style == 7) { own.rgb = 1.0 - own.rgb; }
    if (own.a < 0.5) { return vec4(0.25, spare * 0.0, 0.0, 1.0); }
    return vec4(mix(own.rgb, ink, amount * 0.75), own.a);
}
";

fn game() -> Folder {
    let folder = Folder::with("game/flash.glsl", FLASH);
    folder.write(
        "game/main.lua",
        "shader = love.graphics.newShader('flash.glsl')\n",
    );
    folder
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn first_tests_pass_and_notice_slips_that_the_first_picture_hides() {
    let folder = game();
    folder.run("test game").fails(1, &["--init"]);
    folder.run("test game --init").succeeds();
    let tests = text(&folder, FILE);
    assert!(tests.contains("input = \"../flash.glsl\""), "{tests}");
    assert!(
        tests.contains("matter: spare\n") && tests.lines().count() < 50,
        "{tests}"
    );
    folder.run("test game").succeeds();
    for (right, slip) in [
        ("0.75", "0.5"),
        ("== 7", "== 8"),
        ("1.0 - own", "1.0 + own"),
        ("< 0.5", "< 0.6"),
        ("0.25", "0.35"),
        ("* tint", "/ tint"),
        ("ink, amount", "ink.bgr, amount"),
    ] {
        folder.write("game/flash.glsl", FLASH.replace(right, slip));
        let status = folder.run("test game").status;
        assert_eq!(status, Some(1), "`{slip}` passes:\n{tests}");
    }
}

#[test]
fn a_second_run_adds_new_shaders_and_accepts_no_change() {
    let folder = game();
    folder.run("test game --init").succeeds();
    let mine = (text(&folder, FILE) + "# My own remark").replace('\n', "\r\n");
    folder.write(FILE, &mine);
    folder.run("test game --init").succeeds();
    assert_eq!(text(&folder, FILE), mine);

    folder.write("game/flash.glsl", FLASH.replace("0.75", "0.5"));
    folder.write("game/new/flash.glsl", FLASH.replace("0.25", "0.9"));
    folder
        .run("test game --init")
        .fails(1, &["failed", "updated"]);
    let all = text(&folder, FILE);
    assert!(
        all.starts_with(&mine) && all.contains("../new/flash.glsl\"\r\n"),
        "{all}"
    );
    folder.write("game/flash.glsl", FLASH);
    folder.run("test game").succeeds();
}

#[test]
fn a_shader_that_gets_no_test_is_named() {
    let folder = game();
    folder.write("game/broken.glsl", FLASH.replace("tint;", "tnit;"));
    let said = folder.run("test game --init").succeeds().stderr;
    assert!(
        said.contains("broken.glsl got no test") && said.contains("tnit"),
        "{said}"
    );

    let empty = Folder::with("game/main.lua", "");
    empty.run("test game --init").fails(1, &["no shader"]);
    assert!(!empty.path("game/shader-tests").exists());
}

#[test]
fn godot_is_kept_from_importing_the_references() {
    let folder = Folder::with("game/project.godot", "config_version=5\n");
    let shader = "shader_type canvas_item;\nvoid fragment() { COLOR.rg = UV; }\n";
    folder.write("game/a.gdshader", shader);
    folder.run("test game/project.godot --init").succeeds();
    assert!(folder.path("game/shader-tests/.gdignore").exists());
    folder.run("test game/project.godot").succeeds();
}

#[test]
fn a_scene_with_an_input_draws_what_render_does_with_those_options() {
    let folder = game();
    let keys = "image = 'chart'\nsize = [48, 30]\nfilter = 'nearest'\nset = { amount = 0.5, ink = '#f80' }";
    let scene = format!("format = 1\ninput = '..\\game\\flash.glsl'\n{keys}");
    folder.write("views/a.toml", scene);
    let options = "game/flash.glsl --image chart --size 48x30 --filter nearest --set ink=#f80";
    let expected = |amount| folder.render(&format!("{options} --set amount={amount}"));
    assert_eq!(folder.render("views/a.toml"), expected(0.5));
    assert_eq!(folder.render("views/a.toml --set amount=1"), expected(1.0));
    assert_ne!(expected(0.5), expected(1.0));
    folder.write(
        "b.toml",
        "format = 1\ninput = 'views/a.toml'\nset.amount = 1",
    );
    assert_eq!(folder.render("b.toml"), expected(1.0));
}

#[test]
fn mistakes_around_an_input_are_placed() {
    let folder = game();
    for (keys, words) in [
        ("input = 'gone.glsl'", ["gone.glsl", "a.toml:2"]),
        ("input = 'a.toml'", ["name each other", "a.toml"]),
        (
            "input = 'game/flash.glsl'\nset.amuont = 1",
            ["`amount`", "a.toml:2"],
        ),
        (
            "input = 'game/flash.glsl'\n[[draw]]\ncover = true",
            ["no key `draw`", "a.toml:3"],
        ),
    ] {
        folder.write("a.toml", format!("format = 1\n{keys}"));
        folder.run("render a.toml").fails(1, &words);
    }
}

#[test]
fn a_file_of_tests_is_no_shader_to_check() {
    let folder = game();
    folder.write(FILE, "format = 1\n[[test]]\ninput = '../flash.glsl'");
    let said = folder.run("check game").succeeds().stderr;
    assert!(said.contains("checked: 1 shader:"), "{said}");
}
