//! Macro expansion, by the rules of C.

use std::rc::Rc;

use shadewright_source::{Code, Diagnostic, Expansion, Span};

use super::Preprocessor;
use super::macros::{Body, Macro};
use crate::lex::{Lexeme, Punct, Scanner, Token, TokenKind};
use crate::limits;
use crate::profile::Since;

/// Tokens waiting to be read.
pub(super) struct Replacement {
    tokens: std::vec::IntoIter<Token>,
    /// The macro that they replace.
    from: Option<Rc<Macro>>,
    /// Set for a list that is expanded on its own, which nothing may read past.
    end: Option<Span>,
}

impl Preprocessor<'_, '_> {
    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let token = self.next_unexpanded();
            let Some(name) = token.word() else {
                return token;
            };
            let Some(found) = self.macros.get(&name).cloned() else {
                return token;
            };
            if !token.inert && self.yields_to_declaration(&found, token) {
                self.macros.remove(&name);
                return token;
            }
            if token.inert || !self.expand(token, Rc::clone(&found)) {
                self.forbid_unexpanded(&found, token);
                return token;
            }
        }
    }

    pub(super) fn next_unexpanded(&mut self) -> Token {
        while let Some(top) = self.replacements.last_mut() {
            if let Some(mut token) = top.tokens.next().filter(|_| !self.cx.halted) {
                let named = token.word().and_then(|name| self.macros.get(&name));
                token.inert |= named.is_some_and(|named| named.expanding.get());
                return token;
            }
            if let Some(end) = top.end {
                return Token::new(TokenKind::End, end);
            }
            self.pop_replacement();
        }
        self.next_from_file()
    }

    /// Runs `read` with `tokens` as the only input.
    pub(super) fn within_list<T>(
        &mut self,
        tokens: Vec<Token>,
        end: Span,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.replacements.len();
        self.replacements.push(Replacement {
            tokens: tokens.into_iter(),
            from: None,
            end: Some(end),
        });
        self.argument_depth += 1;
        let result = read(self);
        self.argument_depth -= 1;
        while self.replacements.len() > outer {
            self.pop_replacement();
        }
        result
    }

    pub(super) fn expand_list(&mut self, tokens: Vec<Token>, end: Span) -> Vec<Token> {
        self.within_list(tokens, end, |this| {
            std::iter::from_fn(|| Some(this.next_expanded()).filter(|token| !token.is_end()))
                .collect()
        })
    }

    fn unread(&mut self, tokens: Vec<Token>) {
        self.replacements.push(Replacement {
            tokens: tokens.into_iter(),
            from: None,
            end: None,
        });
    }

    fn pop_replacement(&mut self) {
        if let Some(finished) = self.replacements.pop().and_then(|top| top.from) {
            finished.expanding.set(false);
        }
    }

    /// Whether the user is declaring a name, such as `PI`, that an engine's macro would destroy.
    fn yields_to_declaration(&self, found: &Macro, token: Token) -> bool {
        let sources = &*self.cx.sources;
        !self.cx.profile.strict
            && self.follows_type()
            && sources.is_hidden(found.name)
            && !sources.is_hidden(token.span)
            && !found.is_alias()
    }

    /// Returns false if the name is not followed by the arguments that it needs.
    fn expand(&mut self, name: Token, found: Rc<Macro>) -> bool {
        let mut call = name.span;
        let mut arguments = Vec::new();
        if let Some(parameters) = &found.parameters {
            let next = self.next_unexpanded();
            if !next.is(Punct::OpenParen) {
                if !next.is_end() {
                    self.unread(vec![next]);
                }
                return false;
            }
            let Some((list, close)) = self.arguments(name, &found, parameters.len()) else {
                return true;
            };
            (arguments, call) = (list, self.cx.sources.join(call, close));
            self.substitute_in_turn(&found, &mut arguments, call);
        }
        if self.replacements.len() > limits::NESTING {
            self.cx
                .halt_too_deep(self.cx.sources.outermost(call), "macros");
        }
        if !self.charge(1, call) {
            return true;
        }
        let mut tokens = match &found.body {
            Body::Tokens(body, index) => {
                let define = &mut self.out.defines[*index];
                define.uses.push(call);
                let expansion = self.cx.sources.add_expansion(Expansion {
                    name: define.name,
                    call,
                    body: define.body,
                });
                self.substitute(&found, body, arguments, call, expansion)
            }
            Body::Line => vec![self.number(self.reader.line, call)],
            Body::File => vec![self.number(self.reader.number, call)],
        };
        if let Some(first) = tokens.first_mut() {
            (first.starts_line, first.space_before) = (name.starts_line, name.space_before);
        }
        found.expanding.set(true);
        self.replacements.push(Replacement {
            tokens: tokens.into_iter(),
            from: Some(found),
            end: None,
        });
        true
    }

    fn number(&mut self, value: u32, span: Span) -> Token {
        Token::new(
            TokenKind::Number(self.cx.names.intern(&value.to_string())),
            span,
        )
    }

    /// `__LINE__` in an argument is the line that it stands on, not the one where the call ends.
    fn with_line_settled(&mut self, token: Token) -> Token {
        let named = token.word().and_then(|name| self.macros.get(&name));
        match named.map(|named| &named.body) {
            Some(Body::Line) => self.number(self.reader.line, token.span),
            _ => token,
        }
    }

    /// Counts work against the limit, and returns whether to go on.
    pub(super) fn charge(&mut self, tokens: usize, call: Span) -> bool {
        self.expansion_work += tokens;
        // A token and the space after it take at least two bytes.
        if self.expansion_work > limits::SOURCE_BYTES / 2 {
            self.halt_too_large(call, "macros expand to more");
        }
        !self.cx.halted
    }

    /// Reads up to the closing bracket, and gives that bracket's place too.
    fn arguments(
        &mut self,
        name: Token,
        found: &Macro,
        expected: usize,
    ) -> Option<(Vec<Vec<Token>>, Span)> {
        let (mut tokens, mut commas) = (Vec::new(), Vec::new());
        let mut depth = 0usize;
        let close = loop {
            let token = self.next_unexpanded();
            if token.is_end() || !self.charge(1, name.span) {
                let message = format!(
                    "the arguments of `{}` have no closing `)`",
                    name.text(&self.cx.names)
                );
                self.cx.fault(Code::MacroArguments, name.span, message);
                self.unread(tokens);
                return None;
            }
            if token.starts_line {
                let what = "a macro's arguments on several lines";
                self.forbid(name.span, what, "put them all on one line");
            }
            match token.kind {
                TokenKind::Punct(Punct::CloseParen) if depth == 0 => break token.span,
                TokenKind::Punct(Punct::Comma) if depth == 0 => commas.push(tokens.len()),
                TokenKind::Punct(Punct::OpenParen) => depth += 1,
                TokenKind::Punct(Punct::CloseParen) => depth -= 1,
                _ => {}
            }
            tokens.push(self.with_line_settled(token));
        };
        let mut start = 0;
        let last = (expected > 0 || !tokens.is_empty()).then_some(tokens.len());
        let argument = |end: usize| tokens[std::mem::replace(&mut start, end + 1)..end].to_vec();
        let arguments = Vec::from_iter(commas.into_iter().chain(last).map(argument));
        if arguments.len() != expected {
            let takes = shadewright_source::counted(expected, "argument");
            let message = format!(
                "the macro `{}` takes {takes}, not {}",
                name.text(&self.cx.names),
                arguments.len()
            );
            let error = Diagnostic::error(
                Code::MacroArguments,
                self.cx.sources.join(name.span, close),
                message,
            );
            self.cx.derail(error.hint_at(found.name, "defined here"));
            return None;
        }
        Some((arguments, close))
    }

    fn substitute(
        &mut self,
        found: &Macro,
        body: &[Token],
        arguments: Vec<Vec<Token>>,
        call: Span,
        expansion: u32,
    ) -> Vec<Token> {
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut tokens: Vec<Token> = Vec::with_capacity(body.len());
        let is_paste = |index: usize| body.get(index).is_some_and(|token| token.is(Punct::Paste));
        // Where the tokens that a `##` would join onto begin.
        let mut left_start = 0;
        for (index, &token) in body
            .iter()
            .enumerate()
            .filter(|&(index, _)| !is_paste(index))
        {
            let joins_left = is_paste(index.wrapping_sub(1));
            let own = [Token {
                span: Span {
                    expansion,
                    ..token.span
                },
                ..token
            }];
            let parameter = token
                .word()
                .and_then(|word| found.parameters.as_ref()?.get(&word));
            let mut inserted = match parameter {
                None => &own[..],
                Some(&position) if joins_left || is_paste(index + 1) => &arguments[position],
                Some(&position) => expanded[position].get_or_insert_with(|| {
                    self.expand_list(arguments[position].clone(), call.after())
                }),
            };
            if !self.charge(inserted.len().max(1), call) {
                break;
            }
            if !joins_left {
                left_start = tokens.len();
            } else if let Some(left) = tokens[left_start..].last_mut()
                && let Some(&right) = inserted.split_off_first()
            {
                *left = self.paste(*left, right, call);
            }
            let first = tokens.len();
            tokens.extend_from_slice(inserted);
            if let Some(first) = tokens.get_mut(first).filter(|_| !joins_left) {
                first.space_before = token.space_before;
            }
        }
        tokens
    }

    fn paste(&mut self, left: Token, right: Token, call: Span) -> Token {
        let text = left.text(&self.cx.names) + &right.text(&self.cx.names);
        self.charge(text.len(), call);
        if !self.has_own_grammar() {
            self.cx
                .require(Since::desktop(130), call, "the `##` operator");
        }
        let kind = match Scanner::new(&text, 0)
            .next()
            .filter(|(_, bytes)| bytes.end == text.len())
        {
            Some((Lexeme::Word, _)) => TokenKind::Word(self.cx.names.intern(&text)),
            Some((Lexeme::Number, _)) => TokenKind::Number(self.cx.names.intern(&text)),
            Some((Lexeme::Punct(punct), _)) => TokenKind::Punct(punct),
            _ => {
                self.cx.fault(
                    Code::BadPaste,
                    call,
                    format!("`##` makes `{text}`, which is not one token"),
                );
                left.kind
            }
        };
        Token {
            space_before: left.space_before,
            ..Token::new(kind, call)
        }
    }
}
