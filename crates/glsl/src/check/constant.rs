//! The values of constant expressions.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

use shadewright_math::{FALSE, Function, Scalar as Computer, TRUE};
use shadewright_source::{Code, Diagnostic};

use super::Checker;
use crate::arithmetic::{self, Arithmetic, Operand};
use crate::tree::{BinaryOp, ExprId, ExprKind, Scalar, Shape, Step, Type, TypeId, Types};

impl Arithmetic for Computer {
    fn function(&mut self, function: Function, operands: [u32; 3]) -> u32 {
        function.evaluate(operands)
    }
}

/// Scalars, borrowed where they are part of a named constant, which may be a large table.
type Value<'a> = Cow<'a, [u32]>;

struct Evaluator<'c, 'a, 's> {
    check: &'c Checker<'a, 's>,
    work: Cell<usize>,
}

impl Checker<'_, '_> {
    /// `None` unless it is a constant expression without mistakes.
    pub(super) fn evaluate(&mut self, id: ExprId) -> Option<Vec<u32>> {
        if !self.is_constant(id) || self.is_error(id) {
            return None;
        }
        let evaluator = Evaluator {
            check: self,
            work: Cell::new(0),
        };
        let value = evaluator.value(id).map(Cow::into_owned);
        let work = evaluator.work.get() + value.as_ref().map_or(0, Vec::len);
        self.charge(work, self.span(id)).then_some(value?)
    }

    /// The value of a constant `int` or `uint`.
    pub(super) fn integer(&mut self, id: ExprId) -> Option<i64> {
        match self.shape(id).filter(|shape| shape.is_scalar())?.scalar {
            Scalar::Int => Some((self.evaluate(id)?[0] as i32).into()),
            Scalar::Uint => Some(self.evaluate(id)?[0].into()),
            _ => None,
        }
    }

    /// As [`Self::integer`], with an error that says what needs one.
    pub(super) fn required_integer(&mut self, id: ExprId, what: &str) -> Option<i64> {
        let value = self.integer(id);
        if value.is_none() && !self.is_error(id) {
            self.cx
                .report(if [Types::INT, Types::UINT].contains(&self.ty(id)) {
                    self.not_constant(id, what)
                } else {
                    self.mismatch(
                        id,
                        Types::INT,
                        format!("{what} must be `int`, not {}", self.described(id)),
                    )
                });
        }
        value
    }

    pub(super) fn not_constant(&self, id: ExprId, what: &str) -> Diagnostic {
        Diagnostic::error(
            Code::NotConstant,
            self.span(id),
            format!("{what} must be a constant"),
        )
        .hint("it can use numbers, macros, `const` variables and built-in functions of those")
    }
}

impl<'c> Evaluator<'c, '_, '_> {
    /// Counts work, and gives `None` when there has been too much.
    fn charge(&self, steps: usize) -> Option<()> {
        self.work.set(self.work.get() + steps);
        (self.check.work + self.work.get() <= super::MOST_STEPS).then_some(())
    }

