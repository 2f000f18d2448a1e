//! The uniforms that GameMaker sets.

use crate::Condition::{HasDirectional, HasPoint, Lit};
use crate::LightProperty::{self, Direction, DirectionalColour, PointColour, Position, Range};
use crate::Term::{self, Ambient, Light};
use crate::{Formula, Transform};

/// In the order of the `MATRIX_` macros.
const MATRICES: [Transform; 5] = [
    Transform::View,
    Transform::Projection,
    Transform::Model,
    Transform::ModelView,
    Transform::ModelViewProjection,
];

pub(super) fn of(name: &str) -> Option<Formula> {
    let off = |_| [0.0; 4].map(Term::Number);
    let directional = |at| HasDirectional(at).select(1.0, 0.0);
    Some(match name {
        "gm_Matrices" => Formula::Matrices(MATRICES.into()),
        "gm_LightingEnabled" => [Lit.select(1.0, 0.0)].into(),
        "gm_AmbientColour" => Formula::axes(3, Ambient),
        "gm_Lights_Colour" => lights(
            |at| row(DirectionalColour, at, directional(at)),
            |at| row(PointColour, at, HasPoint(at).select(1.0, 0.0)),
        ),
        "gm_Lights_Direction" => {
            let away = |at, axis| HasDirectional(at).select(-Light(Direction(None), at, axis), 0.0);
            lights(
                |at| [away(at, 0), away(at, 1), away(at, 2), directional(at)],
                off,
            )
        }
        "gm_Lights_PosRange" => lights(off, |at| row(Position(None), at, Light(Range, at, 0))),
        "gm_VS_FogEnabled"
        | "gm_PS_FogEnabled"
        | "gm_FogStart"
        | "gm_RcpFogRange"
        | "gm_FogColour"
        | "gm_AlphaTestEnabled"
        | "gm_AlphaRefValue" => [0.0].into(),
        _ => return None,
    })
}

/// Of the eight lights, the first four are directional and the rest are point lights.
fn lights(directional: impl Fn(usize) -> [Term; 4], point: impl Fn(usize) -> [Term; 4]) -> Formula {
    (0..4)
        .flat_map(directional)
        .chain((0..4).flat_map(point))
        .collect()
}

fn row(property: LightProperty, at: usize, w: Term) -> [Term; 4] {
    let [x, y, z] = [0, 1, 2].map(|axis| Light(property, at, axis));
    [x, y, z, w]
}
