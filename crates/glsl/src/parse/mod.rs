//! The grammar.
//!
//! GLSL cannot be parsed without knowing which names are types, so there is no untyped tree: the
//! parser hands each construct to the [`Checker`] as soon as it is complete.

mod declaration;
mod expression;
mod grammar;
mod qualifier;
mod stages;
mod statement;

use shadewright_source::{Code, Diagnostic, Span};

use crate::check::{Checker, Name, is_builtin_function};
use crate::lex::{Keyword, Punct, Token, TokenKind};
use crate::limits;

/// A syntax error that has been reported.
struct Failed;

type Parsed<T> = Result<T, Failed>;

struct Parser<'p, 'a, 's> {
    check: &'p mut Checker<'a, 's>,
    /// Ends with [`TokenKind::End`].
    tokens: &'p [Token],
    position: usize,
    open_brackets: usize,
    open_blocks: usize,
    /// Where a function starts inside another. The text seems to end until the outer one is left.
    next_function: Option<usize>,
    /// Whether a block of the function at hand has been found to lack its `}`.
    is_unclosed: bool,
}

/// Reads every declaration into the checker.
pub(crate) fn parse(check: &mut Checker<'_, '_>, tokens: &[Token]) {
    if check.cx.profile.grammar.is_none() {
        return parse_globals(check, tokens);
    } else if check.cx.reads_whole() {
        parse_globals(check, tokens);
        return check.end_whole();
    }
    let share = stages::share(check.cx, tokens);
    check.annotations.left_out = share.left_out;
    parse_globals(check, &share.tokens);
    if let Some(light) = share.light {
        check.warn_of_lights(light);
    }
}

fn parse_globals(check: &mut Checker<'_, '_>, tokens: &[Token]) {
    let mut parser = Parser {
        check,
        tokens,
        position: 0,
        open_brackets: 0,
        open_blocks: 0,
        next_function: None,
        is_unclosed: false,
    };
    parser.seek(0);
    while parser.position + 1 < tokens.len() && !parser.check.cx.halted {
        let token = parser.peek();
        if token.is_end() {
            parser.advance();
        } else if parser.eat(Punct::Semicolon) {
            let error =
                Diagnostic::error(Code::StraySemicolon, token.span, "this `;` ends nothing");
            if parser.check.cx.is_strict_es() || parser.check.cx.is_mesa() {
                parser
                    .check
                    .cx
                    .strict(error.fix("delete it", [(token.span, String::new())]));
            }
        } else if token.is(Punct::CloseBrace) {
            parser
                .check
                .cx
                .fault(Code::Syntax, token.span, "this `}` has no `{` to close");
            parser.advance();
        } else if parser.global().is_err() {
            parser.recover();
        }
        parser.is_unclosed = false;
        if let Some(start) = parser.next_function.take() {
            parser.seek(start);
        }
    }
}

