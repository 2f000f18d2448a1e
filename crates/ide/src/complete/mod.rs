//! What could be written at a place.

mod directives;
mod names;

use shadewright_glsl::grammar::Hint;
use shadewright_glsl::syntax::{self, Token, WordKind};
use shadewright_glsl::tree::{ExprKind, Type, TypeId};
use shadewright_glsl::vocabulary::COMPONENT_NAMES;
use shadewright_glsl::{Meaning, Referent};
use shadewright_source::Span;

pub(crate) use self::directives::paths;
use crate::describe::Description;
use crate::glossary::Glossary;
use crate::view::{View, open_function};
use crate::{Completion, Completions, Document, Kind};

pub(crate) fn item(label: &str, kind: Kind, detail: &str, about: &str) -> Completion {
    Completion {
        label: label.into(),
        kind,
        detail: detail.into(),
        about: about.into(),
    }
}

fn described(label: &str, it: Description) -> Completion {
    Completion {
        label: label.into(),
        kind: it.kind,
        detail: it.headings.into_iter().next().unwrap_or_default(),
        about: it.about,
    }
}

/// The tokens of the statement that some end in.
fn statement<'a, 'b>(tokens: &'a [Token<'b>]) -> &'a [Token<'b>] {
    let is_end = |it: &Token<'_>| matches!(it.text, ";" | "{" | "}") || it.directive.is_some();
    &tokens[tokens.iter().rposition(is_end).map_or(0, |it| it + 1)..]
}

/// Whether a `kind`, a `mode`, a `stencil` mode or a `hint` comes after some tokens, in a grammar
/// that has such.
pub(crate) fn heading_place(tokens: &[Token<'_>]) -> Option<&'static str> {
    let own = statement(tokens);
    let count = |text| own.iter().filter(|it| it.text == text).count();
    match own.first()?.text {
        "shader_type" => Some("kind"),
        "render_mode" => Some("mode"),
        "stencil_mode" => Some("stencil"),
        _ => {
            (count("uniform") > 0 && count(":") > 0 && count("=") == 0 && count("(") == count(")"))
                .then_some("hint")
        }
    }
}

impl Document<'_> {
    /// What could stand in place of what is typed of the word at an offset.
    pub fn complete(&self, at: usize) -> Completions {
        let at = self.clamped(at);
        let Some((view, offset)) = self.cursor(at) else {
            return self.scene_completions(at);
        };
        let (mut before, mut touched) = (Vec::new(), None);
        for token in view.tokens().take_while(|it| it.start < offset) {
            before.extend((!token.is_trivia()).then_some(token));
            touched = Some(token);
        }
        let word = before.pop_if(|it| it.is_word() && it.end() >= offset);
        let mut replace = word.map_or(offset, |it| it.start)..offset;
        let is_closed = |it: Token<'_>| {
            it.end() == offset && it.text.starts_with("/*") && it.text.ends_with("*/")
        };
        let line = touched
            .and_then(|it| it.directive)
            .map(|hash| &before[before.partition_point(|it| it.start < hash)..]);
        // To the lexer, the `res://` of a path whose quotes are not closed starts a comment.
        let is_path = line.is_some_and(|it| it.get(1).is_some_and(|it| it.text == "include"));
        let items = match touched {
            Some(it) if it.kind == syntax::Kind::Comment && !is_closed(it) && !is_path => {
                Some(Vec::new())
            }
            _ => line.and_then(|line| directives::complete(self, view, line, offset, &mut replace)),
        };
        let items = items.unwrap_or_else(|| match touched {
            Some(it) if it.is_number() => Vec::new(),
            _ => view.in_code(&before, replace.start),
        });
        let replace = view.runs.exact(replace).filter(|it| *it.path == *self.path);
        Completions {
            replace: replace.map_or(at..at, |it| it.range),
            items,
        }
    }
}

