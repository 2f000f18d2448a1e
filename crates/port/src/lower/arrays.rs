//! Arrays as GLSL ES 1.00 has them: with no constructors, and their length after their name.

use shadewright_glsl::tree::{ExprId, ExprKind, StmtKind, Storage, Type};
use shadewright_rewrite::{
    Draft, Edit, Pass, Result, Text, assignment, each_statement, parts, text,
};

pub(super) fn assignments(pass: &Pass<'_>, name: &str, elements: &[ExprId]) -> Vec<Text> {
    let line = |(at, &element)| text![format!("{name}[{at}] = "), pass.source(element), ";"];
    elements.iter().enumerate().map(line).collect()
}

/// Gives a name to each array that is built in the middle of a statement, such as an argument.
pub(crate) fn name_constructors(draft: &mut Draft) -> Result<()> {
    draft.rewrite(|pass, draft| {
        let shader = &pass.shader;
        let mut is_done = false;
        for (_, body) in pass.functions() {
            each_statement(shader, body, &mut |id| {
                let roots = match &shader[id].kind {
                    StmtKind::Declare(list) => list
                        .iter()
                        .filter_map(|&it| shader[it].initialiser)
                        .collect(),
                    StmtKind::Expr(value) | StmtKind::Return(Some(value)) => vec![*value],
                    _ => Vec::new(),
                };
                let is_whole = |part| {
                    matches!(shader[id].kind, StmtKind::Declare(_)) && roots.contains(&part)
                        || assignment(shader, id).is_some_and(|it| it.1 == part)
                };
                let built = roots
                    .iter()
                    .flat_map(|&root| parts(shader, root))
                    .find(|&part| {
                        matches!(shader[part].kind, ExprKind::Construct(_))
                            && matches!(shader[shader[part].ty], Type::Array { .. })
                            && !is_whole(part)
                    });
                // One a round, so that each gets a name of its own.
                if let Some(built) = built.filter(|_| !std::mem::replace(&mut is_done, true)) {
                    let name = draft.free_name("list");
                    let (whole, own) =
                        (pass.place(shader[id].span), pass.place(shader[built].span));
                    let declarator = pass.declarator(shader[built].ty, &name);
                    let lines = vec![
                        text![declarator, " = ", pass.source(built), ";"],
                        text![
                            pass.text.slice(whole.start..own.start),
                            name,
                            pass.text.slice(own.end..whole.end)
                        ],
                    ];
                    pass.replace_with_lines(body, id, lines);
                }
            });
        }
    })
}

/// A `const` array is left for [`super::globals`], which knows what else stops being constant.
pub(super) fn lower(draft: &mut Draft) -> Result<()> {
    name_constructors(draft)?;
    draft.separate(|parsed, it| {
        matches!(parsed.shader[it.ty], Type::Array { .. }) && it.initialiser.is_some()
    })?;
    draft.rewrite(|pass, _| {
        let (shader, tokens) = (&pass.shader, pass.tokens);
        for (_, expression) in shader.expressions.iter() {
            let spelled = pass.sources.text(expression.span);
            if let (ExprKind::Literal(length), true) =
                (&expression.kind, spelled.contains("length"))
            {
                pass.replace(expression.span, length.to_string());
            }
        }
        for (_, variable) in shader
            .variables
            .iter()
            .filter(|(_, it)| it.initialiser.is_none() && pass.holds(it.span))
        {
            let name = tokens.index_at(pass.bytes(variable.span).start);
            if tokens.text(name.wrapping_sub(1)) == "]"
                && let Some(open) = (0..name).rfind(|&at| tokens.text(at) == "[")
            {
                let length = pass.text.slice(tokens.bytes(open..name));
                pass.edit(Edit::replace(
                    tokens[open - 1].end()..tokens[name].end(),
                    text![" ", &variable.name, length],
                ));
            }
        }
        for (_, body) in pass.functions() {
            each_statement(shader, body, &mut |id| {
                let (variable, value, is_new) = match (&shader[id].kind, assignment(shader, id)) {
                    (StmtKind::Declare(list), _) => match list[..] {
                        [only] => (only, shader[only].initialiser, true),
                        _ => return,
                    },
                    (_, Some((variable, value))) => (variable, Some(value), false),
                    _ => return,
                };
                let variable = &shader[variable];
                let (Type::Array { length, .. }, Some(value), false) =
                    (shader[variable.ty], value, variable.is_const)
                else {
                    return;
                };
                let mut lines = match &shader[value].kind {
                    ExprKind::Construct(elements) => assignments(pass, &variable.name, elements),
                    ExprKind::Variable(from) if shader[*from].storage != Storage::Output => {
                        let (to, from) = (&variable.name, &shader[*from].name);
                        (0..length)
                            .map(|at| format!("{to}[{at}] = {from}[{at}];").into())
                            .collect()
                    }
                    _ => return,
                };
                if is_new {
                    lines.insert(
                        0,
                        (pass.declarator(variable.ty, &variable.name) + ";").into(),
                    );
                }
                pass.replace_with_lines(body, id, lines);
            });
        }
    })
}
