//! The three Mandelbrot effects, against counts made in `f64`.

use std::collections::BTreeSet;

use crate::support::{Folder, Pixel, agreement, byte, difference, mean, pixels, render};

fn steps_to_escape(re: f64, im: f64, most: u32) -> u32 {
    let (mut x, mut y, mut steps) = (0.0, 0.0, 0);
    while steps < most && x * x + y * y < 256.0 {
        (x, y, steps) = (x * x - y * y + re, 2.0 * x * y + im, steps + 1);
    }
    steps
}

/// The colour of the first disc at a UV.
fn ramp_at(u: f64, v: f64) -> Pixel {
    let steps = f64::from(steps_to_escape(3.35 * u - 2.5, 2.0 * v - 1.0, 100));
    [255, byte(steps / 30.0), byte(steps / 10.0), 255]
}

fn middle(pixel: u32) -> f64 {
    f64::from(pixel) + 0.5
}

#[test]
fn centre_and_width_choose_the_view() {
    let picture = render("mandelbrot --size 120x80 centre=-0.2,0.7 width=1.2 inside=#00ff00");
    let agrees = pixels(&picture).map(|(x, y, pixel)| {
        let (re, im) = (
            -0.2 + (middle(x) - 60.0) / 100.0,
            0.7 - (middle(y) - 40.0) / 100.0,
        );
        (pixel == [0, 255, 0, 255]) == (steps_to_escape(re, im, 301) > 300)
    });
    assert!(mean(agrees) > 0.995);
}

#[test]
fn smoothing_removes_the_steps_between_bands() {
    let largest_step = |smoothing| {
        let view = "--size 400x1 centre=1.5,0 width=2 cycle=24";
        let row = render(&format!("mandelbrot {view} smoothing={smoothing}"));
        (1..400)
            .map(|x| difference(row[(x - 1, 0)].0, row[(x, 0)].0))
            .max()
            .unwrap()
    };
    assert!(largest_step(false) > 20);
    assert!(largest_step(true) <= 3);
}

#[test]
fn colours_come_from_the_palette() {
    let folder = Folder::new();
    let reds = [10, 40, 70, 100, 130, 160, 190, 220];
    folder.write(
        "reds.txt",
        &reds.map(|red| format!("#{red:02x}0000\n")).concat(),
    );
    let picture = folder
        .render("mandelbrot --size 160x90 palette=@reds.txt smoothing=0 cycle=8 inside=#0a0000");
    let found: BTreeSet<_> = picture.pixels().map(|pixel| pixel.0).collect();
    assert_eq!(found, reds.map(|red| [red, 0, 0, 255]).into());
}

#[test]
fn the_circles_move_and_the_set_behind_them_does_not() {
    let mask = |arguments: &str| {
        render(&format!(
            "mandelbrot-mask --size 160x90 rims=0 ramp=1,30,10 inside=1,1,1 {arguments}"
        ))
    };
    let (whole, backdrop) = (mask("radius=2"), mask("radius=0"));
    let expected = |x, y| ramp_at(middle(x) / 160.0, middle(y) / 90.0);
    assert!(
        mean(pixels(&whole).map(|(x, y, pixel)| difference(pixel, expected(x, y)) <= 1)) > 0.995
    );

    let [first, later] = ["--time 0", "--time 1.5"].map(mask);
    assert!(agreement(&first, &later, 0) < 0.9);
    for picture in [first, later] {
        assert!(
            pixels(&picture)
                .all(|(x, y, pixel)| [whole[(x, y)].0, backdrop[(x, y)].0].contains(&pixel))
        );
        // More than one circle's worth, and at most two.
        let circle = std::f64::consts::PI * 27.0 * 27.0 / (160.0 * 90.0);
        assert!((1.1..2.05).contains(&(agreement(&picture, &whole, 0) / circle)));
    }
}

#[test]
fn the_set_moves_turns_and_scales_with_its_disc() {
    for clock in [0.0_f64, 0.3, 1.1] {
        let picture = render(&format!(
            "mandelbrot-discs --size 640x360 discs=1 pace=1 --time {clock}"
        ));
        let centre = (
            320.0 + 235.0 * (3.0 * clock).sin(),
            180.0 + 85.0 * (4.0 * clock).cos(),
        );
        let across = 100.0 * (1.0 + 0.9 * (0.5 + 0.5 * (8.0 * clock).cos()));
        let (sin, cos) = clock.sin_cos();
        let agrees = pixels(&picture).filter_map(|(x, y, pixel)| {
            let (x, y) = (
                (middle(x) - centre.0) / across,
                (middle(y) - centre.1) / across,
            );
            let expected = ramp_at(0.5 + x * cos + y * sin, 0.5 - x * sin + y * cos);
            (x.hypot(y) < 0.48).then_some(difference(pixel, expected) <= 1)
        });
        assert!(mean(agrees) > 0.98, "at {clock}");
    }
}

#[test]
fn there_are_five_discs() {
    let with = |discs| render(&format!("mandelbrot-discs --size 160x90 {discs}"));
    let pictures = ["discs=1", "discs=2", "discs=3", "discs=4", ""].map(with);
    assert!(
        pictures
            .windows(2)
            .all(|pair| agreement(&pair[0], &pair[1], 0) < 0.98)
    );
}
