//! Cheaper ways to the same bits, for every operand but for which NaN comes out.
//!
//! `x + 0.0` and `x * 0.0` are therefore not here: they differ from `x` and 0 for some `x`.

use shadewright_math::{FALSE, Function, Kind, Primitive as P, TRUE};

use crate::build::Builder;
use crate::{Op, Value};

const NEGATIVE_ZERO: u32 = 1 << 31;
const FRACTION: u32 = (1 << 23) - 1;

pub(super) fn primitive(b: &mut Builder, primitive: P, operands: [Value; 3]) -> Value {
    let operands = b.in_order(primitive, operands);
    let mut rules = Rules(b);
    let simpler = if operands
        .iter()
        .all(|&operand| rules.0.bits(operand).is_some())
    {
        None
    } else if primitive == P::Select {
        rules.select(operands)
    } else {
        (rules.float(primitive, operands))
            .or_else(|| rules.fused(primitive, operands))
            .or_else(|| rules.integer(primitive, operands))
            .or_else(|| rules.logic(primitive, operands))
            .or_else(|| rules.through_select(primitive, operands))
    };
    simpler.unwrap_or_else(|| b.primitive(primitive, operands))
}

pub(super) fn function(b: &mut Builder, function: Function, operands: [Value; 3]) -> Value {
    let simpler = Rules(b).function(function, operands);
    simpler.unwrap_or_else(|| b.function(function, operands))
}

struct Rules<'a>(&'a mut Builder);

