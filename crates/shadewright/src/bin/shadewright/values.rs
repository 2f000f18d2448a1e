//! The spelling of options' values. The library judges their ranges.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

type Parsed<T> = Result<T, String>;

pub fn number(text: &str) -> Parsed<f64> {
    let number = text
        .trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| "expected a number, such as 2 or 0.5".into())
}

pub fn seconds(text: &str) -> Parsed<f64> {
    number(text.strip_suffix('s').unwrap_or(text))
        .map_err(|_| "expected seconds, such as 2 or 0.5".into())
}

pub fn timeout(text: &str) -> Parsed<Duration> {
    match seconds(text)? {
        seconds if seconds > 0.0 => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err("expected more than 0 seconds".into()),
    }
}

pub fn size(text: &str) -> Parsed<(u32, u32)> {
    let side = |side: &str| side.trim().parse().ok();
    text.split_once(['x', 'X', '×', ','])
        .and_then(|(width, height)| side(width).zip(side(height)))
        .ok_or_else(|| "expected WIDTHxHEIGHT from 1 to 65535 pixels, such as 1920x1080".into())
}

pub fn point(text: &str) -> Parsed<(f32, f32)> {
    let coordinate = |text| number(text).ok().map(|number| number as f32);
    text.split_once(',')
        .and_then(|(x, y)| coordinate(x).zip(coordinate(y)))
        .ok_or_else(|| "expected X,Y in pixels from the top left, such as 320,180".into())
}

pub fn tint(text: &str) -> Parsed<[f64; 4]> {
    let numbers: Parsed<Vec<_>> = text.split(',').map(number).collect();
    match numbers.as_deref() {
        Ok(&[red, green, blue]) => Ok([red, green, blue, 1.0]),
        Ok(&[red, green, blue, alpha]) => Ok([red, green, blue, alpha]),
        _ => Err("expected R,G,B or R,G,B,A from 0 to 1, such as 1,0.5,0".into()),
    }
}

pub fn assignment(text: &str) -> Parsed<(String, String)> {
    match text
        .split_once('=')
        .map(|(name, value)| (name.trim(), value.trim()))
    {
        Some((name, value)) if !name.is_empty() && !value.is_empty() => {
            Ok((name.into(), value.into()))
        }
        _ => Err("expected a name, `=` and a value, with no spaces outside quotes".into()),
    }
}

pub fn named_file(text: &str) -> Parsed<(String, PathBuf)> {
    assignment(text).map(|(name, file)| (name, file.into()))
}

/// A name alone is defined as 1, as C compilers do.
pub fn definition(text: &str) -> Parsed<(String, String)> {
    match text.split_once('=').unwrap_or((text, "1")) {
        ("", _) => Err("expected NAME or NAME=VALUE".into()),
        (name, value) => Ok((name.trim().into(), value.into())),
    }
}

pub fn output_number(text: &str) -> Parsed<u32> {
    text.parse().map_err(|_| {
        "expected the number of one of the shader's outputs; the file to write is given by -o"
            .into()
    })
}

/// `FIRST-LAST`, or a count from frame 0.
pub fn frames(text: &str) -> Parsed<RangeInclusive<u32>> {
    let whole = |text: &str| text.trim().parse::<u32>().ok();
    let ends = match text.split_once("..").or_else(|| text.split_once('-')) {
        Some((first, last)) => whole(first).zip(whole(last)),
        None => whole(text)
            .and_then(|count| count.checked_sub(1))
            .map(|last| (0, last)),
    };
    ends.map(|(first, last)| first..=last)
        .ok_or_else(|| "expected a count such as 60, or FIRST-LAST such as 30-59".into())
}
