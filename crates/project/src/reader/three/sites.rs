//! The places in a script where a material is written.

use std::collections::HashMap;

use oxc_ast::AstKind;
use oxc_ast::ast::{
    Argument, AssignmentOperator, Expression, JSXAttributeItem, JSXAttributeValue, JSXElementName,
    JSXOpeningElement, ObjectExpression, ObjectPropertyKind,
};
use oxc_semantic::{AstNode, NodeId};
use oxc_span::{GetSpan, Span};

use super::material::{CUSTOM, PATCH};
use super::module::Module;
use super::{FRAGMENT, VERTEX};

const HOOK: &str = "onBeforeCompile";

/// How a material is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// `{ fragmentShader }`, or react-three-fiber's `<shaderMaterial fragmentShader={...} />`.
    Fields,
    /// drei's `shaderMaterial`, an `Effect`, or a variable of a `GPUComputationRenderer`.
    Call,
    /// `material.fragmentShader = ...`, with the block's other assignments to that material.
    Assignments,
    /// An `onBeforeCompile`.
    Patch,
    /// A material with a `baseMaterial`.
    Custom,
    /// A material of TSL's nodes.
    Nodes,
}

impl Form {
    /// Why only the running page can draw it.
    pub fn refusal(self) -> Option<&'static str> {
        match self {
            Self::Patch => Some(PATCH),
            Self::Custom => Some(CUSTOM),
            Self::Nodes => Some(
                "this material is written in TSL, from which the running page makes its shaders",
            ),
            _ => None,
        }
    }
}

pub(super) struct Site<'a> {
    pub node: NodeId,
    pub span: Span,
    pub form: Form,
    /// Where it gives an object a stage.
    pub writes: Vec<u32>,
    /// The expressions of its vertex and fragment stages, if those are all there is to them.
    pub stages: Option<[Option<&'a Expression<'a>>; 2]>,
}

impl<'a> Site<'a> {
    fn new(node: &AstNode<'a>, form: Form) -> Self {
        Self {
            node: node.id(),
            span: node.kind().span(),
            form,
            writes: Vec::new(),
            stages: Some([None; 2]),
        }
    }

    /// Takes in a field. One with no name is a spread, and one with no value is no expression.
    fn add(&mut self, name: Option<&str>, at: u32, value: Option<&'a Expression<'a>>) {
        let stage = [VERTEX, FRAGMENT].iter().position(|it| Some(*it) == name);
        self.writes.extend(stage.map(|_| at));
        match (&mut self.stages, stage, name) {
            (.., Some("baseMaterial")) => self.form = Form::Custom,
            (Some(stages), Some(stage), _) if value.is_some() => stages[stage] = value,
            (_, Some(_), _) | (.., None) => self.stages = None,
            _ => {}
        }
    }

    fn of_object(node: &AstNode<'a>, object: &'a ObjectExpression<'a>) -> Self {
        let mut site = Self::new(node, Form::Fields);
        for property in &object.properties {
            match property {
                ObjectPropertyKind::ObjectProperty(own) => {
                    site.add(
                        own.key.static_name().as_deref(),
                        own.span.start,
                        Some(&own.value),
                    );
                }
                ObjectPropertyKind::SpreadProperty(_) => site.add(None, 0, None),
            }
        }
        site
    }

    fn of_tag(node: &AstNode<'a>, tag: &'a JSXOpeningElement<'a>) -> Self {
        let mut site = Self::new(node, Form::Fields);
        for item in &tag.attributes {
            let JSXAttributeItem::Attribute(own) = item else {
                site.add(None, 0, None);
                continue;
            };
            let value = match &own.value {
                Some(JSXAttributeValue::ExpressionContainer(it)) => it.expression.as_expression(),
                _ => None,
            };
            site.add(Some(&own.name.get_identifier().name), own.span.start, value);
        }
        site
    }

