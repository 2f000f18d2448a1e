//! What becomes of a point, and the rules that decide it.

use shadewright_frame::Size;

use crate::wide::exponent_of;

/// A point has escaped once its squared size is more than this.
pub const ESCAPE_NORM: f64 = 256.0;

/// The fate of one point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Escape {
    /// 0 if it did not escape.
    count: u32,
    /// What the smooth count adds to `count`. Negative if the point reached the limit undecided.
    fraction: f32,
}

impl Escape {
    /// Drawn into a cycle.
    pub(crate) const INTERIOR: Self = Self {
        count: 0,
        fraction: 0.0,
    };
    /// Still wandering at the iteration limit.
    pub(crate) const UNDECIDED: Self = Self {
        count: 0,
        fraction: -1.0,
    };

    #[inline(always)]
    pub(crate) fn escaped(count: u32, norm: f64) -> Self {
        // The logarithm of the escape norm is 8, and the logarithm of that is 3.
        let fraction = (4.0 - log2(log2(norm))).max(0.0) as f32;
        Self { count, fraction }
    }

    /// The first `n` at which `|z[n]|² > 256`, if there is one within the iteration limit.
    pub fn count(self) -> Option<u32> {
        (self.count > 0).then_some(self.count)
    }

    /// The count with a fraction added that makes it continuous.
    pub fn smooth(self) -> Option<f64> {
        let smooth = f64::from(self.count) + f64::from(self.fraction);
        (self.count > 0).then_some(smooth)
    }
}

/// Good to six places, and the same on every machine.
#[inline(always)]
fn log2(value: f64) -> f64 {
    let exponent = exponent_of(value * std::f64::consts::SQRT_2);
    let mantissa = f64::from_bits(value.to_bits().wrapping_sub((exponent as u64) << 52));
    let t = (mantissa - 1.0) / (mantissa + 1.0);
    let series = 1.0 + t * t * (1.0 / 3.0 + t * t * (1.0 / 5.0 + t * t * (1.0 / 7.0)));
    f64::from(exponent) + 2.0 * std::f64::consts::LOG2_E * t * series
}

/// The fates of a rectangle of points, top row first.
#[derive(Clone, Debug, PartialEq)]
pub struct Counts {
    /// How many points there are each way.
    pub size: Size,
    /// One for each point.
    pub escapes: Vec<Escape>,
}

/// When to give up on a point.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The iteration limit.
    pub limit: u32,
    /// A point is interior once its gain, `|dz[n] / dz[1]|²`, falls under two to this power.
    pub interior_gain: i32,
}

impl Limits {
    /// An escaping orbit that passes close to 0 loses only the gain that it won on the way there.
    /// It sinks lowest in the bottleneck beside a cusp, where crossing in `n` iterations takes the
    /// gain down to about `n^-4`. So the threshold is that, for the limit, with a wide margin.
    pub fn new(limit: u32) -> Self {
        const MARGIN: i32 = 24;
        Self {
            limit,
            interior_gain: -4 * (limit.ilog2() as i32 + 1) - MARGIN,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smooth_count_is_continuous_where_the_count_steps() {
        let just_out = Escape::escaped(7, 256.001).smooth().unwrap();
        let a_step_later = Escape::escaped(8, 255.999 * 255.999).smooth().unwrap();
        assert!((just_out - a_step_later).abs() < 1e-4);
        let between = Escape::escaped(7, 3000.0).smooth().unwrap();
        assert!((between - (8.0 - libm::log2(libm::log2(3000.0) / 8.0))).abs() < 1e-6);
    }
}
