//! The Mandelbrot set at any depth, as `shadewright fractal` draws it.
//!
//! ```
//! # use shadewright_core as shadewright;
//! use shadewright::fractal::{Options, Outputs};
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! let fractal = Options {
//!     re: Some("0".parse()?),
//!     im: Some("1".parse()?),
//!     width: Some("1e-40".parse()?),
//!     size: (160, 90),
//!     ..Options::default()
//! }
//! .open()?;
//! let picture = fractal.render()?;
//!
//! // For a picture too large to hold in memory, or a zoom down to it:
//! let outputs = Outputs { picture: Some("deep.png".into()), ..Outputs::default() };
//! fractal.export(&outputs, |done| eprint!("\r{done:.2}"))?;
//! # assert_eq!(image::open("deep.png")?.into_rgba8().as_raw(), picture.rgba());
//! # assert_ne!(picture.pixel(0, 0), picture.pixel(80, 45));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::num::NonZeroUsize;
use std::path::PathBuf;

use shadewright_fractal::{self as fractal, Export, Location, Opened, Orientation, Palette, View};
pub use shadewright_fractal::{Decimal, Rgb};
use shadewright_frame::Size;
use shadewright_source::Code;

use crate::{Cancel, Disk, Error, ErrorKind, Files, Message, Picture};

/// A place, and how it is drawn. What is left out is up to the location.
///
/// Each field is the command-line option of the same name. Releases may add more, so fill in the
/// rest with `..Options::default()`.
#[derive(Clone, Debug)]
pub struct Options {
    /// One of [`locations`], a `.toml`, `.kfr` or `.f3.toml`, or a `.png` that was exported here.
    /// The default is the whole set.
    pub location: Option<PathBuf>,
    /// The real part of the centre.
    pub re: Option<Decimal>,
    /// The imaginary part of the centre.
    pub im: Option<Decimal>,
    /// The distance across the picture, down to 1e-20000.
    pub width: Option<Decimal>,
    /// The iteration limit.
    pub iterations: Option<Iterations>,
    /// Degrees from the real axis to the picture's rightward direction.
    pub rotate: Option<f64>,
    /// Whether the location's picture is turned over, top to bottom.
    pub mirror: bool,
    /// One of [`palettes`], colours to blend such as `#002,#fa0,#fff`, or a file.
    pub palette: Option<PathBuf>,
    /// How quickly the palette cycles. If the location does not say either, it is fitted to the view.
    pub density: Option<f64>,
    /// Turns by which the palette is shifted.
    pub offset: Option<f64>,
    /// From 0 for flat colour to 1 for the counts lit as a landscape.
    pub relief: Option<f64>,
    /// The colour of the set itself.
    pub interior: Option<Rgb>,
    /// The picture's width and height; by default 1280x720.
    pub size: (u32, u32),
    /// Samples along a pixel's side; by default 1, or 2 in the window.
    pub oversample: Option<u32>,
    /// The most threads to use, in place of one for each core.
    pub threads: Option<NonZeroUsize>,
    /// A switch that stops the drawing.
    pub cancel: Cancel,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            location: None,
            re: None,
            im: None,
            width: None,
            iterations: None,
            rotate: None,
            mirror: false,
            palette: None,
            density: None,
            offset: None,
            relief: None,
            interior: None,
            size: (1280, 720),
            oversample: None,
            threads: None,
            cancel: Cancel::default(),
        }
    }
}

/// How many iterations a point gets before it is taken to be in the set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Iterations {
    /// As many as suit the view.
    Auto,
    /// That many.
    Limit(u32),
}

impl std::str::FromStr for Iterations {
    type Err = fractal::Error;

    /// Reads `auto`, or a number such as `50000` or `1e6`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Location::parse_iterations(text)?.map_or(Self::Auto, Self::Limit))
    }
}

/// The built-in locations' names, each with the width of its view to two digits.
pub fn locations() -> impl Iterator<Item = (&'static str, Decimal)> {
    Location::built_in().map(|(name, location)| (name, location.view.width().rounded(2)))
}

/// The built-in palettes' names.
pub fn palettes() -> impl Iterator<Item = &'static str> {
    Palette::built_in().map(|(name, _)| name)
}

impl Options {
    /// Reads the location and the palette, and makes the changes. Nothing is drawn yet.
    pub fn open(self) -> Result<Fractal, Error> {
        self.open_from(&Disk)
    }

    /// As [`open`](Self::open), reading from those files.
    pub fn open_from(self, files: &dyn Files) -> Result<Fractal, Error> {
        let size = Size::new(self.size.0, self.size.1);
        let opened = self
            .location
            .as_ref()
            .map(|it| Location::open(files, it, size));
        let mut opened = opened.transpose()?.unwrap_or_default();
        self.move_view(&mut opened.location).map_err(in_options)?;
        let colouring = &mut opened.location.colouring;
        if let Some(wanted) = &self.palette {
            colouring.palette = Palette::find(files, wanted)?;
        }
        colouring.density = self.density.unwrap_or(colouring.density);
        colouring.offset = self.offset.unwrap_or(colouring.offset);
        colouring.relief = self.relief.unwrap_or(colouring.relief);
        colouring.interior = self.interior.unwrap_or(colouring.interior);
        opened.has_density |= self.density.is_some();
        let fractal = Fractal {
            opened,
            options: self,
        };
        fractal.still().check().map_err(in_options)?;
        Ok(fractal)
    }

