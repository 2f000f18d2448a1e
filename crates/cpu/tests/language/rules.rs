//! The answers to what GLSL leaves undefined, and values at the edges.

use shadewright_frame::Size;

use crate::rig::{Job, Rig};

const NAN: f32 = f32::NAN;
const INFINITY: f32 = f32::INFINITY;

/// `f()` and `i()` hide a value from the compiler and make it differ by lane, so that the vector code runs.
const HELPERS: &str = "out vec4 o;
float f(float x) { return gl_FragCoord.x < 99.0 ? x : gl_FragCoord.y; }
int i(int x) { return gl_FragCoord.x < 99.0 ? x : int(gl_FragCoord.y); }
uint u(uint x) { return uint(i(int(x))); }
vec2 halves(uint x) { return vec2(x >> 16, x & 65535u); }
float nan = sqrt(f(-1.0)), inf = 1.0 / f(0.0);";

fn picture(rig: &mut Rig, body: &str, has_derivatives: bool) -> Vec<[f32; 4]> {
    let fragment = format!("{HELPERS}\nvoid main() {{ {body} }}");
    let job = Job {
        fragment: &fragment,
        uniforms: &[],
        textures: &[],
        size: Size::new(4, 2),
    };
    let picture = if has_derivatives {
        rig.run_in_quads(&job)
    } else {
        rig.run(&job)
    };
    picture
        .into_iter()
        .map(|pixel| pixel.map(f32::from_bits))
        .collect()
}

#[track_caller]
fn assert_all(cases: &[(&str, [f32; 4])]) {
    let mut rig = Rig::new();
    for (arguments, expected) in cases {
        let given = picture(&mut rig, &format!("o = vec4({arguments});"), false)[0];
        let is_same = given
            .iter()
            .zip(expected)
            .all(|(a, b)| a == b || a.is_nan() && b.is_nan());
        assert!(is_same, "vec4({arguments}) is {given:?}, not {expected:?}");
    }
}

#[test]
fn pow_of_a_negative_base_needs_a_small_constant_exponent() {
    assert_all(&[
        (
            "pow(f(-2.), 2.), pow(f(-2.), 3.), pow(f(-2.), 8.), pow(f(-2.), -1.)",
            [4.0, -8.0, 256.0, -0.5],
        ),
        (
            "pow(f(-2.), f(2.)), pow(f(-2.), 2.5), pow(f(-2.), 9.), pow(f(-2.), .5)",
            [NAN; 4],
        ),
        (
            "pow(f(0.), 0.), pow(f(0.), f(2.)), pow(f(0.), -2.), pow(f(2.), 20.)",
            [1.0, 0.0, INFINITY, 1_048_576.0],
        ),
    ]);
}

#[test]
fn min_max_and_clamp_drop_a_nan() {
    assert_all(&[
        (
            "min(nan, 1.), min(1., nan), max(nan, f(2.)), max(f(2.), nan)",
            [1.0, 1.0, 2.0, 2.0],
        ),
        (
            "clamp(nan, 0., 1.), clamp(f(5.), nan, 3.), clamp(f(1.), 3., 2.), min(nan, nan)",
            [0.0, 3.0, 2.0, NAN],
        ),
    ]);
}

#[test]
fn smoothstep_follows_its_formula_when_reversed() {
    assert_all(&[(
        "smoothstep(1., 0., vec4(f(-1.), f(.25), f(2.), nan))",
        [1.0, 0.84375, 0.0, 0.0],
    )]);
}

#[test]
fn integers_never_trap() {
    assert_all(&[
        (
            "i(7) / i(0), i(7) % i(0), halves(u(7u) / u(0u))",
            [-1.0, -1.0, 65535.0, 65535.0],
        ),
        (
            "i(-7) / 2, i(-7) % 2, i(-7) / i(2), i(-7) % i(2)",
            [-3.0, -1.0, -3.0, -1.0],
        ),
        (
            "halves(uint((i(1) << 31) / i(-1))), i(1) << i(33), i(-8) >> i(-31)",
            [32768.0, 0.0, 2.0, -4.0],
        ),
        (
            "halves(uint(int(nan))), halves(uint(f(1e20)))",
            [32768.0, 0.0, 65535.0, 65535.0],
        ),
    ]);
}

