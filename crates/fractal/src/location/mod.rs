//! Places worth coming back to, and the files that hold them.

mod fields;
mod fraktaler;
pub(crate) mod kalles;
mod native;

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use shadewright_export::Guard;
use shadewright_frame::Size;
use shadewright_source::{Disk, Files, SOURCE_BYTES};

use crate::engine::checked_iterations;
use crate::error::{Error, Result, quote};
use crate::{Colouring, Decimal, View, files};
use fields::Fields;

/// The keyword under which a PNG carries its location.
pub(crate) const PNG_KEYWORD: &str = "Shadewright location";

macro_rules! built_in {
    ($($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../locations/", $name, ".toml")))),+]
    };
}

const BUILT_IN: &[(&str, &str)] = built_in![
    "home",
    "whirlpool",
    "elephants",
    "seahorse",
    "island",
    "garden",
    "brooch",
    "sun",
    "abyss"
];

/// A view, and how it is drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Location {
    /// Where it is.
    pub view: View,
    /// The iteration limit, or `None` for one that suits the view.
    pub iterations: Option<u32>,
    /// Its colours.
    pub colouring: Colouring,
}

/// A location as it was read.
#[derive(Clone, Debug, Default)]
pub struct Opened {
    /// What was read.
    pub location: Location,
    /// The file, unless it is built in.
    pub file: Option<PathBuf>,
    /// Whether it says how quickly the palette cycles.
    pub has_density: bool,
    /// How the picture will differ from that of the program that wrote the file.
    pub notes: Vec<String>,
}

impl Location {
    /// The built-in locations and their names.
    pub fn built_in() -> impl Iterator<Item = (&'static str, Self)> {
        let read = |text| Self::from_toml(text).expect("the built-in locations are valid");
        BUILT_IN.iter().map(move |&(name, text)| (name, read(text)))
    }

    /// Opens a built-in location by name, or our own TOML, a `.kfr`, an `.f3.toml` or a PNG that
    /// carries one. Other programs give the view's height, which the picture's `shape` makes a width.
    pub fn open(files: &dyn Files, path: &Path, shape: Size) -> Result<Opened> {
        let name = path.to_string_lossy();
        if !files::is_file(files, path) && !name.contains(['.', '/', '\\']) {
            let found = BUILT_IN
                .iter()
                .find(|(known, _)| known.eq_ignore_ascii_case(&name));
            let (_, text) = found.ok_or_else(|| {
                let hint = files::suggest(&name, BUILT_IN.iter().map(|(name, _)| *name));
                let name = quote(&name);
                Error::Input(format!("{name} is no file or built-in location; {hint}"))
            })?;
            return native::read(&Fields::parse(text)?);
        }
        Ok(Opened {
            file: Some(path.into()),
            ..read(files, path, shape)?
        })
    }

    /// Reads our own format.
    pub fn from_toml(text: &str) -> Result<Self> {
        Ok(native::read(&Fields::parse(text)?)?.location)
    }

    /// In our own format, with every digit.
    pub fn to_toml(&self) -> String {
        native::write(self)
    }

    /// Writes [`to_toml`](Self::to_toml) to a file, whole or not at all.
    pub fn save(&self, path: &Path, inputs: &[PathBuf]) -> Result<()> {
        Self::check_name(path)?;
        Ok(Self::guard(inputs).write(path, self.to_toml().as_bytes())?)
    }

    /// What [`save`](Self::save) may replace: a location in our own format, and none of the `inputs`.
    pub fn guard(inputs: &[PathBuf]) -> Guard {
        let read = |path: &Path| Self::from_toml(&files::read_text(&Disk, path)?);
        Guard::sparing(inputs).replacing_only(
            move |path| read(path).is_ok(),
            "it exists, and is not a Shadewright location; choose another name",
        )
    }

    /// Refuses a name under which a saved location would be taken for something else.
    pub fn check_name(path: &Path) -> Result<()> {
        match files::extension(path) == "toml" && !is_fraktaler(path) {
            true => Ok(()),
            false => Err(Error::Input(format!(
                "{}: a location is saved in Shadewright's own format, as NAME.toml",
                path.display()
            ))),
        }
    }

    /// Reads an iteration limit, such as `50000` or `1e6`. `auto` is `None`.
    pub fn parse_iterations(text: &str) -> Result<Option<u32>> {
        if text.trim().eq_ignore_ascii_case("auto") {
            return Ok(None);
        }
        checked_iterations(text.parse::<Decimal>()?.to_f64()).map(Some)
    }
}

impl From<Location> for Opened {
    fn from(location: Location) -> Self {
        Self {
            location,
            ..Self::default()
        }
    }
}

fn read(files: &dyn Files, path: &Path, shape: Size) -> Result<Opened> {
    let from_toml = |fields: Fields| match !fields.has("format")
        && (is_fraktaler(path) || fields.has("location"))
    {
        true => fraktaler::read(&fields, shape),
        false => native::read(&fields),
    };
    let opened = match files::extension(path).as_str() {
        "png" | "apng" => read_png(files, path, shape),
        "kfr" => kalles::read(&files::read_text(files, path)?, shape),
        "toml" => Fields::parse(&files::read_text(files, path)?).and_then(from_toml),
        _ => Err(Error::input(
            "a location is a .toml, a .kfr, an .f3.toml, or a .png that `fractal` or Kalles Fraktaler wrote",
        )),
    };
    opened.map_err(|error| error.within(path.display()))
}

fn is_fraktaler(path: &Path) -> bool {
    path.to_string_lossy().to_lowercase().ends_with(".f3.toml")
}

fn read_png(files: &dyn Files, path: &Path, shape: Size) -> Result<Opened> {
    let unreadable = |cause| Error::Input(format!("cannot read it as a PNG: {cause}"));
    // A location comes before the pixels, which may be far too many to hold.
    let mut start = Vec::new();
    (files.open(path))
        .and_then(|file| file.take(SOURCE_BYTES as u64).read_to_end(&mut start))
        .map_err(|cause| Error::Input(format!("cannot read it: {cause}")))?;
    if !start.starts_with(b"\x89PNG") {
        // Names a Git LFS pointer.
        files::read_text(files, path)?;
    }
    let decoder = png::Decoder::new(Cursor::new(start));
    let reader = decoder.read_info().map_err(unreadable)?;
    let mut ours = reader.info().utf8_text.iter();
    if let Some(note) = ours.find(|note| note.keyword == PNG_KEYWORD && !note.compressed) {
        return native::read(&Fields::parse(&note.get_text().map_err(unreadable)?)?);
    }
    let comment = reader.info().uncompressed_latin1_text.iter().find(|note| {
        note.keyword.eq_ignore_ascii_case("Comment")
            && note.text.lines().any(|line| line.starts_with("Re: "))
    });
    let comment = comment.ok_or(Error::input(
        "it carries no location; only a PNG just as `fractal` or Kalles Fraktaler wrote it does",
    ))?;
    kalles::read(&comment.text, shape)
}

/// Other programs give the size as a zoom: the view is `4 / zoom` high.
fn width_at_zoom(zoom: &Decimal, shape: Size) -> Result<Decimal> {
    if *zoom <= Decimal::default() {
        return Err(Error::input("the zoom must be more than 0"));
    }
    let across = &Decimal::from(4) * &shape.width.max(1).into();
    Ok(across.over(&(zoom * &shape.height.max(1).into())))
}

const STRETCH_NOTE: &str = "the location is stretched, and is drawn here without that";
