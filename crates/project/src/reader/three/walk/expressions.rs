//! The values of expressions.

use oxc_ast::ast::{
    ArrayExpressionElement, BinaryExpression, BinaryOperator, ChainElement, Expression,
    LogicalOperator, MemberExpression, ObjectExpression, ObjectPropertyKind, PropertyKey,
    PropertyKind, RegExpFlags, TemplateLiteral, UnaryOperator,
};
use oxc_span::GetSpan;
use shadewright_engines::Operation;

use super::super::value::{Code, Value};
use super::Walker;
use crate::Number;
use crate::reader::text::Text;

impl<'a> Walker<'a> {
    pub fn evaluate(&mut self, expression: &'a Expression<'a>) -> Value {
        self.descend(|this| this.expression(expression.get_inner_expression()))
    }

    fn expression(&mut self, node: &'a Expression<'a>) -> Value {
        match node {
            Expression::NumericLiteral(literal) => literal.value.into(),
            Expression::BooleanLiteral(literal) => Value::Switch(literal.value),
            Expression::NullLiteral(_) => Value::Null,
            Expression::StringLiteral(literal) => {
                self.spend(literal.value.len() / 16);
                self.module().string(literal.span, &literal.value).into()
            }
            Expression::RegExpLiteral(literal) => {
                let is_global = Value::Switch(literal.regex.flags.contains(RegExpFlags::G));
                let source = literal.regex.pattern.text.as_str().into();
                self.make_with("RegExp", &[("source", source), ("global", is_global)])
            }
            // A tag such as glsl`...` is there for the editor or the bundler.
            Expression::TaggedTemplateExpression(tagged) => self.template(&tagged.quasi),
            Expression::TemplateLiteral(template) => self.template(template),
            Expression::Identifier(name) => self.variable(name),
            Expression::ThisExpression(_) => self.scopes[self.scope].this.clone(),
            Expression::MetaProperty(_) => Value::library("meta"),
            Expression::ObjectExpression(object) => self.object_literal(object),
            Expression::ArrayExpression(array) => self.array(&array.elements),
            Expression::FunctionExpression(function) => self.function(function, None),
            Expression::ArrowFunctionExpression(arrow) => self.arrow(arrow),
            Expression::ClassExpression(class) => self.class(class),
            Expression::BinaryExpression(binary) => self.binary(binary),
            Expression::UnaryExpression(unary) => self.unary(unary.operator, &unary.argument),
            Expression::LogicalExpression(it) => {
                let left = self.evaluate(&it.left);
                self.logical(left, it.operator, &it.right)
            }
            Expression::ConditionalExpression(it) => match self.evaluate(&it.test).truth() {
                Some(true) => self.evaluate(&it.consequent),
                Some(false) => self.evaluate(&it.alternate),
                None => {
                    let [yes, no] = [&it.consequent, &it.alternate]
                        .map(|side| self.perhaps(|this| this.evaluate(side)));
                    self.doubt = Some(self.here(it.span));
                    let is_empty =
                        no.is_unknown() || no.truth() == Some(false) && no.known().is_none();
                    if is_empty && !yes.is_unknown() && !matches!(no, Value::Text(_)) {
                        yes
                    } else {
                        no
                    }
                }
            },
            Expression::SequenceExpression(all) => {
                (all.expressions.iter()).fold(Value::Unknown, |_, each| self.evaluate(each))
            }
            Expression::AssignmentExpression(assignment) => self.assignment(assignment),
            Expression::UpdateExpression(update) => self.update(update),
            Expression::AwaitExpression(it) => {
                let promise = self.evaluate(&it.argument);
                self.awaited(promise)
            }
            Expression::ImportExpression(it) => match self.evaluate(&it.source).plain() {
                Some(name) => self.import_now(&name),
                None => Value::Unknown,
            },
            Expression::NewExpression(new) => self.new_expression(new),
            Expression::CallExpression(call) => self.call_expression(call),
            Expression::ChainExpression(chain) => match &chain.expression {
                ChainElement::CallExpression(call) => self.call_expression(call),
                ChainElement::TSNonNullExpression(it) => self.evaluate(&it.expression),
                other => {
                    (other.as_member_expression()).map_or(Value::Unknown, |it| self.member(it))
                }
            },
            Expression::JSXElement(element) => self.element(element),
            Expression::JSXFragment(fragment) => self.children(&fragment.children),
            other => (other.as_member_expression()).map_or(Value::Unknown, |it| self.member(it)),
        }
    }

