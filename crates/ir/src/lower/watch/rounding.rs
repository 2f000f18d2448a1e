//! Lets uniforms turn each rounding to 16 bits on and off, for [`Watch::Roundings`].

use shadewright_glsl::tree::Scalar;
use shadewright_math::{Function, Kind, Primitive};

use crate::lower::Lowerer;
use crate::watch::{Rounding, Watch};
use crate::{Node, Op, Value};

impl Lowerer<'_> {
    pub(in crate::lower) fn switches_roundings(&self) -> bool {
        matches!(self.watch(), Some(Watch::Roundings { .. }))
    }

    /// `narrow`, or under the watch a choice between that and `wide`.
    pub(in crate::lower) fn switched(
        &mut self,
        wide: Value,
        narrow: Value,
        scalar: Scalar,
    ) -> Value {
        let (Some(watching), Some(subject)) = (self.watching, self.subject) else {
            return narrow;
        };
        let (Watch::Roundings { reports }, false) = (watching.watch, wide == narrow) else {
            return narrow;
        };
        let rounding = Rounding {
            stage: self.shader.stage,
            subject,
            is_integer: scalar != Scalar::Float,
        };
        let next = watching.earlier_roundings + self.notes.roundings.len() as u32;
        let index = *self.notes.roundings.entry(rounding).or_insert(next);
        let share = self
            .b
            .define(Op::Uniform(watching.draw_facts + index), Kind::Float);
        if reports {
            self.report_loss(index, share, [wide, narrow], scalar);
        }
        let one = self.b.float(1.0);
        let is_on = self.b.binary(Primitive::Equal, share, one);
        let wide = match scalar {
            Scalar::Float => self.nudged(wide, narrow, share),
            _ => wide,
        };
        self.b.select(is_on, narrow, wide)
    }

    /// A float, moved that share of the way to its 16-bit form.
    fn nudged(&mut self, wide: Value, narrow: Value, share: Value) -> Value {
        let error = self.b.binary(Primitive::Sub, narrow, wide);
        let moved = self.b.primitive(Primitive::MulAdd, [error, share, wide]);
        let is_finite = self.is_finite(error);
        self.b.select(is_finite, moved, wide)
    }

    fn is_finite(&mut self, number: Value) -> Value {
        let (size, infinity) = (
            self.b.unary(Primitive::Abs, number),
            self.b.float(f32::INFINITY),
        );
        self.b.binary(Primitive::Less, size, infinity)
    }

    fn report_loss(
        &mut self,
        index: u32,
        share: Value,
        [wide, narrow]: [Value; 2],
        scalar: Scalar,
    ) {
        let (number, equal) = match scalar {
            Scalar::Float => (wide, Primitive::Equal),
            Scalar::Uint => (
                self.b.function(Function::UintToFloat, [wide; 3]),
                Primitive::IntEqual,
            ),
            _ => (
                self.b.unary(Primitive::IntToFloat, wide),
                Primitive::IntEqual,
            ),
        };
        let (is_finite, is_kept) = (self.is_finite(number), self.b.binary(equal, wide, narrow));
        let is_lost = self.b.binary(Primitive::AndNot, is_finite, is_kept);
        let bits = self.b.unary(Primitive::ToBits, share);
        let is_asked = self
            .b
            .with_int(Primitive::IntEqual, bits, Rounding::REPORT.to_bits());
        let when = self.b.binary(Primitive::And, is_lost, is_asked);
        for word in [self.b.int(index), self.b.unary(Primitive::Abs, number)] {
            self.b.push(Node::Report { when, word });
        }
    }
}
