//! `info`, `bench`, `effects` and `new`, the options that they share, and exit statuses.

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::support::{Folder, Outcome, RAMP, toy};

const TINT: &str = "varying vec2 v_vTexcoord;
uniform float reach; // = 0.1 in 0..2
uniform vec3 tint;
uniform bool dark;
void main() {
    gl_FragColor = texture2D(gm_BaseTexture, v_vTexcoord) * vec4(dark ? vec3(reach) : tint, 1.0);
}\n";

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    let found = list
        .as_array()
        .unwrap()
        .iter()
        .find(|entry| entry["name"] == name);
    found.unwrap_or_else(|| panic!("no `{name}` in {list}"))
}

#[test]
fn info_gives_each_value_and_where_it_came_from() {
    let folder = Folder::with("tint.fsh", TINT);
    RgbaImage::new(12, 5).save(folder.path("art.png")).unwrap();
    let arguments = "info tint.fsh --image art.png --set tint=#ff0033 --wrap mirror";
    let data = folder
        .run(&format!("{arguments} --format json"))
        .succeeds()
        .json();
    assert_eq!(
        [&data["engine"], &data["width"]],
        [&json!("gamemaker"), &json!(12)]
    );
    let shader = &data["shaders"][0];
    assert_eq!(
        [&shader["fragment"], &shader["vertex"]],
        [&json!("tint.fsh"), &Value::Null]
    );
    let [reach, tint] = ["reach", "tint"].map(|name| named(&shader["uniforms"], name));
    assert_eq!(
        [&reach["value"], &reach["range"]],
        [&json!([0.1]), &json!([0.0, 2.0])]
    );
    assert_eq!([&reach["origin"], &tint["origin"]], ["comment", "set"]);
    assert_eq!(tint["value"], json!([1.0, 0.0, 0.2]));
    let texture = named(&shader["textures"], "gm_BaseTexture");
    assert_eq!(
        [&texture["picture"], &texture["wrap"]],
        ["art.png", "mirror"]
    );

    let text = String::from_utf8(folder.run(arguments).succeeds().stdout).unwrap();
    let rows: Vec<Vec<_>> = text
        .lines()
        .map(|row| row.split_whitespace().collect())
        .collect();
    assert!(
        rows.contains(&vec!["tint", "vec3", "1,0,0.2", "set"]),
        "{text}"
    );
    assert!(
        rows.contains(&vec!["reach", "float", "0.1", "comment", "0..2"]),
        "{text}"
    );
}

#[test]
fn set_takes_numbers_switches_colours_and_files() {
    let folder = Folder::with("tint.fsh", TINT);
    RgbaImage::from_pixel(2, 2, Rgba([255; 4]))
        .save(folder.path("white.png"))
        .unwrap();
    folder.write("colour.txt", "#336699\r\n");
    for (set, expected) in [
        ("tint=0.2,0.4,0.6", [51, 102, 153, 255]),
        ("tint=#336699", [51, 102, 153, 255]),
        ("tint=@colour.txt", [51, 102, 153, 255]),
        ("tint=1,1,1 --set tint=0,0,0.2", [0, 0, 51, 255]),
        ("dark=true --set reach=0.2", [51, 51, 51, 255]),
    ] {
        let picture = folder.render(&format!("tint.fsh --image white.png --set {set}"));
        assert_eq!(picture[(0, 0)].0, expected, "with {set}");
    }
    folder
        .run("render tint.fsh --set raech=1")
        .fails(1, &["raech", "did you mean `reach`"]);
    folder
        .run("render tint.fsh --set tint=1,2")
        .fails(1, &["tint", "vec3"]);
}

