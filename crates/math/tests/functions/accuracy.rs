//! The functions that round, against `f64`.

use shadewright_math::Function::{self, *};

use crate::call;
use crate::inputs::{Random, SWEEP, float_pairs, floats};

/// The gap between floats of this size.
fn ulp(x: f64) -> f64 {
    let size = (x.abs() as f32).clamp(f32::MIN_POSITIVE, f32::MAX);
    f64::from(f32::from_bits(size.to_bits() & 0x7f80_0000)) * f64::from(f32::EPSILON)
}

#[track_caller]
fn assert_near<const N: usize>(function: Function, operands: [f32; N], exact: f64, bound: f64) {
    let result = call(function, operands);
    let near = if exact.is_nan() {
        result.is_nan()
    } else if exact.is_infinite() {
        f64::from(result) == exact
    } else {
        // In this form, a result may overflow where the bound reaches past the largest float.
        ((exact - bound) as f32..=(exact + bound) as f32).contains(&result)
            && (result.is_infinite() || (f64::from(result) - exact).abs() <= bound)
    };
    assert!(
        near,
        "{function:?}{operands:?} is {result:e}, not {exact:e} ± {bound:e}"
    );
}

/// Checks every input to a number of ulps that may depend on it.
#[track_caller]
fn assert_ulps(function: Function, exact: fn(f64) -> f64, ulps: fn(f64) -> f64) {
    for x in floats() {
        let exact = exact(x.into());
        assert_near(function, [x], exact, ulps(x.into()) * ulp(exact));
    }
}

/// Zero in place of a positive denormal.
fn flushed(x: f64) -> f64 {
    if (0.0..f32::MIN_POSITIVE.into()).contains(&x) {
        0.0
    } else {
        x
    }
}

/// As [`assert_near`], but a result that may be a denormal may be 0.
#[track_caller]
fn assert_near_or_flushed<const N: usize>(
    function: Function,
    operands: [f32; N],
    exact: f64,
    ulps: f64,
) {
    let bound = ulps * ulp(exact);
    if exact - bound >= f32::MIN_POSITIVE.into()
        || exact.is_nan()
        || call(function, operands) != 0.0
    {
        assert_near(function, operands, exact, bound);
    }
}

#[test]
fn sin_and_cos_stay_accurate_to_ten_million() {
    for x in floats().filter(|x| x.abs() <= 1e7 || !x.is_finite()) {
        let bound = if x.abs() <= 1e5 { 1.6e-7 } else { 4e-7 };
        assert_near(Sin, [x], f64::from(x).sin(), bound);
        assert_near(Cos, [x], f64::from(x).cos(), bound);
    }
}

#[test]
fn sin_keeps_its_relative_accuracy_near_zero() {
    for x in floats().filter(|x| x.abs() <= 4.0) {
        let exact = f64::from(x).sin();
        assert_near(Sin, [x], exact, 3.0 * ulp(exact));
    }
}

#[test]
fn sin_and_cos_never_pass_one() {
    let round_the_peak = (1.56_f32.to_bits()..1.58_f32.to_bits()).map(f32::from_bits);
    for x in floats().filter(|x| x.is_finite()).chain(round_the_peak) {
        assert!(
            call(Sin, [x]).abs() <= 1.0 && call(Cos, [x]).abs() <= 1.0,
            "{x}"
        );
    }
}

#[test]
fn tan_is_that_of_a_very_near_angle() {
    for x in floats().filter(|x| x.abs() <= 1e7 || !x.is_finite()) {
        let exact = f64::from(x).tan();
        if x.abs() < 1.570_796_4 {
            assert_near(Tan, [x], exact, 6.0 * ulp(exact));
        } else if exact.abs() > 1e6 {
            assert!(call(Tan, [x]).abs() > 9e5);
        } else {
            let slope = 1.0 + exact * exact;
            assert_near(Tan, [x], exact, 5e-7 * slope);
        }
    }
}

#[test]
fn inverse_circular_functions() {
    assert_ulps(Asin, f64::asin, |_| 3.0);
    assert_ulps(Acos, f64::acos, |_| 3.0);
    assert_ulps(Atan, f64::atan, |_| 2.0);
}

