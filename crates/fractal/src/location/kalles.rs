//! Kalles Fraktaler's `.kfr` and `.kfp`: lines of `Key: value`.

use shadewright_frame::Size;

use super::{Location, Opened, STRETCH_NOTE, width_at_zoom};
use crate::error::{Error, Result, quote};
use crate::{Colouring, Decimal, Orientation, Palette, Rgb, View};

/// The values that make it the Mandelbrot set, which are also the defaults.
const FORMULA: [(&str, u32); 4] = [("SeedR", 0), ("SeedI", 0), ("FractalType", 0), ("Power", 2)];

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

fn differs(text: &str, key: &str, plain: u32) -> Result<bool> {
    Ok(number(text, key)?.is_some_and(|value| value != plain.into()))
}

fn check_formula(text: &str) -> Result<()> {
    let refuse = |key: &str, value: String| {
        Err(Error::Input(format!(
            "it is for another formula ({key}: {value:.60}), and only the Mandelbrot set of power 2 \
             is drawn"
        )))
    };
    let mut plain = &FORMULA[..];
    if differs(text, "UseHybridFormula", 0)? {
        match field(text, "HybridFormula", |formula| Ok(formula.to_owned()))? {
            // It takes the place of the type and the power.
            Some(formula) if is_plain_hybrid(&formula) => plain = &FORMULA[..2],
            Some(formula) => return refuse("HybridFormula", formula),
            None => return refuse("UseHybridFormula", "1".into()),
        }
    }
    for &(key, mandelbrot) in plain {
        if let Some(value) = number(text, key)?.filter(|value| *value != mandelbrot.into()) {
            return refuse(key, value.rounded(6).to_string());
        }
    }
    Ok(())
}

/// Whether every stanza of `start/repeats|line/...` is the one line z² plus or minus 0. A line is
/// two operators and how they combine; an operator is four switches, a power and a complex factor.
fn is_plain_hybrid(formula: &str) -> bool {
    let is_square = |stanza: &str| {
        let line = stanza.split_once('|').unwrap_or_default().1;
        let numbers: Option<Vec<f64>> = line.split([',', ';']).map(|it| it.parse().ok()).collect();
        let numbers = numbers.unwrap_or_default();
        matches!(numbers[..], [0.0, 0.0, minus_x, minus_y, 2.0, 1.0, 0.0, ..] if minus_x == minus_y)
            && matches!(numbers[7..], [_, _, _, _, 0.0, 0.0, 0.0, 0.0 | 1.0])
    };
    (formula.split_once('/')).is_some_and(|(_, stanzas)| stanzas.split('/').all(is_square))
}

pub fn read(text: &str, shape: Size) -> Result<Opened> {
    check_formula(text)?;
    let required = |key| {
        let missing = || Error::Input(format!("it has no `{key}:` line"));
        number(text, key)?.ok_or_else(missing)
    };
    // Its imaginary axis runs down. `ImagPointsUp` reflects the plane after the turn.
    let mirror = !differs(text, "ImagPointsUp", 0)?;
    let angle = number(text, "RotateAngle")?.unwrap_or_default().to_f64();
    let degrees = if mirror { angle } else { 0.0 - angle };
    let orientation = Orientation { degrees, mirror };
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
    if differs(text, "StretchAmount", 0)? || differs(text, "Ratio", OLD_PLAIN_RATIO)? {
        opened.notes.push(STRETCH_NOTE.into());
    }
    if differs(text, "Rotate", 0)? {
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
