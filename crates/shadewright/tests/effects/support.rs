//! Running the binary in a scratch folder, and measuring its pictures.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use image::{Rgba, RgbaImage};
use tempfile::TempDir;

pub type Pixel = [u8; 4];

pub const BLACK: Pixel = [0, 0, 0, 255];
pub const WHITE: Pixel = [255; 4];

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A scratch folder.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder that holds a working copy of an effect, in `copy`.
    pub fn with_copy_of(effect: &str) -> Self {
        let folder = Self::new();
        folder.run(&format!("new {effect} copy"));
        folder
    }

    /// A folder that holds `in.png`.
    pub fn with_picture(width: u32, height: u32, paint: impl Fn(u32, u32) -> Pixel) -> Self {
        let folder = Self::new();
        folder.paint("in.png", width, height, paint);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Copies the files of a folder into a new one here.
    pub fn copy_in(&self, from: &Path, name: &str) {
        fs::create_dir_all(self.path(name)).unwrap();
        for file in fs::read_dir(from).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), self.path(name).join(file.file_name())).unwrap();
        }
    }

    pub fn paint(&self, name: &str, width: u32, height: u32, paint: impl Fn(u32, u32) -> Pixel) {
        let picture = RgbaImage::from_fn(width, height, |x, y| Rgba(paint(x, y)));
        picture.save(self.path(name)).unwrap();
    }

    /// Runs the binary with these space-separated arguments, and gives its messages.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shadewright"));
        command
            .current_dir(&self.0)
            .args(arguments.split_whitespace());
        let output = command.output().unwrap();
        let messages = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(
            output.status.success(),
            "shadewright {arguments}\n{messages}"
        );
        messages
    }

    /// Renders. A word such as `name=value` is short for `--set name=value`.
    #[track_caller]
    pub fn render(&self, arguments: &str) -> RgbaImage {
        let mut line = String::from("render -o out.png");
        for word in arguments.split_whitespace() {
            let is_setting = word.contains('=') && !word.starts_with('-');
            line.extend([if is_setting { " --set " } else { " " }, word]);
        }
        self.run(&line);
        open(&self.path("out.png"))
    }
}

/// As [`Folder::render`], in an empty folder.
#[track_caller]
pub fn render(arguments: &str) -> RgbaImage {
    Folder::new().render(arguments)
}

#[track_caller]
pub fn open(path: &Path) -> RgbaImage {
    match image::open(path) {
        Ok(picture) => picture.into_rgba8(),
        Err(error) => panic!("{}: {error}", path.display()),
    }
}

/// Every pixel, after its column and row.
pub fn pixels(picture: &RgbaImage) -> impl Iterator<Item = (u32, u32, Pixel)> {
    picture
        .enumerate_pixels()
        .map(|(x, y, pixel)| (x, y, pixel.0))
}

/// The largest difference in any channel.
pub fn difference(a: Pixel, b: Pixel) -> u8 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(b)).fold(0, u8::max)
}

#[track_caller]
pub fn assert_near(found: Pixel, expected: Pixel, tolerance: u8) {
    assert!(
        difference(found, expected) <= tolerance,
        "found {found:?}, expected {expected:?}"
    );
}

/// The fraction of pixels that differ by no more than `tolerance`.
pub fn agreement(a: &RgbaImage, b: &RgbaImage, tolerance: u8) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let near = |(a, b): (&Rgba<u8>, &Rgba<u8>)| difference(a.0, b.0) <= tolerance;
    mean(a.pixels().zip(b.pixels()).map(near))
}

#[track_caller]
pub fn mean<T: Into<f64>>(values: impl Iterator<Item = T>) -> f64 {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| {
        (sum + value.into(), count + 1)
    });
    assert!(count > 0, "nothing was measured");
    sum / f64::from(count)
}

/// The mean of red, green and blue over a rectangle of left, top, width and height.
pub fn brightness(picture: &RgbaImage, [left, top, width, height]: [u32; 4]) -> f64 {
    let part = image::imageops::crop_imm(picture, left, top, width, height).to_image();
    mean(
        part.pixels()
            .flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]),
    )
}

pub fn byte(fraction: f64) -> u8 {
    (fraction * 255.0).round() as u8
}

/// From a point to the middle of a pixel.
pub fn distance((x, y): (u32, u32), (from_x, from_y): (f64, f64)) -> f64 {
    (f64::from(x) + 0.5 - from_x).hypot(f64::from(y) + 0.5 - from_y)
}
