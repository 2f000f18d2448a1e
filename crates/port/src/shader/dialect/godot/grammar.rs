//! Rewriting what GLSL allows and Godot's language does not.

use std::collections::HashSet;

use shadewright_glsl::tree::{ExprId, ExprKind, Scalar, Shape, StmtId, StmtKind, VariableId};
use shadewright_glsl::{Shader, is_builtin_function};
use shadewright_rewrite::lower::convert;
use shadewright_rewrite::tree::{children, is_return, tails};
use shadewright_rewrite::{Draft, Edit, Item, Parsed, Pass, Result, Text, text};

use super::version::is_3;
use crate::shader::job::Job;
use crate::shader::lift;

/// Godot 3 has no preprocessor. A macro that is a number becomes a constant.
pub(super) fn without_macros(draft: &mut Draft) -> Result<()> {
    lift::settle(draft, true)?;
    let inactive = draft.parse()?.inactive();
    draft.respell(|_, tokens| {
        let items = tokens.items(&inactive);
        let named = tokens
            .directives()
            .filter_map(|it| Some(it.rest.first()?.text));
        let named: Vec<_> = named.collect();
        let constant = |item: &Item<'_>| {
            let words = item.words();
            let (["#", _, name, value], Some(last)) = (&words[..], item.tokens.last()) else {
                return None;
            };
            let is_only = named.iter().filter(|it| *it == name).count() == 1;
            let is_float = value.contains(['.', 'e']) && !value.starts_with("0x");
            let ty = if is_float { "float" } else { "int" };
            (last.is_number() && is_only && !value.ends_with(['u', 'U']))
                .then(|| Edit::replace(item.range(), format!("const {ty} {name} = {value};")))
        };
        items.iter().filter_map(constant).collect()
    });
    draft.expand(|_, _| true)?;
    draft.respell(|text, tokens| {
        tokens
            .directives()
            .map(|it| text.removal(it.range))
            .collect()
    });
    Ok(())
}

pub(super) fn settle(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    let inactive = draft.parse()?.inactive();
    draft.respell(|text, tokens| {
        let items = tokens.items(&inactive);
        let prototypes = items
            .iter()
            .filter(|item| item.is_prototype() && item.tokens[0].text != "#");
        let voids = tokens.uses("void").filter(|&at| tokens.text(at + 1) == ")");
        let constants = tokens
            .uses("const")
            .filter(|&at| matches!(tokens.before(at), "(" | "," | "in") && is_3(job.engine));
        let words = voids.chain(constants).map(|at| tokens[at].range());
        prototypes
            .map(|item| item.range())
            .chain(words)
            .map(|range| text.removal(range))
            .collect()
    });
    if is_3(job.engine) {
        fetches(draft)?;
    }
    overloads(draft)?;
    without_shadowing(draft)?;
    draft.rewrite_expressions(|pass, id| match &pass.shader[id].kind {
        ExprKind::Construct(list) => constructor(pass, id, list),
        ExprKind::Select(arms, otherwise) => bracket_arms(pass, arms, *otherwise),
        ExprKind::Swizzle(_, swizzle) => without_stpq(pass, id, swizzle.components()),
        _ => None,
    })?;
    draft.rewrite_statements(commas)
}

/// Godot loses its way in `a ? b ? c : d : e` and in `a ? b = c : b = d`.
fn bracket_arms(pass: &Pass<'_>, arms: &[(ExprId, ExprId)], otherwise: ExprId) -> Option<()> {
    let is_loose = |&it: &ExprId| match pass.shader[it].kind {
        ExprKind::Select(..) => it != otherwise,
        ExprKind::Assign { .. } => true,
        _ => false,
    };
    let mut values = arms
        .iter()
        .map(|arm| arm.1)
        .chain([otherwise])
        .filter(is_loose);
    let value = values.find(|&it| *pass.operand(it) != *pass.source(it))?;
    pass.replace(pass.shader[value].span, pass.operand(value));
    Some(())
}

fn without_stpq(pass: &Pass<'_>, id: ExprId, lanes: &[u8]) -> Option<()> {
    let own = pass.tokens.within(pass.bytes(pass.shader[id].span));
    let word = own.iter().rfind(|it| it.text != ")")?;
    let is_stpq = word.text.len() <= 4 && word.text.chars().all(|it| "stpq".contains(it));
    let new: String = lanes
        .iter()
        .map(|&at| char::from(b"xyzw"[usize::from(at)]))
        .collect();
    is_stpq.then(|| pass.overwrite(word.range(), new))
}

