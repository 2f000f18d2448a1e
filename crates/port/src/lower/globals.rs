//! GLSL ES wants a constant as the first value of a global or a `const`.

use std::collections::HashSet;

use shadewright_glsl::tree::{ExprKind, Storage, Type, VariableId};
use shadewright_rewrite::{Draft, Edit, Parsed, Result, parts, text};

use super::arrays::assignments;
use crate::job::{Job, Language};

/// The variables whose first values the target cannot work out while it compiles.
fn running(job: &Job<'_>, parsed: &Parsed) -> HashSet<VariableId> {
    let mut all = HashSet::new();
    for (id, variable) in parsed.shader.variables.iter() {
        let Some(value) = variable.initialiser else {
            continue;
        };
        let is_array = matches!(parsed.shader[variable.ty], Type::Array { .. });
        let mut all_parts = parts(&parsed.shader, value).into_iter();
        let calls = all_parts.any(|id| matches!(parsed.shader[id].kind, ExprKind::Builtin(..)));
        if is_array && job.language == Language::Lowered
            || calls && !job.dialect.folds_calls(job)
            || !parsed.is_constant(value, &|id| !all.contains(&id))
        {
            all.insert(id);
        }
    }
    all
}

pub(super) fn settle(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    let parsed = draft.parse()?;
    let is_settled = |id: &VariableId| {
        parsed.shader[*id].storage == Storage::Local && !parsed.shader[*id].is_const
    };
    let unsettled = running(job, &parsed)
        .into_iter()
        .filter(|id| !is_settled(id));
    let names: HashSet<_> = unsettled.map(|id| parsed.shader[id].name.clone()).collect();
    if names.is_empty() {
        return Ok(());
    }
    draft.separate(|_, it| {
        names.contains(&it.name) && (it.is_const || it.storage == Storage::Global)
    })?;
    draft.rewrite_once(|pass, _| {
        let (shader, running) = (&pass.shader, running(job, pass));
        let main = pass.bytes(shader[pass.main_body()].span);
        let globals = pass.globals().filter(|(id, _)| running.contains(id));
        let moved: Vec<_> = globals
            .map(|(_, it)| pass.bytes(it.declaration))
            .chain([main])
            .collect();
        let mut lines = Vec::new();
        for (id, variable) in shader
            .variables
            .iter()
            .filter(|(id, _)| running.contains(id))
        {
            let (Some(value), true) = (
                variable.initialiser,
                variable.is_const || variable.storage == Storage::Global,
            ) else {
                continue;
            };
            let declaration = pass.place(variable.declaration);
            if variable.storage == Storage::Local {
                let word = pass
                    .tokens
                    .within(pass.spelled(variable.declaration))
                    .iter()
                    .find(|it| it.text == "const");
                word.into_iter()
                    .for_each(|word| pass.edit(pass.text.removal(word.range())));
                continue;
            }
            let declarator = pass.declarator(variable.ty, &variable.name);
            let mut places = pass
                .tokens
                .uses(&variable.name)
                .map(|at| pass.tokens[at].start);
            let is_private = !pass.text.is_authors(pass.bytes(variable.span).start)
                && places.all(|place| moved.iter().any(|range| range.contains(&place)));
            match &shader[value].kind {
                ExprKind::Construct(elements)
                    if matches!(shader[variable.ty], Type::Array { .. }) =>
                {
                    lines.extend(assignments(pass, &variable.name, elements));
                }
                _ if is_private => {
                    lines.push(pass.text.slice(declaration));
                    pass.remove(variable.declaration);
                    continue;
                }
                _ => lines.push(text![&shader[id].name, " = ", pass.source(value), ";"]),
            }
            pass.edit(Edit::replace(declaration, declarator + ";"));
        }
        pass.prepend(pass.main_body(), lines);
    })?;
    match job.language {
        Language::Lowered => super::arrays::lower(draft),
        _ => Ok(()),
    }
}
