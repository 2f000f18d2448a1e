//! Each built-in function, called from GLSL, against `f64`.
//!
//! `crates/math` sweeps the scalar functions to their tightest bounds. Here every function must be
//! within a bound times the larger of 1 and its result, for operands from -2 to 2.

use fastrand::Rng;
use shadewright_frame::Size;

use crate::rig::{Job, Rig};

const CASES: usize = 64;
/// No rounding at all.
const EXACT: f64 = 0.0;
/// A few roundings.
const CLOSE: f64 = 6e-7;
/// Sums of products, which cancel.
const SUMS: f64 = 2e-6;

/// Operands that come first, in every order that rotating them gives.
const EDGES: [f32; 11] = [0.0, 1.0, -1.0, 0.5, -0.5, 2.0, 1.5, -0.0, -1.5, 1e-20, -2.0];

/// The columns `a`, `b`, `c` and `d` of the matrix `m`.
type Operands = [[f64; 4]; 4];

struct Checker {
    rig: Rig,
    cases: Vec<[f32; 16]>,
}

impl Checker {
    fn new() -> Self {
        let mut rng = Rng::with_seed(1);
        let mut operand = |case: usize, index: usize| {
            if case < EDGES.len() {
                EDGES[(case + index) % EDGES.len()]
            } else {
                rng.f32() * 4.0 - 2.0
            }
        };
        let cases = (0..CASES)
            .map(|case| std::array::from_fn(|index| operand(case, index)))
            .collect();
        Self {
            rig: Rig::new(),
            cases,
        }
    }

    /// The expression's components, column by column, must be those that `exact` gives.
    #[track_caller]
    fn check(&mut self, expression: &str, bound: f64, exact: impl Fn(Operands) -> Vec<f64>) {
        let count = exact([[1.0; 4]; 4]).len();
        let fragment = format!(
            "uniform mat4 cases[{CASES}]; out vec4 o;
            vec4 row(mat4 result) {{ return result[int(gl_FragCoord.y)]; }}
            void main() {{
                mat4 m = cases[int(gl_FragCoord.x)]; vec4 a = m[0], b = m[1], c = m[2], d = m[3];
                o = row({});
            }}",
            if count == 16 {
                expression.to_owned()
            } else {
                format!("mat4({expression}{})", ", 0".repeat(16 - count))
            }
        );
        let uniforms: Vec<_> = self
            .cases
            .iter()
            .flatten()
            .map(|operand| operand.to_bits())
            .collect();
        let picture = self.rig.run(&Job {
            fragment: &fragment,
            uniforms: &uniforms,
            textures: &[],
            size: Size::new(CASES as u32, 4),
        });
        for (case, operands) in self.cases.iter().enumerate() {
            let columns = std::array::from_fn(|column| {
                std::array::from_fn(|row| operands[4 * column + row].into())
            });
            for (index, exact) in exact(columns).into_iter().enumerate() {
                let given = f64::from(f32::from_bits(picture[index / 4 * CASES + case][index % 4]));
                let is_near = given == exact
                    || given.is_nan() && exact.is_nan()
                    || exact.is_finite() && (given - exact).abs() <= bound * exact.abs().max(1.0);
                assert!(
                    is_near,
                    "component {index} of {expression} is {given}, not {exact}, for {columns:?}"
                );
            }
        }
    }

    /// For an expression that treats each component of `a`, `b` and `c` alone.
    #[track_caller]
    fn each(&mut self, expression: &str, bound: f64, exact: impl Fn(f64, f64, f64) -> f64) {
        self.check(expression, bound, |[a, b, c, _]| {
            (0..4).map(|i| exact(a[i], b[i], c[i])).collect()
        });
    }

    #[track_caller]
    fn unary(&mut self, name: &str, bound: f64, exact: fn(f64) -> f64) {
        self.each(&format!("{name}(a)"), bound, |a, _, _| exact(a));
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| x * y).sum()
}

/// `p * a + q * b`.
fn blend(p: f64, a: &[f64], q: f64, b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(x, y)| p * x + q * y).collect()
}

fn cells(columns: usize, rows: usize, cell: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    (0..columns * rows)
        .map(|index| cell(index / rows, index % rows))
        .collect()
}

/// The determinant and inverse of the top left of `m + 9 I`, by Gauss-Jordan elimination.
/// Its diagonal dominates, so it needs no pivoting.
fn eliminate(m: Operands, size: usize) -> (f64, Vec<f64>) {
    let line = |i: usize| {
        (0..2 * size).map(move |j| {
            if j < size {
                m[i][j] + 9.0 * f64::from(i == j)
            } else {
                f64::from(j - size == i)
            }
        })
    };
    let mut lines: Vec<Vec<_>> = (0..size).map(|i| line(i).collect()).collect();
    let mut determinant = 1.0;
    for i in 0..size {
        determinant *= lines[i][i];
        let pivot: Vec<_> = lines[i].iter().map(|x| x / lines[i][i]).collect();
        lines
            .iter_mut()
            .for_each(|line| *line = blend(1.0, line, -line[i], &pivot));
        lines[i] = pivot;
    }
    (
        determinant,
        cells(size, size, |column, row| lines[column][size + row]),
    )
}

