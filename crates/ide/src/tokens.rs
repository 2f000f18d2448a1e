//! What each word is, for colouring.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use shadewright_glsl::syntax;

use crate::glossary::Glossary;
use crate::view::{Name, View, Word};
use crate::{Document, Kind, Token};

impl Document<'_> {
    /// The names, in order. Of a shader in a string, all else too, since the colours of the file's
    /// own language see only a string there.
    pub fn tokens(&self) -> Vec<Token> {
        let is_string = self.is_scene || shadewright_source::Kind::of(&self.path).is_host();
        let mut all = BTreeMap::new();
        let mut add = |view: View<'_>, bytes: Range<usize>, (kind, is_built_in, is_declaration)| {
            for range in view.runs.parts(&self.path, bytes) {
                let token = Token {
                    range,
                    kind,
                    is_built_in,
                    is_declaration,
                };
                all.entry(token.range.start).or_insert(token);
            }
        };
        // What one stage compiles beats what another only guesses at.
        for is_sure in [true, false] {
            for view in self.views() {
                let mut known = FxHashMap::default();
                for word in view.words() {
                    let name = view.name(&word);
                    if matches!(name, Name::Likely(_) | Name::Unknown) == is_sure {
                        continue;
                    }
                    let sort = view.sort(&word, name, &mut known);
                    let is_plain = matches!(name, Name::Directive)
                        || syntax::WordKind::of(word.token.text).is_some();
                    if let Some(sort) = sort.filter(|_| is_string || !is_plain) {
                        add(view, word.token.range(), sort);
                    }
                }
            }
        }
        for view in self.views().filter(|_| is_string) {
            for token in view.tokens() {
                let kind = match token.kind {
                    syntax::Kind::Comment => Kind::Comment,
                    syntax::Kind::Number => Kind::Number,
                    syntax::Kind::Quoted => Kind::Text,
                    syntax::Kind::Punct if token.directive == Some(token.start) => Kind::Directive,
                    syntax::Kind::Punct => Kind::Operator,
                    syntax::Kind::Word => Kind::Global,
                    _ => continue,
                };
                let mut start = token.start;
                for line in token.text.split(['\r', '\n']) {
                    if !line.is_empty() {
                        add(view, start..start + line.len(), (kind, false, false));
                    }
                    start += line.len() + 1;
                }
            }
        }
        // Two materials may cut one string differently.
        let mut end = 0;
        let apart = all.into_values().filter(|it: &Token| {
            let is_apart = it.range.start >= end && !it.range.is_empty();
            end = if is_apart { it.range.end } else { end };
            is_apart
        });
        apart.collect()
    }
}

impl<'a> View<'a> {
    /// A word's kind, whether it is built in, and whether it is declared there.
    fn sort(
        self,
        word: &Word<'a>,
        name: Name<'_>,
        known: &mut FxHashMap<&'a str, Option<Kind>>,
    ) -> Option<(Kind, bool, bool)> {
        let text = word.token.text;
        let mut built_in = || {
            *known
                .entry(text)
                .or_insert_with(|| self.built_in_kind(text))
        };
        let of = |referent, declares| {
            let kind = self.kind(referent);
            (
                kind,
                kind != Kind::Field && self.own_declaration(referent).is_none(),
                declares,
            )
        };
        Some(match name {
            Name::Mentioned(it) => of(it.referent, it.declares),
            Name::Likely(referent) => of(referent, false),
            Name::Macro(it) if self.sources().is_hidden(it.name) => {
                (built_in().unwrap_or(Kind::Macro), true, false)
            }
            Name::Macro(_) => (Kind::Macro, false, word.before == "define"),
            Name::MacroParameter(at) => (Kind::Parameter, false, at == word.token.start),
            Name::Directive => (Kind::Directive, false, false),
            Name::Unknown if word.directive.starts_with("if") || word.directive == "elif" => {
                (Kind::Macro, false, false)
            }
            Name::Unknown if !word.is_code() || word.before == "." => return None,
            Name::Unknown => {
                let glossary = Glossary::of(self.engine());
                let is_listed = ["kind", "mode", "hint"]
                    .iter()
                    .any(|it| glossary.in_place(it, text).is_some());
                let kind = is_listed.then_some(Kind::Hint).or_else(built_in)?;
                (kind, !matches!(kind, Kind::Keyword | Kind::Type), false)
            }
        })
    }
}
