//! Operators.

use shadewright_source::facts::Feature;
use shadewright_source::{Code, Diagnostic, Span};

use super::{Checker, convert};
use crate::profile::Since;
use crate::tree::{BinaryOp, ExprId, ExprKind, Scalar, Shape, Step, TypeId, Types, UnaryOp};

/// One `condition ? value :` of a chain.
pub(crate) struct SelectArm {
    pub condition: ExprId,
    pub value: ExprId,
}

/// The types that an operator's sides are converted to, and that of its result.
struct Typing {
    left: TypeId,
    right: TypeId,
    result: TypeId,
}

fn needs_integers(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Rem | ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor)
}

fn numeric_typing(op: BinaryOp, a: Shape, b: Shape) -> Option<Typing> {
    use BinaryOp::*;
    if matches!(op, ShiftLeft | ShiftRight) {
        let fits =
            a.scalar.is_integer() && b.scalar.is_integer() && (b.is_scalar() || a.rows == b.rows);
        return fits.then(|| Typing {
            left: a.id(),
            right: b.id(),
            result: a.id(),
        });
    }
    let widens = |from: Shape, to: Shape| {
        from.scalar == to.scalar || convert::implicit(from.scalar, to.scalar).is_some()
    };
    let scalar = if widens(a, b) {
        b.scalar
    } else {
        widens(b, a).then_some(a.scalar)?
    };
    let (a, b) = (a.of(scalar), b.of(scalar));
    let result = match op {
        Equal | NotEqual => (a == b).then_some(Types::BOOL)?,
        And | Or | Xor => (a == b && a.id() == Types::BOOL).then_some(Types::BOOL)?,
        _ if scalar == Scalar::Bool || needs_integers(op) && !scalar.is_integer() => return None,
        Less | LessEqual | Greater | GreaterEqual => {
            (a.is_scalar() && b.is_scalar()).then_some(Types::BOOL)?
        }
        _ if a.is_scalar() => b.id(),
        _ if b.is_scalar() => a.id(),
        Mul if a.is_matrix() => {
            (a.columns == b.rows).then_some(Shape { rows: a.rows, ..b }.id())?
        }
        Mul if b.is_matrix() => {
            (a.rows == b.rows).then_some(Shape::vector(scalar, b.columns).id())?
        }
        _ => (a == b).then_some(a.id())?,
    };
    Some(Typing {
        left: a.id(),
        right: b.id(),
        result,
    })
}

impl Checker<'_, '_> {
    pub fn unary(&mut self, op: UnaryOp, op_span: Span, operand: ExprId) -> ExprId {
        let span = self.through(operand, op_span);
        if self.is_error(operand) {
            return self.invalid(span);
        }
        let fits = self.shape(operand).is_some_and(|shape| match op {
            UnaryOp::Plus | UnaryOp::Negate => shape.scalar != Scalar::Bool,
            UnaryOp::Not => shape.id() == Types::BOOL,
            UnaryOp::BitNot => shape.scalar.is_integer(),
        });
        if !fits {
            let message = format!(
                "`{}` does not work on {}",
                ["+", "-", "!", "~"][op as usize],
                self.described(operand)
            );
            let error = match op {
                UnaryOp::Not => self.mismatch(operand, Types::BOOL, message),
                _ => Diagnostic::error(Code::BadOperands, span, message),
            };
            return self.refuse(error, span);
        }
        if op == UnaryOp::BitNot {
            self.cx.require_feature(
                Feature::IntegerOperator,
                Since::MODERN,
                op_span,
                "the `~` operator",
            );
        }
        self.add(ExprKind::Unary(op, operand), self.ty(operand), span)
    }