impl Parser<'_, '_, '_> {
    fn ahead(&self, distance: usize) -> Token {
        let last = self.tokens.len() - 1;
        self.tokens[if self.check.cx.halted || self.next_function.is_some() {
            last
        } else {
            last.min(self.position + distance)
        }]
    }

    fn peek(&self) -> Token {
        self.ahead(0)
    }

    fn advance(&mut self) -> Token {
        let token = self.peek();
        self.seek(self.position + 1);
        token
    }

    fn seek(&mut self, position: usize) {
        self.position = position.min(self.tokens.len() - 1);
        self.check.cx.muted |= self.tokens[self.position].follows_fault;
    }

    fn previous(&self) -> Span {
        self.tokens[self.position.saturating_sub(1)].span
    }

    /// From `start` to the last token read.
    fn since(&self, start: Span) -> Span {
        self.check.cx.sources.join(start, self.previous())
    }

    fn eat(&mut self, punct: Punct) -> bool {
        let found = self.peek().is(punct);
        self.seek(self.position + usize::from(found));
        found
    }

    /// The keyword that the next token is. A word that only some versions have, such as `smooth`,
    /// is a name once the shader has declared it.
    fn keyword(&self) -> Option<Keyword> {
        let symbol = self.peek().word()?;
        let word = self.check.cx.names.word(symbol)?;
        let is_name = || self.check.is_declared(symbol) && self.ahead(1).word().is_none();
        word.keyword
            .filter(|_| word.is_always_keyword() || !is_name())
    }

    /// Takes a keyword, which a strict profile's version must have.
    fn take_keyword(&mut self) -> Span {
        let token = self.advance();
        if let Some(word) = token
            .word()
            .and_then(|symbol| self.check.cx.names.word(symbol))
            && self.check.cx.lacks(word.since)
        {
            self.check.require_keyword(token, word.since);
        }
        token.span
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let found = self.keyword() == Some(keyword);
        if found {
            self.take_keyword();
        }
        found
    }

    fn name(&mut self) -> Parsed<Name> {
        let token = self.peek();
        let Some(symbol) = token.word() else {
            return Err(self.expected("a name"));
        };
        if self
            .check
            .cx
            .names
            .word(symbol)
            .is_some_and(|word| word.is_always_keyword())
        {
            let message = format!(
                "`{}` is a keyword, so it cannot be a name",
                &self.check.cx.names[symbol]
            );
            return Err(self.fail(Diagnostic::error(Code::Syntax, token.span, message)));
        }
        self.advance();
        Ok(self.check.name(symbol, token.span))
    }

    fn fail(&mut self, error: Diagnostic) -> Failed {
        self.check.cx.report(error);
        Failed
    }

    fn expectation(&self, wanted: &str) -> Diagnostic {
        let (token, cx) = (self.peek(), &self.check.cx);
        if token.is_end() {
            return Diagnostic::error(
                Code::Syntax,
                self.previous(),
                format!("expected {wanted}, but the text ends here"),
            );
        }
        let message = format!("expected {wanted}, found `{}`", token.text(&cx.names));
        let error = Diagnostic::error(Code::Syntax, token.span, message);
        match token.kind {
            TokenKind::Punct(Punct::Hash) => {
                error.hint("a directive must be the first thing on its line")
            }
            _ => error,
        }
    }

    fn expected(&mut self, wanted: &str) -> Failed {
        self.fail(self.expectation(wanted))
    }

    fn expect(&mut self, punct: Punct) -> Parsed<()> {
        if self.eat(punct) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{}`", punct.text())))
        }
    }

    /// Goes on as if the `;` were there when the line ends without one.
    fn semicolon(&mut self) -> Parsed<()> {
        let next = self.peek();
        if self.eat(Punct::Semicolon) {
            return Ok(());
        }
        if !(next.starts_line || next.is_end() || next.is(Punct::CloseBrace)) {
            return Err(self.expected("`;`"));
        }
        let place = self.check.cx.sources.outermost(self.previous()).after();
        let error = Diagnostic::error(Code::MissingSemicolon, place, "a `;` is missing here");
        self.check.cx.report(match self.at_statement() {
            true => error.fix("end the statement with `;`", [(place, ";".to_owned())]),
            false => error.hint("if the next line goes on from this one, an operator is missing"),
        });
        Ok(())
    }

    /// Whether what comes next stands on its own, and is not just a value.
    fn at_statement(&self) -> bool {
        let next = self.peek();
        let rest = (1..).map(|distance| self.ahead(distance));
        let rest =
            rest.take_while(|it| !(it.is_end() || it.starts_line || it.is(Punct::Semicolon)));
        let has_effect = [next].into_iter().chain(rest).any(|token| {
            use Punct::{Assign, Decrement, Increment};
            matches!(
                token.kind,
                TokenKind::Punct(Assign(_) | Increment | Decrement)
            )
        });
        let is_call = |name| {
            self.ahead(1).is(Punct::OpenParen) && !is_builtin_function(&self.check.cx.names[name])
        };
        match (next.kind, self.keyword()) {
            _ if has_effect || self.at_declaration() => true,
            (_, Some(keyword)) => !matches!(keyword, Keyword::Type(_) | Keyword::Bool(_)),
            (TokenKind::Word(name), _) => is_call(name),
            (kind, _) => !matches!(kind, TokenKind::Number(_)),
        }
    }

    /// Reads a pair of brackets, and what is between them.
    fn bracketed<T>(
        &mut self,
        open: Punct,
        inside: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let opening = self.peek().span;
        self.expect(open)?;
        if self.open_brackets == limits::NESTING {
            self.check.cx.halt_too_deep(opening, "brackets");
            return Err(Failed);
        }
        self.open_brackets += 1;
        let result = inside(self);
        self.open_brackets -= 1;
        let result = result.and_then(|value| self.close(open, opening).map(|()| value));
        if result.is_err() && open == Punct::OpenBrace {
            self.skip_to_closing_brace();
        }
        result
    }

    fn close(&mut self, open: Punct, opening: Span) -> Parsed<()> {
        let close = match open {
            Punct::OpenParen => Punct::CloseParen,
            Punct::OpenBracket => Punct::CloseBracket,
            Punct::Question => Punct::Colon,
            _ => Punct::CloseBrace,
        };
        if self.eat(close) {
            return Ok(());
        }
        let error = self.expectation(&format!("`{}`", close.text()));
        Err(self.fail(error.hint_at(opening, format!("to go with this `{}`", open.text()))))
    }

    /// Passes over a token. It may have declared a name, whose uses should raise no more errors.
    fn skip(&mut self) -> Token {
        let token = self.advance();
        if let Some(symbol) = token.word() {
            self.check.excuse(symbol);
        }
        token
    }

    fn skip_to_closing_brace(&mut self) {
        let mut depth = 1usize;
        while depth > 0 && !self.peek().is_end() {
            let token = self.skip();
            depth = depth + usize::from(token.is(Punct::OpenBrace))
                - usize::from(token.is(Punct::CloseBrace));
        }
    }

    /// Passes over the rest of a broken statement: to a `;` that ends a line, or the end of a block.
    fn recover(&mut self) {
        while !self.peek().is_end() && !self.peek().is(Punct::CloseBrace) {
            let token = self.skip();
            if token.is(Punct::OpenBrace) {
                self.skip_to_closing_brace();
            }
            let ended =
                token.is(Punct::OpenBrace) || token.is(Punct::Semicolon) && self.peek().starts_line;
            if ended && self.keyword() != Some(Keyword::Else) && !self.peek().is(Punct::Semicolon) {
                return;
            }
        }
    }
}
