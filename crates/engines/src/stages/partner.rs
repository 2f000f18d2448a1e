//! Telling from their names that two files are the stages of one shader.

use std::path::Path;

/// What a name calls the vertex stage, and what its partner's then calls the fragment stage.
const MARKS: [(&str, &str); 11] = [
    ("vsh", "fsh"),
    ("vert", "frag"),
    ("vertex", "fragment"),
    ("vertex", "pixel"),
    ("vertex", "frag"),
    ("vs", "fs"),
    ("vs", "ps"),
    ("vp", "fp"),
    ("vshader", "fshader"),
    ("glslv", "glslf"),
    ("vert", "fs"),
];

/// An extension that says nothing of the stage.
const NEUTRAL: &str = "glsl";

fn words(path: &Path) -> Vec<String> {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    name.split(['.', '_', '-', ' '])
        .map(str::to_owned)
        .collect()
}

pub(super) fn is_neutral(path: &Path) -> bool {
    super::has_extension(path, NEUTRAL)
}

/// Whether the names differ only in their marks, as `SkyVS.vert` and `SkyPS.frag` do.
pub(super) fn are_pair(vertex: &Path, fragment: &Path) -> bool {
    let (vertex, fragment) = (words(vertex), words(fragment));
    let match_up = |(v, f): (&String, &String)| {
        v == f
            || MARKS.iter().any(|&(v_mark, f_mark)| {
                let same =
                    |rests: (Option<&str>, Option<&str>)| rests.0.is_some() && rests.0 == rests.1;
                same((v.strip_suffix(v_mark), f.strip_suffix(f_mark)))
                    || v_mark.len() > 2 && same((v.strip_prefix(v_mark), f.strip_prefix(f_mark)))
                    || v == v_mark && f == NEUTRAL
            })
    };
    vertex != fragment
        && vertex.len() == fragment.len()
        && vertex.iter().zip(&fragment).all(match_up)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_names_by_their_marks() {
        let pair = |vertex, fragment| are_pair(Path::new(vertex), Path::new(fragment));
        for (vertex, fragment) in [
            ("a.vsh", "A.FSH"),
            ("a.vert", "a.glsl"),
            ("SkyVS.vert", "SkyPS.frag"),
            ("vertex.glsl", "fragment.glsl"),
            ("a.vert.glsl", "a.frag.glsl"),
            ("vertexShader.glsl", "fragmentShader.glsl"),
            ("vertex_colour.vs", "vertex_colour.fs"),
        ] {
            assert!(pair(vertex, fragment), "{vertex} and {fragment}");
            assert!(!pair(fragment, vertex), "{fragment} and {vertex}");
        }
        assert!(!pair("a.vert", "b.frag") && !pair("a.vert", "a.png") && !pair("a.frag", "a.frag"));
    }
}
