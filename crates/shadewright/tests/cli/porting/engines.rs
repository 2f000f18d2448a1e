//! The real engines draw what `port` and `new` write, with the host code that comes with it.
//!
//! If `SHADEWRIGHT_KEEP` names a folder, both pictures of each case are saved there.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use image::RgbaImage;

use super::{SHADERS, SIZE, agreement, flat_effects, text, with_shaders};
use crate::support::{Folder, Outcome};

const TOLERANCE: u8 = 2;
const AGREEMENT: f64 = 0.99;

/// Every flip of a tile that is not square, large enough that one wrong tile is a miss.
fn write_flipped_tiles(folder: &Folder) {
    let colour = |x, y| image::Rgba([20 * x as u8, 60 * y as u8, 99, 255]);
    let sheet = RgbaImage::from_fn(12, 4, colour);
    sheet.save(folder.path("sheet.png")).unwrap();
    let row = |flips: [u32; 4]| flips.map(|flip| flip << 29 | 1);
    let map = format!("[[], {:?}, [], {:?}]", row([0, 1, 2, 3]), row([4, 5, 6, 7]));
    let draw = format!("tiles = 'sheet.png'\ntile_size = [6, 4]\nscale = 10\nmap = {map}");
    let swap = "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return Texel(t, uv).grba; }";
    folder.write("swap.glsl", swap);
    let scene = format!("format = 1\nfilter = 'nearest'\n[[draw]]\nshader = 'swap.glsl'\n{draw}");
    folder.write("flips.toml", scene);
}

/// Makes a folder for each shader and each effect, and gives their names with their inputs.
fn cases(folder: &Folder, engine: &str, effects: &[&str]) -> Vec<(String, String)> {
    write_flipped_tiles(folder);
    let shaders = SHADERS.into_iter().chain(["flips.toml"]).map(|it| {
        (
            format!("port {it} {SIZE} --to {engine} -o"),
            format!("{it} {SIZE}"),
        )
    });
    let effects = effects
        .iter()
        .map(|it| (format!("new {it} --engine {engine}"), (*it).to_owned()));
    let make = |(command, input): (String, String)| {
        let name = format!("{}-{engine}", input.split(['.', ' ']).next().unwrap());
        folder.run(&format!("{command} {name}")).succeeds();
        (name, input)
    };
    shaders.chain(effects).map(make).collect()
}

/// Holds what `draw` makes of each case's folder against our picture of the *source*.
fn assert_engine_agrees(
    engine: &str,
    effects: &[&str],
    time: f64,
    draw: impl Fn(&Path) -> RgbaImage,
) {
    let folder = with_shaders();
    let mut misses = Vec::new();
    for (name, input) in cases(&folder, engine, effects) {
        let (ours, theirs) = (
            folder.render(&format!("{input} --time {time} --alpha opaque")),
            draw(&folder.path(&name)),
        );
        if let Some(keep) = env::var_os("SHADEWRIGHT_KEEP").map(PathBuf::from) {
            ours.save(keep.join(format!("{name}.ours.png"))).unwrap();
            theirs
                .save(keep.join(format!("{name}.theirs.png")))
                .unwrap();
        }
        let share = agreement(&ours, &theirs, TOLERANCE);
        println!("{name}: {:.2}% agree", share * 100.0);
        misses.extend((share < AGREEMENT).then_some(name));
    }
    assert!(misses.is_empty(), "these disagree: {misses:?}");
}

fn on_a_display(program: &str, game: &Path) -> Command {
    let mut command = Command::new("timeout");
    command.args([
        "100",
        "xvfb-run",
        "-a",
        "-s",
        "-screen 0 1280x720x24",
        program,
    ]);
    command.envs(
        ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"]
            .map(|name| (name, game.join("home"))),
    );
    command.env("LIBGL_ALWAYS_SOFTWARE", "1").current_dir(game);
    command
}

#[test]
#[ignore = "needs love and xvfb-run"]
fn love_draws_the_ports() {
    assert_engine_agrees("love", &flat_effects(), 1.0, |game| {
        fs::rename(game.join("main.lua"), game.join("game.lua")).unwrap();
        fs::write(game.join("main.lua"), include_str!("capture.lua")).unwrap();
        Outcome::of(on_a_display("love", game).arg(".")).succeeds();
        image::open(game.join("drawn.png")).unwrap().into_rgba8()
    });
}

