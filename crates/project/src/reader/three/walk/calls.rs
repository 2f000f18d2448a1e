//! The scripts' own functions and classes.

use std::collections::HashMap;

use oxc_ast::ast::{
    self, Argument, ArrowFunctionExpression, CallExpression, Class, ClassElement,
    MethodDefinitionKind, NewExpression,
};
use oxc_span::Span;

use super::super::value::{Code, Function, Id, Value};
use super::statements::Flow;
use super::{Scope, Walker};

/// How often a function may be inside itself. A singleton's constructor is, once.
const MOST_REENTRIES: usize = 3;

impl<'a> Walker<'a> {
    /// A scope inside another. `own` is its `this` and its class, unless it keeps the other's.
    pub(super) fn inner_scope(&mut self, outer: usize, own: Option<(Value, Option<Id>)>) -> usize {
        self.spend(4);
        let Scope {
            module, this, home, ..
        } = &self.scopes[outer];
        let (this, home) = own.unwrap_or((this.clone(), *home));
        self.scopes.push(Scope {
            module: *module,
            parent: Some(outer),
            variables: HashMap::new(),
            this,
            home,
        });
        self.scopes.len() - 1
    }

    pub fn callable(&mut self, code: Code<'a>) -> Value {
        let id = self.make("");
        self.objects[id].code = code;
        Value::Object(id)
    }

    fn written_at(&mut self, span: Span, code: Code<'a>) -> Id {
        let id = self.make("");
        (self.objects[id].code, self.objects[id].at) = (code, self.here(span));
        self.made.insert(self.here(span), id);
        id
    }

    pub fn function(&mut self, node: &'a ast::Function<'a>, home: Option<Id>) -> Value {
        let Some(body) = &node.body else {
            return Value::Unknown;
        };
        let function = Function {
            parameters: &node.params,
            body,
            result: None,
            is_arrow: false,
            scope: self.scope,
            home,
        };
        Value::Object(self.written_at(node.span, Code::Function(function)))
    }

    pub fn arrow(&mut self, node: &'a ArrowFunctionExpression<'a>) -> Value {
        let function = Function {
            parameters: &node.params,
            body: &node.body,
            result: node.get_expression(),
            is_arrow: true,
            scope: self.scope,
            home: None,
        };
        Value::Object(self.written_at(node.span, Code::Function(function)))
    }

    pub fn class(&mut self, node: &'a Class<'a>) -> Value {
        let base = (node.super_class.as_ref()).map_or(Value::Undefined, |it| self.evaluate(it));
        let id = self.written_at(node.span, Code::Class(node, self.scope, base.clone()));
        let prototype = self.make("");
        if let Some(parent) = base.id() {
            self.objects[id].prototype = Some(parent);
            self.objects[prototype].prototype = self.get(&base, "prototype").id();
        }
        self.put(id, "prototype", Value::Object(prototype));
        (node.id.iter()).for_each(|it| self.declare(it.symbol_id(), Value::Object(id)));
        for element in &node.body.body {
            let ClassElement::MethodDefinition(method) = element else {
                continue;
            };
            let owner = if method.r#static { id } else { prototype };
            let (name, value) = (
                self.key(&method.key),
                self.function(&method.value, Some(id)),
            );
            let name = name.unwrap_or_default();
            match method.kind {
                MethodDefinitionKind::Constructor => self.put(id, "@constructor", value),
                MethodDefinitionKind::Method => self.put(owner, &name, value),
                kind => {
                    let is_setter = kind == MethodDefinitionKind::Set;
                    self.objects[owner]
                        .accessors
                        .push((name.into(), is_setter, value));
                }
            }
        }
        self.initialise_fields(id, id, true);
        Value::Object(id)
    }

    fn initialise_fields(&mut self, class: Id, this: Id, are_static: bool) {
        let Code::Class(node, scope, _) = self.objects[class].code else {
            return;
        };
        let scope = self.inner_scope(scope, Some((Value::Object(this), Some(class))));
        self.within(scope, |walker| {
            for element in &node.body.body {
                if let ClassElement::PropertyDefinition(field) = element
                    && let (true, Some(value)) = (field.r#static == are_static, &field.value)
                    && let Some(name) = walker.key(&field.key)
                {
                    walker.doubt = None;
                    let value = walker.evaluate(value);
                    walker.at = walker.here(field.span);
                    walker.put(this, &name, value);
                }
            }
        });
    }

    fn arguments(&mut self, all: &'a [Argument<'a>]) -> Vec<Value> {
        let mut values = Vec::new();
        for argument in all {
            if let Argument::SpreadElement(spread) = argument {
                let more = self.evaluate(&spread.argument);
                values.extend(self.spread_items(&more).unwrap_or(vec![Value::Unknown; 4]));
            }
            values.extend(argument.as_expression().map(|it| self.evaluate(it)));
        }
        values
    }

    pub fn call_expression(&mut self, node: &'a CallExpression<'a>) -> Value {
        let callee = node.callee.get_inner_expression();
        let (this, home) = (
            self.scopes[self.scope].this.clone(),
            self.scopes[self.scope].home,
        );
        let base = match home.map(|it| &self.objects[it].code) {
            Some(Code::Class(.., base)) => base.clone(),
            _ => Value::Unknown,
        };
        let member = callee.as_member_expression();
        let target = member.map(|it| self.target(it));
        let function = (member.is_none() && !callee.is_super()).then(|| self.evaluate(callee));
        let arguments = self.arguments(&node.arguments);
        self.at = self.here(node.span);
        match (function, target) {
            (Some(function), _) => self.call(&function, Value::Undefined, &arguments),
            (_, Some((object, Some(name)))) if member.is_some_and(|it| it.object().is_super()) => {
                let prototype = self.get(&base, "prototype").id();
                match prototype.and_then(|it| self.find(it, &name)) {
                    Some(method) => self.call(&method, object, &arguments),
                    None => self.library_method(&object, &name, &arguments),
                }
            }
            (_, Some((object, Some(name)))) => self.call_method(&object, &name, &arguments),
            (_, Some(_)) => Value::Unknown,
            (None, None) => {
                if let (Some(id), Some(class)) = (this.id(), home) {
                    self.initialise(&base, id, &arguments);
                    self.initialise_fields(class, id, false);
                }
                this
            }
        }
    }

