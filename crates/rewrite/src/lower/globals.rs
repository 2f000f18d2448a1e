//! GLSL ES wants a constant as the first value of a global or a `const`.

use std::collections::HashSet;

use shadewright_glsl::tree::{ExprKind, FunctionId, Storage, VariableId};

use super::arrays::{assignments, elements};
use crate::parsed::Parsed;
use crate::pass::Pass;
use crate::text;
use crate::text::Edit;
use crate::tree::{names, parts};

/// What a target can work out while it compiles.
#[derive(Clone, Copy, Debug)]
pub struct Folding {
    /// An array's elements.
    pub arrays: bool,
    /// A call of a built-in function.
    pub calls: bool,
}

/// The globals and `const`s whose first values can only be worked out while the shader runs, in the
/// order declared, given which variables may be taken for constants.
pub fn computed(
    parsed: &Parsed,
    folding: Folding,
    is_const: &dyn Fn(VariableId) -> bool,
) -> Vec<VariableId> {
    let (shader, mut all, mut set) = (&parsed.shader, Vec::new(), HashSet::new());
    for (id, variable) in shader.variables.iter() {
        let value = variable
            .initialiser
            .filter(|_| variable.is_const || variable.storage == Storage::Global);
        let Some(value) = value else { continue };
        let calls = || {
            parts(shader, value)
                .iter()
                .any(|&id| matches!(shader[id].kind, ExprKind::Builtin(..)))
        };
        if !folding.arrays && parsed.is_array(variable.ty)
            || !folding.calls && calls()
            || !parsed.is_made_of(value, &|id| is_const(id) && !set.contains(&id))
        {
            all.push(id);
            set.insert(id);
        }
    }
    all
}

/// Makes a constant a variable.
pub fn drop_const(pass: &Pass<'_>, id: VariableId) -> Option<()> {
    let own = pass
        .tokens
        .within(pass.spelled(pass.shader[id].declaration));
    let word = own.iter().find(|it| it.text == "const")?;
    pass.edit(pass.text.removal(word.range()));
    Some(())
}

/// Gives globals their first values as a function starts, in the order given.
pub fn assign_at_start(pass: &Pass<'_>, entry: FunctionId, globals: &[VariableId]) -> Option<()> {
    let (shader, tokens, body) = (&pass.shader, pass.tokens, pass.shader[entry].body?);
    let inside = pass.bytes(shader[body].span);
    let moved = globals.iter().map(|&id| pass.bytes(shader[id].declaration));
    let moved: Vec<_> = moved.chain([inside.clone()]).collect();
    let is_parameter = |name: &str| {
        shader[entry]
            .parameters
            .iter()
            .any(|&id| shader[id].name == name)
    };
    let mut lines = Vec::new();
    for &id in globals {
        let (variable, value) = (&shader[id], shader[id].initialiser?);
        let (name, declaration) = (&variable.name, pass.place(variable.declaration));
        let (own, end) = (
            pass.place(variable.span),
            pass.place(shader[value].span).end,
        );
        let is_hidden = is_parameter(name) || names(shader, value).any(is_parameter);
        let is_alone = tokens.text(tokens.index_at(own.start).wrapping_sub(1)) != ","
            && tokens.text(tokens.index_at(end)) == ";";
        let keeps_heading = !variable.is_const && !pass.is_array(variable.ty);
        if is_hidden || declaration.end > inside.start || !(is_alone || keeps_heading) {
            pass.refuse(
                variable.span,
                format!("`{name}` cannot be given its value as the shader starts"),
            );
        }
        let mut places = tokens.uses(name).map(|at| tokens[at].start);
        // One of our own that nothing else reads becomes a local.
        let is_private = !pass.text.is_authors(own.start)
            && places.all(|place| moved.iter().any(|range| range.contains(&place)));
        match elements(pass, value) {
            Some(elements) => lines.extend(assignments(name, elements)),
            None if is_private && is_alone => {
                lines.push(pass.text.slice(declaration));
                pass.remove(variable.declaration);
                continue;
            }
            None => lines.push(text![name, " = ", pass.source(value), ";"]),
        }
        pass.edit(match keeps_heading {
            true => Edit::replace(own.end..end, ""),
            false => Edit::replace(declaration.start..end, pass.declaration(id, name)),
        });
    }
    pass.prepend(body, lines);
    Some(())
}
