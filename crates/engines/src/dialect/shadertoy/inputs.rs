//! The uniforms that Shadertoy sets.

use shadewright_ir::Shader;

use super::CHANNELS;
use crate::Condition::{Bound, ButtonHeld, PointerPlaced};
use crate::Term::{self, Delta, Frame, Number, Pointer, Press, Size, TextureSize, Time};
use crate::{Formula, Transform};

pub(super) fn of(name: &str, shader: &Shader) -> Option<Formula> {
    let resolution = |channel: &str| match shader.samplers.iter().position(|it| it.name == channel)
    {
        Some(at) => [
            TextureSize(at, 0),
            TextureSize(at, 1),
            Bound(at).select(1.0, 0.0),
        ],
        None => [0.0; 3].map(Number),
    };
    Some(match name {
        "iResolution" => [Size(0), Size(1), Number(1.0)].into(),
        "iTime" | "iGlobalTime" => [Time].into(),
        "iChannelTime" => CHANNELS.map(|_| Time).into(),
        "iTimeDelta" => [Delta].into(),
        "iFrameRate" => [Delta.recip()].into(),
        "iFrame" => [Frame].into(),
        "iSampleRate" => [44_100.0].into(),
        "iDate" => Formula::date(),
        "iMouse" => mouse().map(|term| PointerPlaced.select(term, 0.0)).into(),
        "iChannelResolution" => CHANNELS.into_iter().flat_map(resolution).collect(),
        "u_modelViewProjectionMatrix" => Transform::ModelViewProjection.into(),
        _ => return None,
    })
}

/// Where the pointer was last held, then where it went down. `z` is positive while it is held,
/// and `w` only on the frame of the press.
fn mouse() -> [Term; 4] {
    let pixel = |place: fn(usize) -> Term, axis| Term::Pixel(Box::new(place(axis).y_up(axis)));
    let held = ButtonHeld.select(pixel(Press, 0), -pixel(Press, 0));
    [pixel(Pointer, 0), pixel(Pointer, 1), held, -pixel(Press, 1)]
}
