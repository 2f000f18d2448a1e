//! The scripts and pages of the folder `pages`, as Three.js draws them.

use std::path::{Path, PathBuf};
use std::process::Command;

use shadewright_frame::Size;
use shadewright_scene::{Moment, Options, Scene};
use shadewright_source::Disk;

use super::super::{TOLERANCE, agreement, run};
use crate::support::{BLACK, Picture, RED, render_moment};

const SECONDS: f32 = 1.5;
const AGREEMENT: f64 = 0.98;

/// A column, a row and a colour.
type Spot = (u32, u32, [u8; 3]);

/// Each page, with three places and what Three.js r188 draws there.
#[rustfmt::skip]
const CASES: &[(&str, [Spot; 3])] = &[
    ("app.js", [(77, 62, [146, 61, 62]), (125, 97, [30, 144, 100]), (59, 97, [227, 130, 47])]),
    ("attributes.js", [(77, 62, [132, 27, 54]), (125, 62, [11, 185, 8]), (101, 6, [12, 13, 136])]),
    ("displaced.js", [(77, 62, [101, 169, 212]), (113, 62, [0, 0, 0]), (65, 69, [21, 75, 145])]),
    ("flags.js", [(77, 62, [0, 0, 0]), (71, 90, [57, 230, 255]), (107, 55, [27, 108, 135])]),
    ("hex.js", [(77, 62, [24, 102, 145]), (83, 62, [24, 102, 145]), (77, 55, [24, 102, 145])]),
    ("later.js", [(77, 62, [255, 255, 255]), (149, 62, [0, 0, 0]), (83, 62, [255, 255, 255])]),
    ("lit.js", [(77, 62, [34, 51, 68]), (77, 111, [204, 167, 124]), (77, 20, [181, 75, 63])]),
    ("model.js", [(77, 62, [50, 77, 134]), (59, 76, [0, 0, 0]), (95, 20, [84, 193, 23])]),
    ("page.html", [(77, 62, [255, 0, 40]), (77, 90, [0, 90, 255]), (53, 62, [127, 45, 148])]),
    ("pass.js", [(77, 62, [192, 149, 53]), (5, 111, [81, 39, 13]), (149, 20, [255, 253, 72])]),
    ("points.js", [(77, 62, [60, 10, 90]), (71, 62, [152, 190, 133]), (17, 104, [98, 98, 106])]),
    ("shapes.js", [(83, 69, [0, 0, 0]), (29, 83, [255, 188, 209]), (11, 20, [47, 233, 135])]),
    ("simulation.js", [(77, 62, [64, 76, 0]), (35, 27, [239, 178, 0]), (83, 55, [143, 128, 0])]),
    ("sky.js", [(77, 62, [88, 74, 21]), (5, 111, [172, 27, 147]), (17, 6, [193, 151, 22])]),
    ("srgb.js", [(77, 62, [128, 64, 32]), (77, 27, [32, 96, 200]), (83, 62, [128, 64, 32])]),
    ("unlit.js", [(77, 62, [0, 0, 0]), (83, 62, [0, 0, 0]), (77, 55, [0, 0, 0])]),
    ("wave.js", [(77, 62, [142, 168, 124]), (5, 6, [60, 230, 59]), (155, 13, [228, 240, 160])]),
];

/// The one that needs another package than `three`.
const EFFECT: &str = "wave.js";

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenes/engines/three/pages")
}

fn open(input: &str, options: Options) -> Scene {
    let options = Options {
        size: Some(Size::new(160, 120)),
        ..options
    };
    Scene::open(&Disk, &folder().join(input), &options).unwrap_or_else(|error| panic!("{error}"))
}

fn ours(page: &str) -> Picture {
    let (input, moment) = match page {
        "app.js" => ("lib/flag.js", Moment::at(SECONDS, 60.0)),
        "simulation.js" => ("simulation.js:material", Moment::at(0.2, 10.0)),
        _ => (page, Moment::at(SECONDS, 60.0)),
    };
    let is_pass = ["pass.js", EFFECT].contains(&page);
    let options = Options {
        image: is_pass.then(|| folder().join("public/cloth.png")),
        ..Options::default()
    };
    render_moment(&open(input, options), &moment)
}

#[test]
fn pages_have_the_pixels_that_three_gave_them() {
    for (page, places) in CASES {
        let picture = ours(page);
        for &(x, y, expected) in places {
            let found = picture.at(x, y);
            let is_near = found
                .iter()
                .zip(expected)
                .all(|(a, b)| a.abs_diff(b) <= TOLERANCE);
            assert!(
                is_near,
                "{page} has {found:?} at {x},{y}, and not {expected:?}"
            );
        }
    }
}

fn compare(pages: &[&str]) {
    let out = tempfile::tempdir().unwrap();
    let judge = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../judges/three_pages.py");
    let mut command = Command::new("python3");
    command.arg(judge).args([&folder(), out.path()]);
    run(command.args(["160x120", &SECONDS.to_string()]).args(pages));
    let disagrees = |page: &&&str| {
        let theirs = std::fs::read(out.path().join(format!("{page}.png"))).unwrap();
        agreement(page, &ours(page), &theirs).0 < AGREEMENT
    };
    assert_eq!(Vec::from_iter(pages.iter().filter(disagrees)), [&""; 0]);
}

#[test]
#[ignore = "needs chromium, and the package three"]
fn pages_agree_with_three() {
    compare(&Vec::from_iter(
        CASES.iter().map(|it| it.0).filter(|it| *it != EFFECT),
    ));
}

#[test]
#[ignore = "needs chromium, and the packages three and postprocessing"]
fn an_effect_agrees_with_postprocessing() {
    compare(&[EFFECT]);
}

fn picture(input: &str, options: Options) -> Picture {
    render_moment(&open(input, options), &Moment::default())
}

#[test]
fn a_tag_is_drawn_on_its_geometry_and_dreis_material_on_a_quad() {
    let tag = picture("Tag.jsx", Options::default());
    assert_eq!(
        [tag.at(80, 80), tag.at(80, 40), tag.at(10, 80)],
        [RED, BLACK, BLACK]
    );
    let drei = picture("Drei.jsx", Options::default());
    assert_eq!([drei.at(80, 80), drei.at(80, 40)], [RED, BLACK]);
}

#[test]
fn an_effect_opens_alone_and_works_on_light() {
    let options = Options {
        image: Some(folder().join("tex.png")),
        ..Options::default()
    };
    // The inverse of the light of 128,64,32.
    picture("effect.frag", options).assert_near(80, 100, [229, 249, 253, 255]);
}

#[test]
fn vites_include_is_read() {
    picture("vite.frag", Options::default()).assert_near(159, 0, [128, 254, 254, 255]);
}

#[test]
fn a_hex_colour_means_what_it_does_in_the_script() {
    let set = |text: &str| Options {
        set: vec![("uColor".into(), text.into())],
        ..Options::default()
    };
    picture("hex.js", set("#916618")).assert_near(80, 60, [0x91, 0x66, 0x18, 255]);
    picture("hex.js", set("0.5,0.5,0.5")).assert_near(80, 60, [188, 188, 188, 255]);
}

#[test]
fn a_patch_is_named_as_needing_the_page() {
    let opened = Scene::open(&Disk, &folder().join("Patch.js"), &Options::default());
    let error = opened.expect_err("it is refused").to_string();
    assert!(error.contains("while the page runs"), "{error}");
}
