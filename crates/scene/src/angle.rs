//! Directions from angles, the same on every machine.

use glam::Vec2;

/// The cosine and sine of that fraction of a whole turn. Quarter turns are exact.
///
/// The system's `sin` differs between platforms in its last bit, which can move an edge by a pixel.
#[inline]
pub(crate) fn turn(turns: f32) -> Vec2 {
    let quarters = f64::from(turns) * 4.0;
    let whole = (quarters + 0.5_f64.copysign(quarters)) as i64;
    let x = (quarters - whole as f64) * std::f64::consts::FRAC_PI_2;
    let square = x * x;
    // Taylor's series, which within an eighth of a turn is exact to a float's precision.
    let term = |sum: f64, divisor: f64| 1.0 - sum * (square * divisor.recip());
    let cos = term(term(term(term(term(1.0, 90.0), 56.0), 30.0), 12.0), 2.0) as f32;
    let sin = (x * term(term(term(term(1.0, 72.0), 42.0), 20.0), 6.0)) as f32;
    match whole & 3 {
        0 => Vec2::new(cos, sin),
        1 => Vec2::new(-sin, cos),
        2 => Vec2::new(-cos, -sin),
        _ => Vec2::new(sin, -cos),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_double_precision() {
        for step in -2000..2000 {
            let turns = step as f32 / 719.0;
            let (sin, cos) = libm::sincos(f64::from(turns) * std::f64::consts::TAU);
            assert!(
                turn(turns).abs_diff_eq(Vec2::new(cos as f32, sin as f32), 1e-7),
                "{turns}"
            );
        }
        assert_eq!(turn(0.75), Vec2::NEG_Y);
    }
}