    fn of_call(
        module: &Module<'a>,
        node: &AstNode<'a>,
        callee: &Expression<'a>,
        arguments: &'a [Argument<'a>],
    ) -> Option<Self> {
        let mut around = module.semantic.nodes().ancestor_kinds(node.id());
        let name = match callee.is_super() {
            true => module.own_name(around.find_map(|it| it.as_class())?.super_class.as_ref()?),
            false => module.own_name(callee),
        };
        let nth = |at: usize| arguments.get(at)?.as_expression();
        let stages = match (name, arguments.len()) {
            ("shaderMaterial", 3..) => Some([nth(1), nth(2)]),
            ("addVariable", 3) => Some([None, nth(1)]),
            ("createShaderMaterial", 1 | 2)
                if callee.is_member_expression()
                    && !matches!(
                        callee.as_member_expression()?.object(),
                        Expression::ThisExpression(_)
                    ) =>
            {
                Some([None, nth(0)])
            }
            ("Effect", 2) => Some([None, nth(1)]),
            ("Effect", 3) => match nth(2)? {
                Expression::ObjectExpression(own) => {
                    (Self::of_object(node, own).stages).map(|it| [it[0], nth(1)])
                }
                _ => None,
            },
            _ if name.ends_with("NodeMaterial")
                && (callee.is_super() || matches!(node.kind(), AstKind::NewExpression(_))) =>
            {
                return Some(Self::new(node, Form::Nodes));
            }
            _ => return None,
        };
        Some(Self {
            writes: vec![node.kind().span().start],
            stages,
            ..Self::new(node, Form::Call)
        })
    }
}

/// Whether it is where an `onBeforeCompile` is given.
fn is_hook(kind: AstKind<'_>) -> bool {
    match kind {
        AstKind::AssignmentExpression(it) => {
            it.left
                .as_member_expression()
                .and_then(|it| it.static_property_name())
                == Some(HOOK)
        }
        AstKind::ObjectProperty(it) => it.key.is_specific_static_name(HOOK),
        AstKind::MethodDefinition(it) => it.key.is_specific_static_name(HOOK),
        AstKind::JSXAttribute(it) => it.is_identifier(HOOK),
        _ => false,
    }
}

pub(super) fn find<'a>(module: &Module<'a>) -> Vec<Site<'a>> {
    let (nodes, mut sites) = (module.semantic.nodes(), Vec::new());
    let mut assigned = HashMap::new();
    // An outer node comes before those inside it.
    let mut patch = Span::default();
    for node in nodes.iter() {
        let site = match node.kind() {
            kind if kind.span().start < patch.end && patch.contains_inclusive(kind.span()) => None,
            kind if is_hook(kind) => {
                patch = kind.span();
                Some(Site::new(node, Form::Patch))
            }
            AstKind::ObjectExpression(object) => {
                let is_options =
                    |it: &Site<'_>| it.form == Form::Call && it.node == nodes.parent_id(node.id());
                Some(Site::of_object(node, object))
                    .filter(|it| !it.writes.is_empty() && !sites.last().is_some_and(is_options))
            }
            AstKind::JSXOpeningElement(tag) => match &tag.name {
                JSXElementName::Identifier(it) if it.name.ends_with("NodeMaterial") => {
                    Some(Site::new(node, Form::Nodes))
                }
                _ => Some(Site::of_tag(node, tag)).filter(|it| !it.writes.is_empty()),
            },
            AstKind::CallExpression(call) => {
                Site::of_call(module, node, &call.callee, &call.arguments)
            }
            AstKind::NewExpression(new) => Site::of_call(module, node, &new.callee, &new.arguments),
            AstKind::AssignmentExpression(assignment) => {
                let member = assignment.left.as_member_expression();
                let name = member.and_then(|it| it.static_property_name());
                if let (Some(member), Some(VERTEX | FRAGMENT)) = (member, name) {
                    let target = member
                        .object()
                        .span()
                        .source_text(module.semantic.source_text());
                    let own = assigned.entry((node.scope_id(), target));
                    let own = own.or_insert_with(|| Site::new(node, Form::Assignments));
                    let is_plain = assignment.operator == AssignmentOperator::Assign;
                    own.span = own.span.merge(assignment.span);
                    own.add(
                        name,
                        assignment.span.start,
                        is_plain.then_some(&assignment.right),
                    );
                }
                None
            }
            _ => None,
        };
        sites.extend(site);
    }
    sites.extend(assigned.into_values());
    sites.sort_by_key(|site| site.span.start);
    sites
}

/// What a script calls a site's material.
pub(super) fn name(module: &Module<'_>, site: &Site<'_>) -> Option<String> {
    match module.semantic.nodes().kind(site.node) {
        AstKind::CallExpression(call) if module.own_name(&call.callee) == "addVariable" => {
            match &call.arguments[0] {
                Argument::StringLiteral(name) => Some(name.value.to_string()),
                _ => name_around(module, site.node),
            }
        }
        _ => name_around(module, site.node),
    }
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
