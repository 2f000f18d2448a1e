//! Why a rewrite cannot be made.

use shadewright_source::{Code, Diagnostic, Severity};

/// Why a shader cannot be rewritten. The places are in the author's files.
#[derive(Debug)]
pub struct Refusal(pub Vec<Diagnostic>);

/// What a rewrite gives, unless it is refused.
pub type Result<T, E = Refusal> = std::result::Result<T, E>;

impl Refusal {
    /// The code of its diagnostics.
    pub const CODE: Code = Code::Unportable;

    /// One with no place.
    pub fn new(what: impl Into<String>) -> Self {
        Diagnostic::new(Severity::Error, Self::CODE, what).into()
    }
}

impl From<Diagnostic> for Refusal {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}
