//! Against Godot 4.6's Compatibility renderer. `pictures` holds what it drew for each case.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use super::{AGREEMENT, agreement, run};
use crate::support::{Picture, Project, render, scene};

/// How a case is put on the screen.
#[derive(Clone, Copy)]
enum Setup {
    /// A sprite of `pic.png`, with its corner at the origin.
    Sprite,
    /// The same, with that picture in the sampler `s` too.
    Sampled,
    /// A part of the sprite, stretched.
    Region,
    /// A sprite of this picture, over itself.
    Screen(&'static str),
    /// A shader with no scene.
    Bare,
    /// The same in a project, with `process/premult_alpha` as given.
    Imported(bool),
}

use Setup::{Bare, Imported, Region, Sampled, Screen, Sprite};

#[rustfmt::skip]
const CASES: &[(&str, Setup, &str)] = &[
    ("light_only", Sprite, "render_mode light_only; void fragment() {}"),
    ("mipmap_hint_no_mipmaps", Sampled, "uniform sampler2D s : filter_linear_mipmap; void fragment() { COLOR = textureLod(s, UV, 4.0); }"),
    ("nearest_mipmap_hint", Sampled, "uniform sampler2D s : filter_nearest_mipmap, repeat_enable; void fragment() { COLOR = textureLod(s, UV * 0.3 + 1.4, 2.0); }"),
    ("octal_literal", Sprite, "void fragment() { COLOR = vec4(float(010) / 20.0, 0.0, 0.0, 1.0); }"),
    ("point_coord", Sprite, "void fragment() { COLOR = vec4(POINT_COORD, 0.0, 1.0); }"),
    ("quad_diagonal", Sprite, "varying float v; void vertex() { v = UV.x * UV.y; } void fragment() { COLOR = vec4(vec3(v), 1.0); }"),
    ("flat_varying", Sprite, "varying flat vec2 v; void vertex() { v = UV; } void fragment() { COLOR = vec4(v, 0.5, 1.0); }"),
    ("vertex_id", Sprite, "varying float v; void vertex() { v = float(VERTEX_ID) / 6.0; } void fragment() { COLOR = vec4(v, 0.0, 0.0, 1.0); }"),
    ("screen_lod", Screen("check.png"), "uniform sampler2D s : hint_screen_texture, filter_linear_mipmap; void fragment() { COLOR = textureLod(s, SCREEN_UV, 3.0); }"),
    ("screen_lod_no_hint", Screen("check.png"), "uniform sampler2D s : hint_screen_texture; void fragment() { COLOR = textureLod(s, SCREEN_UV, 3.0); }"),
    ("screen_between_levels", Screen("check.png"), "uniform sampler2D s : hint_screen_texture, filter_nearest_mipmap; void fragment() { COLOR = textureLod(s, SCREEN_UV * 0.7, UV.x); }"),
    ("screen_repeat", Screen("pic2.png"), "uniform sampler2D s : hint_screen_texture, repeat_enable, filter_nearest; void fragment() { COLOR = texture(s, SCREEN_UV + 0.25); }"),
    ("screen_nearest", Screen("check.png"), "uniform sampler2D s : hint_screen_texture, filter_nearest; void fragment() { COLOR = texture(s, SCREEN_UV * 0.3); }"),
    ("unset_matrix", Sprite, "uniform mat2 m; uniform mat4 n; void fragment() { COLOR = vec4(m * UV, n[2][2], 1.0); }"),
    ("unset_arrays", Sprite, "uniform mat3 m[2]; uniform vec4 c[2] : source_color; uniform vec4 v; void fragment() { COLOR = vec4(m[1][2][2] * UV.x, c[1].a * UV.y, v.w, 1.0); }"),
    ("unset_size", Sprite, "uniform sampler2D s; void fragment() { COLOR = vec4(vec2(textureSize(s, 0)) / 8.0, 0.0, 1.0); }"),
    ("unset_samplers", Sprite, "uniform sampler2D a : hint_default_black; uniform sampler2D b : hint_default_transparent; uniform sampler2D c : hint_normal;
        void fragment() { COLOR = UV.x < 0.25 ? texture(a, UV) : UV.x < 0.5 ? texture(b, UV) : UV.x < 0.75 ? texture(c, UV) : texture(NORMAL_TEXTURE, UV); }"),
    ("region", Region, "void fragment() { COLOR = vec4((UV - REGION_RECT.xy) / REGION_RECT.zw, UV.x + TEXTURE_PIXEL_SIZE.y * 8.0, 1.0); }"),
    ("region_in_vertex", Region, "varying vec2 v; void vertex() { v = UV; UV += 0.125; } void fragment() { COLOR = vec4(v, UV.y, 1.0); }"),
    ("region_picture", Region, "void fragment() {}"),
    ("centred", Bare, "varying vec4 v; void vertex() { VERTEX *= 0.75; v = vec4(VERTEX, MODEL_MATRIX[3].xy) / 64.0; }
        void fragment() { COLOR.rgb = vec3(v.xy + 0.5, v.z * v.w + VERTEX.x / 128.0); }"),
    ("alpha_border", Imported(false), "void fragment() { COLOR.a = 0.9; }"),
    ("premultiplied", Imported(true), "void fragment() { COLOR.a = 0.9; }"),
];

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenes/engines/godot4")
}

fn text(code: &str) -> String {
    format!("shader_type canvas_item;\n{code}")
}

fn ours(setup: Setup, code: &str) -> Picture {
    let shaded = "shader = 'a.gdshader', blend = 'none'";
    let draws = match setup {
        Sampled => format!("{{ sprite = 'pic.png', textures.s = 'pic.png', {shaded} }}"),
        Region => {
            format!("{{ sprite = 'pic.png', region = [24, 8, 16, 32], size = 64, {shaded} }}")
        }
        Screen(name) => format!("{{ sprite = '{name}' }}, {{ sprite = '{name}', {shaded} }}"),
        _ => format!("{{ sprite = 'pic.png', {shaded} }}"),
    };
    let head = "engine = 'godot'\nsize = [64, 64]\nalpha = 'keep'\nclear = '#00000000'";
    let add = |project: Project, name| project.with(name, fs::read(folder().join(name)).unwrap());
    let project = scene(&format!("{head}\ndraw = [{draws}]")).with("a.gdshader", text(code));
    let mut project = ["pic.png", "pic2.png", "check.png"]
        .into_iter()
        .fold(project, add);
    match setup {
        Bare => {}
        Imported(false) => project = project.with("project.godot", "config_version=5"),
        Imported(true) => project = project.with("pic.png.import", "process/premult_alpha=true"),
        _ => return project.picture(),
    }
    project.options.image = Some("pic.png".into());
    render(&project.load("a.gdshader"), 0)
}

/// The same case, as the judge takes it.
fn job(name: &str, setup: Setup) -> Value {
    let (picture, mut job) = match setup {
        Sprite => ("pic.png", json!({})),
        Sampled => (
            "pic.png",
            json!({"uniforms": {"s": folder().join("pic.png")}}),
        ),
        Region => ("pic.png", json!({"region": [24, 8, 16, 32]})),
        Screen(picture) => (picture, json!({})),
        Bare => ("pic.png", json!({"centred": true})),
        Imported(premultiplies) => (
            "pic.png",
            json!({"fix_alpha_border": true, "premult_alpha": premultiplies}),
        ),
    };
    job["shader"] = format!("{name}.gdshader").into();
    job["picture"] = json!(folder().join(picture));
    job
}

fn assert_ours_are(pictures: &Path) {
    let misses = CASES.iter().filter(|&&(name, setup, code)| {
        let theirs = fs::read(pictures.join(format!("{name}.png"))).unwrap();
        agreement(name, &ours(setup, code), &theirs).0 < AGREEMENT
    });
    let misses: Vec<_> = misses.map(|case| case.0).collect();
    assert!(misses.is_empty(), "these disagree with Godot: {misses:?}");
}

#[test]
fn the_pictures_are_those_that_godot_4_drew() {
    assert_ours_are(&folder().join("pictures"));
}

#[test]
#[ignore = "needs chromium, npm and python3"]
fn godot_4_draws_the_same() {
    let work = tempfile::tempdir().unwrap();
    for (name, _, code) in CASES {
        fs::write(work.path().join(format!("{name}.gdshader")), text(code)).unwrap();
    }
    let jobs = Value::from_iter(CASES.iter().map(|&(name, setup, _)| job(name, setup)));
    fs::write(work.path().join("jobs.json"), jobs.to_string()).unwrap();
    let judge = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../judges/godot4.py");
    let mut python = Command::new("python3");
    run(python
        .arg(judge)
        .args(["jobs", "jobs.json", "."])
        .current_dir(&work));
    assert_ours_are(work.path());
}
