//! Files made of a location.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use shadewright_fractal::{Colourer, Export, Exported, Location};
use shadewright_frame::{Cancel, Size};
use shadewright_source::Disk;

use crate::support::{assert_refused, count, view};

fn deep(size: Size) -> Export {
    let location = Location {
        view: view("0", "1", "1.5e-320"),
        iterations: Some(2000),
        ..Location::default()
    };
    Export::new(location, size)
}

fn write(export: &Export) -> Exported {
    export.write(&Cancel::default(), &|_| {}).unwrap()
}

fn rgb(path: &Path) -> Vec<u8> {
    let decoder = png::Decoder::new(BufReader::new(File::open(path).unwrap()));
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_picture_made_in_strips_has_no_seams() {
    let folder = tempfile::tempdir().unwrap();
    let (path, size) = (folder.path().join("wide.png"), Size::new(3000, 50));
    let location = Location::default();
    write(&Export {
        picture: Some(path.clone()),
        oversample: 3,
        ..Export::new(
            Location {
                iterations: Some(50),
                ..location.clone()
            },
            size,
        )
    });
    let counts = count(&location.view, Size::new(9000, 150), 50);
    let whole = Colourer::new(&location.colouring).paint(&counts, None, 3);
    assert!(
        rgb(&path)
            .iter()
            .eq(whole.iter().flat_map(|pixel| &pixel[..3]))
    );
}

#[test]
fn a_png_carries_the_location_that_makes_it_again() {
    let folder = tempfile::tempdir().unwrap();
    let (first, second) = (folder.path().join("a.png"), folder.path().join("b.png"));
    let size = Size::new(48, 27);
    let exported = write(&Export {
        picture: Some(first.clone()),
        fit_colours: true,
        ..deep(size)
    });
    let location = Location::open(&Disk, &first, size).unwrap().location;
    assert_eq!(
        (&location, &location.view),
        (&exported.location, &deep(size).location.view)
    );
    write(&Export {
        picture: Some(second.clone()),
        ..Export::new(location, size)
    });
    assert!(fs::read(first).unwrap() == fs::read(second).unwrap());
}

#[test]
fn counts_are_one_to_a_pixel_whatever_else_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let (path, size) = (folder.path().join("a.npy"), Size::new(20, 7));
    let location = Location {
        iterations: Some(99),
        ..Location::default()
    };
    let expected = count(&location.view, size, 99).escapes;
    let expected: Vec<_> = expected
        .iter()
        .map(|e| e.count().map_or(-1, i64::from))
        .collect();
    assert!(expected.contains(&-1));
    for (picture, oversample) in [(None, 1), (Some("a.png"), 1), (Some("a.png"), 2)] {
        write(&Export {
            counts: Some(path.clone()),
            picture: picture.map(|name| folder.path().join(name)),
            oversample,
            ..Export::new(location.clone(), size)
        });
        let bytes = fs::read(&path).unwrap();
        let (header, data) = bytes.split_at(10 + usize::from(bytes[8]));
        assert!(header.starts_with(b"\x93NUMPY\x01\x00") && header.len() % 64 == 0);
        let text = "{'descr': '<i8', 'fortran_order': False, 'shape': (7, 20), }";
        assert_eq!(str::from_utf8(&header[10..]).unwrap().trim_end(), text);
        let found: Vec<_> = data
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(i64::from_le_bytes)
            .collect();
        assert_eq!(found, expected);
    }
}

#[test]
fn a_zoom_goes_from_the_whole_set_to_the_still() {
    let folder = tempfile::tempdir().unwrap();
    let (path, size) = (|name| folder.path().join(name), Size::new(48, 27));
    let zoom = Export {
        picture: Some(path("f%d.png")),
        seconds: Some(0.5),
        fps: 8.0,
        ..deep(size)
    };
    assert_eq!(write(&zoom).frames, 4);
    write(&Export {
        picture: Some(path("still.png")),
        ..deep(size)
    });
    let whole = Location {
        iterations: Some(2000),
        ..Location::default()
    };
    write(&Export {
        picture: Some(path("whole.png")),
        ..Export::new(whole, size)
    });
    assert!(rgb(&path("f0.png")) == rgb(&path("whole.png")));
    assert!(rgb(&path("f3.png")) == rgb(&path("still.png")));
    assert!(rgb(&path("f1.png")) != rgb(&path("f2.png")));
}

#[test]
fn a_failed_export_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let export = Export {
        picture: Some(folder.path().join("a.png")),
        counts: Some(folder.path().join("a.npy")),
        ..Export::new(Location::default(), Size::new(20_000, 200))
    };
    let cancel = Cancel::default();
    let refused = |export: Export, words| assert_refused(export.write(&cancel, &|_| {}), words);
    refused(
        Export {
            size: Size::new(0, 9),
            ..export.clone()
        },
        "each side",
    );
    refused(
        Export {
            oversample: 9,
            ..export.clone()
        },
        "from 1 to 8",
    );
    refused(
        Export {
            seconds: Some(0.0),
            ..export.clone()
        },
        "duration",
    );
    refused(
        Export {
            counts: export.picture.clone(),
            ..export.clone()
        },
        ".npy",
    );
    assert_refused(export.write(&cancel, &|_| cancel.cancel()), "cancelled");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
