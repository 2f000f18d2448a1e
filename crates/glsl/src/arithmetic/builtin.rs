//! The built-in functions.

use std::f32::consts::PI;

use shadewright_math::{Function as F, Primitive as P};

use super::{Arithmetic, Operand, Shorthand, matrix, scalar_binary};
use crate::tree::{BinaryOp, Builtin as B, Scalar};

/// A built-in function of values.
///
/// `modf` needs only its first argument, and gives its fraction: what it stores is `trunc`'s
/// result. Derivatives are those of a constant, which is 0.
pub fn builtin<M: Arithmetic>(
    m: &mut M,
    function: B,
    arguments: &[Operand<'_, M::Value>],
) -> Vec<M::Value> {
    let nth = |index: usize| arguments[index.min(arguments.len() - 1)];
    let (first, second, third) = (nth(0), nth(1), nth(2));
    let (a, b, c) = (first.values, second.values, third.values);
    let size = first.shape.rows as usize;
    match function {
        B::Length => vec![length(m, a)],
        B::Distance => {
            let apart: Vec<_> = a.iter().zip(b).map(|(&x, &y)| m.sub(x, y)).collect();
            vec![length(m, &apart)]
        }
        B::Dot => vec![m.dot(a, b)],
        B::Cross => [(1, 2), (2, 0), (0, 1)]
            .map(|(i, j)| {
                let (forward, backward) = (m.mul(a[i], b[j]), m.mul(b[i], a[j]));
                m.sub(forward, backward)
            })
            .to_vec(),
        B::Normalize if size == 1 => vec![m.function(F::Sign, [a[0]; 3])],
        B::Normalize => {
            let squared = m.dot(a, a);
            let scale = m.function(F::InverseSqrt, [squared; 3]);
            a.iter().map(|&x| m.mul(x, scale)).collect()
        }
        B::FaceForward => {
            let (along, zero) = (m.dot(c, b), m.float(0.0));
            let facing = m.two(P::Less, along, zero);
            let turn = |&x: &M::Value| {
                let back = m.one(P::Neg, x);
                m.apply(P::Select, [facing, x, back])
            };
            a.iter().map(turn).collect()
        }
        B::Reflect => {
            let along = m.dot(b, a);
            let twice = m.two(P::Add, along, along);
            less_scaled(m, a, twice, b)
        }
        B::Refract => refract(m, a, b, c[0]),
        B::OuterProduct => b
            .iter()
            .flat_map(|&y| a.iter().map(move |&x| (x, y)))
            .map(|(x, y)| m.mul(x, y))
            .collect(),
        B::Transpose => matrix::transpose(first),
        B::Determinant => vec![matrix::determinant(m, a, size)],
        B::Inverse => matrix::inverse(m, a, size),
        B::Any => vec![m.reduce(P::Or, a)],
        B::All => vec![m.reduce(P::And, a)],
        B::PackSnorm2x16 | B::PackUnorm2x16 | B::PackHalf2x16 => {
            let [low, high] = [a[0], a[1]].map(|x| pack(m, function, x));
            let (mask, sixteen) = (m.int(0xffff), m.int(16));
            let (low, high) = (
                m.two(P::BitAnd, low, mask),
                m.two(P::ShiftLeft, high, sixteen),
            );
            vec![m.two(P::BitOr, low, high)]
        }
        B::UnpackSnorm2x16 | B::UnpackUnorm2x16 | B::UnpackHalf2x16 => {
            let sixteen = m.int(16);
            let low = m.two(P::ShiftLeft, a[0], sixteen);
            [low, a[0]]
                .map(|word| unpack_high(m, function, word))
                .to_vec()
        }
        _ => {
            let last = third.shape.scalar;
            let count = a.len().max(b.len()).max(c.len());
            (0..count)
                .map(|i| component(m, function, last, [first.at(i), second.at(i), third.at(i)]))
                .collect()
        }
    }
}

/// One component of a function that treats each alone. `last` is the type of its last argument.
fn component<M: Arithmetic>(
    m: &mut M,
    function: B,
    last: Scalar,
    operands: [M::Value; 3],
) -> M::Value {
    let [x, y, z] = operands;
    let float = last == Scalar::Float;
    let compare = |m: &mut M, op| scalar_binary(m, op, last, x, y);
    let (int_min, int_max) = if last == Scalar::Uint {
        (P::UintMin, P::UintMax)
    } else {
        (P::IntMin, P::IntMax)
    };
    match function {
        B::Radians | B::Degrees => {
            let scale = m.float(if function == B::Radians {
                PI / 180.0
            } else {
                1f32.to_degrees()
            });
            m.mul(x, scale)
        }
        B::Sin => m.function(F::Sin, operands),
        B::Cos => m.function(F::Cos, operands),
        B::Tan => m.function(F::Tan, operands),
        B::Asin => m.function(F::Asin, operands),
        B::Acos => m.function(F::Acos, operands),
        B::Atan => m.function(F::Atan, operands),
        B::Atan2 => m.function(F::Atan2, operands),
        B::Sinh => m.function(F::Sinh, operands),
        B::Cosh => m.function(F::Cosh, operands),
        B::Tanh => m.function(F::Tanh, operands),
        B::Asinh => m.function(F::Asinh, operands),
        B::Acosh => m.function(F::Acosh, operands),
        B::Atanh => m.function(F::Atanh, operands),
        B::Pow => m.function(F::Pow, operands),
        B::Exp => m.function(F::Exp, operands),
        B::Log => m.function(F::Log, operands),
        B::Exp2 => m.function(F::Exp2, operands),
        B::Log2 => m.function(F::Log2, operands),
        B::InverseSqrt => m.function(F::InverseSqrt, operands),
        B::Fract => m.function(F::Fract, operands),
        B::Mod => m.function(F::Mod, operands),
        B::Step => m.function(F::Step, operands),
        B::SmoothStep => m.function(F::SmoothStep, operands),
        B::Sqrt => m.one(P::Sqrt, x),
        B::Floor => m.one(P::Floor, x),
        B::Ceil => m.one(P::Ceil, x),
        B::Trunc => m.one(P::Trunc, x),
        B::Round | B::RoundEven => m.one(P::RoundEven, x),
        B::Modf => {
            let whole = m.one(P::Trunc, x);
            m.sub(x, whole)
        }
        B::Abs if float => m.one(P::Abs, x),
        B::Abs => {
            let zero = m.int(0);
            let negated = m.two(P::IntSub, zero, x);
            m.two(P::IntMax, x, negated)
        }
        B::Sign if float => m.function(F::Sign, operands),
        B::Sign => {
            let (low, high) = (m.int(-1), m.int(1));
            component(m, B::Clamp, last, [x, low, high])
        }
        B::Min if float => m.function(F::Min, operands),
        B::Max if float => m.function(F::Max, operands),
        B::Clamp if float => m.function(F::Clamp, operands),
        B::Min => m.two(int_min, x, y),
        B::Max => m.two(int_max, x, y),
        B::Clamp => {
            let raised = m.two(int_max, x, y);
            m.two(int_min, raised, z)
        }
        B::Mix if float => m.function(F::Mix, operands),
        B::Mix => m.apply(P::Select, [z, y, x]),
        B::IsNan => m.two(P::NotEqual, x, x),
        B::IsInf => {
            let (size, infinity) = (m.one(P::Abs, x), m.float(f32::INFINITY));
            m.two(P::Equal, size, infinity)
        }
        B::Fma => m.apply(P::MulAdd, operands),
        B::FloatBitsToInt | B::FloatBitsToUint => m.function(F::CanonicalBits, operands),
        B::IntBitsToFloat | B::UintBitsToFloat => m.one(P::FromBits, x),
        B::MatrixCompMult => m.mul(x, y),
        B::LessThan => compare(m, BinaryOp::Less),
        B::LessThanEqual => compare(m, BinaryOp::LessEqual),
        B::GreaterThan => compare(m, BinaryOp::Greater),
        B::GreaterThanEqual => compare(m, BinaryOp::GreaterEqual),
        B::Equal => compare(m, BinaryOp::Equal),
        B::NotEqual => compare(m, BinaryOp::NotEqual),
        B::Not => m.one(P::Not, x),
        B::DFdx | B::DFdy | B::Fwidth => m.float(0.0),
        _ => unreachable!("{function:?} works on whole vectors"),
    }
}

fn length<M: Arithmetic>(m: &mut M, vector: &[M::Value]) -> M::Value {
    if let [only] = vector {
        return m.one(P::Abs, *only);
    }
    let squared = m.dot(vector, vector);
    m.one(P::Sqrt, squared)
}

/// `a - scale * b`.
fn less_scaled<M: Arithmetic>(
    m: &mut M,
    a: &[M::Value],
    scale: M::Value,
    b: &[M::Value],
) -> Vec<M::Value> {
    let each = |(&x, &y)| {
        let scaled = m.mul(scale, y);
        m.sub(x, scaled)
    };
    a.iter().zip(b).map(each).collect()
}

fn refract<M: Arithmetic>(
    m: &mut M,
    incident: &[M::Value],
    normal: &[M::Value],
    eta: M::Value,
) -> Vec<M::Value> {
    let (zero, one) = (m.float(0.0), m.float(1.0));
    let cosine = m.dot(normal, incident);
    let sine_squared = less_scaled(m, &[one], cosine, &[cosine]);
    let eta_squared = m.mul(eta, eta);
    let k = less_scaled(m, &[one], eta_squared, &sine_squared)[0];
    let reflected = m.two(P::Less, k, zero);
    let (scaled, root) = (m.mul(eta, cosine), m.one(P::Sqrt, k));
    let along = m.two(P::Add, scaled, root);
    let straight: Vec<_> = incident.iter().map(|&x| m.mul(eta, x)).collect();
    let bent = less_scaled(m, &straight, along, normal);
    bent.into_iter()
        .map(|x| m.apply(P::Select, [reflected, zero, x]))
        .collect()
}

/// A float as an integer whose low 16 bits count.
fn pack<M: Arithmetic>(m: &mut M, function: B, x: M::Value) -> M::Value {
    let (least, scale) = match function {
        B::PackSnorm2x16 => (-1.0, 32767.0),
        B::PackUnorm2x16 => (0.0, 65535.0),
        _ => return m.function(F::PackHalf, [x; 3]),
    };
    let [least, most, scale] = [least, 1.0, scale].map(|value| m.float(value));
    let clamped = m.function(F::Clamp, [x, least, most]);
    let scaled = m.mul(clamped, scale);
    let rounded = m.one(P::RoundEven, scaled);
    m.one(P::FloatToInt, rounded)
}

/// The float that a word's high 16 bits stand for.
fn unpack_high<M: Arithmetic>(m: &mut M, function: B, word: M::Value) -> M::Value {
    let signed = function == B::UnpackSnorm2x16;
    let sixteen = m.int(16);
    let bits = m.two(
        if signed {
            P::IntShiftRight
        } else {
            P::UintShiftRight
        },
        word,
        sixteen,
    );
    if function == B::UnpackHalf2x16 {
        return m.function(F::UnpackHalf, [bits; 3]);
    }
    let (whole, scale) = (
        m.one(P::IntToFloat, bits),
        m.float(if signed { 32767.0 } else { 65535.0 }),
    );
    let fraction = m.two(P::Div, whole, scale);
    if !signed {
        return fraction;
    }
    let least = m.float(-1.0);
    m.two(P::Greater, fraction, least)
}
