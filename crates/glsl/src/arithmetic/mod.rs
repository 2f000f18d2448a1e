//! What operators, constructors and built-in functions compute, in terms of scalar operations.
//!
//! Constant expressions and lowering both go through here, so they cannot disagree. Operands are
//! those of a checked tree, and results are scalars in the order of [`Type`](crate::tree::Type).

mod builtin;
mod matrix;

pub use builtin::builtin;
use shadewright_math::{Function, Kind, Machine, Primitive};

use crate::tree::{BinaryOp, Scalar, Shape, UnaryOp};

/// A machine that takes a whole [`Function`] as one operation.
pub trait Arithmetic: Machine {
    /// Applies a function. Operands past its arity are ignored.
    fn function(&mut self, function: Function, operands: [Self::Value; 3]) -> Self::Value;
}

/// A scalar, vector or matrix.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'a, V> {
    /// Its type.
    pub shape: Shape,
    /// Its components, column by column.
    pub values: &'a [V],
}

impl<V: Copy> Operand<'_, V> {
    /// A component, with a scalar standing for all of them.
    fn at(&self, index: usize) -> V {
        self.values[if self.values.len() == 1 { 0 } else { index }]
    }
}

/// Short names for the machine's operations.
trait Shorthand: Arithmetic {
    fn float(&mut self, value: f32) -> Self::Value {
        self.constant(Kind::Float, value.to_bits())
    }

    fn int(&mut self, value: i32) -> Self::Value {
        self.constant(Kind::Int, value as u32)
    }

    fn one(&mut self, primitive: Primitive, a: Self::Value) -> Self::Value {
        self.apply(primitive, [a; 3])
    }

    fn two(&mut self, primitive: Primitive, a: Self::Value, b: Self::Value) -> Self::Value {
        self.apply(primitive, [a, b, a])
    }

    fn mul(&mut self, a: Self::Value, b: Self::Value) -> Self::Value {
        self.two(Primitive::Mul, a, b)
    }

    fn sub(&mut self, a: Self::Value, b: Self::Value) -> Self::Value {
        self.two(Primitive::Sub, a, b)
    }

    /// Combines one or more values from the left.
    fn reduce(&mut self, primitive: Primitive, values: &[Self::Value]) -> Self::Value {
        values[1..]
            .iter()
            .fold(values[0], |all, &next| self.two(primitive, all, next))
    }

    fn dot(&mut self, a: &[Self::Value], b: &[Self::Value]) -> Self::Value {
        let first = self.mul(a[0], b[0]);
        a.iter().zip(b).skip(1).fold(first, |sum, (&x, &y)| {
            let product = self.mul(x, y);
            self.two(Primitive::Add, sum, product)
        })
    }
}

impl<M: Arithmetic> Shorthand for M {}

/// One scalar as another type.
pub fn convert<M: Arithmetic>(m: &mut M, value: M::Value, from: Scalar, to: Scalar) -> M::Value {
    use Scalar::*;
    match (from, to) {
        (Bool, Bool) | (Float, Float) | (Int | Uint, Int | Uint) => value,
        (Bool, _) => {
            let [one, zero] = if to == Float {
                [m.float(1.0), m.float(0.0)]
            } else {
                [m.int(1), m.int(0)]
            };
            m.apply(Primitive::Select, [value, one, zero])
        }
        (_, Bool) => {
            let zero = m.constant(from.kind(), 0);
            scalar_binary(m, BinaryOp::NotEqual, from, value, zero)
        }
        (Int, Float) => m.one(Primitive::IntToFloat, value),
        (Uint, Float) => m.function(Function::UintToFloat, [value; 3]),
        (Float, Int) => m.one(Primitive::FloatToInt, value),
        (Float, Uint) => m.function(Function::FloatToUint, [value; 3]),
    }
}

