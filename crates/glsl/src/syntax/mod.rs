//! A text as it is spelled: every byte is in one token, nothing is expanded, and no text is refused.

mod macros;

use std::ops::Range;

pub use macros::{Define, Piece, expand};

use crate::lex::{Keyword, Lexeme, Punct, Scanner, Word, characters};

/// What a token is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Blanks, characters that cannot be seen, or a backslash that joins two lines.
    Space,
    /// One line ending, of any kind.
    Newline,
    /// With its `//` or `/* */`. One that is never closed takes the rest of the text.
    Comment,
    /// A name or a keyword.
    Word,
    /// All that could belong to a number, be it well formed or not.
    Number,
    /// An operator, a bracket or a `#`.
    Punct,
    /// Text in double quotes on one line, as in an `#include` or a hint.
    Quoted,
    /// A character that GLSL has no use for.
    Other,
}

/// A piece of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    /// What it is made of.
    pub kind: Kind,
    /// As it is spelled.
    pub text: &'a str,
    /// The offset of its first byte.
    pub start: usize,
    /// The offset of the `#` of the directive that it is in.
    pub directive: Option<usize>,
}

impl Token<'_> {
    /// The offset after its last byte.
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Its bytes.
    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// Whether it is a name or a keyword.
    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }

    /// Whether it is a number.
    pub fn is_number(&self) -> bool {
        self.kind == Kind::Number
    }

    /// Whether it is white space or a comment.
    pub fn is_trivia(&self) -> bool {
        matches!(self.kind, Kind::Space | Kind::Newline | Kind::Comment)
    }
}

/// The tokens of a text, which together spell it.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut scanner = Scanner::new(text, 0);
    let (mut directive, mut starts_line) = (None, true);
    std::iter::from_fn(move || {
        scanner.continues_comments = directive.is_some();
        scanner.has_quotes = true;
        let (lexeme, bytes) = scanner.next()?;
        let kind = match lexeme {
            Lexeme::Space | Lexeme::Continuation => Kind::Space,
            Lexeme::Newline => Kind::Newline,
            Lexeme::Comment | Lexeme::UnclosedComment => Kind::Comment,
            Lexeme::Word => Kind::Word,
            Lexeme::Number => Kind::Number,
            Lexeme::Punct(_) => Kind::Punct,
            Lexeme::Quoted => Kind::Quoted,
            Lexeme::Other(character) if characters::is_invisible(character) => Kind::Space,
            Lexeme::Other(_) => Kind::Other,
        };
        match kind {
            Kind::Newline => (directive, starts_line) = (None, true),
            Kind::Space | Kind::Comment => {}
            _ if starts_line && lexeme == Lexeme::Punct(Punct::Hash) => {
                (directive, starts_line) = (Some(bytes.start), false);
            }
            _ => starts_line = false,
        }
        Some(Token {
            kind,
            start: bytes.start,
            text: &text[bytes],
            directive,
        })
    })
}

/// The words of a text outside comments and quotes, with their offsets. Those of directives count.
pub fn identifiers(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = tokens(text).filter(|token| token.kind == Kind::Word);
    words.map(|word| (word.start, word.text))
}

/// One line for the preprocessor.
#[derive(Clone, Debug)]
pub struct Directive<'a> {
    /// What follows the `#`; empty if nothing does.
    pub name: &'a str,
    /// What follows the name, without white space and comments.
    pub rest: Vec<Token<'a>>,
    /// From the `#` to the last of those.
    pub range: Range<usize>,
}

/// The directives of a text, those that an `#if` leaves out too.
pub fn directives(text: &str) -> impl Iterator<Item = Directive<'_>> {
    let in_directives = |token: &Token<'_>| token.directive.is_some() && !token.is_trivia();
    let mut tokens = tokens(text).filter(in_directives).peekable();
    std::iter::from_fn(move || {
        let hash = tokens.next()?;
        let mut line = std::iter::from_fn(|| tokens.next_if(|it| it.directive == hash.directive));
        let (name, rest) = (line.next(), Vec::from_iter(line));
        let last = rest.last().copied().or(name).unwrap_or(hash);
        Some(Directive {
            name: name.map_or("", |name| name.text),
            range: hash.start..last.end(),
            rest,
        })
    })
}

/// What two lines share if they test the same in the same words. The text is all after the `#`.
pub fn condition(line: &str) -> String {
    let words = tokens(line).take_while(|it| it.kind != Kind::Newline && it.text != "\\");
    let words = words.take_while(|it| !it.text.contains(['\r', '\n']));
    Vec::from_iter(words.filter(|it| !it.is_trivia()).map(|it| it.text)).join(" ")
}

/// What GLSL itself means by a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    /// Such as `vec2`.
    Type,
    /// `true` or `false`.
    Literal,
    /// A qualifier, or a part of a statement.
    Keyword,
}

impl WordKind {
    /// `None` unless some version has the word as a keyword.
    pub fn of(word: &str) -> Option<Self> {
        Some(match Word::find(word)?.keyword? {
            Keyword::Type(_) => Self::Type,
            Keyword::Bool(_) => Self::Literal,
            _ => Self::Keyword,
        })
    }
}