    fn value(&self, id: ExprId) -> Option<Value<'c>> {
        let check = self.check;
        let expr = &check.expressions[id];
        self.charge(1)?;
        match &expr.kind {
            ExprKind::Literal(bits) => Some(std::slice::from_ref(bits).into()),
            ExprKind::Variable(variable) => {
                check.variables[*variable].value.as_deref().map(Cow::from)
            }
            ExprKind::Field(base, index) => {
                let Type::Struct(declaration) = check.types[check.ty(*base)] else {
                    return None;
                };
                let start = check.types[declaration].fields[*index].offset;
                Some(part(
                    self.value(*base)?,
                    start..start + check.types.scalars(expr.ty),
                ))
            }
            ExprKind::Index(base, index) => self.element(*base, *index),
            ExprKind::Binary(first, steps) => self.chain(*first, steps),
            ExprKind::Select(arms, otherwise) => {
                for &(condition, value) in arms {
                    if self.value(condition)?[0] != FALSE {
                        return self.value(value);
                    }
                }
                self.value(*otherwise)
            }
            ExprKind::Sequence(all) => self.value(*all.last()?),
            kind => {
                let mut ids = Vec::new();
                kind.for_each_operand(|operand| ids.push(operand));
                let mut values = Vec::with_capacity(ids.len());
                for &operand in &ids {
                    values.push(self.value(operand)?);
                }
                self.apply(kind, expr.ty, &ids, &values).map(Cow::from)
            }
        }
    }

    fn element(&self, base: ExprId, index: ExprId) -> Option<Value<'c>> {
        let (ty, length) = self.check.parts(self.check.ty(base))?;
        let bits = self.value(index)?[0];
        let index = if self.check.ty(index) == Types::INT {
            (bits as i32).max(0) as u32
        } else {
            bits
        };
        let size = self.check.types.scalars(ty);
        let start = index.min(length - 1) as usize * size;
        Some(part(self.value(base)?, start..start + size))
    }

    /// An operation that needs all of its operands.
    fn apply(
        &self,
        kind: &ExprKind,
        ty: TypeId,
        ids: &[ExprId],
        values: &[Value<'_>],
    ) -> Option<Vec<u32>> {
        let Some(shape) = self.check.types.shape(ty) else {
            self.charge(self.check.types.scalars(ty))?;
            return Some(values.concat());
        };
        let operands = ids.iter().zip(values).map(|(&id, values)| {
            Some(Operand {
                shape: self.check.shape(id)?,
                values,
            })
        });
        let operands: Vec<_> = operands.collect::<Option<_>>()?;
        Some(match kind {
            ExprKind::Swizzle(_, swizzle) => swizzle
                .components()
                .iter()
                .map(|&i| values[0][usize::from(i)])
                .collect(),
            ExprKind::Convert(_) | ExprKind::Construct(_) => {
                arithmetic::construct(&mut Computer, shape, &operands)
            }
            ExprKind::Unary(op, _) => arithmetic::unary(&mut Computer, *op, operands[0]),
            ExprKind::Builtin(function, _) => {
                arithmetic::builtin(&mut Computer, *function, &operands)
            }
            _ => return None,
        })
    }

    fn chain(&self, first: ExprId, steps: &[Step]) -> Option<Value<'c>> {
        let (mut left, mut ty) = (self.value(first)?, self.check.ty(first));
        for step in steps {
            let right = self.value(step.operand)?;
            left = self.step(ty, &left, step, &right)?.into();
            ty = step.ty;
        }
        Some(left)
    }

    fn step(&self, ty: TypeId, left: &[u32], step: &Step, right: &[u32]) -> Option<Vec<u32>> {
        let (Some(a), Some(b)) = (self.check.types.shape(ty), self.check.shape(step.operand))
        else {
            let holds = self.equal(ty, left, right)? == (step.op == BinaryOp::Equal);
            return Some(vec![if holds { TRUE } else { FALSE }]);
        };
        Some(operate(step.op, (a, left), (b, right)))
    }

    /// Compares by value, since equal floats can differ in their bits.
    fn equal(&self, ty: TypeId, left: &[u32], right: &[u32]) -> Option<bool> {
        let types = &self.check.types;
        let mut waiting = vec![(ty, 0)];
        while let Some((ty, start)) = waiting.pop() {
            self.charge(1)?;
            match types[ty] {
                Type::Array { element, length } => {
                    self.charge(length as usize)?;
                    waiting.extend(
                        (0..length as usize)
                            .map(|index| (element, start + index * types.scalars(element))),
                    );
                }
                Type::Struct(id) => {
                    self.charge(types[id].fields.len())?;
                    waiting.extend(
                        types[id]
                            .fields
                            .iter()
                            .map(|field| (field.ty, start + field.offset)),
                    );
                }
                _ => {
                    let (shape, range) = (types.shape(ty)?, start..start + types.scalars(ty));
                    if operate(
                        BinaryOp::Equal,
                        (shape, &left[range.clone()]),
                        (shape, &right[range]),
                    )[0] == FALSE
                    {
                        return Some(false);
                    }
                }
            }
        }
        Some(true)
    }
}

fn operate(op: BinaryOp, left: (Shape, &[u32]), right: (Shape, &[u32])) -> Vec<u32> {
    let [left, right] = [left, right].map(|(shape, values)| Operand { shape, values });
    arithmetic::binary(&mut Computer, op, left, right)
}

fn part(whole: Value<'_>, range: Range<usize>) -> Value<'_> {
    match whole {
        Cow::Borrowed(all) => all[range].into(),
        Cow::Owned(all) => all[range].to_vec().into(),
    }
}
