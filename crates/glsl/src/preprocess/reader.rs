//! Tokens straight from a file.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use shadewright_source::{Code, FileId, Sources, Span};

use super::Preprocessor;
use super::condition::Conditional;
use super::unroll::Rounds;
use crate::Version;
use crate::lex::{Lexeme, Punct, Scanner, Token, TokenKind, characters};
use crate::profile::Since;

/// A place in one file.
pub(super) struct Reader {
    pub file: FileId,
    pub hidden: bool,
    text: Arc<str>,
    pub position: usize,
    pub end: usize,
    at_line_start: bool,
    /// The value of `__LINE__`.
    pub line: u32,
    /// The value of `__FILE__`.
    pub number: u32,
    /// The `#if`s that are open.
    pub conditionals: Vec<Conditional>,
    /// Set while the text is not code, so that any character may stand in it.
    pub lax: bool,
    /// Set for the body of a loop that is written out.
    pub rounds: Option<Rounds>,
}

impl Reader {
    pub fn new(sources: &Sources, file: FileId) -> Self {
        Self::over(sources, file, sources[file].code_range())
    }

    pub fn over(sources: &Sources, file: FileId, code: Range<usize>) -> Self {
        let text = sources[file].shared_text();
        let (position, end) = if code.is_empty() {
            (0, 0)
        } else {
            (code.start, code.end)
        };
        Self {
            file,
            hidden: sources[file].is_hidden(),
            text,
            position,
            end,
            at_line_start: true,
            line: 1,
            number: 0,
            conditionals: Vec::new(),
            lax: false,
            rounds: None,
        }
    }

    pub fn here(&self) -> Span {
        Span::new(self.file, self.position..self.position)
    }

    /// The text up to the end of the line, as it is spelled.
    pub fn rest_of_line(&self) -> &str {
        let rest = &self.text[self.position..self.end];
        &rest[..rest.find(['\n', '\r']).unwrap_or(rest.len())]
    }

    /// Whether the word after a `#` makes it one of GameMaker's folds, which may follow code.
    fn at_region_mark(&self) -> bool {
        let rest = &self.text[self.position..self.end];
        let word = rest.split(|c: char| !c.is_ascii_alphanumeric()).next();
        matches!(word, Some("region" | "endregion"))
    }

    pub fn skip(&mut self, bytes: usize) {
        self.position += bytes;
    }

    pub fn skip_to(&mut self, position: usize) {
        self.count_lines(self.position..position);
        self.position = position;
    }

    fn count_lines(&mut self, bytes: Range<usize>) {
        let text = &self.text[bytes];
        let breaks = text
            .bytes()
            .filter(|byte| matches!(byte, b'\n' | b'\r'))
            .count();
        if breaks > 0 {
            self.line = self
                .line
                .wrapping_add((breaks - text.matches("\r\n").count()) as u32);
        }
    }
}

impl Preprocessor<'_, '_> {
    /// The next token of code, with directives carried out and no macro expanded.
    pub(super) fn next_from_file(&mut self) -> Token {
        loop {
            let token = self.lex(false);
            if token.is_end() {
                if self.next_round() {
                    continue;
                }
                self.close_conditionals();
                match self.includers.pop() {
                    Some(includer) => self.reader = includer,
                    None => return token,
                }
            } else if token.is(Punct::Hash) && (token.starts_line || self.reader.at_region_mark()) {
                self.directive(token);
            } else {
                self.user_has_begun |= !self.reader.hidden;
                return token;
            }
        }
    }

    /// The remaining tokens of a directive, and the end of its line.
    pub(super) fn line(&mut self) -> (Vec<Token>, Span) {
        let mut tokens = Vec::new();
        loop {
            let token = self.lex(true);
            if token.is_end() {
                return (tokens, token.span);
            }
            tokens.push(token);
        }
    }

    /// Passes over the rest of a directive, whatever it holds.
    pub(super) fn skip_line(&mut self) {
        let was_lax = std::mem::replace(&mut self.reader.lax, true);
        while !self.lex(true).is_end() {}
        self.reader.lax = was_lax;
    }

