//! What can be told of a value from how it is made.

use shadewright_math::{Function as F, Kind, Primitive as P};

use super::Builder;
use crate::{Op, Value};

/// Holds for a value whatever the shader is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fact {
    Nothing,
    /// A float that is not a NaN.
    Number,
    /// A number that is not below zero.
    Magnitude,
    /// An integer that is no more than this, read as unsigned.
    AtMost(u32),
}

impl Builder {
    /// Whether a float is never a NaN.
    pub fn is_number(&self, value: Value) -> bool {
        matches!(self.facts[value.index()], Fact::Number | Fact::Magnitude)
    }

    /// The most that an integer can be, read as unsigned.
    pub fn most(&self, value: Value) -> u32 {
        match self.facts[value.index()] {
            Fact::AtMost(most) => most,
            _ => u32::MAX,
        }
    }

    /// Whether an integer is never negative.
    pub fn is_natural(&self, value: Value) -> bool {
        self.most(value) <= i32::MAX as u32
    }

    pub(super) fn deduce(&self, op: Op, kind: Kind) -> Fact {
        match kind {
            Kind::Bool => Fact::Nothing,
            Kind::Int => self.deduce_most(op).map_or(Fact::Nothing, Fact::AtMost),
            Kind::Float if self.makes_magnitude(op) => Fact::Magnitude,
            Kind::Float if self.makes_number(op) => Fact::Number,
            Kind::Float => Fact::Nothing,
        }
    }

    fn deduce_most(&self, op: Op) -> Option<u32> {
        let [x, y, z] = match op {
            Op::Primitive(_, operands) | Op::Function(_, operands) => operands,
            _ => return op.constant(),
        };
        let (a, b) = (self.most(x), self.most(y));
        let are_natural = self.is_natural(x) && self.is_natural(y);
        match op {
            Op::Primitive(P::BitAnd | P::UintMin, _) => Some(a.min(b)),
            Op::Primitive(P::IntMin, _) if are_natural => Some(a.min(b)),
            Op::Primitive(P::IntMax, _) if are_natural => Some(a.max(b)),
            Op::Primitive(P::IntMax, _) if self.is_natural(y) => Some(i32::MAX as u32),
            Op::Primitive(P::IntAdd, _) => a.checked_add(b),
            Op::Primitive(P::IntMul, _) => a.checked_mul(b),
            Op::Primitive(P::ShiftLeft, _) => a.checked_mul(1 << (self.bits(y)? % 32)),
            Op::Primitive(P::UintShiftRight, _) => Some(a >> (self.bits(y)? % 32)),
            Op::Primitive(P::IntShiftRight, _) if self.is_natural(x) => {
                Some(a >> (self.bits(y)? % 32))
            }
            Op::Primitive(P::Select, _) => Some(b.max(self.most(z))),
            Op::Function(F::UintRem, _) => self.bits(y)?.checked_sub(1),
            _ => None,
        }
    }

    fn makes_magnitude(&self, op: Op) -> bool {
        let magnitude = |value: Value| self.facts[value.index()] == Fact::Magnitude;
        let square = |x, y| x == y && self.is_number(x);
        match op {
            Op::Primitive(P::Abs, [x, ..]) => self.is_number(x),
            Op::Primitive(P::Sqrt, [x, ..]) | Op::Primitive(P::Greater, [_, x, _]) => magnitude(x),
            Op::Primitive(P::Mul, [x, y, _]) => square(x, y),
            Op::Primitive(P::MulAdd, [x, y, z]) => square(x, y) && magnitude(z),
            Op::Primitive(P::Add | P::Lesser, [x, y, _]) | Op::Primitive(P::Select, [_, x, y]) => {
                magnitude(x) && magnitude(y)
            }
            Op::Function(F::Max, [x, y, _]) => magnitude(x) || magnitude(y),
            Op::Function(F::Clamp, [_, low, high]) => magnitude(low) && magnitude(high),
            Op::Function(F::Step | F::SmoothStep | F::UintToFloat, _) => true,
            _ => op
                .constant()
                .is_some_and(|bits| f32::from_bits(bits) >= 0.0),
        }
    }

    fn makes_number(&self, op: Op) -> bool {
        let constant = |value| self.bits(value).map(f32::from_bits);
        let shifted = |x, y| self.is_number(x) && constant(y).is_some_and(f32::is_finite);
        match op {
            Op::Primitive(P::Neg | P::Floor | P::Ceil | P::Trunc | P::RoundEven, [x, ..])
            | Op::Primitive(P::Lesser | P::Greater, [_, x, _]) => self.is_number(x),
            Op::Primitive(P::Add | P::Sub, [x, y, _]) => shifted(x, y) || shifted(y, x),
            Op::Primitive(P::Mul | P::Div, [x, y, _]) => {
                self.is_number(x) && constant(y).is_some_and(f32::is_normal)
            }
            Op::Primitive(P::Select, [_, x, y]) => self.is_number(x) && self.is_number(y),
            Op::Function(F::Min | F::Max | F::Clamp, _) => {
                op.operands().iter().any(|&operand| self.is_number(operand))
            }
            Op::Primitive(P::IntToFloat, _) | Op::Function(F::Sign, _) => true,
            _ => op
                .constant()
                .is_some_and(|bits| !f32::from_bits(bits).is_nan()),
        }
    }
}
