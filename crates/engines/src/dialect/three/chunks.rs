//! What `#include <name>` brings in. The chunks are written from Three.js's formulas.

/// Each has sections that begin with a line `//: name`, or several names for one text.
const LIBRARIES: [&str; 4] = [
    include_str!("chunks/common.glsl"),
    include_str!("chunks/colour.glsl"),
    include_str!("chunks/lights.glsl"),
    include_str!("chunks/material.glsl"),
];

/// The starts of the names of chunks that do nothing while their feature is off, as it is here.
const INERT: &str = "alphahash_ alphamap_ aomap_ batching_ bumpmap_ clearcoat_ clipping_planes_ displacementmap_ \
    emissivemap_ envmap_ iridescence_ lightmap_ logdepthbuf_ map_particle_ morph normal_fragment_maps normalmap_ \
    metalnessmap_pars roughnessmap_pars specularmap_pars shadowmap_ skin transmission_ uv2_";

/// An old name, its new one, and the last release that knew the old.
const RENAMED: [(&str, &str, u32); 3] = [
    ("encodings_fragment", "colorspace_fragment", 153),
    ("encodings_pars_fragment", "colorspace_pars_fragment", 153),
    ("output_fragment", "opaque_fragment", 153),
];

fn sections() -> impl Iterator<Item = (&'static str, &'static str)> {
    let sections = LIBRARIES
        .iter()
        .flat_map(|library| library.split("//: ").skip(1));
    let sections = sections.filter_map(|section| section.split_once('\n'));
    sections.flat_map(|(names, text)| names.split_whitespace().map(move |name| (name, text)))
}

pub(super) fn find(name: &str, release: u32) -> Result<&'static str, String> {
    if let Some(&(_, new, last)) = RENAMED.iter().find(|(old, ..)| *old == name) {
        if release <= last {
            return find(new, release);
        }
        return Err(format!(
            "Three.js renamed it to `{new}`; write that, or give --engine three@{last}. Do not delete the line: colours would change, as they turn visibly darker without the conversion to sRGB"
        ));
    }
    if let Some((_, text)) = sections().find(|(known, _)| *known == name) {
        return Ok(text);
    }
    let is_staged = ["_vertex", "_fragment", "_fragment_maps", "_fragment_begin"]
        .iter()
        .any(|end| name.ends_with(end));
    if is_staged
        && INERT
            .split_whitespace()
            .any(|start| name.starts_with(start))
    {
        return Ok("");
    }
    Err(
        match shadewright_source::closest(name, sections().map(|(known, _)| known)) {
            Some(close) => format!("did you mean Three.js's `{close}`?"),
            None => format!(
                "it is not among the Three.js chunks that are built in; save it as a file named `{name}`, and give its folder with -I"
            ),
        },
    )
}

/// Whether a text includes a chunk of any release.
pub(super) fn any_included(code: &str) -> bool {
    let names = code.lines().filter_map(|line| {
        let rest = line
            .trim_start()
            .strip_prefix('#')?
            .trim_start()
            .strip_prefix("include")?;
        Some(rest.trim_start().strip_prefix('<')?.split_once('>')?.0)
    });
    names.take(100).any(|name| find(name, 0).is_ok())
}
