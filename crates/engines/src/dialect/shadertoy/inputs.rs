//! The uniforms that Shadertoy sets.

use shadewright_ir::{Dimension, Shader};

use super::CHANNELS;
use crate::Condition::Bound;
use crate::Term::{Delta, Drag, Frame, Layers, Number, Size, TextureSize, Time};
use crate::{Formula, Operation, Term, Transform};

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
        "iMouseButton" => {
            let at_least = Term::Result(Operation::Max, vec![Drag(2), Number(0.0)]);
            let left = Term::Result(Operation::Min, vec![at_least, Number(1.0)]);
            [left, Number(0.0), Number(0.0), Number(0.0)].into()
        }
        "iViewMatrix" => (0..16).map(|at| Number(f32::from(at % 5 == 0))).collect(),
        "iChannelResolution" => {
            let own = shader.uniforms.iter().find(|it| it.name == name)?;
            let channels = CHANNELS
                .into_iter()
                .take(own.array_len.unwrap_or(1) as usize);
            channels.flat_map(resolution).collect()
        }
        "u_modelViewProjectionMatrix" => Transform::ModelViewProjection.into(),
        _ => return None,
    })
}
