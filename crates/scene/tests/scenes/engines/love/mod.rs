//! Against LÖVE, which runs `main.lua`.

use std::fs;
use std::process::Command;

use super::{SIDE, assert_agree, pattern, run};
use crate::support::{Project, png, scene};

const SCENES: [(&str, &str); 4] = [
    ("shapes", include_str!("shapes.toml")),
    ("outlines", include_str!("outlines.toml")),
    ("sprites", include_str!("sprites.toml")),
    ("canvases", include_str!("canvases.toml")),
];
const BLEND_MODES: [&str; 8] = [
    "alpha", "add", "subtract", "screen", "replace", "multiply", "lighten", "darken",
];
/// LÖVE has the modes after these only for premultiplied colours.
const STRAIGHT_MODES: usize = 5;

fn blending(mode: &str, is_premultiplied: bool) -> (String, Project) {
    let project = scene(&format!(
        "size = [256, 192]
        draw = [
            {{ cover = 'pattern.png', blend = 'none' }},
            {{ sprite = 'pattern.png', position = [256, 0], rotation = 90, scale = [6, 8], tint = '#ffc080e0', blend = '{mode}', premultiplied = {is_premultiplied} }},
        ]"
    ));
    (
        format!(
            "{mode}-{}",
            if is_premultiplied {
                "premultiplied"
            } else {
                "alphamultiply"
            }
        ),
        project,
    )
}

#[test]
#[ignore = "needs love and xvfb-run"]
fn scenes_agree_with_love() {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("game");
    let (sprite, shader) = (png(SIDE, SIDE, pattern), include_str!("ripple.glsl"));
    fs::create_dir(&game).unwrap();
    let files = [
        ("main.lua", include_bytes!("main.lua").as_slice()),
        ("conf.lua", include_bytes!("conf.lua")),
        ("ripple.glsl", shader.as_bytes()),
        ("pattern.png", &sprite),
    ];
    for (name, bytes) in files {
        fs::write(game.join(name), bytes).unwrap();
    }
    run(Command::new("timeout")
        .args(["100", "xvfb-run", "-a", "love"])
        .arg(&game)
        .env("XDG_DATA_HOME", folder.path())
        .env("LIBGL_ALWAYS_SOFTWARE", "1"));

    let written =
        SCENES.map(|(name, text)| (name.to_owned(), Project::default().with("scene.toml", text)));
    let straight = BLEND_MODES[..STRAIGHT_MODES]
        .iter()
        .map(|mode| blending(mode, false));
    let cases = written
        .into_iter()
        .chain(straight)
        .chain(BLEND_MODES.map(|mode| blending(mode, true)));
    assert_agree(cases.map(|(name, project)| {
        let theirs = fs::read(folder.path().join(format!("love/game/{name}.png"))).unwrap();
        let ours = project
            .with("pattern.png", sprite.clone())
            .with("ripple.glsl", shader)
            .picture();
        (format!("love-{name}"), ours, theirs)
    }));
}
