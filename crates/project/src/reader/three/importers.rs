//! Which of a game's scripts and pages import which.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use shadewright_source::{Files, read_long_text, tidy};

use super::package::{Package, is_library};
use crate::Kind;

/// A larger script is a bundle, of scripts that are there too.
const LARGEST: usize = 512 << 10;
/// How many of the scripts above a file are followed.
const MOST_ANCESTORS: usize = 64;

/// Each name that may be a file's, with the script that spells it, by its stem.
#[derive(Default)]
pub(super) struct Importers(HashMap<String, Vec<(PathBuf, String)>>);

fn stem(name: &str) -> &str {
    let last = name
        .trim_end_matches('/')
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or(name);
    last.split(['.', '?']).next().unwrap_or(last)
}

/// The quoted names in a script that may be imports. It is not parsed, since most are not wanted.
fn names(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices(['\'', '"', '`'])
        .filter_map(|(at, quote)| {
            let rest = &text[at + 1..];
            let end = rest
                .bytes()
                .take(200)
                .position(|it| b"'\"` \r\n".contains(&it))?;
            let (name, before) = (&rest[..end], text[..at].trim_end_matches([' ', '(', '=']));
            let is_import = ["from", "import", "require", "src"]
                .iter()
                .any(|it| before.ends_with(it));
            let is_shader =
                || Kind::of(name.split('?').next().unwrap_or(name).as_ref()).is_shader();
            (rest[end..].starts_with(quote) && end > 0 && (is_import || is_shader()))
                .then_some(name)
        })
}

/// Whether it is no part of the page: a test, a story or a copy of a library.
fn is_aside(script: &Path) -> bool {
    let name = script.to_string_lossy();
    is_library(&format!("./{name}"))
        || [".min.", ".test.", ".spec.", ".d.ts"]
            .iter()
            .any(|it| name.contains(it))
}

impl Importers {
    pub fn of(files: &dyn Files, scripts: Vec<PathBuf>) -> Self {
        let mut all = Self::default();
        for script in scripts.into_iter().filter(|it| !is_aside(it)) {
            let text = read_long_text(files, &script, LARGEST).unwrap_or_default();
            for name in names(&text) {
                all.0
                    .entry(stem(name).into())
                    .or_default()
                    .push((tidy(&script), name.into()));
            }
        }
        all
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The scripts that name a file.
    pub fn direct(&self, files: &dyn Files, package: &Package, file: &Path) -> Vec<PathBuf> {
        let name =
            |path: &Path| stem(&path.file_name().unwrap_or_default().to_string_lossy()).to_owned();
        let folder = file.parent().filter(|_| name(file) == "index");
        let stems = [Some(file), folder].into_iter().flatten().map(name);
        let mut found = Vec::new();
        for (script, spelled) in stems.filter_map(|it| self.0.get(&it)).flatten() {
            let is_it = |path: Option<PathBuf>| path.is_some_and(|it| it == file);
            let means_it = || match spelled.starts_with("./") || spelled.starts_with("../") {
                // Most are some other file's, which shows without looking.
                true if tidy(&script.with_file_name(spelled))
                    .parent()
                    .is_some_and(|it| file.starts_with(it)) =>
                {
                    is_it(package.resolve(files, script, spelled))
                }
                true => false,
                false => is_it(package.resolve(files, script, spelled)),
            };
            let is_served = || {
                (Kind::of(file).is_shader() || super::page::is_page(script))
                    && file.ends_with(spelled.trim_start_matches(['.', '/']))
                    && is_it(package.asset(files, &[script], spelled))
            };
            if found.len() < MOST_ANCESTORS
                && script != file
                && !found.contains(script)
                && (means_it() || is_served())
            {
                found.push(script.clone());
            }
        }
        found
    }

    /// The scripts that lead to a script, and those of them that a page starts from, nearest first.
    pub fn above(
        &self,
        files: &dyn Files,
        package: &Package,
        script: &Path,
    ) -> (HashSet<PathBuf>, Vec<PathBuf>) {
        let (mut all, mut tops, mut next) = (vec![script.to_path_buf()], Vec::new(), 0);
        while let Some(own) = all.get(next).cloned() {
            let importers = self.direct(files, package, &own);
            tops.extend(importers.is_empty().then_some(own));
            for importer in importers {
                if all.len() < MOST_ANCESTORS && !all.contains(&importer) {
                    all.push(importer);
                }
            }
            next += 1;
        }
        // In a circle of imports, none is the top.
        tops.extend(all.last().filter(|_| tops.is_empty()).cloned());
        (all.into_iter().collect(), tops)
    }
}