impl Rules<'_> {
    fn one(&mut self, op: P, x: Value) -> Value {
        primitive(self.0, op, [x; 3])
    }

    fn two(&mut self, op: P, x: Value, y: Value) -> Value {
        primitive(self.0, op, [x, y, x])
    }

    fn with_bits(&mut self, op: P, x: Value, bits: u32) -> Value {
        let y = self.0.constant(self.0.kind(x), bits);
        self.two(op, x, y)
    }

    /// The first operand of a value, if that primitive made it.
    fn under(&self, op: P, value: Value) -> Option<Value> {
        Some(self.0.operands_of(op, value)?[0])
    }

    fn number(&self, value: Value) -> Option<f32> {
        self.0.bits(value).map(f32::from_bits)
    }

    fn is_whole(&self, value: Value) -> bool {
        matches!(
            self.0.op(value),
            Op::Primitive(
                P::Floor | P::Ceil | P::Trunc | P::RoundEven | P::IntToFloat,
                _
            )
        )
    }

    fn float(&mut self, op: P, [x, y, _]: [Value; 3]) -> Option<Value> {
        Some(match (op, self.under(P::Neg, x), self.under(P::Neg, y)) {
            (P::Add, ..) if self.0.bits(y) == Some(NEGATIVE_ZERO) => x,
            (P::Sub, ..) if self.0.bits(y) == Some(0) => x,
            (P::Add, _, Some(y)) => self.two(P::Sub, x, y),
            (P::Add, Some(x), _) => self.two(P::Sub, y, x),
            (P::Sub, _, Some(y)) => self.two(P::Add, x, y),
            (P::Mul | P::Div, Some(x), Some(y)) => self.two(op, x, y),
            (P::Mul, Some(x), _) => self.with_bits(op, x, self.0.bits(y)? ^ NEGATIVE_ZERO),
            (P::Mul, ..) if self.number(y) == Some(1.0) => x,
            (P::Mul, ..) if self.number(y) == Some(-1.0) => self.one(P::Neg, x),
            (P::Mul, ..) if x == y => {
                let x = self.under(P::Abs, x)?;
                self.two(op, x, x)
            }
            (P::Div, ..) => self.with_bits(P::Mul, x, exact_reciprocal(self.number(y)?)?.to_bits()),
            (P::Neg, Some(x), _) => x,
            (P::Abs, Some(x), _) => self.one(op, x),
            (P::Abs, ..) => self.under(op, x).map(|_| x)?,
            (P::Floor | P::Ceil | P::Trunc | P::RoundEven, ..) if self.is_whole(x) => x,
            _ => return None,
        })
    }

    fn fused(&mut self, op: P, [x, y, z]: [Value; 3]) -> Option<Value> {
        let unfused = |product| match op {
            P::MulAdd => Some((P::Add, product, z)),
            P::MulSub => Some((P::Sub, product, z)),
            P::NegMulAdd => Some((P::Sub, z, product)),
            _ => None,
        };
        unfused(x)?;
        if let Some(product) = self.exact_product(x, y) {
            let (sum, left, right) = unfused(product)?;
            return Some(self.two(sum, left, right));
        }
        let opposite = if op == P::MulAdd {
            P::NegMulAdd
        } else {
            P::MulAdd
        };
        let (op, operands) = match (op, [x, y, z].map(|operand| self.under(P::Neg, operand))) {
            (P::MulAdd | P::NegMulAdd, [Some(x), _, _]) => (opposite, [x, y, z]),
            (P::MulAdd | P::NegMulAdd, [_, Some(y), _]) => (opposite, [x, y, z]),
            (P::MulAdd, [_, _, Some(z)]) => (P::MulSub, [x, y, z]),
            (P::MulSub, [_, _, Some(z)]) => (P::MulAdd, [x, y, z]),
            _ if x == y => {
                let x = self.under(P::Abs, x)?;
                (op, [x, x, z])
            }
            _ => return None,
        };
        Some(primitive(self.0, op, operands))
    }

    /// `x * y`, if that takes no instruction and no rounding.
    fn exact_product(&mut self, x: Value, y: Value) -> Option<Value> {
        let factor = self.number(y)?;
        let Some(other) = self.number(x) else {
            return (factor.abs() == 1.0).then(|| self.two(P::Mul, x, y));
        };
        let product = other * factor;
        (f64::from(product) == f64::from(other) * f64::from(factor)).then(|| self.0.float(product))
    }

    fn integer(&mut self, op: P, [x, y, _]: [Value; 3]) -> Option<Value> {
        Some(match (op, self.0.bits(y)?) {
            (
                P::IntAdd
                | P::BitOr
                | P::BitXor
                | P::ShiftLeft
                | P::IntShiftRight
                | P::UintShiftRight,
                0,
            )
            | (P::BitAnd, u32::MAX) => x,
            (P::IntMul | P::BitAnd, 0) => y,
            (P::IntMax, 0) if self.0.is_natural(x) => x,
            (P::IntMin | P::UintMin, top) if self.0.is_natural(y) && self.0.most(x) <= top => x,
            (P::IntMul, factor) if factor.is_power_of_two() => {
                self.with_bits(P::ShiftLeft, x, factor.ilog2())
            }
            (P::IntSub, amount) => self.with_bits(P::IntAdd, x, amount.wrapping_neg()),
            (P::IntAdd | P::IntMul | P::BitAnd | P::BitXor | P::IntMin | P::IntMax, outer) => {
                let [x, inner, _] = self.0.operands_of(op, x)?;
                self.with_bits(op, x, op.evaluate([self.0.bits(inner)?, outer, outer]))
            }
            _ => return None,
        })
    }

    fn logic(&mut self, op: P, [x, y, _]: [Value; 3]) -> Option<Value> {
        Some(match (op, self.0.bits(y)) {
            (P::Not, _) => self.under(P::Not, x)?,
            (P::And, Some(TRUE)) | (P::Or | P::Xor | P::AndNot, Some(FALSE)) => x,
            (P::And, Some(FALSE)) | (P::Or, Some(TRUE)) => y,
            (P::Xor, Some(TRUE)) => self.one(P::Not, x),
            (P::And | P::Or, _) if x == y => x,
            (P::And, _) => match (self.under(P::Not, x), self.under(P::Not, y)) {
                (_, Some(y)) => self.two(P::AndNot, x, y),
                (x, None) => self.two(P::AndNot, y, x?),
            },
            _ => return None,
        })
    }

    fn select(&mut self, [condition, then, otherwise]: [Value; 3]) -> Option<Value> {
        if let Some(opposite) = self.under(P::Not, condition) {
            return Some(primitive(self.0, P::Select, [opposite, otherwise, then]));
        }
        let settled = |value, arm: usize| {
            self.0
                .operands_of(P::Select, value)
                .filter(|inner| inner[0] == condition)
                .map_or(value, |inner| inner[arm])
        };
        let (then, otherwise) = (settled(then, 1), settled(otherwise, 2));
        let is_logic = self.0.kind(then) == Kind::Bool && self.0.bits(condition).is_none();
        Some(match (self.0.bits(then), self.0.bits(otherwise)) {
            (Some(first), Some(second)) if first == second => then,
            (_, Some(FALSE)) if is_logic => self.two(P::And, condition, then),
            (Some(TRUE), _) if is_logic => self.two(P::Or, condition, otherwise),
            (Some(FALSE), _) | (_, Some(TRUE)) if is_logic => {
                let opposite = self.one(P::Not, condition);
                if self.0.bits(then) == Some(FALSE) {
                    self.two(P::And, opposite, otherwise)
                } else {
                    self.two(P::Or, opposite, then)
                }
            }
            _ => self.0.select(condition, then, otherwise),
        })
    }

    /// An operation on constants and a choice between two constants is a choice between its results.
    fn through_select(&mut self, op: P, operands: [Value; 3]) -> Option<Value> {
        let choice = operands
            .into_iter()
            .find(|&operand| self.0.bits(operand).is_none())?;
        let [condition, then, otherwise] = self.0.operands_of(P::Select, choice)?;
        let result = |chosen| {
            let [x, y, z] = operands.map(|operand| {
                self.0
                    .bits(if operand == choice { chosen } else { operand })
            });
            Some(op.evaluate([x?, y?, z?]))
        };
        let (results, kind) = ([result(then)?, result(otherwise)?], op.result()?);
        let [then, otherwise] = results.map(|bits| self.0.constant(kind, bits));
        Some(primitive(self.0, P::Select, [condition, then, otherwise]))
    }

    fn function(&mut self, function: Function, [x, y, z]: [Value; 3]) -> Option<Value> {
        use Function::*;
        Some(match function {
            Min if self.0.is_number(y) => self.two(P::Lesser, x, y),
            Max if self.0.is_number(y) => self.two(P::Greater, x, y),
            Clamp if self.0.is_number(y) && self.0.is_number(z) => {
                let raised = self.two(P::Greater, x, y);
                self.two(P::Lesser, raised, z)
            }
            UintToFloat if self.0.is_natural(x) => self.one(P::IntToFloat, x),
            IntDiv | UintDiv => self.quotient(x, self.0.bits(y)?, function == IntDiv)?,
            UintRem if self.0.bits(y)?.is_power_of_two() => {
                self.with_bits(P::BitAnd, x, self.0.bits(y)? - 1)
            }
            IntRem | UintRem => {
                let quotient = self.quotient(x, self.0.bits(y)?, function == IntRem)?;
                let multiple = self.two(P::IntMul, quotient, y);
                self.two(P::IntSub, x, multiple)
            }
            _ => return None,
        })
    }

    /// A division by a constant, where a shift can do it.
    fn quotient(&mut self, x: Value, divisor: u32, is_signed: bool) -> Option<Value> {
        if is_signed && divisor > i32::MAX as u32 {
            return None;
        }
        if !divisor.is_power_of_two() {
            // The factor is too large by less than 1, which cannot add up to a step in so small a dividend.
            let most = u64::from(self.0.most(x));
            let shift = (most * u64::from(divisor)).checked_ilog2()? + 1;
            let factor = 1u32.checked_shl(shift)?.div_ceil(divisor);
            self.0.most(x).checked_mul(factor)?;
            let scaled = self.with_bits(P::IntMul, x, factor);
            return Some(self.with_bits(P::UintShiftRight, scaled, shift));
        }
        if !is_signed || self.0.is_natural(x) {
            return Some(self.with_bits(P::UintShiftRight, x, divisor.ilog2()));
        }
        // A shift rounds down, so a negative dividend is first raised to round towards zero.
        let sign = self.with_bits(P::IntShiftRight, x, 31);
        let bias = self.with_bits(P::BitAnd, sign, divisor - 1);
        let raised = self.two(P::IntAdd, x, bias);
        Some(self.with_bits(P::IntShiftRight, raised, divisor.ilog2()))
    }
}

/// `1 / divisor`, if multiplying by it is the same as dividing.
fn exact_reciprocal(divisor: f32) -> Option<f32> {
    let reciprocal = divisor.recip();
    (divisor.to_bits() & FRACTION == 0 && divisor.is_normal() && reciprocal.is_normal())
        .then_some(reciprocal)
}
