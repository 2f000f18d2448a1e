//! The colour wheel, and what it leaves alone.

use image::RgbaImage;

use crate::support::{Folder, Pixel, WHITE, agreement, assert_near, mean, pixels, render};

const RED: Pixel = [255, 0, 0, 255];

fn wheel(arguments: &str) -> RgbaImage {
    render(&format!(
        "rainbow whole_wheel=true --size 65x65 {arguments}"
    ))
}

#[test]
fn hue_goes_clockwise_from_red_and_the_middle_is_white() {
    let picture = wheel("");
    assert_near(picture[(64, 32)].0, [255, 77, 77, 255], 1);
    assert_near(picture[(32, 64)].0, [166, 255, 77, 255], 1);
    assert_near(picture[(0, 32)].0, [77, 255, 255, 255], 1);
    assert_near(picture[(32, 0)].0, [166, 77, 255, 255], 1);
    assert_eq!(picture[(32, 32)].0, WHITE);
}

#[test]
fn the_wheel_turns_ten_degrees_a_second() {
    let turned_back = image::imageops::rotate90(&wheel("--time 9"));
    assert_eq!(agreement(&wheel(""), &turned_back, 1), 1.0);
}

#[test]
fn only_pure_red_passes_through() {
    let folder = Folder::with_copy_of("rainbow");
    let inks = [RED, [254, 0, 0, 255], [255, 1, 0, 255], WHITE];
    folder.paint("in.png", 1, 4, |_, y| inks[y as usize]);
    let picture =
        folder.render("copy/rainbow.glsl --image in.png --filter nearest turned=0 amount=1");
    assert_eq!(picture[(0, 0)].0, RED);
    assert!((1..4).all(|y| picture[(0, y)][1] > 100));
}

#[test]
fn only_what_is_drawn_is_coloured() {
    let game = |settings| render(&format!("rainbow --size 320x180 {settings}"));
    let (white, coloured, whole) = (game("amount=0"), game(""), game("whole_wheel=true"));
    let background = [6, 5, 15, 255];
    for (x, y, pixel) in pixels(&white) {
        match pixel {
            WHITE => assert_near(coloured[(x, y)].0, whole[(x, y)].0, 1),
            _ if pixel == RED || pixel == background => assert_eq!(coloured[(x, y)].0, pixel),
            _ => {}
        }
    }
    let share = |wanted| mean(white.pixels().map(|pixel| pixel.0 == wanted));
    assert!(share(WHITE) > 0.01 && share(RED) > 0.0 && share(background) > 0.5);
}
