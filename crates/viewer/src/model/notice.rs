//! How something that the user asked for turned out.

use shadewright_core::{Error, Message};

#[derive(Clone, Debug)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

impl Notice {
    pub fn good(text: impl Into<String>) -> Self {
        let (text, is_error) = (text.into(), false);
        Self { text, is_error }
    }

    pub fn bad(text: impl Into<String>) -> Self {
        let (text, is_error) = (text.into(), true);
        Self { text, is_error }
    }
}

impl From<&Error> for Notice {
    /// With source lines where it has a place, and otherwise with no terminal's decoration.
    fn from(error: &Error) -> Self {
        Self::bad(match error.messages() {
            [
                Message {
                    text,
                    help,
                    place: None,
                    ..
                },
            ] => [std::slice::from_ref(text), help].concat().join("\n"),
            _ => error.to_string(),
        })
    }
}