impl View<'_> {
    fn in_code(self, before: &[Token<'_>], offset: usize) -> Vec<Completion> {
        if let [.., base, dot] = before
            && dot.text == "."
        {
            return self
                .type_ending(base)
                .map_or(Vec::new(), |ty| self.members(ty));
        }
        if let Some(place) = self.shader.kind.and_then(|_| heading_place(before)) {
            return self.heading_words(place, statement(before));
        }
        let (own, function) = (statement(before), open_function(before));
        let is_type = |it: &Token<'_>| {
            WordKind::of(it.text) == Some(WordKind::Type)
                || self.shader.entry(it.text).is_some_and(|it| it.has("type"))
        };
        // A type at the end of a line is more likely the start of something unfinished.
        let is_beside = |it: &&Token<'_>| {
            let between = self.source().text().get(it.end()..offset);
            between.is_some_and(|it| !it.contains(['\n', '\r']))
        };
        match own.last().filter(is_beside).is_some_and(is_type) {
            true if function.is_empty() => self.customary_names(own),
            true => Vec::new(),
            false => self.names(function, offset),
        }
    }

    /// The type of the value that a token ends.
    fn type_ending(self, last: &Token<'_>) -> Option<TypeId> {
        let (tree, sources) = (self.tree(), self.sources());
        let ends = |it: Span| it.file == self.file && it.end as usize == last.end();
        let all = tree.expressions.iter().map(|it| it.1);
        let all = all.filter(|it| ends(it.span) || ends(sources.outermost(it.span)));
        let found = all
            .filter(|it| !matches!(it.kind, ExprKind::Convert(_)))
            .last();
        found.map(|it| it.ty).or_else(|| {
            // The compiler passed over it, as it does after a mistake or in a macro.
            let visible = self
                .analysis()
                .scopes
                .visible(sources, self.file, last.start);
            match visible.into_iter().find(|it| it.name == last.text)?.meaning {
                Meaning::Variable(id) => Some(tree[id].ty),
                _ => None,
            }
        })
    }

    fn members(self, ty: TypeId) -> Vec<Completion> {
        let shape = match self.tree()[ty] {
            Type::Struct(id) => {
                let fields = self.tree()[id].fields.iter().enumerate();
                let each = |(at, name): (usize, &str)| {
                    described(name, self.describe(Referent::Field(ty, at), name))
                };
                return fields.map(|(at, it)| each((at, &it.name))).collect();
            }
            Type::Array { .. } if self.shader.version().is_none_or(|it| it.number() >= 120) => {
                return vec![item(
                    "length",
                    Kind::Function,
                    "int length()",
                    "How many elements it has.",
                )];
            }
            Type::Numeric(shape) if !shape.is_matrix() && !shape.is_scalar() => shape,
            _ => return Vec::new(),
        };
        let size = usize::from(shape.rows);
        let mut all = Vec::new();
        for letters in COMPONENT_NAMES {
            let single = (0..size).map(|at| &letters[at..=at]);
            let leading = (2..=size).map(|end| &letters[..end]);
            for name in single
                .chain(leading)
                .chain((size == 4).then(|| &letters[2..]))
            {
                let own = shadewright_glsl::tree::Shape::vector(shape.scalar, name.len() as u8);
                all.push(item(name, Kind::Field, &own.to_string(), ""));
            }
        }
        all
    }

    fn heading_words(self, place: &str, statement: &[Token<'_>]) -> Vec<Completion> {
        let Some((grammar, kind)) = self.engine().grammar().zip(self.shader.kind) else {
            return Vec::new();
        };
        let has = |word: &str| statement.iter().any(|it| it.text == word);
        let has_start = |start: &str| {
            statement
                .iter()
                .any(|it| it.text.contains(start) && it.is_word())
        };
        let suits = |hint: Hint| match hint {
            Hint::Range => has("float") || has("int"),
            Hint::Choices => has("int"),
            Hint::Colour => has("vec3") || has("vec4") || has_start("sampler"),
            Hint::Unconverted => has("vec3") || has("vec4"),
            Hint::InstanceIndex => has("instance"),
            _ => has_start("sampler"),
        };
        let lists = match place {
            "kind" => grammar.shader_types.iter().map(|it| it.name).collect(),
            "mode" => kind.render_modes.to_vec(),
            "stencil" => kind.stencil_modes.to_vec(),
            _ => (grammar.hints.iter().filter(|it| suits(it.1)))
                .map(|it| it.0[grammar.hint_column])
                .collect(),
        };
        // A list's words are alternatives.
        let open = lists
            .into_iter()
            .filter(|list| !list.split_whitespace().any(has));
        let place = if place == "stencil" { "mode" } else { place };
        let each = |name| {
            let entry = Glossary::of(self.engine()).in_place(place, name);
            item(name, Kind::Hint, "", entry.map_or("", |it| it.about))
        };
        open.flat_map(str::split_whitespace).map(each).collect()
    }
}