#[test]
fn angles() {
    let mut checker = Checker::new();
    checker.unary("radians", CLOSE, f64::to_radians);
    checker.unary("degrees", CLOSE, f64::to_degrees);
    checker.unary("sin", CLOSE, f64::sin);
    checker.unary("cos", CLOSE, f64::cos);
    checker.each("tan(a / 2.0)", CLOSE, |a, _, _| (a / 2.0).tan());
    checker.unary("asin", CLOSE, f64::asin);
    checker.unary("acos", CLOSE, f64::acos);
    checker.unary("atan", CLOSE, f64::atan);
    checker.each("atan(a, b)", CLOSE, |a, b, _| a.atan2(b));
    checker.each("sin(a * 4194304.0)", CLOSE, |a, _, _| {
        (a * 4_194_304.0).sin()
    });
}

#[test]
fn exponentials() {
    let mut checker = Checker::new();
    checker.unary("sinh", CLOSE, f64::sinh);
    checker.unary("cosh", CLOSE, f64::cosh);
    checker.unary("tanh", CLOSE, f64::tanh);
    checker.unary("asinh", CLOSE, f64::asinh);
    checker.unary("acosh", CLOSE, f64::acosh);
    checker.unary("atanh", CLOSE, f64::atanh);
    checker.unary("exp", CLOSE, f64::exp);
    checker.unary("exp2", CLOSE, f64::exp2);
    checker.unary("log", CLOSE, f64::ln);
    checker.unary("log2", CLOSE, f64::log2);
    checker.unary("sqrt", CLOSE, f64::sqrt);
    checker.unary("inversesqrt", CLOSE, |a| a.sqrt().recip());
    checker.each("pow(abs(a), abs(b))", CLOSE, |a, b, _| {
        a.abs().powf(b.abs())
    });
    checker.each("pow(vec4(2), a)", CLOSE, |a, _, _| a.exp2());
    checker.each("pow(a, vec4(7))", CLOSE, |a, _, _| a.powi(7));
    checker.each("pow(abs(a), vec4(100))", 100.0 * 6e-8, |a, _, _| {
        a.powi(100)
    });
}

#[test]
fn common_functions() {
    let mut checker = Checker::new();
    checker.unary("abs", EXACT, f64::abs);
    checker.unary("sign", EXACT, |a| f64::from(a > 0.0) - f64::from(a < 0.0));
    checker.unary("floor", EXACT, f64::floor);
    checker.unary("ceil", EXACT, f64::ceil);
    checker.unary("trunc", EXACT, f64::trunc);
    checker.unary("round", EXACT, f64::round_ties_even);
    checker.unary("roundEven", EXACT, f64::round_ties_even);
    checker.unary("fract", CLOSE, |a| a - a.floor());
    checker.each("mod(a, 0.75)", CLOSE, |a, _, _| a.rem_euclid(0.75));
    checker.each("modf(a, b)", EXACT, |a, _, _| a.fract());
    checker.each("(modf(a, b), b)", EXACT, |a, _, _| a.trunc());
    checker.each("min(a, b)", EXACT, |a, b, _| a.min(b));
    checker.each("max(a, 0.25)", EXACT, |a, _, _| a.max(0.25));
    checker.each("clamp(a, b, c)", EXACT, |a, b, c| a.max(b).min(c));
    checker.each("mix(a, b, c)", CLOSE, |a, b, c| a + (b - a) * c);
    checker.each("mix(a, b, lessThan(c, vec4(0)))", EXACT, |a, b, c| {
        if c < 0.0 { b } else { a }
    });
    checker.each("step(a, b)", EXACT, |a, b, _| f64::from(b >= a));
    checker.each("fma(a, b, c)", 6e-8, |a, b, c| a * b + c);
    checker.each("smoothstep(-1.0, 1.5, a)", CLOSE, |a, _, _| {
        let t = ((a + 1.0) / 2.5).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    });
}

