//! Results that shaders count on to the last bit.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use shadewright_math::Function::*;

use crate::inputs::{Random, SWEEP, edge_pairs, edges, floats};
use crate::{call, call_bits};

fn same(a: f32, b: f32) -> bool {
    a == b || (a.is_nan() && b.is_nan())
}

#[test]
fn landmarks() {
    for function in [Sin, Tan, Asin, Atan, Sinh, Tanh, Asinh, Atanh] {
        assert_eq!(call(function, [0.0]), 0.0, "{function:?}");
    }
    for function in [Cos, Cosh, Exp, Exp2] {
        assert_eq!(call(function, [0.0]), 1.0, "{function:?}");
    }
    for function in [Acos, Acosh, Log, Log2] {
        assert_eq!(call(function, [1.0]), 0.0, "{function:?}");
    }
    assert_eq!(call(Sin, [FRAC_PI_2]), 1.0);
    assert_eq!(call(Cos, [PI]), -1.0);
    assert_eq!(call(Acos, [-1.0]), PI);
    assert_eq!(call(Acos, [0.0]), FRAC_PI_2);
    assert_eq!(call(Asin, [1.0]), FRAC_PI_2);
    assert_eq!(call(Atan, [1.0]), FRAC_PI_4);
    assert_eq!(call(Atan2, [0.0, -1.0]), PI);
    assert_eq!(call(Atan2, [0.0, 0.0]), 0.0);
    assert_eq!(call(Atan2, [0.0, -0.0]), 0.0);
    assert_eq!(call(Mod, [1.0, 0.1]), 0.0);
    assert!(call(Mod, [1.0, 0.0]).is_nan());
}

#[test]
fn powers_of_two() {
    for exponent in -126..=127 {
        let (n, power) = (
            exponent as f32,
            f32::from_bits(((exponent + 127) as u32) << 23),
        );
        assert_eq!(call(Exp2, [n]), power);
        assert_eq!(call(Pow, [2.0, n]), power);
        assert_eq!(call(Log2, [power]), n);
    }
}

#[test]
fn pow_of_zero_and_one() {
    for x in floats().take(10_000) {
        assert_eq!(call(Pow, [x, 0.0]), 1.0);
        assert!(x.is_nan() || call(Pow, [1.0, x]) == 1.0);
        if x > 0.0 {
            assert_eq!([call(Pow, [0.0, x]), call(Pow, [-0.0, x])], [0.0; 2]);
        }
    }
}

#[test]
fn tanh_settles_at_one() {
    for x in floats().filter(|x| !x.is_nan()) {
        let result = call(Tanh, [x]);
        assert!(
            if x.abs() > 9.001 {
                result == x.signum()
            } else {
                result.abs() <= 1.0
            },
            "{x}"
        );
    }
}

#[test]
fn mod_of_whole_numbers() {
    let mut random = Random(5);
    for _ in 0..SWEEP {
        let x = random.word() as i32 >> 8;
        let y = (random.short_word() >> 9).max(1) as i32;
        for x in [x, x - x % y] {
            assert_eq!(
                call(Mod, [x as f32, y as f32]),
                x.rem_euclid(y) as f32,
                "mod({x}, {y})"
            );
        }
    }
}

#[test]
fn min_max_and_clamp_drop_a_nan() {
    for [x, y] in edge_pairs() {
        // Rust's `min` and `max` have the same rule.
        assert!(same(call(Min, [x, y]), x.min(y)), "min({x}, {y})");
        assert!(same(call(Max, [x, y]), x.max(y)), "max({x}, {y})");
        for z in [-1.0, 1.0, f32::NAN] {
            assert!(
                same(call(Clamp, [x, y, z]), x.max(y).min(z)),
                "clamp({x}, {y}, {z})"
            );
        }
    }
}

#[test]
fn sign_and_step() {
    for [x, edge] in edge_pairs() {
        assert_eq!(call(Sign, [x]), f32::from(x > 0.0) - f32::from(x < 0.0));
        assert_eq!(call(Step, [edge, x]), 1.0 - f32::from(x < edge));
    }
}

