//! Calls of the shader's own functions, which are inlined, and of built-in ones.

use shadewright_glsl::Stage;
use shadewright_glsl::arithmetic;
use shadewright_glsl::tree::{Builtin, Direction, ExprId, FunctionId, Storage};
use shadewright_math::{Kind, Primitive};

use super::{Lowerer, Result, Term, values};
use crate::watch::Subject;
use crate::{Axis, Op, Value};

impl Lowerer<'_> {
    pub(super) fn call(&mut self, id: FunctionId, arguments: &[ExprId]) -> Result<Vec<Term>> {
        let function = &self.shader[id];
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
            copied_out.push((parameter, argument, place));
        }
        let mut result = self.produce(function.result, |this, result| {
            let caller = this.context;
            this.step_call(id);
            for (&parameter, values) in function.parameters.iter().zip(&mut passed) {
                this.narrow_to(Subject::Variable(parameter), values);
                this.declare(parameter, values)?;
                this.step_declaration(parameter, values);
            }
            this.scope(|this, label| {
                this.jumps.on_return = Some((label, result));
                function
                    .body
                    .into_iter()
                    .try_for_each(|body| this.statement(body))
            })?;
            this.context = caller;
            for (parameter, argument, place) in &copied_out {
                let mut values = this.read(&this.whole(*parameter));
                this.narrow_to(Subject::Expression(*argument), &mut values);
                this.write(place, &values);
                this.step_write(*argument, place);
                this.show_written(*argument, place)?;
            }
            Ok(())
        })?;
        self.check_result(id, &mut result);
        Ok(result)
    }

    pub(super) fn builtin(&mut self, function: Builtin, arguments: &[ExprId]) -> Result<Vec<Term>> {
        match function {
            Builtin::Modf => {
                let number = self.typed(arguments[0])?;
                let place = self.place(arguments[1])?;
                let number = [self.operand(&number)];
                let whole = arithmetic::builtin(self, Builtin::Trunc, &number);
                self.write(&place, &values(&whole));
                self.step_write(arguments[1], &place);
                self.show_written(arguments[1], &place)?;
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
                let mut arguments: Vec<_> = arguments
                    .iter()
                    .map(|&id| self.typed(id))
                    .collect::<Result<_>>()?;
                self.check_arguments(function, &mut arguments);
                let operands: Vec<_> = arguments
                    .iter()
                    .map(|argument| self.operand(argument))
                    .collect();
                let mut results = arithmetic::builtin(self, function, &operands);
                self.check_domain(function, &arguments, &mut results);
                Ok(results)
            }
        }
    }

    fn derivative(&mut self, axis: Axis, value: Value) -> Value {
        let mut change = self.b.define(Op::Derivative(axis, value), Kind::Float);
        self.check_derivative(axis, &mut change);
        change
    }

    fn change(&mut self, function: Builtin, value: Value) -> Value {
        match function {
            Builtin::DFdx => self.derivative(Axis::X, value),
            Builtin::DFdy => self.derivative(Axis::Y, value),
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
