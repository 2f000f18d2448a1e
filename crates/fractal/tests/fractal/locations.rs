//! Moving a view, and location files.

use std::path::Path;

use shadewright_fractal::{
    Colouring, Error, Location, Offset, Opened, Orientation, Palette, Rgb, View,
};
use shadewright_frame::Size;
use shadewright_source::Disk;

use crate::support::{assert_refused, number, view};

const SHAPE: Size = Size::new(640, 320);
const KFR: &str = "Re: -1.25\r\nIm: 0.0123456789012345678901234567890123456789\r\n\
                   Zoom: 4.0E533\r\nIterations: 120000\r\nColors: 255,0,0,1,2,3,\r\n\
                   MultiColors: \r\nPower: 2\r\nFractalType: 0\r\nimag: 1\r\nreal: 1\r\n";
const OURS: &str = "format = 1\nre = \"-0.5\"\nim = \"0\"\nwidth = \"3\"\n";

fn open(name: &str, contents: impl AsRef<[u8]>) -> Result<Opened, Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), contents).unwrap();
    Location::open(&Disk, &folder.path().join(name), SHAPE)
}

#[test]
fn a_thousand_zoom_steps_leave_the_point_under_the_cursor() {
    let cursor = Offset {
        x: 0.312_345_678_9,
        y: -0.171_717_171_717_171_7,
    };
    for (degrees, mirror) in [(0.0, false), (37.0, true)] {
        let orientation = Orientation { degrees, mirror };
        let start = View::new(number("-0.7"), number("0"), number("3.2"), orientation).unwrap();
        let end = (0..1000).fold(start.clone(), |view, _| view.zoomed(cursor, 0.777));
        assert!(end.width().log10() < -100.0);
        assert_eq!(end.point_at(cursor), start.point_at(cursor));
    }
    let (re, im) = view("1", "2", "10").point_at(Offset { x: 0.25, y: -0.1 });
    assert_eq!((re, im), (number("3.5"), number("1")));
}

#[test]
fn zooming_and_panning_stop_at_the_limits() {
    let (corner, deep) = (Offset { x: 0.4, y: 0.2 }, view("0", "1", "2e-20000"));
    assert_eq!(deep.zoomed(corner, 0.1).width(), &number("1e-20000"));
    let wide = view("900", "0", "900");
    assert_eq!(wide.zoomed(corner, 2.0), wide);
    assert_eq!(wide.panned(corner), wide);
}