#[test]
fn mix_and_smoothstep_reach_their_ends() {
    let mut random = Random(6);
    for _ in 0..SWEEP {
        let [x, y] = [random.between(-1e3, 1e3), random.between(-1.0, 1.0)];
        assert_eq!([call(Mix, [x, y, 0.0]), call(Mix, [x, y, 1.0])], [x, y]);
        assert_eq!(
            [call(SmoothStep, [x, y, x]), call(SmoothStep, [x, y, y])],
            [0.0, 1.0]
        );
    }
    for t in (0.99_f32.to_bits()..1.01_f32.to_bits()).map(f32::from_bits) {
        assert!(call(SmoothStep, [0.0, 1.0, t]) <= 1.0, "{t}");
    }
    let without_width = [1.0, 2.0, 3.0, f32::NAN].map(|x| call(SmoothStep, [2.0, 2.0, x]));
    assert_eq!(without_width, [0.0, 0.0, 1.0, 0.0]);
}

fn assert_divides(a: u32, b: u32) {
    let (i, j) = (a as i32, b as i32);
    let expected = match b {
        0 => [u32::MAX; 4],
        _ => [
            a / b,
            a % b,
            i.wrapping_div(j) as u32,
            i.wrapping_rem(j) as u32,
        ],
    };
    let results = [UintDiv, UintRem, IntDiv, IntRem].map(|function| call_bits(function, [a, b]));
    assert_eq!(results, expected, "{a} / {b}");
}

#[test]
fn integer_division() {
    let near_powers: Vec<u32> = (0..32)
        .flat_map(|bit| (-3..=3).map(move |offset| (1_u32 << bit).wrapping_add_signed(offset)))
        .flat_map(|x| [x, x.wrapping_neg()])
        .collect();
    for &a in &near_powers {
        for &b in &near_powers {
            assert_divides(a, b);
        }
    }
    let mut random = Random(7);
    for _ in 0..SWEEP {
        let (a, b) = (random.word(), random.short_word().max(1));
        let multiple = a - a % b;
        for a in [a, multiple, multiple.wrapping_sub(1), random.short_word()] {
            assert_divides(a, b);
            assert_divides(a, b.wrapping_neg());
        }
    }
}

#[test]
fn conversions() {
    for x in floats() {
        let word = x.to_bits();
        assert_eq!(f32::from_bits(call_bits(UintToFloat, [word])), word as f32);
        let (unsigned, bits) = match x {
            _ if x.is_nan() => (1 << 31, 0x7fc0_0000),
            ..0.0 => (x as i32 as u32, word),
            _ => (x as u32, word),
        };
        assert_eq!(call_bits(FloatToUint, [word]), unsigned, "{x}");
        assert_eq!(call_bits(CanonicalBits, [word]), bits);
    }
}

/// The value of an unsigned half by its definition, with 65536 in place of infinity.
fn half_value(bits: u32) -> f32 {
    let (exponent, fraction) = ((bits >> 10) as i32, (bits & 1023) as f32);
    match exponent {
        0 => fraction * 2_f32.powi(-24),
        _ => (1024.0 + fraction) * 2_f32.powi(exponent - 25),
    }
}

#[test]
fn every_half_and_every_tie_between_halves() {
    for below in 0..0x7c00 {
        let value = half_value(below);
        let tie = (value + half_value(below + 1)) / 2.0;
        let even = below + (below & 1);
        for (x, half) in [
            (value, below),
            (tie.next_down(), below),
            (tie, even),
            (tie.next_up(), below + 1),
        ] {
            let rounded = if half == 0x7c00 {
                f32::INFINITY
            } else {
                half_value(half)
            };
            for (x, half, rounded) in [(x, half, rounded), (-x, half | 0x8000, -rounded)] {
                assert_eq!(call_bits(PackHalf, [x.to_bits()]), half, "{x}");
                assert_eq!(
                    call_bits(RoundToHalf, [x.to_bits()]),
                    rounded.to_bits(),
                    "{x}"
                );
                assert_eq!(
                    call_bits(UnpackHalf, [half | 0xabcd_0000]),
                    rounded.to_bits()
                );
            }
        }
    }
}

#[test]
fn halves_out_of_range() {
    for x in edges().into_iter().filter(|x| x.abs() >= 65520.0) {
        assert_eq!(call(RoundToHalf, [x]), f32::INFINITY.copysign(x));
        assert_eq!(call_bits(PackHalf, [x.abs().to_bits()]), 0x7c00);
    }
    assert!(call(RoundToHalf, [f32::NAN]).is_nan());
    assert_eq!(call_bits(PackHalf, [f32::NAN.to_bits()]), 0x7e00);
    assert!((0x7c01..0x8000).all(|nan| f32::from_bits(call_bits(UnpackHalf, [nan])).is_nan()));
}
