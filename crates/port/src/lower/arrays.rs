//! Arrays as GLSL ES 1.00 has them: with no constructors, and their length after their name.

use shadewright_glsl::tree::{ExprId, ExprKind, StmtKind, Storage, Type};

use crate::edit::{Draft, Edit, Pass, Result, Text, assignment, each_statement, text};

pub(super) fn assignments(pass: &Pass<'_>, name: &str, elements: &[ExprId]) -> Vec<Text> {
    let line = |(at, &element)| text![format!("{name}[{at}] = "), pass.source(element), ";"];
    elements.iter().enumerate().map(line).collect()
}

/// A `const` array is left for [`super::globals`], which knows what else stops being constant.
pub(super) fn lower(draft: &mut Draft) -> Result<()> {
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
