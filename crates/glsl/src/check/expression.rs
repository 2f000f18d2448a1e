//! Making expressions, and the simplest of them.

use shadewright_math::{FALSE, TRUE};
use shadewright_source::{Code, Diagnostic, Span};

use super::name::Role;
use super::{Checker, Name};
use crate::Meaning;
use crate::lex::{Symbol, number};
use crate::profile::Since;
use crate::tree::{
    Builtin, Expr, ExprId, ExprKind, Precision, Scalar, Shape, Type, TypeId, Types, VariableId,
};
use crate::{Version, limits};

/// When a value is known. An operation is as late as its latest operand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Constness {
    Compiling,
    /// It also depends on the counters of WebGL 1 loops.
    Unrolling,
    Running,
}

#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub known: Constness,
    pub height: usize,
    pub parenthesised: bool,
}

impl Checker<'_, '_> {
    pub(super) fn ty(&self, id: ExprId) -> TypeId {
        self.expressions[id].ty
    }

    pub(super) fn span(&self, id: ExprId) -> Span {
        self.expressions[id].span
    }

    pub(super) fn shape(&self, id: ExprId) -> Option<Shape> {
        self.types.shape(self.ty(id))
    }

    pub(super) fn is_error(&self, id: ExprId) -> bool {
        self.ty(id) == Types::ERROR
    }

    pub(super) fn any_error(&self, ids: &[ExprId]) -> bool {
        ids.iter().any(|&id| self.is_error(id))
    }

    pub(super) fn is_constant(&self, id: ExprId) -> bool {
        self.facts[id.index()].known == Constness::Compiling
    }

    /// The type of an expression, quoted for a message.
    pub(super) fn described(&self, id: ExprId) -> String {
        format!("`{}`", self.type_name(self.ty(id)))
    }

    /// From the start of an expression to the end of `last`.
    pub(super) fn through(&self, first: ExprId, last: Span) -> Span {
        self.cx.sources.join(self.span(first), last)
    }

    pub(super) fn add(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        let mut facts = Facts {
            known: self.known_alone(&kind),
            height: 1,
            parenthesised: false,
        };
        let mut highest = None;
        kind.for_each_operand(|operand| {
            facts.known = facts.known.max(self.facts[operand.index()].known);
            facts.height = facts.height.max(self.facts[operand.index()].height + 1);
            highest = highest.max(self.expressions[operand].precision);
        });
        let precision = self
            .precision_of(&kind, highest)
            .filter(|_| self.takes_precision(ty));
        self.facts.push(facts);
        let id = self.expressions.add(Expr {
            kind,
            ty,
            precision,
            span,
        });
        self.limit_height(id);
        id
    }

    pub(super) fn limit_height(&mut self, id: ExprId) {
        if self.facts[id.index()].height > limits::EXPRESSION_DEPTH {
            let message = format!(
                "operators are nested more than {} deep",
                limits::EXPRESSION_DEPTH
            );
            self.cx.halt(Diagnostic::error(
                Code::NestingLimit,
                self.span(id),
                message,
            ));
            self.expressions[id] = Expr {
                kind: ExprKind::Literal(0),
                ty: Types::ERROR,
                ..self.expressions[id]
            };
        }
    }

    /// When an operation could be carried out if its operands were constants.
    fn known_alone(&self, kind: &ExprKind) -> Constness {
        match kind {
            ExprKind::Variable(id)
                if self.variables[*id].is_const && self.variables[*id].value.is_some() =>
            {
                Constness::Compiling
            }
            ExprKind::Variable(id) if self.is_loop_counter(*id) => Constness::Unrolling,
            ExprKind::Sequence(_)
                if self.cx.profile.strict && self.cx.version() != Version::Es(100) =>
            {
                Constness::Running
            }
            ExprKind::Builtin(Builtin::DFdx | Builtin::DFdy | Builtin::Fwidth, _)
                if self.cx.is_webgl() =>
            {
                Constness::Running
            }
            ExprKind::Variable(_)
            | ExprKind::Assign { .. }
            | ExprKind::Increment { .. }
            | ExprKind::Call(..)
            | ExprKind::Texture(_)
            | ExprKind::Builtin(Builtin::Modf, _) => Constness::Running,
            _ => Constness::Compiling,
        }
    }