#[test]
#[ignore = "needs godot3 and xvfb-run"]
fn godot_3_draws_the_ports() {
    assert_engine_agrees("godot@3", &flat_effects(), 0.0, |game| {
        fs::write(game.join("capture.gd"), include_str!("capture.gd")).unwrap();
        let arguments = [
            "--path",
            ".",
            "--video-driver",
            "GLES3",
            "--audio-driver",
            "Dummy",
            "-s",
            "capture.gd",
        ];
        let outcome = Outcome::of(on_a_display("godot3", game).args(arguments));
        // It draws a plain sprite where a shader fails, and carries on after a script's error.
        let log = String::from_utf8_lossy(&outcome.stdout) + outcome.stderr.as_str();
        assert!(
            !log.contains("SHADER ERROR") && !log.contains("SCRIPT ERROR"),
            "{}: {log}",
            game.display()
        );
        image::open(game.join("drawn.png"))
            .expect(&log)
            .into_rgba8()
    });
}

#[test]
#[ignore = "needs chromium, and the package three"]
fn three_draws_the_ports() {
    let modules = env::var_os("SHADEWRIGHT_NODE_MODULES").expect("SHADEWRIGHT_NODE_MODULES is set");
    let library = format!(
        "file://{}/three",
        Path::new(&modules).canonicalize().unwrap().display()
    );
    let effects: Vec<_> = shadewright::Effect::all()
        .map(|effect| effect.name())
        .collect();
    assert_engine_agrees("three", &effects, 1.0, |game| {
        let page = fs::read_to_string(game.join("index.html")).unwrap();
        let address = page
            .split('"')
            .find_map(|it| it.strip_suffix("/build/three.module.js"))
            .unwrap();
        let capture = format!("<script>{}</script><title>", include_str!("capture.js"));
        fs::write(
            game.join("test.html"),
            page.replace(address, &library).replace("<title>", &capture),
        )
        .unwrap();
        let mut chromium = Command::new("timeout");
        chromium.args("200 chromium --headless --no-sandbox --no-first-run --dump-dom --virtual-time-budget=60000 \
             --use-angle=swiftshader --enable-unsafe-swiftshader --allow-file-access-from-files \
             --disable-background-networking --disable-component-update".split_whitespace());
        chromium.arg(format!(
            "--user-data-dir={}",
            game.join("profile").display()
        ));
        let outcome =
            Outcome::of(chromium.arg(format!("file://{}", game.join("test.html").display())))
                .succeeds();
        let document = String::from_utf8(outcome.stdout).unwrap();
        let hex = document
            .split("<pre>png ")
            .nth(1)
            .unwrap_or_else(|| panic!("{}: {document}", game.display()));
        let digits = hex.split('<').next().unwrap().as_bytes().chunks(2);
        let bytes: Vec<_> = digits
            .map(|pair| u8::from_str_radix(str::from_utf8(pair).unwrap(), 16).unwrap())
            .collect();
        image::load_from_memory(&bytes).unwrap().into_rgba8()
    });
}

#[test]
#[ignore = "needs glslangValidator"]
fn glslang_accepts_the_gamemaker_ports_as_es_100() {
    // What GameMaker puts ahead of each stage, as far as the ports use it.
    const PREFIXES: [(&str, &str, &str); 2] = [
        (
            "fsh",
            "frag",
            "precision mediump float;\nuniform sampler2D gm_BaseTexture;",
        ),
        (
            "vsh",
            "vert",
            "uniform mat4 gm_Matrices[5];\n#define MATRIX_PROJECTION 1\n#define MATRIX_WORLD_VIEW_PROJECTION 4",
        ),
    ];
    let folder = with_shaders();
    for (name, _) in cases(&folder, "gamemaker", &flat_effects()) {
        for shader in fs::read_dir(folder.path(&format!("{name}/shaders"))).unwrap() {
            let shader = shader.unwrap().file_name().into_string().unwrap();
            let files = PREFIXES.map(|(own, stage, prefix)| {
                let port = text(&folder, &format!("{name}/shaders/{shader}/{shader}.{own}"));
                folder.write(
                    &format!("whole.{stage}"),
                    format!("#version 100\n{prefix}\n{port}"),
                );
                folder.path(&format!("whole.{stage}"))
            });
            let outcome = Outcome::of(Command::new("glslangValidator").arg("-l").args(files));
            assert_eq!(
                outcome.status,
                Some(0),
                "{name}: {}",
                String::from_utf8_lossy(&outcome.stdout)
            );
        }
    }
}
