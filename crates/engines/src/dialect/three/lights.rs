//! The light counts of a material with `lights: true`.

use super::FIRST_WITH_LIGHT_STRUCTS;
use crate::LightCounts;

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
