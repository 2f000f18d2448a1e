//! Our own location files.

use toml::de::{DeTable, DeValue};

use super::fields::{Fields, text};
use super::{Location, Opened};
use crate::error::{Error, Result, quote};
use crate::{Colouring, Orientation, Palette, View, files};

const KEYS: &[&str] = &[
    "format",
    "re",
    "im",
    "width",
    "rotate",
    "mirror",
    "iterations",
    "colour",
];
const COLOUR_KEYS: &[&str] = &["palette", "offset", "density", "relief", "interior"];

pub fn read(fields: &Fields) -> Result<Opened> {
    match fields.number("format")? {
        Some(1.0) => {}
        Some(other) => {
            let message = format!("it is in format {other}, and this version reads format 1");
            return Err(Error::Input(message));
        }
        None => return Err(Error::input("a location starts with `format = 1`")),
    }
    let required = |name| {
        let missing = || Error::Input(format!("it is not a whole location: `{name}` is missing"));
        fields.decimal(name)?.ok_or_else(missing)
    };
    check_keys(&fields.0, KEYS)?;
    fields.read("colour", |value| match value {
        DeValue::Table(table) => check_keys(table, COLOUR_KEYS),
        _ => Err(Error::input("expected a [colour] table")),
    })?;
    let orientation = Orientation {
        degrees: fields.number("rotate")?.unwrap_or(0.0),
        mirror: fields.flag("mirror")?,
    };
    let view = View::new(
        required("re")?,
        required("im")?,
        required("width")?,
        orientation,
    )?;
    let iterations = match fields.get("iterations").and_then(DeValue::as_str) {
        Some("auto") => None,
        _ => fields.iterations("iterations")?,
    };
    let usual = Colouring::default();
    let interior = fields.read("colour.interior", |value| text(value)?.parse())?;
    let colouring = Colouring {
        palette: fields
            .read("colour.palette", palette)?
            .unwrap_or(usual.palette),
        offset: fields.number("colour.offset")?.unwrap_or(usual.offset),
        density: fields.number("colour.density")?.unwrap_or(usual.density),
        relief: fields.number("colour.relief")?.unwrap_or(usual.relief),
        interior: interior.unwrap_or(usual.interior),
    };
    colouring.check()?;
    let location = Location {
        view,
        iterations,
        colouring,
    };
    Ok(Opened {
        has_density: fields.has("colour.density"),
        ..location.into()
    })
}

fn check_keys(table: &DeTable, known: &[&'static str]) -> Result<()> {
    let mut keys = table.keys().map(|key| key.get_ref().as_ref());
    keys.find(|key| !known.contains(key)).map_or(Ok(()), |key| {
        let hint = files::suggest(key, known.iter().copied());
        let key = quote(key);
        Err(Error::Input(format!(
            "a location has no key {key} here; {hint}"
        )))
    })
}

fn palette(value: &DeValue) -> Result<Palette> {
    let DeValue::Array(colours) = value else {
        return Palette::named(text(value)?);
    };
    let colours = colours.iter().map(|colour| text(colour.get_ref())?.parse());
    Palette::new(colours.collect::<Result<_>>()?)
}

pub fn write(location: &Location) -> String {
    let (view, colouring) = (&location.view, &location.colouring);
    let Orientation { degrees, mirror } = view.orientation();
    let palette = match colouring.palette.name() {
        Some(name) => format!("\"{name}\""),
        None => {
            let colours = colouring.palette.colours().iter();
            let colours: Vec<_> = colours.map(|colour| format!("\"{colour}\"")).collect();
            format!("[{}]", colours.join(", "))
        }
    };
    let lines = [
        Some("format = 1".into()),
        Some(format!("re = \"{}\"", view.re())),
        Some(format!("im = \"{}\"", view.im())),
        Some(format!("width = \"{}\"", view.width())),
        (degrees != 0.0).then(|| format!("rotate = {degrees:?}")),
        mirror.then(|| "mirror = true".into()),
        location
            .iterations
            .map(|count| format!("iterations = {count}")),
        Some("\n[colour]".into()),
        Some(format!("palette = {palette}")),
        Some(format!("offset = {:?}", colouring.offset)),
        Some(format!("density = {:?}", colouring.density)),
        Some(format!("relief = {:?}", colouring.relief)),
        Some(format!("interior = \"{}\"", colouring.interior)),
    ];
    lines
        .into_iter()
        .flatten()
        .map(|line: String| line + "\n")
        .collect()
}