#[test]
fn atan2_in_every_quadrant() {
    for [y, x] in float_pairs() {
        let exact = f64::from(y).atan2(x.into());
        if x.is_infinite() && y.is_infinite() {
            assert!(call(Atan2, [y, x]).is_nan());
        } else if x.abs() < f32::MIN_POSITIVE && y.abs() < f32::MIN_POSITIVE {
            assert!(call(Atan2, [y, x]).abs() <= std::f32::consts::PI);
        } else {
            assert_near(Atan2, [y, x], exact, 3.0 * ulp(exact));
        }
    }
}

#[test]
fn hyperbolic_functions() {
    assert_ulps(Sinh, f64::sinh, |x| 4.0 + x.abs().min(90.0) / 4.0);
    assert_ulps(Cosh, f64::cosh, |x| 3.0 + x.abs().min(90.0) / 4.0);
    assert_ulps(Tanh, f64::tanh, |_| 6.0);
    assert_ulps(Asinh, f64::asinh, |_| 6.0);
    assert_ulps(
        Acosh,
        |x| if x < 1.0 { f64::NAN } else { x.acosh() },
        |_| 6.0,
    );
    assert_ulps(Atanh, |x| x.abs().atanh().copysign(x), |_| 6.0);
}

#[test]
fn exponentials() {
    for x in floats() {
        let wide = f64::from(x);
        assert_near_or_flushed(Exp2, [x], wide.exp2(), 3.0);
        assert_near_or_flushed(Exp, [x], wide.exp(), 3.0 + wide.abs().min(90.0) / 4.0);
    }
}

#[test]
fn logarithms() {
    assert_ulps(
        Log2,
        |x| flushed(x).log2(),
        |x| if (0.5..=2.0).contains(&x) { 5.0 } else { 2.0 },
    );
    assert_ulps(
        Log,
        |x| flushed(x).ln(),
        |x| if (0.5..=2.0).contains(&x) { 6.0 } else { 3.0 },
    );
}

#[test]
fn pow_loses_accuracy_only_with_the_size_of_its_result() {
    for [x, y] in float_pairs() {
        let exact = match (flushed(x.into()), f64::from(y)) {
            (_, 0.0) => 1.0,
            (x, y) if x < 0.0 || y.is_nan() => f64::NAN,
            (x, y) => x.abs().powf(y),
        };
        assert_near_or_flushed(
            Pow,
            [x, y],
            exact,
            3.0 + 4.0 * exact.log2().abs().min(128.0),
        );
    }
}

#[test]
fn roots_and_fractions() {
    assert_ulps(InverseSqrt, |x| x.sqrt().recip(), |_| 1.5);
    assert_ulps(Fract, |x| x - x.floor(), |_| 0.5);
}

#[test]
fn mod_is_within_a_rounding_of_a_true_remainder() {
    let mut random = Random(3);
    for _ in 0..SWEEP {
        let [x, y] = [random.between(-1e4, 1e4), random.between(-50.0, 50.0)];
        let result = f64::from(call(Mod, [x, y]));
        let [x, y] = [x, y].map(f64::from);
        let bound = ulp(x.abs() + y.abs());
        let periods = (x - result) / y;
        assert!(
            ((periods - periods.round()) * y).abs() <= bound,
            "mod({x}, {y})"
        );
        assert!(
            (-bound..=y.abs() + bound).contains(&(result * y.signum())),
            "mod({x}, {y})"
        );
    }
}

#[test]
fn mix_and_smoothstep_follow_their_formulas() {
    let mut random = Random(4);
    for _ in 0..SWEEP {
        let [a, b, c] = [(); 3].map(|()| random.between(-10.0, 10.0));
        let share = random.between(0.0, 1.0);
        let [x, y, z, t] = [a, b, c, share].map(f64::from);
        assert_near(
            Mix,
            [a, b, share],
            x + t * (y - x),
            ulp(x.abs().max(y.abs())),
        );
        let t = ((z - x) / (y - x)).clamp(0.0, 1.0);
        assert_near(SmoothStep, [a, b, c], t * t * (3.0 - 2.0 * t), 3e-7);
    }
}
