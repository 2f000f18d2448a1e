//! `shadewright check`.

mod faults;
mod fix;
mod game;
mod gamemaker;
mod godot;
mod phones;
mod validator;
mod verdicts;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;
use shadewright_source::Code;

use crate::support::Folder;

/// A LÖVE shader: those lines, then an `effect` whose body starts on the line after its heading.
fn love(above: &str, body: &str) -> String {
    format!("{above}vec4 effect(vec4 colour, Image image, vec2 uv, vec2 pixel) {{\n{body}\n}}\n")
}

/// What `check` finds with these arguments. Its exit status must agree.
#[track_caller]
fn findings(folder: &Folder, arguments: &str) -> Vec<Value> {
    let outcome = folder.run(&format!("check --size 16x8 {arguments} --format json"));
    let all = outcome.json().as_array().unwrap().clone();
    let has_errors = all.iter().any(|each| each["severity"] == "error");
    assert_eq!(
        outcome.status,
        Some(has_errors.into()),
        "{}",
        outcome.stderr
    );
    all
}

/// Checks the findings, each as `severity code line`, and returns all their text.
#[track_caller]
fn assert_finds(folder: &Folder, arguments: &str, expected: &[&str]) -> String {
    let all = findings(folder, arguments);
    let brief = |each: &Value| format!("{} {} {}", each["severity"], each["code"], each["line"]);
    let briefs: Vec<_> = all
        .iter()
        .map(|each| brief(each).replace('"', ""))
        .collect();
    assert_eq!(briefs, expected, "{all:#?}");
    let help = |each: &Value| each["help"].as_array().unwrap().clone();
    let texts = all
        .iter()
        .flat_map(|each| [vec![each["message"].clone()], help(each)].concat());
    texts
        .map(|text| text.as_str().unwrap().to_owned() + "\n")
        .collect()
}

#[test]
fn every_effect_is_clean_on_every_target() {
    let folder = Folder::new();
    let listed = folder.run("effects --format json").json();
    let effects = listed.as_array().unwrap().iter();
    let names: Vec<_> = effects.map(|each| each["name"].as_str().unwrap()).collect();
    let targets = "desktop,gles2,gles3,webgl1,webgl2,mobile";
    let arguments = format!("check {} --target {targets} --size 160x90", names.join(" "));
    let outcome = folder.run(&arguments).succeeds();
    let summary = format!("checked: {} shaders: 0 errors, 0 warnings\n", names.len());
    assert_eq!(outcome.stderr, summary);
}

#[test]
fn warnings_fail_only_when_denied() {
    let folder = Folder::with("a.glsl", love("", "return colour * 2;"));
    folder.run("check a.glsl --size 4x4").succeeds();
    let denied = folder.run("check a.glsl --size 4x4 --deny warnings");
    denied.fails(
        1,
        &[
            "warning[implicit-conversion]",
            "a.glsl:2:17",
            "--fix repairs 1",
        ],
    );
    folder
        .run("check a.glsl --target gles9")
        .fails(2, &["gles2"]);
    folder
        .run("check b.glsl a.glsl --size 4x4")
        .fails(1, &["cannot read b.glsl", "1 warning"]);
}

#[test]
fn many_warnings_of_one_kind_are_folded() {
    let folder = Folder::with(
        "a.glsl",
        love("", &("colour *= 2;\n".repeat(6) + "return colour;")),
    );
    let text = folder.run("check a.glsl --size 4x4").succeeds().stderr;
    assert_eq!(text.matches("warning[").count(), 3, "{text}");
    assert!(
        text.contains("3 more `implicit-conversion` in a.glsl, on line 5, 6, 7"),
        "{text}"
    );
    assert_eq!(findings(&folder, "a.glsl").len(), 6);
}

#[test]
fn a_comment_silences_its_own_line_the_next_or_the_file() {
    let body = "colour *= 2; // shadewright: allow(implicit-conversion)
        colour *= 3;
        // shadewright: allow(unused-uniform, implicit-conversion)
        // Desktop only.
        colour *= 4;
        colour *= 5; // shadewright: allow(reserved-word)
        /*
           shadewright: allow(implicit-conversion)
        */
        colour *= 6;
        return colour;";
    let folder = Folder::with("a.glsl", love("", body));
    let left = [
        "warning implicit-conversion 3",
        "warning implicit-conversion 7",
    ];
    assert_finds(&folder, "a.glsl", &left);
    let whole = love("/* shadewright: allow-file(implicit-conversion) */\n", body);
    folder.write("a.glsl", &whole);
    assert_finds(&folder, "a.glsl --target gles2 --fix", &[]);
    assert_eq!(folder.read("a.glsl"), whole.as_bytes());
    folder.write(
        "a.glsl",
        love("", "return tint; // shadewright: allow(undeclared)"),
    );
    assert_finds(&folder, "a.glsl", &["error undeclared 2"]);
}

#[test]
fn a_version_that_the_author_chose_matters_only_to_a_target() {
    let plain = "#version 330\nout vec4 colour;\nvoid main() { colour = vec4(1); }\n";
    let folder = Folder::with("a.frag", plain);
    assert_finds(&folder, "a.frag", &[]);
    assert_finds(
        &folder,
        "a.frag --target webgl2",
        &["error target-version 1"],
    );
    folder.write(
        "b.glsl",
        love("#pragma language glsl3\n", "return round(colour);"),
    );
    assert_finds(&folder, "b.glsl", &[]);
    assert_finds(
        &folder,
        "b.glsl --target gles2",
        &["warning target-version 1"],
    );
}

#[test]
fn every_code_is_in_the_manual() {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/manual/findings.md");
    let page = fs::read_to_string(page).unwrap();
    let rows = page.lines().filter(|line| line.starts_with("| `"));
    let first_cells = rows.filter_map(|row| row.split('|').nth(1));
    let listed: BTreeSet<_> = first_cells
        .flat_map(|cell| cell.split('`').skip(1).step_by(2))
        .collect();
    let codes = BTreeSet::from_iter(Code::NAMES.iter().copied());
    let strays: Vec<_> = codes.symmetric_difference(&listed).collect();
    assert!(
        strays.is_empty(),
        "only in `Code`, or only in findings.md: {strays:?}"
    );
}
