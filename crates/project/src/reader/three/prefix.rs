//! A material's class and the fields that decide its prefix.

use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, JSXAttributeItem, JSXElementName};
use shadewright_engines::Prefix;

use super::evaluate::Evaluator;
use super::module::Module;
use super::sites::{Form, Site};
use super::value::{Value, find};

pub(super) fn of<'a>(
    evaluator: &mut Evaluator<'a>,
    module: &Module<'a>,
    site: &Site<'a>,
) -> Prefix {
    let is_raw = match (site.form, class(module, site)) {
        (Form::Drei, _) | (_, "ShaderMaterial" | "shaderMaterial") => Some(false),
        (_, "RawShaderMaterial" | "rawShaderMaterial") => Some(true),
        _ => None,
    };
    // A field that is not written here may come from elsewhere, or be set later.
    let text = module.semantic.source_text();
    let is_whole = is_raw.is_some() && site.form == Form::Fields && !has_spread(module, site);
    let absent = |name| (is_whole && !text.contains(&format!(".{name}"))).then_some(false);
    let is_glsl3 = match find(&site.fields, "glslVersion").map(|it| &it.value) {
        Some(Value::Deferred(own, value)) if own.own_name(value) == "GLSL3" => Some(true),
        Some(Value::Deferred(own, value)) if own.own_name(value) == "GLSL1" => Some(false),
        Some(value) => {
            let value = evaluator.force(value);
            evaluator.text(value).plain().map(|it| it == "300 es")
        }
        None => absent("glslVersion"),
    };
    let has_colours = match evaluator.field(&site.fields, "vertexColors") {
        Some(Value::Switch(on)) => Some(on),
        Some(_) => None,
        None => absent("vertexColors"),
    };
    Prefix {
        is_raw,
        is_glsl3,
        has_colours,
    }
}

/// The name of the class that the site's fields are given to, or of its tag.
fn class<'a>(module: &Module<'a>, site: &Site<'a>) -> &'a str {
    let nodes = module.semantic.nodes();
    let mut around = nodes.ancestor_kinds(site.node);
    let is_call =
        |it: &AstKind<'_>| matches!(it, AstKind::NewExpression(_) | AstKind::CallExpression(_));
    let is_given = |arguments: &[oxc_ast::ast::Argument<'_>]| {
        let first = arguments.first().and_then(|it| it.as_expression());
        matches!(first.map(Expression::get_inner_expression),
            Some(Expression::ObjectExpression(object)) if object.span == site.span)
    };
    match (nodes.kind(site.node), around.find(is_call)) {
        (AstKind::JSXOpeningElement(tag), _) => match &tag.name {
            JSXElementName::Identifier(name) => name.name.as_str(),
            _ => "",
        },
        (_, Some(AstKind::NewExpression(new))) if is_given(&new.arguments) => {
            module.own_name(&new.callee)
        }
        (_, Some(AstKind::CallExpression(call)))
            if call.callee.is_super() && is_given(&call.arguments) =>
        {
            let base = around.find_map(|it| it.as_class()?.super_class.as_ref());
            base.map_or("", |base| module.own_name(base))
        }
        _ => "",
    }
}

fn has_spread(module: &Module<'_>, site: &Site<'_>) -> bool {
    match module.semantic.nodes().kind(site.node) {
        AstKind::ObjectExpression(object) => object.properties.iter().any(|it| it.is_spread()),
        AstKind::JSXOpeningElement(tag) => {
            (tag.attributes.iter()).any(|it| matches!(it, JSXAttributeItem::SpreadAttribute(_)))
        }
        _ => true,
    }
}
