//! Each operation, and the answers to what GLSL leaves undefined.

use shadewright_frame::{Format, Size};

use crate::support::{Pair, cover, frame};

const COUNT: usize = 12;

/// Every pair of the operands is `a` and `b` at some pixel.
#[track_caller]
fn check(kind: &str, operands: [u32; COUNT], tolerance: f32, cases: &[&str]) {
    let mut pair = Pair::new();
    let globals = format!(
        "uniform {kind} operands[{COUNT}];
        vec2 halves(uint x) {{ return vec2(x >> 16, x & 65535u); }}
        vec2 halves(int x) {{ return halves(uint(x)); }}"
    );
    for case in cases {
        let body =
            format!("{kind} a = operands[int(p.x)], b = operands[int(p.y)]; o = vec4({case});");
        let mut draw = cover(&globals, &body);
        draw.uniforms = operands.into();
        let size = Size::new(COUNT as u32, COUNT as u32);
        pair.assert_agree(case, &frame(size, Format::Rgba32Float, [draw]), tolerance);
    }
}

const ORDINARY: [f32; COUNT] = [
    0.0, 1.0, -1.0, 0.5, -0.5, 2.5, -2.5, 0.3, -0.9, 1.5, 3.0, 7.25,
];

#[test]
#[ignore = "needs a GPU driver"]
fn exact_operations_are_exact() {
    let cases = [
        "a + b, a - b, a * b, -a",
        "floor(a), ceil(a), trunc(a), round(a)",
        "abs(a), sign(a), step(a, b), fract(a)",
        "min(a, b), max(a, b), clamp(a, b, 1.), clamp(a, 2., b)",
        "a < b, a <= b, a == b, a != b",
        "a < 0. && b < 0., a < 0. || b < 0., a < 0. ^^ b < 0., a < 0. && !(b < 0.)",
        "halves(int(a * b)), halves(uint(a * b))",
        "halves(floatBitsToUint(a)), unpackHalf2x16(packHalf2x16(floor(vec2(a, b) * 8.) / 8.))",
    ];
    check("float", ORDINARY.map(f32::to_bits), 0.0, &cases);
}

/// Vulkan asks `sin` and `cos` for no better than this.
const DRIVER_ERROR: f32 = 1.0 / 2048.0;

#[test]
#[ignore = "needs a GPU driver"]
fn functions_are_close_and_fail_outside_their_domain() {
    let cases = [
        "sin(a), cos(a), tan(a / 8.), atan(a)",
        "asin(a), acos(a), atan(a, b), tanh(a * 40.)",
        "sinh(a), cosh(a), asinh(a), acosh(a)",
        "exp(a), exp2(a), log(a), log2(a)",
        "sqrt(a), inversesqrt(a), atanh(a / 8.), a / b",
        "pow(a, 2.), pow(a, -3.), pow(a, abs(b)), pow(a + .125, b)",
        "mod(a, .7), mix(a, b, .3), smoothstep(-1., 2., a), smoothstep(2., -1., a)",
        "a * b + a, a * b - b, b - a * b, length(vec2(a, b))",
    ];
    check("float", ORDINARY.map(f32::to_bits), DRIVER_ERROR, &cases);
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_nan_is_dropped_by_min_and_max_and_equals_nothing() {
    let mut operands = ORDINARY;
    operands[8..].copy_from_slice(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e20]);
    let cases = [
        "min(a, b), max(a, b), clamp(a, 0., 1.), smoothstep(0., 2., a * 1e9)",
        "isnan(a), isinf(a), a == b, a != b",
        "halves(int(a)), halves(floatBitsToUint(a))",
    ];
    check("float", operands.map(f32::to_bits), 0.0, &cases);
}

#[test]
#[ignore = "needs a GPU driver"]
fn an_8_bit_surface_stores_a_nan_as_0() {
    let draw = cover("", "o = vec4(sqrt(p.x - 2.), 1. / floor(p.x), -p.x, 1);");
    let frame = frame(Size::new(4, 1), Format::Rgba8, [draw]);
    Pair::new().assert_agree("a NaN", &frame, crate::support::BYTE);
}

const INTEGERS: [i32; COUNT] = [0, 1, -1, 2, -2, 7, -7, 31, 33, 1000, i32::MAX, i32::MIN];

#[test]
#[ignore = "needs a GPU driver"]
fn integers_wrap_and_never_trap() {
    let cases = [
        "halves(a + b), halves(a * b)",
        "halves(a / b), halves(a % b)",
        "halves(a << b), halves(a >> b)",
        "halves(a & ~b), halves((a | 5) ^ b)",
        "halves(min(a, b)), halves(max(a, b))",
        "a < b, a == b, float(a >> 8), bool(a)",
    ];
    let operands = INTEGERS.map(|integer| integer as u32);
    check("int", operands, 0.0, &cases);
    check("uint", operands, 0.0, &cases);
}

#[test]
#[ignore = "needs a GPU driver"]
fn indices_are_clamped_and_arrays_start_at_0() {
    let globals = "uniform vec3 given[3]; const float table[4] = float[](3., 1., 4., 1.5);";
    let body = "int i = int(p.x) - 2; float own[5]; own[int(p.y) - 1] = 9.;
        o = vec4(given[i].y, table[i], own[i], given[1][i]);";
    let mut draw = cover(globals, body);
    draw.uniforms = (1..=9).map(|word| (word as f32).to_bits()).collect();
    let frame = frame(Size::new(9, 8), Format::Rgba32Float, [draw]);
    Pair::new().assert_agree("indices", &frame, 0.0);
}
