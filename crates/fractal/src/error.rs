//! What can go wrong, and the limits past which it does.

use shadewright_export::ExportError;

/// The narrowest view is ten to the minus this wide.
pub const MAX_DEPTH: i32 = 20_000;
/// The highest iteration limit.
pub const MAX_ITERATIONS: u32 = 1_000_000_000;
/// The most samples along a pixel's side.
pub const MAX_OVERSAMPLE: u32 = 8;

/// Why something was not done.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A number, a location or a palette is faulty, missing or past a limit.
    #[error("{0}")]
    Input(String),
    /// A file cannot be written.
    #[error(transparent)]
    Output(#[from] ExportError),
    /// The work was told to stop.
    #[error("the render was cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::Input(message.into())
    }

    /// Says which file or field an input's fault lies in.
    pub fn within(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::Input(message) => Self::Input(format!("{place}: {message}")),
            other => other,
        }
    }
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A user's text, short and harmless enough for a message.
pub(crate) fn quote(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown: String = text.chars().take(LONGEST).collect();
    let rest = if shown.len() < text.len() { "..." } else { "" };
    format!("`{}{rest}`", shown.replace(char::is_control, " "))
}
