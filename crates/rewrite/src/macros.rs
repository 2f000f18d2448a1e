//! Writing out a use of a macro, one level at a time.
#![expect(missing_docs, reason = "the names say it")]

use std::collections::HashMap;
use std::ops::Range;

use crate::{Edit, Text, Token, Tokens};

pub struct Macro<'a> {
    pub name: Token<'a>,
    pub parameters: Option<Vec<&'a str>>,
    pub body: &'a [Token<'a>],
    /// The whole directive.
    pub range: Range<usize>,
    /// Where an `#undef` ends it.
    end: usize,
}

impl Macro<'_> {
    pub fn body_bytes(&self) -> Option<Range<usize>> {
        Some(self.body.first()?.start..self.body.last()?.end())
    }
}

/// A macro's name, with its arguments if it takes any.
pub struct Use<'a> {
    pub definition: &'a Macro<'a>,
    pub range: Range<usize>,
    pub in_directive: bool,
    arguments: Vec<Range<usize>>,
}

pub struct Macros<'a> {
    text: &'a Text,
    tokens: &'a Tokens<'a>,
    by_name: HashMap<&'a str, Vec<Macro<'a>>>,
}

impl<'a> Macros<'a> {
    /// The macros that are defined outside the `inactive` bytes.
    pub fn of(text: &'a Text, tokens: &'a Tokens<'a>, inactive: &[Range<usize>]) -> Self {
        let mut by_name = HashMap::<_, Vec<Macro<'_>>>::new();
        for directive in tokens.directives() {
            let start = directive.range.start;
            let is_active = !inactive.iter().any(|range| range.contains(&start));
            let Some((&name, rest)) = directive.rest.split_first().filter(|_| is_active) else {
                continue;
            };
            let all = by_name.entry(name.text).or_default();
            match (directive.name, all.last_mut()) {
                ("undef", Some(last)) => last.end = last.end.min(start),
                ("define", _) => {
                    let opens = |first: &Token<'_>| first.text == "(" && first.start == name.end();
                    let close = rest.iter().position(|token| token.text == ")");
                    let close = close.filter(|_| rest.first().is_some_and(opens));
                    let words = |close| {
                        let list: &[Token<'_>] = &rest[..close];
                        list.iter()
                            .filter(|token| token.is_word())
                            .map(|token| token.text)
                            .collect()
                    };
                    all.push(Macro {
                        name,
                        parameters: close.map(words),
                        body: &rest[close.map_or(0, |close| close + 1)..],
                        range: directive.range,
                        end: usize::MAX,
                    });
                }
                _ => {}
            }
        }
        Self {
            text,
            tokens,
            by_name,
        }
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Macro<'a>> {
        self.by_name.values().flatten()
    }

    /// Every use, in code and in other macros' bodies.
    pub fn uses(&self) -> impl Iterator<Item = Use<'_>> {
        (0..self.tokens.len()).filter_map(|at| self.use_at(at))
    }

    fn use_at(&self, at: usize) -> Option<Use<'_>> {
        let token = self.tokens[at];
        let all = self.by_name.get(token.text)?;
        let definition = match token.directive {
            None => all
                .iter()
                .rfind(|each| (each.range.end..each.end).contains(&token.start))?,
            Some(hash) if self.tokens.text(hash + 1) == "define" => all
                .last()
                .filter(|_| self.tokens.text(hash + 2) != token.text)?,
            Some(_) => return None,
        };
        let (arguments, last) = match definition.parameters {
            Some(_) => self.tokens.call(at)?,
            None => (Vec::new(), at),
        };
        Some(Use {
            definition,
            range: self.tokens.bytes(at..last + 1),
            in_directive: token.directive.is_some(),
            arguments: arguments
                .into_iter()
                .map(|run| self.tokens.bytes(run))
                .collect(),
        })
    }

    /// Replaces a use with the macro's body.
    pub fn expansion(&self, used: &Use<'_>) -> Edit {
        let Macro {
            parameters, body, ..
        } = used.definition;
        let mut result = Text::default();
        for (at, token) in body
            .iter()
            .enumerate()
            .filter(|(_, token)| token.text != "#")
        {
            let previous = at.checked_sub(1).map(|at| body[at]);
            if previous.is_some_and(|before| before.text != "#" && before.end() < token.start) {
                result.push(" ");
            }
            let position = parameters
                .iter()
                .flatten()
                .position(|name| *name == token.text);
            let piece = match position {
                Some(position) => used.arguments.get(position).cloned().unwrap_or_default(),
                None => token.range(),
            };
            if would_merge(&result, &self.text[piece.clone()]) {
                result.push(" ");
            }
            result.push(self.text.slice(piece));
        }
        let mut range = used.range.clone();
        if would_merge(&self.text[..range.start], &result) {
            result = crate::text![" ", result];
        }
        let after = &self.text[range.end..];
        if would_merge(&result, after) {
            result.push(" ");
        }
        range.end += usize::from(result.is_empty() && after.starts_with(' '));
        Edit::replace(range, result)
    }
}

/// Whether two signs would become `++` or `--`. Those inside one body are single tokens here.
fn would_merge(before: &str, after: &str) -> bool {
    after.len() > 1
        && ['+', '-']
            .iter()
            .any(|&sign| before.ends_with(sign) && after.starts_with(sign))
}
