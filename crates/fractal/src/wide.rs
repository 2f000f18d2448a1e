//! Complex numbers with a float's precision and a far wider range.

use std::ops::{Add, Mul};

use dashu_int::IBig;
use dashu_int::ops::BitTest;

/// Exponents are held within this, so that a few can be added. Zero has the lowest.
const EXPONENT_BOUND: i32 = 1 << 27;

/// Two to that power. What is too small to matter beside 1 is 0, which keeps slow subnormal
/// numbers out of products.
#[inline(always)]
pub fn exp2(exponent: i32) -> f64 {
    match exponent {
        ..-900 => 0.0,
        _ => f64::from_bits(((exponent.min(1023) + 1023) as u64) << 52),
    }
}

/// The floor of the logarithm to base 2 of a positive float; -1023 for 0.
#[inline(always)]
pub fn exponent_of(value: f64) -> i32 {
    (value.to_bits() >> 52) as i32 - 1023
}

/// `(re + i·im) · 2^exponent`, with the larger part from 1 to 2 in size unless both are 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wide {
    pub re: f64,
    pub im: f64,
    pub exponent: i32,
}

impl Wide {
    pub const ZERO: Self = Self {
        re: 0.0,
        im: 0.0,
        exponent: -EXPONENT_BOUND,
    };
    pub const ONE: Self = Self {
        re: 1.0,
        im: 0.0,
        exponent: 0,
    };

    #[inline(always)]
    pub fn new(re: f64, im: f64, exponent: i32) -> Self {
        let larger = re.abs().max(im.abs());
        if larger == 0.0 {
            return Self::ZERO;
        }
        let shift = exponent_of(larger);
        Self {
            re: re * exp2(-shift),
            im: im * exp2(-shift),
            exponent: (exponent + shift).clamp(-EXPONENT_BOUND, EXPONENT_BOUND),
        }
    }

    /// From whole numbers of units of two to the minus `bits`.
    pub fn from_fixed(re: &IBig, im: &IBig, bits: usize) -> Self {
        let shift = re.bit_len().max(im.bit_len()).saturating_sub(62);
        let top = |part: &IBig| i64::try_from(part >> shift).expect("62 bits are left") as f64;
        Self::new(top(re), top(im), shift as i32 - bits as i32)
    }

    /// Times two to that power.
    pub fn shifted(self, places: i32) -> Self {
        Self::new(self.re, self.im, self.exponent + places)
    }

    /// Its parts in units of two to that power.
    #[inline(always)]
    pub fn in_units(self, exponent: i32) -> (f64, f64) {
        let scale = exp2(self.exponent - exponent);
        (self.re * scale, self.im * scale)
    }

    /// The squared size of the mantissa.
    #[inline(always)]
    pub fn mantissa_norm(self) -> f64 {
        self.re * self.re + self.im * self.im
    }

    /// The floor of the logarithm to base 2 of its squared size.
    #[inline(always)]
    pub fn norm_exponent(self) -> i32 {
        2 * self.exponent + exponent_of(self.mantissa_norm())
    }

    pub fn abs(self) -> Self {
        Self::new(self.mantissa_norm().sqrt(), 0.0, self.exponent)
    }

    /// For numbers that are real and not negative.
    pub fn is_less_than(self, other: Self) -> bool {
        (self.exponent, self.re) < (other.exponent, other.re)
    }

    /// `(self - less) / divisor`, for numbers that are real and not negative, or 0 if that is not
    /// positive and finite.
    pub fn excess_over(self, less: Self, divisor: Self) -> Self {
        if !less.is_less_than(self) || divisor.re == 0.0 {
            return Self::ZERO;
        }
        let excess = self.re - less.in_units(self.exponent).0;
        Self::new(excess / divisor.re, 0.0, self.exponent - divisor.exponent)
    }
}

impl Add for Wide {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        let (a, b) = (self.in_units(exponent), other.in_units(exponent));
        Self::new(a.0 + b.0, a.1 + b.1, exponent)
    }
}

impl Mul for Wide {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(
            self.re * other.re - self.im * other.im,
            self.re * other.im + self.im * other.re,
            self.exponent + other.exponent,
        )
    }
}
