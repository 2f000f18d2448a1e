//! What the user's `#if`s hide from a repair, whose trees show only the branches that were taken.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use shadewright_engines::Compiled;
use shadewright_glsl::Shader;
use shadewright_rewrite::{Token, Tokens};
use shadewright_source::{FileId, SourceFile};

pub(super) fn is_same_text(a: &SourceFile, b: &SourceFile) -> bool {
    (a.name(), a.code_range(), a.text().len()) == (b.name(), b.code_range(), b.text().len())
}

/// Whether one of some ranges, which are in order, holds an offset.
pub(super) fn covers(ranges: &[Range<usize>], at: usize) -> bool {
    let next = ranges.partition_point(|range| range.end <= at);
    ranges.get(next).is_some_and(|range| range.contains(&at))
}

/// Each stage, with each of the user's texts that it reads.
pub(super) fn readers(compiled: &Compiled) -> Vec<(&Shader, FileId)> {
    let mut all = Vec::new();
    for stage in [&compiled.fragment, &compiled.vertex] {
        let spans = stage.variables.iter().map(|it| it.1.span);
        let spans = spans.chain(stage.functions.iter().map(|it| it.1.span));
        let spans = spans.chain(stage.statements.iter().map(|it| it.1.span));
        let spans = spans.chain(stage.defines.iter().map(|it| it.name));
        let spans = spans.chain(stage.inactive.iter().copied());
        let own = spans.filter(|&span| !compiled.sources.is_hidden(span));
        all.extend(
            BTreeSet::from_iter(own.map(|span| span.file()))
                .into_iter()
                .map(|id| (stage, id)),
        );
    }
    all
}

/// A `#define`, or a word after a type, be it compiled or not.
struct Definition<'a> {
    name: &'a str,
    /// What decides the type of its uses.
    kind: Vec<&'a str>,
    /// What decides their value too.
    whole: Vec<&'a str>,
    is_macro: bool,
    is_compiled: bool,
    is_conditional: bool,
}

/// The names that mean something else, or are used, in a build that was not compiled.
#[derive(Default)]
pub(super) struct Branches<'a> {
    /// Those that it uses, or that its macros do.
    pub unseen: HashSet<&'a str>,
    /// Those that may have another type.
    pub retyped: HashSet<&'a str>,
    /// Those that may have another type, length or constant value.
    pub changed: HashSet<&'a str>,
    /// Those that a stage finds in more than one of the user's texts.
    pub spread: HashSet<&'a str>,
}

impl<'a> Branches<'a> {
    pub fn of(compiled: &'a Compiled, readers: &[(&Shader, FileId)]) -> Self {
        let (mut this, mut definitions, sources) = (Self::default(), Vec::new(), &compiled.sources);
        let (mut homes, mut undefined) = (HashMap::new(), Vec::new());
        for &(stage, id) in readers {
            let (file, tokens) = (
                &sources[id],
                Tokens::of_part(sources[id].text(), sources[id].code_range()),
            );
            let twins = readers
                .iter()
                .filter(|it| is_same_text(&sources[it.1], file));
            let inactive = |&(stage, id): &(&Shader, FileId)| {
                Vec::from_iter(
                    stage
                        .inactive
                        .iter()
                        .filter(|it| it.file() == id)
                        .map(|it| it.range()),
                )
            };
            let inactive: Vec<_> = twins.map(inactive).collect();
            let mut depth = 0_usize;
            for (at, token) in tokens.iter().enumerate().filter(|it| it.1.is_word()) {
                let is_compiled = inactive.iter().any(|own| !covers(own, token.start));
                match (tokens.before(at), token.text) {
                    ("#", "if" | "ifdef" | "ifndef") => depth += 1,
                    ("#", "endif") => depth = depth.saturating_sub(1),
                    ("undef", name) => undefined.push(name),
                    _ => {}
                }
                this.unseen.extend((!is_compiled).then_some(token.text));
                let home = *homes.entry((stage.stage, token.text)).or_insert(id);
                this.spread.extend((home != id).then_some(token.text));
                definitions.extend(Definition::at(&tokens, at, is_compiled, depth > 0));
            }
        }
        let macros = definitions.iter().filter(|it| it.is_macro);
        let bodies = macros.flat_map(|it| it.whole.iter().map(|&word| (it.name, word)));
        this.unseen = closure(this.unseen, bodies);
        this.retyped = differing(&definitions, &undefined, |it| &it.kind);
        this.changed = differing(&definitions, &undefined, |it| &it.whole);
        this
    }
}

