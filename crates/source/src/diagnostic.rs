//! What there is to say about a text, as data and as text.

use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Code, Location, Sources, Span};

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// Works here, but is probably a mistake or fails elsewhere.
    Warning,
    /// Stops the work.
    Error,
}

impl Severity {
    /// `error`, `warning` or `note`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl std::fmt::Display for Severity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

/// Advice, which may point at a second place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    /// The advice.
    pub message: String,
    /// The place that it speaks of.
    pub span: Option<Span>,
}

/// Replaces the text of a span; an empty span inserts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// What to replace, in a user's file.
    pub span: Span,
    /// What to put there.
    pub text: String,
}

/// A repair that needs no judgement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What it does, as advice.
    pub message: String,
    /// Edits that do not overlap, to be made together. Faults that one repair mends share them.
    pub edits: Arc<[Edit]>,
}

/// One message about a shader or any other text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// The kind of fault.
    pub code: Code,
    /// What is wrong.
    pub message: String,
    /// Where, if it has a place.
    pub span: Option<Span>,
    /// What to do about it.
    pub hints: Vec<Hint>,
    /// The repair, when it is mechanical.
    pub fix: Option<Fix>,
}

impl Diagnostic {
    /// A diagnostic with no place yet.
    pub fn new(severity: Severity, code: Code, message: impl Into<String>) -> Self {
        Self {
            severity,
            code,
            message: message.into(),
            span: None,
            hints: Vec::new(),
            fix: None,
        }
    }

    /// An error at a place.
    pub fn error(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message).at(span)
    }

    /// A warning at a place.
    pub fn warning(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message).at(span)
    }

    /// Sets the place.
    #[must_use]
    pub fn at(self, span: Span) -> Self {
        Self {
            span: Some(span),
            ..self
        }
    }

    /// Adds advice.
    #[must_use]
    pub fn hint(mut self, message: impl Into<String>) -> Self {
        self.hints.push(Hint {
            message: message.into(),
            span: None,
        });
        self
    }

    /// Adds a remark on a second place. It is left out when that place is in an engine's code.
    #[must_use]
    pub fn hint_at(mut self, span: Span, message: impl Into<String>) -> Self {
        self.hints.push(Hint {
            message: message.into(),
            span: Some(span),
        });
        self
    }

    /// Adds "did you mean" when one of the candidates is close to `name`.
    #[must_use]
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(name, candidates) {
            Some(candidate) => self.hint(format!("did you mean `{candidate}`?")),
            None => self,
        }
    }

    /// Sets the repair.
    #[must_use]
    pub fn fix(
        self,
        message: impl Into<String>,
        edits: impl IntoIterator<Item = (Span, String)>,
    ) -> Self {
        let edits = edits
            .into_iter()
            .map(|(span, text)| Edit { span, text })
            .collect();
        Self {
            fix: Some(Fix {
                message: message.into(),
                edits,
            }),
            ..self
        }
    }

    /// Whether it stops the work.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Its file, line and column in the user's text.
    pub fn location(&self, sources: &Sources) -> Option<Location> {
        Some(sources.location(sources.visible(self.span?)?))
    }

    /// The message with the source shown, for a terminal; with no final line break.
    pub fn render(&self, sources: &Sources, colour: bool) -> String {
        let level = match self.severity {
            Severity::Note => Level::NOTE,
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let mut group = Group::with_title(level.primary_title(&self.message).id(self.code.name()));
        if let Some(span) = self.span.and_then(|span| sources.visible(span)) {
            group = group.element(excerpt(sources, span, AnnotationKind::Primary, None));
        }
        let mut advice = Vec::new();
        for hint in &self.hints {
            match hint.span.map(|span| sources.visible(span)) {
                Some(Some(span)) => {
                    group = group.element(excerpt(
                        sources,
                        span,
                        AnnotationKind::Context,
                        Some(&hint.message),
                    ));
                }
                Some(None) => {}
                None => advice.push(&hint.message),
            }
        }
        advice.extend(self.fix.as_ref().map(|fix| &fix.message));
        // Advice can quote the user's text, and the renderer passes its control codes through.
        let advice = advice
            .into_iter()
            .map(|text| text.replace(|c: char| c.is_control() && c != '\n', " "));
        let group = group.elements(advice.map(|text| Level::HELP.message(text)));
        let renderer = if colour {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        renderer.render(&[group])
    }
}

/// The first line of a span, with the span marked.
fn excerpt<'a>(
    sources: &'a Sources,
    span: Span,
    kind: AnnotationKind,
    label: Option<&'a str>,
) -> Snippet<'a, Annotation<'a>> {
    let file = &sources[span.file()];
    let (number, Range { start, end }) = file.line_at(span.range().start);
    let line = &file.text()[start..end];
    let [from, to] = [span.range().start, span.range().end].map(|offset| {
        let within = offset.clamp(start, end) - start;
        (0..=within)
            .rfind(|&at| line.is_char_boundary(at))
            .unwrap_or(0)
    });
    Snippet::source(line)
        .path(file.name())
        .line_start(number as usize)
        .annotation(kind.span(from..to.max(from)).label(label))
}

/// The candidate that `name` is most likely a slip for.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 100;
    if name.len() > LONGEST_NAME {
        return None;
    }
    let lower = name.to_lowercase();
    let allowed = name.len() / 3;
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= allowed)
        .map(|candidate| {
            (
                strsim::osa_distance(&lower, &candidate.to_lowercase()),
                candidate.len().abs_diff(name.len()),
                candidate,
            )
        })
        .filter(|&(distance, ..)| distance <= allowed)
        .min()
        .map(|(.., candidate)| candidate)
}

/// "1 argument", "2 arguments".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
