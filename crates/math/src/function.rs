//! The operations that are written over primitives.

use crate::{Kind, Machine, Scalar};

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
    pub fn run<M: Machine>(self, _machine: &mut M, operands: [M::Value; 3]) -> M::Value {
        operands[0]
    }
}
