//! What an output's name asks for.

use std::path::{Path, PathBuf};

use crate::{ExportError, Provenance};

/// How pictures are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    /// A still PNG.
    Png,
    /// JPEG.
    Jpeg,
    /// OpenEXR, in 32-bit floats.
    Exr,
    /// An animated GIF.
    Gif,
    /// An animated PNG.
    Apng,
    /// MP4, made by ffmpeg.
    Mp4,
    /// WebM, made by ffmpeg.
    WebM,
    /// Four bytes a pixel on standard output.
    Raw,
}

impl FileFormat {
    fn of(path: &Path) -> Option<Self> {
        if path == Path::new("-") {
            return Some(Self::Raw);
        }
        Some(
            match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
                "png" => Self::Png,
                "jpg" | "jpeg" => Self::Jpeg,
                "exr" => Self::Exr,
                "gif" => Self::Gif,
                "apng" => Self::Apng,
                "mp4" => Self::Mp4,
                "webm" => Self::WebM,
                _ => return None,
            },
        )
    }

    /// Whether one file holds many frames.
    pub(crate) fn is_animated(self) -> bool {
        matches!(self, Self::Gif | Self::Apng | Self::Mp4 | Self::WebM)
    }
}

/// Splits a name round its `%04d`, or a `%d` that does not start a word as in `100%done.png`.
/// The number is the fewest digits.
fn numbering(path: &Path) -> Option<(&str, usize, &str)> {
    let name = path.file_name()?.to_str()?;
    name.match_indices('%').find_map(|(at, _)| {
        let (digits, after) = match name.as_bytes()[at + 1..] {
            [b'0', digits @ b'1'..=b'9', b'd', ..] => (digits - b'0', at + 4),
            [b'd', next, ..] if !next.is_ascii_alphabetic() => (1, at + 2),
            _ => return None,
        };
        Some((&name[..at], digits.into(), &name[after..]))
    })
}

/// A file, a run of numbered files, or standard output.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    format: FileFormat,
    pub(crate) is_numbered: bool,
    animation: bool,
    pub(crate) notes: Vec<(String, String)>,
    pub(crate) mark: Option<Provenance>,
}

impl Destination {
    /// Reads an output's name. `many_frames` says that an animation was asked for in so many
    /// words, which makes a `.png` an APNG.
    pub fn new(path: &Path, many_frames: bool) -> Result<Self, ExportError> {
        let named = FileFormat::of(path).ok_or_else(|| ExportError::UnknownFormat(path.into()))?;
        let is_numbered = !named.is_animated() && numbering(path).is_some();
        let format = match named {
            _ if !many_frames || is_numbered => named,
            FileFormat::Png => FileFormat::Apng,
            FileFormat::Jpeg | FileFormat::Exr => {
                return Err(ExportError::NotAnAnimation(path.into()));
            }
            _ => named,
        };
        let animation = many_frames || is_numbered || format.is_animated();
        Ok(Self {
            path: path.into(),
            format,
            is_numbered,
            animation,
            notes: Vec::new(),
            mark: None,
        })
    }

    /// With text that a PNG or APNG carries under that keyword. Other formats go without.
    #[must_use]
    pub fn with_note(mut self, keyword: &str, text: String) -> Self {
        self.notes.push((keyword.into(), text));
        self
    }

    /// With a mark, which likewise only a PNG or APNG carries.
    #[must_use]
    pub fn with_mark(self, mark: Option<Provenance>) -> Self {
        Self { mark, ..self }
    }

    /// How its pictures are stored.
    pub fn format(&self) -> FileFormat {
        self.format
    }

    /// Whether it takes a run of frames and not one picture.
    pub fn is_animation(&self) -> bool {
        self.animation
    }

    /// The file that holds that frame.
    pub(crate) fn path(&self, frame: u32) -> PathBuf {
        let Some((before, digits, after)) = numbering(&self.path).filter(|_| self.is_numbered)
        else {
            return self.path.clone();
        };
        (self.path).with_file_name(format!("{before}{frame:0digits$}{after}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_still_format_with_a_pattern_in_its_own_name_is_numbered() {
        for (name, seventh) in [
            ("f%04d.png", "f0007.png"),
            ("é%d_a.JPG", "é7_a.JPG"),
            ("50%_%02d.exr", "50%_07.exr"),
            ("100%done.png", "100%done.png"),
            ("%04d/f.png", "%04d/f.png"),
            ("f%04d.mp4", "f%04d.mp4"),
        ] {
            let destination = Destination::new(Path::new(name), false).unwrap();
            assert_eq!(destination.path(7), Path::new(seventh));
        }
    }

    #[test]
    fn many_frames_need_somewhere_to_go() {
        let format = |name| Destination::new(Path::new(name), true).map(|found| found.format());
        assert_eq!(format("a.png").unwrap(), FileFormat::Apng);
        assert_eq!(format("a%03d.png").unwrap(), FileFormat::Png);
        assert!(matches!(
            format("a.jpg"),
            Err(ExportError::NotAnAnimation(_))
        ));
        assert!(matches!(
            format("a.tiff"),
            Err(ExportError::UnknownFormat(_))
        ));
    }
}
