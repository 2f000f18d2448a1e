//! Each still format read back, with alpha and oversampling.

use crate::support::{Folder, RAMP, assert_near, difference, toy};

#[test]
fn png_is_the_default_and_is_named_after_the_input() {
    let folder = Folder::with("shaders/ramp.glsl", RAMP);
    let outcome = folder.run("render shaders/ramp.glsl --time 1").succeeds();
    assert!(outcome.stdout.is_empty());
    let picture = folder.picture("ramp.png");
    assert_eq!(picture.dimensions(), (1280, 720));
    assert_eq!(picture[(0, 0)].0, [0, 255, 64, 255]);
    assert_eq!(picture[(1279, 719)].0, [255, 0, 64, 255]);
}

#[test]
fn a_16_bit_png_holds_more_than_256_levels() {
    let folder = Folder::with("ramp.glsl", RAMP);
    for alpha in ["keep", "opaque"] {
        folder
            .run(&format!(
                "render ramp.glsl --size 1024x1 --depth 16 --alpha {alpha}"
            ))
            .succeeds();
        for (x, _, pixel) in image::open(folder.path("ramp.png"))
            .unwrap()
            .into_rgba16()
            .enumerate_pixels()
        {
            assert!(
                u32::from(pixel[0]).abs_diff(64 * x + 32) <= 1,
                "{pixel:?} at {x}"
            );
        }
    }
}

#[test]
fn exr_holds_values_past_0_and_1() {
    let folder = Folder::with("bright.glsl", toy("colour = vec4(at, -2.5, 0.25);"));
    for (mode, alpha) in [("keep", 0.25), ("opaque", 1.0)] {
        folder
            .run(&format!(
                "render bright.glsl --size 5x37 --alpha {mode} -o a.exr"
            ))
            .succeeds();
        for (x, y, pixel) in image::open(folder.path("a.exr"))
            .unwrap()
            .into_rgba32f()
            .enumerate_pixels()
        {
            assert_eq!(pixel.0, [x as f32 + 0.5, 36.5 - y as f32, -2.5, alpha]);
        }
    }
}

#[test]
fn jpeg_is_close_to_the_png() {
    let folder = Folder::with("ramp.glsl", RAMP);
    let exact = folder.render("ramp.glsl --size 131x77");
    folder
        .run("render ramp.glsl --size 131x77 -o A.JPEG")
        .succeeds();
    let jpeg = folder.picture("A.JPEG");
    assert_eq!(jpeg.dimensions(), exact.dimensions());
    assert!(
        jpeg.pixels()
            .zip(exact.pixels())
            .all(|(a, b)| difference(a.0, b.0) <= 6)
    );
}

#[test]
fn raw_output_is_the_same_pixels() {
    let folder = Folder::with("ramp.glsl", RAMP);
    let raw = folder
        .run("render ramp.glsl --size 9x5 -o -")
        .succeeds()
        .stdout;
    assert_eq!(raw, folder.render("ramp.glsl --size 9x5").into_raw());
}

#[test]
fn alpha_is_kept_ignored_or_shown_over_a_chequerboard() {
    let folder = Folder::with("veil.glsl", toy("colour = vec4(1.0, 0.0, 0.0, 0.2);"));
    let render = |option| folder.render(&format!("veil.glsl --size 16x16 {option}"));
    assert_eq!(render("")[(0, 0)].0, [255, 0, 0, 255]);
    assert_eq!(render("--alpha keep")[(0, 0)].0, [255, 0, 0, 51]);
    let over = render("--alpha over");
    assert_eq!(
        [over[(0, 0)].0, over[(8, 0)].0],
        [[214, 163, 163, 255], [173, 122, 122, 255]]
    );

    folder
        .run("render veil.glsl --size 16x16 --alpha keep -o veil.jpg")
        .succeeds();
    assert_near(folder.picture("veil.jpg")[(4, 4)].0, [51, 0, 0, 255], 2);
}

#[test]
fn alpha_is_kept_by_default_when_the_image_has_some() {
    let folder = Folder::with(
        "copy.glsl",
        toy("colour = texture(iChannel0, at / iResolution.xy);"),
    );
    let picture = folder.render("copy.glsl --image sprite");
    assert_eq!(picture[(0, 0)][3], 0);
    assert!(picture.pixels().any(|pixel| pixel[3] == 255));
}

#[test]
fn oversampling_averages_within_a_pixel_without_a_fringe() {
    let body = "colour = at.x < 1.25 ? vec4(1.0, 0.0, 0.0, 1.0) : vec4(0.0, 1.0, 0.0, 0.0);";
    let folder = Folder::with("edge.glsl", toy(body));
    let kept = folder.render("edge.glsl --size 3x1 --oversample 4 --alpha keep");
    assert_eq!(
        kept.into_raw(),
        [255, 0, 0, 255, 255, 0, 0, 64, 0, 255, 0, 0]
    );
    assert_eq!(
        folder.render("edge.glsl --size 3x1 --oversample 4")[(1, 0)].0,
        [64, 191, 0, 255]
    );
}
