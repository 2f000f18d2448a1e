//! One stage's share of a text in Godot's grammar, which holds them all.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shadewright_source::Span;

use crate::Stage;
use crate::context::Context;
use crate::lex::{Keyword, Punct, Symbol, Token};
use crate::tree::Type;

/// The tokens that one stage compiles.
pub(super) struct StageTokens {
    pub tokens: Vec<Token>,
    pub left_out: Vec<Span>,
    /// The name in the definition of `light()`, which no stage runs, unless it is empty.
    pub light: Option<Span>,
}

/// A function that the user defines.
struct Definition {
    name: Symbol,
    /// Where its name is.
    at: usize,
    tokens: Range<usize>,
    is_closed: bool,
}

/// The fragment stage keeps every helper, so that each is checked. The vertex stage keeps those
/// that it calls, since the others may use derivatives or `discard`.
pub(super) fn share(cx: &Context<'_>, tokens: &[Token]) -> StageTokens {
    let definitions = definitions(cx, tokens);
    let is_entry = |definition: &Definition, name: &str| {
        let result = tokens[definition.tokens.start].word();
        let keyword = result.and_then(|word| cx.names.word(word)?.keyword);
        &cx.names[definition.name] == name
            && keyword == Some(Keyword::Type(Type::Void))
            && tokens[definition.at + 2].is(Punct::CloseParen)
    };
    let is_light = |definition: &Definition| definition.is_closed && is_entry(definition, "light");
    let kept = match cx.stage {
        Stage::Vertex => called(tokens, &definitions),
        Stage::Fragment => definitions
            .iter()
            .map(|definition| !is_light(definition) && !is_entry(definition, "vertex"))
            .collect(),
    };
    let has_code =
        |definition: &Definition| !tokens[definition.tokens.end - 2].is(Punct::OpenBrace);
    let light = definitions
        .iter()
        .find(|one| is_light(one) && has_code(one));
    let mut share = StageTokens {
        tokens: Vec::with_capacity(tokens.len()),
        left_out: Vec::new(),
        light: light.map(|light| tokens[light.at].span),
    };
    let mut next = 0;
    for (definition, _) in definitions.iter().zip(kept).filter(|(_, kept)| !kept) {
        let Range { start, end } = definition.tokens;
        share.tokens.extend(&tokens[next..start]);
        let span = cx.sources.join(tokens[start].span, tokens[end - 1].span);
        share.left_out.push(span);
        next = end;
    }
    share.tokens.extend(&tokens[next..]);
    share
}

/// Whether each is named by the text outside them all, directly or through others.
fn called(tokens: &[Token], definitions: &[Definition]) -> Vec<bool> {
    let mut uncalled: FxHashMap<Symbol, Vec<usize>> = FxHashMap::default();
    let (mut waiting, mut next) = (Vec::new(), 0);
    for (index, definition) in definitions.iter().enumerate() {
        uncalled.entry(definition.name).or_default().push(index);
        waiting.push(next..definition.tokens.start);
        next = definition.tokens.end;
    }
    waiting.push(next..tokens.len());
    let mut called = vec![false; definitions.len()];
    while let Some(range) = waiting.pop() {
        for word in tokens[range].iter().filter_map(|token| token.word()) {
            for index in uncalled.remove(&word).unwrap_or_default() {
                called[index] = true;
                waiting.push(definitions[index].tokens.clone());
            }
        }
    }
    called
}

/// Finds each `TYPE NAME(...) {...}`. What is malformed is left for the parser to report.
fn definitions(cx: &Context<'_>, tokens: &[Token]) -> Vec<Definition> {
    let mut found = Vec::new();
    // The first token of the declaration at hand, and its last `(` outside other brackets.
    let (mut first, mut parameters) = (0, None);
    let (mut at, mut depth) = (0, 0_usize);
    while let Some(token) = tokens.get(at) {
        let mut next = at + 1;
        if token.is(Punct::OpenParen) {
            parameters = if depth == 0 { Some(at) } else { parameters };
            depth += 1;
        } else if token.is(Punct::CloseParen) {
            depth = depth.saturating_sub(1);
        } else if token.is(Punct::OpenBrace) {
            let is_closed;
            (next, is_closed) = after_block(tokens, at);
            if let Some(open) = parameters.filter(|&open| open >= first + 2)
                && tokens[at - 1].is(Punct::CloseParen)
                && let Some(name) = tokens[open - 1].word()
                && !cx.is_engine_code(tokens[open - 1].span)
            {
                found.push(Definition {
                    name,
                    at: open - 1,
                    tokens: first + type_start(cx, &tokens[first..open - 1])..next,
                    is_closed,
                });
            }
        }
        if token.is(Punct::OpenBrace) || token.is(Punct::Semicolon) || token.is_end() {
            (first, parameters, depth) = (next, None, 0);
        }
        at = next;
    }
    found
}

/// Where the type that ends some tokens starts. A statement that lacks its `;` may come before it.
fn type_start(cx: &Context<'_>, tokens: &[Token]) -> usize {
    let mut end = tokens.len();
    if tokens[end - 1].is(Punct::CloseBracket) {
        let open = tokens
            .iter()
            .rposition(|token| token.is(Punct::OpenBracket));
        end = open.unwrap_or(end);
    }
    let start = end.saturating_sub(1);
    let before = tokens[..start].last().and_then(|token| token.word());
    let keyword = before.and_then(|word| cx.names.word(word)?.keyword);
    start - usize::from(matches!(keyword, Some(Keyword::Precision(_))))
}

/// The place after the block that opens at `open`, and whether it is closed before its text ends.
fn after_block(tokens: &[Token], open: usize) -> (usize, bool) {
    let mut depth = 0_usize;
    for (at, token) in tokens.iter().enumerate().skip(open) {
        depth = depth + usize::from(token.is(Punct::OpenBrace))
            - usize::from(token.is(Punct::CloseBrace));
        if token.is_end() {
            return (at, false);
        } else if depth == 0 {
            return (at + 1, true);
        }
    }
    (tokens.len(), false)
}
