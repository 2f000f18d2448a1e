//! What a live view needs beyond one finished picture: values that change between frames, feedback
//! that remembers them, and a look inside the very frame that is shown.
//!
//! It speaks in the inner crates' types, so `shadewright` does not export it.

mod examiner;
mod gallery;
mod history;
mod input;
mod renderer;
mod replay;
mod state;
mod trace_index;
mod wording;

pub use examiner::Examiner;
pub use gallery::{Thumbnails, game_of, is_game};
pub use history::HistoryPrefix;
pub use input::{Input, InputKind, LaunchOptions, LoadedScene};
pub use renderer::LiveRenderer;
pub use replay::Replay;
pub use state::{Edits, FrameState};
pub use trace_index::{Cursor, TraceIndex};
pub use wording::{brief, scale, short};

use shadewright_export::replace_file;
use shadewright_source::{self as source, Diagnostic, Files, Overlay};

use crate::{Error, ErrorKind};

/// Writes the files that `edit` changes, each whole or not at all. If it fails, none is written.
pub fn save<T>(
    files: &dyn Files,
    edit: impl FnOnce(&mut Overlay) -> Result<T, source::Error>,
) -> Result<T, Error> {
    let mut edited = Overlay::over(files);
    let outcome = edit(&mut edited).map_err(Error::input)?;
    for (path, bytes) in edited.iter() {
        replace_file(path, bytes).map_err(Error::output)?;
    }
    Ok(outcome)
}

/// What is wrong with an input, as the library reports it.
pub fn input_error(error: source::Error) -> Error {
    Error::input(error)
}

/// An error of the view's own, which has no place in any text.
pub fn error(diagnostic: Diagnostic) -> Error {
    Error::of(ErrorKind::Output, &diagnostic)
}
