//! A text as it is spelled: nothing is expanded, and what `#if` leaves out is there too.
#![expect(missing_docs, reason = "the names say it")]

use std::ops::{Deref, Range};

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// A word, a number or one other character.
    pub text: &'a str,
    pub start: usize,
    /// The index of the `#` of the directive that it is in.
    pub directive: Option<usize>,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn is_word(&self) -> bool {
        self.text
            .starts_with(|first: char| first.is_alphabetic() || first == '_')
    }

    pub fn is_number(&self) -> bool {
        let digits = self.text.strip_prefix('.').unwrap_or(self.text);
        digits.starts_with(|first: char| first.is_ascii_digit())
    }
}

/// One line for the preprocessor.
pub struct Directive<'a> {
    pub name: &'a str,
    /// What follows the name.
    pub rest: &'a [Token<'a>],
    pub range: Range<usize>,
}

/// An `#if` with its `#elif`s, `#else` and `#endif`.
pub struct Conditional<'a>(pub Vec<Directive<'a>>);

impl Conditional<'_> {
    pub fn range(&self) -> Range<usize> {
        self.0[0].range.start..self.0[self.0.len() - 1].range.end
    }
}

/// A `#define`, declaration or function outside any function.
pub struct Item<'a> {
    /// What it declares.
    pub names: Vec<&'a str>,
    pub tokens: &'a [Token<'a>],
}

impl Item<'_> {
    pub fn range(&self) -> Range<usize> {
        self.tokens[0].start..self.tokens[self.tokens.len() - 1].end()
    }

    pub fn is_prototype(&self) -> bool {
        let has = |text| self.tokens.iter().any(|token| token.text == text);
        matches!(self.tokens, [.., close, end] if close.text == ")" && end.text == ";") && !has("=")
    }
}

/// All of a text but its comments and white space.
pub struct Tokens<'a>(Vec<Token<'a>>);

fn token_length(rest: &str, first: char) -> usize {
    let is_number = Token {
        text: rest,
        start: 0,
        directive: None,
    }
    .is_number();
    if !is_number && !first.is_alphabetic() && first != '_' {
        return first.len_utf8();
    }
    let mut previous = first;
    let ends = |character: char| {
        let is_sign = matches!(character, '+' | '-')
            && matches!(previous, 'e' | 'E')
            && !rest.starts_with("0x");
        previous = character;
        !(character.is_alphanumeric()
            || character == '_'
            || is_number && (character == '.' || is_sign))
    };
    rest.find(ends).unwrap_or(rest.len())
}

impl<'a> Tokens<'a> {
    pub fn of(text: &'a str) -> Self {
        let (mut tokens, mut at) = (Vec::new(), 0);
        let (mut directive, mut starts_line) = (None, true);
        while let Some(first) = text[at..].chars().next() {
            let rest = &text[at..];
            let line = || rest.find('\n').unwrap_or(rest.len());
            at += match first {
                '\n' => {
                    (directive, starts_line) = (None, true);
                    1
                }
                '\\' if rest[1..line()].trim().is_empty() => rest.len().min(line() + 1),
                '/' if rest.starts_with("//") => line(),
                '/' if rest.starts_with("/*") => rest[2..].find("*/").map_or(rest.len(), |n| n + 4),
                _ if first.is_whitespace() => first.len_utf8(),
                _ => {
                    if std::mem::take(&mut starts_line) && first == '#' {
                        directive = Some(tokens.len());
                    }
                    let text = &rest[..token_length(rest, first)];
                    tokens.push(Token {
                        text,
                        start: at,
                        directive,
                    });
                    text.len()
                }
            };
        }
        Self(tokens)
    }

