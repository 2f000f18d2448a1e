//! `shadewright fractal`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use shadewright::Cancel;
use shadewright::fractal::{self, Decimal, Iterations, Options, Outputs, Rgb};

use super::Failure;
use crate::console::{self, Console, Progress};
use crate::values;

pub const EXAMPLES: &str = "\
Examples:
  shadewright fractal                                      explore, in a window
  shadewright fractal seahorse -o a.png --oversample 3     a built-in location
  shadewright fractal --re 0 --im 1 --width 1e-500 -o a.png
  shadewright fractal a.png --size 16000x9000 -o big.png   the same place again, larger
  shadewright fractal place.kfr --duration 20 -o zoom.mp4  a zoom down to it";

#[derive(Args)]
pub struct Fractal {
    /// A built-in location's name, a .toml, .kfr or .f3.toml, or a .png that this command wrote
    /// [default: the whole set]
    location: Option<PathBuf>,
    /// The picture or animation to write: .png, .jpg, .exr, .gif, .apng, .mp4 or .webm; %04d in
    /// the name numbers the frames; - is raw RGBA on standard output [default: open the explorer]
    #[arg(short = 'o', value_name = "FILE")]
    file: Option<PathBuf>,
    /// Write each pixel's escape count as a NumPy array, with -1 for none
    #[arg(long, value_name = "FILE.npy")]
    counts: Option<PathBuf>,
    /// Write the location, with the changes that these options make
    #[arg(long, value_name = "FILE.toml")]
    save: Option<PathBuf>,
    /// List the built-in locations and palettes
    #[arg(long)]
    list: bool,
    /// Of the file, in pixels
    #[arg(long, value_name = "WxH", value_parser = values::size, allow_hyphen_values = true)]
    #[arg(default_value = "1280x720")]
    size: (u32, u32),
    /// Average N by N samples for each pixel [default: 1, or 2 in the window]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    oversample: Option<u32>,
    /// Seconds of a zoom from the whole set down to the location [default: 4 for an animation]
    #[arg(long, value_name = "S", value_parser = values::seconds, allow_hyphen_values = true)]
    #[arg(requires = "file")]
    duration: Option<f64>,
    /// Frames a second
    #[arg(long, value_name = "N", value_parser = values::number, allow_hyphen_values = true)]
    #[arg(default_value = "30")]
    fps: f64,
    /// Use at most this many threads [default: one for each core]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    colours: Colours,
}

#[derive(Args)]
#[command(next_help_heading = "The place")]
struct Place {
    /// The real part of the centre, with any number of digits
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    re: Option<Decimal>,
    /// The imaginary part of the centre
    #[arg(long, value_name = "Y", allow_hyphen_values = true)]
    im: Option<Decimal>,
    /// The distance across the picture, down to 1e-20000
    #[arg(long, value_name = "W", allow_hyphen_values = true)]
    width: Option<Decimal>,
    /// The iteration limit, or `auto` for one that suits the view [default: auto]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    iterations: Option<Iterations>,
    /// The angle from the real axis to the picture's rightward direction
    #[arg(long, value_name = "DEGREES", value_parser = values::number, allow_hyphen_values = true)]
    rotate: Option<f64>,
    /// Turn the picture over, top to bottom
    #[arg(long)]
    mirror: bool,
}

#[derive(Args)]
#[command(next_help_heading = "The colours")]
struct Colours {
    /// A built-in palette, colours to blend such as '#002,#fa0,#fff', a file of hex colours, or a
    /// .map or .kfp file
    #[arg(long, value_name = "PALETTE")]
    palette: Option<PathBuf>,
    /// How quickly the palette cycles [default: fitted to the view, unless a location sets it]
    #[arg(long, value_name = "D", value_parser = values::number, allow_hyphen_values = true)]
    density: Option<f64>,
    /// Turns by which the palette is shifted
    #[arg(long, value_name = "TURNS", value_parser = values::number, allow_hyphen_values = true)]
    offset: Option<f64>,
    /// From 0 for flat colour to 1 for the counts lit as a landscape [default: 0.6]
    #[arg(long, value_name = "R", value_parser = values::number, allow_hyphen_values = true)]
    relief: Option<f64>,
    /// The colour of the set itself [default: #000000]
    #[arg(long, value_name = "#RRGGBB")]
    interior: Option<Rgb>,
}

