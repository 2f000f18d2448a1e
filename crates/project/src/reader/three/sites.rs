//! The places in a script where a material is written.

use std::collections::HashMap;
use std::rc::Rc;

use oxc_ast::AstKind;
use oxc_ast::ast::{
    AssignmentExpression, AssignmentOperator, CallExpression, JSXAttributeItem, JSXAttributeValue,
    JSXOpeningElement, ObjectPropertyKind,
};
use oxc_semantic::NodeId;
use oxc_span::{GetSpan, Span};

use super::evaluate::Evaluator;
use super::module::Module;
use super::value::{Field, Value};
use super::{FRAGMENT, VERTEX};

/// How a material is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// `{ fragmentShader }`, or react-three-fiber's `<shaderMaterial fragmentShader={...} />`.
    Fields,
    /// drei's `shaderMaterial(uniforms, vertex, fragment)`, whose uniforms have no `value` field.
    Drei,
    /// `material.fragmentShader = ...`, with the block's other assignments to that material.
    Assignments,
}

pub(super) struct Site<'a> {
    pub node: NodeId,
    pub span: Span,
    pub form: Form,
    pub fields: Vec<Field<'a>>,
}

pub(super) fn find<'a>(evaluator: &mut Evaluator<'a>, module: &Rc<Module<'a>>) -> Vec<Site<'a>> {
    let mut sites = Vec::new();
    let mut assigned = HashMap::new();
    for node in module.semantic.nodes().iter() {
        evaluator.restart();
        let site = |form, fields| Site {
            node: node.id(),
            span: node.kind().span(),
            form,
            fields,
        };
        match node.kind() {
            AstKind::ObjectExpression(object) if object.properties.iter().any(is_stage_key) => {
                sites.push(site(Form::Fields, evaluator.object(module, object)));
            }
            AstKind::JSXOpeningElement(tag) if tag.attributes.iter().any(is_stage_attribute) => {
                sites.push(site(Form::Fields, attributes(evaluator, module, tag)));
            }
            AstKind::CallExpression(call) if module.own_name(&call.callee) == "shaderMaterial" => {
                sites.extend(arguments(module, call).map(|fields| site(Form::Drei, fields)));
            }
            AstKind::AssignmentExpression(assignment) => {
                let Some((target, field)) = assignment_to_field(module, assignment) else {
                    continue;
                };
                let own = assigned.entry((node.scope_id(), target));
                let own = own.or_insert_with(|| site(Form::Assignments, Vec::new()));
                own.span = own.span.merge(assignment.span);
                own.fields.push(field);
            }
            _ => {}
        }
    }
    let sets_stage = |site: &Site<'_>| site.fields.iter().any(|it| is_stage(&it.name));
    sites.extend(assigned.into_values().filter(sets_stage));
    sites.sort_by_key(|site| site.span.start);
    sites
}

fn is_stage(name: &str) -> bool {
    [VERTEX, FRAGMENT].contains(&name)
}

fn is_stage_key(property: &ObjectPropertyKind<'_>) -> bool {
    matches!(property, ObjectPropertyKind::ObjectProperty(own)
        if own.key.static_name().is_some_and(|name| is_stage(&name)))
}

fn is_stage_attribute(item: &JSXAttributeItem<'_>) -> bool {
    (item.as_attribute()).is_some_and(|own| is_stage(&own.name.get_identifier().name))
}

fn attributes<'a>(
    evaluator: &mut Evaluator<'a>,
    module: &Rc<Module<'a>>,
    tag: &'a JSXOpeningElement<'a>,
) -> Vec<Field<'a>> {
    let mut fields = Vec::new();
    for item in &tag.attributes {
        let own = match item {
            JSXAttributeItem::Attribute(own) => own,
            JSXAttributeItem::SpreadAttribute(spread) => {
                fields.extend(evaluator.evaluate(module, &spread.argument).into_fields());
                continue;
            }
        };
        let value = match &own.value {
            Some(JSXAttributeValue::StringLiteral(it)) => {
                Value::Text(module.string(it.span, &it.value))
            }
            Some(JSXAttributeValue::ExpressionContainer(braces)) => {
                (braces.expression.as_expression()).map_or(Value::Unknown, |inner| {
                    Value::Deferred(module.clone(), inner)
                })
            }
            _ => Value::Unknown,
        };
        let name = &own.name.get_identifier().name;
        fields.push(module.field(name, own.span.start, value));
    }
    fields
}

fn arguments<'a>(module: &Rc<Module<'a>>, call: &'a CallExpression<'a>) -> Option<Vec<Field<'a>>> {
    let named = ["uniforms", VERTEX, FRAGMENT]
        .into_iter()
        .zip(call.arguments.get(..3)?);
    let fields = named.map(|(name, argument)| {
        let value = Value::Deferred(module.clone(), argument.as_expression()?);
        Some(module.field(name, argument.span().start, value))
    });
    fields.collect()
}

/// The text of `a.b` in `a.b.uniforms = c`, and that field.
fn assignment_to_field<'a>(
    module: &Rc<Module<'a>>,
    assignment: &'a AssignmentExpression<'a>,
) -> Option<(&'a str, Field<'a>)> {
    let member = assignment.left.as_member_expression()?;
    let is_wanted = |name: &&str| [VERTEX, FRAGMENT, "uniforms", "defines"].contains(name);
    let name = member.static_property_name().filter(is_wanted)?;
    let value = match assignment.operator {
        AssignmentOperator::Assign => Value::Deferred(module.clone(), &assignment.right),
        _ => Value::Unknown,
    };
    let target = (member.object().span()).source_text(module.semantic.source_text());
    Some((target, module.field(name, assignment.span.start, value)))
}

/// The variable, field, class or function that a node is nearest inside.
pub(super) fn name_around(module: &Module<'_>, node: NodeId) -> Option<String> {
    let name = |kind| match kind {
        AstKind::VariableDeclarator(it) => Some(it.id.get_identifier_name()?.to_string()),
        AstKind::ObjectProperty(it) => Some(it.key.static_name()?.into_owned()),
        AstKind::AssignmentExpression(it) => Some(it.left.get_identifier_name()?.to_owned()),
        AstKind::Class(it) => Some(it.id.as_ref()?.name.to_string()),
        AstKind::Function(it) => Some(it.id.as_ref()?.name.to_string()),
        _ => None,
    };
    module.semantic.nodes().ancestor_kinds(node).find_map(name)
}
