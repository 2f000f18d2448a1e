//! What Godot refuses, at least in some releases, and a port has no other form for.

use shadewright_glsl::tree::{ExprKind, Type};
use shadewright_rewrite::{Draft, Result};

pub(super) fn check_uniforms(draft: &mut Draft) -> Result<()> {
    let parsed = draft.parse()?;
    let shader = &parsed.shader;
    for (_, uniform) in parsed.uniforms() {
        let ty = match shader[uniform.ty] {
            Type::Array { element, .. } => element,
            _ => uniform.ty,
        };
        if matches!(shader[ty], Type::Struct(_)) {
            let what = "a uniform cannot be a `struct` in Godot; declare one for each field";
            return Err(draft.refusal(parsed.bytes(uniform.span), what).into());
        }
    }
    Ok(())
}

pub(super) fn check_for_3(draft: &mut Draft) -> Result<()> {
    let parsed = draft.parse()?;
    let (shader, tokens) = (&parsed.shader, parsed.tokens());
    let is_array = |ty| matches!(shader[ty], Type::Array { .. });
    for (id, _) in parsed.functions() {
        let function = &shader[id];
        let types = function.parameters.iter().map(|&id| shader[id].ty);
        if types.chain([function.result]).any(is_array) {
            let what = "a function cannot take or return an array in Godot 3";
            return Err(draft.refusal(parsed.bytes(function.span), what).into());
        }
    }
    let structs = tokens.uses("struct").map(|at| tokens[at].range());
    let lanes = shader.expressions.iter().filter(|(_, it)| {
        matches!(it.kind, ExprKind::Index(base, at)
            if !is_array(shader[base].ty) && !matches!(shader[at].kind, ExprKind::Literal(_)))
    });
    let late = [
        ("a `struct`", structs.min_by_key(|place| place.start)),
        (
            "a vector's index that is not a number",
            lanes
                .map(|(_, it)| parsed.bytes(it.span))
                .min_by_key(|place| place.start),
        ),
    ];
    for (what, place) in late.into_iter().filter(|it| it.1.is_some()) {
        draft.note(
            place,
            format!("{what} needs a late release of Godot 3; 3.2 refuses it"),
        );
    }
    Ok(())
}