    fn template(&mut self, template: &'a TemplateLiteral<'a>) -> Value {
        let (mut text, mut holes) = (Text::default(), template.expressions.iter());
        for run in &template.quasis {
            self.spend(run.value.raw.len() / 16);
            text = text.join(self.module().run_of_template(run));
            if let Some(hole) = holes.next() {
                let value = self.evaluate(hole);
                text = text.join(self.text(&value));
            }
        }
        text.into()
    }

    pub(super) fn key(&mut self, key: &'a PropertyKey<'a>) -> Option<String> {
        let spelled = key.name().map(String::from);
        spelled.or_else(|| self.evaluate(key.as_expression()?).plain())
    }

    pub fn object_literal(&mut self, object: &'a ObjectExpression<'a>) -> Value {
        self.at = self.here(object.span);
        let (id, outer) = (self.make(""), self.doubt);
        for property in &object.properties {
            self.doubt = None;
            let own = match property {
                ObjectPropertyKind::ObjectProperty(own) => own,
                ObjectPropertyKind::SpreadProperty(spread) => {
                    let from = self.evaluate(&spread.argument);
                    self.spread(id, &from);
                    continue;
                }
            };
            let (name, value) = (self.key(&own.key), self.evaluate(&own.value));
            self.at = self.here(own.span);
            match (name, own.kind) {
                (None, _) => self.objects[id].is_partial = true,
                (Some(name), PropertyKind::Init) => self.put(id, &name, value),
                (Some(name), kind) => {
                    (self.objects[id].accessors).push((
                        name.into(),
                        kind == PropertyKind::Set,
                        value,
                    ));
                }
            }
        }
        self.doubt = outer;
        Value::Object(id)
    }

