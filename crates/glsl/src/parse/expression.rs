//! Expressions. Only brackets recurse; chains of operators are read in loops.

use shadewright_source::Code;

use super::{Parsed, Parser};
use crate::check::SelectArm;
use crate::grammar::Construct;
use crate::lex::{Keyword, Punct, Token, TokenKind, precedence};
use crate::tree::{BinaryOp, ExprId, TypeId, UnaryOp};

impl Parser<'_, '_, '_> {
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        let first = self.assignment()?;
        if self.peek().is(Punct::Comma) {
            let comma = self.peek().span;
            self.check
                .cx
                .require_construct(Construct::CommaOperator, comma);
        }
        self.sequence(first)
    }

    /// What a `for` tests or does after each round, where every grammar allows commas.
    pub(super) fn loop_expression(&mut self) -> Parsed<ExprId> {
        let first = self.assignment()?;
        self.sequence(first)
    }

    fn sequence(&mut self, first: ExprId) -> Parsed<ExprId> {
        if !self.peek().is(Punct::Comma) {
            return Ok(first);
        }
        let mut all = vec![first];
        while self.eat(Punct::Comma) {
            all.push(self.assignment()?);
        }
        Ok(self.check.sequence(all))
    }

    /// Assignments and `?:`, which both group from the right.
    pub(super) fn assignment(&mut self) -> Parsed<ExprId> {
        let mut targets = Vec::new();
        let mut arms = Vec::new();
        let mut value = loop {
            let left = self.binary()?;
            let token = self.peek();
            match token.kind {
                TokenKind::Punct(Punct::Question) => {
                    let value = self.bracketed(Punct::Question, Self::expression)?;
                    arms.push(SelectArm {
                        condition: left,
                        value,
                    });
                }
                TokenKind::Punct(Punct::Assign(op)) => {
                    self.advance();
                    targets.push((std::mem::take(&mut arms), left, op, token.span));
                }
                _ => break self.check.select(arms, left),
            }
        };
        while let Some((arms, target, op, span)) = targets.pop() {
            value = self.check.assign(target, op, span, value);
            value = self.check.select(arms, value);
        }
        Ok(value)
    }

    fn binary(&mut self) -> Parsed<ExprId> {
        let mut waiting = Vec::new();
        loop {
            let mut value = self.unary()?;
            let token = self.peek();
            let next = match token.kind {
                TokenKind::Punct(Punct::Operator(op)) => Some(op),
                _ => None,
            };
            let binds = next.map_or(0, precedence);
            while let Some((left, op, span)) = waiting.pop_if(|(_, op, _)| precedence(*op) >= binds)
            {
                value = self.check.grammar_binary(left, op, span, value);
            }
            let Some(op) = next else { return Ok(value) };
            self.advance();
            waiting.push((value, op, token.span));
        }
    }

    fn unary(&mut self) -> Parsed<ExprId> {
        let start = self.position;
        while unary_op(self.peek()).is_some() || increment_op(self.peek()).is_some() {
            self.advance();
        }
        let prefixes = &self.tokens[start..self.position];
        let primary = self.primary()?;
        let mut value = self.postfix(primary)?;
        for &prefix in prefixes.iter().rev() {
            if let Some(op) = unary_op(prefix) {
                value = self.check.grammar_unary(op, prefix.span, value);
            } else if let Some(op) = increment_op(prefix) {
                value = self.check.increment(value, op, prefix.span, false);
            }
        }
        Ok(value)
    }

    fn postfix(&mut self, mut value: ExprId) -> Parsed<ExprId> {
        loop {
            let token = self.peek();
            value = if token.is(Punct::OpenBracket) {
                let index = self.bracketed(Punct::OpenBracket, Self::expression)?;
                self.check.index(value, index, self.previous())
            } else if self.eat(Punct::Dot) {
                let name = self.name()?;
                if self.peek().is(Punct::OpenParen) {
                    let arguments = self.arguments()?;
                    self.check.method(value, name, &arguments, self.previous())
                } else {
                    self.check.member(value, name)
                }
            } else if let Some(op) = increment_op(token) {
                self.advance();
                self.check.increment(value, op, token.span, true)
            } else {
                return Ok(value);
            };
        }
    }

    fn primary(&mut self) -> Parsed<ExprId> {
        let token = self.peek();
        match (token.kind, self.keyword()) {
            (TokenKind::Number(text), _) => {
                self.advance();
                Ok(self.check.number(text, token.span))
            }
            (TokenKind::Punct(Punct::OpenParen), _) => self.parenthesised(),
            (TokenKind::Punct(Punct::OpenBrace), _) if self.has_own_grammar() => {
                self.braced_value()
            }
            (_, Some(Keyword::Bool(value))) => {
                self.advance();
                Ok(self.check.boolean(value, token.span))
            }
            _ if self.at_type_name() => {
                let ty = self.type_specifier()?.ty;
                if !self.peek().is(Punct::OpenParen) {
                    return Err(self.type_as_value(token, ty));
                }
                let arguments = self.arguments()?;
                Ok(self.check.construct(ty, arguments, self.since(token.span)))
            }
            (TokenKind::Word(_), None) => {
                let name = self.name()?;
                if !self.peek().is(Punct::OpenParen) {
                    return Ok(self
                        .check
                        .variable(name, self.peek().is(Punct::OpenBracket)));
                }
                if let Some(test) = self.mode_test(name) {
                    return test;
                }
                let arguments = self.arguments()?;
                Ok(self.check.call(name, arguments, self.since(token.span)))
            }
            _ => Err(self.expected("a value")),
        }
    }

    fn parenthesised(&mut self) -> Parsed<ExprId> {
        let start = self.peek().span;
        let inner = self.bracketed(Punct::OpenParen, Self::expression)?;
        Ok(self.check.parenthesise(inner, self.since(start)))
    }

    fn type_as_value(&mut self, first: Token, ty: TypeId) -> super::Failed {
        let name = self.check.type_name(ty);
        let error = shadewright_source::Diagnostic::error(
            Code::Syntax,
            first.span,
            format!("expected a value, found the type `{name}`"),
        );
        self.fail(error.hint(format!("to convert a value, write `{name}(value)`")))
    }

    fn arguments(&mut self) -> Parsed<Vec<ExprId>> {
        self.bracketed(Punct::OpenParen, |this| {
            let mut arguments = Vec::new();
            if !this.at_empty_list() {
                loop {
                    arguments.push(this.assignment()?);
                    if !this.eat(Punct::Comma) {
                        break;
                    }
                }
            }
            Ok(arguments)
        })
    }

    /// Whether a list of arguments or parameters is empty, which it may say with `void`.
    pub(super) fn at_empty_list(&mut self) -> bool {
        if self.ahead(1).is(Punct::CloseParen)
            && self.eat_keyword(Keyword::Type(crate::tree::Type::Void))
        {
            let void = self.previous();
            self.check
                .cx
                .require_construct(Construct::VoidParameter, void);
        }
        self.peek().is(Punct::CloseParen)
    }

    /// What follows the `=` of a declaration.
    pub(super) fn initialiser(&mut self, ty: TypeId) -> Parsed<ExprId> {
        let start = self.peek();
        if !start.is(Punct::OpenBrace) {
            return self.assignment();
        }
        let items = self.bracketed(Punct::OpenBrace, |this| {
            let mut items = Vec::new();
            loop {
                items.push(this.initialiser(this.check.part_type(ty, items.len()))?);
                if !this.eat(Punct::Comma) {
                    return Ok(items);
                } else if this.peek().is(Punct::CloseBrace) {
                    this.check
                        .require(Construct::TrailingComma, this.previous());
                    return Ok(items);
                }
            }
        })?;
        Ok(self.check.list(ty, items, self.since(start.span)))
    }
}

fn unary_op(token: Token) -> Option<UnaryOp> {
    match token.kind {
        TokenKind::Punct(Punct::Operator(BinaryOp::Add)) => Some(UnaryOp::Plus),
        TokenKind::Punct(Punct::Operator(BinaryOp::Sub)) => Some(UnaryOp::Negate),
        TokenKind::Punct(Punct::Bang) => Some(UnaryOp::Not),
        TokenKind::Punct(Punct::Tilde) => Some(UnaryOp::BitNot),
        _ => None,
    }
}

fn increment_op(token: Token) -> Option<BinaryOp> {
    match token.kind {
        TokenKind::Punct(Punct::Increment) => Some(BinaryOp::Add),
        TokenKind::Punct(Punct::Decrement) => Some(BinaryOp::Sub),
        _ => None,
    }
}
