//! The games inside a game's folder, such as its demos, whose scripts are not its own.

use std::path::{Path, PathBuf};

use shadewright_source::{Files, read_text};

use super::lower;
use crate::reader::script::scripts::Scripts;

const CALLBACKS: [&str; 4] = ["love.load", "love.update", "love.draw", "love.run"];
/// What a line that brings in scripts has.
const LOADERS: [&str; 4] = ["require", "dofile", ".load", "path"];

/// The folder of a `main.lua` that is more than a module of that name.
fn game_of<'p>(files: &dyn Files, script: &'p Path) -> Option<&'p Path> {
    let folder = script.parent().filter(|_| script.ends_with("main.lua"))?;
    let runs = |text: String| CALLBACKS.iter().any(|it| text.contains(it));
    (files.open(&folder.join("conf.lua")).is_ok() || read_text(files, script).is_ok_and(runs))
        .then_some(folder)
}

/// Whether a script loads from a folder of that name, as from a library that comes with a demo.
fn loads(text: &str, folder: &Path) -> bool {
    const EDGES: [char; 4] = ['"', '\'', '/', '.'];
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let has_name = |line: &str| {
        line.match_indices(&*name).any(|(at, _)| {
            line[..at].ends_with(EDGES) && line[at + name.len()..].starts_with(EDGES)
        })
    };
    text.contains(&*name)
        && (text.split(['\r', '\n']))
            .any(|line| has_name(line) && LOADERS.iter().any(|it| line.contains(it)))
}

/// A game's own scripts among those under its root, and the folders of the other games there.
pub(super) fn read(
    files: &dyn Files,
    root: &Path,
    mut paths: Vec<PathBuf>,
) -> (Scripts, Vec<PathBuf>) {
    let games = paths.iter().filter_map(|it| game_of(files, it));
    let mut others = Vec::from_iter(games.filter(|it| *it != root).map(Path::to_owned));
    let mut scripts = Scripts::read(files, &[], lower::script);
    loop {
        let is_own = |path: &mut PathBuf| !others.iter().any(|it| path.starts_with(it));
        let own = Vec::from_iter(paths.extract_if(.., is_own));
        if own.is_empty() {
            return (scripts, others);
        }
        let known = scripts.all().count();
        scripts.add(files, &own);
        others
            .retain(|folder| !(scripts.all().skip(known)).any(|it| loads(it.file.text(), folder)));
    }
}
