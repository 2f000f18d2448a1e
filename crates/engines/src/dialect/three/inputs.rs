//! The uniforms that Three.js sets.

use shadewright_ir::Uniform;

use super::{FIRST_WITH_LIGHT_STRUCTS, LEGACY};
use crate::Condition::{OnScreen, Orthographic};
use crate::{Formula, LightProperty, Term, Transform};

const FIRST_WITH_SQUARE_DECAY: u32 = 147;

pub(super) fn of(uniform: &Uniform, release: u32) -> Option<Formula> {
    Some(match uniform.name.as_str() {
        "modelMatrix" => Transform::Model.into(),
        "viewMatrix" => Transform::View.into(),
        "modelViewMatrix" => Transform::ModelView.into(),
        "projectionMatrix" => Transform::Projection.into(),
        "normalMatrix" => Formula::NormalMatrix,
        "cameraPosition" => Formula::axes(3, Term::Eye),
        "isOrthographic" => [Orthographic.select(1.0, 0.0)].into(),
        "toneMappingExposure" => [1.0].into(),
        "outputIsSRGB" => [OnScreen.select(1.0, 0.0)].into(),
        "ambientLightColor" => Formula::axes(3, Term::Ambient),
        _ => return lights(uniform, release),
    })
}

/// `pointLightColor` is a legacy array, and `pointLights[1].color` a member of a current one.
fn lights(uniform: &Uniform, release: u32) -> Option<Formula> {
    let (kind, rest) = uniform.name.split_once("Light")?;
    let (indices, member) = if release < FIRST_WITH_LIGHT_STRUCTS {
        (
            0..=uniform.array_len.unwrap_or(1).saturating_sub(1) as usize,
            rest,
        )
    } else {
        let (index, member) = rest.strip_prefix("s[")?.split_once("].")?;
        let index = index.parse().ok()?;
        (index..=index, member)
    };
    let space = (release > LEGACY).then_some(Transform::View);
    let (property, width) = match (kind, member.to_lowercase().as_str()) {
        ("directional", "color") => (LightProperty::DirectionalColour, 3),
        ("directional", "direction") => (LightProperty::Direction(space), 3),
        ("point", "color") => (LightProperty::PointColour, 3),
        ("point", "position") => (LightProperty::Position(space), 3),
        ("point", "distance") => (LightProperty::Range, 1),
        ("point", "decay") if release < FIRST_WITH_SQUARE_DECAY => (LightProperty::Decay(1.0), 1),
        ("point", "decay") => (LightProperty::Decay(2.0), 1),
        _ => return None,
    };
    let light = |index| (0..width).map(move |axis| Term::Light(property, index, axis));
    Some(indices.flat_map(light).collect())
}
