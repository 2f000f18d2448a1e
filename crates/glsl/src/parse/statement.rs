//! Statements.

use shadewright_source::{Code, Diagnostic, Span};

use super::{Failed, Parsed, Parser};
use crate::check::{Breakable, Role};
use crate::grammar::Construct;
use crate::lex::{Keyword, Punct};
use crate::limits;
use crate::tree::{Case, ExprId, Loop, StmtId, StmtKind};

impl Parser<'_, '_, '_> {
    /// Counts one more level of statements while `read` runs.
    fn nested<T>(&mut self, at: Span, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.open_blocks == limits::NESTING {
            self.check.cx.halt_too_deep(at, "blocks");
            return Err(Failed);
        }
        self.open_blocks += 1;
        let result = read(self);
        self.open_blocks -= 1;
        result
    }

    fn scoped<T>(
        &mut self,
        opens_scope: bool,
        read: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let outer = opens_scope.then(|| self.check.open_scope());
        let result = read(self);
        if let Some(outer) = outer {
            self.check
                .close_scope(outer, self.scope_end(result.is_ok()));
        }
        result
    }

    /// The last token of what has been read, or the token at which that broke off.
    pub(super) fn scope_end(&self, is_whole: bool) -> Span {
        match is_whole && !self.is_unclosed {
            true => self.previous(),
            false => self.tokens[self.next_function.unwrap_or(self.position)].span,
        }
    }

    pub(super) fn block(&mut self, opens_scope: bool) -> Parsed<StmtId> {
        let opening = self.advance().span;
        let body = self.braced(opening, opens_scope, |this| Ok(this.statements(false)))?;
        Ok(self
            .check
            .statement(StmtKind::Block(body), self.since(opening)))
    }

    /// Reads what follows a `{`, and the `}`.
    fn braced<T>(
        &mut self,
        opening: Span,
        opens_scope: bool,
        read: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        self.nested(opening, |this| {
            this.scoped(opens_scope, |this| {
                let inside = read(this).inspect_err(|_| this.skip_to_closing_brace())?;
                if !this.eat(Punct::CloseBrace) {
                    let error =
                        Diagnostic::error(Code::Syntax, opening, "this `{` is never closed");
                    let hint = "a `}` is missing between here and the end of the text";
                    this.check.cx.derail(error.hint(hint));
                    this.is_unclosed = true;
                }
                Ok(inside)
            })
        })
    }

    /// Statements up to the end of a block, or to the next label of a `switch`.
    fn statements(&mut self, in_switch: bool) -> Vec<StmtId> {
        let mut statements = Vec::new();
        while !(self.peek().is(Punct::CloseBrace)
            || self.peek().is_end()
            || in_switch && self.at_label())
        {
            match self.statement() {
                Ok(statement) => statements.push(statement),
                Err(Failed) => self.recover(),
            }
        }
        statements
    }

    fn at_label(&self) -> bool {
        matches!(self.keyword(), Some(Keyword::Case | Keyword::Default))
    }

    fn statement(&mut self) -> Parsed<StmtId> {
        let start = self.peek();
        let kind = match self.keyword() {
            _ if start.is(Punct::OpenBrace) => return self.block(true),
            Some(Keyword::If) => self.if_chain(),
            Some(Keyword::For | Keyword::While) => self.scoped(true, Self::tested_loop),
            Some(Keyword::Do) => self.do_loop(),
            Some(Keyword::Switch) => self.switch(),
            _ => self.simple_statement(),
        }?;
        Ok(self.check.statement(kind, self.since(start.span)))
    }

    /// A statement that holds no other.
    fn simple_statement(&mut self) -> Parsed<StmtKind> {
        let span = self.peek().span;
        let kind = match self.keyword() {
            Some(keyword @ (Keyword::Break | Keyword::Continue | Keyword::Discard)) => {
                self.advance();
                self.check.jump(keyword, span)
            }
            Some(Keyword::Return) => {
                self.advance();
                let ends = self.peek().is(Punct::Semicolon) || self.peek().is(Punct::CloseBrace);
                let value = if ends { None } else { Some(self.expression()?) };
                self.check.leave_function(value, span)
            }
            Some(Keyword::Else) => {
                let error = Diagnostic::error(Code::Syntax, span, "this `else` has no `if`");
                return Err(
                    self.fail(error.hint("look for a stray `;` or missing braces after the `if`"))
                );
            }
            Some(Keyword::Case | Keyword::Default) => {
                return Err(self.fail(Diagnostic::error(
                    Code::Syntax,
                    span,
                    "a label must be directly inside a `switch`",
                )));
            }
            _ => return self.declaration_or_expression(),
        };
        self.semicolon()?;
        Ok(kind)
    }

    fn declaration_or_expression(&mut self) -> Parsed<StmtKind> {
        if self.eat(Punct::Semicolon) {
            return Ok(StmtKind::Block(Vec::new()));
        }
        if self.at_declaration() {
            return self.declaration().map(StmtKind::Declare);
        }
        if self.at_placeholder() {
            let name = self.name()?;
            self.check.undeclared(name, Role::Statement);
            return Ok(StmtKind::Block(Vec::new()));
        }
        let value = self.expression()?;
        self.semicolon()?;
        Ok(StmtKind::Expr(value))
    }

    /// Whether an unknown word stands alone where a statement should, as a program's mark does.
    fn at_placeholder(&self) -> bool {
        let (word, next) = (self.peek().word(), self.ahead(1));
        word.is_some_and(|word| !self.check.is_known(word))
            && self.keyword().is_none()
            && (next.word().is_some() || next.is(Punct::CloseBrace))
    }

    /// The statement that an `if` or a loop governs.
    fn body(&mut self, opens_scope: bool) -> Parsed<StmtId> {
        if self.peek().is(Punct::OpenBrace) {
            return self.block(opens_scope);
        }
        self.nested(self.peek().span, |this| {
            this.scoped(opens_scope, Self::statement)
        })
    }

    fn test(&mut self) -> Parsed<ExprId> {
        let value = self.bracketed(Punct::OpenParen, Self::expression)?;
        Ok(self.check.condition(value))
    }

    fn if_chain(&mut self) -> Parsed<StmtKind> {
        let mut arms = Vec::new();
        while self.eat_keyword(Keyword::If) {
            arms.push((self.test()?, self.body(true)?));
            if !self.eat_keyword(Keyword::Else) {
                return Ok(StmtKind::If(arms, None));
            }
        }
        Ok(StmtKind::If(arms, Some(self.body(true)?)))
    }

    fn tested_loop(&mut self) -> Parsed<StmtKind> {
        let is_for = self.keyword() == Some(Keyword::For);
        let keyword = self.take_keyword();
        let mut init = Vec::new();
        let (condition, step) = self.bracketed(Punct::OpenParen, |this| {
            if is_for {
                this.for_header(&mut init)
            } else {
                Ok((Some(this.loop_condition(&mut init)?), None))
            }
        })?;
        let counter = self.check.webgl_loop(keyword, &init, condition, step);
        self.check.enter(Breakable::Loop(counter));
        let body = self.body(!self.check.cx.profile.strict || self.has_own_grammar());
        self.check.leave();
        Ok(StmtKind::Loop(Loop {
            init,
            condition,
            body_first: false,
            body: body?,
            step,
        }))
    }

    fn for_header(&mut self, init: &mut Vec<StmtId>) -> Parsed<(Option<ExprId>, Option<ExprId>)> {
        let start = self.peek().span;
        let first = self.declaration_or_expression()?;
        if matches!(first, StmtKind::Expr(_)) {
            self.check
                .cx
                .require_construct(Construct::ForWithoutDeclaration, start);
        }
        init.push(self.check.statement(first, self.since(start)));
        let condition = if self.peek().is(Punct::Semicolon) {
            None
        } else {
            Some(self.loop_condition(init)?)
        };
        self.expect(Punct::Semicolon)?;
        let step = if self.peek().is(Punct::CloseParen) {
            None
        } else {
            Some(self.loop_expression()?)
        };
        Ok((condition, step))
    }

    /// A condition may declare a variable, whose declaration is then added to `init`.
    fn loop_condition(&mut self, init: &mut Vec<StmtId>) -> Parsed<ExprId> {
        let start = self.peek().span;
        let value = if self.at_declaration() {
            self.check.require(Construct::ConditionDeclaration, start);
            let (qualifiers, specifier) = (self.qualifiers()?, self.type_specifier()?);
            let variable = self.variable(&qualifiers, specifier)?;
            let Some(value) = self.check.initialiser_as_assignment(variable) else {
                return Err(self.expected("`=`"));
            };
            init.push(
                self.check
                    .statement(StmtKind::Declare(vec![variable]), self.since(start)),
            );
            value
        } else {
            self.loop_expression()?
        };
        Ok(self.check.condition(value))
    }

    fn do_loop(&mut self) -> Parsed<StmtKind> {
        let keyword = self.take_keyword();
        self.check.webgl_loop(keyword, &[], None, None);
        self.check.enter(Breakable::Loop(None));
        let body = self.body(true);
        self.check.leave();
        let body = body?;
        if !self.eat_keyword(Keyword::While) {
            return Err(self.expected("`while`"));
        }
        let condition = Some(self.test()?);
        self.semicolon()?;
        Ok(StmtKind::Loop(Loop {
            init: Vec::new(),
            condition,
            body_first: true,
            body,
            step: None,
        }))
    }

    fn switch(&mut self) -> Parsed<StmtKind> {
        self.take_keyword();
        let selector = self.bracketed(Punct::OpenParen, Self::expression)?;
        let opening = self.peek().span;
        self.expect(Punct::OpenBrace)?;
        self.check.enter(Breakable::Switch);
        let cases = self.braced(opening, true, |this| this.cases(selector));
        self.check.leave();
        Ok(self.check.switch(selector, cases?))
    }

    fn cases(&mut self, selector: ExprId) -> Parsed<Vec<Case>> {
        let mut cases = Vec::new();
        while !self.peek().is(Punct::CloseBrace) && !self.peek().is_end() {
            if !self.at_label() {
                return Err(self.expected("`case` or `default`"));
            }
            let is_default = self.keyword() == Some(Keyword::Default);
            let start = self.advance().span;
            let label = if is_default {
                None
            } else {
                self.check_label();
                Some(self.expression()?)
            };
            self.expect(Punct::Colon)?;
            let value = label.map(|label| self.check.case_value(selector, label));
            cases.push(Case {
                value,
                span: self.since(start),
                body: self.scoped(self.has_own_grammar(), |it| Ok(it.statements(true)))?,
            });
        }
        Ok(cases)
    }
}
