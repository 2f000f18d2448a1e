//! The macros of a compilation, and their uses written out as text.

use shadewright_source::{Sources, Span};

use super::tokens;
use crate::context::Context;
use crate::{Profile, Stage, Version, preprocess};

/// A `#define` that the preprocessor carried out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Define {
    /// The macro's name.
    pub name: Span,
    /// From the `#` to the last token of the line.
    pub directive: Span,
    /// `None` for a macro without brackets.
    pub parameters: Option<Vec<Span>>,
    /// What it is replaced with, unless that is nothing.
    pub body: Option<Span>,
    /// Each time that it was expanded, in code or in a directive: its name with any arguments.
    pub uses: Vec<Span>,
}

/// A run of the text that something expands to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    /// Its characters.
    pub text: String,
    /// Where they were copied from; `None` for a space, or what `##` made.
    pub span: Option<Span>,
}

/// What a stretch of text becomes when only these macros are defined. What came from the stretch
/// itself keeps its layout and comments. `None` if it holds a directive or misuses a macro.
pub fn expand<'a>(
    sources: &Sources,
    stretch: Span,
    defines: impl IntoIterator<Item = &'a Define>,
) -> Option<Vec<Piece>> {
    let mut scratch = Sources::new();
    for (_, file) in sources.files() {
        scratch.add(file.clone());
    }
    let profile = Profile::lenient(Version::Es(100));
    let mut cx = Context::new(&mut scratch, Stage::Fragment, profile);
    let expanded = preprocess::expand_stretch(&mut cx, stretch, defines)?;
    let mut pieces: Vec<Piece> = Vec::new();
    let mut previous: Option<(Span, String)> = None;
    for token in expanded {
        let (span, text) = (token.span, token.text(&cx.names));
        let is_spelled = sources.text(span) == text;
        let before = previous.replace((span, text.clone()));
        if let Some((before, before_text)) = before {
            if let Some(last) = pieces.last_mut()
                && let Some(run) = &mut last.span
                && is_spelled
                && are_neighbours(sources, before, span)
            {
                run.end = span.end;
                last.text +=
                    sources.text(Span::new(span.file, before.end as usize..span.end as usize));
                continue;
            }
            if token.space_before || would_merge(&before_text, &text) {
                let (text, span) = (" ".into(), None);
                pieces.push(Piece { text, span });
            }
        }
        let span = is_spelled.then(|| Span::new(span.file, span.range()));
        pieces.push(Piece { text, span });
    }
    Some(pieces)
}

/// Whether only white space and comments part two tokens that came from no macro's body.
fn are_neighbours(sources: &Sources, left: Span, right: Span) -> bool {
    let gap = Span::new(left.file, left.end as usize..right.start as usize);
    (left.expansion, right.expansion) == (0, 0)
        && left.end <= right.start
        && tokens(sources.text(gap)).all(|token| token.is_trivia())
}

/// Whether two tokens would be read otherwise with no space between them, as `-` and `-` are.
fn would_merge(left: &str, right: &str) -> bool {
    let both = [left, right].concat();
    let first = tokens(&both).next();
    first.is_some_and(|first| first.text != left)
}
