//! Each of the lantern's four parts, switched on alone.

use image::RgbaImage;

use crate::support::{BLACK, Folder, Pixel, distance, mean, pixels};

const PAINT: Pixel = [200, 150, 40, 255];
const NEGATIVE: Pixel = [55, 105, 215, 255];

/// The lantern over `in.png`, with only these parts on.
fn lantern(folder: &Folder, parts: &[&str], arguments: &str) -> RgbaImage {
    let switches = ["inversion", "diffusion", "aberration", "ring"]
        .map(|part| format!("{part}={}", parts.contains(&part)))
        .join(" ");
    folder.render(&format!(
        "lantern --image in.png lamp=false {switches} {arguments}"
    ))
}

fn flat() -> Folder {
    Folder::with_picture(4, 4, |_, _| PAINT)
}

#[test]
fn with_every_switch_off_the_level_is_unchanged() {
    let paint = |x, y| [x as u8 * 4, y as u8 * 7, (x * y) as u8, 255];
    let picture = lantern(&Folder::with_picture(64, 36, paint), &[], "--size 64x36");
    assert!(pixels(&picture).all(|(x, y, pixel)| pixel == paint(x, y)));
}

#[test]
fn inversion_spares_a_circle_round_the_mouse_at_any_aspect_ratio() {
    for (width, height) in [(320, 180), (200, 200), (120, 300)] {
        let arguments = format!("--size {width}x{height} --mouse 60,90 --alpha keep");
        for (x, y, pixel) in pixels(&lantern(&flat(), &["inversion"], &arguments)) {
            let beyond = distance((x, y), (60.0, 90.0)) - 0.15 * f64::from(width);
            if beyond.abs() > 0.75 {
                assert_eq!(
                    pixel,
                    if beyond > 0.0 { NEGATIVE } else { PAINT },
                    "at {x},{y}"
                );
            }
        }
    }
}

#[test]
fn diffusion_blackens_ever_more_pixels_with_distance() {
    let at = |time| {
        lantern(
            &flat(),
            &["diffusion"],
            &format!("--size 400x300 --mouse 0,0 {time}"),
        )
    };
    let picture = at("");
    let black_between = |near: f64, far: f64| {
        let within = |x, y| (near..far).contains(&(distance((x, y), (0.0, 0.0)) / 400.0));
        mean(
            pixels(&picture)
                .filter(|&(x, y, _)| within(x, y))
                .map(|(.., pixel)| pixel == BLACK),
        )
    };
    assert_eq!(black_between(0.0, 0.398), 0.0);
    assert_eq!(black_between(0.702, 2.0), 1.0);
    for (near, expected) in [(0.45, 0.25), (0.525, 0.5), (0.6, 0.75)] {
        let found = black_between(near, near + 0.05);
        assert!(
            (found - expected).abs() < 0.04,
            "{found} are black from {near}"
        );
    }
    assert!(picture != at("--time 0.5"), "the static stands still");
}

#[test]
fn aberration_enlarges_green_and_blue_twice_as_much() {
    let folder = Folder::with_picture(200, 8, |x, _| if x < 150 { BLACK } else { [255; 4] });
    let picture = lantern(&folder, &["aberration"], "--size 200x8 zoom=0.05");
    let edge = |channel| (0..200).find(|&x| picture[(x, 4)][channel] > 135).unwrap();
    // 50 pixels from the middle, divided by 1, 0.9 and 0.8.
    assert_eq!([0, 1, 2].map(edge), [150, 156, 163]);
}

#[test]
fn the_ring_leans_green_right_and_blue_down() {
    let arguments = "--size 200x200 --mouse 100,100 radius=0.3 ring_pull=0.2 ring_fray=0";
    let picture = lantern(&flat(), &["inversion", "ring"], arguments);
    assert_eq!(picture[(165, 100)].0, [55, 150, 215, 255]);
    assert_eq!(picture[(100, 165)].0, [55, 105, 40, 255]);
    assert_eq!(picture[(45, 100)].0, [200, 105, 40, 255]);

    let alone = lantern(&flat(), &["ring"], arguments);
    assert_eq!(alone[(165, 100)].0, [200, 105, 40, 255]);
    assert_eq!([alone[(100, 100)].0, alone[(0, 0)].0], [PAINT; 2]);
}
