//! Kalles Fraktaler's `.kfr` and `.kfp`: lines of `Key: value`.

use shadewright_frame::Size;

use super::{Location, Opened, STRETCH_NOTE, width_at_zoom};
use crate::error::{Error, Result, quote};
use crate::{Colouring, Decimal, Orientation, Palette, Rgb, View};

/// The values that make it the Mandelbrot set, which are also the defaults.
const FORMULA: [(&str, u32); 5] = [
    ("FractalType", 0),
    ("Power", 2),
    ("UseHybridFormula", 0),
    ("SeedR", 0),
    ("SeedI", 0),
];

const MIRROR_NOTE: &str =
    "Kalles Fraktaler draws the imaginary axis downwards; mirror the view to see it that way up";

/// Older files turn and stretch in a way that Kalles Fraktaler itself no longer reads.
const OLD_TURN_NOTE: &str =
    "the location is turned by the old `Rotate:` line, and is drawn here without that";
const OLD_PLAIN_RATIO: u32 = 360;

/// Converts the key's value if it is there, and names the key in any error.
fn field<T>(text: &str, key: &str, convert: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
    let mut lines = text.lines().map(str::trim);
    let found = lines.by_ref().find_map(|line| {
        let (name, value) = line.split_once(':')?;
        name.trim()
            .eq_ignore_ascii_case(key)
            .then_some(value.trim())
    });
    // Mail and forums break long numbers over lines.
    let is_more = |line: &&str| !line.contains(':') && !line.starts_with(char::is_alphabetic);
    let value = found.map(|first| {
        lines
            .take_while(is_more)
            .fold(first.to_owned(), |a, b| a + b)
    });
    let converted = value.as_deref().map(convert).transpose();
    converted.map_err(|error| error.within(quote(key)))
}

fn number(text: &str, key: &str) -> Result<Option<Decimal>> {
    field(text, key, str::parse)
}

pub fn read(text: &str, shape: Size) -> Result<Opened> {
    for (key, mandelbrot) in FORMULA {
        if let Some(value) = number(text, key)?.filter(|value| *value != mandelbrot.into()) {
            return Err(Error::Input(format!(
                "it is for another formula ({key}: {}), and only the Mandelbrot set of power 2 is \
                 drawn",
                value.rounded(6)
            )));
        }
    }
    let required = |key| {
        let missing = || Error::Input(format!("it has no `{key}:` line"));
        number(text, key)?.ok_or_else(missing)
    };
    let orientation = Orientation {
        degrees: number(text, "RotateAngle")?.unwrap_or_default().to_f64(),
        mirror: false,
    };
    let (re, im) = (required("Re")?, required("Im")?);
    let view = View::new(
        re,
        im,
        width_at_zoom(&required("Zoom")?, shape)?,
        orientation,
    )?;

    let mut colouring = Colouring::default();
    if let Some(colours) = field(text, "Colors", colours)?.filter(|found| !found.is_empty()) {
        colouring.palette = Palette::new(colours)?;
    }
    if let Some(&[interior]) = field(text, "InteriorColor", colours)?.as_deref() {
        colouring.interior = interior;
    }
    let mut opened = Opened::from(Location {
        view,
        iterations: field(text, "Iterations", Location::parse_iterations)?.flatten(),
        colouring,
    });
    opened.notes.push(MIRROR_NOTE.into());
    let differs = |key, plain: u32| -> Result<bool> {
        Ok(number(text, key)?.is_some_and(|value| value != plain.into()))
    };
    if differs("StretchAmount", 0)? || differs("Ratio", OLD_PLAIN_RATIO)? {
        opened.notes.push(STRETCH_NOTE.into());
    }
    if differs("Rotate", 0)? {
        opened.notes.push(OLD_TURN_NOTE.into());
    }
    Ok(opened)
}

pub fn palette(text: &str) -> Result<Palette> {
    let colours = field(text, "Colors", colours)?;
    Palette::new(colours.ok_or(Error::input("it has no `Colors:` line"))?)
}

/// Blue, green and red for each.
fn colours(list: &str) -> Result<Vec<Rgb>> {
    let words = list
        .split(',')
        .map(str::trim)
        .filter(|word| !word.is_empty());
    let channels: Option<Vec<u8>> = words.map(|word| word.parse().ok()).collect();
    match channels.as_deref().map(<[u8]>::as_chunks) {
        Some((colours, [])) => Ok(colours.iter().map(|&[b, g, r]| Rgb([r, g, b])).collect()),
        _ => Err(Error::input("expected threes of numbers from 0 to 255")),
    }
}
