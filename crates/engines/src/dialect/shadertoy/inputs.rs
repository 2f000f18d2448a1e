//! The uniforms that Shadertoy sets.

use shadewright_ir::{Dimension, Shader};

use super::CHANNELS;
use crate::Condition::Bound;
use crate::Term::{Delta, Drag, Frame, Layers, Number, Size, TextureSize, Time};
use crate::{Formula, Transform};

pub(super) fn of(name: &str, shader: &Shader) -> Option<Formula> {
    let resolution = |channel: &str| match shader.samplers.iter().position(|it| it.name == channel)
    {
        Some(at) => [
            TextureSize(at, 0),
            TextureSize(at, 1),
            match shader.samplers[at].dimension {
                Dimension::D3 => Bound(at).select(Layers(at), 0.0),
                _ => Bound(at).select(1.0, 0.0),
            },
        ],
        None => [0.0; 3].map(Number),
    };
    Some(match name {
        "iResolution" => [Size(0), Size(1), Number(1.0)].into(),
        "iTime" | "iGlobalTime" => [Time].into(),
        // Only a video or a sound has a time, and only an export says that a channel is one.
        "iChannelTime" => [0.0].into(),
        "iTimeDelta" => [Delta].into(),
        "iFrameRate" => [Delta.recip()].into(),
        "iFrame" => [Frame].into(),
        "iSampleRate" => [44_100.0].into(),
        "iDate" => Formula::date(),
        "iMouse" => Formula::axes(4, Drag),
        "iChannelResolution" => CHANNELS.into_iter().flat_map(resolution).collect(),
        "u_modelViewProjectionMatrix" => Transform::ModelViewProjection.into(),
        _ => return None,
    })
}
