//! Reading the functions that a page is not seen to call, until a material is made and put to use.

use oxc_ast::AstKind;
use oxc_span::GetSpan;

use super::FRAGMENT;
use super::library::{delta, size};
use super::sites::Site;
use super::value::{At, Code, Id, Value};
use super::walk::{Phase, Walker};

/// The starts of the names of functions that a page may call from its markup.
const STARTERS: [&str; 8] = [
    "init", "main", "setup", "start", "draw", "create", "build", "run",
];
/// How many of a script's functions are tried.
const MOST_ATTEMPTS: usize = 16;

/// How much is known of an object that has a site's stages.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// It only describes a material.
    Description,
    /// It is what drei makes a class of.
    Template,
    Material,
    /// It is on a mesh, or in a pass.
    Used,
}

pub(super) fn standing(walker: &Walker<'_>, id: Id) -> Standing {
    let object = &walker.objects[id];
    let has = |name| object.field(name).is_some();
    match () {
        _ if !object.is_material() && !object.class.ends_with("Material") => Standing::Description,
        _ if has("@is template") => Standing::Template,
        _ if object.is("Effect") || has("@is pass") || has("@computation") => Standing::Used,
        _ if walker.uses.iter().any(|it| it.0 == id) => Standing::Used,
        _ => Standing::Material,
    }
}

/// The objects that a site has given a stage, the best known first.
pub(super) fn objects(walker: &Walker<'_>, module: usize, site: &Site<'_>) -> Vec<Id> {
    let is_own = |at: &At| at.module == module && site.writes.contains(&at.offset);
    let all = || 0..walker.objects.len();
    let mut found = Vec::from_iter(all().filter(|it| walker.objects[*it].sites.iter().any(is_own)));
    if found
        .iter()
        .all(|it| standing(walker, *it) == Standing::Description)
    {
        // A pass of the page's own copies a description's fields one by one.
        let shares = |a: Id, b: Id| match (walker.own(a, FRAGMENT), walker.own(b, FRAGMENT)) {
            (Value::Text(a), Value::Text(b)) => std::rc::Rc::ptr_eq(&a, &b),
            _ => false,
        };
        let copies = all().filter(|it| {
            walker.objects[*it].is_material() && found.iter().any(|own| shares(*own, *it))
        });
        found.extend(Vec::from_iter(copies));
    }
    found.sort_by_cached_key(|it| std::cmp::Reverse(standing(walker, *it)));
    found
}

/// Calls a function, or makes one of a class, with arguments that are not known.
fn attempt(walker: &mut Walker<'_>, callee: Id, this: Value) -> Value {
    walker.restart();
    walker.at = walker.objects[callee].at;
    let (function, arguments) = (Value::Object(callee), vec![Value::Unknown; 8]);
    let has_methods = || {
        walker
            .own(callee, "prototype")
            .id()
            .is_some_and(|it| !walker.objects[it].fields.is_empty())
    };
    let result = match matches!(walker.objects[callee].code, Code::Class(..)) || has_methods() {
        true => walker.construct(&function, &arguments),
        false => walker.call(&function, this, &arguments),
    };
    resize(walker, &result);
    walker.settle(Phase::Start);
    result
}

/// Does what a composer does for a pass, an effect or a material.
fn resize(walker: &mut Walker<'_>, object: &Value) {
    let method = object.id().and_then(|it| walker.find(it, "setSize"));
    if let Some(method) = method.filter(|it| it.id().is_some()) {
        walker.call(&method, object.clone(), &[size(0), size(1)]);
    }
}

/// Has a site read, through the functions around it if the page has not come to it.
pub(super) fn site<'a>(walker: &mut Walker<'a>, module: usize, site: &Site<'a>) {
    let (script, mut scope) = walker.modules[module].clone();
    let nodes = script.semantic.nodes();
    let mut this = Value::Unknown;
    for kind in Vec::from_iter(nodes.ancestor_kinds(site.node))
        .into_iter()
        .rev()
    {
        if !matches!(
            kind,
            AstKind::Class(_) | AstKind::Function(_) | AstKind::ArrowFunctionExpression(_)
        ) {
            continue;
        }
        if !objects(walker, module, site).is_empty() {
            return;
        }
        walker.restart();
        let at = At {
            module,
            offset: kind.span().start,
        };
        let callee = walker.made_at(at).or_else(|| {
            let made = walker.within(scope, |walker| match kind {
                AstKind::Class(it) => walker.class(it),
                AstKind::Function(it) => walker.function(it, None),
                AstKind::ArrowFunctionExpression(it) => walker.arrow(it),
                _ => Value::Unknown,
            });
            made.id()
        });
        let (Some(callee), first) = (callee, walker.scopes.len()) else {
            break;
        };
        let result = attempt(walker, callee, this.clone());
        if matches!(kind, AstKind::Class(_)) {
            this = result;
        } else if walker
            .scopes
            .get(first)
            .is_some_and(|it| it.module == module)
        {
            scope = first;
        }
    }
    if objects(walker, module, site).is_empty() {
        // It is in a branch that is not taken.
        walker.restart();
        walker.within(scope, |walker| {
            match (nodes.kind(site.node), nodes.parent_kind(site.node)) {
                (AstKind::ObjectExpression(it), _) => walker.object_literal(it),
                (AstKind::CallExpression(it), _) => walker.call_expression(it),
                (AstKind::NewExpression(it), _) => walker.new_expression(it),
                (_, AstKind::JSXElement(it)) => walker.element(it),
                _ => Value::Unknown,
            }
        });
    }
}

/// Tries a script's components, classes and exported functions until something is so.
pub(super) fn exports(
    walker: &mut Walker<'_>,
    module: usize,
    is_done: impl Fn(&Walker<'_>) -> bool,
) {
    let (script, scope) = walker.modules[module].clone();
    let (semantic, scoping) = (&script.semantic, script.semantic.scoping());
    let symbols = scoping.symbol_ids().filter(|&symbol| {
        let (name, node) = (
            scoping.symbol_name(symbol),
            scoping.symbol_declaration(symbol),
        );
        let mut around = semantic.nodes().ancestor_kinds(node);
        scoping.symbol_scope_id(symbol) == scoping.root_scope_id()
            && !scoping.symbol_flags(symbol).is_import()
            && (name.starts_with(char::is_uppercase)
                || STARTERS.iter().any(|it| name.starts_with(it))
                || around.any(|it| matches!(it, AstKind::ExportNamedDeclaration(_))))
    });
    walker.restart();
    let mut all = walker.within(scope, |walker| {
        let mut all = Vec::from_iter(symbols.map(|it| walker.declared(it)));
        all.push(walker.own(walker.module_object(), "@default"));
        all
    });
    all.retain(|it| {
        walker
            .object(it)
            .is_some_and(|it| matches!(it.code, Code::Class(..) | Code::Function(_)))
    });
    // What uses the others is written after them.
    for callee in all.iter().rev().filter_map(Value::id).take(MOST_ATTEMPTS) {
        if !is_done(walker) && !walker.was_called(callee) {
            attempt(walker, callee, Value::Unknown);
        }
    }
}

/// Reads what happens to a material in each frame.
pub(super) fn frames(walker: &mut Walker<'_>, material: Id) {
    walker.restart();
    let this = Value::Object(material);
    resize(walker, &this);
    if walker.objects[material].is("Effect")
        && let Some(update) = walker.find(material, "update")
    {
        let update = walker.callable(Code::Bound(update, this));
        walker.later(
            Phase::Frame,
            &update,
            vec![Value::Unknown, Value::Unknown, delta()],
        );
    }
    walker.settle(Phase::Frame);
}
