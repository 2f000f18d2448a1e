//! Against Godot 3, which runs `draw.gd`.

use std::fs;
use std::path::Path;
use std::process::Command;

use shadewright_engines::{Engine, Platform, Stages};
use shadewright_source::{Diagnostic, Disk, SourceFile};

use super::{SIDE, assert_agree, pattern, run};
use crate::support::{Project, png, scene};

/// A line of code after `+` if Godot 3 accepts it, or `-` if it does not.
const VERDICTS: &str = include_str!("verdicts.txt");

#[rustfmt::skip]
const SHADERS: [(&str, &str); 13] = [
    ("empty", "void fragment() {}"),
    ("alpha", "void fragment() { COLOR.a = UV.x; }"),
    ("modulate", "void fragment() { COLOR = texture(TEXTURE, UV.yx); COLOR.b *= MODULATE.g; }"),
    ("pixels", "void fragment() { COLOR = vec4(SCREEN_UV, fract(FRAGCOORD.y / 40.0), 1.0); COLOR.r *= 0.5 + dFdy(SCREEN_UV.y) / SCREEN_PIXEL_SIZE.y / 4.0; }"),
    ("texels", "void fragment() { COLOR = texture(TEXTURE, UV + TEXTURE_PIXEL_SIZE * vec2(3, -5)); if (UV.x + UV.y < 0.51) discard; }"),
    ("screen", "void fragment() { COLOR = vec4(textureLod(SCREEN_TEXTURE, SCREEN_UV + vec2(0.05, 0.2), 0.0).bgr, 1.0); }"),
    ("defaults", "uniform vec4 unset : hint_color; uniform vec4 given : hint_color = vec4(0.5, 0.2, 0, 1);
        uniform sampler2D white; uniform sampler2D black : hint_black; uniform sampler2D bumps : hint_normal; uniform float part : hint_range(0, 1) = 0.25;
        void fragment() { COLOR = vec4(texture(white, UV).r * part + texture(black, UV).r, texture(bumps, UV).g * UV.x, unset.a * UV.y + unset.r, 1) + given * UV.x; }"),
    ("sway", "varying vec2 own; void vertex() { own = VERTEX; VERTEX.x += (1.0 - UV.y) * 6.0; UV *= 0.75; }
        void fragment() { COLOR = vec4(own / 32.0 + 0.5, texture(TEXTURE, UV).g, 1); }"),
    ("diagonal", "varying float v; void vertex() { v = UV.x * UV.y; } void fragment() { COLOR = vec4(v, 0, 0, 1); }"),
    ("unset", "uniform sampler2D s; uniform mat4 m; void fragment() { COLOR = vec4(float(textureSize(s, 0).x) / 16.0, m[2][2], UV.x, 1); }"),
    ("vertex-colour", "void vertex() { COLOR.rg = UV; }"),
    ("world", "varying vec2 world; void vertex() { world = (WORLD_MATRIX * EXTRA_MATRIX * vec4(VERTEX, 0, 1)).xy; }
        void fragment() { COLOR = vec4(world / 256.0, 0.5, 1); }"),
    ("untransformed", "render_mode skip_vertex_transform; void vertex() { VERTEX = VERTEX * 4.0 + vec2(80, 70); }"),
];
const BLEND_MODES: [&str; 5] = ["add", "sub", "mul", "premul_alpha", "disabled"];

/// A turned and tinted sprite over another. An opaque viewport ends with its alpha at 1.
fn stage(is_surface: bool) -> Project {
    let (surfaces, on, last) = if is_surface {
        let last = "cover = 'view', blend = 'none'";
        ("surfaces.view = {}", "on = 'view',", last)
    } else {
        let last = "cover = true, blend = { source = 'zero', destination = 'one', alpha = { source = 'one', destination = 'zero' } }";
        ("", "", last)
    };
    scene(&format!(
        "size = [256, 192]
        engine = 'godot@3'
        {surfaces}
        draw = [
            {{ {on} cover = 'pattern.png' }},
            {{ {on} sprite = 'pattern.png', shader = 'case.shader', position = [128, 96], anchor = [0.5, 0.5], rotation = 20, scale = [5, 4], tint = '#ffc080e0' }},
            {{ {last} }},
        ]"
    ))
}

/// Has Godot draw the shaders into a folder, and gives back what it prints.
fn run_godot(folder: &Path, shaders: &[(String, String)], verdicts: &str) -> String {
    let names: Vec<_> = shaders.iter().map(|(name, _)| name.as_str()).collect();
    let files = [
        ("draw.gd", include_bytes!("draw.gd").to_vec()),
        ("project.godot", include_bytes!("project.godot").to_vec()),
        ("pattern.png", png(SIDE, SIDE, pattern)),
        ("verdicts.txt", verdicts.into()),
        ("names.txt", names.join("\n").into()),
    ];
    for (name, bytes) in files {
        fs::write(folder.join(name), bytes).unwrap();
    }
    for (name, code) in shaders {
        fs::write(folder.join(format!("{name}.shader")), code).unwrap();
    }
    let homes = ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"];
    run(Command::new("timeout")
        .args(["300", "xvfb-run", "-a", "godot3", "-s", "draw.gd"])
        .args(["--video-driver", "GLES3", "--audio-driver", "Dummy"])
        .current_dir(folder)
        .envs(homes.map(|name| (name, folder)))
        .env("LIBGL_ALWAYS_SOFTWARE", "1"))
}

#[test]
#[ignore = "needs godot3 and xvfb-run"]
fn scenes_agree_with_godot_3() {
    let blending = BLEND_MODES.map(|mode| (mode, format!("render_mode blend_{mode};")));
    let all = SHADERS.map(|(name, code)| (name, code.to_owned()));
    let shaders: Vec<_> = (all.into_iter().chain(blending))
        .map(|(name, code)| (name.to_owned(), format!("shader_type canvas_item;\n{code}")))
        .collect();
    let folder = tempfile::tempdir().unwrap();
    run_godot(folder.path(), &shaders, "");
    let cases = shaders.iter().flat_map(|(name, code)| {
        [("screen", false), ("surface", true)].map(|(kind, is_surface)| {
            let theirs = fs::read(folder.path().join(format!("{name}-{kind}.png"))).unwrap();
            let ours = stage(is_surface)
                .with("pattern.png", png(SIDE, SIDE, pattern))
                .with("case.shader", code.as_str())
                .picture();
            (format!("godot-{name}-{kind}"), ours, theirs)
        })
    });
    assert_agree(cases);
}

#[track_caller]
fn assert_verdicts(given: Vec<bool>) {
    assert_eq!(given.len(), VERDICTS.lines().count());
    let pairs = VERDICTS.lines().zip(given);
    let wrong: Vec<_> = pairs
        .filter(|(line, accepts)| line.starts_with('+') != *accepts)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "needs godot3 and xvfb-run"]
fn godot_3_gives_the_listed_verdicts() {
    let folder = tempfile::tempdir().unwrap();
    let printed = run_godot(folder.path(), &[], VERDICTS);
    let verdicts = printed
        .lines()
        .filter_map(|line| line.strip_prefix("verdict "));
    assert_verdicts(verdicts.map(|verdict| verdict == "True").collect());
}

#[test]
fn the_strict_build_gives_the_listed_verdicts() {
    let engine: Engine = "godot@3".parse().unwrap();
    let accepts = |line: &str| {
        let text = format!("shader_type canvas_item;\n{}", &line[1..]);
        let stages = Stages {
            fragment: Some(SourceFile::user("case.shader", text)),
            ..Stages::default()
        };
        let build = engine.builds(&stages, Platform::Desktop)[0];
        let compiled = engine.compile(&Disk, &stages, &Default::default());
        compiled.is_ok_and(|compiled| {
            let (_, refusals) = compiled.refusals(&Disk, build);
            !refusals.iter().any(Diagnostic::is_error)
        })
    };
    assert_verdicts(VERDICTS.lines().map(accepts).collect());
}
