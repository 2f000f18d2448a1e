//! Why an export stops.

use std::io;
use std::path::PathBuf;

use shadewright_frame::Size;

use crate::MAX_ANIMATION_SIDE;

/// Why nothing was written.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// The name's extension is not one that can be written.
    #[error(
        "cannot tell a format from the name `{}`: end it in .png, .jpg, .exr, .gif, .apng, .mp4, \
         .webm or (for a page that plays it) .html, or give `-` for raw frames on standard output",
        .0.display()
    )]
    UnknownFormat(PathBuf),
    /// Several frames were asked of a format that holds one.
    #[error(
        "`{}` can hold only one picture: put %04d in the name for numbered frames, or write a \
         .gif, .apng, .mp4 or .webm",
        .0.display()
    )]
    NotAnAnimation(PathBuf),
    /// A frame is past [`MAX_ANIMATION_SIDE`].
    #[error(
        "{}x{} is past the limit of {MAX_ANIMATION_SIDE} pixels a side for GIF, APNG and video; \
         numbered frames can be larger",
        .0.width, .0.height
    )]
    AnimationTooLarge(Size),
    /// The file was finished, but could not take its place.
    #[error("{cause}; the finished file is kept as `{}`", kept.display())]
    Kept {
        /// Why not.
        cause: Box<ExportError>,
        /// Where it is.
        kept: PathBuf,
    },
    /// The file system or an encoder refused.
    #[error("cannot write `{}`: {cause}", path.display())]
    Write {
        /// The output.
        path: PathBuf,
        /// What went wrong.
        cause: String,
    },
    /// Whatever was reading standard output has stopped.
    #[error("standard output was closed")]
    OutputClosed,
}

/// What stops an encoder, which does not know its file's name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// The source has an error of its own, which is reported instead.
    #[error("the picture was not finished")]
    SourceStopped,
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Png(#[from] png::EncodingError),
    #[error(transparent)]
    Gif(#[from] gif::EncodingError),
    #[error(transparent)]
    Jpeg(#[from] image::ImageError),
    #[error(transparent)]
    Exr(#[from] exr::error::Error),
    #[error(
        "MP4 and WebM need the `ffmpeg` program, which is not on the PATH; install it, or write a \
         .gif, an .apng or numbered frames"
    )]
    NoFfmpeg,
    #[error("another program, such as a player, has it open")]
    HeldOpen,
    #[error("ffmpeg failed: {0}")]
    Ffmpeg(String),
    #[error("ffmpeg left the video unfinished, as it does when the disk is full{0}")]
    BrokenVideo(String),
}

impl Failure {
    pub fn at(self, path: PathBuf) -> ExportError {
        ExportError::Write {
            path,
            cause: self.to_string(),
        }
    }

    pub fn at_standard_output(self) -> ExportError {
        match self {
            Self::Io(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                ExportError::OutputClosed
            }
            other => other.at("standard output".into()),
        }
    }
}
