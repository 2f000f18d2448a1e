//! LÖVE games, as folders and packed.

use std::io::{Cursor, Write};
use std::process::Command;

use zip::write::SimpleFileOptions;

use super::{png, warnings};
use crate::support::{Folder, Outcome, difference};

const GAIN: &str = "extern float gain;
vec4 effect(vec4 c, Image t, vec2 uv, vec2 sc) { return vec4(Texel(t, uv).rgb * gain, 1.0); }";
const TYPO: &str = r#"local s = love.graphics.newShader("a.glsl"); s:send("gian", 1)"#;

/// What is sent to `vec3 tint` and `float steps[2]`, the warning for it, and whether LÖVE stops.
const SENDS: [(&str, &str, bool); 10] = [
    ("s:send('tint', {1, 0, 0})", "", false),
    ("s:send('tnit', {1, 0, 0})", "unknown-uniform", true),
    (
        "if s:hasUniform('tnit') then s:send('tnit', 1) end",
        "",
        false,
    ),
    ("pcall(s.send, s, 'tnit', 1)", "", false),
    ("s:send('tint', {1, 0})", "wrong-count", true),
    ("s:send('tint', 1, 0, 0)", "wrong-count", true),
    ("s:send('tint', {1, 0, 0, 1})", "wrong-count", false),
    (
        "local c = {1} table.insert(c, 0) table.insert(c, 0) s:send('tint', c)",
        "",
        false,
    ),
    ("s:send('steps', 1)", "", false),
    ("s:send('steps', 1, 2, 3)", "", false),
];
const TINT: &str = "extern vec3 tint; extern float steps[2];
vec4 effect(vec4 c, Image t, vec2 uv, vec2 sc) { return vec4(tint, steps[0] + steps[1]); }";

