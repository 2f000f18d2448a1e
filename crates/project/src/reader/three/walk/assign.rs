//! Variables, patterns and assignments.

use oxc_ast::AstKind;
use oxc_ast::ast::{
    AssignmentExpression, AssignmentOperator, BinaryOperator, BindingPattern, BindingPatternKind,
    Expression, IdentifierReference, MemberExpression, SimpleAssignmentTarget, UpdateExpression,
    UpdateOperator,
};
use oxc_semantic::SymbolId;
use oxc_span::GetSpan;
use shadewright_engines::{Operation, Term};

use super::super::library::OF_RENDERER;
use super::super::value::{Field, Value};
use super::{Phase, Walker};
use crate::Number;

/// What a page that counts its frames is taken to run at.
const FRAMES_A_SECOND: f64 = 60.0;

/// What is assigned to.
enum Target {
    Variable(SymbolId),
    Field(Value, String),
    Unknown,
}

/// With another term wherever it has one.
pub fn replaced(number: &Number, old: &Term, new: &Term) -> Number {
    match number {
        Number::Input(term) if term == old => Number::Input(new.clone()),
        Number::Result(operation, operands) => Number::Result(
            *operation,
            operands.iter().map(|it| replaced(it, old, new)).collect(),
        ),
        other => other.clone(),
    }
}

impl<'a> Walker<'a> {
    fn holder(&self, symbol: SymbolId) -> Option<usize> {
        let mut scopes = std::iter::successors(Some(self.scope), |it| self.scopes[*it].parent);
        scopes.find(|it| self.scopes[*it].variables.contains_key(&symbol))
    }

    pub fn variable(&mut self, name: &IdentifierReference<'_>) -> Value {
        match self.module().symbol(name) {
            Some(symbol) => self.declared(symbol),
            None => self.global(&name.name),
        }
    }

    pub fn declared(&mut self, symbol: SymbolId) -> Value {
        if self.holder(symbol).is_none() {
            self.descend(|this| this.declare_early(symbol));
        }
        let holder = self.holder(symbol);
        let field = holder.map(|it| self.scopes[it].variables[&symbol].clone());
        field.map_or(Value::Unknown, |it| self.take(it))
    }

    /// Reads a declaration that no statement has come to.
    fn declare_early(&mut self, symbol: SymbolId) {
        let module = self.module();
        let (scoping, node) = (
            module.semantic.scoping(),
            module.semantic.symbol_declaration(symbol),
        );
        let scope = match scoping.symbol_scope_id(symbol) == scoping.root_scope_id() {
            true => self.modules[self.scopes[self.scope].module].1,
            false => self.scope,
        };
        let branch = self.branch.take();
        let phase = std::mem::replace(&mut self.phase, Phase::Start);
        self.within(scope, |this| {
            this.declare(symbol, Value::Unknown);
            let value = match node.kind() {
                _ if this.is_skimming && scoping.symbol_is_mutated(symbol) => return,
                AstKind::VariableDeclarator(it) => {
                    let value = it
                        .init
                        .as_ref()
                        .map_or(Value::Undefined, |it| this.evaluate(it));
                    return this.bind(&it.id, value);
                }
                AstKind::Function(function) => this.function(function, None),
                AstKind::Class(class) => this.class(class),
                AstKind::TSEnumDeclaration(declaration) => this.enumeration(declaration),
                _ => this.imported(node),
            };
            this.declare(symbol, value);
        });
        (self.branch, self.phase) = (branch, phase);
    }

    pub(super) fn declare(&mut self, symbol: SymbolId, value: Value) {
        let field = Field {
            name: self.objects[self.window].class.clone(),
            value,
            at: self.at,
            doubt: self.doubt,
        };
        self.scopes[self.scope].variables.insert(symbol, field);
    }

