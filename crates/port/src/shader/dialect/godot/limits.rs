//! What only late releases of Godot 3 take, and a port has no other form for.

use shadewright_glsl::tree::ExprKind;
use shadewright_rewrite::{Draft, Result};

pub(super) fn note_late_features(draft: &mut Draft) -> Result<()> {
    let parsed = draft.parse()?;
    let (shader, tokens) = (&parsed.shader, parsed.tokens());
    let first_struct = tokens.uses("struct").next().map(|at| tokens[at].range());
    let lanes = shader.expressions.iter().filter(|(_, it)| {
        matches!(it.kind, ExprKind::Index(base, at)
            if !parsed.is_array(shader[base].ty) && !matches!(shader[at].kind, ExprKind::Literal(_)))
    });
    let first_lane = lanes
        .map(|(_, it)| parsed.bytes(it.span))
        .min_by_key(|it| it.start);
    let late = [
        ("a `struct`", first_struct),
        ("a vector's index that is not a number", first_lane),
    ];
    for (what, place) in late.into_iter().filter(|it| it.1.is_some()) {
        draft.note(
            place,
            format!("{what} needs a late release of Godot 3; 3.2 refuses it"),
        );
    }
    Ok(())
}