    fn array(&mut self, elements: &'a [ArrayExpressionElement<'a>]) -> Value {
        let (mut items, mut is_partial) = (Vec::new(), false);
        for element in elements {
            match (element, element.as_expression()) {
                (_, Some(item)) => items.push(self.evaluate(item)),
                (ArrayExpressionElement::SpreadElement(spread), _) => {
                    let more = self.evaluate(&spread.argument);
                    match self.spread_items(&more) {
                        Some(more) => items.extend(more),
                        None => is_partial = true,
                    }
                }
                _ => items.push(Value::Undefined),
            }
        }
        let list = self.list(items);
        self.objects
            .last_mut()
            .expect("it was just made")
            .is_partial = is_partial;
        list
    }

    /// What `...value` stands for.
    pub fn spread_items(&mut self, value: &Value) -> Option<Vec<Value>> {
        let items = self.items(value).or_else(|| self.components(value))?;
        self.spend(items.len());
        Some(items)
    }

    fn unary(&mut self, operator: UnaryOperator, operand: &'a Expression<'a>) -> Value {
        if let (UnaryOperator::Delete, Some(member)) = (operator, operand.as_member_expression())
            && let (Value::Object(id), Some(name)) = self.target(member)
            && !self.is_unsure_of(id)
        {
            self.objects[id].fields.retain(|it| *it.name != name);
            return Value::Switch(true);
        }
        let value = self.evaluate(operand);
        match operator {
            UnaryOperator::UnaryPlus => value.number().into(),
            UnaryOperator::UnaryNegation => Number::of(
                Operation::Subtract,
                vec![Number::Known(0.0), value.number()],
            )
            .into(),
            UnaryOperator::BitwiseNot => {
                (value.known()).map_or(Value::Unknown, |it| f64::from(!(it as i64 as i32)).into())
            }
            UnaryOperator::LogicalNot => {
                (value.truth()).map_or(Value::Unknown, |it| Value::Switch(!it))
            }
            UnaryOperator::Void => Value::Undefined,
            UnaryOperator::Delete => Value::Unknown,
            UnaryOperator::Typeof => match value {
                Value::Unknown | Value::Library(_) => Value::Unknown,
                Value::Undefined => "undefined".into(),
                Value::Switch(_) => "boolean".into(),
                Value::Number(_) => "number".into(),
                Value::Text(_) | Value::File(_) => "string".into(),
                _ if self.is_function(&value) => "function".into(),
                _ => "object".into(),
            },
        }
    }

    pub(super) fn logical(
        &mut self,
        left: Value,
        operator: LogicalOperator,
        right: &'a Expression<'a>,
    ) -> Value {
        let is_enough = match (operator, &left) {
            (LogicalOperator::And, _) => left.truth().map(|it| !it),
            // A constant of a library's, or a size, is there.
            (_, Value::Library(_) | Value::Number(Number::Input(_) | Number::Result(..))) => {
                Some(true)
            }
            (LogicalOperator::Or, _) => left.truth(),
            (LogicalOperator::Coalesce, _) => (!left.is_unknown()).then(|| !left.is_nullish()),
        };
        match is_enough {
            Some(true) => left,
            Some(false) => self.evaluate(right),
            None => match (self.perhaps(|this| this.evaluate(right)), operator) {
                (Value::Switch(on), _) if on == (operator == LogicalOperator::And) => {
                    Value::Unknown
                }
                // What follows is a default.
                (value, _) => value,
            },
        }
    }

    /// A shader may be a sum of thousands of lines, so the left side is walked without recursion.
    fn binary(&mut self, mut first: &'a BinaryExpression<'a>) -> Value {
        let mut chain = vec![first];
        while let Expression::BinaryExpression(earlier) = &first.left {
            first = earlier;
            chain.push(first);
        }
        let mut value = self.evaluate(&first.left);
        for link in chain.into_iter().rev() {
            let right = self.evaluate(&link.right);
            value = self.operate(value, link.operator, &right);
        }
        value
    }

    pub(super) fn operate(
        &mut self,
        left: Value,
        operator: BinaryOperator,
        right: &Value,
    ) -> Value {
        use BinaryOperator as B;
        let is_text = |value: &Value| matches!(value, Value::Text(_) | Value::File(_));
        let answer = |answer: Option<bool>| answer.map_or(Value::Unknown, Value::Switch);
        let operation = match operator {
            B::Addition if is_text(&left) || is_text(right) => {
                let left = match left {
                    Value::Text(text) => std::rc::Rc::try_unwrap(text)
                        .unwrap_or_else(|it| self.text(&Value::Text(it))),
                    other => self.text(&other),
                };
                return left.join(self.text(right)).into();
            }
            B::Addition => Operation::Add,
            B::Subtraction => Operation::Subtract,
            B::Multiplication => Operation::Multiply,
            B::Division => Operation::Divide,
            B::Exponential => Operation::Pow,
            B::Remainder if left.known().is_none() => Operation::Mod,
            B::Equality | B::StrictEquality => return answer(equal(&left, right, operator)),
            B::Inequality | B::StrictInequality => {
                return answer(equal(&left, right, operator).map(|it| !it));
            }
            B::Instanceof => return answer(self.is_instance(&left, right)),
            B::In => {
                let (Some(name), Some(id)) = (left.plain(), right.id()) else {
                    return Value::Unknown;
                };
                let is_whole = self.objects[id].is("") && !self.objects[id].is_partial;
                let has = self.find(id, &name).is_some();
                return answer((has || is_whole).then_some(has));
            }
            _ => {
                let (Some(a), Some(b)) = (left.known(), right.known()) else {
                    return Value::Unknown;
                };
                let (whole, other) = (a as i64 as i32, b as i64 as i32);
                let bits = match operator {
                    B::LessThan => return Value::Switch(a < b),
                    B::LessEqualThan => return Value::Switch(a <= b),
                    B::GreaterThan => return Value::Switch(a > b),
                    B::GreaterEqualThan => return Value::Switch(a >= b),
                    B::Remainder => return (a - b * (a / b).trunc()).into(),
                    B::ShiftRightZeroFill => {
                        return f64::from((whole as u32).wrapping_shr(other as u32)).into();
                    }
                    B::ShiftLeft => whole.wrapping_shl(other as u32),
                    B::ShiftRight => whole.wrapping_shr(other as u32),
                    B::BitwiseAnd => whole & other,
                    B::BitwiseOR => whole | other,
                    _ => whole ^ other,
                };
                return f64::from(bits).into();
            }
        };
        Number::of(operation, vec![left.number(), right.number()]).into()
    }

    fn is_instance(&mut self, value: &Value, class: &Value) -> Option<bool> {
        let Some(id) = value.id() else {
            return (!matches!(value, Value::Unknown | Value::Library(_))).then_some(false);
        };
        if let Some(name) = class.constant() {
            let object = &self.objects[id];
            let is_it = object.is(name) || name == "Mesh" && object.is("Model");
            return (is_it || object.is("") || !object.axes().is_empty()).then_some(is_it);
        }
        let is_script =
            |it: &&super::Object<'_>| matches!(it.code, Code::Class(..) | Code::Function(_));
        let prototype = self
            .object(class)
            .filter(is_script)?
            .field("prototype")?
            .value
            .id()?;
        Some(self.prototypes(id).any(|it| it == prototype))
    }

    /// The object and the name in `object.name`.
    pub(super) fn target(&mut self, member: &'a MemberExpression<'a>) -> (Value, Option<String>) {
        let object = match member.object() {
            Expression::Super(_) => self.scopes[self.scope].this.clone(),
            other => self.evaluate(other),
        };
        let name = match member {
            MemberExpression::StaticMemberExpression(it) => Some(it.property.name.to_string()),
            MemberExpression::PrivateFieldExpression(it) => Some(it.field.name.to_string()),
            MemberExpression::ComputedMemberExpression(it) => self.evaluate(&it.expression).plain(),
        };
        (object, name)
    }

    fn member(&mut self, member: &'a MemberExpression<'a>) -> Value {
        match self.target(member) {
            (object, _) if object.is_nullish() && member.optional() => Value::Undefined,
            (object, Some(name)) => {
                self.at = self.here(member.span());
                self.get(&object, &name)
            }
            _ => Value::Unknown,
        }
    }
}

