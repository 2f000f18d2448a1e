//! Judging a picture: against another, against a few colours, and for NaN.

use shadewright_frame::{Image, Pixels, Rect, Size};
use shadewright_scene::ExpectedPixel;
use shadewright_source::{Code, Diagnostic};

use crate::Picture;

type Colour = [u8; 4];

/// Where two pictures differ by more than a tolerance.
pub struct Difference {
    /// How many pixels do. One that only one of the pictures has is counted.
    pub pixels: u64,
    /// The most that any channel differs by, out of 255.
    pub largest: u8,
    /// The first pixel that differs by that much.
    pub largest_at: [u32; 2],
    /// The rectangle round them all.
    pub bounds: Rect,
    /// Big enough for both pictures: the old one in dim grey, with slight differences in red
    /// and the largest possible in yellow.
    pub picture: Picture,
}

impl Difference {
    /// `None` if every pixel is within `tolerance`.
    pub fn between(old: &Picture, new: &Picture, tolerance: u8) -> Option<Self> {
        let (width, height) = (
            old.size.width.max(new.size.width),
            old.size.height.max(new.size.height),
        );
        let size = Size::new(width, height);
        if (old.size, &old.pixels) == (new.size, &new.pixels) {
            return None;
        }
        let (mut pixels, mut largest, mut largest_at) = (0, 0, [0; 2]);
        let (mut first, mut last) = ([u32::MAX; 2], [0; 2]);
        let mut picture = Vec::with_capacity(size.area());
        for y in 0..size.height {
            for x in 0..size.width {
                let (before, after) = (old.pixel(x, y), new.pixel(x, y));
                let gap = match (before, after) {
                    (Some(before), Some(after)) => gap(&before, after),
                    (None, None) => 0,
                    _ => u8::MAX,
                };
                if gap <= tolerance {
                    picture.push(dimmed(before.unwrap_or_default()));
                    continue;
                }
                picture.push([255, gap, 0, 255]);
                pixels += 1;
                first = [first[0].min(x), first[1].min(y)];
                last = [last[0].max(x), last[1].max(y)];
                if gap > largest {
                    (largest, largest_at) = (gap, [x, y]);
                }
            }
        }
        (pixels > 0).then(|| Self {
            pixels,
            largest,
            largest_at,
            bounds: Rect {
                x: first[0],
                y: first[1],
                size: Size::new(last[0] - first[0] + 1, last[1] - first[1] + 1),
            },
            picture: Picture {
                size,
                pixels: picture,
                inputs: new.inputs.clone(),
            },
        })
    }
}

/// Over the channels that `expected` has. The colour of a wholly transparent pixel does not count,
/// since PNG optimisers change it.
fn gap(expected: &[u8], found: Colour) -> u8 {
    if expected.get(3) == Some(&0) && found[3] == 0 {
        return 0;
    }
    let gaps = expected.iter().zip(found).map(|(a, b)| a.abs_diff(b));
    gaps.fold(0, u8::max)
}

fn dimmed(colour: Colour) -> Colour {
    let [red, green, blue, alpha] = colour.map(u32::from);
    let grey = ((red + 2 * green + blue) * alpha / (4 * 255 * 3)) as u8;
    [grey, grey, grey, 255]
}

/// An error for each expected pixel that the picture does not have.
pub fn check_pixels(
    picture: &Picture,
    expected: &[ExpectedPixel],
    tolerance: u8,
) -> Vec<Diagnostic> {
    let hex = |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}")));
    let check = |ExpectedPixel { at, colour, span }: &ExpectedPixel| {
        let ([x, y], (width, height)) = (*at, picture.size());
        let message = match picture.pixel(x, y) {
            Some(found) if gap(colour, found) <= tolerance => return None,
            Some(found) => format!(
                "pixel {x},{y} is #{}, and should be #{}",
                hex(&found[..colour.len()]),
                hex(colour)
            ),
            None => format!("there is no pixel {x},{y} in a picture of {width}x{height}"),
        };
        Some(Diagnostic::error(Code::WrongPixel, *span, message))
    };
    expected.iter().filter_map(check).collect()
}

/// How many pixels hold NaN, and the first of them.
pub fn find_nan(surface: &Image) -> Option<(usize, [u32; 2])> {
    let Pixels::Float(pixels) = surface.pixels() else {
        return None;
    };
    let has_nan = |pixel: &[f32; 4]| pixel.iter().any(|channel| channel.is_nan());
    let first = pixels.iter().position(has_nan)?;
    let width = surface.size().width as usize;
    let count = pixels.iter().filter(|pixel| has_nan(pixel)).count();
    Some((count, [first % width, first / width].map(|at| at as u32)))
}
