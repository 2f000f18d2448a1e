//! Against LÖVE's own validator.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::fix::REPAIRS;
use super::{findings, love};
use crate::safety::repairs::lowered_shaders;
use crate::support::{Folder, Outcome, shared};

/// Prints a line for each of the files `0.glsl`, `1.glsl` and so on.
const MAIN: &str = r#"
function love.errorhandler(message) print(message) os.exit(1) end
for number = 0, math.huge do
    local code = love.filesystem.read(number .. ".glsl")
    if not code then break end
    local ran, passes = pcall(love.graphics.validateShader, true, code)
    print(ran and passes and "passes" or "fails")
end
os.exit(0)
"#;

fn passes_for_es(game: &Folder) -> Vec<bool> {
    game.write("main.lua", MAIN);
    game.write(
        "conf.lua",
        "function love.conf(t) t.modules.audio = false end",
    );
    let mut love = Command::new("timeout");
    love.args(["100", "xvfb-run", "-a", "love"])
        .arg(game.path(""));
    love.env("XDG_DATA_HOME", game.path(""))
        .env("LIBGL_ALWAYS_SOFTWARE", "1");
    let printed = String::from_utf8(Outcome::of(&mut love).succeeds().stdout).unwrap();
    printed.lines().map(|line| line == "passes").collect()
}

/// On how many shaders `check` agrees with LÖVE, how many LÖVE refuses, and how many of those it
/// takes after `--fix`.
fn compare(shaders: &[Vec<u8>]) -> [usize; 3] {
    let game = Folder::new();
    for (number, shader) in shaders.iter().enumerate() {
        game.write(&format!("{number}.glsl"), shader);
    }
    let before = passes_for_es(&game);
    assert_eq!(before.len(), shaders.len());
    let agrees = |&(number, &passes): &(usize, &bool)| {
        let arguments = format!("{number}.glsl --engine love --target gles2");
        let all = findings(&game, &arguments);
        findings(&game, &format!("{arguments} --fix"));
        passes == all.iter().all(|each| each["severity"] != "error")
    };
    let agreed = before.iter().enumerate().filter(agrees).count();
    let refused = |verdicts: &[bool]| verdicts.iter().filter(|&&passes| !passes).count();
    [
        agreed,
        refused(&before),
        refused(&before) - refused(&passes_for_es(&game)),
    ]
}

#[test]
#[ignore = "needs love and xvfb-run"]
fn love_takes_every_kind_of_repair() {
    let shaders = REPAIRS
        .iter()
        .map(|(above, body, _)| love(above, body).into_bytes());
    let [agreed, refused, repaired] = compare(&shaders.collect::<Vec<_>>());
    assert_eq!((agreed, repaired), (REPAIRS.len(), refused));
    assert!(refused > 0);
}

#[test]
#[ignore = "needs love and xvfb-run"]
fn love_takes_what_is_rewritten_for_es_100() {
    let shaders: Vec<_> = lowered_shaders().map(String::into_bytes).collect();
    let [_, refused, repaired] = compare(&shaders);
    assert!(refused > shaders.len() / 2);
    assert_eq!(repaired, refused);
}

#[test]
#[ignore = "needs love and xvfb-run"]
fn love_takes_the_repairs_for_a_phone() {
    let shaders = [
        include_str!("phones/scroll.glsl"),
        include_str!("phones/columns.glsl"),
    ];
    let game = Folder::new();
    for (number, shader) in shaders.iter().enumerate() {
        let name = format!("{number}.glsl");
        game.write(&name, shader);
        game.run(&format!("check {name} --fix")).succeeds();
        assert_ne!(game.read(&name), shader.as_bytes());
    }
    assert_eq!(passes_for_es(&game), [true; 2]);
}

fn love_shaders(folder: &Path) -> Vec<Vec<u8>> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| {
        if path.is_dir() {
            return love_shaders(&path);
        }
        let bytes = fs::read(&path).unwrap_or_default();
        let code: String = String::from_utf8_lossy(&bytes).split_whitespace().collect();
        let entries = ["vec4effect(", "voideffect(", "vec4position("];
        let is_lua = path.extension().is_some_and(|extension| extension == "lua");
        Vec::from_iter((!is_lua && entries.iter().any(|each| code.contains(each))).then_some(bytes))
    };
    paths.flat_map(read).collect()
}

/// `SHADEWRIGHT_CORPUS` names any other folder of games.
#[test]
#[ignore = "needs ../shared, love and xvfb-run"]
fn published_shaders_get_loves_verdict_and_are_repaired() {
    let corpus = std::env::var_os("SHADEWRIGHT_CORPUS").map(PathBuf::from);
    let shaders = love_shaders(
        corpus
            .as_ref()
            .unwrap_or(&shared().join("articles/shaders")),
    );
    let [agreed, refused, repaired] = compare(&shaders);
    println!(
        "agreed on {agreed} of {}; repaired {repaired} of {refused}",
        shaders.len()
    );
    assert!(agreed * 100 >= shaders.len() * 98 && refused > 0);
    assert!(corpus.is_some() || [refused, repaired] == [2, 2]);
}

#[test]
#[ignore = "needs ../shared"]
fn the_articles_shaders_have_their_known_faults() {
    let folder = Folder::new();
    for (name, arguments, severity, code) in [
        (
            "ring.fsh",
            "--set u_uSource=0.1,0.1,0.2,0",
            "warning",
            "unwritten-output",
        ),
        ("mandelbrot-disc.glsl", "", "warning", "outside-domain"),
        (
            "wheel.glsl",
            "--target gles2",
            "error",
            "implicit-conversion",
        ),
    ] {
        folder.write(
            name,
            fs::read(shared().join("articles/shaders").join(name)).unwrap(),
        );
        let all = findings(&folder, &format!("{name} {arguments}"));
        let is_it = |each: &serde_json::Value| each["severity"] == severity && each["code"] == code;
        assert!(all.iter().any(is_it), "{name}: {all:#?}");
    }
}