    /// The next token. In a directive, the line break is left unread and gives an end.
    pub(super) fn lex(&mut self, in_directive: bool) -> Token {
        let (mut space_before, has_own_grammar) = (false, self.has_own_grammar());
        let joins_lines = self.cx.version() == Version::Es(300)
            || self.cx.profile.webgl
            || self.cx.is_mesa() && self.cx.version().is_modern();
        loop {
            let reader = &mut self.reader;
            let mut scanner = Scanner::new(&reader.text[..reader.end], reader.position);
            scanner.continues_comments = (in_directive || joins_lines) && !has_own_grammar;
            scanner.has_quotes = has_own_grammar;
            let next = scanner
                .next()
                .filter(|(lexeme, _)| !(in_directive && *lexeme == Lexeme::Newline));
            let Some((lexeme, bytes)) = next.filter(|_| !self.cx.halted) else {
                return Token::new(TokenKind::End, reader.here());
            };
            reader.position = bytes.end;
            let span = Span::new(reader.file, bytes.clone());
            let kind = match lexeme {
                Lexeme::Quoted => TokenKind::Text(self.cx.names.intern(&self.reader.text[bytes])),
                Lexeme::Word => {
                    (self.in_round(span)).unwrap_or_else(|| TokenKind::Word(self.spell(span)))
                }
                Lexeme::Number => TokenKind::Number(self.spell(span)),
                Lexeme::Punct(punct) => {
                    if bytes.len() > 1 {
                        self.plain_text(span);
                    }
                    TokenKind::Punct(punct)
                }
                Lexeme::Other(character) if !characters::is_invisible(character) => {
                    TokenKind::Stray(character)
                }
                _ => {
                    space_before |= lexeme != Lexeme::Continuation;
                    if lexeme == Lexeme::Continuation && !in_directive && !self.reader.lax {
                        self.forbid(span, "a `\\` at the end of a line of code", "delete it");
                    }
                    self.blank(lexeme, span);
                    continue;
                }
            };
            let starts_line = std::mem::replace(&mut self.reader.at_line_start, false);
            return Token {
                space_before,
                starts_line,
                ..Token::new(kind, span)
            };
        }
    }

    fn blank(&mut self, lexeme: Lexeme, span: Span) {
        match lexeme {
            Lexeme::Newline => {
                self.reader.at_line_start = true;
                self.reader.line = self.reader.line.wrapping_add(1);
            }
            Lexeme::Continuation => self.continuation(span),
            Lexeme::Comment => {
                self.reader.count_lines(span.range());
                if !self.reader.hidden && self.reader.rounds.as_ref().is_none_or(|it| it.is_first) {
                    self.out.comments.push(span);
                }
            }
            Lexeme::UnclosedComment => {
                let opening = Span {
                    end: span.start + 1,
                    ..span
                };
                self.cx
                    .fault(Code::UnclosedComment, opening, "this comment has no `*/`");
            }
            Lexeme::Other('\u{feff}') => self.cx.strict(characters::complaint('\u{feff}', span)),
            Lexeme::Other(character) if !self.reader.lax => {
                self.cx.tolerate(characters::complaint(character, span))
            }
            _ => {}
        }
    }

    fn continuation(&mut self, span: Span) {
        self.reader.count_lines(span.range());
        // Browsers join lines in every version.
        if !self.reader.lax && !self.cx.profile.webgl {
            self.cx
                .require(Since::both(300, 420), span, "lines joined by `\\`");
        }
    }

    fn spell(&mut self, span: Span) -> crate::lex::Symbol {
        match self.plain_text(span) {
            Some(repaired) => self.cx.names.intern(&repaired),
            None => self.cx.names.intern(&self.reader.text[span.range()]),
        }
    }

    /// A token's text without continuations and look-alike characters, if it has any.
    fn plain_text(&mut self, span: Span) -> Option<String> {
        let spelled = &self.reader.text[span.range()];
        if spelled.bytes().all(|byte| byte.is_ascii() && byte != b'\\') {
            return None;
        }
        let mut text = Cow::from(spelled.to_owned());
        let foreign = text
            .char_indices()
            .filter(|(_, character)| !character.is_ascii());
        // A word in another alphabet is one mistake, not one for each letter.
        let alien = foreign
            .clone()
            .find(|&(_, character)| characters::look_alike(character).is_none());
        let wrong: Vec<_> = alien.map_or_else(|| foreign.collect(), |first| vec![first]);
        for (offset, character) in wrong.into_iter().filter(|_| !self.reader.lax) {
            let start = span.range().start + offset;
            self.cx.report(characters::complaint(
                character,
                Span::new(span.file, start..start + character.len_utf8()),
            ));
        }
        if text.contains('\\') {
            self.continuation(span);
            text = text.replace(['\\', '\n', '\r', ' ', '\t'], "").into();
        }
        Some(
            text.chars()
                .map(|character| characters::look_alike(character).unwrap_or(character))
                .collect(),
        )
    }
}
