//! Statements, branches and loops.

use oxc_ast::ast::{
    BinaryOperator, Declaration, ExportDefaultDeclarationKind, Expression, ForStatement,
    ForStatementInit, ForStatementLeft, IfStatement, Statement, SwitchStatement, TSEnumDeclaration,
    VariableDeclaration,
};
use oxc_span::GetSpan;

use super::super::value::Value;
use super::Walker;
use super::expressions::equal;

/// A loop of more turns is no table that happens to be written short.
pub const MOST_TURNS: usize = 128;
/// How many turns of a longer loop are read, if it picks its numbers at random.
const MOST_SAMPLES: usize = 2048;

/// How a statement ends.
#[derive(Default)]
pub(in super::super) enum Flow {
    #[default]
    Next,
    Continue,
    Break,
    Return(Value),
    /// It may have returned that, or gone on.
    Perhaps(Value),
}

impl<'a> Walker<'a> {
    pub fn statements(&mut self, all: &'a [Statement<'a>]) -> Flow {
        let mut early = None;
        for statement in all {
            match (self.statement(statement), &early) {
                (Flow::Next, _) => {}
                (Flow::Perhaps(value), _) => early = Some(value),
                (Flow::Return(Value::Unknown), Some(_)) => break,
                (flow, _) => return flow,
            }
        }
        early.map_or(Flow::Next, Flow::Perhaps)
    }

    fn statement(&mut self, node: &'a Statement<'a>) -> Flow {
        (self.doubt, self.at) = (None, self.here(node.span()));
        self.descend(|this| this.flow_of(node))
    }

    fn flow_of(&mut self, node: &'a Statement<'a>) -> Flow {
        match node {
            Statement::ExpressionStatement(it) => drop(self.evaluate(&it.expression)),
            Statement::BlockStatement(block) => return self.statements(&block.body),
            Statement::LabeledStatement(it) => return self.statement(&it.body),
            Statement::TryStatement(it) => return self.statements(&it.block.body),
            Statement::IfStatement(it) => return self.branch(it),
            Statement::SwitchStatement(it) => return self.switch(it),
            Statement::ForStatement(it) => return self.count(it),
            Statement::ForOfStatement(it) => {
                let all = self.evaluate(&it.right);
                let items = self.iterated(&all);
                return self.each(&it.left, items, &it.body);
            }
            Statement::ForInStatement(it) => {
                let all = self.evaluate(&it.right);
                let keys = self
                    .entries(&all)
                    .map(|all| all.into_iter().map(|it| it.0).collect());
                return self.each(&it.left, keys, &it.body);
            }
            Statement::WhileStatement(it) => {
                return self.repeat(Some(&it.test), None, &it.body, MOST_TURNS);
            }
            Statement::DoWhileStatement(it) => return self.once(&it.body),
            Statement::BreakStatement(_) => return Flow::Break,
            Statement::ContinueStatement(_) => return Flow::Continue,
            Statement::ReturnStatement(it) => {
                let value = it.argument.as_ref().map(|it| self.evaluate(it));
                return Flow::Return(value.unwrap_or(Value::Undefined));
            }
            Statement::ImportDeclaration(it) => {
                let is_bare = it.specifiers.as_ref().is_none_or(|it| it.is_empty());
                self.import_if_wanted(&it.source.value, is_bare);
            }

            Statement::ExportNamedDeclaration(it) => {
                it.declaration.iter().for_each(|it| self.declaration(it));
            }
            Statement::ExportDefaultDeclaration(it) => drop(self.default_export(&it.declaration)),
            other => other
                .as_declaration()
                .into_iter()
                .for_each(|it| self.declaration(it)),
        }
        Flow::Next
    }

    fn declaration(&mut self, node: &'a Declaration<'a>) {
        let name = match node {
            Declaration::VariableDeclaration(it) => return self.variables(it),
            Declaration::FunctionDeclaration(it) => &it.id,
            Declaration::ClassDeclaration(it) => &it.id,
            _ => return,
        };
        name.iter()
            .for_each(|it| drop(self.declared(it.symbol_id())));
    }

    fn variables(&mut self, node: &'a VariableDeclaration<'a>) {
        let scope = &self.scopes[self.scope];
        let is_outermost = scope.parent.is_none();
        for declarator in &node.declarations {
            let name = declarator
                .id
                .get_binding_identifier()
                .map(|it| it.symbol_id());
            let module = self.module();
            let scoping = module.semantic.scoping();
            let is_there = |it| self.scopes[self.scope].variables.contains_key(&it);
            // A function above may have asked for it already.
            let is_read = |it| {
                is_outermost
                    && !node.kind.is_var()
                    && scoping.symbol_scope_id(it) == scoping.root_scope_id()
            };
            if name.is_some_and(|it| {
                is_there(it) && (is_read(it) || node.kind.is_var() && declarator.init.is_none())
            }) {
                continue;
            }
            if let Some(name) = name.filter(|it| !is_there(*it)) {
                // As in `var app = app || {}`.
                self.declare(
                    name,
                    if node.kind.is_var() {
                        Value::Undefined
                    } else {
                        Value::Unknown
                    },
                );
            }
            self.doubt = None;
            let value = (declarator.init.as_ref()).map_or(Value::Undefined, |it| self.evaluate(it));
            self.bind(&declarator.id, value);
        }
    }

    pub(super) fn default_export(&mut self, node: &'a ExportDefaultDeclarationKind<'a>) -> Value {
        use ExportDefaultDeclarationKind as Kind;
        let holder = self.module_object();
        if let Some(field) = self.objects[holder].field("@default") {
            return field.value.clone();
        }
        self.put(holder, "@default", Value::Unknown);
        let value = match node {
            Kind::FunctionDeclaration(it) => match &it.id {
                Some(name) => self.declared(name.symbol_id()),
                None => self.function(it, None),
            },
            Kind::ClassDeclaration(it) => match &it.id {
                Some(name) => self.declared(name.symbol_id()),
                None => self.class(it),
            },
            other => other
                .as_expression()
                .map_or(Value::Unknown, |it| self.evaluate(it)),
        };
        self.put(holder, "@default", value.clone());
        value
    }

    pub(super) fn enumeration(&mut self, node: &'a TSEnumDeclaration<'a>) -> Value {
        let (id, mut value) = (self.make(""), Value::from(-1.0));
        for member in &node.body.members {
            value = match &member.initializer {
                Some(own) => self.evaluate(own),
                None => self.operate(value, BinaryOperator::Addition, &1.0.into()),
            };
            self.put(id, &member.id.static_name(), value.clone());
        }
        Value::Object(id)
    }

    /// Reads a statement that may never run.
    fn once(&mut self, node: &'a Statement<'a>) -> Flow {
        match self.perhaps(|this| this.statement(node)) {
            Flow::Return(value) | Flow::Perhaps(value) if !value.is_nullish() => {
                Flow::Perhaps(value)
            }
            _ => Flow::Next,
        }
    }

    fn branch(&mut self, node: &'a IfStatement<'a>) -> Flow {
        let truth = self.evaluate(&node.test).truth();
        let (yes, no) = (Some(&node.consequent), node.alternate.as_ref());
        let (taken, other) = if truth == Some(false) {
            (no, yes)
        } else {
            (yes, no)
        };
        if truth.is_none() {
            let flows = [taken, other].map(|it| it.map_or(Flow::Next, |it| self.once(it)));
            let returned = flows.into_iter().rfind(|it| !matches!(it, Flow::Next));
            return returned.unwrap_or_default();
        }
        let is_doubted = self.doubt.is_some();
        let flow = taken.map_or(Flow::Next, |it| self.statement(it));
        if !is_doubted {
            return flow;
        }
        // Such as `if (!isLoaded) return`, where loading was not followed.
        let doubt = self.doubt;
        other.into_iter().for_each(|it| drop(self.once(it)));
        self.doubt = doubt;
        match flow {
            Flow::Return(Value::Undefined) => Flow::Next,
            flow => flow,
        }
    }

    fn switch(&mut self, node: &'a SwitchStatement<'a>) -> Flow {
        let (value, mut first) = (self.evaluate(&node.discriminant), None);
        for (at, case) in node.cases.iter().enumerate() {
            let Some(test) = &case.test else {
                first = Some(at);
                continue;
            };
            match equal(&value, &self.evaluate(test), BinaryOperator::StrictEquality) {
                Some(true) => {
                    first = Some(at);
                    break;
                }
                Some(false) => {}
                None => drop(self.perhaps(|this| this.statements(&case.consequent))),
            }
        }
        for case in &node.cases[first.unwrap_or(node.cases.len())..] {
            match self.statements(&case.consequent) {
                Flow::Next | Flow::Perhaps(_) => {}
                Flow::Break => break,
                flow => return flow,
            }
        }
        Flow::Next
    }

    fn count(&mut self, node: &'a ForStatement<'a>) -> Flow {
        let mut counters = Vec::new();
        match &node.init {
            Some(ForStatementInit::VariableDeclaration(it)) => {
                self.variables(it);
                counters.extend(it.declarations.first().map(|it| &it.id));
            }
            Some(other) => other
                .as_expression()
                .into_iter()
                .for_each(|it| drop(self.evaluate(it))),
            None => {}
        }
        let turns = match &node.test {
            Some(Expression::BinaryExpression(test)) => {
                let [from, to] = [&test.left, &test.right].map(|it| self.evaluate(it).known());
                (from.zip(to)).map(|(from, to)| (to - from).abs())
            }
            _ => None,
        };
        let (test, update) = (node.test.as_ref(), node.update.as_ref());
        let spelled = node
            .body
            .span()
            .source_text(self.module().semantic.source_text());
        match turns {
            Some(turns) if turns <= MOST_TURNS as f64 => {
                return self.repeat(test, update, &node.body, MOST_TURNS);
            }
            // The first turns of a loop that scatters things stand in for all of them.
            Some(_) if spelled.contains("rand") => {
                return self.repeat(test, update, &node.body, MOST_SAMPLES);
            }
            _ => {}
        }
        counters
            .into_iter()
            .for_each(|it| self.bind(it, Value::Unknown));
        self.once(&node.body)
    }

    fn repeat(
        &mut self,
        test: Option<&'a Expression<'a>>,
        update: Option<&'a Expression<'a>>,
        body: &'a Statement<'a>,
        most: usize,
    ) -> Flow {
        // Half of the steps are kept for what follows.
        let kept = self.steps / 2;
        for _ in 0..=most {
            self.doubt = None;
            match test.and_then(|it| self.evaluate(it).truth()) {
                Some(true) if self.doubt.is_none() && self.steps > kept => {}
                Some(false) => return Flow::Next,
                _ => break,
            }
            match self.statement(body) {
                Flow::Break => return Flow::Next,
                flow @ Flow::Return(_) => return flow,
                _ => {}
            }
            // A counter counts, whether or not the loop is sure to be come to.
            let (branch, phase) = (
                self.branch.take(),
                std::mem::replace(&mut self.phase, super::Phase::Start),
            );
            self.doubt = None;
            update.into_iter().for_each(|it| drop(self.evaluate(it)));
            (self.branch, self.phase) = (branch, phase);
        }
        self.once(body)
    }

    fn each(
        &mut self,
        left: &'a ForStatementLeft<'a>,
        items: Option<Vec<Value>>,
        body: &'a Statement<'a>,
    ) -> Flow {
        let bind = |this: &mut Self, item| {
            if let ForStatementLeft::VariableDeclaration(it) = left
                && let Some(first) = it.declarations.first()
            {
                this.bind(&first.id, item);
            }
        };
        let Some(items) = items.filter(|it| it.len() <= MOST_TURNS) else {
            bind(self, Value::Unknown);
            return self.once(body);
        };
        let outer = self.scope;
        for item in items {
            // Each turn has its own variable, for the functions that it makes.
            let scope = self.inner_scope(outer, None);
            let flow = self.within(scope, |this| {
                bind(this, item);
                this.statement(body)
            });
            match flow {
                Flow::Break => break,
                Flow::Return(_) => return flow,
                _ => {}
            }
        }
        Flow::Next
    }
}
