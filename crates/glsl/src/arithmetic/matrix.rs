//! Linear algebra.

use shadewright_math::Primitive;

use super::{Arithmetic, Operand, Shorthand};

/// A matrix times a matrix or vector, or a vector times a matrix.
pub(super) fn product<M: Arithmetic>(
    m: &mut M,
    left: Operand<'_, M::Value>,
    right: Operand<'_, M::Value>,
) -> Vec<M::Value> {
    let inner = right.shape.rows as usize;
    let rows = if left.shape.is_matrix() {
        transpose(left)
    } else {
        left.values.to_vec()
    };
    let pairs = right
        .values
        .chunks(inner)
        .flat_map(|column| rows.chunks(inner).map(move |row| (row, column)));
    pairs.map(|(row, column)| m.dot(row, column)).collect()
}

pub(super) fn transpose<V: Copy>(matrix: Operand<'_, V>) -> Vec<V> {
    let rows = matrix.shape.rows as usize;
    (0..rows)
        .flat_map(|row| matrix.values[row..].iter().step_by(rows).copied())
        .collect()
}

/// By expansion along the first column.
pub(super) fn determinant<M: Arithmetic>(m: &mut M, values: &[M::Value], size: usize) -> M::Value {
    if size == 1 {
        return values[0];
    }
    let term = |m: &mut M, row| {
        let minor = minor(m, values, size, 0, row);
        m.mul(values[row], minor)
    };
    let first = term(m, 0);
    (1..size).fold(first, |sum, row| {
        let next = term(m, row);
        m.two(
            if row % 2 == 0 {
                Primitive::Add
            } else {
                Primitive::Sub
            },
            sum,
            next,
        )
    })
}

pub(super) fn inverse<M: Arithmetic>(m: &mut M, values: &[M::Value], size: usize) -> Vec<M::Value> {
    let (one, whole) = (m.float(1.0), determinant(m, values, size));
    let scale = m.two(Primitive::Div, one, whole);
    let scales = [scale, m.one(Primitive::Neg, scale)];
    (0..size * size)
        .map(|index| {
            let (column, row) = (index / size, index % size);
            let transposed = minor(m, values, size, row, column);
            m.mul(transposed, scales[(column + row) % 2])
        })
        .collect()
}

/// The determinant of what is left without one column and row.
fn minor<M: Arithmetic>(
    m: &mut M,
    values: &[M::Value],
    size: usize,
    column: usize,
    row: usize,
) -> M::Value {
    let kept = (0..size * size).filter(|index| index / size != column && index % size != row);
    let rest: Vec<_> = kept.map(|index| values[index]).collect();
    determinant(m, &rest, size - 1)
}
