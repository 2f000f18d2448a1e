//! Writing out a use of a macro, one level at a time.

use std::ops::Range;

use shadewright_glsl::syntax::{self, Define, Token};
use shadewright_source::Span;

use crate::parsed::Parsed;
use crate::text::{Edit, Text};
use crate::tokens::Tokens;

/// A `#define` in a text.
pub struct Macro<'a> {
    /// Its name.
    pub name: Token<'a>,
    /// `None` for one without brackets.
    pub parameters: Option<Vec<&'a str>>,
    /// What it is replaced with.
    pub body: &'a [Token<'a>],
    define: &'a Define,
}

impl<'a> Macro<'a> {
    /// Those that `#if` does not leave out, in the order of the text.
    pub(crate) fn all(parsed: &'a Parsed, tokens: &'a Tokens<'a>) -> Vec<Self> {
        let own = parsed
            .shader
            .defines
            .iter()
            .filter(|it| it.name.file() == parsed.file);
        let names = |spans: &Vec<Span>| spans.iter().map(|it| &parsed.text[it.range()]).collect();
        own.map(|define| Self {
            name: tokens[tokens.index_at(define.name.range().start)],
            parameters: define.parameters.as_ref().map(names),
            body: define.body.map_or(&[], |body| tokens.within(body.range())),
            define,
        })
        .collect()
    }

    /// The whole directive.
    pub(crate) fn range(&self) -> Range<usize> {
        self.define.directive.range()
    }

    /// Writes it out in code, be that compiled or not, and in the other macros that `stay`.
    pub(crate) fn expansions(
        &self,
        parsed: &Parsed,
        tokens: &Tokens<'_>,
        stay: &dyn Fn(usize) -> bool,
    ) -> Vec<Edit> {
        let (name, inactive) = (self.name.text, parsed.inactive());
        let is_active = |at: usize| !inactive.iter().any(|it| it.contains(&tokens[at].start));
        let is_named = |at: usize| {
            tokens[at].directive.is_some() && matches!(tokens.text(at - 1), "define" | "undef")
        };
        let later = || {
            tokens
                .words(name)
                .filter(|&at| tokens[at].start > self.name.start)
        };
        let end = later().find(|&at| is_named(at) && is_active(at));
        let is_use = |&at: &usize| match tokens[at].directive {
            None => (self.name.start..end.map_or(usize::MAX, |it| tokens[it].start))
                .contains(&tokens[at].start),
            Some(hash) => {
                let hash_at = tokens.index_at(hash);
                let is_last = !later()
                    .any(|it| is_named(it) && is_active(it) && tokens.text(it - 1) == "define");
                tokens.text(hash_at + 1) == "define"
                    && tokens.text(hash_at + 2) != name
                    && is_last
                    && stay(hash)
            }
        };
        let edit = |at: usize| {
            let last = match self.parameters {
                Some(_) => tokens.call(at)?.1,
                None => at,
            };
            expansion(parsed, self.define, tokens.bytes(at..last + 1))
        };
        tokens.words(name).filter(is_use).filter_map(edit).collect()
    }
}

/// Replaces a use with the macro's body.
pub(crate) fn expansion(parsed: &Parsed, define: &Define, mut used: Range<usize>) -> Option<Edit> {
    let mut result = Text::default();
    for piece in syntax::expand(
        &parsed.sources,
        Span::new(parsed.file, used.clone()),
        [define],
    )? {
        result.push(match piece.span.filter(|span| span.file() == parsed.file) {
            Some(span) => parsed.text.slice(span.range()),
            None => piece.text.into(),
        });
    }
    let (before, after) = (&parsed.text[..used.start], &parsed.text[used.end..]);
    let gap = |left: &str, right: &str| {
        let merges = |sign| left.ends_with::<char>(sign) && right.starts_with(sign);
        if merges('+') || merges('-') { " " } else { "" }
    };
    used.end += usize::from(result.is_empty() && after.starts_with(' '));
    let (left, right) = (gap(before, &result), gap(&result, after));
    Some(Edit::replace(used, crate::text![left, result, right]))
}
