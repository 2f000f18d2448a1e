//! What can be assigned to.

use shadewright_source::{Code, Diagnostic, Span};

use super::Checker;
use crate::tree::{ExprId, ExprKind, Storage, VariableId};

impl Checker<'_, '_> {
    /// The expression that a field, swizzle or index is part of.
    fn whole(&self, part: ExprId) -> Option<ExprId> {
        match self.expressions[part].kind {
            ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) | ExprKind::Index(base, _) => {
                Some(base)
            }
            _ => None,
        }
    }

    fn path(&self, place: ExprId) -> impl Iterator<Item = &ExprKind> {
        std::iter::successors(Some(place), |&part| self.whole(part))
            .map(|id| &self.expressions[id].kind)
    }

    /// The variable under any fields, swizzles and indices.
    pub(super) fn root(&self, place: ExprId) -> Option<VariableId> {
        match self.path(place).last()? {
            ExprKind::Variable(id) => Some(*id),
            _ => None,
        }
    }

    /// Whether a value can be stored there; reports it if not.
    pub(super) fn check_writable(&mut self, target: ExprId) -> bool {
        if self.is_error(target) {
            return false;
        }
        let span = self.span(target);
        let repeats = |components: &[u8]| {
            (1..components.len()).any(|i| components[..i].contains(&components[i]))
        };
        let fault = match self.root(target) {
            None => "only a variable, or a part of one, can be changed",
            _ if self.path(target).any(|kind| matches!(kind, ExprKind::Swizzle(_, swizzle) if repeats(swizzle.components()))) => {
                "a swizzle that names a component twice cannot be changed"
            }
            Some(id) => return self.check_variable_writable(id, span),
        };
        self.cx.error(Code::NotAssignable, span, fault);
        false
    }

    fn check_variable_writable(&mut self, id: VariableId, span: Span) -> bool {
        self.written.insert(id);
        if self.is_loop_counter(id) {
            self.cx.strict_error(
                Code::WebglLoop,
                span,
                "WebGL 1 does not let a loop's body change its counter",
            );
        }
        let variable = &self.variables[id];
        let what = match variable.storage {
            _ if variable.is_const => "a constant",
            Storage::Uniform => "a uniform",
            // Godot's `fragment()` hands values on to `light()` in varyings.
            Storage::Input
                if self.cx.profile.grammar.is_some() && !self.cx.is_engine_code(variable.span) =>
            {
                return true;
            }
            Storage::Input => "an input of this stage",
            _ => return true,
        };
        let error = Diagnostic::error(
            Code::NotAssignable,
            span,
            format!("`{}` is {what}, so it cannot be changed", variable.name),
        )
        .hint("copy it to a local variable, and change that");
        let has_own_copy = variable.storage == Storage::Input;
        if has_own_copy {
            self.cx.tolerate(error);
        } else {
            self.cx.report(error);
        }
        has_own_copy
    }
}
