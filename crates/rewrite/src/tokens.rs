//! Finding brackets, directives and declarations among a text's tokens. Nothing is expanded, and
//! what `#if` leaves out is there too.

use std::cell::OnceCell;
use std::ops::{Deref, Range};

use shadewright_glsl::syntax::{self, Directive, Token};

use crate::text::Edit;

/// An `#if` with its `#elif`s, `#else` and `#endif`.
pub struct Conditional<'a>(pub Vec<Directive<'a>>);

impl Conditional<'_> {
    /// From its `#if` to its `#endif`.
    pub fn range(&self) -> Range<usize> {
        self.0[0].range.start..self.0[self.0.len() - 1].range.end
    }
}

/// A `#define`, declaration or function outside any function.
pub struct Item<'a> {
    /// What it declares.
    pub names: Vec<&'a str>,
    /// All of it.
    pub tokens: &'a [Token<'a>],
}

impl Item<'_> {
    /// The texts of its tokens.
    pub fn words(&self) -> Vec<&str> {
        self.tokens.iter().map(|token| token.text).collect()
    }

    /// Its bytes.
    pub fn range(&self) -> Range<usize> {
        self.tokens[0].start..self.tokens[self.tokens.len() - 1].end()
    }

    /// Whether it declares a function without a body.
    pub fn is_prototype(&self) -> bool {
        let has = |text| self.tokens.iter().any(|token| token.text == text);
        matches!(self.tokens, [.., close, end] if close.text == ")" && end.text == ";") && !has("=")
    }
}

/// All of a text but its comments and white space.
pub struct Tokens<'a> {
    all: Vec<Token<'a>>,
    /// The indices of the words, in the order of their spelling.
    words: OnceCell<Vec<usize>>,
}

impl<'a> Tokens<'a> {
    /// Those of a whole text.
    pub fn of(text: &'a str) -> Self {
        Self::of_part(text, 0..text.len())
    }

