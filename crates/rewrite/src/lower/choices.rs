//! `?:` between structs or arrays, which WebGL refuses.

use shadewright_glsl::tree::{ExprId, ExprKind, StmtId, StmtKind, Type};

use crate::draft::Draft;
use crate::pass::Pass;
use crate::refusal::Result;
use crate::text;
use crate::text::Text;
use crate::tree::{declared, has_effects, is_harmless, names, parts, variable};

/// Each condition with its value, and the last value.
type Choice<'a> = (&'a [(ExprId, ExprId)], ExprId);

fn choice<'a>(pass: &'a Pass<'_>, id: ExprId) -> Option<Choice<'a>> {
    let own = &pass.shader[id];
    match (&own.kind, pass.shader[own.ty]) {
        (ExprKind::Select(arms, last), Type::Struct(_) | Type::Array { .. }) => Some((arms, *last)),
        _ => None,
    }
}

/// Writes each as `if`s where it is a statement's whole value, and else as a call.
pub fn without_struct_choices(draft: &mut Draft) -> Result<()> {
    draft.rewrite_statements(as_ifs)?;
    draft.rewrite_expressions(as_call)
}

fn as_ifs(pass: &Pass<'_>, id: StmtId) -> Option<()> {
    let (shader, mut lines) = (&pass.shader, Vec::new());
    let ((arms, last), lead) = match (&shader[id].kind, declared(shader, id)) {
        (&StmtKind::Return(Some(value)), _) => (choice(pass, value)?, Text::from("return ")),
        (&StmtKind::Expr(whole), _) => {
            let ExprKind::Assign { target, value, .. } = shader[whole].kind else {
                return None;
            };
            let (own, all) = (choice(pass, value)?, parts(shader, whole));
            // The place is now found after the conditions.
            let is_fixed = variable(shader, target).is_some() || !has_effects(shader, &all[1..]);
            (own, is_fixed.then(|| text![pass.source(target), " = "])?)
        }
        (_, &[new]) if !shader[new].is_const => {
            let (name, value) = (&shader[new].name, shader[new].initialiser?);
            let own = choice(pass, value).filter(|_| !names(shader, value).any(|it| it == name))?;
            lines.push(text![pass.declaration(new, name), ";"]);
            (own, text![name, " = "])
        }
        _ => return None,
    };
    let store = |value| text![lead.clone(), pass.source(value), ";"];
    let arm = |&(test, value): &(_, _)| text!["if (", pass.bare(test), ") ", store(value)];
    let all = arms.iter().map(arm).chain([store(last)]);
    lines.push(Text::join(all, " else "));
    pass.replace_with_lines(id, lines);
    Some(())
}

/// A call evaluates both sides, so it stands in only where that does no harm.
fn as_call(pass: &Pass<'_>, id: ExprId) -> Option<()> {
    let (shader, (arms, last)) = (&pass.shader, choice(pass, id)?);
    let later = arms.iter().flat_map(|&(test, value)| [test, value]).skip(1);
    let later = Vec::from_iter(later.chain([last]).flat_map(|it| parts(shader, it)));
    (!pass.is_array(shader[id].ty) && is_harmless(shader, &later)).then_some(())?;
    let ty = pass.type_name(shader[id].ty);
    let name = pass.helper_for(shader[id].ty, "choose", |name| {
        format!("{ty} {name}(bool is_first, {ty} first, {ty} second) {{\n    if (is_first) return first;\n    return second;\n}}")
    })?;
    let call = |rest, &(test, value): &(_, _)| {
        text![
            &name,
            "(",
            pass.bare(test),
            ", ",
            pass.bare(value),
            ", ",
            rest,
            ")"
        ]
    };
    pass.replace(shader[id].span, arms.iter().rfold(pass.bare(last), call));
    Some(())
}
