//! Rows and frames written to image and video files.
//!
//! [`Export::write`] pulls strips of rows from whatever draws them, so a still of any size and an
//! animation of any length need little memory. A file appears whole or not at all.

mod destination;
mod develop;
mod error;
mod formats;
mod guard;
mod pending;
mod provenance;
mod rows;

use std::ops::Range;

use shadewright_frame::{Image, Size};

pub use destination::{Destination, FileFormat};
pub use develop::{develop, unmultiplied};
pub use error::ExportError;
pub use guard::{Guard, make_folder, replace_file};
pub use pending::discard_unfinished;
pub use provenance::Provenance;
pub use rows::into_bytes;

use error::Failure;
use pending::PendingFile;
use rows::{Layout, Rows};

/// The longest side of a GIF, APNG or video, whose frames are held whole.
pub const MAX_ANIMATION_SIDE: u32 = 8192;

/// One picture or animation to be written.
#[derive(Clone)]
pub struct Export<'a> {
    /// Where it goes, and in which format.
    pub destination: &'a Destination,
    /// The size of each frame.
    pub size: Size,
    /// Whether alpha matters. A format that has none shows such a picture over black.
    pub transparent: bool,
    /// Whether a PNG or APNG has 16 bits a channel.
    pub sixteen_bit: bool,
    /// The frames' numbers: exactly one unless [`Destination::is_animation`].
    pub frames: Range<u32>,
    /// Frames a second.
    pub fps: f64,
    /// Which files it may replace.
    pub guard: &'a Guard,
}

impl Export<'_> {
    /// Writes it. `next_strip` gives the frames in order, each as full-width strips from the top.
    ///
    /// A destination that cannot be written is found before the first strip is asked for.
    pub fn write<E: From<ExportError>>(
        &self,
        mut next_strip: impl FnMut() -> Result<Image, E>,
    ) -> Result<(), E> {
        let mut source_error = None;
        let mut source = || {
            next_strip()
                .map_err(|error| source_error = Some(error))
                .ok()
        };
        let written = self.write_rows(&mut Rows::new(self.size, &mut source));
        match source_error {
            Some(error) => Err(error),
            None => Ok(written?),
        }
    }

    fn write_rows(&self, rows: &mut Rows) -> Result<(), ExportError> {
        let format = self.destination.format();
        if format.is_animated() && self.size.width.max(self.size.height) > MAX_ANIMATION_SIDE {
            return Err(ExportError::AnimationTooLarge(self.size));
        }
        if format == FileFormat::Raw {
            let sent = rows.pipe(self.frames.len(), Layout::Rgba8, std::io::stdout().lock());
            return sent.map_err(Failure::at_standard_output);
        }
        let files = if self.destination.is_numbered {
            self.frames.clone()
        } else {
            0..1
        };
        let mut paths = files.map(|number| self.destination.path(number));
        paths.clone().try_for_each(|path| self.guard.check(&path))?;
        paths.try_for_each(|path| {
            let mut file = PendingFile::create(&path, self.guard)?;
            formats::write(self, rows, &mut file).map_err(|failure| failure.at(path))?;
            file.commit()
        })
    }
}