/// Renames each local that hides another name.
pub(super) fn without_shadowing(draft: &mut Draft) -> Result<()> {
    while let Some(id) = shadowing(&*draft.parse()?) {
        let name = draft.parse()?.shader[id].name.clone();
        let new = draft.take_name(&format!("{}_", name.trim_end_matches('_')));
        draft.expand(|_, it| {
            it.body.iter().any(|token| token.text == name)
                && it.parameters.iter().flatten().all(|it| *it != name)
        })?;
        draft.rename_variable(id, &new)?;
    }
    Ok(())
}

const FETCH: &str = "\
// In Godot 3, texelFetch would decode the colours as sRGB.
vec4 NAME(sampler2D image, ivec2 at, int level) {
    return textureLod(image, (vec2(at) + 0.5) / vec2(textureSize(image, level)), float(level));
}";

fn fetches(draft: &mut Draft) -> Result<()> {
    draft.rewrite_once(|pass, _| {
        for at in pass.tokens.uses("texelFetch") {
            let name = pass.helper("fetch_texel", |name| FETCH.replace("NAME", name));
            pass.overwrite(pass.tokens[at].range(), name);
        }
    })
}

/// Every function needs a name of its own.
fn overloads(draft: &mut Draft) -> Result<()> {
    loop {
        let parsed = draft.parse()?;
        let (shader, mut seen) = (&parsed.shader, HashSet::new());
        let mut all = parsed.functions().map(|it| it.0);
        let Some(id) = all.find(|&id| !seen.insert(&shader[id].name)) else {
            return Ok(());
        };
        let (old, parameters) = (&shader[id].name, shader[id].parameters.iter());
        let types = Vec::from_iter(parameters.map(|&it| parsed.type_name(shader[it].ty)));
        let first = types.first().map_or("void", String::as_str);
        let wanted = format!("{old}_{first} {old}_{}", types.join("_"));
        let new = draft.take_name(&wanted.replace(['[', ']'], ""));
        draft.rewrite_once(|pass, _| {
            let all = pass.shader.expressions.iter();
            let calls = all.filter(|it| matches!(it.1.kind, ExprKind::Call(own, _) if own == id));
            calls.for_each(|(call, _)| pass.redirect(call, &new));
            pass.overwrite(pass.spelled(pass.shader[id].span), &new);
        })?;
    }
}

/// A local that hides another name.
fn shadowing(parsed: &Parsed) -> Option<VariableId> {
    fn within<'a>(shader: &'a Shader, id: StmtId, seen: &mut Vec<&'a str>) -> Option<VariableId> {
        if let StmtKind::Declare(list) = &shader[id].kind {
            return list.iter().copied().find(|&id| hides(shader, id, seen));
        }
        let inner = children(shader, id);
        let outer = seen.len();
        let found = inner.into_iter().find_map(|id| within(shader, id, seen));
        seen.truncate(outer);
        found
    }
    fn hides<'a>(shader: &'a Shader, id: VariableId, seen: &mut Vec<&'a str>) -> bool {
        let name = shader[id].name.as_str();
        let hides = !name.is_empty() && (seen.contains(&name) || is_builtin_function(name));
        seen.push(name);
        hides
    }
    let shader = &parsed.shader;
    let globals = parsed.globals().map(|(_, it)| it.name.as_str());
    let outer: Vec<_> = globals
        .chain(shader.functions.iter().map(|(_, it)| it.name.as_str()))
        .collect();
    parsed.functions().find_map(|(id, body)| {
        let mut seen = outer.clone();
        let parameter = shader[id]
            .parameters
            .iter()
            .copied()
            .find(|&id| hides(shader, id, &mut seen));
        parameter.or_else(|| within(shader, body, &mut seen))
    })
}

