//! Every material of a small project against Godot 4.6. `pictures` holds what that drew.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

/// What is behind each node.
const BEHIND: [u8; 3] = [51, 102, 153];

fn folder() -> PathBuf {
    // Under Wine this adds the drive, which is not that of the folder that the program runs in.
    std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/games/godot"))
        .unwrap()
}

/// The judge's job for each material of a scene, with its input.
fn nodes(work: &Folder) -> Vec<Value> {
    let listed = Outcome::of(
        work.command("list --format json")
            .current_dir(folder().join("project")),
    );
    let listed = listed.succeeds().json();
    let job = |material: &Value| {
        let scene = material["file"].as_str()?.strip_suffix(".tscn")?;
        Some(json!({
            "name": format!("{scene}_{}", material["name"].as_str()?),
            "scene": material["file"],
            "node": material["name"],
            "behind": BEHIND.map(|it| f64::from(it) / 255.0),
            "input": material["input"],
        }))
    };
    listed.as_array().unwrap().iter().filter_map(job).collect()
}

fn assert_ours_are(pictures: &Path) {
    let work = Folder::new();
    let nodes = nodes(&work);
    assert_eq!(
        nodes.len(),
        folder().join("pictures").read_dir().unwrap().count()
    );
    let disagrees = |node: &&Value| {
        let input = folder()
            .join("project")
            .join(node["input"].as_str().unwrap());
        Outcome::of(work.command("render -o ours.png").arg(input)).succeeds();
        let theirs = pictures.join(format!("{}.png", node["name"].as_str().unwrap()));
        let (ours, theirs) = (
            work.picture("ours.png"),
            image::open(theirs).unwrap().into_rgba8(),
        );
        let near = ours.pixels().zip(theirs.pixels()).filter(|(ours, theirs)| {
            let alpha = f32::from(ours[3]) / 255.0;
            let over =
                |at: usize| f32::from(ours[at]) * alpha + f32::from(BEHIND[at]) * (1.0 - alpha);
            (0..3).all(|at| (over(at).round() as u8).abs_diff(theirs[at]) <= 2)
        });
        ours.dimensions() != theirs.dimensions() || near.count() * 100 < ours.pixels().len() * 98
    };
    let misses = Vec::from_iter(nodes.iter().filter(disagrees).map(|it| &it["name"]));
    assert!(misses.is_empty(), "these disagree with Godot: {misses:?}");
}

#[test]
fn the_pictures_are_those_that_godot_4_drew() {
    assert_ours_are(&folder().join("pictures"));
}

#[test]
#[ignore = "needs chromium, npm and python3"]
fn godot_4_draws_the_same() {
    let work = Folder::new();
    work.write("nodes.json", Value::from(nodes(&work)).to_string());
    let mut python = Command::new("python3");
    python.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../judges/godot4.py"));
    python
        .arg("nodes")
        .arg(folder().join("project"))
        .args([".", "--nodes", "nodes.json"]);
    Outcome::of(python.current_dir(work.path(""))).succeeds();
    assert_ours_are(&work.path(""));
}
