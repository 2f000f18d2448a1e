//! Arrays as GLSL ES 1.00 has them: with no constructors, and their length after their name.

use shadewright_glsl::tree::{
    BinaryOp, ExprId, ExprKind, StmtId, StmtKind, Storage, Type, VariableId,
};

use crate::pass::Pass;
use crate::text;
use crate::text::Text;
use crate::tree::{
    assignment, declared, has_effects, is_harmless, names, parts, reached, roots, variable,
    variables,
};

/// The elements of an array that is built or named.
pub(super) fn elements(pass: &Pass<'_>, value: ExprId) -> Option<Vec<Text>> {
    let Type::Array { length, .. } = pass.shader[pass.shader[value].ty] else {
        return None;
    };
    match &pass.shader[value].kind {
        ExprKind::Construct(list) => Some(list.iter().map(|&it| pass.source(it)).collect()),
        &ExprKind::Variable(from) => Some(elements_of(&pass.shader[from].name, length as usize)),
        _ => None,
    }
}

fn elements_of(name: &str, length: usize) -> Vec<Text> {
    (0..length)
        .map(|at| format!("{name}[{at}]").into())
        .collect()
}

pub(super) fn assignments(name: &str, elements: Vec<Text>) -> impl Iterator<Item = Text> {
    let all = elements.into_iter().enumerate();
    all.map(move |(at, element)| text![format!("{name}[{at}] = "), element, ";"])
}

/// Fills an array that a statement declares or assigns one element at a time.
pub fn array_statement(pass: &Pass<'_>, id: StmtId) -> Option<()> {
    let shader = &pass.shader;
    let (array, value, is_new) = match *declared(shader, id) {
        [only] => (only, shader[only].initialiser?, true),
        _ => assignment(shader, id).map(|(array, value)| (array, value, false))?,
    };
    let (name, mut elements) = (&shader[array].name, elements(pass, value)?);
    let mut lines = Vec::new();
    // The value may read the array that it replaces, or another that the new one hides.
    let mut read = reached(shader, &parts(shader, value)).into_iter();
    if names(shader, value).any(|it| it == name)
        || read.any(|it| variable(shader, it) == Some(array))
    {
        let (copy, length) = (pass.local_name(&format!("new_{name}"), id), elements.len());
        lines.push(text![pass.declaration(array, &copy), ";"]);
        lines.extend(assignments(&copy, elements));
        elements = elements_of(&copy, length);
    }
    lines.extend(is_new.then(|| text![pass.declaration(array, name), ";"]));
    lines.extend(assignments(name, elements));
    pass.replace_with_lines(id, lines);
    Some(())
}

/// Gives a name to the first array that is built in the middle of a statement, such as an argument.
pub fn name_constructor(pass: &Pass<'_>, id: StmtId) -> Option<()> {
    let shader = &pass.shader;
    let (roots, own) = (roots(shader, id), declared(shader, id));
    let is_whole = |part| {
        !own.is_empty() && roots.contains(&part)
            || assignment(shader, id).is_some_and(|it| it.1 == part)
    };
    let is_built = |&part: &ExprId| {
        matches!(shader[part].kind, ExprKind::Construct(_))
            && pass.is_array(shader[part].ty)
            && !is_whole(part)
    };
    let is_plain = !matches!(shader[id].kind, StmtKind::Loop(_));
    let all: Vec<_> = roots
        .iter()
        .filter(|_| is_plain)
        .flat_map(|&root| parts(shader, root))
        .collect();
    let built = all.iter().copied().find(is_built)?;
    // It is now evaluated first and always. What holds it is still evaluated after it.
    let is_around = |&part: &ExprId| part != built && parts(shader, part).contains(&built);
    let others: Vec<_> = all
        .iter()
        .copied()
        .filter(|part| !is_around(part))
        .collect();
    let is_optional = |part: &ExprId| match &shader[*part].kind {
        ExprKind::Binary(_, steps) => steps
            .iter()
            .any(|it| matches!(it.op, BinaryOp::And | BinaryOp::Or)),
        kind => matches!(kind, ExprKind::Select(..)),
    };
    let is_certain = roots.len() == 1 && !all.iter().filter(|it| is_around(it)).any(is_optional);
    let start = |id: ExprId| pass.bytes(shader[id].span).start;
    let is_first = others
        .iter()
        .all(|&it| start(it) >= start(built) || pass.is_constant(it));
    let can_move = pass.is_constant(built)
        || is_certain && is_first && shader[built].span.expansion == 0
        || !has_effects(shader, &others)
            && (is_certain || is_harmless(shader, &parts(shader, built)));
    (can_move && !variables(shader, built).any(|it| own.contains(&it))).then_some(())?;
    let name = pass.local_name("list", id);
    let (whole, inner) = (pass.place(shader[id].span), pass.place(shader[built].span));
    let (before, after) = (
        pass.text.slice(whole.start..inner.start),
        pass.text.slice(inner.end..whole.end),
    );
    let declaration = text![
        pass.declarator(shader[built].ty, &name),
        " = ",
        pass.source(built),
        ";"
    ];
    pass.replace_with_lines(id, vec![declaration, text![before, name, after]]);
    Some(())
}

/// Writes `.length()` as its number, unless finding the array does anything.
pub fn array_length(pass: &Pass<'_>, id: ExprId) -> Option<()> {
    let span = pass.shader[id].span;
    let (ExprKind::Literal(length), Some((array, _))) = (
        &pass.shader[id].kind,
        pass.sources.text(span).rsplit_once("length"),
    ) else {
        return None;
    };
    let acts = array.trim_start_matches('(').contains(['(', '='])
        || array.contains("++")
        || array.contains("--");
    (!acts).then(|| pass.replace(span, length.to_string()))
}

/// Writes `float[2] a` as `float a[2]`.
pub fn array_declarator(pass: &Pass<'_>, id: VariableId) -> Option<()> {
    let (variable, tokens) = (&pass.shader[id], pass.tokens);
    let name = tokens.index_at(pass.bytes(variable.span).start);
    let is_listed =
        !matches!(variable.storage, Storage::Parameter(_)) && tokens.text(name + 1) == ",";
    let is_bare = variable.initialiser.is_none() && pass.holds(variable.span) && !is_listed;
    (is_bare && tokens.before(name) == "]" && tokens[name - 1].directive.is_none()).then_some(())?;
    let open = (1..name).rfind(|&at| tokens.text(at) == "[")?;
    let declarator = text![
        " ",
        &variable.name,
        pass.text.slice(tokens.bytes(open..name))
    ];
    pass.overwrite(tokens[open - 1].end()..tokens[name].end(), declarator);
    Some(())
}