    /// The text of a token; empty past either end.
    pub fn text(&self, index: usize) -> &'a str {
        self.0.get(index).map_or("", |token| token.text)
    }

    /// The index of the first token that starts at or after an offset.
    pub fn index_at(&self, offset: usize) -> usize {
        self.0.partition_point(|token| token.start < offset)
    }

    pub fn within(&self, bytes: Range<usize>) -> &[Token<'a>] {
        &self.0[self.index_at(bytes.start)..self.index_at(bytes.end)]
    }

    /// The bytes of a run of tokens.
    pub fn bytes(&self, run: Range<usize>) -> Range<usize> {
        let start = self.0[run.start].start;
        start..self.0[run.end - 1].end().max(start)
    }

    /// Where a name stands other than as a field.
    pub fn uses(&self, name: &str) -> impl Iterator<Item = usize> {
        (0..self.0.len())
            .filter(move |&at| self.text(at) == name && self.text(at.wrapping_sub(1)) != ".")
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.uses(name).next().is_some()
    }

    /// The runs of tokens that commas part inside the bracket at `open`, and the closing bracket.
    pub fn arguments(&self, open: usize) -> Option<(Vec<Range<usize>>, usize)> {
        let directive = self.0.get(open)?.directive;
        let (mut runs, mut start, mut depth) = (Vec::new(), open + 1, 0_usize);
        for (at, token) in self.0.iter().enumerate().skip(open) {
            match token.text {
                _ if token.directive != directive && directive.is_some() => return None,
                _ if token.directive != directive => {}
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" if depth == 1 => {
                    runs.extend((at > open + 1).then_some(start..at));
                    return Some((runs, at));
                }
                _ if depth == 0 => return None,
                ")" | "]" | "}" => depth -= 1,
                "," if depth == 1 => runs.push(std::mem::replace(&mut start, at + 1)..at),
                _ => {}
            }
        }
        None
    }

    /// The arguments and closing bracket, if the word at `name` is called.
    pub fn call(&self, name: usize) -> Option<(Vec<Range<usize>>, usize)> {
        self.arguments(name + 1)
            .filter(|_| self.text(name + 1) == "(")
    }

    pub fn directives(&self) -> impl Iterator<Item = Directive<'_>> {
        let lines = self.0.chunk_by(|a, b| a.directive == b.directive);
        let lines = lines.filter(|line| line[0].directive.is_some());
        lines.map(|line| Directive {
            name: line.get(1).map_or("", |name| name.text),
            rest: line.get(2..).unwrap_or_default(),
            range: line[0].start..line[line.len() - 1].end(),
        })
    }

    /// Inner ones first.
    pub fn conditionals(&self) -> Vec<Conditional<'_>> {
        let (mut open, mut closed) = (Vec::<Conditional<'_>>::new(), Vec::new());
        for directive in self.directives() {
            match (directive.name, open.last_mut()) {
                ("if" | "ifdef" | "ifndef", _) => open.push(Conditional(vec![directive])),
                ("elif" | "else", Some(last)) => last.0.push(directive),
                ("endif", Some(last)) => {
                    last.0.push(directive);
                    closed.extend(open.pop());
                }
                _ => {}
            }
        }
        closed
    }

    /// The items that are not in the `skipped` bytes.
    pub fn items(&self, skipped: &[Range<usize>]) -> Vec<Item<'_>> {
        let is_skipped = |offset| skipped.iter().any(|range| range.contains(&offset));
        let (mut items, mut names, mut first, mut depth) = (Vec::new(), Vec::new(), None, 0_usize);
        // After a function's name or an `=`, no further word is being declared.
        let (mut is_function, mut is_value) = (false, false);
        for (at, token) in self.0.iter().enumerate() {
            if is_skipped(token.start) {
                continue;
            }
            if let Some(hash) = token.directive {
                let is_last = self
                    .0
                    .get(at + 1)
                    .is_none_or(|next| next.directive != Some(hash));
                if is_last && first.is_none() && self.text(hash + 1) == "define" {
                    let (names, tokens) = (vec![self.text(hash + 2)], &self.0[hash..=at]);
                    items.push(Item { names, tokens });
                }
                continue;
            }
            let start = *first.get_or_insert(at);
            let next = self.text(at + 1);
            match token.text {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                "=" | "," if depth == 0 => is_value = token.text == "=",
                _ if depth > 0 || is_value || !token.is_word() || at == start => {}
                _ if matches!(next, "(" | "{" | ";" | "," | "=" | "[" | ":") => {
                    is_function |= next == "(";
                    names.push(token.text);
                }
                _ => {}
            }
            if depth == 0 && (token.text == ";" || token.text == "}" && is_function) {
                let (names, tokens) = (std::mem::take(&mut names), &self.0[start..=at]);
                items.push(Item { names, tokens });
                (first, is_function, is_value) = (None, false, false);
            }
        }
        items
    }
}

impl<'a> Deref for Tokens<'a> {
    type Target = [Token<'a>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
