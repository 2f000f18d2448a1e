//! What could follow a `#`.

use std::ops::Range;
use std::path::Path;

use shadewright_engines::project_folder;
use shadewright_glsl::syntax::Token;
use shadewright_glsl::vocabulary;
use shadewright_source::{self as source, Entry, Files};

use super::item;
use crate::glossary::Glossary;
use crate::view::View;
use crate::{Completion, Document, Kind};

/// `line` is the directive's tokens before the word at hand. `None` where any code can stand.
pub(super) fn complete(
    document: &Document<'_>,
    view: View<'_>,
    line: &[Token<'_>],
    offset: usize,
    replace: &mut Range<usize>,
) -> Option<Vec<Completion>> {
    let words = |all: &[&str], kind| {
        Vec::from_iter(
            all.iter()
                .map(|it| item(it, kind, "", &view.shader.about(it))),
        )
    };
    let texts = Vec::from_iter(line.iter().map(|it| it.text));
    Some(match texts[..] {
        [_] => {
            let has_grammar = view.shader.kind.is_some();
            let all = vocabulary::DIRECTIVES.iter();
            let all =
                all.filter(|it| !(has_grammar && ["version", "extension", "line"].contains(it)));
            let each = |name: &&str| {
                let entry = Glossary::glsl().in_place("directive", name);
                item(name, Kind::Directive, "", entry.map_or("", |it| it.about))
            };
            all.map(each).collect()
        }
        [_, "include", ..] => include(document, view, line[1].end()..offset, replace),
        [_, "ifdef" | "ifndef" | "undef"] | [_, "if" | "elif", ..] => {
            let mut all = [false, true].map(|it| view.macros(offset, it)).concat();
            // The other stage's are not defined here, and are what a condition is for.
            let entries = Glossary::of(view.engine()).entries.iter();
            let flags = entries.filter(|it| it.heading.starts_with('#'));
            all.extend(flags.map(|it| item(it.name, Kind::Macro, "", it.about)));
            all.retain(|it| !matches!(it.kind, Kind::Type | Kind::Keyword));
            let mut seen = std::collections::HashSet::new();
            all.retain(|it| seen.insert(it.label.clone()));
            all
        }
        [_, "extension"] => words(vocabulary::extensions(view.tree().version), Kind::Macro),
        [_, "extension", _, ":"] => words(&["enable", "require", "warn", "disable"], Kind::Keyword),
        [_, "define", _, ..] => return None,
        _ => Vec::new(),
    })
}

/// `typed` is what follows the word `include`.
fn include(
    document: &Document<'_>,
    view: View<'_>,
    typed: Range<usize>,
    replace: &mut Range<usize>,
) -> Vec<Completion> {
    let (source, files) = (view.source(), document.workspace.files());
    let Some(text) = source.text().get(typed.clone()).map(str::trim_start) else {
        return Vec::new();
    };
    let Some(name) = text
        .strip_prefix(['"', '<'])
        .filter(|it| !it.contains(['"', '>']))
    else {
        return Vec::new();
    };
    let (folder, start) = name.split_at(name.rfind('/').map_or(0, |it| it + 1));
    let rest = &source.text()[typed.end..source.code_range().end];
    let length = rest.find(|it: char| "\"></".contains(it) || it.is_whitespace());
    *replace = typed.end - start.len()..typed.end + length.unwrap_or(rest.len());
    let own = Path::new(source.name());
    let mut all = Vec::new();
    if text.starts_with('<') && folder.is_empty() {
        let chunks = Glossary::of(view.engine())
            .entries
            .iter()
            .filter(|it| it.has("chunk"));
        all.extend(chunks.map(|it| item(it.name, Kind::File, "", it.about)));
    }
    let top = match folder.strip_prefix("res://") {
        Some(rest) => project_folder(files, own).map(|it| it.join(rest)),
        None => own.parent().map(|it| it.join(folder)),
    };
    let is_wanted = |it: &Path| {
        let kind = source::Kind::of(it);
        let is_text = matches!(it.extension(), Some(end) if end == "h" || end == "inc");
        (kind.is_shader() || is_text) && it.file_name() != own.file_name()
    };
    if all.is_empty() {
        all.extend(top.iter().flat_map(|it| paths(files, it, is_wanted)));
    }
    all
}

/// The folders in a folder, and those of its files that are wanted.
pub(crate) fn paths(
    files: &dyn Files,
    folder: &Path,
    is_wanted: impl Fn(&Path) -> bool,
) -> Vec<Completion> {
    let listed = files.list(folder).unwrap_or_default();
    let each = listed.iter().filter_map(|path| {
        let name = path
            .file_name()?
            .to_str()
            .filter(|it| !it.starts_with('.'))?;
        match files.entry(path) {
            Entry::File => is_wanted(path).then(|| item(name, Kind::File, "", "")),
            Entry::Other => None,
            _ => Some(item(&format!("{name}/"), Kind::Folder, "", "")),
        }
    });
    let mut all = Vec::from_iter(each);
    all.sort_by(|a, b| (a.kind == Kind::Folder, &a.label).cmp(&(b.kind == Kind::Folder, &b.label)));
    all
}