pub fn equal(left: &Value, right: &Value, operator: BinaryOperator) -> Option<bool> {
    let is_loose = matches!(
        operator,
        BinaryOperator::Equality | BinaryOperator::Inequality
    );
    Some(match (left, right) {
        (Value::Unknown, _) | (_, Value::Unknown) => return None,
        (Value::Library(_), Value::Library(_)) => (left.constant() == right.constant())
            .then_some(true)
            .or_else(|| {
                // Two constants differ, but two of the page's properties may not.
                let is_constant = |it: &Value| {
                    it.constant()
                        .is_some_and(|it| it.starts_with(char::is_uppercase))
                };
                (is_constant(left) && is_constant(right)).then_some(false)
            })?,
        (Value::Library(_), other) | (other, Value::Library(_)) => {
            return other.is_nullish().then_some(false);
        }
        (Value::Undefined, Value::Undefined) | (Value::Null, Value::Null) => true,
        _ if left.is_nullish() || right.is_nullish() => {
            is_loose && left.is_nullish() && right.is_nullish()
        }
        (Value::Object(a), Value::Object(b)) => a == b,
        _ if is_loose || std::mem::discriminant(left) == std::mem::discriminant(right) => {
            left.plain()? == right.plain()?
        }
        _ => false,
    })
}
