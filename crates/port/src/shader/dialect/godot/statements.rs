//! Loops, `switch`es, `discard`s and orders of declaration that Godot's language lacks.

use shadewright_glsl::tree::{Case, ExprId, ExprKind, Loop, StmtId, StmtKind};
use shadewright_rewrite::lower::{as_while, switch};
use shadewright_rewrite::tree::{continues, declared, expressions, statements};
use shadewright_rewrite::{Draft, Pass, Result, text};

/// With no prototypes, a function must come after all that it calls.
pub(super) fn callees_first(draft: &mut Draft) -> Result<()> {
    draft.rewrite(|pass, _| {
        let shader = &pass.shader;
        let end = |body: StmtId| pass.bytes(shader[body].span).end;
        let early = pass.functions().find_map(|(function, body)| {
            let calls = expressions(shader, body).into_iter();
            let callees = calls.filter_map(|id| match shader[id].kind {
                ExprKind::Call(callee, _) => shader[callee].body,
                _ => None,
            });
            let last = callees.map(end).max().filter(|&last| last > end(body))?;
            Some((function, body, last))
        });
        // The caller moves down, where it still sees all that was declared above it.
        if let Some((function, body, last)) = early {
            let own = pass.item_start(pass.heading(function).start)..end(body);
            if !pass.tokens.has_directive(own.clone()) {
                pass.insert(last, text!["\n\n", pass.text.slice(own.clone())]);
                pass.edit(pass.text.removal(own));
            }
        }
    })
}

/// In Godot 3 only `fragment()` itself can discard, so another function leaves it a flag.
pub(super) fn discard_in_main(draft: &mut Draft) -> Result<()> {
    let flag = draft.take_name("is_discarded");
    draft.rewrite_once(|pass, _| {
        for (_, body) in pass.functions().filter(|it| it.0 != pass.shader.main) {
            let all = statements(&pass.shader, body)
                .into_iter()
                .map(|id| &pass.shader[id]);
            for own in all.filter(|it| matches!(it.kind, StmtKind::Discard)) {
                pass.replace(own.span, format!("{flag} = true;"));
            }
        }
    })?;
    if draft.mentions(&flag) {
        draft.declare_at_top(format!("bool {flag} = false;\n"));
        draft.at_exits(&format!("if ({flag}) discard;"))?;
    }
    Ok(())
}

/// A `for` needs a declaration, a comparison and one step. Any other becomes a `while`.
pub(super) fn plain_loops(draft: &mut Draft) -> Result<()> {
    draft.rewrite_statements(|pass, id| match &pass.shader[id].kind {
        StmtKind::Loop(repeat) if !is_plain(pass, id, repeat) => as_while(pass, id),
        _ => None,
    })
}

fn is_plain(pass: &Pass<'_>, id: StmtId, repeat: &Loop) -> bool {
    let shader = &pass.shader;
    let is_single = |id: ExprId| !matches!(shader[id].kind, ExprKind::Sequence(_));
    let is_for = pass.sources.text(shader[id].span).starts_with("for");
    if !is_for && repeat.step.is_none() && repeat.init.is_empty() {
        return repeat.condition.is_some_and(is_single) || repeat.body_first;
    }
    matches!(repeat.init[..], [only] if matches!(shader[only].kind, StmtKind::Declare(_)))
        && repeat
            .condition
            .is_some_and(|it| matches!(shader[it].kind, ExprKind::Binary(..)))
        && repeat.step.is_some_and(is_single)
}

/// Any `switch` that Godot 4 cannot read, and every one for Godot 3, becomes `if`s.
pub(super) fn plain_switches(draft: &mut Draft, is_3: bool) -> Result<()> {
    draft.rewrite_statements(|pass, id| {
        let StmtKind::Switch(_, cases) = &pass.shader[id].kind else {
            return None;
        };
        let mut all = cases.iter().enumerate();
        let is_plain = !cases.is_empty()
            && continues(&pass.shader, id).is_empty()
            && all.all(|(at, case)| is_plain_case(pass, case, at + 1 == cases.len()));
        (is_3 || !is_plain).then(|| switch(pass, id))?
    })
}

/// Its label is one number or name, it is a scope of its own, and it jumps only at its end, where
/// the last and the `default` must.
fn is_plain_case(pass: &Pass<'_>, case: &Case, is_last: bool) -> bool {
    let shader = &pass.shader;
    let label = pass.sources.text(case.span);
    let label = label.trim_start_matches("case").trim_matches([' ', ':']);
    let is_word = label.chars().all(|it| it.is_alphanumeric() || it == '_');
    let is_spelled = |value: i32| label == value.to_string() || is_word && value >= 0;
    let end = match case.body[..] {
        [only] => pass.statements(only).last().or(case.body.last()),
        _ => case.body.last(),
    };
    let all = case.body.iter().flat_map(|&it| statements(shader, it));
    let jumps = all.filter(|&it| matches!(shader[it].kind, StmtKind::Break | StmtKind::Return(_)));
    let ends_well = match Vec::from_iter(jumps)[..] {
        [] => !is_last && case.value.is_some(),
        [only] => end == Some(&only),
        _ => false,
    };
    ends_well
        && case.value.is_none_or(|it| is_spelled(it.cast_signed()))
        && (is_last || case.body.iter().all(|&it| declared(shader, it).is_empty()))
}
