//! All that the window does, with nothing of how it looks.

pub mod backends;
pub mod checker;
pub mod clock;
pub mod controls;
pub mod exporter;
pub mod inspector;
pub mod keyboard;
pub mod loader;
pub mod notice;
pub mod picture;
pub mod recent;
pub mod render;
pub mod session;
pub mod shelf;
mod watch;
pub mod worker;

pub use session::Session;

use shadewright_core::{Error, live};
use shadewright_source::{Code, Diagnostic, Severity};

/// Called from any thread when there is something new to take.
pub type Wake = std::sync::Arc<dyn Fn() + Send + Sync>;

/// An error of the window's own.
pub fn failure(text: impl ToString) -> Error {
    live::error(Diagnostic::new(
        Severity::Error,
        Code::Window,
        text.to_string(),
    ))
}

/// An error's cause alone, for where there is no room for its source lines.
pub fn gist(error: &Error) -> &str {
    let mut all = error.messages().iter();
    let first = all.find(|it| it.severity == Severity::Error);
    first.map_or("", |it| &it.text)
}