    fn move_view(&self, location: &mut Location) -> Result<(), fractal::Error> {
        let view = &location.view;
        let or = |given: &Option<Decimal>, usual| given.as_ref().unwrap_or(usual).clone();
        let orientation = Orientation {
            degrees: self.rotate.unwrap_or(view.orientation().degrees),
            mirror: self.mirror != view.orientation().mirror,
        };
        let (re, im) = (or(&self.re, view.re()), or(&self.im, view.im()));
        location.view = View::new(re, im, or(&self.width, view.width()), orientation)?;
        location.iterations = match self.iterations {
            None => location.iterations,
            Some(Iterations::Auto) => None,
            Some(Iterations::Limit(limit)) => Some(fractal::checked_iterations(limit.into())?),
        };
        Ok(())
    }
}

/// The files for [`Fractal::export`] to write. Fill in the rest with `..Outputs::default()`.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    /// A picture or an animation, named as for [`Export::to`](crate::Export::to). A PNG carries the
    /// location, and an animation is a zoom from the whole set down to it.
    pub picture: Option<PathBuf>,
    /// A `.npy` of each pixel's escape count, with -1 for none.
    pub counts: Option<PathBuf>,
    /// A `.toml` of the location, with its colours as they were fitted.
    pub location: Option<PathBuf>,
    /// The seconds of a zoom; by default 4.
    pub duration: Option<f64>,
    /// Its frames a second; by default 30.
    pub fps: Option<f64>,
}

/// What [`Fractal::export`] wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    /// How many frames; 1 for a still picture.
    pub frames: u32,
    /// The iteration limit at the location.
    pub iterations: u32,
}

/// A view of the set, ready to draw.
#[derive(Clone, Debug)]
pub struct Fractal {
    #[doc(hidden)]
    pub opened: Opened,
    #[doc(hidden)]
    pub options: Options,
}

impl Fractal {
    /// The real and imaginary parts of the view's centre.
    pub fn centre(&self) -> (&Decimal, &Decimal) {
        let view = &self.opened.location.view;
        (view.re(), view.im())
    }

    /// The distance across the picture.
    pub fn width(&self) -> &Decimal {
        self.opened.location.view.width()
    }

    /// Notes on how the picture differs from that of the program that wrote the location.
    pub fn messages(&self) -> Vec<Message> {
        let notes = self.opened.notes.iter();
        Vec::from_iter(notes.map(|note| Message::note(Code::Location, note)))
    }

    /// The picture, in memory.
    pub fn render(&self) -> Result<Picture, Error> {
        let still = self.still();
        Ok(Picture {
            pixels: still.render(&self.options.cancel)?,
            size: still.size,
            inputs: still.inputs.into(),
        })
    }

    /// Writes the files, each whole or not at all and never over an input, in little memory.
    /// `progress` is called now and then with the fraction that is done.
    pub fn export(&self, to: &Outputs, progress: impl Fn(f64) + Sync) -> Result<Exported, Error> {
        let still = self.still();
        let export = Export {
            picture: to.picture.clone(),
            counts: to.counts.clone(),
            seconds: to.duration,
            fps: to.fps.unwrap_or(still.fps),
            ..still
        };
        export.check().map_err(in_options)?;
        let saved = to.location.as_deref();
        saved
            .map_or(Ok(()), Location::check_name)
            .map_err(in_options)?;
        let guard = Location::guard(&export.inputs);
        (saved.map_or(Ok(()), |path| guard.check(path))).map_err(Error::output)?;
        let exported = export.write(&self.options.cancel, &progress)?;
        saved.map_or(Ok(()), |path| exported.location.save(path, &export.inputs))?;
        Ok(Exported {
            frames: exported.frames,
            iterations: exported.iterations,
        })
    }

    fn still(&self) -> Export {
        let Self { opened, options } = self;
        let size = Size::new(options.size.0, options.size.1);
        Export {
            oversample: options.oversample.unwrap_or(1),
            fit_colours: !opened.has_density,
            inputs: Vec::from_iter(opened.file.iter().chain(&options.palette).cloned()),
            threads: options.threads,
            ..Export::new(opened.location.clone(), size)
        }
    }
}

/// The same fault is wrong usage when an option has it.
fn in_options(error: fractal::Error) -> Error {
    Error::usage(error.to_string())
}

impl From<fractal::Error> for Error {
    fn from(error: fractal::Error) -> Self {
        match error {
            fractal::Error::Input(text) => Self::new(ErrorKind::Input, Code::Location, text),
            fractal::Error::Output(error) => Self::output(error),
            fractal::Error::Cancelled => Self::cancelled("render"),
        }
    }
}