#[test]
fn integer_functions_know_their_sign() {
    assert_all(&[
        (
            "abs(ivec2(i(-3), i(4))), sign(ivec2(i(-3), i(0)))",
            [3.0, 4.0, -1.0, 0.0],
        ),
        (
            "min(i(-1), 2), max(i(-1), 2), clamp(ivec2(i(-9), i(9)), -2, 3)",
            [-1.0, 2.0, -2.0, 3.0],
        ),
        (
            "min(u(~0u), 2u), clamp(u(~0u), 1u, 5u), halves(max(u(~0u), 2u))",
            [2.0, 5.0, 65535.0, 65535.0],
        ),
        (
            "lessThan(uvec2(u(~0u), 1), uvec2(1, u(~0u))), lessThan(ivec2(i(-1), 1), ivec2(1, i(-1)))",
            [0.0, 1.0, 1.0, 0.0],
        ),
    ]);
}

#[test]
fn a_nan_compares_unequal_and_has_one_set_of_bits() {
    assert_all(&[
        (
            "nan < 1., nan >= 1., nan == nan, nan != nan",
            [0.0, 0.0, 0.0, 1.0],
        ),
        (
            "isnan(vec4(nan, inf, inf - inf, f(0.)))",
            [1.0, 0.0, 1.0, 0.0],
        ),
        ("isinf(vec4(nan, inf, -inf, f(3e38)))", [0.0, 1.0, 1.0, 0.0]),
        (
            "halves(floatBitsToUint(-nan)), halves(uint(floatBitsToInt(inf - inf)))",
            [32704.0, 0.0, 32704.0, 0.0],
        ),
        (
            "uintBitsToFloat(u(0x3fc00000u)), intBitsToFloat(i(1)), halves(floatBitsToUint(f(-2.)))",
            [1.5, 1e-45, 49152.0, 0.0],
        ),
        (
            "mix(vec2(nan, 1), vec2(2, nan), bvec2(f(1.), f(0.))), bool(nan), bool(f(-0.))",
            [2.0, 1.0, 1.0, 0.0],
        ),
    ]);
}

#[test]
fn vectors_of_no_length_or_too_much() {
    assert_all(&[
        (
            "normalize(vec2(f(0.))), length(vec2(f(0.))), length(vec2(f(1e30)))",
            [NAN, NAN, 0.0, INFINITY],
        ),
        (
            "normalize(f(-1e30)), length(f(-1e30)), refract(vec2(f(.8), -.6), vec2(0, 1), 1.5)",
            [-1.0, 1e30, 0.0, 0.0],
        ),
        (
            "determinant(mat2(f(1.), 2, 2, 4)), inverse(mat2(f(1.), 2, 2, 4))[0], 0",
            [0.0, INFINITY, -INFINITY, 0.0],
        ),
    ]);
}

#[test]
fn packing_clamps_and_rounds() {
    assert_all(&[
        (
            "halves(packUnorm2x16(vec2(f(2.), nan))), halves(packSnorm2x16(vec2(-inf, f(.5))))",
            [0.0, 65535.0, 16384.0, 32769.0],
        ),
        (
            "halves(packHalf2x16(vec2(f(1e5), f(-2.)))), unpackHalf2x16(u(0x00017c00u))",
            [49152.0, 31744.0, INFINITY, 5.960_464_5e-8],
        ),
        (
            "unpackSnorm2x16(u(0x7fff8000u)), unpackUnorm2x16(u(0xffff0000u))",
            [-1.0, 1.0, 0.0, 1.0],
        ),
    ]);
}

#[test]
fn derivatives_span_a_quad_and_are_zero_across_a_branch() {
    let mut rig = Rig::new();
    let mut top_row = |body| {
        picture(
            &mut rig,
            &format!("float x = gl_FragCoord.x, y = gl_FragCoord.y; {body}"),
            true,
        )[..4]
            .to_vec()
    };
    let [near, far] = [[2.0, 3.0, 5.0, 0.0], [6.0, 3.0, 9.0, 0.0]];
    assert_eq!(
        top_row("o.xyz = vec3(dFdx(x * x), dFdy(3. * y), fwidth(x * x - 3. * y));"),
        [near, near, far, far]
    );
    let [whole, split] = [[1.0, 1.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0]];
    assert_eq!(
        top_row("if (x < 3.) o.xy = vec2(dFdx(x), dFdy(y));"),
        [whole, whole, split, [0.0; 4]]
    );
    assert_eq!(
        top_row("if (x > 3.) discard; o.xy = vec2(dFdx(x), dFdy(y));"),
        [whole, whole, whole, [0.0; 4]]
    );
}
