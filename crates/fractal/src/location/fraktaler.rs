//! Fraktaler 3's `.f3.toml`, in which whatever is left out has its default.

use shadewright_frame::Size;
use toml::de::DeValue;

use super::fields::Fields;
use super::{Location, Opened, STRETCH_NOTE, width_at_zoom};
use crate::error::{Error, Result};
use crate::{Orientation, View};

const DEFAULT_ITERATIONS: u32 = 1024;

pub fn read(fields: &Fields, shape: Size) -> Result<Opened> {
    if !["program", "location", "bailout", "image"]
        .iter()
        .any(|key| fields.has(key))
    {
        return Err(Error::input("it holds none of Fraktaler's settings"));
    }
    fields.read("formula", |lines| match lines.as_array() {
        Some(lines) if lines.iter().all(|line| is_mandelbrot(line.get_ref())) => Ok(()),
        _ => Err(Error::input(
            "it is for another formula, and only the Mandelbrot set of power 2 is drawn",
        )),
    })?;
    let mirror = fields.flag("transform.reflect")?;
    let angle = fields.number("transform.rotate")?.unwrap_or(0.0);
    let degrees = if mirror { -angle } else { angle };
    let zoom = fields.decimal("location.zoom")?.unwrap_or(1.into());
    let view = View::new(
        fields.decimal("location.real")?.unwrap_or_default(),
        fields.decimal("location.imag")?.unwrap_or_default(),
        width_at_zoom(&zoom, shape)?,
        Orientation { degrees, mirror },
    )?;
    let iterations = fields.iterations("bailout.iterations")?;
    let mut opened = Opened::from(Location {
        view,
        iterations: iterations.or(Some(DEFAULT_ITERATIONS)),
        ..Location::default()
    });
    if fields.number("transform.stretch_amount")?.unwrap_or(0.0) != 0.0 {
        opened.notes.push(STRETCH_NOTE.into());
    }
    if fields.flag("transform.exponential_map")? {
        let note = "the location is an exponential map, and is drawn here as a flat view";
        opened.notes.push(note.into());
    }
    Ok(opened)
}

fn is_mandelbrot(line: &DeValue) -> bool {
    let Some(line) = line.as_table() else {
        return false;
    };
    line.iter().all(
        |(key, value)| match (key.get_ref().as_ref(), value.get_ref()) {
            ("power", DeValue::Integer(power)) => power.as_str() == "2",
            ("opcodes", DeValue::String(codes)) => {
                let codes: Vec<_> = codes.split_whitespace().collect();
                matches!(codes[..], [] | ["sqr", "add"] | ["store", "mul", "add"])
            }
            (_, value) => value.as_bool() == Some(false),
        },
    )
}
