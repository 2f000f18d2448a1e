//! The real engines draw what `port` and `new` write, with the host code that comes with it.
//!
//! If `SHADEWRIGHT_KEEP` names a folder, both pictures of each case are saved there.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use image::RgbaImage;

use super::godot::port_hard_cases;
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

/// A grey that must stay grey in a surface of floats, and names that a script cannot keep as they are.
const FLOATS_AND_NAMES: &str = r#"format = 1
functions = """
float rotate(float v, float a) { return v * cos(a) - sin(a); }
float rotate(float v) {
    for (float i = 0.0; i < 2.0; i++) v += 9.0;
    for (float i = 0.0; i < 3.0; i++) { float step = i * 5.0; v += step; }
    return v;
}
"""
values = { z_index = "time * 20.0", script = "time + 1.0" }
surfaces.floats = { format = "rgba16f" }
draw = [
    { on = "floats", cover = "sheet.png", tint = [0.6, 0.6, 1, 1] },
    { cover = "floats", shader = "swap.glsl" },
    { rectangle = [60, 60], position = "floor(rotate(30.0, time) + rotate(z_index) + script)" },
]"#;

/// What a host must do more for than send numbers, with the options of each.
fn write_demanding_shaders(folder: &Folder, engine: &str) -> Vec<String> {
    let colour =
        |x: u32, y: u32| image::Rgba([x * 11, y * 11, x * y * 37 % 256, 255].map(|it| it as u8));
    RgbaImage::from_fn(23, 23, colour)
        .save(folder.path("odd.png"))
        .unwrap();
    let love = |above: &str, colour: &str| {
        format!(
            "#pragma language glsl3\n{above}\nvec4 effect(vec4 c, Image t, vec2 uv, vec2 p) {{ return {colour}; }}"
        )
    };
    let shapes = "extern CubeImage sky; extern VolumeImage fog; extern ArrayImage cards;";
    let reads =
        "(Texel(sky, vec3(uv - 0.5, 0.6)) + Texel(fog, uv.xyx) + Texel(cards, vec3(uv, 0))) / 3.0";
    let tilt = "#ifdef VERTEX
        vec4 position(mat4 m, vec4 p) { return m * p + vec4(0, 0, 0, 0.2 + p.x / 300.0); }\n#endif";
    let darken = "shader_type canvas_item; render_mode blend_mul; void fragment() { COLOR = vec4(UV, 0.5, 1.0); }";
    let levels = "void mainImage(out vec4 c, vec2 p) { c = textureLod(iChannel0, p / iResolution.xy, 2.0); }";
    let order = "float g = 0.1; float bump() { g += 0.3; return 0.2; }";
    let shadow = love(
        "extern DepthImage depth;",
        "vec4(vec3(texture(depth, vec3(uv, 0.43))), 1.0)",
    );
    let mesh = "#ifdef VERTEX
        vec4 position(mat4 m, vec4 p) { return m * (p + vec4(0.3 * p.y, 0, 0, 0)); }\n#endif";
    let mut all = vec![
        ("tilt.glsl", love(tilt, "vec4(uv, 0.5, 1.0)"), ""),
        ("darken.gdshader", darken.into(), ""),
        ("order.glsl", love(order, "vec4(g + bump(), uv, 1.0)"), ""),
    ];
    if engine == "three" {
        all.push(("shadow.glsl", shadow, "--image odd.png --filter nearest"));
    }
    if matches!(engine, "love" | "three") {
        let blur = "shader_type canvas_item; uniform sampler2D behind : hint_screen_texture, filter_linear_mipmap;
            void fragment() { COLOR = vec4(textureLod(behind, SCREEN_UV, 5.0 * UV.x).rgb, 1.0); }";
        all.push((
            "behind.gdshader",
            blur.into(),
            "--image odd.png --filter linear",
        ));
        folder.write("imported/project.godot", "config_version=5\n");
        folder.write("imported/odd.png", folder.read("odd.png"));
        folder.write(
            "imported/odd.png.import",
            "[params]\nmipmaps/generate=true\n",
        );
        let small = "shader_type canvas_item;
            void fragment() { COLOR = vec4(textureLod(TEXTURE, UV, 4.0 * UV.x).rgb, 1.0); }";
        all.push((
            "small.gdshader",
            small.into(),
            "--image imported/odd.png --filter mipmap",
        ));
    }
    if matches!(engine, "love" | "three" | "godot") {
        let pictures =
            "--texture sky=odd.png --texture fog=odd.png --texture cards=odd.png --filter linear";
        all.push(("shapes.glsl", love(shapes, reads), pictures));
        all.push(("levels.glsl", levels.into(), "--image odd.png"));
        all.push((
            "ball.glsl",
            love(mesh, "vec4(uv * uv, 0.5, 1.0)"),
            "--mesh torus",
        ));
        let undefined =
            "vec4(0.5 + pow(uv.x - 0.6, 3.0), sqrt(uv.y - 0.5), max(0.2, mod(uv.x, 0.0)), 1.0)";
        all.push(("undefined.glsl", love("", undefined), ""));
        let blended = |blend| {
            format!(
                "format = 1\nclear = '#c08040'\ndraw = [{{ cover = 'odd.png', shader = 'swap.glsl', blend = {blend} }}]"
            )
        };
        all.push((
            "darker.toml",
            blended("{ source = 'zero', destination = 'inv_src_colour' }"),
            "",
        ));
        let faint = love("", "vec4(0.4 * uv, 0.3, 0.25)");
        folder.write("faint.glsl", faint);
        let whole = blended("{ source = 'one', destination = 'one' }");
        all.push(("added.toml", whole.replace("swap", "faint"), ""));
        if engine != "godot" {
            all.push((
                "lighter.toml",
                blended("{ source = 'one', destination = 'one', operation = 'max' }"),
                "",
            ));
        }
    }
    let write = |(name, text, options): (&str, String, &str)| {
        folder.write(name, text);
        format!("{name} {options}")
    };
    all.into_iter().map(write).collect()
}

