//! Rewrites that keep every bit, and those that leave the runners fewer cases.

use shadewright_math::Primitive::{self, *};
use shadewright_math::{FALSE, TRUE};

use super::{Builder, Operation, Reg};

impl Builder {
    pub(super) fn simplify(&mut self, primitive: Primitive, operands: [Reg; 3]) -> Option<Reg> {
        self.by_identity(primitive, operands)
            .or_else(|| self.predicated(primitive, operands))
    }

    fn negated(&self, mask: Reg) -> Option<Reg> {
        self.definition(mask)
            .filter(|&(primitive, ..)| primitive == Not)
            .map(|(_, opposite, _)| opposite)
    }

    fn by_identity(&mut self, primitive: Primitive, [a, b, c]: [Reg; 3]) -> Option<Reg> {
        Some(
            match (primitive, self.as_constant(a), self.as_constant(b)) {
                (ToBits | FromBits, ..) => a,
                (Neg, ..) => self.with_int(BitXor, a, 0x8000_0000),
                (Abs, ..) => self.with_int(BitAnd, a, 0x7fff_ffff),
                (
                    IntAdd | IntSub | BitOr | BitXor | ShiftLeft | IntShiftRight | UintShiftRight,
                    _,
                    Some(0),
                ) => a,
                (IntMul, _, Some(0)) => b,
                (IntMul, _, Some(factor)) if factor.is_power_of_two() => {
                    self.with_int(ShiftLeft, a, factor.ilog2())
                }
                (Mul | Div, _, Some(bits)) if bits == 1f32.to_bits() => a,
                (And, _, Some(TRUE))
                | (Or | Xor | AndNot, _, Some(FALSE))
                | (AndNot, Some(FALSE), _) => a,
                (And, _, Some(FALSE)) | (Or, _, Some(TRUE)) => b,
                (And | Or, ..) if a == b => a,
                (AndNot, _, Some(TRUE)) => self.boolean(false),
                (AndNot, Some(TRUE), _) => self.unary(Not, b),
                (Not, ..) => self.negated(a)?,
                (And, ..) => match (self.negated(a), self.negated(b)) {
                    (_, Some(b)) => self.binary(AndNot, a, b),
                    (Some(a), _) => self.binary(AndNot, b, a),
                    _ => return None,
                },
                (AndNot, ..) => self.binary(And, a, self.negated(b)?),
                (Select, Some(TRUE), _) => b,
                (Select, Some(_), _) => c,
                (Select, ..) if b == c => b,
                (Select, ..) if self.is_mask(b) => {
                    let chosen = self.binary(And, a, b);
                    let otherwise = self.binary(AndNot, c, a);
                    self.binary(Or, chosen, otherwise)
                }
                (Select, ..) => self.select(self.negated(a)?, c, b),
                _ => return None,
            },
        )
    }

    /// Folds a mask into the instruction that made the other operand.
    fn predicated(&mut self, primitive: Primitive, [a, b, c]: [Reg; 3]) -> Option<Reg> {
        match primitive {
            And => self
                .compare_within(a, true, b)
                .or_else(|| self.compare_within(b, true, a)),
            AndNot => match self.definition(b)? {
                (Or, first, second) => {
                    let rest = self.compare_within(second, false, a)?;
                    self.compare_within(first, false, rest)
                }
                _ => self.compare_within(b, false, a),
            },
            Select => {
                let (primitive @ (Add | Sub | Mul | Lesser | Greater | IntAdd | IntSub), x, y) =
                    self.definition(b)?
                else {
                    return None;
                };
                let (x, y) = if y == c && primitive.commutes() {
                    (y, x)
                } else {
                    (x, y)
                };
                let operation = Operation::ApplyWhere(primitive);
                (x == c && self.can_absorb(operation, b, a))
                    .then(|| self.operate(operation, [x, y, a]))
            }
            _ => None,
        }
    }

    fn compare_within(&mut self, condition: Reg, outcome: bool, mask: Reg) -> Option<Reg> {
        let (comparison @ (Less | LessEqual | Equal | NotEqual | IntLess | IntEqual), a, b) =
            self.definition(condition)?
        else {
            return None;
        };
        let operation = Operation::CompareWithin(comparison, outcome);
        self.can_absorb(operation, condition, mask)
            .then(|| self.operate(operation, [a, b, mask]))
    }
}