    /// Gives the names of a pattern such as `{ a: [b = 1] }` their parts of a value.
    pub(super) fn bind(&mut self, pattern: &'a BindingPattern<'a>, value: Value) {
        self.descend(|this| match &pattern.kind {
            BindingPatternKind::BindingIdentifier(name) => this.declare(name.symbol_id(), value),
            BindingPatternKind::AssignmentPattern(it) => {
                // What the code would take is a better guess than none.
                let value = match value {
                    Value::Undefined | Value::Unknown => this.evaluate(&it.right),
                    given => given,
                };
                this.bind(&it.left, value);
            }
            BindingPatternKind::ObjectPattern(object) => {
                let mut taken = Vec::new();
                for property in &object.properties {
                    let name = this.key(&property.key).unwrap_or_default();
                    let part = this.get(&value, &name);
                    this.bind(&property.value, part);
                    taken.push(name);
                }
                if let Some(rest) = &object.rest {
                    let id = this.make("");
                    this.spread(id, &value);
                    (this.objects[id].fields)
                        .retain(|it| !taken.iter().any(|name| *it.name == *name));
                    this.bind(&rest.argument, Value::Object(id));
                }
            }
            BindingPatternKind::ArrayPattern(array) => {
                for (at, element) in array.elements.iter().enumerate() {
                    if let Some(element) = element {
                        let item = this.get(&value, &at.to_string());
                        this.bind(element, item);
                    }
                }
                (array.rest.iter()).for_each(|it| this.bind(&it.argument, Value::Unknown));
            }
        });
    }

    fn locate(&mut self, target: &'a SimpleAssignmentTarget<'a>) -> Target {
        let inner = target
            .get_expression()
            .map(Expression::get_inner_expression);
        let name = match (target, inner) {
            (SimpleAssignmentTarget::AssignmentTargetIdentifier(name), _)
            | (_, Some(Expression::Identifier(name))) => name,
            _ => {
                let member =
                    (target.as_member_expression()).or_else(|| inner?.as_member_expression());
                return member.map_or(Target::Unknown, |it| self.locate_member(it));
            }
        };
        match self.module().symbol(name) {
            Some(symbol) => Target::Variable(symbol),
            None => Target::Field(Value::Object(self.window), name.name.to_string()),
        }
    }

    fn locate_member(&mut self, member: &'a MemberExpression<'a>) -> Target {
        match self.target(member) {
            (Value::Unknown, Some(name)) if !OF_RENDERER.contains(&&*name) => {
                Target::Field(self.give_fields(member.object()), name)
            }
            (object, Some(name)) => Target::Field(object, name),
            (object, None) => {
                (object.id().into_iter()).for_each(|id| self.objects[id].is_partial = true);
                Target::Unknown
            }
        }
    }

    /// Makes something unknown an object, so that what is written to its fields is kept.
    fn give_fields(&mut self, owner: &'a Expression<'a>) -> Value {
        let owner = owner.get_inner_expression();
        let target = match (
            owner,
            owner.as_member_expression().map(|it| self.target(it)),
        ) {
            (Expression::Identifier(name), _) => self.module().symbol(name).map(Target::Variable),
            (_, Some((object, Some(name)))) => Some(Target::Field(object, name)),
            _ => None,
        };
        let object = self.make_with("Unknown", &[]);
        self.write(&target.unwrap_or(Target::Unknown), object.clone());
        object
    }

    fn read_target(&mut self, target: &Target) -> Value {
        match target {
            Target::Variable(symbol) => self.declared(*symbol),
            Target::Field(object, name) => self.get(object, name),
            Target::Unknown => Value::Unknown,
        }
    }

    /// Whether it keeps its value from one frame to the next.
    fn outlasts_frame(&self, target: &Target) -> bool {
        self.phase == Phase::Frame
            && match target {
                Target::Variable(symbol) => self
                    .holder(*symbol)
                    .is_some_and(|it| it < self.phase_mark.scopes),
                Target::Field(object, _) => {
                    object.id().is_some_and(|it| it < self.phase_mark.objects)
                }
                Target::Unknown => false,
            }
    }

