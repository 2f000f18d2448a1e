//! Whole scenes against the pictures that the real engines draw.
//!
//! Each engine's folder holds its side of every case. If `SHADEWRIGHT_KEEP` names a folder, both
//! pictures of each case are saved there.

mod godot;
mod godot4;
mod love;
mod three;

use std::path::Path;
use std::process::Command;

use image::RgbaImage;

use crate::support::{Picture, Pixel};

const TOLERANCE: u8 = 2;
const AGREEMENT: f64 = 0.99;
/// A picture that is nearly all one colour would agree with too much.
const PLAINEST: f64 = 0.9;

/// A sprite with edges, ramps and every alpha.
fn pattern(x: u32, y: u32) -> Pixel {
    let check = if (x / 8 + y / 8).is_multiple_of(2) {
        230
    } else {
        40
    };
    [(x * 8) as u8, check, (y * 8) as u8, (y * 12).min(255) as u8]
}

/// The side of [`pattern`].
const SIDE: u32 = 32;

fn run(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|cause| panic!("cannot run {command:?}: {cause}"));
    let [printed, complaints] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(
        output.status.success(),
        "{command:?} failed:\n{printed}{complaints}"
    );
    printed.into_owned()
}

/// The share of pixels that agree with the engine's PNG file, and the share that is its background.
fn agreement(name: &str, ours: &Picture, theirs: &[u8]) -> (f64, f64) {
    let theirs = image::load_from_memory(theirs).unwrap().into_rgba8();
    let size = ours.0.size();
    let ours = RgbaImage::from_fn(size.width, size.height, |x, y| ours.at(x, y).into());
    assert_eq!(ours.dimensions(), theirs.dimensions(), "{name}");
    if let Some(folder) = std::env::var_os("SHADEWRIGHT_KEEP") {
        ours.save(Path::new(&folder).join(format!("{name}.ours.png")))
            .unwrap();
        theirs
            .save(Path::new(&folder).join(format!("{name}.theirs.png")))
            .unwrap();
    }
    let share = |count: usize| count as f64 / size.area() as f64;
    let pairs = ours.pixels().zip(theirs.pixels());
    let close = share(
        pairs
            .filter(|(a, b)| a.0.iter().zip(b.0).all(|(a, b)| a.abs_diff(b) <= TOLERANCE))
            .count(),
    );
    let plain = share(
        theirs
            .pixels()
            .filter(|&pixel| pixel == theirs.get_pixel(0, 0))
            .count(),
    );
    println!(
        "{name}: {:.2}% agree, {:.0}% background",
        close * 100.0,
        plain * 100.0
    );
    (close, plain)
}

fn assert_agree(cases: impl IntoIterator<Item = (String, Picture, Vec<u8>)>) {
    let mut failed = Vec::new();
    for (name, ours, theirs) in cases {
        let (close, plain) = agreement(&name, &ours, &theirs);
        if close < AGREEMENT || plain > PLAINEST {
            failed.push(name);
        }
    }
    assert!(
        failed.is_empty(),
        "these disagree with the engine, or show too little: {failed:?}"
    );
}
