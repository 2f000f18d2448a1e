//! Seeded trials on whole shaders: this repository's, or those of the list that
//! `SHADEWRIGHT_SHADERS` names. `SHADEWRIGHT_EVERY=5` takes each fifth of them.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use shadewright_core::{Check, Moment, Renderer, SceneOptions};
use shadewright_glsl::syntax;
use shadewright_ide::{Document, Kind, Workspace};
use shadewright_source::{Disk, Severity};

use crate::support::repository;

const OWN: [&str; 9] = [
    "examples/ring.fsh",
    "examples/fox-trot/shaders/burn.glsl",
    "bench/shaders/cells.glsl",
    "crates/effects/effects/toon/toon.frag",
    "crates/effects/effects/toon/toon.vert",
    "crates/shadewright/tests/cli/games/gamemaker/dissolve.fsh",
    "crates/shadewright/tests/cli/games/godot/project/looks/zoom.gdshader",
    "crates/shadewright/tests/cli/games/love/glow.glsl",
    "crates/shadewright/tests/cli/games/love/look.lua",
];

/// Each with its text, and numbers that depend on nothing else.
fn shaders() -> Vec<(PathBuf, String, Rng)> {
    let paths = match std::env::var_os("SHADEWRIGHT_SHADERS").map(PathBuf::from) {
        Some(list) => {
            let (text, folder) = (
                std::fs::read_to_string(&list).unwrap(),
                list.parent().unwrap(),
            );
            text.lines()
                .map(|it| folder.join(it.split('\t').next().unwrap()))
                .collect()
        }
        None => Vec::from(OWN.map(|it| repository().join(it))),
    };
    let every = std::env::var("SHADEWRIGHT_EVERY").map_or(1, |it| it.parse().unwrap());
    let each = paths.into_iter().step_by(every).map(|path| {
        let text = Workspace::new(&Disk)
            .text(&path)
            .expect("it is a text")
            .to_string();
        let random = Rng::with_seed(text.len() as u64);
        (path, text, random)
    });
    each.collect()
}

fn renderer() -> Renderer {
    Renderer::options()
        .threads(NonZeroUsize::MIN)
        .start()
        .unwrap()
}

/// Makes one kind of request, and checks that its answer lies in the text.
fn ask(document: &Document<'_>, at: usize, request: usize) {
    let mut ranges = Vec::<Range<usize>>::new();
    match request {
        0 => ranges.extend(document.errors().into_iter().map(|it| it.range)),
        1 => ranges.extend(document.tokens().into_iter().map(|it| it.range)),
        2 => ranges.extend(
            document
                .symbols()
                .into_iter()
                .flat_map(|it| [it.range, it.name_range]),
        ),
        3 => ranges.extend(
            document
                .inactive()
                .into_iter()
                .chain(document.swatches().into_iter().map(|it| it.range)),
        ),
        4 => ranges.extend(
            document
                .highlights(at)
                .into_iter()
                .chain(document.prepare_rename(at)),
        ),
        5 => ranges.extend(document.expression_at(at).map(|it| it.range)),
        6 | 7 => ranges.extend(document.hover(at).map(|it| it.range)),
        8 | 9 => _ = document.signature(at),
        10 | 11 => ranges.push(document.complete(at).replace),
        12 => _ = (document.definition(at), document.references(at)),
        _ => _ = document.rename(at, "fresh"),
    }
    for range in ranges {
        assert!(
            document.text().get(range.clone()).is_some(),
            "{range:?} of request {request}"
        );
    }
}

#[test]
fn typing_a_character_at_a_time_finds_no_panic() {
    const MOST_TYPED: usize = 250;
    const STRAYS: [&str; 8] = ["🦊", "\"", "\\", "/*", "#", "\r", "(", "\u{feff}"];
    let (mut keystrokes, all) = (0, shaders());
    for (path, text, mut random) in all.iter().cloned() {
        let mut workspace = Workspace::new(&Disk);
        // A stretch is typed, either into its gap or with all that follows it still to come.
        let start =
            text.floor_char_boundary(random.usize(..=text.len().saturating_sub(MOST_TYPED)));
        let end = text.floor_char_boundary(start + MOST_TYPED);
        let rest = if random.bool() { &text[end..] } else { "" };
        for (typed, _) in text[start..end].char_indices() {
            let stray = STRAYS.get(random.usize(..60)).copied().unwrap_or_default();
            let now = [&text[..start + typed], stray, rest].concat();
            workspace.set(&path, &now);
            let asked = std::panic::AssertUnwindSafe(|| {
                let document = workspace.open(&path);
                ask(&document, start + typed + stray.len(), random.usize(6..12));
                let kinds = if random.usize(..10) == 0 { 14 } else { 12 };
                ask(
                    &document,
                    random.usize(..now.len() + 2),
                    random.usize(..kinds),
                );
            });
            assert!(
                std::panic::catch_unwind(asked).is_ok(),
                "{} as {now:?}",
                path.display()
            );
            keystrokes += 1;
        }
    }
    println!("{keystrokes} keystrokes in {} files", all.len());
}