#[test]
fn defines_includes_outputs_and_the_mouse_reach_the_shader() {
    let folder = Folder::with("lib/blue.h", "#define BLUE 0.6\n");
    let body = "colour = vec4(RED, distance(at, iMouse.xy) < 1.0, BLUE, 1.0);";
    folder.write("a.glsl", format!("#include \"blue.h\"\n{}", toy(body)));
    let picture = folder.render("a.glsl --size 8x8 --define RED=0.2 -I lib --mouse 2,1");
    assert_eq!(
        [picture[(2, 1)].0, picture[(2, 6)].0],
        [[51, 255, 153, 255], [51, 0, 153, 255]]
    );

    let two = "void main() { gl_FragData[0] = vec4(0.2); gl_FragData[1] = vec4(0.4); }";
    folder.write("two.frag", two);
    assert_eq!(
        folder.render("two.frag --size 2x2 --output 1")[(0, 0)][0],
        102
    );
    folder
        .run("render two.frag --output 2")
        .fails(1, &["no output 2"]);
}

#[test]
fn a_flat_picture_gets_a_note_and_a_varied_one_does_not() {
    let folder = Folder::with("gone.glsl", toy("if (at.x > 0.0) discard;"));
    folder.write("ramp.glsl", RAMP);
    let has_note = |input| {
        let data = folder
            .run(&format!("render {input} --size 8x8 --format json"))
            .succeeds()
            .json();
        data["messages"]
            .as_array()
            .unwrap()
            .iter()
            .any(|message| message["code"] == "flat-picture")
    };
    assert!(has_note("gone.glsl"));
    assert!(!has_note("ramp.glsl"));
}

#[test]
fn json_carries_the_result_or_the_errors_with_their_places() {
    let folder = Folder::with("ramp.glsl", RAMP);
    let data = folder
        .run("render ramp.glsl --size 3x2 --frames 4 -o a.gif --format json")
        .json();
    assert_eq!(
        [&data["width"], &data["height"], &data["frames"]],
        [3, 2, 4]
    );
    assert_eq!(data["file"], "a.gif");

    folder.write("typo.glsl", toy("  colour = vec4(iTme);"));
    let data = folder
        .run("--format json render typo.glsl")
        .fails(1, &["iTime"])
        .json();
    let error = &data["messages"][0];
    assert_eq!([&error["severity"], &error["file"]], ["error", "typo.glsl"]);
    assert_eq!([&error["line"], &error["column"]], [2, 17]);
}

#[test]
fn bench_reports_three_times_and_writes_nothing() {
    let folder = Folder::with("ramp.glsl", RAMP);
    let data = folder
        .run("bench ramp.glsl --size 64x32 --frames 2 --format json")
        .succeeds()
        .json();
    let text =
        String::from_utf8(folder.run("bench ramp.glsl --size 8x8").succeeds().stdout).unwrap();
    for key in ["frame_ms", "cpu_ms", "compile_ms"] {
        assert!(data[key].is_f64(), "no {key} in {data}");
        assert!(
            text.lines().any(|line| line.starts_with(key)),
            "no {key} in {text}"
        );
    }
    assert_eq!([&data["width"], &data["frames"]], [64, 2]);
    assert_eq!(folder.names(), ["ramp.glsl"]);
}

#[test]
fn every_effect_renders_by_name_and_the_same_from_its_copy() {
    let folder = Folder::new();
    let effects = folder.run("effects --format json").succeeds().json();
    assert!(named(&effects, "mandelbrot")["summary"].is_string());
    for effect in effects.as_array().unwrap() {
        let name = effect["name"].as_str().unwrap();
        let built_in = folder.render(&format!("{name} --size 96x54"));
        folder.run(&format!("new {name} copies/{name}")).succeeds();
        assert!(
            folder.render(&format!("copies/{name}/scene.toml --size 96x54")) == built_in,
            "{name}"
        );
    }
}

#[test]
fn a_copy_of_an_effect_is_used_in_place_of_it_and_is_never_replaced() {
    let folder = Folder::with("mandelbrot/frames.txt", "");
    let built_in = folder.render("mandelbrot --size 8x8");
    folder.run("new mandelbrot mandelbrot").succeeds();
    assert_eq!(folder.render("mandelbrot --size 8x8"), built_in);

    let edited = "format = 1\nclear = \"#336699\"\n";
    folder.write("mandelbrot/scene.toml", edited);
    assert_eq!(
        folder.render("mandelbrot --size 8x8")[(0, 0)].0,
        [51, 102, 153, 255]
    );
    folder
        .run("new mandelbrot mandelbrot")
        .fails(1, &["exists already"]);
    assert_eq!(folder.read("mandelbrot/scene.toml"), edited.as_bytes());
}

