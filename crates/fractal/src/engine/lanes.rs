//! Arithmetic on a batch of points at once.
//!
//! A batch has the same width at every SIMD level, and only exact IEEE operations are used, so
//! counts are the same on every machine.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8, u64x8};

/// The points in a batch: four vectors, enough to hide the latency of an iteration.
pub const LANES: usize = 32;

/// A bit for each lane.
pub type LaneSet = u32;

/// The first `count` lanes, of which there is at least one.
pub fn first_lanes(count: usize) -> LaneSet {
    LaneSet::MAX >> (LANES - count)
}

/// The numbers of the lanes in a set.
#[inline(always)]
pub fn each_lane(mut set: LaneSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (set != 0).then(|| set.trailing_zeros() as usize % LANES);
        set &= set.wrapping_sub(1);
        lane
    })
}

/// As `fearless_simd::dispatch`, but without code for SSE4.2, which would gain nothing over SSE2.
macro_rules! at_level {
    ($level:expr, $simd:ident => $work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        {
            use fearless_simd::Simd;
            match ($level.as_avx512(), $level.as_avx2(), $level.as_sse2()) {
                (Some($simd), ..) => $simd.vectorize(#[inline(always)] || $work),
                (_, Some($simd), _) => $simd.vectorize(#[inline(always)] || $work),
                (.., Some($simd)) => $simd.vectorize(#[inline(always)] || $work),
                _ => unreachable!("every x86-64 processor has SSE2"),
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!($level, $simd => $work)
    }};
}
pub(super) use at_level;

/// An array of an expression for each vector.
///
/// It is a function of its own with the SIMD features, which the compiler tidies once and then
/// inlines. Forcing the layers beneath it into the kernels takes many times as long to compile.
macro_rules! vectors {
    ($simd:expr, $index:ident => $value:expr) => {
        vectors!($simd, $index => $value; 0 1 2 3)
    };
    ($simd:expr, $index:ident => $value:expr; $($number:literal)+) => {
        $simd.vectorize(#[inline(always)] || [$({
            let $index: usize = $number;
            $value
        }),+])
    };
}

/// A float in each lane.
#[derive(Clone, Copy)]
pub struct Reals<S: Simd>([f64x8<S>; 4]);

/// A truth in each lane.
#[derive(Clone, Copy)]
pub struct Mask<S: Simd>([mask64x8<S>; 4]);

impl<S: Simd> Mask<S> {
    #[inline(always)]
    pub fn of(simd: S, set: LaneSet) -> Self {
        Self(vectors!(simd, i => mask64x8::from_bitmask(simd, u64::from(set >> (8 * i) & 0xff))))
    }

    #[inline(always)]
    pub fn lanes(self) -> LaneSet {
        let [a, b, c, d] =
            vectors!(self.0[0].token(), i => (self.0[i].to_bitmask() as LaneSet) << (8 * i));
        a | b | c | d
    }

    #[inline(always)]
    pub fn select(self, yes: Reals<S>, no: Reals<S>) -> Reals<S> {
        Reals(vectors!(self.0[0].token(), i => self.0[i].select(yes.0[i], no.0[i])))
    }
}

impl<S: Simd> Reals<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f64) -> Self {
        Self(vectors!(simd, _i => f64x8::splat(simd, value)))
    }

    #[inline(always)]
    pub fn load(simd: S, values: &[f64; LANES]) -> Self {
        Self(vectors!(simd, i => f64x8::from_slice(simd, &values[8 * i..][..8])))
    }

    #[inline(always)]
    pub fn to_array(self) -> [f64; LANES] {
        let mut values = [0.0; LANES];
        vectors!(self.0[0].token(), i => self.0[i].store_slice(&mut values[8 * i..][..8]));
        values
    }

    /// `self * factor + term`, rounded once.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, term: Self) -> Self {
        Self(vectors!(self.0[0].token(), i => self.0[i].mul_add_precise(factor.0[i], term.0[i])))
    }

    /// `term - self * factor`, rounded once.
    #[inline(always)]
    pub fn mul_take(self, factor: Self, term: Self) -> Self {
        Self(vectors!(self.0[0].token(), i => (-self.0[i]).mul_add_precise(factor.0[i], term.0[i])))
    }

    #[inline(always)]
    pub fn below(self, bound: f64) -> Mask<S> {
        Mask(vectors!(self.0[0].token(), i => self.0[i].simd_lt(bound)))
    }

    #[inline(always)]
    pub fn at_most(self, bound: f64) -> Mask<S> {
        Mask(vectors!(self.0[0].token(), i => self.0[i].simd_le(bound)))
    }

    #[inline(always)]
    fn highest(self) -> f64x8<S> {
        let [a, b, c, d] = self.0;
        a.max(b).max(c.max(d))
    }

    #[inline(always)]
    pub fn max(self) -> f64 {
        self.highest().reduce_max()
    }

    #[inline(always)]
    pub fn any_outside(self, low: f64, high: f64) -> bool {
        let [a, b, c, d] = self.0;
        (a.min(b).min(c.min(d)).simd_lt(low) | self.highest().simd_gt(high)).any_true()
    }

    /// Positive numbers as mantissas from 1 to 2, and exponents. 0 is taken for 2^-1023.
    #[inline(always)]
    pub fn split(self) -> (Self, Self) {
        const FRACTION: u64 = (1 << 52) - 1;
        // A float from 2^52 up holds a whole number in its lowest bits.
        const WHOLE: f64 = (1u64 << 52) as f64;
        let bits: [u64x8<S>; 4] = vectors!(self.0[0].token(), i => self.0[i].bitcast());
        let mantissas =
            vectors!(self.0[0].token(), i => ((bits[i] & FRACTION) | 1f64.to_bits()).bitcast());
        let biased =
            vectors!(self.0[0].token(), i => ((bits[i] >> 52) | WHOLE.to_bits()).bitcast());
        (Self(mantissas), Self(biased) + -(WHOLE + 1023.0))
    }
}