/// Makes a folder for each shader and each effect, and gives their names with their inputs.
fn cases(folder: &Folder, engine: &str, effects: &[&str]) -> Vec<(String, String)> {
    write_flipped_tiles(folder);
    folder.write("floats.toml", FLOATS_AND_NAMES);
    let demanding = write_demanding_shaders(folder, engine);
    let shaders = SHADERS
        .into_iter()
        .chain(["flips.toml", "floats.toml"])
        .chain(demanding.iter().map(|it| it.trim_end()))
        .map(|it| {
            (
                format!("port {it} {SIZE} --to {engine} -o"),
                format!("{it} {SIZE} --alpha opaque"),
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

/// Meshes with each way to cull and to test depth, that show their UVs and normals.
fn port_meshes(folder: &Folder, engine: &str) -> (String, String) {
    let scene = "format = 1\nengine = 'three'\ndraw = [
        { mesh = 'plane', position = [-1, 0, -1], scale = [3, 1, 1], shader = 'd.frag', depth = 'none' },
        { mesh = 'cube', cull = 'front', rotation = [25, 35, 0], shader = 'a.frag', depth = 'test' },
        { mesh = 'torus', cull = 'none', position = [0, 0, -2], scale = [2, 1, 1], shader = 'b.frag' },
        { mesh = 'plane', position = [1, 0, -4], shader = 'c.frag', depth = 'none' },\n]";
    let vertex = "varying vec3 shade; void main() {
        shade = vec3(uv, abs(normalize(normalMatrix * normal).x));
        gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(position, 1.0);
    }";
    let fragment = "varying vec3 shade; void main() { gl_FragColor = vec4(shade, 1.0); }";
    for name in ["a", "b", "c", "d"] {
        folder.write(&format!("{name}.vert"), vertex);
        folder.write(&format!("{name}.frag"), fragment);
    }
    folder.write("meshes.toml", scene);
    let input = format!("meshes.toml {SIZE}");
    let command = format!("port {input} --to {engine} -o meshes");
    folder.run(&command).succeeds();
    ("meshes".into(), input)
}

/// Holds the `drawn.png` in each case's folder against our picture of the *source*.
fn assert_drawn_alike(folder: &Folder, cases: &[(String, String)], time: f64) {
    let mut misses = Vec::new();
    for (name, input) in cases {
        if let Ok(errors) = fs::read_to_string(folder.path(&format!("{name}/errors.txt"))) {
            misses.push(format!("{name}: {errors}"));
            continue;
        }
        let ours = folder.render(&format!("{input} --time {time}"));
        let theirs = folder.picture(&format!("{name}/drawn.png"));
        if let Some(keep) = env::var_os("SHADEWRIGHT_KEEP").map(PathBuf::from) {
            ours.save(keep.join(format!("{name}.ours.png"))).unwrap();
            theirs
                .save(keep.join(format!("{name}.theirs.png")))
                .unwrap();
        }
        let share = agreement(&ours, &theirs, TOLERANCE);
        println!("{name}: {:.2}% agree", share * 100.0);
        misses.extend((share < AGREEMENT).then(|| format!("{name} disagrees")));
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

fn judge(script: &str) -> Command {
    let mut command = Command::new("python3");
    command.arg("-B").arg(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../../judges")
            .join(script),
    );
    command
}

/// Has the engine run each case's folder, one second in.
pub(super) fn assert_engine_agrees(engine: &str, folder: &Folder, cases: &[(String, String)]) {
    let folders = cases.iter().map(|it| folder.path(&it.0));
    Outcome::of(
        judge("hosts.py")
            .args([engine, "--time", "1"])
            .args(folders),
    )
    .succeeds();
    assert_drawn_alike(folder, cases, 1.0);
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
#[ignore = "needs python3, love and xvfb-run"]
fn love_draws_the_ports() {
    let folder = with_shaders();
    assert_engine_agrees("love", &folder, &cases(&folder, "love", &flat_effects()));
}

#[test]
#[ignore = "needs python3, npm and chromium"]
fn godot_4_draws_the_ports() {
    let folder = with_shaders();
    let mut cases = cases(&folder, "godot", &flat_effects());
    cases.push(port_meshes(&folder, "godot"));
    assert_engine_agrees("godot", &folder, &cases);
}

#[test]
#[ignore = "needs python3, npm and chromium"]
fn godot_4_draws_what_it_would_misread_unless_it_was_rewritten() {
    let folder = Folder::new();
    assert_engine_agrees("godot", &folder, &port_hard_cases(&folder));
}

#[test]
#[ignore = "needs python3, npm and chromium"]
fn godot_4_opens_a_port_as_a_project_and_keeps_its_last_frame() {
    // Each frame adds a fifth.
    let scene = "format = 1
        size = [64, 64]
        surfaces.sum = {}
        draw = [
            { on = 'sum', cover = { from = 'sum', previous = true }, shader = 'add.glsl' },
            { cover = 'sum' },
        ]";
    let add = "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) {
        return vec4(Texel(t, uv).rgb + vec3(0.2, 0.2 * uv), 1.0);
    }";
    let folder = Folder::with("a.toml", scene);
    folder.write("add.glsl", add);
    folder.run("port a.toml --to godot -o game").succeeds();
    let paths = ["game", "out"].map(|it| folder.path(it));
    Outcome::of(
        judge("godot4.py")
            .arg("project")
            .args(paths)
            .args(["--frames", "3"]),
    )
    .succeeds();
    let ours = folder.render("a.toml --time 0.0334");
    assert_eq!(ours.get_pixel(0, 0)[0], 153);
    assert_eq!(
        agreement(&ours, &folder.picture("out/screenshot.png"), TOLERANCE),
        1.0
    );
}

#[test]
#[ignore = "needs godot3 and xvfb-run"]
fn godot_3_draws_the_ports() {
    let folder = with_shaders();
    let cases = cases(&folder, "godot@3", &flat_effects());
    for (name, _) in &cases {
        let game = folder.path(name);
        fs::write(game.join("capture.gd"), include_str!("capture.gd")).unwrap();
        let arguments = "--path . --video-driver GLES3 --audio-driver Dummy -s capture.gd";
        let outcome = Outcome::of(on_a_display("godot3", &game).args(arguments.split(' ')));
        // It draws a plain sprite where a shader fails, and carries on after a script's error.
        let log = String::from_utf8_lossy(&outcome.stdout) + outcome.stderr.as_str();
        if log.contains("SHADER ERROR") || log.contains("SCRIPT ERROR") {
            fs::write(game.join("errors.txt"), &*log).unwrap();
        }
    }
    assert_drawn_alike(&folder, &cases, 0.0);
}

#[test]
#[ignore = "needs python3, chromium, and the package three"]
fn three_draws_the_ports() {
    let effects = Vec::from_iter(shadewright::Effect::all().map(|effect| effect.name()));
    let folder = with_shaders();
    let mut cases = cases(&folder, "three", &effects);
    // Three.js would cull a quad that is turned over.
    folder.write("over.vert", "attribute vec4 a_position; void main() { gl_Position = a_position * vec4(-0.5, 0.5, 1.0, 1.0); }");
    folder.write(
        "over.frag",
        "void main() { gl_FragColor = vec4(gl_FragCoord.xy / 320.0, 1.0, 1.0); }",
    );
    let input = format!("over.frag {SIZE} --alpha opaque");
    folder
        .run(&format!("port {input} --to three -o over"))
        .succeeds();
    cases.push(("over".into(), input));
    cases.push(port_meshes(&folder, "three"));
    assert_engine_agrees("three", &folder, &cases);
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
