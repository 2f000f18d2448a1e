//! `#if` and its relatives.

use shadewright_source::{Code, Diagnostic, Span};

use super::Preprocessor;
use super::directive::extra_token;
use crate::context::Context;
use crate::lex::{Punct, Token, TokenKind, number, precedence};
use crate::limits;
use crate::tree::{BinaryOp, Scalar};

/// An `#if` whose `#endif` has not come yet.
pub(super) struct Conditional {
    opening: Span,
    taken: bool,
    had_else: bool,
}

impl Preprocessor<'_, '_> {
    /// Carries out a conditional directive, and passes over whatever it leaves out.
    pub(super) fn conditional(&mut self, name: &str, span: Span) {
        let mut active = self.branch(name, span);
        while !active {
            let Some((name, span)) = self.skip_branch() else {
                return;
            };
            active = self.branch(&name, span);
        }
    }

    pub(super) fn close_conditionals(&mut self) {
        if let Some(open) = self.reader.conditionals.pop() {
            self.cx.fault(
                Code::UnbalancedConditional,
                open.opening,
                "this has no `#endif`",
            );
        }
    }

    /// Returns whether the text after the directive is compiled.
    fn branch(&mut self, name: &str, span: Span) -> bool {
        let assumed = self.assumption(name);
        if name.starts_with("if") {
            if self.reader.conditionals.len() == limits::NESTING {
                self.cx.halt_too_deep(span, "`#if` blocks");
            }
            let taken = if name == "if" {
                self.condition(span)
            } else {
                self.names_macro(span) == (name == "ifdef")
            };
            let taken = assumed.unwrap_or(taken);
            self.reader.conditionals.push(Conditional {
                opening: span,
                taken,
                had_else: false,
            });
            return taken;
        }
        let Some(mut open) = self.reader.conditionals.pop() else {
            self.cx.fault(
                Code::UnbalancedConditional,
                span,
                format!("this `#{name}` has no `#if`"),
            );
            return true;
        };
        if name == "endif" {
            self.end_line();
            return true;
        }
        if open.had_else {
            let error = Diagnostic::error(
                Code::UnbalancedConditional,
                span,
                format!("this `#{name}` comes after `#else`"),
            );
            self.cx
                .derail(error.hint_at(open.opening, "both belong to this"));
        }
        open.had_else = name == "else";
        let active = if open.had_else {
            self.end_line();
            !open.taken
        } else if open.taken {
            // Godot works a condition out even when an earlier one held.
            match self.cx.reads_whole() {
                true => _ = self.condition(span),
                false => self.skip_line(),
            }
            false
        } else {
            let holds = self.condition(span);
            assumed.unwrap_or(holds)
        };
        open.taken |= active;
        self.reader.conditionals.push(open);
        active
    }

    /// What the caller says of the condition that is about to be read.
    fn assumption(&self, name: &str) -> Option<bool> {
        self.assumed.first().filter(|_| !self.reader.hidden)?;
        let own = crate::syntax::condition(&format!("{name} {}", self.reader.rest_of_line()));
        Some(self.assumed.iter().find(|it| it.0 == own)?.1)
    }

    /// Reads up to the `#elif`, `#else` or `#endif` that ends a branch.
    fn skip_branch(&mut self) -> Option<(String, Span)> {
        let start = self.reader.here();
        self.reader.lax = true;
        let mut depth = 0usize;
        let found = loop {
            let hash = self.lex(false);
            if hash.is_end() {
                break None;
            }
            if !(hash.starts_line && hash.is(Punct::Hash)) {
                continue;
            }
            let word = self.lex(true);
            let name = word.text(&self.cx.names);
            match name.as_str() {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "endif" if depth > 0 => depth -= 1,
                "elif" | "else" | "endif" if depth == 0 => {
                    break Some((name, self.cx.sources.join(hash.span, word.span)));
                }
                _ => {}
            }
        };
        self.reader.lax = false;
        if !self.reader.hidden {
            let end = found
                .as_ref()
                .map_or(self.reader.here(), |(_, end)| end.before());
            self.out.inactive.push(self.cx.sources.join(start, end));
        }
        found
    }

    fn names_macro(&mut self, directive: Span) -> bool {
        let Some((name, _)) = self.macro_name(directive) else {
            return false;
        };
        self.end_line();
        self.macros.contains_key(&name)
    }

    /// A faulty condition counts as true, so that what it guards is still read.
    fn condition(&mut self, directive: Span) -> bool {
        let (line, end) = self.line();
        let defined = self.cx.names.intern("defined");
        // Here it is the operator, even if it is a macro elsewhere.
        let namesake = self.macros.remove(&defined);
        let tokens = self.within_list(line, end, |this| {
            let mut tokens = Vec::new();
            loop {
                let token = this.next_expanded();
                match token.kind {
                    TokenKind::End => return tokens,
                    TokenKind::Word(word) if word == defined => tokens.push(this.defined(token)),
                    _ => tokens.push(token),
                }
            }
        });
        self.macros.extend(namesake.map(|found| (defined, found)));
        let tokens = self.condition_in_c(tokens);
        self.evaluate(&tokens, directive, 1)
            .is_none_or(|values| values[0] != 0)
    }

