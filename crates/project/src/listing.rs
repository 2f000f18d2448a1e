//! A folder's names, indexed so that a stage finds its partner without reading them all.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use shadewright_source::Files;

use crate::Kind;
use crate::reader::shadertoy::Tabs;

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
pub(crate) const NEUTRAL: &str = "glsl";

/// With a `.yyp` or `project.godot`, what lies at the top of a game.
const ROOT_NAMES: [&str; 2] = ["main.lua", "package.json"];

#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Vertex,
    Fragment,
}

#[derive(Debug, Default)]
pub(crate) struct Listing {
    by_words: BTreeMap<Vec<String>, Vec<PathBuf>>,
    /// Whether it is the top of a game or of a repository.
    pub is_root: bool,
    pub is_game: bool,
    pub tabs: Tabs,
}

impl Listing {
    pub fn of(files: &dyn Files, folder: &Path) -> Self {
        let mut listing = Self::default();
        for path in files.list(folder).unwrap_or_default() {
            let is_marker = ROOT_NAMES.iter().any(|name| path.ends_with(name));
            listing.is_game |= is_marker || Kind::of(&path) == Kind::Game;
            listing.is_root |= listing.is_game || path.ends_with(".git");
            listing.tabs.add(&path);
            listing.by_words.entry(words(&path)).or_default().push(path);
        }
        listing
    }

    /// The files whose names differ from this one's only in the marks of that stage, as
    /// `SkyVS.vert` does from `SkyPS.frag`, in order.
    pub fn partners(&self, path: &Path, stage: Stage) -> Vec<&PathBuf> {
        let own = words(path);
        let mut starts = vec![Vec::new()];
        for word in &own {
            let next = counterparts(word, stage);
            starts = (starts.iter())
                .flat_map(|start| next.iter().map(move |word| with(start, word)))
                .filter(|start| self.has_start(start))
                .collect();
        }
        let others = starts.iter().filter(|words| **words != own);
        let found = others.filter_map(|words| self.by_words.get(words));
        let mut paths: Vec<_> = found.flatten().collect();
        paths.sort();
        paths
    }

    /// A name in the case that the folder has it in.
    pub fn spelling<'a>(&'a self, name: &'a OsStr) -> &'a OsStr {
        let alike = self.by_words.get(&words(name.as_ref())).into_iter();
        let own = alike.flatten().filter_map(|it| it.file_name());
        let lower = |it: &OsStr| it.to_string_lossy().to_lowercase();
        let same = own.filter(|it| lower(it) == lower(name));
        same.min_by_key(|it| *it != name).unwrap_or(name)
    }

    fn has_start(&self, start: &Vec<String>) -> bool {
        let mut later = self.by_words.range::<Vec<String>, _>(start..);
        later.next().is_some_and(|(all, _)| all.starts_with(start))
    }
}

fn with(start: &[String], word: &str) -> Vec<String> {
    [start, &[word.to_owned()]].concat()
}

fn words(path: &Path) -> Vec<String> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let words = name.split(['.', '_', '-', ' ']);
    words.map(str::to_lowercase).collect()
}

/// What a word may become in the name of that stage's file.
fn counterparts(word: &str, stage: Stage) -> Vec<String> {
    let mut all = vec![word.to_owned()];
    for (vertex, fragment) in MARKS {
        let ((from, to), (whole_from, whole_to)) = match stage {
            Stage::Vertex => ((fragment, vertex), (NEUTRAL, vertex)),
            Stage::Fragment => ((vertex, fragment), (vertex, NEUTRAL)),
        };
        let after = word.strip_prefix(from).filter(|_| vertex.len() > 2);
        all.extend(word.strip_suffix(from).map(|rest| format!("{rest}{to}")));
        all.extend(after.map(|rest| format!("{to}{rest}")));
        all.extend((word == whole_from).then(|| whole_to.to_owned()));
    }
    all.sort();
    all.dedup();
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_partner(own: &str, other: &str, stage: Stage) -> bool {
        let by_words = [own, other].map(|name| (words(name.as_ref()), vec![name.into()]));
        let listing = Listing {
            by_words: by_words.into(),
            ..Listing::default()
        };
        !listing.partners(own.as_ref(), stage).is_empty()
    }

    #[test]
    fn pairs_names_by_their_marks() {
        let pair = |vertex, fragment| {
            let found = is_partner(vertex, fragment, Stage::Fragment);
            assert_eq!(found, is_partner(fragment, vertex, Stage::Vertex));
            found
        };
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