#[test]
fn a_misspelt_effect_gets_a_suggestion() {
    for arguments in [
        "render mandelbrod",
        "info mandelbrod",
        "new mandelbrod copy",
    ] {
        Folder::new()
            .run(arguments)
            .fails(1, &["did you mean `mandelbrot`"]);
    }
}

#[test]
fn the_default_output_is_named_after_a_folder_even_from_inside_it() {
    let folder = Folder::with("sh_tint/sh_tint.fsh", TINT);
    folder.run("render sh_tint/ --size 4x4").succeeds();
    assert_eq!(folder.names(), ["sh_tint", "sh_tint.png"]);
    let mut inside = folder.command("render . --size 4x4");
    Outcome::of(inside.current_dir(folder.path("sh_tint"))).succeeds();
    assert_eq!(
        folder.read("sh_tint/sh_tint.png"),
        folder.read("sh_tint.png")
    );
}

#[test]
fn wrong_usage_exits_with_2_and_names_the_mistake() {
    let folder = Folder::with("ramp.glsl", RAMP);
    for (arguments, word) in [
        ("--size 0x4", "65535"),
        ("--size -3x4", "WIDTHxHEIGHT"),
        ("--time soon", "seconds"),
        ("--time 1e300", "seconds"),
        ("--set reach", "`=`"),
        ("--engine shadertoi", "did you mean `shadertoy`"),
        ("--oversample 0", "1 to 16"),
        ("--threads 0", "--threads"),
        ("--output out.png", "-o"),
        ("--duration 0", "duration"),
        ("--duration 1e9", "limit"),
        ("--fps 0", "frames a second"),
        ("--frames 9-3", "backwards"),
        ("--duration 1 --frames 20-30", "0-29"),
        ("-o out.tiff", ".png"),
        ("-o out.jpg --duration 1", "%04d"),
        ("-o out.gif --depth 16", "16 bits"),
        ("-o - --format json", "standard output"),
    ] {
        folder
            .run(&format!("render ramp.glsl {arguments}"))
            .fails(2, &[word]);
    }
    folder.run("").fails(2, &["render", "Examples"]);
    assert_eq!(folder.names(), ["ramp.glsl"]);
}

#[test]
fn each_shell_gets_completions_of_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "PowerShell"] {
        let script = Folder::new()
            .run(&format!("completions {shell}"))
            .succeeds();
        let script = String::from_utf8(script.stdout).unwrap();
        assert!(script.contains("render") && script.contains("oversample"));
    }
}

#[test]
fn on_github_each_finding_and_failed_test_is_one_annotation() {
    let folder = Folder::with("game/50%,a.glsl", toy("colour = rde;"));
    let annotations = |arguments| {
        let mut command = folder.command(arguments);
        command.current_dir(folder.path("game"));
        let outcome = Outcome::of(command.env("GITHUB_WORKSPACE", folder.path(""))).fails(1, &[]);
        String::from_utf8(outcome.stdout).unwrap()
    };
    let checked = annotations("check . --format github");
    let start = "::error file=game/50%25%2Ca.glsl,line=2,col=10,title=";
    assert!(
        checked
            .lines()
            .any(|line| line.starts_with(start) && line.contains("`rde`")),
        "{checked}"
    );
    assert!(
        checked.lines().all(|line| line.starts_with("::")),
        "{checked}"
    );

    let scene = |colour| {
        format!("format = 1\nsize = [4, 4]\nclear = '{colour}'\n[[test]]\nname = 'flat'\n")
    };
    folder.write("game/a.toml", scene("#ff0000"));
    folder.run("test game --update").succeeds();
    folder.write("game/a.toml", scene("#00ff00"));
    let tested = annotations("test --format github");
    assert!(
        tested.starts_with("::error file=game/a.toml,title="),
        "{tested}"
    );
    assert!(tested.contains("16"), "{tested}");
}
