//! What a live view needs beyond one finished picture: values that change between frames, feedback
//! that remembers them, and a look inside the very frame that is shown.
//!
//! It speaks in the inner crates' types, so `shadewright` does not export it.

mod history;
mod input;
mod renderer;
mod replay;
mod state;

pub use history::HistoryPrefix;
pub use input::{Input, InputKind, LaunchOptions, LoadedScene};
pub use renderer::LiveRenderer;
pub use replay::Replay;
pub use state::{Edits, FrameState};

use shadewright_source::Diagnostic;

use crate::{Error, ErrorKind};

/// An error of the view's own, which has no place in any text.
pub fn error(diagnostic: Diagnostic) -> Error {
    Error::of(ErrorKind::Output, &diagnostic)
}
