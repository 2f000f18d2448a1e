//! Rows and frames written to image and video files.
//!
//! [`Export::write`] pulls strips of rows from whatever draws them, so a still of any size and an
//! animation of any length need little memory. A file appears whole or not at all.

mod destination;
mod develop;
mod error;
mod formats;
mod pending;
mod rows;

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use shadewright_frame::{Image, Size};

pub use destination::{Destination, FileFormat};
pub use develop::{Alpha, develop};
pub use error::ExportError;
pub use pending::{discard_unfinished, replace_file};
pub use rows::into_bytes;

use error::Failure;
use pending::PendingFile;
use rows::Rows;

/// The longest side of a GIF, APNG or video, whose frames are held whole.
pub const MAX_ANIMATION_SIDE: u32 = 8192;

/// One picture or animation to be written.
#[derive(Clone, Debug)]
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
    /// Files that must not be overwritten.
    pub inputs: &'a [PathBuf],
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
            return formats::write_raw(self, rows).map_err(Failure::at_standard_output);
        }
        let files = if self.destination.is_numbered() {
            self.frames.clone()
        } else {
            0..1
        };
        let inputs = canonical(self.inputs);
        for number in files.clone() {
            pending::check_replaceable(&self.destination.path(number), &inputs)?;
        }
        for number in files {
            let path = self.destination.path(number);
            self.write_file(&path, rows)
                .map_err(|failure| failure.at(path))?;
        }
        Ok(())
    }

    fn write_file(&self, path: &Path, rows: &mut Rows) -> Result<(), Failure> {
        let mut file = PendingFile::create(path)?;
        formats::write(self, rows, &mut file)?;
        Ok(file.commit()?)
    }
}

fn canonical(inputs: &[PathBuf]) -> Vec<PathBuf> {
    let real = inputs.iter().flat_map(|input| input.canonicalize());
    real.collect()
}

/// Writes any other kind of file whole or not at all, and never over one of the `inputs`. `fill`
/// is given a function that appends bytes, and is not called unless the file can be started.
pub fn write_bytes<T, E: From<ExportError>>(
    path: &Path,
    inputs: &[PathBuf],
    fill: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<(), ExportError>) -> Result<T, E>,
) -> Result<T, E> {
    let failed = |error| Failure::Io(error).at(path.into());
    pending::check_replaceable(path, &canonical(inputs))?;
    let mut file = PendingFile::create(path).map_err(failed)?;
    let result = fill(&mut |bytes| file.write_all(bytes).map_err(failed))?;
    file.commit().map_err(failed)?;
    Ok(result)
}
