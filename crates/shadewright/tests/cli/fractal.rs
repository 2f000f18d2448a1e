//! `shadewright fractal`, without its window.

use crate::support::Folder;

#[test]
fn options_change_a_location_and_its_picture_makes_itself_again() {
    let folder = Folder::with("warm.map", "255 200 0\n90 0 0\n");
    let place = "--re -2 --im 1e-403 --width 1e-400 --iterations 2e3 --palette warm.map";
    let first = folder.run(&format!(
        "fractal {place} --size 40x30 -o a.png --counts a.npy --save a.toml --format json"
    ));
    let first = first.succeeds().json();
    assert_eq!(first["iterations"], 2000);
    assert_eq!(first["view"]["im"], "1e-403");
    assert_eq!(folder.read("a.npy").len(), 128 + 8 * 40 * 30);
    let picture = folder.picture("a.png");
    assert!(
        picture
            .pixels()
            .any(|pixel| pixel[0] > 200 && pixel[1] > 150)
    );
    assert!(picture.pixels().any(|pixel| pixel[1] < 30));
    for again in ["a.png", "a.toml --threads 1"] {
        folder
            .run(&format!("fractal {again} --size 40x30 -o b.png"))
            .succeeds();
        assert!(folder.read("a.png") == folder.read("b.png"));
    }
}

#[test]
fn a_duration_makes_a_zoom() {
    let zoom = Folder::new().run("fractal seahorse --size 16x9 --duration 1 --fps 5 -o -");
    assert_eq!(zoom.succeeds().stdout.len(), 5 * 16 * 9 * 4);
}

#[test]
fn the_list_names_what_is_built_in() {
    let list = Folder::new()
        .run("fractal --list --format json")
        .succeeds()
        .json();
    assert_eq!(
        (&list["locations"][0]["name"], &list["palettes"][0]),
        (&"home".into(), &"dusk".into())
    );
}

#[test]
fn faults_are_named_and_nothing_is_written() {
    let folder = Folder::with(
        "ship.kfr",
        "Re: 0\r\nIm: 0\r\nZoom: 1\r\nFractalType: 1\r\n",
    );
    for (arguments, status, words) in [
        ("--re 1.2.3", 2, "not a number"),
        ("--width 0", 2, "more than 0"),
        ("--width -1e-5", 2, "more than 0"),
        ("--width 1e-20001", 2, "limit of 1e-20000"),
        ("--iterations 99999999999", 2, "limit of 1000000000"),
        ("--iterations -5", 2, "at least 1"),
        ("--size 0x5", 2, "each side"),
        ("--density 0", 2, "density"),
        ("--save a.txt", 2, "NAME.toml"),
        ("--palette #12", 1, "not a colour"),
        ("ship.kfr", 1, "ship.kfr: it is for another formula"),
        ("--counts absent/a.npy", 1, "does not exist"),
        (
            "--re 0 --im 1 --width 1e-20000 --timeout 0.2",
            1,
            "timed out",
        ),
    ] {
        folder
            .run(&format!("fractal {arguments} -o a.png"))
            .fails(status, &[words]);
    }
    assert_eq!(folder.names(), ["ship.kfr"]);
    folder.run("fractal --size 4x4 -o a.png").succeeds();
    folder
        .run("fractal a.png -o a.png")
        .fails(1, &["is an input"]);
}