    fn write(&mut self, target: &Target, value: Value) {
        match target {
            Target::Field(object, name) => self.set(object, name, value),
            &Target::Variable(symbol) => {
                self.declared_quietly(symbol);
                let Some(holder) = self.holder(symbol) else {
                    return;
                };
                let old = &self.scopes[holder].variables[&symbol];
                let new = Field {
                    name: old.name.clone(),
                    value,
                    at: self.at,
                    doubt: self.doubt,
                };
                let is_unsure = self.branch.is_some_and(|it| holder < it.scopes);
                let new = self.merged(old, new, is_unsure, holder < self.phase_mark.scopes);
                self.scopes[holder].variables.insert(symbol, new);
            }
            Target::Unknown => {}
        }
    }

    /// Makes sure that a variable is there, without taking on its doubt.
    fn declared_quietly(&mut self, symbol: SymbolId) {
        let (doubt, at) = (self.doubt, self.at);
        self.declared(symbol);
        (self.doubt, self.at) = (doubt, at);
    }

    pub(super) fn assignment(&mut self, node: &'a AssignmentExpression<'a>) -> Value {
        let target = node.left.as_simple_assignment_target();
        let target = target.map_or(Target::Unknown, |it| self.locate(it));
        let (mut operator, mut right) = (node.operator.to_binary_operator(), &node.right);
        let source = self.module().semantic.source_text();
        let spelled = node.left.span().source_text(source);
        if let (AssignmentOperator::Assign, Expression::BinaryExpression(sum)) =
            (node.operator, right)
            && sum.left.span().source_text(source) == spelled
        {
            (operator, right) = (Some(sum.operator), &sum.right);
        }
        let value = match (operator, node.operator.to_logical_operator()) {
            (Some(operator), _) => {
                let (old, mut step) = (self.read_target(&target), self.evaluate(right));
                if self.outlasts_frame(&target) && old.id().is_none() {
                    // `x += (goal - x) / 10` eases, and does not add up.
                    let eases = right.span().source_text(source).contains(spelled);
                    step = if eases {
                        Value::Unknown
                    } else {
                        over_all_frames(&step, operator)
                    };
                }
                self.operate(old, operator, &step)
            }
            (_, Some(operator)) => {
                let old = self.read_target(&target);
                self.logical(old, operator, right)
            }
            _ => self.evaluate(right),
        };
        self.at = self.here(node.span);
        self.write(&target, value.clone());
        value
    }

    pub(super) fn update(&mut self, node: &'a UpdateExpression<'a>) -> Value {
        let target = self.locate(&node.argument);
        let operator = match node.operator {
            UpdateOperator::Increment => BinaryOperator::Addition,
            UpdateOperator::Decrement => BinaryOperator::Subtraction,
        };
        let (old, mut step) = (self.read_target(&target), Value::from(1.0));
        if self.outlasts_frame(&target) {
            step = over_all_frames(&step, operator);
        }
        let new = self.operate(old.clone(), operator, &step);
        self.at = self.here(node.span);
        self.write(&target, new.clone());
        if node.prefix { new } else { old }
    }
}

/// What a step that is taken in every frame has added up to.
fn over_all_frames(step: &Value, operator: BinaryOperator) -> Value {
    if !matches!(
        operator,
        BinaryOperator::Addition | BinaryOperator::Subtraction
    ) {
        return Value::Unknown;
    }
    match step.known() {
        Some(step) => {
            let speed = Number::Known(step * FRAMES_A_SECOND);
            Number::of(Operation::Multiply, vec![speed, Number::Input(Term::Time)]).into()
        }
        // A step that the page measures is the whole time, since the frame before is the start.
        None => replaced(&step.number(), &Term::Delta, &Term::Time).into(),
    }
}
