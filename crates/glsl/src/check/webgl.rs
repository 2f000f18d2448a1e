//! WebGL 1's rules for loops and indices, from appendix A of GLSL ES 1.00.

use shadewright_source::{Code, Diagnostic, Span};

use super::expression::Constness;
use super::{Breakable, Checker};
use crate::tree::{BinaryOp, ExprId, ExprKind, StmtId, StmtKind, Storage, Types, VariableId};
use crate::{Stage, Version};

impl Checker<'_, '_> {
    fn is_webgl_1(&self) -> bool {
        self.cx.profile.strict && self.cx.profile.webgl && self.cx.version() == Version::Es(100)
    }

    pub(super) fn is_loop_counter(&self, id: VariableId) -> bool {
        self.is_webgl_1() && self.breakables.contains(&Breakable::Loop(Some(id)))
    }

    /// Checks a loop's heading, and gives its counter.
    pub fn webgl_loop(
        &mut self,
        keyword: Span,
        init: &[StmtId],
        condition: Option<ExprId>,
        step: Option<ExprId>,
    ) -> Option<VariableId> {
        if !self.is_webgl_1()
            || condition
                .into_iter()
                .chain(step)
                .any(|part| self.is_error(part))
        {
            return None;
        }
        let counter = self.counter(init);
        let (span, fault) = match (counter, condition, step) {
            (Some(counter), Some(condition), Some(step)) => {
                let start = self.variables[counter].initialiser?;
                if !self.is_unrollable(start) {
                    (self.span(start), "a loop to start from a constant")
                } else if !self.compares_with_constant(condition, counter) {
                    (
                        self.span(condition),
                        "a loop's counter to be compared with a constant",
                    )
                } else if !self.steps_by_constant(step, counter) {
                    (self.span(step), "a loop's counter to change by a constant")
                } else {
                    return Some(counter);
                }
            }
            _ => (
                keyword,
                "every loop to be a `for` that declares one counter",
            ),
        };
        let error = Diagnostic::error(Code::WebglLoop, span, format!("WebGL 1 needs {fault}"));
        self.cx.strict(error.hint("loop to a constant maximum, as in `for (int i = 0; i < 64; i++)`, and leave early with `break`"));
        counter
    }

    fn is_unrollable(&self, id: ExprId) -> bool {
        self.is_constant(id) || self.is_error(id)
    }

    fn counter(&self, init: &[StmtId]) -> Option<VariableId> {
        let [only] = init else { return None };
        let StmtKind::Declare(variables) = &self.statements[*only].kind else {
            return None;
        };
        let [id] = variables[..] else { return None };
        let variable = &self.variables[id];
        ([Types::INT, Types::FLOAT].contains(&variable.ty) && variable.initialiser.is_some())
            .then_some(id)
    }

    fn is_variable(&self, id: ExprId, wanted: VariableId) -> bool {
        matches!(self.expressions[id].kind, ExprKind::Variable(found) if found == wanted)
    }

    fn compares_with_constant(&self, condition: ExprId, counter: VariableId) -> bool {
        let ExprKind::Binary(left, steps) = &self.expressions[condition].kind else {
            return false;
        };
        self.is_variable(*left, counter)
            && matches!(steps[..], [step] if self.is_constant(step.operand))
    }

    fn steps_by_constant(&self, step: ExprId, counter: VariableId) -> bool {
        match self.expressions[step].kind {
            ExprKind::Increment { target, .. } => self.is_variable(target, counter),
            ExprKind::Assign {
                target,
                op: Some(BinaryOp::Add | BinaryOp::Sub),
                value,
            } => self.is_variable(target, counter) && self.is_constant(value),
            _ => false,
        }
    }

    pub(super) fn check_webgl_index(&mut self, base: ExprId, index: ExprId) {
        let is_vertex_uniform = self.cx.stage == Stage::Vertex
            && !self.types.summary(self.ty(base)).has_sampler
            && self
                .root(base)
                .is_some_and(|root| self.variables[root].storage == Storage::Uniform);
        if self.is_webgl_1()
            && !is_vertex_uniform
            && self.facts[index.index()].known == Constness::Running
        {
            let message = "WebGL 1 needs an index made of constants and loop counters";
            let error = Diagnostic::error(Code::IndexNotConstant, self.span(index), message);
            self.cx
                .strict(error.hint("loop over every index, and pick the wanted one with `if`"));
        }
    }
}
