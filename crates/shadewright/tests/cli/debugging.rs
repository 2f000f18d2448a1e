//! `trace` and `render --show`.

use serde_json::json;

use crate::support::{Folder, toy};

const SUM: &str = "float sum = 0.0; // \u{1b}[2J \"quoted\"
for (int i = 0; i < 10; i++) sum += at.x / 80.0;
colour = vec4(sum, sqrt(1.0 - at.x), 0.0, 1.0);";

#[test]
fn a_trace_shows_each_line_beside_what_it_did() {
    let folder = Folder::with("a.glsl", toy(SUM));
    let traced = folder.run("trace a.glsl --size 8x8 --pixel 2,0").succeeds();
    let text = String::from_utf8(traced.stdout).unwrap();
    let has = |words: &[&str]| {
        text.lines()
            .any(|line| words.iter().all(|word| line.contains(word)))
    };
    assert!(has(&["2 |", "float sum = 0.0;", "sum = 0"]), "{text}");
    assert!(has(&["7 more rounds"]) && has(&["round 10"]), "{text}");
    assert!(has(&["(0.3125, NaN, 0, 1)", "the first NaN"]), "{text}");
    assert!(
        text.ends_with("pixel 2,0 is #500000 (80, 0, 0, 255)\n"),
        "{text}"
    );
    assert!(!text.contains('\u{1b}'));
}

#[test]
fn a_terminal_gets_swatches() {
    let folder = Folder::with("a.glsl", toy("colour = vec4(1.0, 0.2, 0.0, 1.0);"));
    let mut command = folder.command("trace a.glsl --pixel 0,0");
    let output = command
        .env_remove("NO_COLOR")
        .env("CLICOLOR_FORCE", "1")
        .output();
    let text = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(text.contains("\u{1b}[48;2;255;51;0m"), "{text:?}");
}

#[test]
fn a_trace_in_json_ends_in_the_rendered_pixel() {
    let folder = Folder::with("a.glsl", toy(SUM));
    let trace = |more: &str| {
        let arguments = format!("trace a.glsl --size 8x8 --pixel 2,0 --format json {more}");
        folder.run(&arguments).succeeds().json()
    };
    let (folded, whole) = (trace(""), trace("--rounds all"));
    assert_eq!(
        folded["pixel"],
        json!(folder.render("a.glsl --size 8x8")[(2, 0)].0)
    );
    assert_eq!(
        folded["fragments"][0]["output"],
        json!([0.3125, "NaN", 0.0, 1.0])
    );
    let steps = |trace: &serde_json::Value| trace["fragments"][0]["steps"].as_array().cloned();
    let (folded, all) = (steps(&folded).unwrap(), steps(&whole).unwrap());
    assert_eq!(whole["fragments"][0]["step_count"], all.len());
    let fold = folded.iter().find(|step| step["kind"] == "folded").unwrap();
    assert_eq!(fold["rounds"], 7);
    assert_eq!(fold["steps"], all.len() - folded.len() + 1);
    let first = all.iter().find(|step| step["name"] == "sum").unwrap();
    assert_eq!(first["source"], SUM.lines().next().unwrap());
}

#[test]
fn a_shown_value_comes_with_its_range() {
    let folder = Folder::with("a.glsl", toy(SUM));
    let told = folder
        .run("render a.glsl --size 8x8 --show at.x@2")
        .succeeds();
    assert!(
        told.stderr.contains("runs from 0.5 to 7.5"),
        "{}",
        told.stderr
    );
    assert_eq!(folder.picture("a.png")[(7, 0)].0, [255; 4]);
    let data = folder.run("render a.glsl --size 8x8 --show colour.g@4 --format json");
    assert_eq!(data.succeeds().json()["show"]["nan"], 56);
    let cost = folder
        .run("render a.glsl --size 8x8 --show cost")
        .succeeds();
    assert!(cost.stderr.contains("operations"), "{}", cost.stderr);
}

#[test]
fn slips_in_looking_inside_are_named() {
    let folder = Folder::with("a.glsl", toy(SUM));
    folder.run("trace a.glsl").fails(2, &["--pixel"]);
    folder
        .run("trace a.glsl --pixel -1,0")
        .fails(2, &["whole pixels"]);
    folder
        .run("trace a.glsl --pixel 1280,0")
        .fails(1, &["1279,719"]);
    folder
        .run("render a.glsl --show sum")
        .fails(2, &["EXPR@LINE"]);
    folder
        .run("render a.glsl --show sum@2 --duration 1")
        .fails(2, &["--duration"]);
    folder
        .run("render a.glsl --show summ@2")
        .fails(1, &["did you mean `sum`"]);
    assert_eq!(folder.names(), ["a.glsl"]);
}
