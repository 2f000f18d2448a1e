//! `port`, and `new --engine`.

mod command;
mod drop_in;
mod engines;
mod faults;
mod gamemaker;
mod godot;
mod sprites;

use std::fs;
use std::path::Path;

use image::RgbaImage;

use crate::support::{Folder, Outcome, difference, shared};

const ENGINES: [&str; 7] = [
    "gamemaker",
    "love",
    "three",
    "shadertoy",
    "glsl",
    "godot",
    "godot@3",
];

/// Some from each engine, full of what the others lack.
const SHADERS: [&str; 10] = [
    "modern.glsl",
    "desktop.glsl",
    "lit.fsh",
    "pass.frag",
    "canvas.frag",
    "item.gdshader",
    "screen.gdshader",
    "kinds.frag",
    "terse.glsl",
    "stages.glsl",
];

/// The sample picture's own size, at which no look-up falls on the edge between two texels.
const SIZE: &str = "--size 320x180";

fn with_shaders() -> Folder {
    let folder = Folder::new();
    let shaders = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/porting/shaders");
    for entry in fs::read_dir(shaders).unwrap().map(Result::unwrap) {
        folder.write(
            entry.file_name().to_str().unwrap(),
            fs::read(entry.path()).unwrap(),
        );
    }
    folder
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

/// The share of pixels whose colours are within `tolerance`.
fn agreement(ours: &RgbaImage, theirs: &RgbaImage, tolerance: u8) -> f64 {
    assert_eq!(ours.dimensions(), theirs.dimensions());
    let opaque = |[r, g, b, _]: [u8; 4]| [r, g, b, 255];
    let pairs = ours.pixels().zip(theirs.pixels());
    let close = pairs.filter(|(a, b)| difference(opaque(a.0), opaque(b.0)) <= tolerance);
    close.count() as f64 / ours.pixels().len() as f64
}

fn flat_effects() -> Vec<&'static str> {
    let names = shadewright::Effect::all().map(|effect| effect.name());
    names.filter(|&name| name != "toon").collect()
}

/// Ports each input to each engine, and holds what `render` draws of the port against the input's.
fn assert_all_port(folder: &Folder, inputs: &[&str], size: &str) {
    let mut misses = Vec::new();
    for input in inputs {
        let original = folder.render(&format!("{input} {size} --time 2.5"));
        for engine in ENGINES {
            let outcome = folder.run(&format!(
                "port {input} {size} --to {engine} -o {engine} --force"
            ));
            if (*input, engine) == ("outline", "shadertoy") {
                outcome.fails(1, &["moves vertices"]);
                continue;
            }
            if outcome.status != Some(0) || outcome.stderr.contains("unproved") {
                misses.push(format!("{input} to {engine}: {}", outcome.stderr));
                continue;
            }
            let share = agreement(
                &original,
                &folder.render(&format!("{engine} --time 2.5")),
                1,
            );
            misses.extend((share < 0.995).then(|| format!("{input} to {engine}: {share} agree")));
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn each_engines_shader_ports_to_every_engine() {
    assert_all_port(&with_shaders(), &SHADERS, SIZE);
}

#[test]
fn the_flat_effects_port_to_every_engine() {
    assert_all_port(&Folder::new(), &flat_effects(), "--size 640x360");
}

#[test]
#[ignore = "needs ../shared"]
fn the_articles_shaders_port_to_every_engine() {
    let articles = shared().join("articles");
    let cases: toml::Table = fs::read_to_string(articles.join("cases.toml"))
        .unwrap()
        .parse()
        .unwrap();
    assert!(!cases.is_empty());
    let folder = Folder::new();
    for (name, case) in &cases {
        let [shader, arguments] = ["shader", "args"].map(|key| case[key].as_str().unwrap());
        for engine in ENGINES {
            let mut command = folder.command(&format!(
                "port shaders/{shader} {arguments} --to {engine} --format json -o"
            ));
            command
                .arg(folder.path(&format!("{name}-{engine}")))
                .current_dir(&articles);
            let report = Outcome::of(&mut command).succeeds().json();
            let trials = report["trials"].as_array().unwrap();
            println!(
                "{name} to {engine}: {} agree, proved: {}",
                trials[0]["agreement"], report["proved"]
            );
            assert!(
                trials[1..]
                    .iter()
                    .all(|trial| trial["agreement"].as_f64() >= Some(0.995))
            );
        }
    }
}
