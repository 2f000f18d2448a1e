//! Making errors.

use shadewright_source::{Code, Diagnostic, Error, Severity, Sources};

/// An error that has no place yet.
pub(crate) fn fault(code: Code, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Severity::Error, code, message)
}

/// A diagnostic that points into no text.
pub(crate) fn unplaced(diagnostic: Diagnostic) -> Error {
    placed(&Sources::new(), diagnostic)
}

/// A diagnostic with the texts that it points into.
pub(crate) fn placed(sources: &Sources, diagnostic: Diagnostic) -> Error {
    Error {
        sources: sources.clone(),
        diagnostics: vec![diagnostic],
    }
}

/// Says that a name, which ends the sentence, is none of those that are known.
pub(crate) fn unknown<'a>(
    sentence: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    let error = fault(Code::UnknownName, format!("{sentence} `{name}`"));
    offer(error, name, known)
}

/// Adds "did you mean", or else lists what could have been meant.
pub(crate) fn offer<'a>(
    diagnostic: Diagnostic,
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    const MOST_LISTED: usize = 40;
    let mut names: Vec<&str> = Vec::new();
    let all: Vec<&str> = candidates.into_iter().collect();
    if let Some(close) = shadewright_source::closest(name, all.iter().copied()) {
        return diagnostic.hint(format!("did you mean `{close}`?"));
    }
    for candidate in all {
        if names.len() == MOST_LISTED {
            names.push("...");
            break;
        }
        if !names.contains(&candidate) {
            names.push(candidate);
        }
    }
    if names.is_empty() {
        return diagnostic;
    }
    diagnostic.hint(format!("the choices are: {}", names.join(", ")))
}
