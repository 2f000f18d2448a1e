//! Real shaders, cut at random places as if they were being typed.

use std::path::{Path, PathBuf};

use shadewright_engines::{Analysed, Engine, Options, Stages};
use shadewright_glsl::{Stage, syntax};
use shadewright_source::{Disk, Files, SourceFile, read_text};

const EXTENSIONS: &str = "glsl frag vert fsh vsh fs vs gdshader gdshaderinc shader";

fn shaders_in(folder: &Path) -> Vec<PathBuf> {
    let mut entries = Disk.list(folder).unwrap_or_default();
    entries.sort();
    let found = entries.into_iter().flat_map(|path| {
        let extension = path.extension().unwrap_or_default();
        match EXTENSIONS.split(' ').any(|it| extension == it) {
            true => vec![path],
            false => shaders_in(&path),
        }
    });
    found.collect()
}

/// The names that are visible at an offset, each with where it was declared.
fn visible(analysed: &Analysed, offset: usize) -> Vec<(String, String, u32)> {
    let Analysed {
        analysis,
        sources,
        file,
    } = analysed;
    let all = analysis.scopes.visible(sources, *file, offset).into_iter();
    let own = all.filter(|it| !sources.is_hidden(it.span));
    own.map(|it| {
        (
            it.name.clone(),
            sources[it.span.file].name().into(),
            it.span.start,
        )
    })
    .collect()
}

/// Whether a cut has switched off an `#if` above a place, by taking away what the
/// engine's macros were chosen by: a text with both stages is known by its `gl_Position`.
fn is_switched_off(whole: &Analysed, part: &Analysed, place: usize) -> bool {
    let macros = |analysed: &Analysed| {
        let all = analysed.analysis.tree.defines.iter();
        all.filter(|it| analysed.sources.is_hidden(it.name)).count()
    };
    let mut inactive = part.analysis.tree.inactive.iter();
    macros(whole) != macros(part)
        && inactive.any(|it| it.file == part.file && it.range().start <= place)
}

/// Cuts each shader, and returns how many declarations were looked for.
fn cut_all(folder: &Path, cuts: usize) -> usize {
    let (mut seed, mut sought) = (1_u64, 0);
    for path in shaders_in(folder) {
        let Ok(text) = read_text(&Disk, &path) else {
            continue;
        };
        let file = |text: &str| SourceFile::user(path.to_string_lossy(), text);
        let stages = Stages {
            fragment: Some(file(&text)),
            ..Stages::default()
        };
        let Ok(engine) = Engine::recognise(&stages) else {
            continue;
        };
        let stage = if text.contains("gl_Position") {
            Stage::Vertex
        } else {
            Stage::Fragment
        };
        let analyse = |text: &str| engine.analyse(&Disk, &file(text), stage, &Options::default());
        let whole = analyse(&text);
        let ends = syntax::tokens(&text).filter(|it| it.text == ";" && it.directive.is_none());
        let ends = Vec::from_iter(ends.map(|it| it.end()));
        for _ in 0..cuts {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let wanted = (seed >> 33) as usize % (text.len() + 1);
            let cut = (0..=wanted).rfind(|&at| text.is_char_boundary(at)).unwrap();
            let part = analyse(&text[..cut]);
            for diagnostic in &part.analysis.diagnostics {
                diagnostic.render(&part.sources, false);
            }
            // The end of the last statement that was typed whole.
            let Some(&place) = ends.iter().rfind(|&&end| end <= cut) else {
                continue;
            };
            if is_switched_off(&whole, &part, place) {
                continue;
            }
            let (expected, found) = (visible(&whole, place), visible(&part, place));
            let lost = Vec::from_iter(expected.iter().filter(|it| !found.contains(it)));
            assert!(
                lost.is_empty(),
                "{} cut at {cut} lost {lost:?}",
                path.display()
            );
            sought += expected.len();
        }
    }
    sought
}

#[test]
fn the_declarations_before_a_cut_are_found() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let sought = cut_all(crates, 40);
    assert!(sought > 5000, "only {sought} declarations were looked for");
}

#[test]
#[ignore = "needs a folder of real games, named by SHADEWRIGHT_CORPUS"]
fn the_declarations_before_a_cut_are_found_in_real_games() {
    let Some(folder) = std::env::var_os("SHADEWRIGHT_CORPUS") else {
        return eprintln!("SHADEWRIGHT_CORPUS is not set, so no game was cut");
    };
    let sought = cut_all(Path::new(&folder), 8);
    println!("{sought} declarations were found");
    assert!(sought > 0);
}
