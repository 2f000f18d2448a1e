//! Rewriting what GLSL allows and Godot's language does not.

use std::collections::HashSet;

use shadewright_glsl::tree::{ExprId, ExprKind, StmtId, StmtKind, VariableId};
use shadewright_glsl::{Shader, is_builtin_function};
use shadewright_rewrite::tree::{children, is_return, tails};
use shadewright_rewrite::{Draft, Parsed, Pass, Result, text};

use super::version::is_3;
use super::{brackets, constructors};
use crate::shader::input::Input;
use crate::shader::job::Job;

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
            .filter(|&at| matches!(tokens.before(at), "(" | "," | "in"));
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
    draft.rewrite_statements(commas)?;
    draft.rewrite_expressions(|pass, id| match &pass.shader[id].kind {
        ExprKind::Construct(list) => constructors::settle(pass, id, list),
        ExprKind::Swizzle(_, swizzle) => {
            without_stpq(pass, id, swizzle.components()).or_else(|| brackets::settle(pass, id))
        }
        _ => brackets::settle(pass, id),
    })?;
    draft.rewrite_statements(brackets::around_statement)?;
    // The helpers that were added may share names with each other, and with globals.
    overloads(draft)?;
    without_shadowing(draft)
}

fn without_stpq(pass: &Pass<'_>, id: ExprId, lanes: &[u8]) -> Option<()> {
    let own = pass.tokens.within(pass.bytes(pass.shader[id].span));
    // The last word of a macro's use may be its argument.
    let (_, word) = (own.iter().zip(own.iter().skip(1)))
        .rfind(|it| it.1.text != ")")
        .filter(|it| it.0.text == ".")?;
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
        let stem = Input::named(&name).map_or(name.trim_end_matches('_'), |it| it.word());
        let new = draft.take_name(&format!("{stem}_"));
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
    let globals = shader.globals.iter().map(|&id| shader[id].name.as_str());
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
