//! `mediump` and `lowp` floats computed in 16 bits, as most phones compute them.

use shadewright_glsl::tree::Precision;
use shadewright_math::{Function, Kind};

use super::Lowerer;
use crate::{Op, Value};

impl Lowerer<'_> {
    /// Whether the expression at hand is computed in 16 bits.
    pub(super) fn is_half(&self) -> bool {
        self.half && self.b.precision < Precision::High
    }

    /// A scalar as the expression at hand holds it.
    pub(super) fn narrowed(&mut self, value: Value) -> Value {
        let is_narrow = matches!(
            self.b.op(value),
            Op::Function(Function::RoundToHalf, _) | Op::Unwritten
        );
        if !self.is_half() || is_narrow || self.b.kind(value) != Kind::Float {
            return value;
        }
        self.b.function(Function::RoundToHalf, [value; 3])
    }

    /// Scalars as a variable of that precision holds them.
    pub(super) fn narrow_to(&mut self, precision: Option<Precision>, values: &mut [Value]) {
        let outer = self.b.precision;
        self.set_precision(precision);
        for value in values {
            *value = self.narrowed(*value);
        }
        self.b.precision = outer;
    }
}
