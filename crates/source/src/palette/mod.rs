//! The palette files of paint programs and palette sites.

mod binary;
mod text;

use std::path::Path;

use crate::{Code, Error, Files, SOURCE_BYTES, read_bytes};

/// Red, green, blue and alpha for each colour, or what is wrong with the file.
type Colours = Result<Vec<[u8; 4]>, String>;

/// The red, green, blue and alpha of each colour in a `.gpl`, `.pal`, `.ase`, `.act`, `.map`, `.png`
/// or paint.net `.txt`. `None` for any other text, which may be a plain list.
pub fn read_palette(files: &dyn Files, path: &Path) -> Result<Option<Vec<[u8; 4]>>, Error> {
    let bytes = read_bytes(files, path, SOURCE_BYTES)?;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let extension = extension.to_str().unwrap_or_default();
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let colours = binary::read(&bytes, extension).or_else(|| text::read(&text, extension));
    let refuse = |cause| Error::new(Code::BadValue, format!("{}: {cause}", path.display()));
    colours.transpose().map_err(refuse)
}
