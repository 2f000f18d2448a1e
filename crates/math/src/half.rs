//! 16-bit floats.

use crate::Machine;
use crate::ops::{F, FRACTION_BITS, I, Ops};

/// How many more fraction bits a float has than a half.
const EXTRA_BITS: i32 = 13;
const FLOAT_EXPONENT: i32 = 0x7f80_0000;
/// The difference between the two formats' exponent biases, placed in a float's exponent.
const REBIAS: i32 = (127 - 15) << FRACTION_BITS;

const SIGN: i32 = 0x8000;
const INFINITY: i32 = 0x7c00;
const NAN: i32 = 0x7e00;
const LEAST_NORMAL: f32 = 1.0 / (1 << 14) as f32;
const LEAST: f32 = 1.0 / (1 << 24) as f32;
/// What follows the largest half, and so stands for infinity.
const OVERFLOW: f32 = 65536.0;

/// `|x|` rounded to a half's precision, and no more than [`OVERFLOW`].
#[inline(always)]
fn rounded_size<M: Machine>(m: &mut Ops<M>, x: F<M>) -> F<M> {
    let size = m.abs(x);
    let size = m.lesser(OVERFLOW, size);
    let bits = m.bits(size);
    let octave = m.bit_and(bits, FLOAT_EXPONENT);
    let octave = m.with_bits(octave);
    let octave = m.greater(octave, LEAST_NORMAL);
    // Adding a number this much larger pushes the extra bits off the end.
    let scale = (1 << EXTRA_BITS) as f32;
    let sum = m.mul_add(octave, scale, size);
    m.neg_mul_add(octave, scale, sum)
}

#[inline(always)]
pub(crate) fn round<M: Machine>(m: &mut Ops<M>, x: F<M>) -> F<M> {
    let size = rounded_size(m, x);
    let overflows = m.equal(size, OVERFLOW);
    let size = m.select(overflows, f32::INFINITY, size);
    m.times_sign_of(size, x)
}

#[inline(always)]
pub(crate) fn pack<M: Machine>(m: &mut Ops<M>, x: F<M>) -> I<M> {
    let size = rounded_size(m, x);
    let normal = m.bits(size);
    let normal = m.int_sub(normal, REBIAS);
    let normal = m.uint_shift_right(normal, EXTRA_BITS);
    let denormal = m.mul(size, 1.0 / LEAST);
    let denormal = m.int(denormal);
    let is_denormal = m.less(size, LEAST_NORMAL);
    let unsigned = m.int_select(is_denormal, denormal, normal);

    let sign = m.bits(x);
    let sign = m.uint_shift_right(sign, 16);
    let sign = m.bit_and(sign, SIGN);
    let packed = m.bit_or(unsigned, sign);
    let is_number = m.equal(x, x);
    m.int_select(is_number, packed, NAN)
}

#[inline(always)]
pub(crate) fn unpack<M: Machine>(m: &mut Ops<M>, packed: I<M>) -> F<M> {
    let unsigned = m.bit_and(packed, SIGN - 1);
    let finite = m.int_less(unsigned, INFINITY);
    let rebias = m.int_select(finite, REBIAS, 2 * REBIAS);
    let normal = m.shift_left(unsigned, EXTRA_BITS);
    let normal = m.int_add(normal, rebias);
    let normal = m.with_bits(normal);
    let denormal = m.float(unsigned);
    let denormal = m.mul(denormal, LEAST);
    let is_denormal = m.less(normal, LEAST_NORMAL);
    let size = m.select(is_denormal, denormal, normal);

    let sign = m.bit_and(packed, SIGN);
    let sign = m.shift_left(sign, 16);
    m.flip_sign(size, sign)
}
