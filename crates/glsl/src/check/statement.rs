//! Statements.

use rustc_hash::FxHashMap;
use shadewright_source::{Code, Diagnostic, Span};

use super::Checker;
use crate::Stage;
use crate::lex::Keyword;
use crate::tree::{Case, ExprId, Stmt, StmtId, StmtKind, Types, VariableId};

/// A statement that `break` can leave.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Breakable {
    /// With its counter, where WebGL 1's rules apply.
    Loop(Option<VariableId>),
    Switch,
}

impl Checker<'_, '_> {
    pub fn statement(&mut self, kind: StmtKind, span: Span) -> StmtId {
        self.statements.add(Stmt { kind, span })
    }

    pub fn enter(&mut self, breakable: Breakable) {
        self.breakables.push(breakable);
    }

    pub fn leave(&mut self) {
        self.breakables.pop();
    }

    pub fn condition(&mut self, value: ExprId) -> ExprId {
        if self.ty(value) == Types::BOOL || self.is_error(value) {
            return value;
        }
        let message = format!(
            "a condition must be `bool`, but this is {}",
            self.described(value)
        );
        let error = match self.expressions[value].kind {
            crate::tree::ExprKind::Assign { op: None, .. } => {
                Diagnostic::error(Code::TypeMismatch, self.span(value), message)
                    .hint("`=` assigns; to compare, write `==`")
            }
            _ => self.mismatch(value, Types::BOOL, message),
        };
        self.refuse(error, self.span(value))
    }

    /// `break`, `continue` or `discard`.
    pub fn jump(&mut self, keyword: Keyword, span: Span) -> StmtKind {
        let in_loop = self
            .breakables
            .iter()
            .any(|outer| *outer != Breakable::Switch);
        let (kind, is_allowed, code, fault) = match keyword {
            Keyword::Break => (
                StmtKind::Break,
                !self.breakables.is_empty(),
                Code::MisplacedJump,
                "`break` must be inside a loop or a `switch`",
            ),
            Keyword::Continue => (
                StmtKind::Continue,
                in_loop,
                Code::MisplacedJump,
                "`continue` must be inside a loop",
            ),
            _ => (
                StmtKind::Discard,
                self.cx.stage == Stage::Fragment,
                Code::WrongStage,
                "`discard` only works in the fragment stage",
            ),
        };
        if !is_allowed {
            self.cx.error(code, span, fault);
        }
        kind
    }

    pub fn case_value(&mut self, selector: ExprId, label: ExprId) -> u32 {
        let value = self.required_integer(label, "a `case` label");
        if value.is_some()
            && self.ty(label) != self.ty(selector)
            && [Types::INT, Types::UINT].contains(&self.ty(selector))
        {
            let message = format!(
                "the `switch` is on {}, but this is {}",
                self.described(selector),
                self.described(label)
            );
            self.cx
                .strict_error(Code::TypeMismatch, self.span(label), message);
        }
        // A mistaken label gets a value that is unlikely to clash with another.
        value.map_or(u32::MAX / 2 - label.index() as u32, |value| value as u32)
    }

    pub fn switch(&mut self, selector: ExprId, cases: Vec<Case>) -> StmtKind {
        if ![Types::INT, Types::UINT, Types::ERROR].contains(&self.ty(selector)) {
            let message = format!(
                "a `switch` needs `int`, but this is {}",
                self.described(selector)
            );
            self.cx.report(self.mismatch(selector, Types::INT, message));
        }
        let mut seen = FxHashMap::default();
        for case in &cases {
            if let Some(first) = seen.insert(case.value, case.span) {
                let error = Diagnostic::error(
                    Code::DuplicateCase,
                    case.span,
                    "this label is already in the `switch`",
                );
                self.cx.report(error.hint_at(first, "first used here"));
            }
        }
        if let Some(last) = cases.last().filter(|last| last.body.is_empty()) {
            self.cx.strict(
                Diagnostic::error(
                    Code::EmptyCase,
                    last.span,
                    "the last label needs a statement",
                )
                .hint("add `break;`"),
            );
        }
        StmtKind::Switch(selector, cases)
    }
}
