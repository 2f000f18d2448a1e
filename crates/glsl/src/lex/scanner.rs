//! Cuts a text into pieces, knowing nothing of macros or names.

use std::ops::Range;

use super::{Punct, characters};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lexeme {
    Space,
    Newline,
    /// A backslash and a line break, between tokens.
    Continuation,
    Comment,
    UnclosedComment,
    Word,
    Number,
    Punct(Punct),
    /// Text in double quotes that ends on its line.
    Quoted,
    Other(char),
}

pub(crate) struct Scanner<'a> {
    text: &'a str,
    position: usize,
    /// Whether a backslash at the end of a `//` comment takes in the next line.
    pub continues_comments: bool,
    /// Whether a `"` opens a text, and is not just a stray character.
    pub has_quotes: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, position: usize) -> Self {
        Self {
            text,
            position,
            continues_comments: false,
            has_quotes: false,
        }
    }

    fn byte(&self, at: usize) -> Option<u8> {
        self.text.as_bytes().get(at).copied()
    }

    fn after_newline(&self, at: usize) -> Option<usize> {
        match self.byte(at)? {
            b'\r' if self.byte(at + 1) == Some(b'\n') => Some(at + 2),
            b'\r' | b'\n' => Some(at + 1),
            _ => None,
        }
    }

    /// Spaces after the backslash cannot be seen in an editor, so they are allowed.
    fn after_continuation(&self, at: usize) -> Option<usize> {
        (self.byte(at)? == b'\\').then_some(())?;
        let spaces = self.text[at + 1..]
            .bytes()
            .take_while(|byte| matches!(byte, b' ' | b'\t'))
            .count();
        self.after_newline(at + 1 + spaces)
    }

    /// Takes the next character, past any continuations, if it is wanted.
    fn take(&mut self, wanted: impl Fn(char) -> bool) -> Option<char> {
        let mut at = self.position;
        while let Some(next) = self.after_continuation(at) {
            at = next;
        }
        let character = self.text[at..]
            .chars()
            .next()
            .filter(|&character| wanted(character))?;
        self.position = at + character.len_utf8();
        Some(character)
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.take(|character| character == wanted).is_some()
    }

    fn skip_bytes(&mut self, wanted: impl Fn(u8) -> bool) {
        let rest = &self.text.as_bytes()[self.position..];
        self.position += rest
            .iter()
            .position(|&byte| !wanted(byte))
            .unwrap_or(rest.len());
    }

    fn word(&mut self) -> Lexeme {
        loop {
            self.skip_bytes(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            if self.take(characters::continues_word).is_none() {
                return Lexeme::Word;
            }
        }
    }

    /// Takes everything that could belong to a number, so that `1.2.3` is one mistake.
    fn number(&mut self, first: char) -> Lexeme {
        let hexadecimal = first == '0' && self.take(|c| matches!(c, 'x' | 'X')).is_some();
        while let Some(last) = self.take(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.')) {
            if matches!(last, 'e' | 'E') && !hexadecimal {
                self.take(|c| matches!(c, '+' | '-'));
            }
        }
        Lexeme::Number
    }

    fn line_comment(&mut self) -> Lexeme {
        loop {
            self.skip_bytes(|byte| !matches!(byte, b'\n' | b'\r'));
            match self.after_newline(self.position) {
                Some(next)
                    if self.continues_comments && self.text[..self.position].ends_with('\\') =>
                {
                    self.position = next;
                }
                _ => return Lexeme::Comment,
            }
        }
    }

    fn block_comment(&mut self) -> Lexeme {
        loop {
            self.skip_bytes(|byte| byte != b'*');
            if !self.eat('*') {
                return Lexeme::UnclosedComment;
            }
            if self.eat('/') {
                return Lexeme::Comment;
            }
        }
    }

    fn quoted(&mut self) -> Lexeme {
        let rest = &self.text[self.position..];
        match rest.find(['"', '\n', '\r']) {
            Some(end) if rest[end..].starts_with('"') => {
                self.position += end + 1;
                Lexeme::Quoted
            }
            _ => Lexeme::Other('"'),
        }
    }

    /// Takes the longest operator that there is.
    fn punct(&mut self, first: char) -> Option<Punct> {
        let mut punct = Punct::of(first)?;
        while let Some(next) = self.take(|next| punct.followed_by(next).is_some()) {
            punct = punct.followed_by(next)?;
        }
        Some(punct)
    }
}

impl Iterator for Scanner<'_> {
    type Item = (Lexeme, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        let start = self.position;
        let first = self.text[start..].chars().next()?;
        self.position += first.len_utf8();
        let lexeme = match first {
            ' ' | '\t' | '\x0b' | '\x0c' => {
                self.skip_bytes(|byte| matches!(byte, b' ' | b'\t'));
                Lexeme::Space
            }
            '\n' | '\r' => {
                self.position = self.after_newline(start)?;
                Lexeme::Newline
            }
            '\\' => self
                .after_continuation(start)
                .map_or(Lexeme::Other(first), |next| {
                    self.position = next;
                    Lexeme::Continuation
                }),
            '"' if self.has_quotes => self.quoted(),
            '0'..='9' => self.number(first),
            '.' if self.take(|c| c.is_ascii_digit()).is_some() => self.number(first),
            '/' if self.eat('/') => self.line_comment(),
            '/' if self.eat('*') => self.block_comment(),
            _ if characters::continues_word(first) => self.word(),
            _ => self
                .punct(characters::look_alike(first).unwrap_or(first))
                .map_or(Lexeme::Other(first), Lexeme::Punct),
        };
        Some((lexeme, start..self.position))
    }
}
