//! What a check has to say.

use std::sync::Arc;

use shadewright_source::{Diagnostic, Error, Location, Sources};

/// A code's name, with the place or else the message.
pub(crate) type Identity = (&'static str, Result<(String, u32, u32), String>);

/// A diagnostic, with the texts that it points into.
#[derive(Clone, Debug)]
pub struct Finding {
    /// What was found, with its advice and its repair.
    pub diagnostic: Diagnostic,
    /// What its spans index.
    pub sources: Arc<Sources>,
}

impl Finding {
    /// One finding.
    pub fn new(diagnostic: Diagnostic, sources: &Sources) -> Self {
        Self {
            diagnostic,
            sources: Arc::new(sources.clone()),
        }
    }

    /// Several that point into the same texts.
    pub fn all(diagnostics: impl IntoIterator<Item = Diagnostic>, sources: Sources) -> Vec<Self> {
        let sources = Arc::new(sources);
        let finding = |diagnostic| Self {
            diagnostic,
            sources: sources.clone(),
        };
        diagnostics.into_iter().map(finding).collect()
    }

    /// Why something could not be opened or drawn.
    pub fn of_error(error: Error) -> Vec<Self> {
        Self::all(error.diagnostics, error.sources)
    }

    /// Its file, line and column in the user's text.
    pub fn location(&self) -> Option<Location> {
        self.diagnostic.location(&self.sources)
    }

    /// Its location, in a form that sorts as the text does.
    pub(crate) fn place(&self) -> Option<(String, u32, u32)> {
        let Location { file, line, column } = self.location()?;
        Some((file, line, column))
    }

    /// What two findings share when they tell of the same fault.
    pub(crate) fn identity(&self) -> Identity {
        let place = self.place().ok_or_else(|| self.diagnostic.message.clone());
        (self.diagnostic.code.name(), place)
    }
}