    /// Reads the operand of `defined`, and gives the answer as a number.
    fn defined(&mut self, operator: Token) -> Token {
        if operator.span.expansion != 0 && self.cx.is_known_compiler() {
            let message = "`defined` cannot come from a macro; write it in the `#if` itself";
            self.cx
                .strict_error(Code::BadCondition, operator.span, message);
        }
        let first = self.next_unexpanded();
        let bracketed = first.is(Punct::OpenParen);
        let name = if bracketed {
            self.next_unexpanded()
        } else {
            first
        }
        .word();
        if name.is_none() || bracketed && !self.next_unexpanded().is(Punct::CloseParen) {
            self.cx.fault(
                Code::BadCondition,
                operator.span,
                "write `defined NAME` or `defined(NAME)`",
            );
        }
        let holds = name.is_some_and(|name| self.macros.contains_key(&name));
        Token {
            kind: TokenKind::Number(self.cx.names.intern(if holds { "1" } else { "0" })),
            ..operator
        }
    }

    /// The values of one to `most` integer expressions in a row.
    pub(super) fn evaluate(
        &mut self,
        tokens: &[Token],
        directive: Span,
        most: usize,
    ) -> Option<Vec<i32>> {
        let mut evaluator = Evaluator {
            cx: self.cx,
            tokens,
            last: directive,
            depth: 0,
        };
        let mut values = vec![evaluator.expression(true)?];
        while let Some(&next) = evaluator.tokens.first() {
            if values.len() == most {
                evaluator.cx.tolerate(extra_token(next));
                break;
            }
            values.push(evaluator.expression(true)?);
        }
        Some(values)
    }
}

struct Evaluator<'a, 's> {
    cx: &'a mut Context<'s>,
    tokens: &'a [Token],
    last: Span,
    depth: usize,
}

impl Evaluator<'_, '_> {
    fn next(&mut self) -> Option<Token> {
        let token = *self.tokens.split_off_first()?;
        self.last = token.span;
        Some(token)
    }

    fn fail(&mut self, message: &str) -> Option<i32> {
        self.cx.fault(Code::BadCondition, self.last, message);
        None
    }

    /// `live` is false where `&&` or `||` has already settled the answer.
    fn expression(&mut self, mut live: bool) -> Option<i32> {
        let mut waiting: Vec<(i32, BinaryOp, bool)> = Vec::new();
        loop {
            let mut value = self.operand(live)?;
            let next = match self.tokens.first().map(|token| token.kind) {
                Some(TokenKind::Punct(Punct::Operator(op))) => Some(op),
                _ => None,
            };
            let binds = next.map_or(0, precedence);
            while let Some((left, op, was_live)) =
                waiting.pop_if(|(_, op, _)| precedence(*op) >= binds)
            {
                live = was_live;
                if live && value == 0 && matches!(op, BinaryOp::Div | BinaryOp::Rem) {
                    return self.fail("this divides by zero");
                }
                value = apply(op, left, value);
            }
            let Some(op) = next else { return Some(value) };
            self.next();
            if op == BinaryOp::Xor && self.cx.is_known_compiler() {
                let message = "the preprocessor has no `^^`; use `!=`";
                self.cx.strict_error(Code::BadCondition, self.last, message);
            }
            waiting.push((value, op, live));
            live &= !matches!(
                (op, value != 0),
                (BinaryOp::And, false) | (BinaryOp::Or, true)
            );
        }
    }

    fn operand(&mut self, live: bool) -> Option<i32> {
        let Some(token) = self.next() else {
            return self.fail("a whole number should follow this");
        };
        if self.depth > limits::NESTING {
            self.cx.halt_too_deep(token.span, "brackets and operators");
            return None;
        }
        self.depth += 1;
        let value = match token.kind {
            TokenKind::Number(text) => match number::parse(&self.cx.names[text]) {
                Ok(number) if number.scalar != Scalar::Float => number.bits as i32,
                _ => return self.fail("the preprocessor only works with whole numbers"),
            },
            TokenKind::Word(_) => {
                if live && self.cx.is_strict_es() {
                    self.undefined(token);
                }
                0
            }
            TokenKind::Punct(Punct::Operator(BinaryOp::Add)) => self.operand(live)?,
            TokenKind::Punct(Punct::Operator(BinaryOp::Sub)) => self.operand(live)?.wrapping_neg(),
            TokenKind::Punct(Punct::Tilde) => !self.operand(live)?,
            TokenKind::Punct(Punct::Bang) => i32::from(self.operand(live)? == 0),
            TokenKind::Punct(Punct::OpenParen) => {
                let value = self.expression(live)?;
                if !self.next().is_some_and(|close| close.is(Punct::CloseParen)) {
                    return self.fail("a `)` is missing here");
                }
                value
            }
            _ => return self.fail("a whole number or a macro should stand here"),
        };
        self.depth -= 1;
        Some(value)
    }

    fn undefined(&mut self, token: Token) {
        let name = token.text(&self.cx.names);
        let message = format!("`{name}` is not a macro, and GLSL ES does not count it as 0");
        let error = Diagnostic::error(Code::UndefinedMacro, token.span, message);
        self.cx
            .strict(error.hint(format!("define it, or test `defined({name})`")));
    }
}

fn apply(op: BinaryOp, a: i32, b: i32) -> i32 {
    use BinaryOp::*;
    match op {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        Div => a.checked_div(b).unwrap_or(a),
        Rem => a.checked_rem(b).unwrap_or(0),
        ShiftLeft => a.wrapping_shl(b as u32),
        ShiftRight => a.wrapping_shr(b as u32),
        BitAnd => a & b,
        BitOr => a | b,
        BitXor => a ^ b,
        Less => (a < b).into(),
        LessEqual => (a <= b).into(),
        Greater => (a > b).into(),
        GreaterEqual => (a >= b).into(),
        Equal => (a == b).into(),
        NotEqual => (a != b).into(),
        And => (a != 0 && b != 0).into(),
        Or => (a != 0 || b != 0).into(),
        Xor => ((a != 0) != (b != 0)).into(),
    }
}
