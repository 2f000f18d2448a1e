//! Statements.

use crate::check::Checker;
use crate::grammar::Construct;
use crate::tree::{Case, ExprId, ExprKind, Loop, StmtId, StmtKind, Types};

impl Checker<'_, '_> {
    pub(super) fn check_statement(&mut self, id: StmtId) {
        let span = self.statements[id].span;
        match self.statements[id].kind {
            StmtKind::Expr(value) => self.check_start(value),
            StmtKind::Discard => {
                self.require(Construct::DiscardStatement, span);
                self.keep_from_vertex("`discard`", span);
            }
            StmtKind::Loop(ref it) => self.check_loop(&it.clone()),
            StmtKind::Switch(_, ref cases) if cases.is_empty() => {
                self.require(Construct::EmptySwitch, span);
            }
            StmtKind::Switch(_, ref cases) => {
                let cases = cases.clone();
                for (index, case) in cases.iter().enumerate() {
                    self.check_case(case, index + 1 == cases.len());
                }
            }
            _ => {}
        }
    }

    /// Where a declaration could stand, Godot takes a type's name for the start of one.
    fn check_start(&mut self, value: ExprId) {
        let mut first = value;
        while !self.facts[first.index()].parenthesised {
            first = match &self.expressions[first].kind {
                ExprKind::Construct(_) => {
                    return self.require(Construct::ConstructorStatement, self.span(first));
                }
                ExprKind::Binary(left, _)
                | ExprKind::Convert(left)
                | ExprKind::Swizzle(left, _)
                | ExprKind::Field(left, _)
                | ExprKind::Index(left, _) => *left,
                ExprKind::Select(arms, _) => arms[0].0,
                _ => return,
            };
        }
    }

    fn check_loop(&mut self, it: &Loop) {
        let is_for = !it.init.is_empty();
        for (whole, is_condition) in [(it.condition, true), (it.step, false)] {
            let Some(whole) = whole else { continue };
            let parts = match &self.expressions[whole].kind {
                ExprKind::Sequence(parts) => parts.clone(),
                _ => vec![whole],
            };
            let are_tests = parts.iter().all(|&part| self.ty(part) == Types::BOOL);
            if parts.len() > 1 && is_condition && !(is_for && are_tests) {
                self.require(Construct::CommaOperator, self.span(whole));
            } else if is_for {
                parts.into_iter().for_each(|part| self.check_start(part));
            }
        }
    }

    fn is_jump(&self, id: StmtId) -> bool {
        let kind = &self.statements[id].kind;
        matches!(kind, StmtKind::Break | StmtKind::Return(_))
    }

    /// In a `case`, Godot ends the innermost block at a `break` or a `return`, and leaves that
    /// block's `}` to end the next. A case that nothing ends takes the `}` of its `switch`.
    fn check_case(&mut self, case: &Case, is_last: bool) {
        let mut ends = Vec::new();
        for (index, &statement) in case.body.iter().enumerate() {
            let is_final = index + 1 == case.body.len();
            if self.is_jump(statement) {
                ends.push((statement, is_final));
            }
            self.find_ends(statement, is_final, false, &mut ends);
        }
        match ends.iter().find(|end| !end.1).or(ends.get(1)) {
            Some(&(early, _)) => {
                self.require(Construct::JumpInCaseBlock, self.statements[early].span);
            }
            None if ends.is_empty() && (is_last || case.value.is_none()) => {
                self.require(Construct::CaseWithoutBreak, case.span);
            }
            None => {}
        }
    }

    /// Finds the jumps that stand in braces, each with whether only `}`s need follow it.
    fn find_ends(
        &mut self,
        id: StmtId,
        is_final: bool,
        is_in_loop: bool,
        ends: &mut Vec<(StmtId, bool)>,
    ) {
        match self.statements[id].kind.clone() {
            StmtKind::Continue if !is_in_loop => {
                self.require(Construct::ContinueInSwitch, self.statements[id].span);
            }
            StmtKind::Block(inner) => {
                for statement in inner {
                    if self.is_jump(statement) {
                        ends.push((statement, is_final));
                    }
                    self.find_ends(statement, is_final, is_in_loop, ends);
                }
            }
            StmtKind::If(arms, otherwise) => {
                let all = Vec::from_iter(arms.iter().map(|arm| arm.1).chain(otherwise));
                for (index, &arm) in all.iter().enumerate() {
                    self.find_ends(arm, is_final && index + 1 == all.len(), is_in_loop, ends);
                }
            }
            StmtKind::Loop(it) => self.find_ends(it.body, is_final && !it.body_first, true, ends),
            _ => {}
        }
    }
}