/// Some names, and all that they lead to.
fn closure<'a>(
    mut all: HashSet<&'a str>,
    links: impl Iterator<Item = (&'a str, &'a str)>,
) -> HashSet<&'a str> {
    let mut next = HashMap::<_, Vec<_>>::new();
    links
        .take_while(|_| !all.is_empty())
        .for_each(|(from, to)| next.entry(from).or_default().push(to));
    let mut waiting = Vec::from_iter(all.iter().copied());
    while let Some(name) = waiting.pop() {
        waiting.extend(
            next.remove(name)
                .into_iter()
                .flatten()
                .filter(|it| all.insert(it)),
        );
    }
    all
}

/// The names for which another branch has an `aspect` unlike this one's, and those made from them.
fn differing<'a>(
    all: &[Definition<'a>],
    undefined: &[&'a str],
    aspect: impl for<'b> Fn(&'b Definition<'a>) -> &'b Vec<&'a str>,
) -> HashSet<&'a str> {
    let mut compiled = HashMap::<_, Vec<_>>::new();
    for own in all.iter().filter(|it| it.is_compiled) {
        compiled.entry(own.name).or_default().push(own);
    }
    let differs = |other: &&Definition<'a>| {
        let rivals = compiled.get(other.name).into_iter().flatten();
        let mut rivals = rivals
            .filter(|it| it.is_conditional || it.is_macro || other.is_macro)
            .peekable();
        rivals.peek().is_some() && rivals.all(|it| aspect(it) != aspect(other))
    };
    let others = all.iter().filter(|it| !it.is_compiled).filter(differs);
    let first = others.map(|it| it.name).chain(undefined.iter().copied());
    closure(
        first.collect(),
        all.iter()
            .flat_map(|it| aspect(it).iter().map(|&word| (word, it.name))),
    )
}

impl<'a> Definition<'a> {
    fn at(tokens: &Tokens<'a>, at: usize, is_compiled: bool, is_conditional: bool) -> Option<Self> {
        let (before, own) = (tokens.get(at.checked_sub(1)?)?, tokens[at]);
        let is_macro = own.directive.is_some() && before.text == "define";
        let is_declared = before.is_word()
            && (before.directive, own.directive) == (None, None)
            && !matches!(before.text, "return" | "else" | "case" | "do")
            && matches!(tokens.text(at + 1), ";" | "=" | "," | "[" | "(" | ")");
        (is_macro || is_declared).then_some(())?;
        let is_const = tokens[at.saturating_sub(3)..at]
            .iter()
            .any(|it| it.text == "const");
        let is_part = |it: &&Token<'a>| match it.text {
            _ if is_macro => it.directive == own.directive,
            "=" => is_const,
            "," | ")" => is_const || tokens.text(at + 1) == "(",
            text => !matches!(text, ";" | "{"),
        };
        let rest = tokens[at + 1..].iter().take_while(is_part);
        let whole: Vec<_> = [before].into_iter().chain(rest).collect();
        let class = |it: &&Token<'a>| match it.text {
            text if !it.is_number() => text,
            text if text.contains(['.', 'e', 'E']) && !text.contains(['x', 'X']) => "0.0",
            text if text.ends_with(['u', 'U']) => "0u",
            _ => "0",
        };
        let kind = whole
            .iter()
            .take_while(|it| is_macro || !matches!(it.text, "=" | "["));
        Some(Self {
            name: own.text,
            kind: kind.map(class).filter(|&it| it != "-").collect(),
            whole: whole.iter().map(|it| it.text).collect(),
            is_macro,
            is_compiled,
            is_conditional,
        })
    }
}

/// The bytes of each branch of a text's `#if`s, but for those that only pick a stage.
pub(super) fn arms(tokens: &Tokens<'_>) -> Vec<Range<usize>> {
    let picks_stage = |it: &Token<'_>| {
        !it.is_number()
            && (!it.is_word() || matches!(it.text, "defined" | "PIXEL" | "VERTEX" | "FRAGMENT"))
    };
    let mut all = tokens.conditionals();
    all.retain(|it| !it.0.iter().flat_map(|line| &line.rest).all(picks_stage));
    let pairs = all.iter().flat_map(|it| it.0.windows(2));
    pairs
        .map(|pair| pair[0].range.end..pair[1].range.start)
        .collect()
}
