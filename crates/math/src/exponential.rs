//! Powers and logarithms. Denormals count as zero here, going in and coming out.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use crate::Machine;
use crate::ops::{F, FRACTION_BITS, Ops, ROUNDER, polynomial};

const EXPONENT_BIAS: f32 = 127.0;

#[inline(always)]
pub(crate) fn exp2<M: Machine>(m: &mut Ops<M>, x: F<M>) -> F<M> {
    let x = m.limit(x, -127.0, 128.0);
    let whole = m.floor(x);
    let fraction = m.sub(x, whole);
    power_of_two(m, whole, fraction, 0.0)
}

#[inline(always)]
pub(crate) fn exp<M: Machine>(m: &mut Ops<M>, x: F<M>) -> F<M> {
    let x = m.limit(x, -88.0, 89.0);
    scaled_exp(m, x, 0.0)
}

/// `e^x * 2^octaves`, for a result between 2^-127 and 2^129.
#[inline(always)]
pub(crate) fn scaled_exp<M: Machine>(m: &mut Ops<M>, x: F<M>, octaves: f32) -> F<M> {
    let exponent = m.mul(x, LOG2_E);
    let whole = m.floor(exponent);
    let fraction = m.mul_sub(x, LOG2_E, whole);
    power_of_two(m, whole, fraction, octaves)
}

/// `2^(whole + octaves + fraction)`. A whole part of -127 gives 0, and one of 128 infinity.
#[inline(always)]
fn power_of_two<M: Machine>(m: &mut Ops<M>, whole: F<M>, fraction: F<M>, octaves: f32) -> F<M> {
    let biased = m.add(whole, ROUNDER + EXPONENT_BIAS + octaves);
    let biased = m.bits(biased);
    let scale = m.shift_left(biased, FRACTION_BITS);
    let scale = m.with_bits(scale);
    let growth = polynomial!(m, fraction;
        1.0, 0.6931519, 0.24015751, 0.055824656, 0.008983326, 0.0018825637);
    m.mul(growth, scale)
}

#[inline(always)]
pub(crate) fn log2<M: Machine>(m: &mut Ops<M>, x: F<M>) -> F<M> {
    // Splits x into a power of two and a factor between √½ and √2.
    const LEAST_FACTOR: i32 = FRAC_1_SQRT_2.to_bits() as i32;
    let bits = m.bits(x);
    let shifted = m.int_sub(bits, LEAST_FACTOR);
    let octave = m.int_shift_right(shifted, FRACTION_BITS);
    let octave = m.float(octave);
    let factor = m.bit_and(shifted, (1 << FRACTION_BITS) - 1);
    let factor = m.int_add(factor, LEAST_FACTOR);
    let factor = m.with_bits(factor);

    let excess = m.sub(factor, 1.0);
    let slope = polynomial!(m, excess;
        1.4426949, -0.721352, 0.4809255, -0.36026976,
        0.28708267, -0.24857369, 0.23399045, -0.14652736);
    let logarithm = m.mul_add(excess, slope, octave);

    let finite = m.less(x, f32::INFINITY);
    let logarithm = m.select(finite, logarithm, x);
    let negative = m.less(x, 0.0);
    let lowest = m.select(negative, f32::NAN, f32::NEG_INFINITY);
    let too_low = m.less(x, f32::MIN_POSITIVE);
    m.select(too_low, lowest, logarithm)
}

#[inline(always)]
pub(crate) fn log<M: Machine>(m: &mut Ops<M>, x: F<M>) -> F<M> {
    let octaves = log2(m, x);
    m.mul(octaves, LN_2)
}

#[inline(always)]
pub(crate) fn pow<M: Machine>(m: &mut Ops<M>, x: F<M>, y: F<M>) -> F<M> {
    // 0 times infinity must give 0 here, for pow(1, ∞) and pow(0, 0). Both cures work on `y`,
    // which is mostly uniform.
    let finite_y = m.limit(y, f32::MIN, f32::MAX);
    let y_is_zero = m.equal(y, 0.0);
    let octaves = log2(m, x);
    let exponent = m.mul(octaves, finite_y);
    let power = exp2(m, exponent);
    m.select(y_is_zero, 1.0, power)
}
