//! What only Windows asks of the program.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::process::CommandExt;
use std::path::Path;

use crate::support::{Folder, Outcome, RAMP, toy};

#[test]
fn wildcards_are_expanded_unless_they_are_quoted() {
    let folder = Folder::with("shaders/good.glsl", RAMP);
    folder.write("shaders/BAD.GLSL", toy("colour = rde;"));
    folder
        .run(r"check shaders\*.glsl")
        .fails(1, &["BAD.GLSL", "`rde`"]);
    folder.run(r"check shaders\g???.glsl").succeeds();
    folder.run("check *.fsh").fails(1, &["*.fsh"]);
    let mut quoted = folder.command("render");
    Outcome::of(quoted.raw_arg(r#""shaders\g*.glsl""#)).fails(1, &["g*.glsl"]);
}

#[test]
fn every_spelling_of_a_path_opens_the_same_material() {
    let shader = "extern float level;
        vec4 effect(vec4 c, Image t, vec2 uv, vec2 at) { return vec4(level, 0.0, 0.0, 1.0); }";
    let script = format!(
        "local own = love.graphics.newShader([[{shader}]])\nown:send('level', 0.2)
        local s = love.graphics.newShader('fx/tint.glsl')\ns:send('level', 0.2)\n"
    );
    let folder = Folder::with("game/main.lua", script);
    folder.write("game/fx/tint.glsl", shader);
    let whole = folder.path("game").join("main.lua").display().to_string();
    for input in [
        r"game\fx\tint.glsl".into(),
        r".\GAME\FX\..\fx/TINT.GLSL".into(),
        format!("{whole}:1"),
        format!("{}:1", whole.to_lowercase().replace('\\', "/")),
        format!(r"\\?\{whole}:1"),
        format!(r"{}game\main.lua:1", &whole[..2]),
    ] {
        let mut render = folder.command("render -o out.png");
        Outcome::of(render.arg(&input)).succeeds();
        assert_eq!(
            folder.picture("out.png")[(0, 0)].0,
            [51, 0, 0, 255],
            "{input}"
        );
    }
    let listed = Outcome::of(
        folder
            .command("list --format json")
            .arg(folder.path("game")),
    );
    let file = listed.succeeds().json()[0]["file"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(Path::new(&file).starts_with(folder.path("game")), "{file}");
}

#[test]
fn an_output_that_a_player_holds_is_kept_beside_it() {
    const FILE_SHARE_READ: u32 = 1;
    let folder = Folder::with("ramp.glsl", RAMP);
    folder.write("out.gif", "old");
    let mut player = File::options();
    let player = player.read(true).share_mode(FILE_SHARE_READ);
    let held = player.open(folder.path("out.gif")).unwrap();
    let render = "render ramp.glsl --size 16x16 --frames 2 -o out.gif";
    folder
        .run(render)
        .fails(1, &["has it open", "out.new1.gif"]);
    assert_eq!(folder.read("out.gif"), b"old");
    drop(held);
    folder.run(render).succeeds();
    assert_eq!(folder.read("out.gif"), folder.read("out.new1.gif"));
}

#[test]
fn the_main_thread_has_the_stack_that_it_has_elsewhere() {
    let program = std::fs::read(env!("CARGO_BIN_EXE_shadewright")).unwrap();
    let word = |at: usize| u32::from_le_bytes(program[at..at + 4].try_into().unwrap());
    // `SizeOfStackReserve`, in the optional header.
    assert_eq!(word(word(0x3c) as usize + 24 + 72), 8 << 20);
}
