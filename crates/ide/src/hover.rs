//! What a word is, and where it was declared.

use shadewright_glsl::Referent;
use shadewright_source::Span;

use crate::describe::{Description, paragraphs};
use crate::glossary::Glossary;
use crate::view::{Name, View, Word};
use crate::{Document, Hover, Kind, Location, complete};

const MOST_HEADINGS: usize = 4;

/// What the letters in the types of some headings stand for.
pub(crate) fn sizes(headings: &str) -> &'static str {
    match (
        headings.contains("vecN") || headings.contains("matN"),
        headings.contains("CxR"),
    ) {
        (_, true) => "`C` and `R` are sizes from 2 to 4.",
        (true, _) => {
            "`N` is a size, the same throughout. Where that makes sense, a `vecN` can be a single number."
        }
        _ => "",
    }
}

impl Document<'_> {
    /// The type of the word at an offset, with its author's comment or what it means.
    pub fn hover(&self, at: usize) -> Option<Hover> {
        let Some((view, word)) = self.word_at(at) else {
            return self.scene_hover(at);
        };
        let Description {
            mut headings,
            about,
            ..
        } = view.describe_word(&word);
        headings.truncate(MOST_HEADINGS);
        let code = headings.join("\n");
        (!code.is_empty() || !about.is_empty()).then_some(Hover {
            range: self.range(view, word.token.range())?,
            about: paragraphs(&[&about, sizes(&code)]),
            code,
        })
    }

    /// Where the name at an offset is declared, or the file that a path names. From a declaration
    /// itself: the other stage's, and the lines of the game that set it.
    pub fn definition(&self, at: usize) -> Vec<Location> {
        let Some((view, offset)) = self.cursor(at) else {
            return self.scene_definition(at);
        };
        if let Some(file) = view.included_at(offset) {
            return vec![file];
        }
        let Some(word) = view.word_at(offset) else {
            return Vec::new();
        };
        let declaration = match view.name(&word) {
            Name::Mentioned(it) if it.declares && view.is_shared(it.referent) => {
                let own = view.runs.exact(word.token.range());
                let others = self.outer_references(at).into_iter();
                let others = Vec::from_iter(others.filter(|it| Some(it) != own.as_ref()));
                return if others.is_empty() {
                    Vec::from_iter(own)
                } else {
                    others
                };
            }
            Name::Mentioned(it) => view.own_declaration(it.referent),
            Name::Likely(referent) => view.own_declaration(referent),
            Name::Macro(define) => Some(define.name).filter(|&it| !view.sources().is_hidden(it)),
            Name::MacroParameter(at) => Some(Span::new(view.file, at..at + word.token.text.len())),
            Name::Directive | Name::Unknown => None,
        };
        Vec::from_iter(declaration.and_then(|it| view.locate(it)))
    }
}

impl View<'_> {
    /// Whether another stage or the game knows it by its name.
    pub(crate) fn is_shared(self, referent: Referent) -> bool {
        matches!(self.kind(referent), Kind::Uniform | Kind::Varying)
    }

    /// The start of the file that an `#include` at that offset brings in.
    fn included_at(self, offset: usize) -> Option<Location> {
        let is_here =
            |it: Span| it.file == self.file && (it.start..=it.end).contains(&(offset as u32));
        let mut files = self.sources().files();
        let (id, _) = files.find(|it| it.1.inclusion().is_some_and(is_here))?;
        self.shader.runs.get(&id)?.near(0..0)
    }

    pub(crate) fn describe_word(self, word: &Word<'_>) -> Description {
        let text = word.token.text;
        let said = |kind, heading: Option<String>, about: &str| Description {
            kind,
            headings: Vec::from_iter(heading),
            about: about.into(),
        };
        let name = self.name(word);
        let place = match name {
            Name::Unknown if word.directive == "include" => Some("chunk"),
            Name::Unknown | Name::Likely(_) if self.shader.kind.is_some() => {
                complete::heading_place(&self.code_before(word.token.start))
            }
            _ => None,
        };
        if let Some(place) = place {
            let place = if place == "stencil" { "mode" } else { place };
            let entry = Glossary::of(self.engine()).in_place(place, text);
            let heading = entry.and_then(|it| it.headings(text).pop());
            return said(Kind::Hint, heading, entry.map_or("", |it| it.about));
        }
        match name {
            Name::Mentioned(it) => match it.referent {
                Referent::Swizzle(ty) => said(Kind::Field, Some(self.typed(ty, text)), ""),
                referent => self.describe(referent, text),
            },
            Name::Likely(referent) => self.describe(referent, text),
            Name::Macro(define) => self.describe_macro(define),
            Name::MacroParameter(_) => said(Kind::Parameter, None, "A parameter of this macro."),
            Name::Directive => {
                let entry = Glossary::glsl().in_place("directive", text);
                said(Kind::Directive, None, entry.map_or("", |it| it.about))
            }
            Name::Unknown if word.before == "." => said(Kind::Field, None, ""),
            Name::Unknown => self.describe_built_in(text),
        }
    }
}
