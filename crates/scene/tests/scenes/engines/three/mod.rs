//! Against Three.js in Chromium, which runs `draw.js`.

mod pages;

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use base64::prelude::*;
use serde_json::json;

use super::{SIDE, assert_agree, pattern, run};
use crate::support::{Project, png};

const STAGE: &str = include_str!("stage.toml");
const VERTEX: &str = include_str!("lit.vert");
const FRAGMENT: &str = include_str!("lit.frag");

/// The stage under one release. A case is `built-in` for no shader, or else a blend mode.
fn project(engine: &str, case: &str) -> Project {
    let keys = match case {
        "built-in" => String::new(),
        mode => format!("shader = 'lit', blend = '{mode}', "),
    };
    let text = STAGE.replace("{ mesh", &format!("{{ {keys}mesh"));
    let text = format!(
        "engine = '{engine}'\nshaders.lit = {{ file = 'lit.frag', vertex = 'lit.vert' }}\n{text}"
    );
    let project = Project::default()
        .with("scene.toml", text)
        .with("lit.vert", VERTEX)
        .with("lit.frag", FRAGMENT);
    project.with("pattern.png", png(SIDE, SIDE, pattern))
}

/// `loader` is markup that calls `draw` with the library in `node_modules`.
fn compare(engine: &str, cases: &[&str], loader: &str) {
    let modules = env::var_os("SHADEWRIGHT_NODE_MODULES").expect("SHADEWRIGHT_NODE_MODULES is set");
    let modules = PathBuf::from(modules).canonicalize().unwrap();
    let pixels: Vec<u8> = (0..SIDE)
        .rev()
        .flat_map(|y| (0..SIDE).flat_map(move |x| pattern(x, y)))
        .collect();
    let inputs = json!({ "cases": cases, "side": SIDE, "pixels": pixels, "vertex": VERTEX, "fragment": FRAGMENT });
    let loader = loader.replace("node_modules", &format!("file://{}", modules.display()));
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    let script = include_str!("draw.js");
    fs::write(
        &page,
        format!("<body><script>const inputs = {inputs};\n{script}</script>{loader}"),
    )
    .unwrap();
    let document = run(Command::new("timeout")
        .args([
            "100",
            "chromium",
            "--headless",
            "--no-sandbox",
            "--no-first-run",
            "--dump-dom",
        ])
        .args([
            "--use-angle=swiftshader",
            "--enable-unsafe-swiftshader",
            "--allow-file-access-from-files",
        ])
        .args([
            "--disable-background-networking",
            "--disable-component-update",
        ])
        .arg(format!(
            "--user-data-dir={}",
            folder.path().join("profile").display()
        ))
        .arg(format!("file://{}", page.display())));
    let pictures: Vec<&str> = document.split(";base64,").skip(1).collect();
    assert_eq!(
        pictures.len(),
        cases.len(),
        "the page says: {document:.2000}"
    );
    assert_agree(cases.iter().zip(pictures).map(|(case, rest)| {
        let theirs = BASE64_STANDARD
            .decode(rest.lines().next().unwrap())
            .unwrap();
        (
            format!("{engine}-{case}"),
            project(engine, case).picture(),
            theirs,
        )
    }));
}

#[test]
#[ignore = "needs chromium, and the package three@0.71 as three71"]
fn lit_meshes_agree_with_three_r71() {
    let loader = "<script src='node_modules/three71/three.js'></script><script>globalThis.draw(THREE, inputs)</script>";
    compare(
        "three@71",
        &[
            "built-in",
            "none",
            "normal",
            "additive",
            "subtractive",
            "multiply",
        ],
        loader,
    );
}

#[test]
#[ignore = "needs chromium, and the package three"]
fn lit_meshes_agree_with_current_three() {
    let loader = "<script type='module'>import * as THREE from 'node_modules/three/build/three.module.js'; globalThis.draw(THREE, inputs)</script>";
    compare("three", &["none", "normal", "additive"], loader);
}
