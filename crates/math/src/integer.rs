//! Integer division, which no vector unit has, and conversions.

use crate::Machine;
use crate::ops::{F, I, Ops};

const TWO_TO_31: f32 = 2_147_483_648.0;

/// Enough below 1 to outweigh the four roundings in an estimate of a quotient.
const UNDERESTIMATE: f32 = 1.0 - 1.0 / (1 << 21) as f32;

/// A quotient that may be one too small, and the remainder that goes with it.
///
/// Floats give 20 bits of it, then the rest from what is left over. Neither estimate is ever too
/// large, so no remainder wraps. Dividends are halved to fit the signed conversion.
#[inline(always)]
fn divide_roughly<M: Machine>(m: &mut Ops<M>, a: I<M>, b: I<M>) -> (I<M>, I<M>) {
    let divisor = uint_to_float(m, b);
    let reciprocal = m.div(UNDERESTIMATE, divisor);
    let double_reciprocal = m.add(reciprocal, reciprocal);
    // Makes up for the bit that halving drops, yet cannot carry past a whole quotient.
    let nudge = m.mul(reciprocal, 0.25);

    let half = m.uint_shift_right(a, 1);
    let half = m.float(half);
    let coarse = m.mul(half, reciprocal);
    let coarse = m.int(coarse);
    let coarse = m.int_add(coarse, coarse);
    let taken = m.int_mul(coarse, b);
    let left = m.int_sub(a, taken);

    let half = m.uint_shift_right(left, 1);
    let half = m.float(half);
    let fine = m.mul_add(half, double_reciprocal, nudge);
    let fine = m.int(fine);
    let taken = m.int_mul(fine, b);
    (m.int_add(coarse, fine), m.int_sub(left, taken))
}

/// The quotient and remainder of unsigned numbers, for a divisor that is not 0.
#[inline(always)]
fn divide<M: Machine>(m: &mut Ops<M>, a: I<M>, b: I<M>) -> (I<M>, I<M>) {
    let (quotient, left) = divide_roughly(m, a, b);
    let once_more = m.int_sub(left, b);
    let remainder = m.uint_min(left, once_more);
    let was_right = m.int_equal(remainder, left);
    let next = m.int_add(quotient, 1);
    (m.int_select(was_right, quotient, next), remainder)
}

#[inline(always)]
fn all_bits_if_zero<M: Machine>(m: &mut Ops<M>, result: I<M>, divisor: I<M>) -> I<M> {
    let is_zero = m.int_equal(divisor, 0);
    m.int_select(is_zero, -1, result)
}

/// `-x` where `mask` has all bits set, and `x` where it has none.
#[inline(always)]
fn negate_where<M: Machine>(m: &mut Ops<M>, x: I<M>, mask: I<M>) -> I<M> {
    let inverted = m.bit_xor(x, mask);
    m.int_sub(inverted, mask)
}

/// The size of `x` as an unsigned number, and a mask of where `x` is negative.
#[inline(always)]
fn size_and_sign<M: Machine>(m: &mut Ops<M>, x: I<M>) -> (I<M>, I<M>) {
    let sign = m.int_shift_right(x, 31);
    (negate_where(m, x, sign), sign)
}

#[inline(always)]
pub(crate) fn uint_div<M: Machine>(m: &mut Ops<M>, a: I<M>, b: I<M>) -> I<M> {
    let (quotient, _) = divide(m, a, b);
    all_bits_if_zero(m, quotient, b)
}

#[inline(always)]
pub(crate) fn uint_rem<M: Machine>(m: &mut Ops<M>, a: I<M>, b: I<M>) -> I<M> {
    let (_, remainder) = divide(m, a, b);
    all_bits_if_zero(m, remainder, b)
}

#[inline(always)]
pub(crate) fn int_div<M: Machine>(m: &mut Ops<M>, a: I<M>, b: I<M>) -> I<M> {
    let (a_size, a_sign) = size_and_sign(m, a);
    let (b_size, b_sign) = size_and_sign(m, b);
    let (quotient, _) = divide(m, a_size, b_size);
    let sign = m.bit_xor(a_sign, b_sign);
    let quotient = negate_where(m, quotient, sign);
    all_bits_if_zero(m, quotient, b)
}

#[inline(always)]
pub(crate) fn int_rem<M: Machine>(m: &mut Ops<M>, a: I<M>, b: I<M>) -> I<M> {
    let (a_size, a_sign) = size_and_sign(m, a);
    let (b_size, _) = size_and_sign(m, b);
    let (_, remainder) = divide(m, a_size, b_size);
    let remainder = negate_where(m, remainder, a_sign);
    all_bits_if_zero(m, remainder, b)
}

/// Both halves convert exactly, so the result is rounded once.
#[inline(always)]
pub(crate) fn uint_to_float<M: Machine>(m: &mut Ops<M>, x: I<M>) -> F<M> {
    let high = m.uint_shift_right(x, 16);
    let high = m.float(high);
    let low = m.bit_and(x, 0xffff);
    let low = m.float(low);
    m.mul_add(high, 65536.0, low)
}

/// The upper half of the range converts as the negative `int` with the same bits.
#[inline(always)]
pub(crate) fn float_to_uint<M: Machine>(m: &mut Ops<M>, x: F<M>) -> I<M> {
    let fits = m.less(x, TWO_TO_31);
    let wrapped = m.sub(x, 2.0 * TWO_TO_31);
    let wrapped = m.lesser(-1.0, wrapped);
    let signed = m.select(fits, x, wrapped);
    m.int(signed)
}

#[inline(always)]
pub(crate) fn canonical_bits<M: Machine>(m: &mut Ops<M>, x: F<M>) -> I<M> {
    let is_number = m.equal(x, x);
    let bits = m.bits(x);
    m.int_select(is_number, bits, 0x7fc0_0000)
}