macro_rules! operator {
    ($name:ident $method:ident $symbol:tt) => {
        impl<S: Simd> $name for Reals<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(vectors!(self.0[0].token(), i => self.0[i] $symbol other.0[i]))
            }
        }

        impl<S: Simd> $name<f64> for Reals<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                Self(vectors!(self.0[0].token(), i => self.0[i] $symbol other))
            }
        }
    };
}

operator!(Add add +);
operator!(Sub sub -);
operator!(Mul mul *);

/// A complex number in each lane.
#[derive(Clone, Copy)]
pub struct Complexes<S: Simd> {
    pub re: Reals<S>,
    pub im: Reals<S>,
}

impl<S: Simd> Complexes<S> {
    #[inline(always)]
    pub fn splat(simd: S, (re, im): (f64, f64)) -> Self {
        Self {
            re: Reals::splat(simd, re),
            im: Reals::splat(simd, im),
        }
    }

    #[inline(always)]
    pub fn load(simd: S, re: &[f64; LANES], im: &[f64; LANES]) -> Self {
        Self {
            re: Reals::load(simd, re),
            im: Reals::load(simd, im),
        }
    }

    /// The squared sizes.
    #[inline(always)]
    pub fn norm(self) -> Reals<S> {
        self.re.mul_add(self.re, self.im * self.im)
    }

    #[inline(always)]
    pub fn plus(self, (re, im): (f64, f64)) -> Self {
        Self {
            re: self.re + re,
            im: self.im + im,
        }
    }

    #[inline(always)]
    pub fn scaled(self, factor: f64) -> Self {
        Self {
            re: self.re * factor,
            im: self.im * factor,
        }
    }

    #[inline(always)]
    pub fn times(self, factor: Self) -> Self {
        Self {
            re: self.im.mul_take(factor.im, self.re * factor.re),
            im: self.im.mul_add(factor.re, self.re * factor.im),
        }
    }

    /// `self * factor + term`.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, term: Self) -> Self {
        let (re, im) = (self.re, self.im);
        Self {
            re: im.mul_take(factor.im, re.mul_add(factor.re, term.re)),
            im: im.mul_add(factor.re, re.mul_add(factor.im, term.im)),
        }
    }

    /// These in the lanes of the mask, and the `others` elsewhere.
    #[inline(always)]
    pub fn or_else(self, mask: Mask<S>, others: Self) -> Self {
        Self {
            re: mask.select(self.re, others.re),
            im: mask.select(self.im, others.im),
        }
    }
}
