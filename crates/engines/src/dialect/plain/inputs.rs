//! The uniforms that glslViewer, glslCanvas, GLSL Sandbox and old OpenGL set.

use shadewright_ir::{Shader, Uniform};

use crate::Condition::PointerPlaced;
use crate::Term::{self, Delta, Eye, Frame, Pointer, Size, TextureSize, Time};
use crate::{Formula, Transform};

pub(super) fn of(uniform: &Uniform, shader: &Shader) -> Option<Formula> {
    let pointer = |axis| Pointer(axis).y_up(axis);
    // A host sets a uniform only if it has the type that the host expects.
    Some(match (uniform.name.as_str(), uniform.shape.words()) {
        ("u_resolution" | "resolution", 2) => Formula::axes(2, Size),
        ("u_time" | "time", 1) => [Time].into(),
        ("u_delta", 1) => [Delta].into(),
        ("u_frame", 1) => [Frame].into(),
        ("u_date", 4) => Formula::date(),
        ("u_pixelDensity", 1) => [1.0].into(),
        ("u_mouse", 2) => Formula::axes(2, |axis| PointerPlaced.select(pointer(axis), 0.0)),
        ("mouse", 2) => Formula::axes(2, |axis| {
            PointerPlaced.select(pointer(axis) / Size(axis), 0.5)
        }),
        ("surfaceSize" | "stock_surfaceSize", 2) => [Size(0) / Size(1), Term::Number(1.0)].into(),
        ("u_view2d", 9) => glam::Mat3::IDENTITY.to_cols_array().into(),
        ("u_camera", 3) => Formula::axes(3, Eye),
        ("u_normalMatrix" | "gl_NormalMatrix", 9) => Formula::NormalMatrix,
        ("u_modelMatrix", 16) => Transform::Model.into(),
        ("u_viewMatrix", 16) => Transform::View.into(),
        ("u_projectionMatrix" | "gl_ProjectionMatrix", 16) => Transform::Projection.into(),
        ("gl_ModelViewMatrix", 16) => Transform::ModelView.into(),
        ("u_modelViewProjectionMatrix" | "gl_ModelViewProjectionMatrix", 16) => {
            Transform::ModelViewProjection.into()
        }
        (name, 2) => {
            let image = name.strip_suffix("Resolution")?;
            let sampler = shader.samplers.iter().position(|it| it.name == image)?;
            Formula::axes(2, |axis| TextureSize(sampler, axis))
        }
        _ => return None,
    })
}
