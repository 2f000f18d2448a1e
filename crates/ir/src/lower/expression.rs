//! Expressions, as lists of scalars.

use shadewright_glsl::arithmetic::{self, Operand};
use shadewright_glsl::tree::{BinaryOp, Expr, ExprId, ExprKind, Scalar, Shape, Step, TypeId};
use shadewright_math::Primitive;

use super::place::Place;
use super::{Lowerer, Result, Term, terms, values};
use crate::Value;
use crate::watch::Subject;

/// The scalars of a value, with its type.
pub(super) struct Typed {
    pub ty: TypeId,
    pub terms: Vec<Term>,
}

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, id: ExprId) -> Result<Vec<Term>> {
        let expression = &self.shader[id];
        self.descend(expression.span, |this| {
            this.set_precision(expression.precision, Subject::Expression(id));
            let mut terms = this.evaluate(id, expression)?;
            this.set_precision(expression.precision, Subject::Expression(id));
            if this.is_half() {
                let is_returned = matches!(expression.kind, ExprKind::Call(..));
                for term in &mut terms {
                    *term = this.held(term.value, expression.ty, is_returned).into();
                }
            }
            this.show_terms(id, &terms)?;
            Ok(terms)
        })
    }

    /// An expression of one component.
    pub(super) fn scalar(&mut self, id: ExprId) -> Result<Value> {
        Ok(self.expression(id)?[0].value)
    }

    pub(super) fn typed(&mut self, id: ExprId) -> Result<Typed> {
        Ok(Typed {
            ty: self.shader[id].ty,
            terms: self.expression(id)?,
        })
    }

    pub(super) fn shape(&self, ty: TypeId) -> Shape {
        self.shader
            .types
            .shape(ty)
            .expect("the checker allows only scalars, vectors and matrices here")
    }

    pub(super) fn operand<'t>(&self, typed: &'t Typed) -> Operand<'t, Term> {
        Operand {
            shape: self.shape(typed.ty),
            values: &typed.terms,
        }
    }

    fn evaluate(&mut self, id: ExprId, expression: &Expr) -> Result<Vec<Term>> {
        let ty = expression.ty;
        match &expression.kind {
            ExprKind::Literal(bits) => Ok(vec![
                self.b.constant(self.shape(ty).scalar.kind(), *bits).into(),
            ]),
            ExprKind::Variable(_)
            | ExprKind::Field(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Index(..) => {
                let place = self.place(id)?;
                Ok(terms(self.read_checked(id, &place)))
            }
            ExprKind::Convert(operand) => self.construct(ty, std::slice::from_ref(operand)),
            ExprKind::Construct(arguments) => self.construct(ty, arguments),
            ExprKind::Unary(op, operand) => {
                let operand = self.typed(*operand)?;
                Ok(arithmetic::unary(self, *op, self.operand(&operand)))
            }
            ExprKind::Binary(first, steps) => self.chain(id, *first, steps),
            ExprKind::Select(arms, otherwise) => self.produce(ty, |this, result| {
                this.first_true(arms, Some(*otherwise), &mut |this, value| {
                    let chosen = this.expression(value)?;
                    this.store(result, &chosen);
                    Ok(())
                })
            }),
            ExprKind::Assign { target, op, value } => self.assign(id, *target, *op, *value),
            ExprKind::Increment {
                target,
                op,
                postfix,
            } => self.increment(*target, *op, *postfix),
            ExprKind::Sequence(list) => list
                .iter()
                .try_fold(Vec::new(), |_, &next| self.expression(next)),
            ExprKind::Call(function, arguments) => self.call(*function, arguments),
            ExprKind::Builtin(function, arguments) => self.builtin(*function, arguments),
            ExprKind::Texture(call) => self.texture(call, ty),
        }
    }

    fn read_checked(&mut self, id: ExprId, place: &Place) -> Vec<Value> {
        let mut values = self.read(place);
        self.check_read(id, &mut values);
        values
    }

    fn construct(&mut self, ty: TypeId, arguments: &[ExprId]) -> Result<Vec<Term>> {
        let arguments: Vec<_> = arguments
            .iter()
            .map(|&id| self.typed(id))
            .collect::<Result<_>>()?;
        let Some(shape) = self.shader.types.shape(ty) else {
            return Ok(arguments
                .into_iter()
                .flat_map(|argument| argument.terms)
                .collect());
        };
        let operands: Vec<_> = arguments
            .iter()
            .map(|argument| self.operand(argument))
            .collect();
        Ok(arithmetic::construct(self, shape, &operands))
    }

    fn chain(&mut self, id: ExprId, first: ExprId, steps: &[Step]) -> Result<Vec<Term>> {
        // GLSL leaves the order open. Drivers read a bare variable after the call beside it, which may change it.
        let is_variable = matches!(self.shader[first].kind, ExprKind::Variable(_));
        let call = steps.first().filter(|it| {
            let is_call = matches!(self.shader[it.operand].kind, ExprKind::Call(..));
            is_variable && is_call && !matches!(it.op, BinaryOp::And | BinaryOp::Or)
        });
        let mut called = call.map(|it| self.typed(it.operand)).transpose()?;
        let mut left = self.typed(first)?;
        for (index, step) in steps.iter().enumerate() {
            let terms = if matches!(step.op, BinaryOp::And | BinaryOp::Or) {
                self.short_circuit(left.terms[0], step)?
            } else {
                let right = called.take().map_or_else(|| self.typed(step.operand), Ok)?;
                self.b.span = self.seen_at(step.span);
                self.set_precision(step.precision, Subject::Step(id, index));
                let mut terms = self.combine(step.op, &left, &right);
                if self.is_half() {
                    for term in &mut terms {
                        *term = self.held(term.value, step.ty, false).into();
                    }
                }
                terms
            };
            left = Typed { ty: step.ty, terms };
        }
        Ok(left.terms)
    }

    fn short_circuit(&mut self, left: Term, step: &Step) -> Result<Vec<Term>> {
        self.produce(step.ty, |this, result| {
            let settled = this.b.boolean(step.op == BinaryOp::Or);
            this.b.slots.set(result, settled);
            let go_on = |this: &mut Self| {
                let right = this.scalar(step.operand)?;
                this.b.slots.set(result, right);
                Ok(())
            };
            match step.op {
                BinaryOp::And => this.branch(left.value, go_on, |_| Ok(())),
                _ => this.branch(left.value, |_| Ok(()), go_on),
            }
        })
    }

    fn combine(&mut self, op: BinaryOp, left: &Typed, right: &Typed) -> Vec<Term> {
        if self.shader.types.shape(left.ty).is_some() {
            let sides = [self.operand(left), self.operand(right)];
            let mut results = arithmetic::binary(self, op, sides[0], sides[1]);
            self.check_division(op, sides, &mut results);
            return results;
        }
        // Structs and arrays have only `==` and `!=`.
        let join = if op == BinaryOp::Equal {
            Primitive::And
        } else {
            Primitive::Or
        };
        let mut all = self.b.boolean(op == BinaryOp::Equal);
        for ((scalar, &a), &b) in self
            .scalars(left.ty)
            .into_iter()
            .zip(&left.terms)
            .zip(&right.terms)
        {
            let one = arithmetic::scalar_binary(self, op, scalar, a, b);
            all = self.b.binary(join, all, one.value);
        }
        vec![all.into()]
    }

    fn assign(
        &mut self,
        id: ExprId,
        target: ExprId,
        op: Option<BinaryOp>,
        value: ExprId,
    ) -> Result<Vec<Term>> {
        let place = self.place(target)?;
        let new = match op {
            None => self.expression(value)?,
            Some(op) => {
                let old = Typed {
                    ty: self.shader[target].ty,
                    terms: terms(self.read_checked(target, &place)),
                };
                let operand = self.typed(value)?;
                self.set_precision(
                    self.shader[target]
                        .precision
                        .max(self.shader[value].precision),
                    Subject::Compound(id),
                );
                self.combine(op, &old, &operand)
            }
        };
        let mut new = values(&new);
        self.narrow_to(Subject::Expression(target), &mut new);
        self.write(&place, &new);
        self.step_write(target, &place);
        self.show_written(target, &place)?;
        Ok(terms(new))
    }

    fn increment(&mut self, target: ExprId, op: BinaryOp, postfix: bool) -> Result<Vec<Term>> {
        let place = self.place(target)?;
        let scalar = self.shape(self.shader[target].ty).scalar;
        let one = if scalar == Scalar::Float {
            self.b.float(1.0)
        } else {
            self.b.int(1)
        };
        let old = self.read_checked(target, &place);
        let step = |&value: &Value| {
            arithmetic::scalar_binary(self, op, scalar, value.into(), one.into()).value
        };
        let new: Vec<_> = old.iter().map(step).collect();
        self.write(&place, &new);
        self.step_write(target, &place);
        self.show_written(target, &place)?;
        Ok(terms(if postfix { old } else { new }))
    }
}
