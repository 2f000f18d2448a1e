//! The operations that are written over primitives.

use crate::ops::{Float, Int, Ops};
use crate::{Kind, Machine, Scalar, common, exponential, half, hyperbolic, integer, trigonometry};

/// A scalar built-in function or conversion, with its operands in GLSL's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "most are the GLSL function of the same name")]
pub enum Function {
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    /// `atan(y, x)`.
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Exp,
    Exp2,
    Log,
    Log2,
    /// NaN for a negative base.
    Pow,
    InverseSqrt,
    Sign,
    Fract,
    Mod,
    /// Drops a NaN. Cheapest with a constant as its second operand.
    Min,
    /// Drops a NaN. Cheapest with a constant as its second operand.
    Max,
    Clamp,
    Mix,
    Step,
    SmoothStep,
    /// Signed `a / b`; all bits set when `b` is 0.
    IntDiv,
    /// Signed `a % b`, with the sign of `a`; all bits set when `b` is 0.
    IntRem,
    /// Unsigned `a / b`; all bits set when `b` is 0.
    UintDiv,
    /// Unsigned `a % b`; all bits set when `b` is 0.
    UintRem,
    UintToFloat,
    /// Rounds towards zero; a negative value wraps as an `int` would.
    FloatToUint,
    /// `floatBitsToInt`, with every NaN made `0x7fc00000`.
    CanonicalBits,
    /// The 16 bits of the nearest half float.
    PackHalf,
    /// The float that the low 16 bits stand for as a half float.
    UnpackHalf,
    /// The nearest float that a half float can hold; infinite past 65504.
    RoundToHalf,
}

impl Function {
    /// How many operands it reads.
    pub const fn arity(self) -> usize {
        use Function::*;
        match self {
            Clamp | Mix | SmoothStep => 3,
            Atan2 | Pow | Mod | Min | Max | Step | IntDiv | IntRem | UintDiv | UintRem => 2,
            _ => 1,
        }
    }

    /// The kind of its result.
    pub const fn result(self) -> Kind {
        use Function::*;
        match self {
            IntDiv | IntRem | UintDiv | UintRem | FloatToUint | CanonicalBits | PackHalf => {
                Kind::Int
            }
            _ => Kind::Float,
        }
    }

    /// The result for one set of operands.
    pub fn evaluate(self, operands: [u32; 3]) -> u32 {
        self.run(&mut Scalar, operands)
    }

    /// Carries the function out on a machine. Operands past its arity are ignored.
    #[inline(always)]
    pub fn run<M: Machine>(self, machine: &mut M, [a, b, c]: [M::Value; 3]) -> M::Value {
        use Function::*;
        let m = &mut Ops(machine);
        let (x, y, z) = (Float(a), Float(b), Float(c));
        let (i, j) = (Int(a), Int(b));
        match self {
            Sin => trigonometry::sin(m, x).0,
            Cos => trigonometry::cos(m, x).0,
            Tan => trigonometry::tan(m, x).0,
            Asin => trigonometry::asin(m, x).0,
            Acos => trigonometry::acos(m, x).0,
            Atan => trigonometry::atan(m, x).0,
            Atan2 => trigonometry::atan2(m, x, y).0,
            Sinh => hyperbolic::sinh(m, x).0,
            Cosh => hyperbolic::cosh(m, x).0,
            Tanh => hyperbolic::tanh(m, x).0,
            Asinh => hyperbolic::asinh(m, x).0,
            Acosh => hyperbolic::acosh(m, x).0,
            Atanh => hyperbolic::atanh(m, x).0,
            Exp => exponential::exp(m, x).0,
            Exp2 => exponential::exp2(m, x).0,
            Log => exponential::log(m, x).0,
            Log2 => exponential::log2(m, x).0,
            Pow => exponential::pow(m, x, y).0,
            InverseSqrt => common::inverse_sqrt(m, x).0,
            Sign => common::sign(m, x).0,
            Fract => common::fract(m, x).0,
            Mod => common::modulo(m, x, y).0,
            Min => common::min(m, x, y).0,
            Max => common::max(m, x, y).0,
            Clamp => common::clamp(m, x, y, z).0,
            Mix => common::mix(m, x, y, z).0,
            Step => common::step(m, x, y).0,
            SmoothStep => common::smoothstep(m, x, y, z).0,
            IntDiv => integer::int_div(m, i, j).0,
            IntRem => integer::int_rem(m, i, j).0,
            UintDiv => integer::uint_div(m, i, j).0,
            UintRem => integer::uint_rem(m, i, j).0,
            UintToFloat => integer::uint_to_float(m, i).0,
            FloatToUint => integer::float_to_uint(m, x).0,
            CanonicalBits => integer::canonical_bits(m, x).0,
            PackHalf => half::pack(m, x).0,
            UnpackHalf => half::unpack(m, i).0,
            RoundToHalf => half::round(m, x).0,
        }
    }
}
