//! Loops, `discard`s and orders of declaration that Godot's language lacks.

use shadewright_glsl::Shader;
use shadewright_glsl::tree::{ExprId, ExprKind, Loop, StmtId, StmtKind};
use shadewright_rewrite::{Draft, Edit, Pass, Result, Text, each_statement, expressions, text};

use crate::lower::switches::jumps;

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
            if pass
                .tokens
                .directives()
                .all(|it| !own.contains(&it.range.start))
            {
                pass.edit(Edit::insert(
                    last,
                    text!["\n\n", pass.text.slice(own.clone())],
                ));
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
    let is_needed = draft.rewrite_once(|pass, _| {
        for (_, body) in pass.functions().filter(|it| it.0 != pass.shader.main) {
            each_statement(&pass.shader, body, &mut |id| {
                if matches!(pass.shader[id].kind, StmtKind::Discard) {
                    pass.replace(pass.shader[id].span, format!("{flag} = true;"));
                }
            });
        }
    })?;
    if is_needed {
        draft.declare_at_top(format!("bool {flag} = false;\n"));
        draft.at_exits(&format!("if ({flag}) discard;"))?;
    }
    Ok(())
}

/// A `for` needs a declaration, a comparison and one step. Any other becomes a `while`.
pub(super) fn plain_loops(draft: &mut Draft) -> Result<()> {
    draft.rewrite(|pass, _| {
        for (_, function) in pass.functions() {
            each_statement(&pass.shader, function, &mut |id| {
                if let StmtKind::Loop(repeat) = &pass.shader[id].kind
                    && !is_plain(pass, id, repeat)
                {
                    as_while(pass, function, id, repeat);
                }
            });
        }
    })
}

/// The expressions that commas join.
fn listed(shader: &Shader, id: Option<ExprId>) -> Vec<ExprId> {
    match id.map(|id| &shader[id].kind) {
        Some(ExprKind::Sequence(list)) => list.clone(),
        _ => id.into_iter().collect(),
    }
}

fn is_plain(pass: &Pass<'_>, id: StmtId, repeat: &Loop) -> bool {
    let shader = &pass.shader;
    let conditions = listed(shader, repeat.condition);
    if !pass.sources.text(shader[id].span).starts_with("for")
        && repeat.step.is_none()
        && repeat.init.is_empty()
    {
        return conditions.len() == 1 || repeat.body_first;
    }
    matches!(repeat.init[..], [only] if matches!(shader[only].kind, StmtKind::Declare(_)))
        && matches!(conditions[..], [only] if matches!(shader[only].kind, ExprKind::Binary(..)))
        && listed(shader, repeat.step).len() == 1
}

fn as_while(pass: &Pass<'_>, function: StmtId, id: StmtId, repeat: &Loop) {
    let shader = &pass.shader;
    let (whole, body) = (
        pass.spelled(shader[id].span),
        pass.spelled(shader[repeat.body].span),
    );
    let statements = |all: &[ExprId]| -> Vec<Text> {
        all.iter().map(|&id| text![pass.source(id), ";"]).collect()
    };
    let steps = statements(&listed(shader, repeat.step));
    let (mut first, mut condition) = (Vec::new(), Text::from("true"));
    match listed(shader, repeat.condition).split_last() {
        Some((&only, [])) => condition = pass.bare(only),
        Some((&last, before)) => {
            first = statements(before);
            first.push(text!["if (!", pass.operand(last), ") break;"]);
        }
        None => {}
    }
    let continues = jumps(shader, repeat.body, false)
        .into_iter()
        .filter(|_| !steps.is_empty());
    let stepped = continues.map(|jump| {
        let place = pass.place(shader[jump].span);
        let new = text!["{ ", Text::join(steps.clone(), " "), " continue; }"];
        Edit::replace(place.start - body.start..place.end - body.start, new)
    });
    let own = pass.text.slice(body.clone()).edited(stepped.collect());
    let indent = pass.text.indent(whole.start);
    let (inner, own) = match own.starts_with('{') {
        true => (pass.inner_indent(repeat.body), own.slice(1..own.len() - 1)),
        false => (format!("{indent}    "), own),
    };
    let start = own.len() - own.trim_start().len();
    let own = own.slice(start..own.trim_end().len().max(start));
    let lines = first.into_iter().chain([own]).chain(steps);
    let lines = lines.filter(|line| !line.is_empty() && &**line != ";");
    let lines = Text::join(lines.map(|line| text!["\n", &inner, line]), "");
    let init = repeat
        .init
        .iter()
        .map(|&id| pass.text.slice(pass.place(shader[id].span)));
    let mut all: Vec<_> = init.filter(|it| it.trim() != ";").collect();
    all.push(text!["while (", condition, ") {", lines, "\n", indent, "}"]);
    let declares = |&id: &StmtId| matches!(shader[id].kind, StmtKind::Declare(_));
    if !repeat.init.iter().any(declares) {
        return pass.replace_with_lines(function, id, all);
    }
    // The braces keep the counter to this loop.
    let deeper = format!("{indent}    ");
    let all = Text::join(all, &format!("\n{indent}")).reindented(indent, &deeper);
    pass.edit(Edit::replace(
        whole,
        text!["{\n", deeper, all, "\n", indent, "}"],
    ));
}
