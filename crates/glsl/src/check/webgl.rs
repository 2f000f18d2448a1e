//! What WebGL refuses beyond GLSL ES. Version 1's loops and indices are from its appendix A.

use shadewright_source::{Code, Diagnostic, Span};

use super::expression::Constness;
use super::{Breakable, Checker};
use crate::tree::{
    BinaryOp, ExprId, ExprKind, Field, StmtId, StmtKind, Storage, Type, TypeId, Types, Variable,
    VariableId,
};
use crate::{Stage, Version};

const DEEPEST_STRUCT: usize = 4;
const LONGEST_CHAIN: usize = 256;
/// In numbers of four bytes.
const LARGEST_VARIABLE: usize = 16 * 1024;

impl Checker<'_, '_> {
    fn is_webgl_1(&self) -> bool {
        self.cx.is_webgl() && self.cx.version() == Version::Es(100)
    }

    pub(super) fn refuse_in_webgl(&mut self, span: Span, what: &str, advice: &str) {
        if self.cx.is_webgl() {
            let message = format!("WebGL does not allow {what}");
            self.cx
                .strict(Diagnostic::error(Code::NotInWebgl, span, message).hint(advice));
        }
    }

    pub(super) fn check_webgl_choice(&mut self, ty: TypeId, span: Span) {
        let what = match self.types[ty] {
            Type::Struct(_) => "`?:` between structs",
            Type::Array { .. } => "`?:` between arrays",
            Type::Void => "`?:` between calls of `void` functions",
            _ => return,
        };
        self.refuse_in_webgl(span, what, "write it with `if` and `else`");
    }

    pub(super) fn check_webgl_sequence(&mut self, all: &[ExprId]) {
        let is_refused = |&&part: &&ExprId| {
            self.ty(part) == Types::VOID || self.types.summary(self.ty(part)).has_array
        };
        if let Some(&part) = all
            .iter()
            .find(is_refused)
            .filter(|_| self.cx.profile.webgl2)
        {
            let what = format!("the `,` operator on {}", self.described(part));
            self.refuse_in_webgl(self.span(part), &what, "make it a statement of its own");
        }
    }

    /// `length` counts the operators in a row, up to this one.
    pub(super) fn check_webgl_chain(&mut self, length: usize, operator: Span) {
        if length == LONGEST_CHAIN {
            let advice = "work out parts of it in variables";
            self.refuse_in_webgl(operator, "an expression this long", advice);
        }
    }

    pub(super) fn check_webgl_size(&mut self, variable: &Variable) {
        let is_private = matches!(variable.storage, Storage::Local | Storage::Global);
        if is_private && self.types.scalars(variable.ty) >= LARGEST_VARIABLE {
            let advice = "a large table belongs in a texture";
            self.refuse_in_webgl(variable.span, "a variable of 64 KiB or more", advice);
        }
    }

    /// Whether a browser lets it start a global. In version 1, uniforms and other globals may.
    pub(super) fn suits_webgl_global(&self, value: ExprId) -> bool {
        let kind = &self.expressions[value].kind;
        let mut suits = self.cx.is_webgl()
            && match kind {
                ExprKind::Variable(_) if !self.is_webgl_1() => self.is_constant(value),
                ExprKind::Variable(id) => {
                    matches!(
                        self.variables[*id].storage,
                        Storage::Global | Storage::Uniform
                    )
                }
                ExprKind::Call(..) | ExprKind::Assign { .. } | ExprKind::Increment { .. } => false,
                ExprKind::Texture(_) => false,
                _ => true,
            };
        kind.for_each_operand(|operand| suits = suits && self.suits_webgl_global(operand));
        suits
    }

    /// Notes how deep a new struct is.
    pub(super) fn check_webgl_nesting(&mut self, ty: TypeId, span: Span) {
        let Type::Struct(id) = self.types[ty] else {
            return;
        };
        let inner = |field: &Field| self.struct_depths.get(&self.types.innermost(field.ty));
        let depths = self.types[id].fields.iter().filter_map(inner);
        let depth = depths.max().map_or(1, |deepest| deepest + 1);
        self.struct_depths.insert(ty, depth);
        if depth == DEEPEST_STRUCT + 1 {
            let advice = "move an inner struct's fields into the one that holds it";
            self.refuse_in_webgl(span, "structs nested more than 4 deep", advice);
        }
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
