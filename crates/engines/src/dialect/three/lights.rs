//! The light counts and uniforms of a material with `lights: true`.

use super::{FIRST_WITH_LIGHT_STRUCTS, LEGACY};
use crate::built_in::BuiltIn;
use crate::{LightCounts, Situation};

/// Defines the number of each kind of light.
pub(super) fn counts(release: u32, LightCounts { directional, point }: LightCounts) -> String {
    let (prefix, absent) = if release < FIRST_WITH_LIGHT_STRUCTS {
        ("MAX", "SPOT_LIGHTS HEMI_LIGHTS SHADOWS")
    } else {
        (
            "NUM",
            "SPOT_LIGHTS HEMI_LIGHTS RECT_AREA_LIGHTS DIR_LIGHT_SHADOWS POINT_LIGHT_SHADOWS SPOT_LIGHT_SHADOWS CLIPPING_PLANES",
        )
    };
    let present = [("DIR_LIGHTS", directional), ("POINT_LIGHTS", point)];
    let all = present
        .into_iter()
        .chain(absent.split(' ').map(|kind| (kind, 0)));
    all.map(|(kind, count)| format!("#define {prefix}_{kind} {count}\n"))
        .collect()
}

/// One property of each light of a kind.
#[derive(Clone, Copy)]
enum Property {
    DirectionalColour,
    Direction,
    PointColour,
    Position,
    Range,
    Decay,
}

impl Property {
    /// `member` is the end of a legacy name, or a field of a current struct.
    fn named(kind: &str, member: &str) -> Option<Self> {
        Some(match (kind, member.to_lowercase().as_str()) {
            ("directional", "color") => Self::DirectionalColour,
            ("directional", "direction") => Self::Direction,
            ("point", "color") => Self::PointColour,
            ("point", "position") => Self::Position,
            ("point", "distance") => Self::Range,
            ("point", "decay") => Self::Decay,
            _ => return None,
        })
    }

    fn of_each(self, now: &Situation, release: u32) -> Vec<Vec<f32>> {
        let space = if release <= LEGACY {
            glam::Mat4::IDENTITY
        } else {
            now.camera.view
        };
        let decay = if release >= FIRST_WITH_SQUARE_DECAY {
            2.0
        } else {
            1.0
        };
        let (directional, point) = (now.lights.directional.iter(), now.lights.point.iter());
        let numbers = |vector: glam::Vec3| vector.to_array().to_vec();
        match self {
            Self::DirectionalColour => directional.map(|light| numbers(light.colour)).collect(),
            Self::Direction => directional
                .map(|light| numbers(space.transform_vector3(light.direction)))
                .collect(),
            Self::PointColour => point.map(|light| numbers(light.colour)).collect(),
            Self::Position => point
                .map(|light| numbers(space.transform_point3(light.position)))
                .collect(),
            Self::Range => point.map(|light| vec![light.range]).collect(),
            Self::Decay => point
                .map(|light| vec![light.decay.unwrap_or(decay)])
                .collect(),
        }
    }
}

const FIRST_WITH_SQUARE_DECAY: u32 = 147;

/// `pointLightColor` is a legacy array, and `pointLights[1].color` a member of a current one.
pub(super) fn built_in(name: &str, release: u32) -> Option<BuiltIn> {
    if name == "ambientLightColor" {
        return Some(BuiltIn::new(|now| now.lights.ambient.to_array()));
    }
    let (kind, rest) = name.split_once("Light")?;
    if release < FIRST_WITH_LIGHT_STRUCTS {
        let property = Property::named(kind, rest)?;
        return Some(BuiltIn::new(move |now| {
            property.of_each(now, release).concat()
        }));
    }
    let (index, member) = rest.strip_prefix("s[")?.split_once("].")?;
    let (index, property) = (index.parse().ok()?, Property::named(kind, member)?);
    Some(BuiltIn::new(move |now| {
        property
            .of_each(now, release)
            .into_iter()
            .nth(index)
            .unwrap_or_default()
    }))
}
