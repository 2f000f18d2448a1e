//! Statements.

use shadewright_glsl::tree::{self, Case, ExprId, StmtId, StmtKind, Types, VariableId};
use shadewright_math::Primitive;
use shadewright_source::Span;

use super::usage::{self, Part};
use super::{Lowerer, Result, values};
use crate::watch::SiteKind;
use crate::watch::Subject;
use crate::{Label, Value};

/// A chain of `else if` or `?:` becomes nested branches only while they stay this shallow.
const NESTED_CHAIN_DEPTH: usize = 48;

impl Lowerer<'_> {
    /// Lowers a statement, and frees the variables declared inside it.
    pub(super) fn statement(&mut self, id: StmtId) -> Result {
        if !self.b.is_reachable() {
            return Ok(());
        }
        let statement = &self.shader[id];
        let (height, context) = (self.b.slots.height(), self.context);
        self.descend(statement.span, |this| match statement.kind {
            StmtKind::Expr(expression) if this.is_shown(id) => this.show(expression),
            _ => this.execute(&statement.kind),
        })?;
        if !matches!(statement.kind, StmtKind::Declare(_)) {
            self.b.slots.release(height);
            self.context = context;
        }
        Ok(())
    }

    fn execute(&mut self, kind: &StmtKind) -> Result {
        match kind {
            StmtKind::Block(statements) => statements.iter().try_for_each(|&id| self.statement(id)),
            StmtKind::Declare(variables) => variables
                .iter()
                .try_for_each(|&id| self.declare_initialised(id)),
            StmtKind::Expr(id) => self.expression(*id).map(drop),
            StmtKind::If(arms, otherwise) => {
                self.first_true(arms, *otherwise, &mut Self::statement)
            }
            StmtKind::Loop(repeat) => self.repeat(repeat),
            StmtKind::Switch(selector, cases) => self.switch(*selector, cases),
            StmtKind::Break => {
                self.step(SiteKind::Break, self.b.span, &[]);
                self.jump(self.jumps.on_break)
            }
            StmtKind::Continue => {
                self.step(SiteKind::Continue, self.b.span, &[]);
                self.jump(self.jumps.on_continue)
            }
            StmtKind::Return(value) => {
                let (label, result) = self
                    .jumps
                    .on_return
                    .expect("statements are inside functions");
                let (ty, terms) = match *value {
                    Some(value) => (self.shader[value].ty, self.expression(value)?),
                    None => (Types::VOID, Vec::new()),
                };
                self.store(result, &terms);
                self.step(SiteKind::Return(ty), self.b.span, &values(&terms));
                self.jump(Some(label))
            }
            StmtKind::Discard => {
                self.step_discard();
                self.discard();
                self.jump(self.jumps.on_discard)
            }
        }
    }

    fn jump(&mut self, target: Option<Label>) -> Result {
        if let Some(label) = target {
            self.b.leave(label);
        }
        Ok(())
    }

    pub(super) fn declare_initialised(&mut self, id: VariableId) -> Result {
        let values = self.initial_value(id)?;
        self.declare(id, &values)?;
        self.step_declaration(id, &values);
        Ok(())
    }

    fn initial_value(&mut self, id: VariableId) -> Result<Vec<Value>> {
        let variable = &self.shader[id];
        let mut values = match (&variable.value, variable.initialiser) {
            (Some(words), _) => {
                let scalars = self.scalars(variable.ty);
                self.constants(words, &scalars)
            }
            (None, Some(initialiser)) => values(&self.expression(initialiser)?),
            (None, None) => self.unwritten(variable.ty),
        };
        self.narrow_to(Subject::Variable(id), &mut values);
        Ok(values)
    }

    /// Lowers what is paired with the first true condition, or else `otherwise`.
    pub(super) fn first_true<T: Copy>(
        &mut self,
        arms: &[(ExprId, T)],
        otherwise: Option<T>,
        lower: &mut dyn FnMut(&mut Self, T) -> Result,
    ) -> Result {
        let [(condition, chosen), rest @ ..] = arms else {
            return otherwise.map_or(Ok(()), |last| lower(self, last));
        };
        if !rest.is_empty() && self.b.depth() + rest.len() > NESTED_CHAIN_DEPTH {
            return self.flat_chain(arms, otherwise, lower);
        }
        let condition = self.condition(*condition)?;
        match self.b.bits(condition) {
            Some(0) => self.first_true(rest, otherwise, lower),
            Some(_) => lower(self, *chosen),
            None => {
                let then = self.arm(|this| lower(this, *chosen))?;
                let otherwise = self.arm(|this| this.first_true(rest, otherwise, lower))?;
                self.b.end_if(condition, then, otherwise);
                Ok(())
            }
        }
    }

    fn condition(&mut self, id: ExprId) -> Result<Value> {
        let holds = self.scalar(id)?;
        self.step(SiteKind::Branch, self.shader[id].span, &[holds]);
        Ok(holds)
    }

    fn flat_chain<T: Copy>(
        &mut self,
        arms: &[(ExprId, T)],
        otherwise: Option<T>,
        lower: &mut dyn FnMut(&mut Self, T) -> Result,
    ) -> Result {
        self.scope(|this, end| {
            for &(condition, chosen) in arms {
                let condition = this.condition(condition)?;
                let then = |this: &mut Self| {
                    lower(this, chosen)?;
                    this.jump(Some(end))
                };
                this.branch(condition, then, |_| Ok(()))?;
            }
            otherwise.map_or(Ok(()), |last| lower(this, last))
        })
    }

    fn repeat(&mut self, repeat: &tree::Loop) -> Result {
        repeat.init.iter().try_for_each(|&id| self.statement(id))?;
        let span = repeat
            .condition
            .map_or(self.b.span, |id| self.shader[id].span);
        let jumps = self.jumps;
        let slots = self.carried_slots(repeat);
        self.step_loop(span);
        let open = self.b.begin_loop(slots);
        self.leave_if_discarded(open.label);
        self.jumps.on_break = Some(open.label);
        self.jumps.on_discard.get_or_insert(open.label);
        if !repeat.body_first {
            self.leave_unless(repeat.condition, open.label, span)?;
        }
        self.step_of_loop(None, SiteKind::Round, span);
        self.scope(|this, label| {
            this.jumps.on_continue = Some(label);
            this.statement(repeat.body)
        })?;
        if let Some(step) = repeat.step {
            self.expression(step)?;
        }
        if repeat.body_first {
            self.leave_unless(repeat.condition, open.label, span)?;
        }
        self.jumps = jumps;
        self.b.end_loop(open, span);
        Ok(())
    }

    fn carried_slots(&mut self, repeat: &tree::Loop) -> Vec<usize> {
        let written = self.loop_writes.entry(repeat.body).or_insert_with(|| {
            let head = repeat
                .condition
                .into_iter()
                .chain(repeat.step)
                .map(Part::Expression);
            usage::written_by(
                self.shader,
                head.chain([Part::Statement(repeat.body)]).collect(),
            )
        });
        let mut slots: Vec<_> = written
            .clone()
            .into_iter()
            .flat_map(|id| self.slots_of(id))
            .collect();
        slots.sort_unstable();
        slots
    }

    fn leave_unless(&mut self, condition: Option<ExprId>, label: Label, span: Span) -> Result {
        if let Some(condition) = condition {
            let holds = self.scalar(condition)?;
            let fails = self.b.unary(Primitive::Not, holds);
            self.step_of_loop(Some(fails), SiteKind::LoopEnd, span);
            self.b.leave_if(fails, label);
        }
        Ok(())
    }

    /// Each case runs if its label matches, or if the case before it ran and did not leave.
    fn switch(&mut self, selector: ExprId, cases: &[Case]) -> Result {
        let tree::Expr { ty, span, .. } = self.shader[selector];
        let selector = self.scalar(selector)?;
        self.step(SiteKind::Switch(ty), span, &[selector]);
        let matches: Vec<_> = cases
            .iter()
            .map(|case| {
                case.value
                    .map(|value| self.b.with_int(Primitive::IntEqual, selector, value))
            })
            .collect();
        let never = self.b.boolean(false);
        let any = matches
            .iter()
            .flatten()
            .fold(never, |any, &one| self.b.binary(Primitive::Or, any, one));
        let none = self.b.unary(Primitive::Not, any);
        self.scope(|this, end| {
            this.jumps.on_break = Some(end);
            this.declare_across(cases)?;
            let mut falls_in = never;
            for (case, matches) in cases.iter().zip(matches) {
                let runs = this
                    .b
                    .binary(Primitive::Or, falls_in, matches.unwrap_or(none));
                falls_in = runs;
                let then = |this: &mut Self| {
                    case.body
                        .iter()
                        .try_for_each(|&id| this.case_statement(id))?;
                    if !this.b.is_reachable() {
                        falls_in = never;
                    }
                    Ok(())
                };
                this.branch(runs, then, |_| Ok(()))?;
            }
            Ok(())
        })
    }

    /// A variable declared under one label is in scope under the later ones.
    fn declare_across(&mut self, cases: &[Case]) -> Result {
        for &statement in cases.iter().flat_map(|case| &case.body) {
            let StmtKind::Declare(variables) = &self.shader[statement].kind else {
                continue;
            };
            for &id in variables {
                if self.shader[id].value.is_some() {
                    self.declare_initialised(id)?;
                } else {
                    self.usage[id.index()].is_written = true;
                    let unwritten = self.unwritten(self.shader[id].ty);
                    self.declare(id, &unwritten)?;
                }
            }
        }
        Ok(())
    }

    fn case_statement(&mut self, statement: StmtId) -> Result {
        let StmtKind::Declare(variables) = &self.shader[statement].kind else {
            return self.statement(statement);
        };
        for &id in variables {
            let values = self.initial_value(id)?;
            self.write(&self.whole(id), &values);
            self.step_declaration(id, &values);
        }
        Ok(())
    }
}
