//! What Godot accepts, and gives another meaning than GLSL does. We follow Godot, with a warning.

use shadewright_source::{Code, Diagnostic, Span};

use crate::check::Checker;
use crate::grammar::Construct;
use crate::lex::{Symbol, number};
use crate::tree::{BinaryOp, ExprId, ExprKind, Scalar, Shape, UnaryOp};

/// How many decimals Godot writes into the GLSL that it makes.
const DECIMALS: usize = 14;

impl Checker<'_, '_> {
    fn warn_of_meaning(&mut self, span: Span, message: String, advice: &str) {
        let warning = Diagnostic::warning(Code::EngineDiffers, span, message);
        self.cx.warn(warning.hint(advice));
    }

    /// Whether a text is written for a release that drops the brackets round some operations.
    fn drops_brackets(&self, span: Span) -> bool {
        self.grammar_lacks(Construct::AssignmentAsOperand) && self.grammar_at(span).is_some()
    }

    /// A literal, if Godot does not read it as GLSL does.
    pub(in crate::check) fn grammar_number(&mut self, text: Symbol, span: Span) -> Option<ExprId> {
        let title = self.grammar_at(span)?.title;
        let text = self.cx.names[text].to_owned();
        let (scalar, bits) = match number::parse_decimal(&text) {
            Some((scalar, value)) => (scalar, self.whole_number(&text, scalar, value, span)),
            None => {
                let number = number::parse(&text).ok()?;
                let value = f32::from_bits(number.bits);
                let is_written = !self.reading.is_uniform;
                if number.float_suffix > 1
                    || number.lacks_point && self.grammar_lacks(Construct::PointlessFloat)
                    || value.is_infinite() && is_written
                {
                    let message = format!("{title} does not have the number `{text}`");
                    self.forbid(
                        span,
                        message,
                        "write a float as `1.0` or `2.5e6`, up to `3.4e38`",
                    );
                }
                let written = format!("{value:.DECIMALS$}").parse::<f32>().ok();
                let written = written.filter(|_| is_written && self.drops_brackets(span))?;
                if written == 0.0 && value != 0.0 {
                    let message = format!("{title} keeps {DECIMALS} decimals, so `{text}` is 0");
                    self.warn_of_meaning(span, message, "use `1e-14` or more, or a uniform");
                }
                (Scalar::Float, written.to_bits())
            }
        };
        Some(self.add(ExprKind::Literal(bits), Shape::vector(scalar, 1).id(), span))
    }

    fn whole_number(&mut self, text: &str, scalar: Scalar, value: u64, span: Span) -> u32 {
        let (most, advice) = match scalar {
            Scalar::Uint => (u32::MAX, "add `.0` to make it a float"),
            _ => (
                i32::MAX as u32,
                "add `u` to make it a `uint`, or `.0` for a float",
            ),
        };
        if value > most.into() {
            let message = format!("`{text}` is too large, and Godot's value for it varies");
            self.warn_of_meaning(span, message, advice);
        } else if value > 7 && text.starts_with('0') && !text.contains(['x', 'X']) {
            let message = format!("Godot reads `{text}` as {value}, where GLSL takes it for octal");
            self.warn_of_meaning(span, message, "leave out the zeros at its start");
        }
        value.min(most.into()) as u32
    }

    /// An operator before a value. Godot writes two minus signs in a row as one.
    pub fn grammar_unary(&mut self, op: UnaryOp, span: Span, operand: ExprId) -> ExprId {
        let value = self.unary(op, span, operand);
        match self.is_literal(value) {
            true => value,
            false => self.without_second_minus(value),
        }
    }

    fn without_second_minus(&mut self, value: ExprId) -> ExprId {
        let negated = |id: ExprId| match self.expressions[id].kind {
            ExprKind::Unary(UnaryOp::Negate, inner) => Some(inner),
            _ => None,
        };
        let span = self.span(value);
        match negated(value).filter(|&inner| negated(inner).is_some()) {
            Some(inner) if self.drops_brackets(span) => {
                let message = "Godot loses one of these two minus signs".to_owned();
                self.warn_of_meaning(span, message, "leave both out, or multiply by `-1.0`");
                self.expressions[inner].span = span;
                inner
            }
            _ => value,
        }
    }

    /// An operator between two values. Godot writes `(a = b) + c` as `a = b + c`.
    pub fn grammar_binary(
        &mut self,
        left: ExprId,
        op: BinaryOp,
        at: Span,
        right: ExprId,
    ) -> ExprId {
        use BinaryOp::*;
        if !self.drops_brackets(at) {
            return self.binary(left, op, at, right);
        }
        // The signs of a literal that stands alone, or in brackets, are folded rightly.
        let [left, right] =
            [left, right].map(|side| match self.facts[side.index()].parenthesised {
                true => side,
                false => self.without_second_minus(side),
            });
        let keeps_type = !matches!(
            op,
            Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual
        ) && (self.ty(right) == self.ty(left)
            || self.shape(right).is_some_and(Shape::is_scalar));
        match self.expressions[left].kind {
            ExprKind::Assign {
                target,
                op: outer,
                value,
            } if keeps_type => {
                let message = "Godot drops these brackets, so the rest is assigned too".to_owned();
                self.warn_of_meaning(self.span(left), message, "assign in a statement of its own");
                let value = self.binary(value, op, at, right);
                self.assign(target, outer, at, value)
            }
            _ => self.binary(left, op, at, right),
        }
    }
}
