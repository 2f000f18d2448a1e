//! The optimiser's rules must keep every bit, for operands at the edges too.

use fastrand::Rng;
use shadewright_ir::{Evaluator, Options};

use crate::{link_fragment, unoptimised};

const FLOATS: [f32; 14] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -2.5,
    3.0,
    0.1,
    1e-45,
    -1e-38,
    f32::MAX,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
];
const INTS: [i32; 12] = [0, 1, -1, 2, 7, -7, 8, -8, 255, 65_535, i32::MAX, i32::MIN];

// `F`, `I` and `B` stand for a float, an int and a bool. `one` is 1 only to the optimiser, which
// unrolls the loop that counts it, so lowering leaves these constants to the rules.
const FLOAT_LEAVES: &[&str] = &[
    "x.x",
    "x.y",
    "x.z",
    "0.0",
    "2.0",
    "float(one)",
    "(-float(one))",
    "float(one - 1)",
    "(-float(one - 1))",
];
const FLOAT_PATTERNS: &[&str] = &[
    "(F + F)",
    "(F - F)",
    "(F * F)",
    "(F / F)",
    "(F * F + F)",
    "(F * F - F)",
    "(F - F * F)",
    "(- F)",
    "(- F)",
    "abs(F)",
    "sqrt(F)",
    "floor(F)",
    "square(F)",
    "length(vec2(F, F))",
    "min(F, F)",
    "max(F, F)",
    "clamp(F, F, F)",
    "sign(F)",
    "smoothstep(F, F, F)",
    "float(I)",
    "float(uint(I))",
    "float(B)",
    "(B ? F : F)",
];
const INT_LEAVES: &[&str] = &[
    "n.x",
    "n.y",
    "(n.x & 255)",
    "(n.y & 32767)",
    "one",
    "(one - 1)",
    "(-one)",
    "(3 * one)",
    "(8 * one)",
    "(one << 31)",
];
const INT_PATTERNS: &[&str] = &[
    "(I + I)",
    "(I - I)",
    "(I * I)",
    "(I / I)",
    "(I % I)",
    "(I & I)",
    "(I | I)",
    "(I ^ I)",
    "(I << I)",
    "(I >> I)",
    "min(I, I)",
    "max(I, I)",
    "int(uint(I) / uint(I))",
    "int(uint(I) % uint(I))",
    "int(uint(I) >> I)",
    "int(min(uint(I), uint(I)))",
    "int(B)",
    "(B ? I : I)",
];
const BOOL_LEAVES: &[&str] = &["(x.x < x.y)", "(n.x == n.y)", "(one == 1)", "(one == 0)"];
const BOOL_PATTERNS: &[&str] = &[
    "(F < F)",
    "(I <= I)",
    "(B && B)",
    "(B || B)",
    "(B ^^ B)",
    "(!B)",
    "(B ? B : B)",
];

fn expand(rng: &mut Rng, pattern: &str, depth: u32) -> String {
    let mut each = |letter| {
        let (leaves, patterns) = match letter {
            'F' => (FLOAT_LEAVES, FLOAT_PATTERNS),
            'I' => (INT_LEAVES, INT_PATTERNS),
            'B' => (BOOL_LEAVES, BOOL_PATTERNS),
            _ => return letter.to_string(),
        };
        let choices = if depth == 0 || rng.u8(..3) == 0 {
            leaves
        } else {
            patterns
        };
        let choice = choices[rng.usize(..choices.len())];
        expand(rng, choice, depth.saturating_sub(1))
    };
    pattern.chars().map(&mut each).collect()
}

#[test]
fn random_expressions_keep_their_bits() {
    for seed in 0..2500 {
        let mut rng = Rng::with_seed(seed);
        let statements = expand(
            &mut rng,
            "int i = I; o = vec4(F, F, i >> 16, i & 65535);",
            4,
        );
        let text = format!(
            "uniform vec3 x; uniform ivec2 n; out vec4 o; float square(float a) {{ return a * a; }}
            void main() {{ for (int one = 1; one < 2; one++) {{ {statements} }} }}"
        );
        let programs = [unoptimised(), Options::default()]
            .map(|options| link_fragment(&text, &options).fragment);
        let mut evaluator = Evaluator::new(10);
        for _ in 0..40 {
            let uniforms: [u32; 5] = std::array::from_fn(|word| match word {
                _ if rng.u8(..4) == 0 => rng.u32(..),
                0..3 => FLOATS[rng.usize(..FLOATS.len())].to_bits(),
                _ => INTS[rng.usize(..INTS.len())].cast_unsigned(),
            });
            let [plain, optimised] = programs.each_ref().map(|program| {
                let words = evaluator
                    .run(program, &uniforms)
                    .expect("its loop should end");
                words
                    .iter()
                    .map(|&word| (!f32::from_bits(word).is_nan()).then_some(word))
                    .collect::<Vec<_>>()
            });
            assert_eq!(
                plain, optimised,
                "{statements}\nfor {uniforms:x?}\n{}",
                programs[1]
            );
        }
    }
}

#[test]
fn small_dividends_are_divided_exactly() {
    for (mask, divisor) in [
        (7, 3),
        (255, 7),
        (1023, 1000),
        (4095, 10),
        (32_767, 3),
        (65_535, 255),
    ] {
        let text = format!(
            "uniform int n; out vec4 o; void main() {{ o.xy = vec2((n & {mask}) / {divisor}, (n & {mask}) % {divisor}); }}"
        );
        let program = link_fragment(&text, &Options::default()).fragment;
        let mut evaluator = Evaluator::new(0);
        for n in 0..=mask {
            let expected = [n / divisor, n % divisor, 0, 0].map(|part| (part as f32).to_bits());
            assert_eq!(
                evaluator.run(&program, &[n]),
                Ok(&expected[..]),
                "{n} / {divisor}"
            );
        }
    }
}

#[test]
fn tables_hold_what_the_loop_would_compute() {
    let loops = [
        "for (int i = 0; i < 300; i++) o.x += sin(float(i)) * cos(u + o.x);",
        "float a = 0.0; do { a += 0.01; o.x += exp(a) * cos(u + o.x); } while (sin(a) < 0.99);",
        "for (int i = 0; i < 300; i++) { o.x += log(float(i + 1)) * cos(u); if (o.x > 500.0) break; }",
    ];
    for body in loops {
        let text = format!("uniform float u; out vec4 o; void main() {{ {body} }}");
        assert!(
            !link_fragment(&text, &Options::default())
                .fragment
                .tables
                .is_empty()
        );
        assert_ne!(crate::colour(&text, &[0.5f32.to_bits()])[0], 0.0);
    }
}
