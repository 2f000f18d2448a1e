//! A loop for each operation, with the operation inlined into it.

use fearless_simd::prelude::*;
use shadewright_math::{Function, Machine, Primitive};

use super::Place;
use super::memory::Memory;
use crate::kernel::Operation;
use crate::lanes::Lanes;

/// Runs `$body` for each chunk of the result, in a function of its own.
macro_rules! sweep {
    ($simd:ident, $memory:ident, $dst:ident, $places:ident, $arity:expr, |$machine:ident, $operands:ident| $body:expr) => {
        $simd.vectorize(
            #[inline(always)]
            || {
                let (dst, $machine) = ($memory.register($dst), &mut Lanes($simd));
                let a = $memory.register($places[0]);
                let b = if $arity > 1 {
                    $memory.register($places[1])
                } else {
                    a
                };
                let c = if $arity > 2 {
                    $memory.register($places[2])
                } else {
                    a
                };
                for index in dst.indices() {
                    let $operands = [
                        a.load($simd, index),
                        b.load($simd, index),
                        c.load($simd, index),
                    ];
                    dst.store(index, $body);
                }
            },
        )
    };
}

macro_rules! operations {
    (primitives: $($primitive:ident)*; functions: $($function:ident)*;) => {
        /// The commonest functions. The rest are spelled out as primitives.
        pub const WHOLE_FUNCTIONS: &[Function] = &[$(Function::$function),*];

        #[inline(always)]
        pub fn apply<S: Simd>(simd: S, memory: Memory, operation: Operation, dst: Place, places: &[Place; 3]) {
            match operation {
                $(Operation::Primitive(Primitive::$primitive) => sweep!(
                    simd, memory, dst, places, Primitive::$primitive.arity(),
                    |machine, operands| machine.apply(Primitive::$primitive, operands)
                ),)*
                $(Operation::Function(Function::$function) => sweep!(
                    simd, memory, dst, places, Function::$function.arity(),
                    |machine, operands| Function::$function.run(machine, operands)
                ),)*
                Operation::WeighByte(byte) => sweep!(
                    simd, memory, dst, places, 3,
                    |machine, operands| Operation::weigh_byte(machine, byte, operands)
                ),
                Operation::PackByte(byte) => sweep!(
                    simd, memory, dst, places, 2,
                    |machine, operands| Operation::pack_byte(machine, byte, operands)
                ),
                _ => unreachable!("the builder spells out {operation:?}"),
            }
        }
    };
}

operations! {
    primitives:
        Add Sub Mul Div MulAdd MulSub NegMulAdd Sqrt Floor Ceil Trunc RoundEven Lesser Greater
        Less LessEqual Equal NotEqual IntAdd IntSub IntMul IntMin IntMax UintMin UintMax
        BitAnd BitOr BitXor ShiftLeft IntShiftRight UintShiftRight IntLess IntEqual
        IntToFloat FloatToInt And AndNot Or Xor Not Select;
    functions:
        Sin Cos Atan2 Exp Exp2 Log2 Pow Fract Mod Min Max Clamp Mix Step SmoothStep;
}
