//! The toon material on a sphere or a plane, where its values can be worked out.

use std::collections::BTreeSet;

use image::RgbaImage;

use crate::support::{Folder, agreement, assert_near, byte, render};

const SUN: &str = "{ directional = [0.75, 0, 0], position = [0, 0, 1] }";

/// A white mesh seen without perspective, at 25 pixels to a unit.
fn lit(mesh: &str, lights: &str, settings: &str) -> RgbaImage {
    let folder = Folder::with_copy_of("toon");
    let scene = format!(
        r#"format = 1
        engine = "three"
        size = [100, 100]
        camera = {{ eye = [0, 0, 5], height = 4 }}
        light = [{lights}]
        [[draw]]
        shader = "copy/toon.frag"
        texture = "white"
        set = {{ paint = 1, banded = false, bands = 5, grain = 0, specks = 5 }}
        {mesh}"#
    );
    folder.write("lit.toml", &scene);
    folder.render(&format!("lit.toml {settings}"))
}

#[test]
fn ambient_directional_and_point_lights_add_up() {
    let point = "{ point = [0, 1, 0], position = [0.5, 0, 0.5] }";
    let picture = lit(
        "mesh = 'plane'",
        &format!("{{ ambient = [0.1, 0, 0.2] }}, {SUN}, {point}"),
        "",
    );
    assert_near(picture[(62, 50)].0, [byte(0.85), 255, byte(0.2), 255], 1);
    assert_near(
        picture[(37, 50)].0,
        [byte(0.85), byte(0.5 / 1.25_f64.sqrt()), byte(0.2), 255],
        1,
    );
}

#[test]
fn bands_leave_a_few_levels() {
    let levels = |settings| -> BTreeSet<u8> {
        lit("mesh = 'sphere'", SUN, settings)
            .pixels()
            .map(|pixel| pixel[0])
            .collect()
    };
    assert_eq!(levels("banded=true"), BTreeSet::from([0, 51, 102, 153]));
    assert!(levels("").len() > 50);
}

#[test]
fn grain_moves_and_turns_with_the_mesh() {
    let grainy = |placing| {
        lit(
            &format!("mesh = 'plane'\n{placing}"),
            "",
            "grain=1 specks=4.9",
        )
    };
    let still = grainy("");
    assert!(
        still
            .pixels()
            .map(|pixel| pixel[0])
            .collect::<BTreeSet<_>>()
            .len()
            > 50
    );

    let moved = grainy("position = [0.52, 0, 0]");
    let moved_back = RgbaImage::from_fn(100, 100, |x, y| moved[((x + 13) % 100, y)]);
    assert!(agreement(&still, &moved_back, 0) > 0.99);

    let turned_back = image::imageops::rotate90(&grainy("rotation = [0, 0, 90]"));
    assert!(agreement(&still, &turned_back, 0) > 0.99);
}

#[test]
fn the_scene_moves_and_uses_each_light() {
    let island = |arguments| render(&format!("toon --size 160x90 {arguments}"));
    let usual = island("");
    for change in [
        "ambient=0",
        "sun=0",
        "wisp=0",
        "banded=false",
        "grain=0",
        "--time 2",
    ] {
        assert!(
            agreement(&usual, &island(change), 2) < 0.97,
            "{change} does little"
        );
    }
}
