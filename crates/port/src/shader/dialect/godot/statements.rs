//! Loops, `discard`s and orders of declaration that Godot's language lacks.

use shadewright_glsl::tree::{ExprId, ExprKind, Loop, StmtId, StmtKind};
use shadewright_rewrite::lower::as_while;
use shadewright_rewrite::tree::{expressions, statements};
use shadewright_rewrite::{Draft, Edit, Pass, Result, text};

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

/// A `struct` can be declared only outside functions.
pub(super) fn outer_structs(draft: &mut Draft) {
    draft.respell(|text, tokens| {
        let (items, mut edits) = (tokens.items(&[]), Vec::new());
        for at in tokens.uses("struct") {
            let start = tokens[at].start;
            let around = items
                .iter()
                .map(|item| item.range())
                .find(|it| it.start < start && start < it.end);
            let close = tokens.arguments(at + 2).map(|(_, close)| close);
            if let Some((function, close)) =
                around.zip(close.filter(|&it| tokens.text(it + 1) == ";"))
            {
                let own = tokens.bytes(at..close + 2);
                let moved = text.slice(own.clone()).reindented(text.indent(start), "");
                edits.push(Edit::insert(function.start, text![moved, "\n\n"]));
                edits.push(text.removal(own));
            }
        }
        edits
    });
}

/// Only `fragment()` itself can discard, so another function leaves it a flag.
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
