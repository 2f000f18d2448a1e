//! The uniforms that Godot sets.

use shadewright_ir::Shader;

use crate::Term::{Region, Size, TextureSize, WrappedTime};
use crate::{Condition, Formula, Transform};

pub(super) fn of(name: &str, shader: &Shader) -> Option<Formula> {
    let mut uniforms = shader.uniforms.iter();
    let is_spatial = uniforms.any(|it| it.name == "godot_projection");
    Some(match name {
        "TIME" => [WrappedTime(3600.0)].into(),
        "SCREEN_PIXEL_SIZE" => Formula::axes(2, |axis| Size(axis).recip()),
        "VIEWPORT_SIZE" if is_spatial => Formula::axes(2, Size),
        "TEXTURE_PIXEL_SIZE" => {
            let texture = shader.samplers.iter().position(|it| it.name == "TEXTURE");
            let side = |axis| match texture {
                Some(at) => Condition::Bound(at).select(TextureSize(at, axis), Size(axis)),
                None => Size(axis),
            };
            Formula::axes(2, |axis| side(axis).recip())
        }
        "REGION_RECT" => Formula::axes(4, Region),
        "MODEL_MATRIX" => Transform::Model.into(),
        "CANVAS_MATRIX" => Transform::View.into(),
        "VIEW_MATRIX" if is_spatial => Transform::View.into(),
        "WORLD_MATRIX" => Transform::ModelView.into(),
        "SCREEN_MATRIX" | "PROJECTION_MATRIX" | "godot_projection" => Transform::Projection.into(),
        "godot_to_clip" => Transform::ModelViewProjection.into(),
        _ => return None,
    })
}