#[test]
fn a_saved_location_opens_the_same_to_the_last_digit() {
    let mut random = fastrand::Rng::with_seed(3);
    let orientation = Orientation {
        degrees: 0.1 + 0.2,
        mirror: true,
    };
    let mut view = View::new(number("-0.7"), number("1e-9"), number("3"), orientation).unwrap();
    for _ in 0..400 {
        let (x, y) = (random.f64() - 0.5, random.f64() - 0.5);
        view = view.zoomed(Offset { x, y }, 0.1 * random.f64());
    }
    let location = Location {
        view,
        iterations: Some(123_456),
        colouring: Colouring {
            palette: Palette::new(vec![Rgb([1, 2, 3]), Rgb([250, 0, 9])]).unwrap(),
            offset: -1e-7,
            density: 1.0 / 3.0,
            relief: 0.0,
            interior: Rgb([4, 5, 6]),
        },
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("deep.toml");
    location.save(&path, &[]).unwrap();
    assert_eq!(
        Location::open(&Disk, &path, SHAPE).unwrap().location,
        location
    );
    assert_refused(
        location.save(&path, std::slice::from_ref(&path)),
        "is an input",
    );
    assert_refused(
        location.save(&folder.path().join("a.kfr"), &[]),
        "NAME.toml",
    );
}

#[test]
fn a_number_without_quotes_keeps_its_digits() {
    let text = "format = 1\nre = -0.123456789012345678901234567890\nim = +1\nwidth = 1_0e-900\n";
    let expected = view("-0.12345678901234567890123456789", "1", "1e-899");
    assert_eq!(Location::from_toml(text).unwrap().view, expected);
}

#[test]
fn a_kfr_gives_its_place_and_colours_however_it_was_saved() {
    let utf16 = "\u{feff}".encode_utf16().chain(KFR.encode_utf16());
    for bytes in [
        KFR.into(),
        KFR.replace("\r\n", "\n").into_bytes(),
        KFR.replace("0123456789", "01234\r\n56789").into_bytes(),
        format!("\u{feff}{KFR}").into_bytes(),
        utf16.flat_map(u16::to_le_bytes).collect(),
    ] {
        let location = open("A.KFR", bytes).unwrap().location;
        let im = "0.0123456789012345678901234567890123456789";
        let down = Orientation {
            degrees: 0.0,
            mirror: true,
        };
        let expected = View::new(number("-1.25"), number(im), number("2e-533"), down);
        assert_eq!(location.view, expected.unwrap());
        assert_eq!(location.iterations, Some(120_000));
        assert_eq!(
            location.colouring.palette.colours(),
            [Rgb([0, 0, 255]), Rgb([3, 2, 1])]
        );
    }
}

#[test]
fn an_old_kfrs_turn_and_stretch_are_left_out_with_a_note() {
    let notes = |lines| {
        open("a.kfr", format!("{lines}{KFR}"))
            .unwrap()
            .notes
            .join("\n")
    };
    let plain = notes("Rotate: 0.000000\r\nRatio: 360.000000\r\n");
    assert_eq!(plain, notes(""));
    let changed = notes("Rotate: 0.5\r\nRatio: 381.2\r\n");
    assert!(changed.contains("turned") && changed.contains("stretched"));
}

#[test]
fn a_fraktaler_file_gives_its_place_and_its_defaults() {
    let text = "program = \"fraktaler-3\"\nlocation.real = \"\"\"\n-1.2\\\n5\\\n\"\"\"\n\
                location.zoom = \"1.6e401\"\ntransform.rotate = 30.0\ntransform.reflect = true\n\
                transform.stretch_amount = 5.0\n[[formula]]\npower = 2\nabs_x = false\n";
    let Opened {
        location, notes, ..
    } = open("a.f3.toml", text).unwrap();
    let orientation = Orientation {
        degrees: -30.0,
        mirror: true,
    };
    let expected = View::new(number("-1.25"), number("0"), number("5e-401"), orientation);
    assert_eq!(
        (location.view, location.iterations),
        (expected.unwrap(), Some(1024))
    );
    assert!(notes[0].contains("stretched"));
}

#[test]
fn a_faulty_location_is_refused_with_its_cause() {
    let kfr = |from, to| ("a.kfr", KFR.replace(from, to));
    let ours = |from, to| ("a.toml", OURS.replace(from, to));
    let more = |line| ("a.toml", format!("{OURS}{line}"));
    let fraktaler = |line| ("a.f3.toml", format!("location.real = \"1\"\n{line}"));
    for ((name, text), words) in [
        (
            kfr("FractalType: 0", "FractalType: 1"),
            "another formula (FractalType: 1)",
        ),
        (kfr("Power: 2", "Power: 3"), "another formula"),
        (kfr("imag: 1", "UseHybridFormula: 1"), "another formula"),
        (
            kfr("-1.25", "-1,25"),
            "`Re`: `-1,25` is not a number: use a decimal point",
        ),
        (kfr("4.0E533", "0"), "zoom must be more than 0"),
        (kfr("4.0E533", "1E20002"), "limit of 1e-20000"),
        (kfr("120000", "9000000000"), "limit of 1000000000"),
        (kfr("Zoom", "Room"), "no `Zoom:` line"),
        (kfr("255,", "256,"), "`Colors`"),
        (ours("\"3\"", "0"), "more than 0"),
        (ours("\"3\"", "\"-1e-9\""), "more than 0"),
        (ours("\"3\"", "inf"), "not a number"),
        (ours("-0.5", "1e9"), "limit of 1000"),
        (ours("format = 1", "format = 2"), "format 2"),
        (ours("format = 1", ""), "`format = 1`"),
        (ours("width", "widht"), "did you mean `width`"),
        (ours("im = \"0\"", ""), "`im` is missing"),
        (ours("\"0\"", "\"0"), "line 3"),
        (more("iterations = 1.5"), "whole number"),
        (more("colour.density = 0"), "density must be"),
        (more("colour.palette = \"embre\""), "did you mean `ember`"),
        (more("colour.palette = []"), "no colours"),
        (fraktaler("[[formula]]\nabs_x = true"), "another formula"),
        (
            fraktaler("[[formula]]\nopcodes = \"absx sqr add\""),
            "another formula",
        ),
        (("a.f3.toml", String::new()), "none of Fraktaler's"),
        (("a.png", OURS.into()), "as a PNG"),
        (("a.txt", OURS.into()), "a location is a .toml"),
    ] {
        assert_refused(open(name, text), words);
    }
    assert_refused(
        Location::open(&Disk, Path::new("hom"), SHAPE),
        "did you mean `home`",
    );
    assert_refused(
        Location::open(&Disk, Path::new("absent.kfr"), SHAPE),
        "cannot read absent.kfr",
    );
}