#[test]
fn geometry() {
    let mut checker = Checker::new();
    checker.check("cross(a.xyz, b.xyz)", SUMS, |[a, b, ..]| {
        vec![
            a[1] * b[2] - a[2] * b[1],
            a[2] * b[0] - a[0] * b[2],
            a[0] * b[1] - a[1] * b[0],
        ]
    });
    for (n, s) in [(2, "xy"), (3, "xyz"), (4, "xyzw")] {
        checker.check(
            &format!("dot(a.{s}, b.{s}), length(a.{s}), distance(a.{s}, b.{s})"),
            SUMS,
            |[a, b, ..]| {
                let apart = blend(1.0, &a[..n], -1.0, &b);
                vec![
                    dot(&a[..n], &b),
                    dot(&a[..n], &a).sqrt(),
                    dot(&apart, &apart).sqrt(),
                ]
            },
        );
        checker.check(&format!("normalize(a.{s})"), CLOSE, |[a, ..]| {
            a[..n].iter().map(|x| x / dot(&a[..n], &a).sqrt()).collect()
        });
        checker.check(
            &format!("faceforward(a.{s}, b.{s}, c.{s})"),
            EXACT,
            |[a, b, c, _]| {
                blend(
                    if dot(&b[..n], &c) < 0.0 { 1.0 } else { -1.0 },
                    &a[..n],
                    0.0,
                    &a,
                )
            },
        );
        checker.check(&format!("reflect(a.{s}, b.{s})"), SUMS, |[a, b, ..]| {
            blend(1.0, &a[..n], -2.0 * dot(&a[..n], &b), &b)
        });
        checker.check(
            &format!("refract(a.{s} / 2.0, b.{s} / 2.0, 0.75)"),
            SUMS,
            |[a, b, ..]| {
                let cosine = dot(&a[..n], &b) / 4.0;
                let root = (1.0 - 0.75 * 0.75 * (1.0 - cosine * cosine)).sqrt();
                blend(0.75 / 2.0, &a[..n], -(0.75 * cosine + root) / 2.0, &b)
            },
        );
    }
}

#[test]
fn matrices() {
    let mut checker = Checker::new();
    checker.check("m * d, d * m", SUMS, |m| {
        [
            cells(1, 4, |_, row| dot(&m.map(|column| column[row]), &m[3])),
            cells(1, 4, |_, column| dot(&m[column], &m[3])),
        ]
        .concat()
    });
    checker.check("m * m", SUMS, |m| {
        cells(4, 4, |column, row| {
            dot(&m.map(|column| column[row]), &m[column])
        })
    });
    checker.check("matrixCompMult(m, m)", CLOSE, |m| {
        cells(4, 4, |column, row| m[column][row].powi(2))
    });
    checker.check("transpose(m)", EXACT, |m| {
        cells(4, 4, |column, row| m[row][column])
    });
    checker.check("outerProduct(a, b)", CLOSE, |[a, b, ..]| {
        cells(4, 4, |column, row| a[row] * b[column])
    });
    // `mat4()` pads a smaller matrix with the identity.
    let padded = |columns, rows, inner: Vec<f64>| {
        cells(4, 4, |column, row| {
            if column < columns && row < rows {
                inner[column * rows + row]
            } else {
                f64::from(column == row)
            }
        })
    };
    checker.check("mat4(transpose(mat3x2(m)))", EXACT, |m| {
        padded(2, 3, cells(2, 3, |column, row| m[row][column]))
    });
    checker.check("mat4(outerProduct(a.xyz, b.xy))", CLOSE, |[a, b, ..]| {
        padded(2, 3, cells(2, 3, |column, row| a[row] * b[column]))
    });
    checker.check("mat4(mat3x2(m) * mat4x3(m))", SUMS, |m| {
        padded(
            4,
            2,
            cells(4, 2, |column, row| {
                dot(&m.map(|column| column[row])[..3], &m[column])
            }),
        )
    });
    for n in 2..=4 {
        let matrix = format!("mat{n}(m) + mat{n}(9)");
        checker.check(&format!("determinant({matrix})"), CLOSE, |m| {
            vec![eliminate(m, n).0]
        });
        checker.check(&format!("mat4(inverse({matrix}))"), 1e-7, |m| {
            padded(n, n, eliminate(m, n).1)
        });
    }
}

#[test]
fn relations() {
    let mut checker = Checker::new();
    let relations = [
        ("lessThan", f64::lt as fn(&f64, &f64) -> bool),
        ("lessThanEqual", f64::le),
        ("greaterThan", f64::gt),
        ("greaterThanEqual", f64::ge),
        ("equal", f64::eq),
        ("notEqual", f64::ne),
    ];
    for (name, holds) in relations {
        checker.each(&format!("{name}(floor(a), floor(b))"), EXACT, |a, b, _| {
            holds(&a.floor(), &b.floor()).into()
        });
        checker.each(&format!("{name}(ivec4(a), ivec4(b))"), EXACT, |a, b, _| {
            holds(&a.trunc(), &b.trunc()).into()
        });
    }
    checker.check(
        "any(bvec2(ivec2(a))), all(bvec3(ivec3(a))), not(bvec2(ivec2(a)))",
        EXACT,
        |[a, ..]| {
            let [x, y, z, _] = a.map(|a| a.abs() >= 1.0);
            [x || y, x && y && z, !x, !y].map(f64::from).to_vec()
        },
    );
}

#[test]
fn packing_keeps_sixteen_bits() {
    let mut checker = Checker::new();
    let mut round_trip = |format: &str, bound, kept: fn(f64) -> f64| {
        checker.check(
            &format!("unpack{format}2x16(pack{format}2x16(a.xy))"),
            bound,
            |[a, ..]| vec![kept(a[0]), kept(a[1])],
        );
    };
    round_trip("Unorm", 0.51 / 65535.0, |a| a.clamp(0.0, 1.0));
    round_trip("Snorm", 0.51 / 32767.0, |a| a.clamp(-1.0, 1.0));
    round_trip("Half", 0.5 / 1024.0, |a| a);
}
