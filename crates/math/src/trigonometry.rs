//! The circular functions and their inverses.

use std::f32::consts::{FRAC_1_PI, FRAC_PI_2, PI};

use crate::Machine;
use crate::ops::{F, I, Ops, ROUNDER, polynomial};

/// What rounding to a float leaves out of π.
const PI_REST: f32 = (std::f64::consts::PI - PI as f64) as f32;

/// An angle as a number of half turns and a rest. Shared by `sin`, `cos` and `tan` of one value.
struct Reduced<M: Machine> {
    /// Within π/2 of 0 for small angles. The rounding of 1/π widens that to 2 at ten million.
    rest: F<M>,
    rest_squared: F<M>,
    /// [`ROUNDER`] plus the number of half turns.
    half_turns: F<M>,
}

impl<M: Machine> Reduced<M> {
    #[inline(always)]
    fn new(m: &mut Ops<M>, angle: F<M>) -> Self {
        let half_turns = m.mul_add(angle, FRAC_1_PI, ROUNDER);
        let count = m.sub(half_turns, ROUNDER);
        let rest = m.neg_mul_add(count, PI, angle);
        let rest = m.neg_mul_add(count, PI_REST, rest);
        // Keeps the polynomials bounded for angles too large to reduce.
        let rest = m.limit(rest, -2.0, 2.0);
        let rest_squared = m.mul(rest, rest);
        Self {
            rest,
            rest_squared,
            half_turns,
        }
    }

    /// The sign bit, where the number of half turns is odd.
    #[inline(always)]
    fn sign(&self, m: &mut Ops<M>) -> I<M> {
        let bits = m.bits(self.half_turns);
        m.shift_left(bits, 31)
    }
}

#[inline(always)]
pub(crate) fn sin<M: Machine>(m: &mut Ops<M>, angle: F<M>) -> F<M> {
    let reduced = Reduced::new(m, angle);
    let square = reduced.rest_squared;
    let cube = m.mul(reduced.rest, square);
    // The last digits are chosen so that the rounded result reaches 1 at π/2 and never passes it.
    let tail = polynomial!(m, square; -0.16666625, 0.008332351, -0.00019766978, 2.5275108e-6);
    let sine = m.mul_add(cube, tail, reduced.rest);
    let sign = reduced.sign(m);
    m.flip_sign(sine, sign)
}

#[inline(always)]
pub(crate) fn cos<M: Machine>(m: &mut Ops<M>, angle: F<M>) -> F<M> {
    let reduced = Reduced::new(m, angle);
    let square = reduced.rest_squared;
    let cosine = polynomial!(m, square;
        1.0, -0.49999997, 0.041666545, -0.001388731, 2.47133e-5, -2.5338113e-7);
    let sign = reduced.sign(m);
    m.flip_sign(cosine, sign)
}

/// With its poles at ±π/2 divided out, the tangent is close to a short polynomial.
#[inline(always)]
pub(crate) fn tan<M: Machine>(m: &mut Ops<M>, angle: F<M>) -> F<M> {
    let reduced = Reduced::new(m, angle);
    let square = reduced.rest_squared;
    let smooth = polynomial!(m, square;
        2.4674013, -0.17753541, -0.0043405737, -0.00017725742, -5.413572e-6, -6.6950065e-7);
    let numerator = m.mul(reduced.rest, smooth);
    let size = m.abs(reduced.rest);
    let near_pole = m.sub(FRAC_PI_2, size);
    let near_pole = m.add(near_pole, PI_REST / 2.0);
    let far_pole = m.add(FRAC_PI_2, size);
    let denominator = m.mul(near_pole, far_pole);
    m.div(numerator, denominator)
}

/// Past 1/2, by `asin(x) = π/2 - 2 asin(sqrt((1 - x) / 2))`.
#[inline(always)]
pub(crate) fn asin<M: Machine>(m: &mut Ops<M>, x: F<M>) -> F<M> {
    let size = m.abs(x);
    let is_small = m.less(size, 0.5);
    let own_square = m.mul(x, x);
    let folded_square = m.neg_mul_add(size, 0.5, 0.5);
    let folded = m.sqrt(folded_square);
    let square = m.lesser(own_square, folded_square);
    let sine = m.select(is_small, size, folded);
    let cube = m.mul(sine, square);
    let tail =
        polynomial!(m, square; 0.16666752, 0.074953094, 0.04546915, 0.024184778, 0.042158306);
    let angle = m.mul_add(cube, tail, sine);
    let unfolded = m.neg_mul_add(angle, 2.0, FRAC_PI_2);
    let angle = m.select(is_small, angle, unfolded);
    m.times_sign_of(angle, x)
}

#[inline(always)]
pub(crate) fn acos<M: Machine>(m: &mut Ops<M>, x: F<M>) -> F<M> {
    let size = m.abs(x);
    let gap = m.sub(1.0, size);
    let root = m.sqrt(gap);
    let smooth = polynomial!(m, size;
        FRAC_PI_2, -0.2146032, 0.08903778, -0.050488662,
        0.03171938, -0.0182291, 0.0074606687, -0.0014797151);
    let angle = m.mul(root, smooth);
    mirror_where_negative(m, angle, x)
}

#[inline(always)]
pub(crate) fn atan<M: Machine>(m: &mut Ops<M>, slope: F<M>) -> F<M> {
    let size = m.abs(slope);
    let shorter = m.lesser(1.0, size);
    let longer = m.greater(1.0, size);
    let angle = atan_of_ratio(m, shorter, longer);
    let steep = m.less(1.0, size);
    let complement = m.sub(FRAC_PI_2, angle);
    let angle = m.select(steep, complement, angle);
    m.times_sign_of(angle, slope)
}

#[inline(always)]
pub(crate) fn atan2<M: Machine>(m: &mut Ops<M>, y: F<M>, x: F<M>) -> F<M> {
    let width = m.abs(x);
    let height = m.abs(y);
    // In this order, a NaN in either operand reaches the ratio.
    let shorter = m.lesser(width, height);
    let longer = m.greater(height, width);
    let longer = m.greater(f32::MIN_POSITIVE, longer);
    let angle = atan_of_ratio(m, shorter, longer);
    let steep = m.less(width, height);
    let complement = m.sub(FRAC_PI_2, angle);
    let angle = m.select(steep, complement, angle);
    let angle = mirror_where_negative(m, angle, x);
    m.times_sign_of(angle, y)
}

#[inline(always)]
fn atan_of_ratio<M: Machine>(m: &mut Ops<M>, shorter: F<M>, longer: F<M>) -> F<M> {
    let ratio = m.div(shorter, longer);
    let square = m.mul(ratio, ratio);
    let cube = m.mul(ratio, square);
    let tail = polynomial!(m, square;
        -0.33333153, 0.19993769, -0.14211024, 0.10665893,
        -0.075519934, 0.043209426, -0.01636652, 0.0029203598);
    m.mul_add(cube, tail, ratio)
}

#[inline(always)]
fn mirror_where_negative<M: Machine>(m: &mut Ops<M>, angle: F<M>, x: F<M>) -> F<M> {
    let negative = m.less(x, 0.0);
    let mirrored = m.sub(PI, angle);
    m.select(negative, mirrored, angle)
}