fn options(workspace: &Workspace<'static>) -> SceneOptions {
    SceneOptions::new()
        .files(workspace.files().clone())
        .size(24, 16)
}

fn picture(
    renderer: &mut Renderer,
    workspace: &Workspace<'static>,
    input: &Path,
) -> Option<Vec<u8>> {
    let scene = options(workspace).open(input).ok()?;
    Some(renderer.render(&scene, Moment::at(0.1)).ok()?.rgba().into())
}

#[test]
fn renaming_leaves_the_picture_as_it_was() {
    use Kind::*;
    let (mut renderer, mut changed) = (renderer(), Vec::new());
    let (mut drawn, mut counts) = (0, BTreeMap::<_, [usize; 2]>::new());
    for (path, _, mut random) in shaders() {
        let mut workspace = Workspace::new(&Disk);
        let Some(input) = workspace.open(&path).inputs().pop() else {
            continue;
        };
        let Some(before) = picture(&mut renderer, &workspace, &input) else {
            continue;
        };
        let mut renamed = Vec::new();
        for (number, kind) in [
            Local, Local, Parameter, Function, Varying, Macro, Constant, Struct,
        ]
        .into_iter()
        .enumerate()
        {
            let document = workspace.open(&path);
            let mut names = document.tokens();
            names.retain(|it| {
                it.kind == kind
                    && it.is_declaration
                    && document.prepare_rename(it.range.start).is_ok()
            });
            let Some(name) = random.choice(names) else {
                continue;
            };
            let (old, count) = (
                &document.text()[name.range.clone()],
                counts.entry(format!("{kind:?}")).or_default(),
            );
            match document.rename(name.range.start, &format!("fresh{number}")) {
                Ok(edits) => {
                    assert!(edits.iter().any(|it| it.location.range == name.range));
                    workspace.apply(&edits);
                    renamed.push(old.to_owned());
                    count[0] += 1;
                }
                Err(refusal) => {
                    println!("{}: {old}: {refusal}", path.display());
                    count[1] += 1;
                }
            }
        }
        drawn += 1;
        if picture(&mut renderer, &workspace, &input) != Some(before) {
            changed.push(format!("{}: {renamed:?}", path.display()));
        }
    }
    println!("{drawn} pictures; renamed and refused: {counts:?}");
    assert_eq!(changed, [""; 0]);
    assert!(
        ["Local", "Function", "Varying"]
            .iter()
            .all(|it| counts[*it][0] > 0)
    );
}

#[test]
fn errors_are_where_check_has_them() {
    let (mut renderer, mut differing, mut faulty, mut tried) = (renderer(), Vec::new(), 0, 0);
    for (path, text, mut random) in shaders() {
        let tokens = Vec::from_iter(syntax::tokens(&text).filter(|it| !it.is_trivia()));
        let mut workspace = Workspace::new(&Disk);
        if !shadewright_source::Kind::of(&path).is_shader()
            || workspace.open(&path).inputs() != [path.clone()]
        {
            continue;
        }
        // As it is, without one token, and with a float made whole.
        let floats = Vec::from_iter(
            tokens
                .iter()
                .filter(|it| it.is_number() && it.text.contains('.')),
        );
        let slips = [
            Some((0..0, "")),
            random.choice(&tokens).map(|it| (it.range(), "")),
            random.choice(floats).map(|it| (it.range(), "1")),
        ];
        for (range, new) in slips.into_iter().flatten() {
            let mut now = text.clone();
            now.replace_range(range.clone(), new);
            workspace.set(&path, &now);
            let report = renderer
                .check([&path], &Check::with(options(&workspace)))
                .unwrap();
            let is_own = |it: &shadewright_core::Message| {
                it.place
                    .as_ref()
                    .is_some_and(|it| Path::new(&it.file) == path)
            };
            let theirs = report
                .messages
                .iter()
                .filter(|it| it.severity == Severity::Error && is_own(it));
            let mut theirs =
                Vec::from_iter(theirs.map(|it| (it.place.clone().unwrap().line, it.code)));
            let source = shadewright_source::SourceFile::user("", &*now);
            let ours = workspace.open(&path).errors().into_iter();
            let ours = ours.filter(|it| {
                it.severity == Severity::Error && !it.related.iter().any(|own| own.1 == it.message)
            });
            let mut ours =
                Vec::from_iter(ours.map(|it| (source.line_at(it.range.start).0, it.code)));
            for list in [&mut ours, &mut theirs] {
                list.sort_unstable();
                list.dedup();
            }
            (tried, faulty) = (tried + 1, faulty + usize::from(!theirs.is_empty()));
            if ours != theirs {
                differing.push(format!(
                    "{} with {new:?} for {:?}: {ours:?}, but {theirs:?}",
                    path.display(),
                    &text[range]
                ));
            }
        }
    }
    println!(
        "{tried} texts, {faulty} with errors, {} differing\n{}",
        differing.len(),
        differing.join("\n")
    );
    assert!(faulty > 0 && differing.is_empty());
}
