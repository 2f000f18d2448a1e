//! What a check has to say.

use std::sync::Arc;

use shadewright_engines::Error;
use shadewright_glsl::{Diagnostic, Location, Sources};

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
}
