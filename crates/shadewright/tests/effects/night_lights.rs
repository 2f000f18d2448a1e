//! The light surface: its formula on single colours, and the whole scene.

use image::RgbaImage;

use crate::support::{Folder, Pixel, agreement, assert_near, brightness, byte, render};

/// One of the two shaders, on orange of this alpha under a blue light.
fn lit(shader: &str, alpha: u8, settings: &str) -> Pixel {
    let folder = Folder::with_copy_of("night-lights");
    folder.paint("in.png", 2, 2, |_, _| [204, 102, 0, alpha]);
    folder.paint("light.png", 2, 2, |_, _| [0, 51, 255, 255]);
    folder.render(&format!(
        "copy/{shader}.fsh --vertex copy/lit.vsh --image in.png --texture=s_lights=light.png \
         --alpha keep u_light_view=0,0,1,1 u_boost=4 u_night=1 u_strength=0.5 {settings}"
    ))[(0, 0)]
        .0
}

fn village(arguments: &str) -> RgbaImage {
    render(&format!("night-lights --size 320x180 {arguments}"))
}

const WALL: [u32; 4] = [62, 108, 8, 8];
const FOREST: [u32; 4] = [210, 112, 20, 12];

#[test]
fn light_is_added_by_the_square_of_brightness_and_alpha_is_kept() {
    for alpha in [255, 77, 0] {
        let response = 4.0 * 0.5 * 0.3 * 0.3;
        let expected = [204, byte(0.4 + 0.2 * response), byte(response), alpha];
        assert_near(
            lit("lit-sprite", alpha, "u_weights=0.25,0.25,0.5"),
            expected,
            1,
        );
    }
}

#[test]
fn the_layer_shader_darkens_before_it_measures_brightness() {
    let response = 4.0 * 0.5 * 0.4 * 0.4;
    let expected = [102, byte(0.4 + 0.2 * response), byte(response), 77];
    assert_near(
        lit("lit-layer", 77, "u_weights=0.5,0.5,0 u_ambient=0.5,1,1"),
        expected,
        1,
    );
}

#[test]
fn lamps_light_the_night_and_do_nothing_at_noon() {
    let (night, unlit) = (village("hour=0"), village("hour=0 boost=0"));
    assert!(brightness(&night, WALL) > brightness(&unlit, WALL) + 30.0);
    assert!(village("hour=12") == village("hour=12 boost=0"));
}

#[test]
fn time_turns_night_to_day() {
    let whole = |time| brightness(&village(&format!("hour=0 --time {time}")), [0, 0, 320, 180]);
    assert!(whole(12) > 1.8 * whole(0));
    assert!((whole(24) - whole(0)).abs() < 1.0);
}

#[test]
fn each_layer_has_its_own_strength() {
    let (usual, changed) = (village(""), village("far_strength=6"));
    assert!(brightness(&changed, FOREST) > brightness(&usual, FOREST) + 1.0);
    assert_eq!(brightness(&changed, WALL), brightness(&usual, WALL));
}

#[test]
fn weighted_brightness_gives_green_leaves_more_light() {
    let grass = [150, 145, 20, 3];
    let [average, weighted] =
        ["average", "weighted"].map(|model| village(&format!("brightness={model}")));
    assert!(brightness(&weighted, grass) > brightness(&average, grass) + 3.0);
}

#[test]
fn both_light_surfaces_keep_the_lights_in_place_as_the_camera_scrolls() {
    let start = village("");
    for scroll in [0.0, 0.4, 1.0] {
        let [screen, room] =
            ["screen", "room"].map(|to| village(&format!("scroll={scroll} fixed_to={to}")));
        assert!(agreement(&screen, &room, 2) > 0.999, "at {scroll}");
        assert_eq!(agreement(&screen, &start, 2) < 0.5, scroll > 0.0);
    }
    let [screen, room] =
        ["screen", "room"].map(|to| village(&format!("show_lights=1 fixed_to={to}")));
    assert!(
        agreement(&screen, &room, 2) < 0.9,
        "the two surfaces are the same"
    );
}
