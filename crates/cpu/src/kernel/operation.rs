//! What one arithmetic step can do.

use shadewright_math::{Function, Kind, Machine, Primitive, Scalar};

/// Adding this to a float in 0..2^23 leaves the nearest whole number in its low bits.
const ROUNDER: f32 = 8_388_608.0;

/// A primitive, or a few of them that a runner does at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Primitive(Primitive),
    Function(Function),
    /// `c + b * (that byte of a)`, where the byte counts [`Operation::byte_scale`] times over.
    WeighByte(u8),
    /// Puts the float `a`, as 0..=255, into that byte of `b`. Start from [`Operation::UNPACKED`].
    PackByte(u8),
    /// The lanes of the mask `c` in which a comparison of `a` with `b` has that outcome.
    CompareWithin(Primitive, bool),
    /// The primitive of `a` and `b` in the lanes of the mask `c`, and `a` in the others.
    ApplyWhere(Primitive),
}

impl Operation {
    /// Cancels the exponent that packing the first byte leaves in the last.
    pub const UNPACKED: u32 = ROUNDER.to_bits();

    /// Bytes below the sign bit are masked and not shifted, which saves an instruction.
    pub const fn byte_scale(byte: u8) -> f32 {
        [1.0, 256.0, 65536.0, 1.0][byte as usize]
    }

    pub const fn arity(self) -> usize {
        match self {
            Self::Primitive(primitive) => primitive.arity(),
            Self::Function(function) => function.arity(),
            Self::WeighByte(_) | Self::CompareWithin(..) | Self::ApplyWhere(_) => 3,
            Self::PackByte(_) => 2,
        }
    }

    pub fn gives_mask(self) -> bool {
        match self {
            Self::Primitive(primitive) => primitive.result() == Some(Kind::Bool),
            _ => matches!(self, Self::CompareWithin(..)),
        }
    }

    /// Whether it is one instruction with a mask register, and no gain without.
    pub fn is_predicated(self) -> bool {
        matches!(self, Self::CompareWithin(..) | Self::ApplyWhere(_))
    }

    pub fn evaluate(self, operands: [u32; 3]) -> u32 {
        match self {
            Self::Function(function) => function.evaluate(operands),
            _ => self.run(&mut Scalar, operands),
        }
    }

    pub fn run<M: Machine>(self, machine: &mut M, operands: [M::Value; 3]) -> M::Value {
        match self {
            Self::Primitive(primitive) => machine.apply(primitive, operands),
            Self::Function(function) => function.run(machine, operands),
            Self::WeighByte(byte) => Self::weigh_byte(machine, byte, operands),
            Self::PackByte(byte) => Self::pack_byte(machine, byte, operands),
            Self::CompareWithin(comparison, outcome) => {
                Self::compare_within(machine, comparison, outcome, operands)
            }
            Self::ApplyWhere(primitive) => Self::apply_where(machine, primitive, operands),
        }
    }

    #[inline(always)]
    pub fn compare_within<M: Machine>(
        m: &mut M,
        comparison: Primitive,
        outcome: bool,
        operands: [M::Value; 3],
    ) -> M::Value {
        let (holds, mask) = (m.apply(comparison, operands), operands[2]);
        m.apply(
            if outcome {
                Primitive::And
            } else {
                Primitive::AndNot
            },
            [mask, holds, mask],
        )
    }

    #[inline(always)]
    pub fn apply_where<M: Machine>(
        m: &mut M,
        primitive: Primitive,
        operands: [M::Value; 3],
    ) -> M::Value {
        let result = m.apply(primitive, operands);
        m.apply(Primitive::Select, [operands[2], result, operands[0]])
    }

    #[inline(always)]
    pub fn weigh_byte<M: Machine>(
        m: &mut M,
        byte: u8,
        [word, weight, sum]: [M::Value; 3],
    ) -> M::Value {
        let (isolate, operand) = match byte {
            3 => (Primitive::UintShiftRight, 24),
            _ => (Primitive::BitAnd, 0xff << (8 * byte)),
        };
        let operand = m.constant(Kind::Int, operand);
        let whole = m.apply(isolate, [word, operand, word]);
        let value = m.apply(Primitive::IntToFloat, [whole; 3]);
        m.apply(Primitive::MulAdd, [value, weight, sum])
    }

    #[inline(always)]
    pub fn pack_byte<M: Machine>(m: &mut M, byte: u8, [value, word, _]: [M::Value; 3]) -> M::Value {
        let zero = m.constant(Kind::Float, 0);
        let one = m.constant(Kind::Float, 1f32.to_bits());
        let steps = m.constant(Kind::Float, 255f32.to_bits());
        let rounder = m.constant(Kind::Float, ROUNDER.to_bits());
        let shift = m.constant(Kind::Int, 8 * u32::from(byte));
        let positive = m.apply(Primitive::Greater, [value, zero, value]);
        let unit = m.apply(Primitive::Lesser, [positive, one, positive]);
        let rounded = m.apply(Primitive::MulAdd, [unit, steps, rounder]);
        let bits = m.apply(Primitive::ToBits, [rounded; 3]);
        let placed = m.apply(Primitive::ShiftLeft, [bits, shift, bits]);
        m.apply(Primitive::BitXor, [word, placed, word])
    }
}
