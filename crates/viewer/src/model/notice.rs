//! How something that the user asked for turned out.

#[derive(Clone, Debug)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

impl Notice {
    pub fn of(outcome: Result<String, String>) -> Self {
        Self {
            is_error: outcome.is_err(),
            text: outcome.unwrap_or_else(|error| error),
        }
    }
}
