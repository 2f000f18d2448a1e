//! Palettes and painting.

use std::path::Path;

use shadewright_fractal::{Colourer, Colouring, Counts, Error, Palette, Rgb, View};
use shadewright_frame::Size;
use shadewright_source::Disk;

use crate::support::{assert_refused, count, view};

fn palette_in(name: &str, text: &str) -> Result<Vec<Rgb>, Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    Ok(Palette::find(&Disk, &folder.path().join(name))?
        .colours()
        .to_vec())
}

fn flat(colours: &str) -> Colouring {
    Colouring {
        palette: Palette::find(&Disk, Path::new(colours)).unwrap(),
        relief: 0.0,
        ..Colouring::default()
    }
}

fn paint(colouring: &Colouring, counts: &Counts) -> Vec<[u8; 4]> {
    Colourer::new(colouring).paint(counts, None, 1)
}

#[test]
fn palettes_are_read_as_people_keep_them() {
    let expected = [Rgb([255, 136, 0]), Rgb([0, 0, 252])];
    for (name, text) in [
        ("a.MAP", "255 136   0  the first\r\n\r\n0\t0 252\r\n\u{1a}"),
        ("a.hex", "\u{feff}FF8800\r\n0000fc\r\n"),
        ("a.txt", "; warm and cold\n[\"#f80\", '#0000FC'],"),
        ("a.kfp", "Colors: 0,136,255,252,0,0,\r\n"),
    ] {
        assert_eq!(palette_in(name, text).unwrap(), expected, "{name}");
    }
    assert_eq!(flat("#f80, 0000fc").palette.colours(), expected);
    assert_refused(palette_in("a.map", "1 2 3\n4 5 256\n"), "line 2");
    assert_refused(palette_in("a.txt", "#fff\n#ggg\n"), "line 2: `#ggg`");
    assert_refused(palette_in("a.txt", ""), "no colours");
    assert_refused(
        Palette::find(&Disk, Path::new("sepia")),
        "the choices are dusk",
    );
}

#[test]
fn a_long_ramp_goes_there_and_back() {
    let greys: Vec<_> = (0..10)
        .map(|step| Rgb([25 * step; 3]).to_string())
        .collect();
    let colours = palette_in("ramp.txt", &greys.join("\n")).unwrap();
    assert_eq!((colours.len(), colours[17]), (18, colours[1]));
}

#[test]
fn samples_are_averaged_in_linear_light() {
    let all = count(&View::default(), Size::new(16, 9), 100).escapes;
    let inside = *all.iter().find(|escape| escape.count().is_none()).unwrap();
    let counts = Counts {
        size: Size::new(2, 2),
        escapes: vec![all[0], inside, inside, all[0]],
    };
    let half_white = Colourer::new(&flat("#fff")).paint(&counts, None, 2);
    assert_eq!(half_white, [[188, 188, 188, 255]]);
}

#[test]
fn colour_has_no_bands_where_the_count_steps() {
    let counts = count(&view("1.5", "0", "1.6"), Size::new(600, 1), 100);
    assert!(counts.escapes[0].count().unwrap() > counts.escapes[599].count().unwrap() + 1);
    let pixels = paint(
        &Colouring {
            density: 0.7,
            ..flat("#000,#fff")
        },
        &counts,
    );
    assert!(pixels[0][0].abs_diff(pixels[599][0]) > 40);
    assert!(
        pixels
            .windows(2)
            .all(|pair| pair[0][0].abs_diff(pair[1][0]) <= 3)
    );
}

#[test]
fn an_offset_turns_the_palette() {
    let counts = count(&View::default(), Size::new(32, 18), 100);
    let shifted = |offset| {
        paint(
            &Colouring {
                offset,
                ..flat("#f00,#00f")
            },
            &counts,
        )
    };
    assert_eq!(shifted(-0.5), paint(&flat("#00f,#f00"), &counts));
    assert_eq!(shifted(3.0), shifted(0.0));
    assert_ne!(shifted(0.25), shifted(0.0));
}

#[test]
fn a_fitted_palette_shows_its_range_where_counts_hardly_differ() {
    let counts = count(&view("0", "1", "1e-600"), Size::new(48, 27), 9000);
    let range = |colouring: &Colouring| {
        let greys: Vec<_> = paint(colouring, &counts)
            .iter()
            .map(|pixel| pixel[0])
            .collect();
        greys.iter().max().unwrap() - greys.iter().min().unwrap()
    };
    let mut colouring = flat("#000,#fff");
    assert!(range(&colouring) < 30);
    colouring.fit(&counts, 0.0);
    assert!(range(&colouring) > 230);
    let unshifted = colouring.offset;
    colouring.fit(&counts, 0.25);
    assert!(((colouring.offset - unshifted).rem_euclid(1.0) - 0.25).abs() < 0.011);
}