    /// Those of the part of a text that is shader code.
    pub fn of_part(text: &'a str, code: Range<usize>) -> Self {
        let all = syntax::tokens(&text[code.clone()]).filter(|token| !token.is_trivia());
        let moved = |token: Token<'a>| Token {
            start: code.start + token.start,
            directive: token.directive.map(|hash| code.start + hash),
            ..token
        };
        Self {
            all: all.map(moved).collect(),
            words: OnceCell::new(),
        }
    }

    /// The text of a token; empty past either end.
    pub fn text(&self, index: usize) -> &'a str {
        self.all.get(index).map_or("", |token| token.text)
    }

    /// The text of the token before one.
    pub fn before(&self, index: usize) -> &'a str {
        self.text(index.wrapping_sub(1))
    }

    /// Whether no operator that binds a token comes before it. In a macro's argument one may.
    pub fn starts_value(&self, index: usize) -> bool {
        ["=", "+=", "-=", "*=", "/=", "(", ",", "return"].contains(&self.before(index))
            && !self
                .callee_around(index)
                .is_some_and(|it| self.is_macro(it))
    }

    /// The token before the innermost bracket around another.
    fn callee_around(&self, index: usize) -> Option<&'a str> {
        let mut depth = 0;
        let mut before = (0..index).rev().take_while(|&at| self.text(at) != ";");
        let open = before.find(|&at| {
            depth += i32::from(self.text(at) == ")") - i32::from(self.text(at) == "(");
            depth < 0
        });
        open.map(|at| self.before(at))
    }

    /// Whether any `#define` has that name.
    pub fn is_macro(&self, name: &str) -> bool {
        self.words(name)
            .any(|at| self[at].directive.is_some() && self.before(at) == "define")
    }

    /// The edits that put a word in the place of some tokens.
    pub fn replacing(&self, places: impl IntoIterator<Item = usize>, new: &str) -> Vec<Edit> {
        let all = places.into_iter();
        all.map(|at| Edit::replace(self[at].range(), new)).collect()
    }

    /// The first of the four tokens of each `precision` statement.
    pub fn precision_statements(&self) -> impl Iterator<Item = usize> {
        self.uses("precision").filter(|at| self.text(at + 3) == ";")
    }

    /// The index of the first token that starts at or after an offset.
    pub fn index_at(&self, offset: usize) -> usize {
        self.all.partition_point(|token| token.start < offset)
    }

    /// Those that start in some bytes.
    pub fn within(&self, bytes: Range<usize>) -> &[Token<'a>] {
        &self.all[self.index_at(bytes.start)..self.index_at(bytes.end)]
    }

    /// The bytes of a run of tokens.
    pub fn bytes(&self, run: Range<usize>) -> Range<usize> {
        let start = self.all[run.start].start;
        start..self.all[run.end - 1].end().max(start)
    }

    /// Where a word stands.
    pub fn words(&self, word: &str) -> impl DoubleEndedIterator<Item = usize> + use<'_, 'a> {
        let index = self.words.get_or_init(|| {
            let mut index = Vec::from_iter((0..self.len()).filter(|&at| self[at].is_word()));
            index.sort_by_key(|&at| self[at].text);
            index
        });
        let start = index.partition_point(|&at| self[at].text < word);
        let end = index.partition_point(|&at| self[at].text <= word);
        index[start..end].iter().copied()
    }

    /// Where a name stands other than as a field.
    pub fn uses(&self, name: &str) -> impl Iterator<Item = usize> + use<'_, 'a> {
        self.words(name).filter(|at| self.before(*at) != ".")
    }

    /// The first token from an index on that is one of these.
    pub fn next(&self, from: usize, wanted: &[&str]) -> Option<usize> {
        (from..self.len()).find(|&at| wanted.contains(&self.text(at)))
    }

    /// Whether some bytes hold a directive.
    pub fn has_directive(&self, bytes: Range<usize>) -> bool {
        self.within(bytes).iter().any(|it| it.directive.is_some())
    }

    /// Whether a name stands anywhere other than as a field.
    pub fn mentions(&self, name: &str) -> bool {
        self.uses(name).next().is_some()
    }

    /// The runs of tokens that commas part inside the bracket at `open`, and the closing bracket.
    pub fn arguments(&self, open: usize) -> Option<(Vec<Range<usize>>, usize)> {
        let directive = self.all.get(open)?.directive;
        let (mut runs, mut start, mut depth) = (Vec::new(), open + 1, 0_usize);
        for (at, token) in self.all.iter().enumerate().skip(open) {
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

    /// The directives, in order.
    pub fn directives(&self) -> impl Iterator<Item = Directive<'a>> {
        let lines = self.all.chunk_by(|a, b| a.directive == b.directive);
        let lines = lines.filter(|line| line[0].directive.is_some());
        lines.map(|line| Directive {
            name: line.get(1).map_or("", |name| name.text),
            rest: line.get(2..).unwrap_or_default().to_vec(),
            range: line[0].start..line[line.len() - 1].end(),
        })
    }

    /// Inner ones first.
    pub fn conditionals(&self) -> Vec<Conditional<'a>> {
        let (mut open, mut closed) = (Vec::<Conditional<'a>>::new(), Vec::new());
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

    /// The items that are not in the `skipped` bytes, which are in order.
    pub fn items(&self, skipped: &[Range<usize>]) -> Vec<Item<'_>> {
        let is_skipped = |offset| {
            let next = skipped.partition_point(|range| range.end <= offset);
            skipped
                .get(next)
                .is_some_and(|range| range.contains(&offset))
        };
        let (mut items, mut names, mut first, mut depth) = (Vec::new(), Vec::new(), None, 0_usize);
        // After a function's name or an `=`, no further word is being declared.
        let (mut is_function, mut is_value) = (false, false);
        for (at, token) in self.all.iter().enumerate() {
            if is_skipped(token.start) {
                continue;
            }
            if let Some(hash) = token.directive {
                let is_last = self
                    .get(at + 1)
                    .is_none_or(|next| next.directive != Some(hash));
                let line = &self.all[self.index_at(hash)..=at];
                if let ([_, word, name, ..], true) = (line, is_last && first.is_none())
                    && word.text == "define"
                {
                    items.push(Item {
                        names: vec![name.text],
                        tokens: line,
                    });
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
                _ if self.text(start) == "precision" => {}
                _ if matches!(next, "(" | "{" | ";" | "," | "=" | "[" | ":") => {
                    is_function |= next == "(";
                    names.push(token.text);
                }
                _ => {}
            }
            if depth == 0 && (token.text == ";" || token.text == "}" && is_function) {
                let (names, tokens) = (std::mem::take(&mut names), &self.all[start..=at]);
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
        &self.all
    }
}
