//! `switch` as a chain of `if`s.

use std::ops::Range;

use shadewright_glsl::Shader;
use shadewright_glsl::tree::{Case, StmtId, StmtKind};
use shadewright_source::Span;

use crate::pass::Pass;
use crate::text;
use crate::text::Text;
use crate::tree::{breaks, continues, declared, expressions, variable};

/// The statement that a case ends with, inside any braces.
fn last(shader: &Shader, body: &[StmtId]) -> Option<StmtId> {
    let &id = body.last()?;
    match &shader[id].kind {
        StmtKind::Block(list) => last(shader, list),
        _ => Some(id),
    }
}

fn falls_through(shader: &Shader, case: &Case) -> bool {
    use StmtKind::{Break, Continue, Discard, Return};
    last(shader, &case.body)
        .is_none_or(|id| !matches!(shader[id].kind, Break | Continue | Return(_) | Discard))
}

/// The tokens from a label's keyword up to its colon. Its span may be only its value.
fn label(pass: &Pass<'_>, case: &Case) -> Range<usize> {
    let (tokens, own) = (pass.tokens, pass.place(case.span));
    let (start, end) = (tokens.index_at(own.start), tokens.index_at(own.end));
    let keyword = (0..=start).rfind(|&at| matches!(tokens.text(at), "case" | "default"));
    let colon = tokens.next(end.saturating_sub(1), &[":"]);
    keyword.unwrap_or(start)..colon.unwrap_or(start)
}

/// The text of each case, without a `break` that ends it, at a new indent.
fn bodies(pass: &Pass<'_>, cases: &[Case], close: usize, indent: &str) -> Vec<Text> {
    let shader = &pass.shader;
    let starts = cases
        .iter()
        .map(|case| pass.tokens[label(pass, case).start].start);
    let body = |(case, end): (&Case, usize)| {
        let start = pass.tokens[label(pass, case).end].end().min(end);
        let body = pass.text.slice(start..end);
        let closing =
            last(shader, &case.body).filter(|&id| matches!(shader[id].kind, StmtKind::Break));
        let closing = closing
            .map(|id| pass.place(shader[id].span))
            .filter(|it| start <= it.start && it.end <= end);
        let removal = closing.map(|it| body.removal(it.start - start..it.end - start));
        let own = case.body.first().map_or("", |&id| {
            pass.text.indent(pass.bytes(shader[id].span).start)
        });
        body.edited(removal.into_iter().collect())
            .trimmed()
            .reindented(own, indent)
    };
    cases
        .iter()
        .zip(starts.skip(1).chain([close]))
        .map(body)
        .collect()
}

/// An `if` for each run of labels, with the text of all the cases that it runs on into.
fn chain(pass: &Pass<'_>, cases: &[Case], chosen: &Text, whole: Range<usize>) -> Text {
    let (indent, inner) = (
        pass.text.indent(whole.start),
        pass.text.deeper_indent(whole.start),
    );
    let bodies = bodies(pass, cases, whole.end - 1, &inner);
    let test = |case| {
        let label = label(pass, case);
        let value = pass
            .text
            .slice(pass.tokens.bytes(label.start + 1..label.end));
        match label.len() <= 3 && pass.sources.editable(case.span) == case.span {
            true => text![chosen.clone(), " == ", value],
            false => text![chosen.clone(), " == (", value, ")"],
        }
    };
    let (mut arms, mut otherwise, mut first) = (Vec::new(), None, 0);
    for labels in cases.split_inclusive(|case| !case.body.is_empty()) {
        let count = cases[first..]
            .iter()
            .take_while(|it| falls_through(&pass.shader, it))
            .count();
        let run = bodies[first..]
            .iter()
            .take(count + 1)
            .filter(|body| !body.is_empty());
        let run = Text::join(run.map(|body| text!["\n", &inner, body.clone()]), "");
        let block = text!["{", run, "\n", indent, "}"];
        match labels.iter().any(|case| case.value.is_none()) {
            true => otherwise = Some(block),
            false => arms.push(text![
                "if (",
                Text::join(labels.iter().map(test), " || "),
                ") ",
                block
            ]),
        }
        first += labels.len();
    }
    Text::join(arms.into_iter().chain(otherwise), " else ")
}

/// A variable that one case declares and another names, which the `if`s' braces would part.
fn shared_variable(shader: &Shader, cases: &[Case]) -> Option<Span> {
    let mut earlier = Vec::new();
    cases.iter().find_map(|case| {
        let mut all = case.body.iter().flat_map(|&id| expressions(shader, id));
        let found = all.find(|&id| variable(shader, id).is_some_and(|it| earlier.contains(&it)));
        earlier.extend(case.body.iter().flat_map(|&id| declared(shader, id)));
        found.map(|id| shader[id].span)
    })
}

/// Rewrites a `switch`. One that a `break` leaves early goes inside a loop that runs once.
pub fn switch(pass: &Pass<'_>, id: StmtId) -> Option<()> {
    let shader = &pass.shader;
    let StmtKind::Switch(value, cases) = &shader[id].kind else {
        return None;
    };
    if let Some(span) = shared_variable(shader, cases) {
        pass.refuse(
            span,
            "an earlier `case` declares this, so the `switch` cannot be written as `if`s",
        );
    }
    let whole = pass.spelled(shader[id].span);
    let (mut lines, mut chosen) = (Vec::new(), pass.bare(*value));
    if variable(shader, *value).is_none() {
        let name = pass.local_name("choice", id);
        lines.push(text![
            pass.declarator(shader[*value].ty, &name),
            " = ",
            chosen,
            ";"
        ]);
        chosen = name.into();
    }
    let mut all = if cases.is_empty() {
        "{}".into()
    } else {
        chain(pass, cases, &chosen, whole.clone())
    };
    let is_early = |case: &Case| {
        let mut own = case.body.iter().flat_map(|&id| breaks(shader, id));
        own.any(|id| last(shader, &case.body) != Some(id))
    };
    if cases.iter().any(is_early) {
        if let Some(&jump) = continues(shader, id).first() {
            let what = "a `switch` with both this `continue` and an early `break` cannot be written as `if`s";
            pass.refuse(shader[jump].span, what);
        }
        let (indent, inner) = (
            pass.text.indent(whole.start),
            pass.text.deeper_indent(whole.start),
        );
        let once = pass.free_name("once");
        let heading = format!("for (int {once} = 0; {once} < 1; {once}++) {{\n{inner}");
        all = text![heading, all.reindented(indent, &inner), "\n", indent, "}"];
    }
    lines.push(all);
    pass.replace_with_lines(id, lines);
    Some(())
}
