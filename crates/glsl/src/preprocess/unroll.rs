//! Loops that a host writes out before any compiler reads them, as Three.js does.
//!
//! The host works on the text, so a comment or a macro in a heading leaves that loop as it is. Here
//! the body is read once for each round, which keeps every token at its own place.

use std::ops::Range;

use shadewright_source::Span;

use super::Preprocessor;
use super::reader::Reader;
use crate::lex::TokenKind;

const START: &str = "#pragma unroll_loop_start";
const END: &str = "#pragma unroll_loop_end";
const INDEX: &str = "UNROLLED_LOOP_INDEX";

/// The rounds of a body that is being read, from the current one.
pub(super) struct Rounds {
    body: Range<usize>,
    indices: Range<usize>,
    pub is_first: bool,
}

/// What is left of a text that is being matched.
struct Rest<'a>(&'a str);

impl Rest<'_> {
    /// Takes each word after any spaces.
    fn words(&mut self, words: &str) -> Option<()> {
        words.split(' ').try_for_each(|word| {
            self.0 = self.0.trim_start().strip_prefix(word)?;
            Some(())
        })
    }

    fn space(&self) -> Option<()> {
        self.0.starts_with(char::is_whitespace).then_some(())
    }

    fn bound(&mut self, names: &[(String, usize)]) -> Option<usize> {
        let (word, rest) = self.0.split_at(self.0.find(';')?);
        let word = word.trim();
        self.0 = rest;
        let named = names.iter().find(|it| it.0 == word).map(|it| it.1);
        named.or(word.parse().ok().filter(|_| !word.starts_with('+')))
    }
}

/// The loop that a text starts with, and the length of all that it replaces.
fn marked_loop(text: &str, names: &[(String, usize)]) -> Option<(Rounds, usize)> {
    let mut rest = Rest(text.strip_prefix(START)?);
    rest.space()?;
    rest.words("for ( int")?;
    rest.space()?;
    rest.words("i =")?;
    let first = rest.bound(names)?;
    rest.words("; i <")?;
    let indices = first..rest.bound(names)?;
    rest.words("; i ++ ) {")?;
    let start = text.len() - rest.0.len();
    rest.0.match_indices(END).find_map(|(at, _)| {
        let before = rest.0[..at].trim_end();
        let body = before.strip_suffix('}').filter(|it| !it.is_empty())?;
        let rounds = Rounds {
            body: start..start + body.len(),
            indices: indices.clone(),
            is_first: true,
        };
        (before.len() < at).then_some((rounds, start + at + END.len()))
    })
}

impl Preprocessor<'_, '_> {
    /// Starts on the loop that this `#pragma` marks, and returns whether there is one.
    pub(super) fn unroll(&mut self, pragma: Span) -> bool {
        let (file, at) = (pragma.file, pragma.start as usize);
        let whole = self.cx.sources[file].shared_text();
        let text = whole.get(at..self.reader.end).unwrap_or_default();
        let Some(names) = self.unrolling.filter(|_| text.starts_with(START)) else {
            return false;
        };
        let found = marked_loop(text, names);
        // A search that fails may have gone through all the rest.
        self.charge(found.as_ref().map_or(text.len() / 64, |_| 0), pragma);
        let Some((mut rounds, length)) = found else {
            return false;
        };
        rounds.body = at + rounds.body.start..at + rounds.body.end;
        let line = self.reader.line;
        self.reader.skip_to(at + length);
        let work = rounds.indices.len().saturating_mul(rounds.body.len());
        if rounds.indices.is_empty() {
            self.out.inactive.push(Span::new(file, at..at + length));
        } else if self.charge(work.min(crate::limits::SOURCE_BYTES), pragma) {
            let mut body = Reader::over(self.cx.sources, file, rounds.body.clone());
            (body.line, body.rounds) = (line, Some(rounds));
            self.includers
                .push(std::mem::replace(&mut self.reader, body));
        }
        true
    }

    /// Goes back to the start of a body that has more rounds, and returns whether it has.
    pub(super) fn next_round(&mut self) -> bool {
        let rounds = self.reader.rounds.as_mut();
        let Some(rounds) = rounds.filter(|it| it.indices.len() > 1 && !self.cx.halted) else {
            return false;
        };
        (rounds.indices.start, rounds.is_first) = (rounds.indices.start + 1, false);
        self.reader.position = rounds.body.start;
        true
    }

    /// What a word of a body becomes in this round, if that is something else.
    pub(super) fn in_round(&mut self, word: Span) -> Option<TokenKind> {
        let Rounds { body, indices, .. } = self.reader.rounds.as_ref()?;
        let (text, word) = (self.cx.sources[word.file].text(), word.range());
        let is_index = &text[word.clone()] == "i"
            && text[body.start..word.start].trim_end().ends_with('[')
            && text[word.end..body.end].trim_start().starts_with(']');
        let spelled = if is_index { INDEX } else { &text[word] };
        let new = (spelled.contains(INDEX))
            .then(|| spelled.replace(INDEX, &indices.start.to_string()))?;
        let symbol = self.cx.names.intern(&new);
        Some(
            match new.starts_with(|first: char| first.is_ascii_digit()) {
                true => TokenKind::Number(symbol),
                false => TokenKind::Word(symbol),
            },
        )
    }
}
