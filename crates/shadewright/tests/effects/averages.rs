//! The four weighted averages: blur, fractal noise, prism and waves.

use image::RgbaImage;

use crate::support::{BLACK, Folder, WHITE, agreement, assert_near, byte, mean, pixels, render};

/// A white column at `x`, on black.
fn line_at(x: u32) -> Folder {
    Folder::with_picture(
        100,
        100,
        |column, _| if column == x { WHITE } else { BLACK },
    )
}

#[test]
fn blur_spreads_a_line_evenly_on_the_left_and_as_a_bell_on_the_right() {
    let blur = "blur --image in.png --size 100x100 radius=0.09 highlights=0 labels=false";
    let (boxed, gaussian) = (line_at(25).render(blur), line_at(75).render(blur));
    let bell = |offset: i32| (-0.5 * (f64::from(offset) / (0.4 * 9.0)).powi(2)).exp();
    let total: f64 = (-9..=9).map(bell).sum();
    for offset in -15..=15_i32 {
        let grey = |weight| byte(if offset.abs() <= 9 { weight } else { 0.0 });
        assert_eq!(boxed[((25 + offset) as u32, 50)][0], grey(1.0 / 19.0));
        assert!(gaussian[((75 + offset) as u32, 50)][0].abs_diff(grey(bell(offset) / total)) <= 1);
    }
}

#[test]
fn a_wide_blur_turns_an_edge_into_a_slope_without_steps() {
    let folder = Folder::with_picture(200, 200, |x, _| if x < 100 { BLACK } else { WHITE });
    let picture = folder.render(
        "blur --image in.png --size 200x200 --mouse 200,0 radius=0.12 highlights=0 labels=0",
    );
    for x in 78..122 {
        let rise = picture[(x + 1, 100)][0] - picture[(x, 100)][0];
        assert!((4..=6).contains(&rise), "{rise} at {x}");
    }
}

#[test]
fn a_wide_blur_of_a_lamp_has_no_stripes() {
    let is_lamp = |x: u32, y: u32| x / 4 == 25 && y / 4 == 25;
    let folder = Folder::with_picture(200, 200, |x, y| if is_lamp(x, y) { WHITE } else { BLACK });
    let picture =
        folder.render("blur --image in.png --size 200x200 --mouse 200,0 radius=0.18 labels=0");
    let middle = picture[(102, 102)].0;
    assert!(middle[0] > 4);
    for y in 75..130 {
        assert_near(picture[(102, y)].0, middle, 1);
    }
}

#[test]
fn blur_works_down_as_it_does_across() {
    let square = |x: u32, y: u32| x.abs_diff(50).max(y.abs_diff(50)) < 8;
    let folder = Folder::with_picture(100, 100, |x, y| if square(x, y) { WHITE } else { BLACK });
    let picture = folder
        .render("blur --image in.png --size 100x100 --mouse 0,0 radius=0.09 highlights=0 labels=0");
    assert!(picture[(50, 60)][0] > 20);
    for (x, y, pixel) in pixels(&picture) {
        assert_near(pixel, picture[(y, x)].0, 1);
    }
}

#[test]
fn dividing_by_the_weights_keeps_a_flat_colour() {
    let paint = [230, 140, 30, 255];
    let folder = Folder::with_picture(4, 4, |_, _| paint);
    for effect in [
        "blur labels=false",
        "prism",
        "prism samples=3",
        "prism samples=7",
    ] {
        let picture = folder.render(&format!("{effect} --image in.png --size 32x18"));
        assert!(picture.pixels().all(|pixel| pixel.0 == paint), "{effect}");
    }
}

#[test]
fn prism_fans_white_into_red_then_green_then_blue() {
    let prism = "prism --image in.png --size 100x100 --mouse 0,50 strength=0.3";
    let picture = line_at(60).render(prism);
    let peak = |channel| (0..100).max_by_key(|&x| picture[(x, 50)][channel]).unwrap();
    for (channel, along) in [1.0, 3.0, 5.0].into_iter().enumerate() {
        let expected = 60.0 / (1.0 - 0.3 * along / 6.0);
        assert!(
            (f64::from(peak(channel)) - expected).abs() < 2.0,
            "channel {channel}"
        );
    }
    assert!(
        (peak(0)..peak(2)).all(|x| picture[(x, 50)].0 != BLACK),
        "the fan has gaps"
    );

    let zoomed = line_at(60).render(&format!("{prism} spectrum=false"));
    assert!(
        zoomed
            .pixels()
            .all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2])
    );
}

fn heights(settings: &str) -> RgbaImage {
    render(&format!(
        "fractal-noise --size 160x90 rows=90 painted=false {settings}"
    ))
}

#[test]
fn finer_octaves_count_by_their_weight() {
    let first = heights("octaves=1");
    assert!(first == heights("octaves=6 persistence=0"));
    // Against a first octave of weight 1, a second of weight w has a share of w / (1 + w).
    let (half, quarter) = (
        heights("octaves=2 persistence=1"),
        heights("octaves=2 persistence=0.33333"),
    );
    assert!(agreement(&first, &half, 4) < 0.5);
    for (x, y, pixel) in pixels(&quarter) {
        assert!(pixel[0].abs_diff(first[(x, y)][0].midpoint(half[(x, y)][0])) <= 1);
    }
}

#[test]
fn more_octaves_leave_the_mean_height_alone() {
    for octaves in [1, 3, 8] {
        let picture = heights(&format!("cells=30 octaves={octaves}"));
        let height = mean(picture.pixels().map(|pixel| pixel[0]));
        assert!(
            (height - 127.5).abs() < 6.0,
            "{height} with {octaves} octaves"
        );
    }
}

#[test]
fn waves_are_the_weighted_average_of_sines() {
    for (waves, emphasis) in [(10, 1), (1, 1), (16, 0), (5, 2)] {
        let settings = format!("stripes=true waves={waves} emphasis={emphasis}");
        let picture = render(&format!("waves --size 320x180 {settings}"));
        let stretches = || (1..=waves).map(f64::from);
        let total: f64 = stretches().map(|stretch| stretch.powi(emphasis)).sum();
        for x in 0..320 {
            let sine =
                |stretch: f64| stretch.powi(emphasis) * ((f64::from(x) + 0.5) / stretch).sin();
            let grey = byte(0.5 + 0.5 * stretches().map(sine).sum::<f64>() / total);
            assert_near(picture[(x, 90)].0, [grey, grey, grey, 255], 1);
        }
    }
}

#[test]
fn the_sea_moves_and_loops() {
    let at = |time| render(&format!("waves --size 320x180 --time {time}"));
    assert!(agreement(&at(0), &at(1), 2) < 0.9);
    assert!(at(0) == at(4));
}