    pub fn call_method(&mut self, object: &Value, name: &str, arguments: &[Value]) -> Value {
        if self.listen(name, arguments) {
            return object.clone();
        }
        let own = match object {
            Value::Object(id) => self.find(*id, name),
            Value::Exports(_) | Value::Library(_) => Some(self.get(object, name)),
            _ => None,
        };
        match own {
            Some(function) => self.call(&function, object.clone(), arguments),
            None => self.library_method(object, name, arguments),
        }
    }

    pub fn call(&mut self, callee: &Value, this: Value, arguments: &[Value]) -> Value {
        self.descend(
            |walker| match (callee, walker.object(callee).map(|it| it.code.clone())) {
                (&Value::Object(id), Some(Code::Function(function))) => {
                    walker.enter(id, function, this, arguments)
                }
                (_, Some(Code::Bound(function, this))) => walker.call(&function, this, arguments),
                (_, Some(Code::Resolve(promise))) => {
                    walker.put(
                        promise,
                        "@value",
                        arguments.first().cloned().unwrap_or_default(),
                    );
                    Value::Undefined
                }
                (Value::Library(name), _) => walker.library_call(name, &this, arguments),
                _ => Value::Unknown,
            },
        )
    }

    fn enter(&mut self, id: Id, function: Function<'a>, this: Value, arguments: &[Value]) -> Value {
        let start = self.objects[id].at;
        if self.calling.iter().filter(|it| **it == start).count() == MOST_REENTRIES {
            return Value::Unknown;
        }
        self.calling.push(start);
        self.called.insert(start);
        let own = (!function.is_arrow).then(|| (this.clone(), function.home));
        let (scope, doubt) = (self.inner_scope(function.scope, own), self.doubt);
        let result = self.within(scope, |walker| {
            let parameters = function.parameters;
            for (at, parameter) in parameters.items.iter().enumerate() {
                walker.bind(
                    &parameter.pattern,
                    arguments.get(at).cloned().unwrap_or(Value::Undefined),
                );
                // TypeScript's `constructor(private size)`.
                if (parameter.accessibility.is_some() || parameter.readonly)
                    && let Some(name) = parameter.pattern.get_binding_identifier()
                {
                    let value = walker.declared(name.symbol_id());
                    walker.set(&this, &name.name, value);
                }
            }
            if let Some(rest) = &parameters.rest {
                let more = arguments.get(parameters.items.len()..).unwrap_or_default();
                let more = walker.list(more.into());
                walker.bind(&rest.argument, more);
            }
            let flow = match function.result {
                Some(result) => Flow::Return(walker.evaluate(result)),
                None => walker.statements(&function.body.statements),
            };
            match flow {
                Flow::Return(value) => value,
                Flow::Perhaps(value) => {
                    walker.doubt = Some(start);
                    value
                }
                _ if walker.is_exhausted() => Value::Unknown,
                _ => Value::Undefined,
            }
        });
        self.calling.pop();
        self.doubt = doubt.or(self.doubt.filter(|_| result.id().is_none()));
        result
    }

    pub fn new_expression(&mut self, node: &'a NewExpression<'a>) -> Value {
        let (class, arguments) = (self.evaluate(&node.callee), self.arguments(&node.arguments));
        self.at = self.here(node.span);
        self.construct(&class, &arguments)
    }

    pub fn construct(&mut self, class: &Value, arguments: &[Value]) -> Value {
        if class.id().is_none() && class.constant().is_none() {
            return Value::Unknown;
        }
        let id = self.make("");
        if class.id().is_some() {
            self.objects[id].prototype = self.get(class, "prototype").id();
        }
        match self.initialise(class, id, arguments) {
            other @ (Value::Object(_) | Value::File(_)) => other,
            _ => Value::Object(id),
        }
    }

    /// Has a class's constructor set an object up. It may give another in that one's place.
    fn initialise(&mut self, class: &Value, this: Id, arguments: &[Value]) -> Value {
        self.descend(
            |walker| match (class, walker.object(class).map(|it| it.code.clone())) {
                (&Value::Object(id), Some(Code::Class(_, _, base))) => {
                    walker.called.insert(walker.objects[id].at);
                    let constructor = walker.own(id, "@constructor");
                    if constructor.is_nullish() && !base.is_nullish() {
                        walker.initialise(&base, this, arguments);
                    }
                    if constructor.is_nullish() || base.is_nullish() {
                        walker.initialise_fields(id, this, false);
                    }
                    walker.call(&constructor, Value::Object(this), arguments)
                }
                (_, Some(Code::Template(template))) => {
                    walker.instantiate(template, this, arguments)
                }
                (Value::Library(_), _) => {
                    walker.library_class(class.constant().unwrap_or_default(), this, arguments)
                }
                (Value::Object(_), _) => walker.call(class, Value::Object(this), arguments),
                _ => {
                    walker.objects[this].is_partial = true;
                    Value::Unknown
                }
            },
        )
    }
}
