//! The hyperbolic functions and their inverses.

use std::f32::consts::LN_2;

use crate::Machine;
use crate::exponential::{log, scaled_exp};
use crate::ops::{F, Ops, polynomial};

/// Past this, `asinh` and `acosh` are `log(2x)` to the last bit, and their squares soon overflow.
const LARGE: f32 = 1e9;

/// `e^|x| / 2` and `e^-|x| / 2`.
#[inline(always)]
fn halves<M: Machine>(m: &mut Ops<M>, size: F<M>) -> (F<M>, F<M>) {
    let size = m.lesser(89.5, size);
    let rising = scaled_exp(m, size, -1.0);
    (rising, m.div(0.25, rising))
}

#[inline(always)]
pub(crate) fn sinh<M: Machine>(m: &mut Ops<M>, x: F<M>) -> F<M> {
    let size = m.abs(x);
    let (rising, falling) = halves(m, size);
    let far = m.sub(rising, falling);
    let far = m.times_sign_of(far, x);
    let square = m.mul(x, x);
    let cube = m.mul(x, square);
    let tail = polynomial!(m, square; 0.16666716, 0.0083302725, 0.00020373079);
    let near = m.mul_add(cube, tail, x);
    let is_near = m.less(size, 1.0);
    m.select(is_near, near, far)
}

#[inline(always)]
pub(crate) fn cosh<M: Machine>(m: &mut Ops<M>, x: F<M>) -> F<M> {
    let size = m.abs(x);
    let (rising, falling) = halves(m, size);
    m.add(rising, falling)
}

/// A ratio of polynomials up to 9, then a straight line that the limit cuts off at exactly 1.
#[inline(always)]
pub(crate) fn tanh<M: Machine>(m: &mut Ops<M>, x: F<M>) -> F<M> {
    let square = m.mul(x, x);
    let square = m.lesser(square, 81.0);
    let above = polynomial!(m, square; 1.0, 0.1338398, 0.0034989966, 2.0661271e-5, 1.3419833e-8);
    let below = polynomial!(m, square; 1.0, 0.467173, 0.025890209, 0.00032910393, 7.8047344e-7);
    let above = m.mul(x, above);
    let ratio = m.div(above, below);
    m.limit(ratio, -1.0, 1.0)
}

#[inline(always)]
pub(crate) fn asinh<M: Machine>(m: &mut Ops<M>, x: F<M>) -> F<M> {
    let size = m.abs(x);
    let square = m.mul(x, x);
    let root = m.add(square, 1.0);
    let root = m.sqrt(root);
    let root_and_one = m.add(root, 1.0);
    let root_less_one = m.div(square, root_and_one);
    let excess = m.add(size, root_less_one);
    let area = log_1p_or_of_double(m, excess, size);
    m.times_sign_of(area, x)
}

#[inline(always)]
pub(crate) fn acosh<M: Machine>(m: &mut Ops<M>, x: F<M>) -> F<M> {
    let gap = m.sub(x, 1.0);
    // Keeps the product negative, and so its root NaN, below -1 too.
    let sum = m.add(x, 1.0);
    let sum = m.greater(sum, 1.0);
    let product = m.mul(gap, sum);
    let root = m.sqrt(product);
    let excess = m.add(gap, root);
    log_1p_or_of_double(m, excess, x)
}

#[inline(always)]
pub(crate) fn atanh<M: Machine>(m: &mut Ops<M>, x: F<M>) -> F<M> {
    let size = m.abs(x);
    let half_gap = m.neg_mul_add(size, 0.5, 0.5);
    let excess = m.div(size, half_gap);
    let area = log_1p(m, excess);
    let area = m.mul(area, 0.5);
    m.times_sign_of(area, x)
}

/// `log(1 + excess)`, or `log(2x)` where `x` is large.
#[inline(always)]
fn log_1p_or_of_double<M: Machine>(m: &mut Ops<M>, excess: F<M>, x: F<M>) -> F<M> {
    let is_large = m.less(LARGE, x);
    let excess = m.select(is_large, x, excess);
    let logarithm = log_1p(m, excess);
    let doubling = m.select(is_large, LN_2, 0.0);
    m.add(logarithm, doubling)
}

/// `log(1 + x)`, with what the sum rounds away put back.
#[inline(always)]
fn log_1p<M: Machine>(m: &mut Ops<M>, x: F<M>) -> F<M> {
    let sum = m.add(x, 1.0);
    let kept = m.sub(sum, 1.0);
    let lost = m.sub(x, kept);
    let correction = m.div(lost, sum);
    // Drops the NaN that an infinite `x` makes.
    let correction = m.lesser(correction, 1.0);
    let logarithm = log(m, sum);
    m.add(logarithm, correction)
}