fn files() -> [(&'static str, Vec<u8>); 6] {
    let sheet = png(96, 32, |x, y| {
        [(x * 2) as u8, (y * 7) as u8, (x / 3 % 2 * 200) as u8, 255]
    });
    [
        ("main.lua", include_bytes!("main.lua").into()),
        ("conf.lua", include_bytes!("conf.lua").into()),
        ("look.lua", include_bytes!("look.lua").into()),
        ("glow.glsl", include_bytes!("glow.glsl").into()),
        ("sheet.png", sheet),
        ("ramp.png", png(4, 1, |x, _| [0, x as u8 * 60, 0, 255])),
    ]
}

fn packed(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn run_love(folder: &Folder, game: &str) -> Outcome {
    let mut command = Command::new("timeout");
    command
        .args(["100", "xvfb-run", "-a", "love"])
        .arg(folder.path(game));
    command
        .env("XDG_DATA_HOME", folder.path(""))
        .env("LIBGL_ALWAYS_SOFTWARE", "1");
    Outcome::of(&mut command).succeeds()
}

#[test]
fn a_send_that_names_no_uniform_is_found() {
    let folder = Folder::with("love/main.lua", TYPO);
    folder.write("love/a.glsl", GAIN);
    let (found, said) = warnings(&folder, "love");
    assert_eq!(found, ["unknown-uniform love/main.lua:1"]);
    assert!(said.contains("did you mean `gain`"), "{said}");
}

#[test]
fn sends_are_checked_against_the_shader() {
    let folder = Folder::with("a.glsl", TINT);
    for (send, code, _) in SENDS {
        folder.write(
            "main.lua",
            format!("local s = love.graphics.newShader('a.glsl')\n{send}"),
        );
        let expected = &[format!("{code} main.lua:2")][..usize::from(!code.is_empty())];
        assert_eq!(warnings(&folder, ".").0, expected, "{send}");
    }
}

#[test]
fn a_uniform_is_unset_only_if_every_send_is_understood() {
    let folder = Folder::with("a.glsl", GAIN);
    for (more, is_unset) in [
        ("", true),
        ("s:send(name(), 1)", false),
        ("held():send('gain', 1)", false),
    ] {
        let main = "local s = love.graphics.newShader('a.glsl') love.graphics.setShader(s)";
        folder.write("main.lua", format!("{main} {more}"));
        let expected = &["never-set a.glsl:1"][..usize::from(is_unset)];
        assert_eq!(warnings(&folder, ".").0, expected, "{more}");
    }
}

#[test]
fn a_packed_game_reads_as_its_folder_does() {
    let folder = Folder::with("game.love", packed(&files()));
    let listed = folder.run("list game.love --format json").json();
    let input = listed[0]["input"].as_str().unwrap();
    assert_eq!(warnings(&folder, "game.love").0, [""; 0]);
    let picture = folder.render(input);
    assert_eq!(folder.names(), ["game.love", "rendered.png"]);
    for (name, bytes) in files() {
        folder.write(&format!("game/{name}"), bytes);
    }
    assert!(picture.dimensions() == (48, 32) && picture == folder.render("game/glow.glsl"));
}

#[test]
fn a_damaged_or_swollen_archive_is_refused() {
    let folder = Folder::with("cut.love", &packed(&files())[..300]);
    folder
        .run("list cut.love")
        .fails(1, &["cut.love", "not a whole zip file"]);
    // The size that the directory gives for the one file.
    let mut swollen = packed(&[("a.glsl", GAIN.into())]);
    let entry = swollen
        .windows(4)
        .position(|it| it == b"PK\x01\x02")
        .unwrap();
    for (size, words) in [(1_u32 << 30, "far more than a game"), (9, "a.glsl")] {
        swollen[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        folder.write("big.love", &swollen);
        folder
            .run("render big.love/a.glsl -o a.png")
            .fails(1, &["cannot read", words]);
    }
}

#[test]
#[ignore = "needs love and xvfb-run"]
fn a_game_is_drawn_as_love_draws_it() {
    let folder = Folder::with("game.love", packed(&files()));
    run_love(&folder, "game.love");
    let (theirs, ours) = (
        folder.picture("love/game/screen.png"),
        folder.render("game.love/glow.glsl"),
    );
    assert_eq!(ours.dimensions(), theirs.dimensions());
    let near = ours
        .pixels()
        .zip(theirs.pixels())
        .filter(|(a, b)| difference(a.0, b.0) <= 2);
    let (near, all) = (near.count(), ours.pixels().len());
    assert!(near * 100 >= all * 99, "{near} of {all} pixels agree");
}

#[test]
#[ignore = "needs love and xvfb-run"]
fn love_stops_at_the_sends_that_are_said_to_stop_it() {
    let tries = SENDS.map(|(send, ..)| format!("print((pcall(function() {send} end)))\n"));
    let main = format!(
        "local s = love.graphics.newShader('a.glsl')\n{}love.event.quit()",
        tries.concat()
    );
    let folder = Folder::with("game/main.lua", main);
    folder.write("game/a.glsl", TINT);
    folder.write("game/conf.lua", include_str!("conf.lua"));
    let said = String::from_utf8(run_love(&folder, "game").stdout).unwrap();
    assert_eq!(
        Vec::from_iter(said.lines().map(|it| it == "false")),
        SENDS.map(|it| it.2)
    );
}

#[test]
fn an_archive_has_tests_of_its_own_and_leaves_its_neighbours_alone() {
    let folder = Folder::with("game.love", packed(&files()));
    folder.write(
        "other/a.toml",
        "format = 1\nsize = [1, 1]\n[[draw]]\ncover = true",
    );
    folder.run("test game.love --update").fails(1, &["--init"]);
    folder.run("test game.love --init").succeeds();
    folder.run("test game.love --update").succeeds();
    assert!(folder.path("shader-tests/game.toml").exists());
    assert!(!folder.path("other/references").exists());
}

#[test]
fn a_stage_that_the_game_leaves_out_is_named() {
    let folder = Folder::with("main.lua", "shader = love.graphics.newShader('a.frag')");
    folder.write(
        "a.frag",
        "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return c; }",
    );
    folder.write("a.vert", "vec4 position(mat4 m, vec4 v) { return oops; }");
    let found = folder.run("check . --format json").json();
    assert_eq!(
        (&found[0]["code"], &found[0]["file"]),
        (&"not-checked".into(), &"a.vert".into())
    );
}
