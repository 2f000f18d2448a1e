//! The call that is being written.

use std::ops::Range;

use shadewright_glsl::syntax::{Token, WordKind};
use shadewright_glsl::{Meaning, Referent};

use crate::describe::paragraphs;
use crate::glossary::Glossary;
use crate::view::View;
use crate::{Document, Signature, Signatures, hover};

/// The words before each bracket that is open after some tokens, innermost first, with how many
/// commas follow it.
pub(crate) fn open_calls<'a>(tokens: &[Token<'a>]) -> Vec<(Token<'a>, usize)> {
    let line = tokens.last().and_then(|it| it.directive);
    let (mut all, mut depth, mut commas) = (Vec::new(), 0_usize, 0);
    for (at, token) in tokens.iter().enumerate().rev() {
        match token.text {
            ";" | "{" | "}" => break,
            _ if token.directive != line => break,
            ")" | "]" => depth += 1,
            "(" | "[" if depth > 0 => depth -= 1,
            "(" | "[" => {
                let name = tokens[..at]
                    .last()
                    .filter(|it| it.is_word() && token.text == "(");
                all.extend(name.map(|&it| (it, commas)));
                commas = 0;
            }
            "," if depth == 0 => commas += 1,
            _ => {}
        }
    }
    all
}

fn signature(label: String, about: &str) -> Option<Signature> {
    let (open, close) = (label.find('(')?, label.rfind(')')?);
    let mut start = open + 1;
    let parameters = label.get(start..close)?.split(',').filter_map(|text| {
        let own = start + text.len() - text.trim_start().len();
        start += text.len() + 1;
        Some(own..own + text.trim().len()).filter(|it: &Range<usize>| !it.is_empty())
    });
    Some(Signature {
        parameters: parameters.collect(),
        about: paragraphs(&[about, hover::sizes(&label)]),
        label,
    })
}

/// The usual ways to make a vector or a matrix.
fn constructors(name: &str) -> Vec<String> {
    let size = name
        .chars()
        .last()
        .and_then(|it| it.to_digit(10))
        .unwrap_or(1) as usize;
    let start = name.trim_end_matches(char::is_numeric);
    let scalars = [
        ("vec", "float"),
        ("ivec", "int"),
        ("uvec", "uint"),
        ("bvec", "bool"),
    ];
    let lists = match scalars.into_iter().find(|it| it.0 == start) {
        Some((_, scalar)) => {
            let last = |from: usize| {
                ["x", "y", "z", "w"][from..size]
                    .iter()
                    .map(move |it| format!("{scalar} {it}"))
            };
            let mut lists = vec![Vec::from_iter(last(0))];
            for first in (2..size).rev() {
                let own = format!("{start}{first} {}", &"xyzw"[..first]);
                lists.push([own].into_iter().chain(last(first)).collect());
            }
            lists.push(vec![format!("{scalar} all")]);
            lists
        }
        None if start == "mat" => vec![
            (0..size)
                .map(|it| format!("vec{size} column{it}"))
                .collect(),
            vec!["float diagonal".into()],
        ],
        None => vec![vec!["value".into()]],
    };
    lists
        .iter()
        .map(|it| format!("{name}({})", it.join(", ")))
        .collect()
}

impl View<'_> {
    /// With the index of the one that the compiler chose.
    fn signatures(self, name: Token<'_>) -> (Vec<Signature>, Option<usize>) {
        let (text, sources) = (name.text, self.sources());
        let mention = self.mention(&name);
        if mention.is_some_and(|it| it.declares) {
            return (Vec::new(), None);
        }
        let define = self.macro_named(text, name.start);
        if let Some(define) =
            define.filter(|it| !sources.is_hidden(it.name) && it.parameters.is_some())
        {
            let names = define
                .parameters
                .iter()
                .flatten()
                .map(|&it| sources.text(it));
            let label = format!("{text}({})", Vec::from_iter(names).join(", "));
            let own = signature(label, &self.describe_macro(define).about);
            return (
                Vec::from_iter(own.filter(|_| define.name.start as usize != name.start)),
                None,
            );
        }
        let (mut all, mut chosen) = (Vec::new(), None);
        let mut built_in = self.describe_built_in(text);
        let visible = self
            .analysis()
            .scopes
            .visible(sources, self.file, name.start);
        for declared in visible.into_iter().filter(|it| it.name == text) {
            match declared.meaning {
                Meaning::Function(_)
                    if sources.is_hidden(declared.span) && !built_in.headings.is_empty() => {}
                Meaning::Function(id) => {
                    let referent = Referent::Function(id);
                    chosen = chosen.or(mention
                        .filter(|it| it.referent == referent)
                        .map(|_| all.len()));
                    all.extend(signature(
                        self.function_heading(id),
                        &self.describe(referent, text).about,
                    ));
                }
                Meaning::Struct(ty) => {
                    let fields = self.struct_of(ty).into_iter().flat_map(|it| &it.fields);
                    let fields = Vec::from_iter(fields.map(|it| self.typed(it.ty, &it.name)));
                    all.extend(signature(format!("{text}({})", fields.join(", ")), ""));
                }
                _ => {}
            }
        }
        if WordKind::of(text) == Some(WordKind::Type) {
            built_in.headings = constructors(text);
        } else if let Some(hint) = Glossary::of(self.engine()).in_place("hint", text) {
            (built_in.headings, built_in.about) = (hint.headings(text), hint.about.into());
        } else if self.shader.entry(text).is_some_and(|it| it.has("entry")) {
            built_in.headings.clear();
        }
        let others = built_in.headings.into_iter();
        all.extend(others.filter_map(|it| signature(it, &built_in.about)));
        (all, chosen)
    }
}

impl Document<'_> {
    /// The ways to make the innermost call that is open at an offset.
    pub fn signature(&self, at: usize) -> Option<Signatures> {
        let (view, offset) = self.cursor(at)?;
        let calls = open_calls(&view.code_before(offset));
        calls.into_iter().find_map(|(name, parameter)| {
            let (all, chosen) = view.signatures(name);
            let has_room = |it: &Signature| it.parameters.len() > parameter;
            let chosen = chosen.filter(|&it| all.get(it).is_some_and(has_room));
            let active = chosen.or(all.iter().position(has_room)).unwrap_or(0);
            (!all.is_empty()).then_some(Signatures {
                all,
                active,
                parameter,
            })
        })
    }
}
