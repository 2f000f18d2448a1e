//! `switch` as a chain of `if`s.

use shadewright_glsl::Shader;
use shadewright_glsl::tree::{Case, ExprId, ExprKind, StmtId, StmtKind};
use shadewright_rewrite::{Draft, Edit, Pass, Result, Text, each_statement, text};

/// The `break`s, or the `continue`s, that leave a statement itself.
pub(crate) fn jumps(shader: &Shader, id: StmtId, is_break: bool) -> Vec<StmtId> {
    let inner: Vec<StmtId> = match &shader[id].kind {
        StmtKind::Break if is_break => return vec![id],
        StmtKind::Continue if !is_break => return vec![id],
        StmtKind::Block(list) => list.clone(),
        StmtKind::If(arms, otherwise) => arms.iter().map(|arm| arm.1).chain(*otherwise).collect(),
        StmtKind::Switch(_, cases) if !is_break => {
            cases.iter().flat_map(|case| case.body.clone()).collect()
        }
        _ => Vec::new(),
    };
    inner
        .into_iter()
        .flat_map(|id| jumps(shader, id, is_break))
        .collect()
}

/// The statement that a case ends with, inside any braces.
fn last(shader: &Shader, body: &[StmtId]) -> Option<StmtId> {
    let &id = body.last()?;
    match &shader[id].kind {
        StmtKind::Block(list) => last(shader, list),
        _ => Some(id),
    }
}

fn is_jump(kind: &StmtKind) -> bool {
    matches!(
        kind,
        StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) | StmtKind::Discard
    )
}

pub(crate) fn lower(draft: &mut Draft) -> Result<()> {
    draft.rewrite(|pass, draft| {
        for (_, body) in pass.functions() {
            each_statement(&pass.shader, body, &mut |id| {
                if let StmtKind::Switch(value, cases) = &pass.shader[id].kind {
                    chain(pass, draft, body, id, *value, cases);
                }
            });
        }
    })
}

fn chain(
    pass: &Pass<'_>,
    draft: &Draft,
    function: StmtId,
    id: StmtId,
    value: ExprId,
    cases: &[Case],
) {
    let shader = &pass.shader;
    let whole = pass.spelled(shader[id].span);
    let indent = pass.text.indent(whole.start);
    let inner = format!(
        "{indent}{}",
        if indent.contains('\t') { "\t" } else { "    " }
    );
    let mut lines = Vec::new();
    let mut chosen = pass.bare(value);
    if !matches!(shader[value].kind, ExprKind::Variable(_)) {
        let name = draft.free_name(&format!("choice{}", id.index()));
        let name = if pass.tokens.uses("switch").count() == 1 {
            draft.free_name("choice")
        } else {
            name
        };
        lines.push(text![format!("int {name} = "), chosen, ";"]);
        chosen = name.into();
    }
    // A label's span may be only its value, so its ends are found from the tokens.
    let label = |case: &Case| {
        let start = pass.tokens.index_at(pass.place(case.span).start);
        let start = (0..=start)
            .rfind(|&at| matches!(pass.tokens.text(at), "case" | "default"))
            .unwrap_or(start);
        start
            ..(start..pass.tokens.len())
                .find(|&at| pass.tokens.text(at) == ":")
                .unwrap_or(start)
    };
    let ends = cases
        .iter()
        .skip(1)
        .map(|case| pass.tokens[label(case).start].start)
        .chain([whole.end - 1]);
    let bodies: Vec<_> = cases
        .iter()
        .zip(ends)
        .map(|(case, end)| {
            let range = pass.tokens[label(case).end].end()..end;
            let closing =
                last(shader, &case.body).filter(|&id| matches!(shader[id].kind, StmtKind::Break));
            let body = pass.text.slice(range.clone());
            let place = closing.map(|id| pass.place(shader[id].span));
            let removal =
                place.map(|place| body.removal(place.start - range.start..place.end - range.start));
            let body = body.edited(removal.into_iter().collect());
            let start = body.len() - body.trim_start().len();
            let own = case.body.first().map_or("", |&id| {
                pass.text.indent(pass.bytes(shader[id].span).start)
            });
            body.slice(start..body.trim_end().len().max(start))
                .reindented(own, &inner)
        })
        .collect();
    let (mut arms, mut otherwise, mut first) = (Vec::new(), None, 0);
    for at in (0..cases.len()).filter(|&at| !cases[at].body.is_empty()) {
        let ends =
            |case: &Case| last(shader, &case.body).is_some_and(|id| is_jump(&shader[id].kind));
        let end = cases[at..]
            .iter()
            .position(ends)
            .map_or(cases.len(), |count| at + count + 1);
        let parts = bodies[first..end].iter().filter(|body| !body.is_empty());
        let parts = parts.map(|body| text!["\n", &inner, body.clone()]);
        let block = text!["{", Text::join(parts, ""), "\n", indent, "}"];
        let labels = &cases[std::mem::replace(&mut first, at + 1)..=at];
        if labels.iter().any(|case| case.value.is_none()) {
            otherwise = Some(block);
            continue;
        }
        let test = |case| {
            let label = label(case);
            let value = pass
                .text
                .slice(pass.tokens.bytes(label.start + 1..label.end));
            let is_plain = label.len() <= 3;
            text![
                chosen.clone(),
                " == ",
                if is_plain {
                    value
                } else {
                    text!["(", value, ")"]
                }
            ]
        };
        arms.push(text![
            "if (",
            Text::join(labels.iter().map(test), " || "),
            ") ",
            block
        ]);
    }
    let mut all = Text::join(arms.into_iter().chain(otherwise), " else ");
    let inside = |is_break| {
        cases
            .iter()
            .flat_map(|case| &case.body)
            .flat_map(move |&id| jumps(shader, id, is_break))
    };
    if inside(true).any(|id| {
        cases
            .iter()
            .all(|case| last(shader, &case.body) != Some(id))
    }) {
        if let Some(jump) = inside(false).next() {
            let what = "a `switch` with both this `continue` and an early `break` cannot be written as `if`s";
            return pass.refuse(shader[jump].span, what);
        }
        let once = draft.free_name("once");
        let heading = format!("for (int {once} = 0; {once} < 1; {once}++) {{\n{inner}");
        all = text![heading, all.reindented(indent, &inner), "\n", indent, "}"];
    }
    lines.push(all);
    match cases.is_empty() {
        true => pass.edit(Edit::replace(whole, "{}")),
        false => pass.replace_with_lines(function, id, lines),
    }
}
