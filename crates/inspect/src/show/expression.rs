//! Finding a value by its place in the text.

use std::sync::Arc;

use shadewright_engines::Compiled;
use shadewright_glsl::tree::{ExprId, ExprKind};
use shadewright_ir::watch::Watch;
use shadewright_scene::Scene;
use shadewright_source::{Code, Error, Location, Span};

use super::Shown;
use super::edit::{drawable, edit};
use crate::probe::refusal;

/// The expression or the declared name with that text, in the last shader drawn that has it.
pub(super) fn find(scene: &Scene, start: &Location, length: usize) -> Result<Shown, Error> {
    let mut shaders = scene.user_shaders().into_iter().rev();
    let found = shaders.find_map(|compiled| find_in(compiled, start, length));
    found.unwrap_or_else(|| {
        let Location { file, line, column } = start;
        let message = format!("no value of a fragment stage starts at {file}:{line}:{column}");
        Err(refusal(Code::Show, message))
    })
}

fn find_in(
    compiled: &Arc<Compiled>,
    start: &Location,
    length: usize,
) -> Option<Result<Shown, Error>> {
    let (tree, sources) = (&compiled.fragment, &compiled.sources);
    // A macro's name stands for all of its body.
    let as_written = |span: Span| {
        let spellings = [sources.editable(span), span];
        let mut spellings = spellings.into_iter().filter_map(|it| sources.visible(it));
        spellings.find(|it| it.range().len() == length && sources.location(*it) == *start)
    };
    let shown = |id: ExprId, span: Span| {
        Ok(Shown {
            shape: drawable(tree, tree[id].ty)?,
            old: compiled.clone(),
            new: compiled.clone(),
            watch: Watch::Expression(id),
            expression: sources.text(span).into(),
            place: (start.file.clone(), start.line),
        })
    };
    let written = tree.expressions.iter();
    let written = written.filter(|(_, own)| !matches!(own.kind, ExprKind::Convert(_)));
    if let Some((id, span)) =
        (written.filter_map(|(id, own)| Some((id, as_written(own.span)?)))).last()
    {
        return Some(shown(id, span));
    }
    let mut variables = tree.variables.iter();
    let (variable, span) = variables.find_map(|(_, own)| Some((own, as_written(own.span)?)))?;
    match variable.initialiser.filter(|_| variable.value.is_none()) {
        Some(id) => Some(shown(id, span)),
        None => edit(compiled, span.file(), Some(&variable.name), start.line)
            .map_or_else(|error| error.map(Err), |it| Some(Ok(it))),
    }
}
