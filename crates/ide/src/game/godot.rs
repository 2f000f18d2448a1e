//! The ways in which a Godot script may reach a uniform that no one line shows.

use std::path::Path;
use std::sync::Arc;

use shadewright_source::Kind;

use super::forms::{is_in_word, words};
use crate::Location;

type Texts = [(Arc<Path>, Arc<str>)];

const SETTERS: [&str; 2] = ["shader_param", "ShaderParam"];

/// Whether a script may run with several shaders: it changes a node's, or another script extends it.
pub(super) fn serves_several(texts: &Texts, path: &Path, text: &str) -> bool {
    if path.extension().is_none_or(|it| it != "gd" && it != "cs") {
        return false;
    }
    let is_assigned = |name: &str| {
        let mut rests = words(text, name).map(|at| text[at + name.len()..].trim_start());
        rests.any(|it| it.starts_with('=') && !it.starts_with("=="))
    };
    let class = text.split_once("class_name ").map(|it| first_word(it.1));
    let stem = path.file_stem().and_then(|it| it.to_str());
    let is_heir = |line: &str| {
        let base = line.split_once("extends ").map_or("", |it| it.1);
        let mut names = [class, stem].into_iter().flatten();
        names.any(|name| words(base, name).next().is_some())
    };
    let mut owners = ["shader", "material", "Shader", "Material"].into_iter();
    owners.any(is_assigned) || texts.iter().any(|it| it.1.lines().any(is_heir))
}

/// A setter whose name is worked out as the game runs, and may be this one.
pub(super) fn computed_setter(texts: &Texts, name: &str) -> Option<Location> {
    let quoted = format!("\"{name}\"");
    let is_resource = |path: &Path| Kind::of(path) == Kind::GodotResource;
    let is_saved = (texts.iter()).any(|it| is_resource(&it.0) && it.1.contains(&quoted));
    texts.iter().find_map(|(path, text)| {
        let is_spelled = || {
            let mut all = words(text, name);
            is_saved || all.any(|at| !text[..at].ends_with(['"', '\'', '/']))
        };
        let mut calls = SETTERS.iter().flat_map(|it| text.match_indices(it));
        let (at, _) = calls.find(|&(at, _)| match known_start(&text[at..]) {
            Some("") => is_spelled(),
            start => start.is_some_and(|it| name.starts_with(it)),
        })?;
        let (path, range) = (path.to_path_buf(), at..at);
        Some(Location { path, range })
    })
}

fn first_word(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(is_in_word).len()]
}

/// How the name starts, unless a call or a property's path spells all of it.
fn known_start(setter: &str) -> Option<&str> {
    let rest = setter.trim_start_matches(is_in_word);
    let argument = || {
        Some(
            rest.strip_prefix('(')?
                .trim_start_matches([' ', '&', '$', '\\']),
        )
    };
    let literal = match rest.strip_prefix('/') {
        Some(path) => path,
        None => match argument()?.strip_prefix(['"', '\'']) {
            Some(literal) => literal,
            None => return Some(""),
        },
    };
    let start = first_word(literal);
    let after = literal[start.len()..].trim_start_matches(['\\', '"', '\'', ' ']);
    after.starts_with(['%', '{', '+']).then_some(start)
}
