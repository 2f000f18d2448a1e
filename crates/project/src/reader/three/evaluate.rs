//! The values of the expressions that materials are written with. Nothing is run.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use oxc_allocator::Allocator;
use oxc_ast::ast::{
    Argument, ArrayExpressionElement, BinaryExpression, BinaryOperator, Expression,
    MemberExpression, ObjectExpression, ObjectPropertyKind, Statement, TemplateLiteral,
    UnaryOperator,
};
use oxc_span::GetSpan;
use shadewright_source::{Error, Files, SOURCE_BYTES, SourceFile};

use super::module::{Module, last_name};
use super::value::{Field, Value, find};
use crate::reader::text::Text;

/// How deep brackets and names may nest.
const DEEPEST: usize = 128;
/// What one material may cost, in bytes of text, with each name counted at every use.
const BUDGET: usize = 4 * SOURCE_BYTES;
const STEP: usize = 32;

pub(super) struct Evaluator<'a> {
    pub files: &'a dyn Files,
    pub allocator: &'a Allocator,
    pub modules: HashMap<PathBuf, Result<Rc<Module<'a>>, Error>>,
    /// Every file that an import led to.
    pub read: Vec<SourceFile>,
    /// Why an import could not be followed.
    pub cause: Option<Error>,
    /// The exports that are being followed, so that a circle of them ends.
    pub following: Vec<(PathBuf, String)>,
    budget: usize,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(files: &'a dyn Files, allocator: &'a Allocator) -> Self {
        let (modules, read) = (HashMap::new(), Vec::new());
        Self {
            files,
            allocator,
            modules,
            read,
            cause: None,
            following: Vec::new(),
            budget: BUDGET,
            depth: 0,
        }
    }

    /// Starts on another material.
    pub fn restart(&mut self) {
        (self.budget, self.cause) = (BUDGET, None);
    }

    pub fn is_exhausted(&self) -> bool {
        self.budget == 0
    }

    pub fn spend(&mut self, amount: usize) {
        self.budget = self.budget.saturating_sub(amount);
    }

    /// Takes one step down, unless that would pass a limit.
    pub fn descend(&mut self, step: impl FnOnce(&mut Self) -> Option<Value<'a>>) -> Value<'a> {
        self.spend(STEP);
        if self.depth == DEEPEST || self.is_exhausted() {
            return Value::Unknown;
        }
        self.depth += 1;
        let value = step(self);
        self.depth -= 1;
        value.unwrap_or(Value::Unknown)
    }

    pub fn evaluate(
        &mut self,
        module: &Rc<Module<'a>>,
        expression: &'a Expression<'a>,
    ) -> Value<'a> {
        self.descend(|this| this.expression(module, expression.get_inner_expression()))
    }

    pub fn force(&mut self, value: &Value<'a>) -> Value<'a> {
        match value {
            Value::Deferred(module, expression) => self.evaluate(module, expression),
            other => other.clone(),
        }
    }

    pub fn field(&mut self, fields: &[Field<'a>], name: &str) -> Option<Value<'a>> {
        Some(self.force(&find(fields, name)?.value))
    }

    pub fn text(&mut self, value: Value<'a>) -> Text {
        match value {
            Value::Text(text) => text,
            Value::Number(number) => Text::computed(number.to_string()),
            Value::Switch(on) => Text::computed(on.to_string()),
            Value::File(path) => self.file_text(&path),
            _ => Text::unknown(),
        }
    }

    fn expression(
        &mut self,
        module: &Rc<Module<'a>>,
        node: &'a Expression<'a>,
    ) -> Option<Value<'a>> {
        Some(match node {
            Expression::NumericLiteral(literal) => Value::Number(literal.value),
            Expression::BooleanLiteral(literal) => Value::Switch(literal.value),
            Expression::StringLiteral(literal) => {
                self.spend(literal.value.len());
                Value::Text(module.string(literal.span, &literal.value))
            }
            // A tag such as glsl`...` is only there for the editor.
            Expression::TaggedTemplateExpression(tagged) => self.template(module, &tagged.quasi),
            Expression::TemplateLiteral(template) => self.template(module, template),
            Expression::Identifier(identifier) => self.variable(module, identifier)?,
            Expression::ObjectExpression(object) => Value::Object(self.object(module, object)),
            Expression::ArrayExpression(array) => self.array(module, &array.elements),
            Expression::BinaryExpression(binary) => self.binary(module, binary),
            Expression::UnaryExpression(unary) => {
                match (unary.operator, self.evaluate(module, &unary.argument)) {
                    (UnaryOperator::UnaryNegation, Value::Number(it)) => Value::Number(0.0 - it),
                    (UnaryOperator::UnaryPlus, number @ Value::Number(_)) => number,
                    _ => return None,
                }
            }
            Expression::NewExpression(new) => self.call(module, &new.callee, &new.arguments)?,
            Expression::CallExpression(call) => self.call(module, &call.callee, &call.arguments)?,
            other => self.member(module, other.as_member_expression()?)?,
        })
    }

    fn template(
        &mut self,
        module: &Rc<Module<'a>>,
        template: &'a TemplateLiteral<'a>,
    ) -> Value<'a> {
        let (mut text, mut holes) = (Text::default(), template.expressions.iter());
        for run in &template.quasis {
            self.spend(run.value.raw.len());
            text = text.join(module.run_of_template(run));
            if let Some(hole) = holes.next() {
                let value = self.evaluate(module, hole);
                text = text.join(self.text(value));
            }
        }
        Value::Text(text)
    }

    pub fn object(
        &mut self,
        module: &Rc<Module<'a>>,
        object: &'a ObjectExpression<'a>,
    ) -> Vec<Field<'a>> {
        let mut fields = Vec::new();
        self.spend(object.properties.len());
        for property in &object.properties {
            match property {
                ObjectPropertyKind::SpreadProperty(spread) => {
                    fields.extend(self.evaluate(module, &spread.argument).into_fields());
                }
                ObjectPropertyKind::ObjectProperty(own) => {
                    let value = Value::Deferred(module.clone(), &own.value);
                    let field = |name: &str| module.field(name, own.span.start, value);
                    fields.extend(own.key.static_name().as_deref().map(field));
                }
            }
        }
        self.spend(fields.len() * STEP);
        fields
    }

    fn array(
        &mut self,
        module: &Rc<Module<'a>>,
        elements: &'a [ArrayExpressionElement<'a>],
    ) -> Value<'a> {
        let mut items = Vec::new();
        for element in elements {
            match (element, element.as_expression()) {
                (_, Some(item)) => items.push(self.evaluate(module, item)),
                (ArrayExpressionElement::SpreadElement(spread), _) => {
                    match self.evaluate(module, &spread.argument) {
                        Value::List(more) => items.extend(more),
                        _ => items.push(Value::Unknown),
                    }
                }
                _ => items.push(Value::Unknown),
            }
        }
        Value::List(items)
    }

    /// A shader may be a sum of thousands of lines, so the left side is walked without recursion.
    fn binary(
        &mut self,
        module: &Rc<Module<'a>>,
        mut first: &'a BinaryExpression<'a>,
    ) -> Value<'a> {
        let mut chain = vec![first];
        while let Expression::BinaryExpression(earlier) = &first.left {
            first = earlier;
            chain.push(first);
        }
        let is_text = |value: &Value<'_>| matches!(value, Value::Text(_) | Value::File(_));
        let mut value = self.evaluate(module, &first.left);
        for BinaryExpression {
            operator, right, ..
        } in chain.into_iter().rev()
        {
            value = match (value, self.evaluate(module, right)) {
                (Value::Number(a), Value::Number(b)) => Value::arithmetic(a, *operator, b),
                (a, b) if *operator == BinaryOperator::Addition && (is_text(&a) || is_text(&b)) => {
                    Value::Text(self.text(a).join(self.text(b)))
                }
                _ => Value::Unknown,
            };
        }
        value
    }

    fn member(
        &mut self,
        module: &Rc<Module<'a>>,
        member: &'a MemberExpression<'a>,
    ) -> Option<Value<'a>> {
        let name = match member {
            MemberExpression::ComputedMemberExpression(computed) => {
                let key = self.evaluate(module, &computed.expression);
                self.text(key).plain()?
            }
            _ => member.static_property_name()?.into(),
        };
        let object = self.evaluate(module, member.object());
        let (found, owner) = (self.part(object, &name), last_name(member.object()));
        let include = || Text::computed(format!("\n#include <{name}>\n"));
        match (found, owner, name.as_str()) {
            (Some(Value::Unknown) | None, "ShaderChunk", _) => Some(Value::Text(include())),
            (None, "Math", "PI") => Some(Value::Number(std::f64::consts::PI)),
            (found, ..) => found,
        }
    }

    pub fn part(&mut self, whole: Value<'a>, name: &str) -> Option<Value<'a>> {
        match whole {
            Value::Object(fields) => self.field(&fields, name),
            Value::List(items) => items.into_iter().nth(name.parse().ok()?),
            Value::Exports(path) => Some(self.export(&path, name)),
            file @ Value::File(_) if name == "default" => Some(file),
            _ => None,
        }
    }

    /// A constructor's result, or that of one of the few functions that materials are made with.
    fn call(
        &mut self,
        module: &Rc<Module<'a>>,
        callee: &'a Expression<'a>,
        arguments: &'a [Argument<'a>],
    ) -> Option<Value<'a>> {
        let arguments: Option<Vec<_>> = arguments.iter().map(Argument::as_expression).collect();
        let method = callee.get_inner_expression().as_member_expression();
        let receiver = method.map(MemberExpression::object);
        let mut value = |expression| self.evaluate(module, expression);
        Some(match (module.own_name(callee), &arguments?[..]) {
            ("join", &[glue]) => {
                let (Value::List(items), glue) = (value(receiver?), value(glue)) else {
                    return None;
                };
                let glue = Text::computed(self.text(glue).plain()?);
                let texts = items.into_iter().map(|item| self.text(item));
                Value::Text(texts.reduce(|all, next| all.join(glue.clone()).join(next))?)
            }
            ("trim", []) => value(receiver?),
            ("toFixed", &[digits]) => match (value(receiver?), value(digits)) {
                (Value::Number(number), Value::Number(digits @ 0.0..=100.0)) => {
                    Value::Text(Text::computed(format!("{number:.*}", digits as usize)))
                }
                _ => return None,
            },
            ("merge" | "mergeUniforms", &[list]) => {
                let Value::List(objects) = value(list) else {
                    return None;
                };
                Value::Object(objects.into_iter().flat_map(Value::into_fields).collect())
            }
            ("clone" | "cloneUniforms" | "freeze", &[object]) => value(object),
            (name @ ("Uniform" | "useRef"), &[inner]) => {
                let key = if name == "useRef" { "current" } else { "value" };
                Value::Object(vec![module.field(key, inner.span().start, value(inner))])
            }
            ("useMemo", [Expression::ArrowFunctionExpression(arrow), ..]) => {
                value(match &arrow.body.statements[..] {
                    [.., Statement::ReturnStatement(last)] => last.argument.as_ref()?,
                    _ => arrow.get_expression()?,
                })
            }
            ("require", [Expression::StringLiteral(name)]) => self.import(module, &name.value)?,
            ("Color", &[only]) => value(only)
                .colour()
                .unwrap_or(Value::List(vec![Value::Unknown])),
            // With no arguments, one only holds the place of what the game will set.
            ("Color" | "Vector2" | "Vector3" | "Vector4", all @ [_, ..]) => {
                Value::List(all.iter().map(|&each| value(each)).collect())
            }
            _ => return None,
        })
    }
}
