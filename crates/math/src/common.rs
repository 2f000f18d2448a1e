//! GLSL's common functions.

use crate::Machine;
use crate::ops::{F, Ops};

#[inline(always)]
pub(crate) fn inverse_sqrt<M: Machine>(m: &mut Ops<M>, x: F<M>) -> F<M> {
    let root = m.sqrt(x);
    m.div(1.0, root)
}

#[inline(always)]
pub(crate) fn sign<M: Machine>(m: &mut Ops<M>, x: F<M>) -> F<M> {
    let negative = m.less(x, 0.0);
    let positive = m.less(0.0, x);
    let otherwise = m.select(negative, -1.0, 0.0);
    m.select(positive, 1.0, otherwise)
}

#[inline(always)]
pub(crate) fn fract<M: Machine>(m: &mut Ops<M>, x: F<M>) -> F<M> {
    let whole = m.floor(x);
    m.sub(x, whole)
}

#[inline(always)]
pub(crate) fn modulo<M: Machine>(m: &mut Ops<M>, x: F<M>, y: F<M>) -> F<M> {
    let quotient = m.div(x, y);
    let whole = m.floor(quotient);
    // Not fused: the product's rounding undoes the quotient's, so mod(1.0, 0.1) is 0, not -1.5e-8.
    let multiple = m.mul(y, whole);
    m.sub(x, multiple)
}

#[inline(always)]
pub(crate) fn min<M: Machine>(m: &mut Ops<M>, x: F<M>, y: F<M>) -> F<M> {
    let y_is_number = m.equal(y, y);
    let lesser = m.lesser(x, y);
    m.select(y_is_number, lesser, x)
}

#[inline(always)]
pub(crate) fn max<M: Machine>(m: &mut Ops<M>, x: F<M>, y: F<M>) -> F<M> {
    let y_is_number = m.equal(y, y);
    let greater = m.greater(x, y);
    m.select(y_is_number, greater, x)
}

#[inline(always)]
pub(crate) fn clamp<M: Machine>(m: &mut Ops<M>, x: F<M>, low: F<M>, high: F<M>) -> F<M> {
    let raised = max(m, x, low);
    min(m, raised, high)
}

/// Unlike `x + t * (y - x)`, this is exact at both ends.
#[inline(always)]
pub(crate) fn mix<M: Machine>(m: &mut Ops<M>, x: F<M>, y: F<M>, t: F<M>) -> F<M> {
    let share_of_x = m.neg_mul_add(t, x, x);
    m.mul_add(t, y, share_of_x)
}

#[inline(always)]
pub(crate) fn step<M: Machine>(m: &mut Ops<M>, edge: F<M>, x: F<M>) -> F<M> {
    let below = m.less(x, edge);
    m.select(below, 0.0, 1.0)
}

#[inline(always)]
pub(crate) fn smoothstep<M: Machine>(m: &mut Ops<M>, start: F<M>, end: F<M>, x: F<M>) -> F<M> {
    // Edges are mostly uniform, so the division leaves the pixel loop. It can put `t` one ulp
    // short of 1 at the far edge, where the curve is flat enough to give 1 all the same.
    let width = m.sub(end, start);
    let slope = m.div(1.0, width);
    let offset = m.sub(x, start);
    let t = m.mul(offset, slope);
    let t = m.greater(t, 0.0);
    let t = m.lesser(t, 1.0);
    let square = m.mul(t, t);
    let rest = m.neg_mul_add(t, 2.0, 3.0);
    m.mul(square, rest)
}
