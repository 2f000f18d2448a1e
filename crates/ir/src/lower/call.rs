//! Calls of the shader's own functions, which are inlined, and of built-in ones.

use shadewright_glsl::Stage;
use shadewright_glsl::arithmetic;
use shadewright_glsl::tree::{Builtin, Direction, ExprId, FunctionId, Storage};
use shadewright_math::{Kind, Primitive};

use super::{Lowerer, Result, Term, values};
use crate::{Axis, Op, Value};

impl Lowerer<'_> {
    pub(super) fn call(&mut self, function: FunctionId, arguments: &[ExprId]) -> Result<Vec<Term>> {
        let function = &self.shader[function];
        // An argument may call this function too, so none is bound until all are evaluated.
        let mut passed = Vec::with_capacity(arguments.len());
        let mut copied_out = Vec::new();
        for (&parameter, &argument) in function.parameters.iter().zip(arguments) {
            let storage = self.shader[parameter].storage;
            if storage == Storage::Parameter(Direction::In) {
                passed.push(values(&self.expression(argument)?));
                continue;
            }
            let place = self.place(argument)?;
            passed.push(match storage {
                Storage::Parameter(Direction::InOut) => self.read(&place),
                _ => self.unwritten(self.shader[parameter].ty),
            });
            copied_out.push((parameter, place));
        }
        self.produce(function.result, |this, result| {
            for (&parameter, values) in function.parameters.iter().zip(&passed) {
                this.declare(parameter, values)?;
            }
            this.scope(|this, label| {
                this.jumps.on_return = Some((label, result));
                function
                    .body
                    .into_iter()
                    .try_for_each(|body| this.statement(body))
            })?;
            for (parameter, place) in &copied_out {
                let values = this.read(&this.whole(*parameter));
                this.write(place, &values);
            }
            Ok(())
        })
    }

    pub(super) fn builtin(&mut self, function: Builtin, arguments: &[ExprId]) -> Result<Vec<Term>> {
        match function {
            Builtin::Modf => {
                let number = self.typed(arguments[0])?;
                let place = self.place(arguments[1])?;
                let number = [self.operand(&number)];
                let whole = arithmetic::builtin(self, Builtin::Trunc, &number);
                self.write(&place, &values(&whole));
                Ok(arithmetic::builtin(self, function, &number))
            }
            Builtin::DFdx | Builtin::DFdy | Builtin::Fwidth
                if self.shader.stage == Stage::Fragment =>
            {
                let operand = self.expression(arguments[0])?.into_iter();
                Ok(operand
                    .map(|term| self.change(function, term.value).into())
                    .collect())
            }
            _ => {
                let arguments: Vec<_> = arguments
                    .iter()
                    .map(|&id| self.typed(id))
                    .collect::<Result<_>>()?;
                let operands: Vec<_> = arguments
                    .iter()
                    .map(|argument| self.operand(argument))
                    .collect();
                Ok(arithmetic::builtin(self, function, &operands))
            }
        }
    }

    fn change(&mut self, function: Builtin, value: Value) -> Value {
        match function {
            Builtin::DFdx => self.b.define(Op::Derivative(Axis::X, value), Kind::Float),
            Builtin::DFdy => self.b.define(Op::Derivative(Axis::Y, value), Kind::Float),
            _ => {
                let [across, up] = [Builtin::DFdx, Builtin::DFdy].map(|along| {
                    let change = self.change(along, value);
                    self.b.unary(Primitive::Abs, change)
                });
                self.b.binary(Primitive::Add, across, up)
            }
        }
    }
}
