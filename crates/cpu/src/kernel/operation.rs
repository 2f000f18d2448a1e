//! What one arithmetic step can do.

use shadewright_math::{Function, Kind, Machine, Primitive, Scalar};

/// Adding this to a float in 0..2^23 leaves the nearest whole number in its low bits.
const ROUNDER: f32 = 8_388_608.0;

/// A primitive, or a few of them that a runner does at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Primitive(Primitive),
    Function(Function),
    /// That byte of `a`, as a float in 0..=1.
    UnpackByte(u8),
    /// Goes `c` 256ths of the way from the even or the odd bytes of `a` to those of `b`, and gives
    /// two numbers of 16 bits.
    MixBytes(u8),
    /// Goes the fraction `c` of the way between one half of two results of [`Operation::MixBytes`],
    /// and gives a float in 0..=1.
    MixHalves(u8),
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

    pub const fn arity(self) -> usize {
        match self {
            Self::Primitive(primitive) => primitive.arity(),
            Self::Function(function) => function.arity(),
            Self::UnpackByte(_) => 1,
            Self::MixBytes(_)
            | Self::MixHalves(_)
            | Self::CompareWithin(..)
            | Self::ApplyWhere(_) => 3,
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
            Self::UnpackByte(byte) => Self::unpack_byte(machine, byte, operands),
            Self::MixBytes(parity) => Self::mix_bytes(machine, parity, operands),
            Self::MixHalves(half) => Self::mix_halves(machine, half, operands),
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
    pub fn unpack_byte<M: Machine>(m: &mut M, byte: u8, [word, ..]: [M::Value; 3]) -> M::Value {
        let (value, scale) = field(m, word, 8 * u32::from(byte), 8);
        divide(m, value, 255.0 * scale)
    }

    #[inline(always)]
    pub fn mix_bytes<M: Machine>(
        m: &mut M,
        parity: u8,
        [from, to, share]: [M::Value; 3],
    ) -> M::Value {
        let whole = m.constant(Kind::Int, 256);
        let rest = m.apply(Primitive::IntSub, [whole, share, whole]);
        let (from, to) = (
            weigh_bytes(m, parity, from, rest),
            weigh_bytes(m, parity, to, share),
        );
        m.apply(Primitive::IntAdd, [from, to, from])
    }

    #[inline(always)]
    pub fn mix_halves<M: Machine>(
        m: &mut M,
        half: u8,
        [from, to, fraction]: [M::Value; 3],
    ) -> M::Value {
        let (from, scale) = field(m, from, 16 * u32::from(half), 16);
        let (to, _) = field(m, to, 16 * u32::from(half), 16);
        let change = m.apply(Primitive::Sub, [to, from, to]);
        let mixed = m.apply(Primitive::MulAdd, [change, fraction, from]);
        divide(m, mixed, 255.0 * 256.0 * scale)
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

/// Some bits of a word as a float, and how many times too large that is: a field below the sign
/// bit is masked and not shifted, which saves an instruction.
#[inline(always)]
fn field<M: Machine>(m: &mut M, word: M::Value, first: u32, len: u32) -> (M::Value, f64) {
    let (isolate, operand, scale) = match first + len {
        u32::BITS => (Primitive::UintShiftRight, first, 1),
        _ => (Primitive::BitAnd, ((1 << len) - 1) << first, 1 << first),
    };
    let operand = m.constant(Kind::Int, operand);
    let whole = m.apply(isolate, [word, operand, word]);
    (m.apply(Primitive::IntToFloat, [whole; 3]), f64::from(scale))
}

/// Multiplies the even or the odd bytes of a word, each into a half of the result.
#[inline(always)]
fn weigh_bytes<M: Machine>(m: &mut M, parity: u8, word: M::Value, weight: M::Value) -> M::Value {
    let (shift, mask) = (
        m.constant(Kind::Int, 8 * u32::from(parity)),
        m.constant(Kind::Int, 0x00ff_00ff),
    );
    let shifted = m.apply(Primitive::UintShiftRight, [word, shift, word]);
    let bytes = m.apply(Primitive::BitAnd, [shifted, mask, shifted]);
    m.apply(Primitive::IntMul, [bytes, weight, bytes])
}

/// With the reciprocal in two parts, byte 77 reads as exactly `77.0 / 255.0`.
#[inline(always)]
fn divide<M: Machine>(m: &mut M, value: M::Value, divisor: f64) -> M::Value {
    let high = divisor.recip() as f32;
    let low = (divisor.recip() - f64::from(high)) as f32;
    let (high, low) = (
        m.constant(Kind::Float, high.to_bits()),
        m.constant(Kind::Float, low.to_bits()),
    );
    let correction = m.apply(Primitive::Mul, [value, low, value]);
    m.apply(Primitive::MulAdd, [value, high, correction])
}
