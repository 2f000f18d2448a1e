//! An encoder for each format.

mod container;
mod exr;
mod gif;
mod jpeg;
mod palette;
mod png;
mod video;

use crate::error::Failure;
use crate::pending::PendingFile;
use crate::rows::Rows;
use crate::{Export, FileFormat};

/// Fills one file with as many frames as it holds.
pub(crate) fn write(
    export: &Export,
    rows: &mut Rows,
    file: &mut PendingFile,
) -> Result<(), Failure> {
    let mark = |file| (export.destination.mark).map_or(Ok(()), |mark| Ok(mark.put_on(file)?));
    match export.destination.format() {
        FileFormat::Png => png::write_still(export, rows, &mut *file).and_then(|()| mark(file)),
        FileFormat::Apng => {
            png::write_animation(export, rows, &mut *file).and_then(|()| mark(file))
        }
        FileFormat::Jpeg => jpeg::write(export.size, rows, file),
        FileFormat::Exr => exr::write(export, rows, file),
        FileFormat::Gif => gif::write(export, rows, file),
        FileFormat::Mp4 | FileFormat::WebM => video::write(export, rows, file.temporary_path()),
        FileFormat::Raw => unreachable!("raw frames go to standard output"),
    }
}
