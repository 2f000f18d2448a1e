//! The light counts of a material with `lights: true`.

use super::FIRST_WITH_LIGHT_STRUCTS;
use crate::LightCounts;

/// The number of each kind of light, by the name that stands for it.
pub(super) fn counts(
    release: u32,
    LightCounts { directional, point }: LightCounts,
) -> Vec<(String, usize)> {
    let (prefix, absent) = if release < FIRST_WITH_LIGHT_STRUCTS {
        ("MAX", "SPOT_LIGHTS HEMI_LIGHTS SHADOWS")
    } else {
        (
            "NUM",
            "SUN_LIGHTS SPOT_LIGHTS HEMI_LIGHTS RECT_AREA_LIGHTS SPOT_LIGHT_MAPS SPOT_LIGHT_COORDS \
             SUN_LIGHT_SHADOWS DIR_LIGHT_SHADOWS POINT_LIGHT_SHADOWS SPOT_LIGHT_SHADOWS \
             SPOT_LIGHT_SHADOWS_WITH_MAPS LIGHT_PROBE_GRIDS CLIPPING_PLANES",
        )
    };
    let present = [("DIR_LIGHTS", directional), ("POINT_LIGHTS", point)];
    let all = present
        .into_iter()
        .chain(absent.split(' ').map(|kind| (kind, 0)));
    all.map(|(kind, count)| (format!("{prefix}_{kind}"), count))
        .chain([("UNION_CLIPPING_PLANES".into(), 0)])
        .collect()
}
