//! The names that can be used at a place, the nearest first.

use rustc_hash::FxHashSet;
use shadewright_glsl::syntax::{Token, WordKind};
use shadewright_glsl::{Meaning, Stage, vocabulary};

use super::{described, item};
use crate::glossary::{Entry, Glossary};
use crate::view::{View, referent_of};
use crate::{Completion, Kind};

/// GLSL's keywords that a grammar of an engine's own has no use for.
const ONLY_IN_GLSL: [&str; 5] = ["attribute", "centroid", "invariant", "layout", "precision"];
const DERIVATIVES: [&str; 3] = ["dFdx", "dFdy", "fwidth"];

impl View<'_> {
    /// At an offset in that function, whose name is empty outside any.
    pub(super) fn names(self, function: &str, offset: usize) -> Vec<Completion> {
        let (sources, stage) = (self.sources(), self.stage_in(function));
        let visible = self.analysis().scopes.visible(sources, self.file, offset);
        let (engines, own): (Vec<_>, Vec<_>) = visible
            .into_iter()
            .partition(|it| sources.is_hidden(it.span));
        let each = |it: &shadewright_glsl::Declaration| {
            Some(described(
                &it.name,
                self.describe(referent_of(it.meaning)?, &it.name),
            ))
        };
        let is_entry = |name: &str| self.shader.entry(name).is_some_and(|it| it.has("entry"));
        let own = own
            .into_iter()
            .rev()
            .filter(|it| !(matches!(it.meaning, Meaning::Function(_)) && is_entry(&it.name)));
        let mut all = Vec::from_iter(own.filter_map(each));
        all.extend(self.macros(offset, false));
        let variables = self.shader.kind.into_iter().flat_map(|it| it.variables());
        for it in variables.filter(|it| !function.is_empty() && [function, ""].contains(&it.entry))
        {
            let (kind, qualifier) = if it.is_const {
                (Kind::Constant, "const ")
            } else {
                (Kind::Global, "")
            };
            let heading = format!("{qualifier}{} {}", it.ty, it.name);
            all.push(item(it.name, kind, &heading, &self.shader.about(it.name)));
        }
        let is_shown = |name: &str| {
            let entry = self.shader.engine_entry(name);
            entry.is_some_and(|it| it.has("declared") && !it.has("entry"))
        };
        all.extend(
            engines
                .into_iter()
                .filter(|it| is_shown(&it.name))
                .filter_map(each),
        );
        all.extend(self.macros(offset, true));
        let entries = Glossary::of(self.engine()).entries.iter();
        let fitting = entries.filter(|it| it.fits(self.shader, stage, &["keyword", "type"]));
        let words = fitting.map(|it| it.name).chain(self.words_of_glsl(stage));
        all.extend(words.map(|it| described(it, self.describe_built_in(it))));
        all.extend(self.variables_of_glsl(stage));
        let mut seen = FxHashSet::default();
        all.retain(|it| seen.insert(it.label.clone()));
        all
    }

    /// The user's and the game's, or else those of the engine and GLSL.
    pub(super) fn macros(self, offset: usize, are_built_in: bool) -> Vec<Completion> {
        let (sources, given) = (self.sources(), &self.shader.recipe.options.defines);
        let each = self.tree().defines.iter().filter_map(|define| {
            let name = sources.text(define.name);
            let is_own = !sources.is_hidden(define.name) || given.iter().any(|it| it.0 == name);
            let is_later = define.name.file == self.file && define.name.end as usize >= offset;
            let is_shown = match are_built_in {
                true => !is_own && self.shader.entry(name).is_some_and(|it| !it.has("entry")),
                false => is_own && !is_later,
            };
            is_shown.then(|| described(name, self.describe_macro(define)))
        });
        each.collect()
    }

    fn words_of_glsl(self, stage: Stage) -> impl Iterator<Item = &'static str> {
        let (version, grammar) = (self.shader.version(), self.engine().grammar());
        let mut functions = vocabulary::functions(version);
        functions.retain(|it| {
            (stage == Stage::Fragment || !DERIVATIVES.contains(it))
                && (grammar.is_none() || !it.ends_with("Offset"))
        });
        let mut keywords = vocabulary::keywords(version);
        keywords.retain(|word| {
            grammar.is_none_or(|grammar| match WordKind::of(word) {
                Some(WordKind::Type) if word.contains("sampler") => grammar.is_keyword(word),
                Some(WordKind::Type) => !word.contains('x'),
                _ => !ONLY_IN_GLSL.contains(word),
            })
        });
        // A desktop's old versions take these through the engine's macros.
        keywords.extend(["lowp", "mediump", "highp"]);
        functions.into_iter().chain(keywords)
    }

    fn variables_of_glsl(self, stage: Stage) -> Vec<Completion> {
        if self.shader.kind.is_some() {
            return Vec::new();
        }
        let has_legacy = self.shader.reading.read[self.stage].has_legacy_builtins();
        let mut all = vocabulary::variables(stage, self.shader.version());
        all.retain(|it| has_legacy || !vocabulary::is_legacy(it.0));
        let each = |(name, ty): (&str, String)| {
            item(
                name,
                Kind::Global,
                &format!("{ty} {name}"),
                &self.shader.about(name),
            )
        };
        all.into_iter().map(each).collect()
    }

    /// What the engine looks for in a declaration that starts so.
    pub(super) fn customary_names(self, start: &[Token<'_>]) -> Vec<Completion> {
        let has = |word: &str| start.iter().any(|it| it.text == word);
        let fits = |it: &&Entry| {
            let is_of_kind = |kind: &shadewright_glsl::grammar::ShaderType| {
                kind.entries.iter().any(|own| own.0 == it.name)
            };
            let words = it
                .heading
                .split('*')
                .next()
                .unwrap_or_default()
                .split_whitespace();
            ["yours", "usual", "entry"].iter().any(|tag| it.has(tag))
                && it.fits(self.shader, self.tree().stage, &["yours", "usual", "entry"])
                && self.shader.kind.is_none_or(is_of_kind)
                && words.clone().all(|word| {
                    has(word)
                        || word != "uniform" && has("in") && words.clone().next() == Some(word)
                })
                && !has("(")
        };
        let own = &Glossary::of(self.engine()).entries;
        let has_entries = own.iter().any(|it| it.has("entry") && !it.has("old"));
        let main = Glossary::glsl().entries.iter().filter(|_| !has_entries);
        let each = |it: &Entry| {
            let kind = if it.has("entry") {
                Kind::Function
            } else {
                Kind::Global
            };
            item(it.name, kind, &it.headings(it.name).concat(), it.about)
        };
        own.iter().chain(main).filter(fits).map(each).collect()
    }
}