    /// Reports it if the operator does not suit its sides.
    fn typing(&mut self, left: ExprId, op: BinaryOp, span: Span, right: ExprId) -> Option<Typing> {
        if self.any_error(&[left, right]) {
            return None;
        }
        let ty = self.ty(left);
        let typing = match (self.shape(left), self.shape(right)) {
            (Some(a), Some(b)) => numeric_typing(op, a, b),
            _ if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual)
                && ty == self.ty(right)
                && ty != Types::VOID =>
            {
                return self.is_whole_value(ty, span, "compared").then_some(Typing {
                    left: ty,
                    right: ty,
                    result: Types::BOOL,
                });
            }
            _ => None,
        };
        match typing {
            None => self.cx.report(self.bad_operands(left, op, span, right)),
            Some(_) if needs_integers(op) && self.cx.lacks(Since::MODERN) => {
                self.cx.require_feature(
                    Feature::IntegerOperator,
                    Since::MODERN,
                    span,
                    &format!("the `{}` operator", op.symbol()),
                );
            }
            Some(_) => {}
        }
        typing
    }

    fn bad_operands(&self, left: ExprId, op: BinaryOp, span: Span, right: ExprId) -> Diagnostic {
        use BinaryOp::*;
        let message = format!(
            "`{}` does not work on {} and {}",
            op.symbol(),
            self.described(left),
            self.described(right)
        );
        let error = Diagnostic::error(Code::BadOperands, span, message);
        let (Some(a), Some(b)) = (self.shape(left), self.shape(right)) else {
            return error;
        };
        let either = |scalar| a.scalar == scalar || b.scalar == scalar;
        error.hint(match op {
            Rem if either(Scalar::Float) => "for floats, use `mod(a, b)`".to_owned(),
            BitXor if either(Scalar::Float) => "for a power, use `pow(a, b)`".to_owned(),
            BitAnd | BitOr | BitXor if either(Scalar::Bool) => {
                format!("for booleans, use `{0}{0}`", op.symbol())
            }
            And | Or | Xor => "each side must be one `bool`, such as a comparison".to_owned(),
            _ if either(Scalar::Bool) => "turn a `bool` into 0 or 1 with `float(...)`".to_owned(),
            _ if needs_integers(op) && either(Scalar::Float) => "it needs integers".to_owned(),
            Less | LessEqual | Greater | GreaterEqual => {
                "compare one component, or use a function such as `all(lessThan(a, b))`".to_owned()
            }
            _ if a.is_matrix() || b.is_matrix() => "their sizes must agree".to_owned(),
            _ => format!(
                "their sizes must agree; pick components of the longer, as with `.{}`",
                &"xyzw"[..a.rows.min(b.rows).into()]
            ),
        })
    }

    /// Whether values of a type can be copied and compared; reports it if not.
    pub(super) fn is_whole_value(&mut self, ty: TypeId, span: Span, verb: &str) -> bool {
        let summary = self.types.summary(ty);
        if summary.has_sampler {
            let error = Diagnostic::error(
                Code::SamplerAsValue,
                span,
                format!("a sampler cannot be {verb}"),
            );
            self.cx
                .report(error.hint("a sampler can only be a uniform, or be passed to a function"));
        } else if summary.has_array {
            self.cx.require(
                Since::both(300, 120),
                span,
                &format!("arrays that are {verb} as a whole"),
            );
        }
        !summary.has_sampler
    }

    pub fn binary(&mut self, left: ExprId, op: BinaryOp, op_span: Span, right: ExprId) -> ExprId {
        let span = self.through(left, self.span(right));
        let Some(typing) = self.typing(left, op, op_span, right) else {
            return self.invalid(span);
        };
        let left = self.convert(left, typing.left).unwrap_or(left);
        let operand = self.convert(right, typing.right).unwrap_or(right);
        let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        let precision = self.expressions[left]
            .precision
            .max(self.expressions[operand].precision.filter(|_| !is_shift));
        let step = Step {
            op,
            operand,
            ty: typing.result,
            precision,
            span: op_span,
        };

        let result_precision = precision.filter(|_| self.takes_precision(step.ty));
        let added = self.facts[operand.index()];
        let (chain, facts) = (&mut self.expressions[left], &mut self.facts[left.index()]);
        match &mut chain.kind {
            ExprKind::Binary(_, steps) if !facts.parenthesised => {
                steps.push(step);
                let length = steps.len();
                (chain.ty, chain.precision, chain.span) = (step.ty, result_precision, span);
                (facts.known, facts.height) = (
                    facts.known.max(added.known),
                    facts.height.max(added.height + 1),
                );
                self.check_webgl_chain(length, op_span);
                self.limit_height(left);
                left
            }
            _ => self.add(ExprKind::Binary(left, vec![step]), step.ty, span),
        }
    }

    pub fn select(&mut self, arms: Vec<SelectArm>, otherwise: ExprId) -> ExprId {
        let Some(first) = arms.first() else {
            return otherwise;
        };
        let span = self.through(first.condition, self.span(otherwise));
        let widest = |ty, arm: &SelectArm| {
            if self.conversion(ty, self.ty(arm.value)).is_some() {
                self.ty(arm.value)
            } else {
                ty
            }
        };
        let ty = arms.iter().fold(self.ty(otherwise), widest);
        let other_side = |_: &Self| "the other side of this `?:` is".to_owned();
        let arms: Vec<_> = arms
            .iter()
            .map(|arm| {
                (
                    self.condition(arm.condition),
                    self.coerce(arm.value, ty, other_side),
                )
            })
            .collect();
        let otherwise = self.coerce(otherwise, ty, other_side);
        let is_sound = !self.is_error_type(ty)
            && !arms
                .iter()
                .any(|&(condition, value)| self.any_error(&[condition, value]));
        if !is_sound || !self.is_whole_value(ty, span, "chosen by `?:`") {
            return self.invalid(span);
        }
        self.check_webgl_choice(ty, span);
        self.add(ExprKind::Select(arms, otherwise), ty, span)
    }

    pub fn assign(
        &mut self,
        target: ExprId,
        op: Option<BinaryOp>,
        op_span: Span,
        value: ExprId,
    ) -> ExprId {
        let (ty, span) = (self.ty(target), self.through(target, self.span(value)));
        // A line that was pasted from a diff starts so, and desktop compilers take it.
        if let ExprKind::Unary(UnaryOp::Plus, inner) = self.expressions[target].kind {
            if !self.cx.profile.mesa {
                let message = "a value with `+` before it cannot be changed";
                self.cx
                    .tolerate(Diagnostic::error(Code::NotAssignable, span, message));
            }
            return self.assign(inner, op, op_span, value);
        }
        if !self.check_writable(target) || !self.is_whole_value(ty, op_span, "assigned") {
            return self.invalid(span);
        }
        let value = match op.map(|op| self.typing(target, op, op_span, value)) {
            None => self.coerce(value, ty, |_| "the left side is".to_owned()),
            Some(None) => return self.invalid(span),
            Some(Some(typing)) if typing.result == ty => {
                self.convert(value, typing.right).unwrap_or(value)
            }
            Some(Some(typing)) => {
                let message = format!(
                    "the left side is {}, but the result is `{}`",
                    self.described(target),
                    self.type_name(typing.result)
                );
                self.refuse(self.mismatch(value, ty, message), span)
            }
        };
        if self.is_error(value) {
            return self.invalid(span);
        }
        self.add(ExprKind::Assign { target, op, value }, ty, span)
    }

    pub fn increment(
        &mut self,
        target: ExprId,
        op: BinaryOp,
        op_span: Span,
        postfix: bool,
    ) -> ExprId {
        let span = self.through(target, op_span);
        if !self.check_writable(target) {
            return self.invalid(span);
        }
        if self
            .shape(target)
            .is_none_or(|shape| shape.scalar == Scalar::Bool)
        {
            let message = format!(
                "`{0}{0}` does not work on {1}",
                op.symbol(),
                self.described(target)
            );
            return self.refuse(Diagnostic::error(Code::BadOperands, span, message), span);
        }
        self.add(
            ExprKind::Increment {
                target,
                op,
                postfix,
            },
            self.ty(target),
            span,
        )
    }
}