/// The constructor of a scalar, vector or matrix.
///
/// A lone scalar fills a vector or a matrix's diagonal, and a lone matrix is cut or padded with
/// the identity. Otherwise components are taken in order, and spare ones dropped.
pub fn construct<M: Arithmetic>(
    m: &mut M,
    shape: Shape,
    arguments: &[Operand<'_, M::Value>],
) -> Vec<M::Value> {
    let rows = shape.rows as usize;
    let cells = (0..shape.components()).map(|index| (index / rows, index % rows));
    match arguments {
        [only] if only.shape.is_scalar() => {
            let value = convert(m, only.values[0], only.shape.scalar, shape.scalar);
            cells
                .map(|(column, row)| {
                    if shape.is_matrix() && column != row {
                        m.float(0.0)
                    } else {
                        value
                    }
                })
                .collect()
        }
        [only] if only.shape.is_matrix() && shape.is_matrix() => {
            let (old_columns, old_rows) = (only.shape.columns as usize, only.shape.rows as usize);
            cells
                .map(|(column, row)| {
                    if column < old_columns && row < old_rows {
                        only.values[column * old_rows + row]
                    } else {
                        m.float(f32::from(column == row))
                    }
                })
                .collect()
        }
        _ => arguments
            .iter()
            .flat_map(|argument| {
                argument
                    .values
                    .iter()
                    .map(|&value| (value, argument.shape.scalar))
            })
            .take(shape.components())
            .map(|(value, from)| convert(m, value, from, shape.scalar))
            .collect(),
    }
}

/// An operator on one value.
pub fn unary<M: Arithmetic>(
    m: &mut M,
    op: UnaryOp,
    operand: Operand<'_, M::Value>,
) -> Vec<M::Value> {
    let each = |&value: &M::Value| match op {
        UnaryOp::Plus => value,
        UnaryOp::Negate if operand.shape.scalar == Scalar::Float => m.one(Primitive::Neg, value),
        UnaryOp::Negate => {
            let zero = m.int(0);
            m.two(Primitive::IntSub, zero, value)
        }
        UnaryOp::Not => m.one(Primitive::Not, value),
        UnaryOp::BitNot => {
            let ones = m.int(-1);
            m.two(Primitive::BitXor, value, ones)
        }
    };
    operand.values.iter().map(each).collect()
}

/// An operator on two values, both already evaluated.
pub fn binary<M: Arithmetic>(
    m: &mut M,
    op: BinaryOp,
    left: Operand<'_, M::Value>,
    right: Operand<'_, M::Value>,
) -> Vec<M::Value> {
    let (a, b) = (left.shape, right.shape);
    if op == BinaryOp::Mul && (a.is_matrix() || b.is_matrix()) && !a.is_scalar() && !b.is_scalar() {
        return matrix::product(m, left, right);
    }
    let each: Vec<_> = (0..a.components().max(b.components()))
        .map(|index| scalar_binary(m, op, a.scalar, left.at(index), right.at(index)))
        .collect();
    match op {
        BinaryOp::Equal => vec![m.reduce(Primitive::And, &each)],
        BinaryOp::NotEqual => vec![m.reduce(Primitive::Or, &each)],
        _ => each,
    }
}

/// An operator on two scalars, the left of type `scalar`.
pub fn scalar_binary<M: Arithmetic>(
    m: &mut M,
    op: BinaryOp,
    scalar: Scalar,
    a: M::Value,
    b: M::Value,
) -> M::Value {
    use {BinaryOp as Op, Primitive as P, Scalar::*};
    let opposite = |m: &mut M, op, a, b| {
        let holds = scalar_binary(m, op, scalar, a, b);
        m.one(P::Not, holds)
    };
    let primitive = match (op, scalar) {
        (Op::Add, Float) => P::Add,
        (Op::Sub, Float) => P::Sub,
        (Op::Mul, Float) => P::Mul,
        (Op::Div, Float) => P::Div,
        (Op::Add, _) => P::IntAdd,
        (Op::Sub, _) => P::IntSub,
        (Op::Mul, _) => P::IntMul,
        (Op::Div, Uint) => return m.function(Function::UintDiv, [a, b, a]),
        (Op::Div, _) => return m.function(Function::IntDiv, [a, b, a]),
        (Op::Rem, Uint) => return m.function(Function::UintRem, [a, b, a]),
        (Op::Rem, _) => return m.function(Function::IntRem, [a, b, a]),
        (Op::ShiftLeft, _) => P::ShiftLeft,
        (Op::ShiftRight, Uint) => P::UintShiftRight,
        (Op::ShiftRight, _) => P::IntShiftRight,
        (Op::BitAnd, _) => P::BitAnd,
        (Op::BitOr, _) => P::BitOr,
        (Op::BitXor, _) => P::BitXor,
        (Op::Less, Float) => P::Less,
        (Op::Less, Uint) => {
            let sign = m.int(i32::MIN);
            let [a, b] = [a, b].map(|value| m.two(P::BitXor, value, sign));
            return m.two(P::IntLess, a, b);
        }
        (Op::Less, _) => P::IntLess,
        (Op::LessEqual, Float) => P::LessEqual,
        (Op::LessEqual, _) => return opposite(m, Op::Less, b, a),
        (Op::Greater, _) => return scalar_binary(m, Op::Less, scalar, b, a),
        (Op::GreaterEqual, _) => return scalar_binary(m, Op::LessEqual, scalar, b, a),
        (Op::Equal, Float) => P::Equal,
        (Op::Equal, Bool) => return opposite(m, Op::Xor, a, b),
        (Op::Equal, _) => P::IntEqual,
        (Op::NotEqual, Float) => P::NotEqual,
        (Op::NotEqual, Bool) | (Op::Xor, _) => P::Xor,
        (Op::NotEqual, _) => return opposite(m, Op::Equal, a, b),
        (Op::And, _) => P::And,
        (Op::Or, _) => P::Or,
    };
    m.two(primitive, a, b)
}
