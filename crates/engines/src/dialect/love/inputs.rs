//! The uniforms that LÖVE sets.

use crate::Condition::OnScreen;
use crate::Term::Size;
use crate::{Formula, Transform};

pub(super) fn of(name: &str) -> Option<Formula> {
    Some(match name {
        "ViewSpaceFromLocal" => Transform::ModelView.into(),
        "ClipSpaceFromView" => Transform::Projection.into(),
        "ClipSpaceFromLocal" => Transform::ModelViewProjection.into(),
        "ViewNormalFromLocal" => Formula::NormalMatrix,
        // The last two turn `gl_FragCoord.y` so that it runs down.
        "love_ScreenSize" => {
            let (scale, offset) = (OnScreen.select(-1.0, 1.0), OnScreen.select(Size(1), 0.0));
            [Size(0), Size(1), scale, offset].into()
        }
        _ => return None,
    })
}
