//! `mediump` and `lowp` numbers computed in 16 bits, as most phones compute them.

use shadewright_glsl::tree::{Precision, Scalar, TypeId};
use shadewright_math::{Function, Kind, Primitive};

use super::Lowerer;
use crate::watch::Subject;
use crate::{Op, Value};

const LOST_BITS: u32 = 16;

impl Lowerer<'_> {
    /// Whether the expression at hand is computed in 16 bits.
    pub(super) fn is_half(&self) -> bool {
        self.half && self.b.precision < Precision::High
    }

    /// An operand or a result of one operation. An integer is left to its expression, which knows
    /// whether it has a sign.
    pub(super) fn narrowed(&mut self, value: Value) -> Value {
        match self.b.kind(value) {
            Kind::Float if self.is_half() && !self.narrow.contains_key(&value) => {
                self.in_16_bits(value, Scalar::Float)
            }
            _ => value,
        }
    }

    /// A scalar of that type, as the expression at hand gives it. `is_stored` says that it may have
    /// been computed in another precision.
    pub(super) fn held(&mut self, value: Value, ty: TypeId, is_stored: bool) -> Value {
        let scalar = match self.shader.types.shape(ty) {
            Some(shape) if shape.scalar != Scalar::Bool => shape.scalar,
            None if self.b.kind(value) == Kind::Float => Scalar::Float,
            // An array's integers are narrowed as they are read.
            _ => return value,
        };
        let is_narrow = self.narrow.get(&value) == Some(&scalar);
        if !self.is_half() || is_narrow && !(is_stored && self.switches_roundings()) {
            return value;
        }
        self.in_16_bits(value, scalar)
    }

    /// Scalars as a variable, or a part of one, holds them.
    pub(super) fn narrow_to(&mut self, subject: Subject, values: &mut [Value]) {
        let (precision, ty) = match subject {
            Subject::Variable(id) => (self.shader[id].precision, self.shader[id].ty),
            Subject::Expression(id) | Subject::Step(id, _) | Subject::Compound(id) => {
                (self.shader[id].precision, self.shader[id].ty)
            }
        };
        let outer = (self.b.precision, self.subject);
        self.set_precision(precision, subject);
        for value in values {
            *value = self.held(*value, ty, true);
        }
        (self.b.precision, self.subject) = outer;
    }

    fn in_16_bits(&mut self, value: Value, scalar: Scalar) -> Value {
        let narrow = match scalar {
            _ if self.b.op(value) == Op::Unwritten => return value,
            Scalar::Float => self.b.function(Function::RoundToHalf, [value; 3]),
            Scalar::Uint => (self.b).with_int(Primitive::BitAnd, value, u32::MAX >> LOST_BITS),
            _ => {
                let high = self.b.with_int(Primitive::ShiftLeft, value, LOST_BITS);
                self.b.with_int(Primitive::IntShiftRight, high, LOST_BITS)
            }
        };
        let held = self.switched(value, narrow, scalar);
        self.narrow.insert(held, scalar);
        held
    }
}