    fn precision_of(&self, kind: &ExprKind, highest: Option<Precision>) -> Option<Precision> {
        use Builtin::*;
        let of = |id: ExprId| self.expressions[id].precision;
        match kind {
            ExprKind::Variable(id) => self.variables[*id].precision,
            ExprKind::Field(base, index) => match self.types[self.ty(*base)] {
                Type::Struct(id) => self.types[id].fields[*index].precision,
                _ => None,
            },
            ExprKind::Index(base, _) | ExprKind::Assign { target: base, .. } => of(*base),
            ExprKind::Sequence(all) => of(*all.last()?),
            ExprKind::Binary(_, steps) => steps.last()?.precision,
            ExprKind::Call(id, _) => self.functions[*id].precision,
            ExprKind::Texture(call) if call.coordinate.is_some() => of(call.sampler),
            ExprKind::Texture(_)
            | ExprKind::Builtin(
                FloatBitsToInt | FloatBitsToUint | IntBitsToFloat | UintBitsToFloat | PackSnorm2x16
                | PackUnorm2x16 | PackHalf2x16 | UnpackSnorm2x16 | UnpackUnorm2x16,
                _,
            ) => Some(Precision::High),
            _ => highest,
        }
    }

    /// Stands for an expression whose mistake has been reported.
    pub(super) fn invalid(&mut self, span: Span) -> ExprId {
        self.add(ExprKind::Literal(0), Types::ERROR, span)
    }

    pub(super) fn refuse(&mut self, error: Diagnostic, span: Span) -> ExprId {
        self.cx.report(error);
        self.invalid(span)
    }

    pub fn boolean(&mut self, value: bool, span: Span) -> ExprId {
        self.add(
            ExprKind::Literal(if value { TRUE } else { FALSE }),
            Types::BOOL,
            span,
        )
    }

    pub fn number(&mut self, symbol: Symbol, span: Span) -> ExprId {
        if let Some(value) = self.grammar_number(symbol, span) {
            return value;
        }
        let text = &self.cx.names[symbol];
        let number = match number::parse(text) {
            Ok(number) => number,
            Err(fault) => {
                return self.refuse(
                    Diagnostic::error(Code::BadNumber, span, format!("`{text}` {fault}")),
                    span,
                );
            }
        };
        if number.float_suffix > 0 && self.cx.profile.strict {
            let digits = &text[..text.len() - number.float_suffix];
            let plain = format!("{digits}{}", if number.lacks_point { ".0" } else { "" });
            let since = if number.lacks_point || number.float_suffix > 1 {
                Since::NEVER
            } else {
                Since::both(300, 120)
            };
            let what = format!("numbers written like `{text}`");
            if let Some(error) = self.cx.unavailable(Code::FloatSuffix, since, span, &what) {
                self.cx
                    .strict(error.fix(format!("write `{plain}`"), [(span, plain)]));
            }
        }
        if number.scalar == Scalar::Uint {
            self.cx.require(Since::MODERN, span, "unsigned numbers");
        }
        self.add(
            ExprKind::Literal(number.bits),
            Shape::vector(number.scalar, 1).id(),
            span,
        )
    }

    pub(super) fn find_variable(&mut self, name: Name) -> Option<VariableId> {
        let Some(binding) = self.bindings.get(name.symbol) else {
            return self.predeclared(name);
        };
        let text = self.text(name);
        let error = match binding.meaning {
            Meaning::Variable(id) => return Some(id),
            Meaning::Function(_) => Diagnostic::error(
                Code::NotAValue,
                name.span,
                format!("`{text}` is a function"),
            )
            .hint(format!("call it, as in `{text}(...)`")),
            Meaning::Struct(_) | Meaning::Block => Diagnostic::error(
                Code::NotAValue,
                name.span,
                format!("`{text}` names a type, not a variable"),
            ),
        };
        self.cx.report(error);
        self.excuse(name.symbol);
        None
    }

    pub fn variable(&mut self, name: Name, is_indexed: bool) -> ExprId {
        if let Some(value) = self.built_in_variable(name) {
            return value;
        }
        let Some(id) = self.find_variable(name) else {
            self.undeclared(name, Role::Variable);
            return self.invalid(name.span);
        };
        self.mention(name.span, crate::Referent::Variable(id));
        if !is_indexed && self.is_unsized(self.variables[id].ty) {
            return self.refuse(self.missing_size(name.span), name.span);
        }
        self.check_stage_variable(id, name);
        self.reference(id, name.span)
    }

    pub(super) fn reference(&mut self, id: VariableId, span: Span) -> ExprId {
        self.references().variables.push(id);
        self.add(ExprKind::Variable(id), self.variables[id].ty, span)
    }

    pub fn parenthesise(&mut self, inner: ExprId, span: Span) -> ExprId {
        self.expressions[inner].span = span;
        self.facts[inner.index()].parenthesised = true;
        inner
    }

    pub fn sequence(&mut self, all: Vec<ExprId>) -> ExprId {
        let last = all[all.len() - 1];
        let span = self.through(all[0], self.span(last));
        if self.any_error(&all) {
            return self.invalid(span);
        }
        self.check_webgl_sequence(&all);
        self.add(ExprKind::Sequence(all), self.ty(last), span)
    }
}