/// A constructor takes exactly its components, all of one type, and a matrix takes columns.
fn constructor(pass: &Pass<'_>, id: ExprId, list: &[ExprId]) -> Option<()> {
    let shader = &pass.shader;
    let shape = pass.shape(id)?;
    let shapes = list
        .iter()
        .map(|&id| pass.shape(id))
        .collect::<Option<Vec<_>>>()?;
    let total: usize = shapes.iter().map(|it| it.components()).sum();
    let (&last, last_shape) = (list.last()?, shapes[list.len() - 1]);
    if shapes.iter().any(|it| it.is_matrix()) {
        return None;
    }
    if total > shape.components() {
        let kept = last_shape.components() - (total - shape.components());
        pass.replace(
            shader[last].span,
            text![pass.operand(last), ".", &"xyzw"[..kept]],
        );
        return None;
    }
    let is_conversion = list.len() == 1 && total == shape.components() && !shape.is_matrix();
    let others = list
        .iter()
        .zip(&shapes)
        .filter(|(_, it)| it.scalar != shape.scalar && !is_conversion);
    let is_plain = |id: ExprId| {
        matches!(shader[id].kind, ExprKind::Literal(_))
            && shape.scalar == Scalar::Float
            && !shape.is_matrix()
    };
    let others: Vec<_> = others.map(|(&id, _)| (id, shape.scalar)).collect();
    if !others.iter().all(|it| is_plain(it.0)) {
        convert(pass, &others);
        return None;
    }
    let rows = usize::from(shape.rows);
    if !shape.is_matrix() || total == 1 || shapes.iter().all(|it| it.components() == rows) {
        return None;
    }
    let column = Shape::vector(Scalar::Float, shape.rows);
    let (mut start, mut filled, mut edits) = (0, 0, Vec::new());
    for (at, own) in shapes.iter().enumerate() {
        filled += own.components();
        if filled == rows && start < at {
            let [first, last] = [start, at].map(|at| pass.place(shader[list[at]].span));
            edits.extend(Edit::around(
                first.start..last.end,
                format!("{column}("),
                ")",
            ));
        }
        if filled == rows {
            (start, filled) = (at + 1, 0);
        }
    }
    if filled == 0 {
        pass.edits(edits);
    } else if shape == Shape::matrix(2, 2) {
        let from_vector = pass.helper("to_mat2", |name| {
            format!("mat2 {name}(vec4 columns) {{\n    return mat2(columns.xy, columns.zw);\n}}")
        });
        let arguments = Text::join(list.iter().map(|&id| pass.source(id)), ", ");
        let whole = if list.len() == 1 {
            arguments
        } else {
            text!["vec4(", arguments, ")"]
        };
        pass.replace(shader[id].span, text![from_vector, "(", whole, ")"]);
    }
    Some(())
}

/// There is no comma operator, and no empty statement.
fn commas(pass: &Pass<'_>, id: StmtId) -> Option<()> {
    let shader = &pass.shader;
    for &inner in pass.statements(id) {
        if &pass.text[pass.bytes(shader[inner].span)] == ";" {
            pass.remove(shader[inner].span);
        }
    }
    let StmtKind::Expr(value) = shader[id].kind else {
        return None;
    };
    let start = pass.tokens.index_at(pass.bytes(shader[id].span).start);
    if let (ExprKind::Sequence(list), false) =
        (&shader[value].kind, pass.tokens.text(start - 1) == "(")
    {
        pass.replace_with_lines(
            id,
            list.iter().map(|&id| text![pass.source(id), ";"]).collect(),
        );
    }
    Some(())
}

/// `fragment()` cannot return early. What follows an `if` that returns becomes its `else`, and if
/// that is not enough the work moves to a function of its own.
pub(super) fn without_returns(draft: &mut Draft, output: Option<&str>) -> Result<()> {
    draft.rewrite(|pass, _| _ = as_else(pass, pass.main_body()))?;
    let parsed = draft.parse()?;
    if !parsed.returns(parsed.main_body()).is_empty() {
        let name = draft.take_name("shade");
        let wanted = format!("{} colour", output.unwrap_or("colour"));
        draft.return_output("gl_FragColor", &wanted, &format!("vec4 {name}()"))?;
        draft.append(format!(
            "\nvoid main() {{\n    gl_FragColor = {name}();\n}}\n"
        ));
    }
    Ok(())
}

/// Removes one `return` from a statement after which the function ends.
fn as_else(pass: &Pass<'_>, id: StmtId) -> Option<()> {
    let shader = &pass.shader;
    let always_returns = |id| {
        tails(shader, id)
            .into_iter()
            .all(|it| is_return(shader, it))
    };
    let list = match &shader[id].kind {
        StmtKind::Return(_) => {
            pass.replace(shader[id].span, "{}");
            return Some(());
        }
        StmtKind::If(..) => {
            return children(shader, id)
                .into_iter()
                .find_map(|it| as_else(pass, it));
        }
        _ => pass.statements(id),
    };
    let &first = list.iter().find(|&&id| !pass.returns(id).is_empty())?;
    let (own, last) = (pass.place(shader[first].span), list[list.len() - 1]);
    let end = pass.place(shader[last].span).end;
    match &shader[first].kind {
        StmtKind::Return(_) if first == last => pass.remove(shader[first].span),
        _ if first == last => as_else(pass, first)?,
        StmtKind::If(arms, None) if arms.iter().all(|arm| always_returns(arm.1)) => {
            let (indent, deeper) = (
                pass.text.indent(own.start),
                pass.text.deeper_indent(own.start),
            );
            let rest = own.end..pass.text.end_after(end).unwrap_or(end);
            let moved = pass
                .text
                .slice(rest.clone())
                .trimmed()
                .reindented(indent, &deeper);
            pass.overwrite(rest, text![" else {\n", deeper, moved, "\n", indent, "}"]);
        }
        // Nothing after these can run.
        _ if always_returns(first) => pass.overwrite(own.end..end, ""),
        _ => return None,
    }
    Some(())
}
