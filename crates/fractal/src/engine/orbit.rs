//! The reference: one point iterated in big numbers, which all the others follow.

use shadewright_frame::Cancel;

use super::escape::{ESCAPE_NORM, Limits};
use crate::View;
use crate::error::{Error, Result};
use crate::wide::{Wide, exponent_of};

/// The longest reference orbit. It takes 60 bytes an iteration, with its blocks.
pub const MAX_ORBIT: u32 = 10_000_000;

/// Bits kept beyond those of the view's width: 20 to tell the samples apart, and 64 more.
const SPARE_BITS: i32 = 84;

/// A value whose exponent is lower than this is a dip, which plain floats cannot be trusted with.
const DIP_EXPONENT: i32 = -60;

/// A point must leave the reference when its norm is under this fraction of the reference's,
/// since the sum `Z + d` has then cancelled six bits.
pub const GLITCH_NORM: f64 = 1.0 / 4096.0;

/// One value of the reference orbit, laid out for the inner loop.
#[derive(Clone, Copy)]
pub struct OrbitPoint {
    /// The value itself, except at a dip, where it is the mantissa.
    pub z: (f64, f64),
    /// The inner loop stops if a point's norm is below this: always, at a dip or the end.
    pub guard: f64,
    exponent: i32,
}

impl OrbitPoint {
    fn new(z: Wide) -> Self {
        let is_dip = z.exponent < DIP_EXPONENT;
        let exponent = if is_dip { z.exponent } else { 0 };
        let (re, im) = z.in_units(exponent);
        let guard = match is_dip {
            true => f64::INFINITY,
            false => GLITCH_NORM * (re * re + im * im),
        };
        Self {
            z: (re, im),
            guard,
            exponent,
        }
    }

    #[inline(always)]
    pub fn value(&self) -> Wide {
        Wide::new(self.z.0, self.z.1, self.exponent)
    }

    #[inline(always)]
    pub fn is_dip(&self) -> bool {
        self.exponent != 0
    }
}

/// Iterates the view's centre from `Z[0] = 0`, for points no further than `radius` from it.
///
/// The orbit ends when it escapes, settles into a cycle or reaches the limit, but usually far
/// sooner: as soon as `|Z| < |dZ/dc| · radius`, when the image of the view covers 0. The points'
/// differences from the reference are then as large as the reference, so they lose nothing by
/// starting again from `Z[0]`. Around a minibrot, that leaves one period.
pub fn follow(view: &View, radius: Wide, limit: u32, cancel: &Cancel) -> Result<Vec<OrbitPoint>> {
    let bits = (SPARE_BITS - view.width().to_wide().exponent.min(0)) as usize;
    let c = (view.re().to_fixed(bits), view.im().to_fixed(bits));
    let (mut re, mut im) = c.clone();
    // Twice over, so that the points around the reference are found to be interior first.
    let settled = 2 * Limits::new(limit).interior_gain;
    let (mut by_c, mut by_first) = (Wide::ONE, Wide::ONE);
    let mut orbit = vec![OrbitPoint::new(Wide::ZERO)];
    for n in 1..=limit {
        if cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        if n > MAX_ORBIT {
            return Err(Error::Input(format!(
                "the centre's orbit is longer than the limit of {MAX_ORBIT} iterations; \
                 ask for no more iterations than that here"
            )));
        }
        let z = Wide::from_fixed(&re, &im, bits);
        orbit.push(OrbitPoint::new(z));
        let has_escaped = z.norm_exponent() >= exponent_of(ESCAPE_NORM);
        let covers_zero = z.norm_exponent() <= (by_c * radius).norm_exponent() + 2;
        if has_escaped || covers_zero || by_first.norm_exponent() < settled {
            break;
        }
        by_c = z.shifted(1) * by_c + Wide::ONE;
        by_first = z.shifted(1) * by_first;
        let squares_apart = (&re + &im) * (&re - &im);
        im = ((re * im) >> (bits - 1)) + &c.1;
        re = (squares_apart >> bits) + &c.0;
    }
    orbit.last_mut().expect("it starts with 0").guard = f64::INFINITY;
    Ok(orbit)
}