impl Fractal {
    pub fn run(&self, console: &mut Console, cancel: Cancel) -> Result<(), Failure> {
        if self.list {
            return list(console);
        }
        if self.file.as_deref() == Some(Path::new("-")) {
            super::check_raw_output(console)?;
        }
        let fractal = self.options(cancel).open()?;
        console.report(&fractal.messages());
        match (&self.file, &self.counts, &self.save) {
            (None, None, None) => explore(&fractal),
            _ => self.write(&fractal, console),
        }
    }

    fn options(&self, cancel: Cancel) -> Options {
        let Self { place, colours, .. } = self;
        Options {
            location: self.location.clone(),
            re: place.re.clone(),
            im: place.im.clone(),
            width: place.width.clone(),
            iterations: place.iterations,
            rotate: place.rotate,
            mirror: place.mirror,
            palette: colours.palette.clone(),
            density: colours.density,
            offset: colours.offset,
            relief: colours.relief,
            interior: colours.interior,
            size: self.size,
            oversample: self.oversample,
            threads: self.threads,
            cancel,
        }
    }

    fn write(&self, fractal: &fractal::Fractal, console: &Console) -> Result<(), Failure> {
        let outputs = Outputs {
            picture: self.file.clone(),
            counts: self.counts.clone(),
            location: self.save.clone(),
            duration: self.duration,
            fps: Some(self.fps),
        };
        let progress = Progress::new();
        let exported = fractal.export(&outputs, move |fraction| progress.show(fraction))?;
        let ((re, im), (width, height)) = (fractal.centre(), self.size);
        let name = |path: &Option<PathBuf>| Some(path.as_ref()?.to_string_lossy().into_owned());
        if console.is_json() {
            return Ok(console.print_object(json!({
                "file": name(&self.file),
                "counts": name(&self.counts),
                "width": width,
                "height": height,
                "frames": exported.frames,
                "iterations": exported.iterations,
                "view": {
                    "re": re.to_string(),
                    "im": im.to_string(),
                    "width": fractal.width().to_string(),
                },
            }))?);
        }
        let limit = exported.iterations;
        let shape = format!("{width}x{height}, up to {limit} iterations");
        if let Some(name) = name(&self.file) {
            let name = if name == "-" { "RGBA bytes" } else { &name };
            match exported.frames {
                1 => console::say("wrote", format_args!("{name} ({shape})")),
                frames => console::say("wrote", format_args!("{name} ({shape}, {frames} frames)")),
            }
        }
        if let Some(name) = name(&self.counts) {
            console::say("wrote", format_args!("{name} ({shape})"));
        }
        if let Some(name) = name(&self.save) {
            console::say("wrote", name);
        }
        Ok(())
    }
}

#[cfg(feature = "viewer")]
fn explore(fractal: &fractal::Fractal) -> Result<(), Failure> {
    Ok(shadewright::explore(fractal)?)
}

#[cfg(not(feature = "viewer"))]
fn explore(_: &fractal::Fractal) -> Result<(), Failure> {
    Err(Failure::Usage(
        "this build has no window: give -o FILE or --counts FILE.npy, or install it again with \
         `--features viewer`",
    ))
}

fn list(console: &Console) -> Result<(), Failure> {
    let row = |(name, width): (&str, Decimal)| [name.to_owned(), width.to_string()];
    let locations = Vec::from_iter(fractal::locations().map(row));
    let palettes = Vec::from_iter(fractal::palettes());
    if console.is_json() {
        let entry = |[name, width]: &[String; 2]| json!({ "name": name, "width": width });
        let locations: Vec<_> = locations.iter().map(entry).collect();
        return Ok(console.print_object(json!({ "locations": locations, "palettes": palettes }))?);
    }
    let rows = [vec![["Location".into(), "Width".into()]], locations].concat();
    let (table, palettes) = (console::table(&rows), palettes.join(", "));
    Ok(console.print(format_args!("{table}\n\nPalettes: {palettes}"))?)
}
