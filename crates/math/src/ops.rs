//! Primitives as methods on typed values, so that Rust checks every operand's kind.

use crate::{Kind, Machine, Primitive};

/// The sign bit of a float.
pub(crate) const SIGN_BIT: i32 = i32::MIN;
/// How many bits of a float lie below its exponent.
pub(crate) const FRACTION_BITS: i32 = 23;
/// Adding this rounds a float below 2^22 to a whole number, and leaves that in the sum's low bits.
pub(crate) const ROUNDER: f32 = 12_582_912.0;

#[derive(Clone, Copy)]
pub(crate) struct Float<V>(pub V);
#[derive(Clone, Copy)]
pub(crate) struct Int<V>(pub V);
#[derive(Clone, Copy)]
pub(crate) struct Bool<V>(pub V);

/// A float, an integer and a boolean on machine `M`.
pub(crate) type F<M> = Float<<M as Machine>::Value>;
pub(crate) type I<M> = Int<<M as Machine>::Value>;
pub(crate) type B<M> = Bool<<M as Machine>::Value>;

/// A value or a Rust constant that can be given where a `T` is wanted.
pub(crate) trait Operand<M: Machine, T>: Copy {
    fn value(self, machine: &mut M) -> M::Value;
}

macro_rules! operands {
    ($($typed:ty, |$this:ident, $machine:pat_param| for $given:ty => $value:expr;)*) => {$(
        impl<M: Machine> Operand<M, $typed> for $given {
            #[inline(always)]
            fn value($this, $machine: &mut M) -> M::Value {
                $value
            }
        }
    )*};
}

operands! {
    F<M>, |self, _| for F<M> => self.0;
    I<M>, |self, _| for I<M> => self.0;
    B<M>, |self, _| for B<M> => self.0;
    F<M>, |self, machine| for f32 => machine.constant(Kind::Float, self.to_bits());
    I<M>, |self, machine| for i32 => machine.constant(Kind::Int, self as u32);
}

pub(crate) struct Ops<'a, M>(pub &'a mut M);

macro_rules! primitives {
    ($($name:ident($($operand:ident: $kind:ident),+) -> $result:ident = $primitive:ident;)*) => {$(
        #[inline(always)]
        pub fn $name(&mut self, $($operand: impl Operand<M, $kind<M::Value>>),+) -> $result<M::Value> {
            $(let $operand = $operand.value(self.0);)+
            $result(self.0.apply(Primitive::$primitive, padded!($($operand)+)))
        }
    )*};
}

macro_rules! padded {
    ($a:ident) => {
        [$a, $a, $a]
    };
    ($a:ident $b:ident) => {
        [$a, $b, $b]
    };
    ($a:ident $b:ident $c:ident) => {
        [$a, $b, $c]
    };
}

impl<M: Machine> Ops<'_, M> {
    primitives! {
        add(a: Float, b: Float) -> Float = Add;
        sub(a: Float, b: Float) -> Float = Sub;
        mul(a: Float, b: Float) -> Float = Mul;
        div(a: Float, b: Float) -> Float = Div;
        mul_add(a: Float, b: Float, c: Float) -> Float = MulAdd;
        mul_sub(a: Float, b: Float, c: Float) -> Float = MulSub;
        neg_mul_add(a: Float, b: Float, c: Float) -> Float = NegMulAdd;
        abs(a: Float) -> Float = Abs;
        sqrt(a: Float) -> Float = Sqrt;
        floor(a: Float) -> Float = Floor;
        lesser(a: Float, b: Float) -> Float = Lesser;
        greater(a: Float, b: Float) -> Float = Greater;
        less(a: Float, b: Float) -> Bool = Less;
        equal(a: Float, b: Float) -> Bool = Equal;
        select(condition: Bool, a: Float, b: Float) -> Float = Select;

        int_add(a: Int, b: Int) -> Int = IntAdd;
        int_sub(a: Int, b: Int) -> Int = IntSub;
        int_mul(a: Int, b: Int) -> Int = IntMul;
        uint_min(a: Int, b: Int) -> Int = UintMin;
        bit_and(a: Int, b: Int) -> Int = BitAnd;
        bit_or(a: Int, b: Int) -> Int = BitOr;
        bit_xor(a: Int, b: Int) -> Int = BitXor;
        shift_left(a: Int, b: Int) -> Int = ShiftLeft;
        int_shift_right(a: Int, b: Int) -> Int = IntShiftRight;
        uint_shift_right(a: Int, b: Int) -> Int = UintShiftRight;
        int_less(a: Int, b: Int) -> Bool = IntLess;
        int_equal(a: Int, b: Int) -> Bool = IntEqual;
        int_select(condition: Bool, a: Int, b: Int) -> Int = Select;

        float(a: Int) -> Float = IntToFloat;
        int(a: Float) -> Int = FloatToInt;
        bits(a: Float) -> Int = ToBits;
        with_bits(a: Int) -> Float = FromBits;
    }

    /// Limits `x` to a range, and keeps a NaN.
    #[inline(always)]
    pub fn limit(&mut self, x: F<M>, low: f32, high: f32) -> F<M> {
        let raised = self.greater(low, x);
        self.lesser(high, raised)
    }

    /// `x`, negated where `flip` has the sign bit. `flip` must have no other.
    #[inline(always)]
    pub fn flip_sign(&mut self, x: F<M>, flip: I<M>) -> F<M> {
        let bits = self.bits(x);
        let flipped = self.bit_xor(bits, flip);
        self.with_bits(flipped)
    }

    /// `x` times the sign of `source`. `x` must be a NaN where `source` is one.
    #[inline(always)]
    pub fn times_sign_of(&mut self, x: F<M>, source: F<M>) -> F<M> {
        let bits = self.bits(source);
        let sign = self.bit_and(bits, SIGN_BIT);
        self.flip_sign(x, sign)
    }
}

/// `c0 + x * (c1 + x * ...)`. A macro, so that no loop is left for the optimiser to unroll.
macro_rules! polynomial {
    ($m:ident, $x:ident; $last:expr $(,)?) => {
        $last
    };
    ($m:ident, $x:ident; $first:expr, $($rest:expr),+ $(,)?) => {{
        let rest = polynomial!($m, $x; $($rest),+);
        $m.mul_add($x, rest, $first)
    }};
}
pub(crate) use polynomial;
