//! Every name of GLSL and of each engine has a sentence.

use std::collections::BTreeSet;

use shadewright_engines::{Engine, LightCounts, Options, Stages};
use shadewright_glsl::{Stage, vocabulary};
use shadewright_source::{Overlay, SourceFile};

use crate::support::{file, plain, repository};

/// The names under those headings of an engine's glossary that pass a test.
fn listed(engine: Engine, is_wanted: impl Fn(&str) -> bool) -> Vec<&'static str> {
    let (mut all, mut tags) = (Vec::new(), "");
    for line in engine.glossary().lines().filter(|it| !it.starts_with('#')) {
        match line.split_once('|') {
            Some((names, rest)) if is_wanted(tags) => {
                let is_told = rest.trim().ends_with('.') || tags == "[internal]";
                let is_glsls =
                    |it: &str| it.starts_with("gl_") || shadewright_glsl::is_builtin_function(it);
                all.extend(
                    names
                        .split_whitespace()
                        .filter(|it| is_told || is_glsls(it)),
                );
            }
            None if line.starts_with('[') => tags = line,
            _ => {}
        }
    }
    all
}

#[test]
fn glsl_has_a_sentence_for_each_name() {
    let variables = [Stage::Vertex, Stage::Fragment]
        .map(|it| vocabulary::variables(it, None))
        .concat();
    let names = [vocabulary::functions(None), vocabulary::keywords(None)].concat();
    let words = names
        .into_iter()
        .chain(variables.iter().map(|it| it.0))
        .map(|it| format!("‸{it}"));
    let directives = vocabulary::DIRECTIVES.iter().map(|it| format!("#‸{it}"));
    for text in words.chain(directives) {
        let editor = plain("", &text);
        let hover = editor.document.hover(editor.at).expect(&text);
        assert!(
            hover.about.ends_with('.') && !hover.code.contains(" ,") && !hover.code.contains(" )"),
            "{text}: {hover:?}"
        );
    }
}

#[test]
fn godot_has_a_sentence_for_each_variable_mode_and_hint() {
    for (engine, version) in [("godot", 5), ("godot@3", 4)] {
        let grammar = engine.parse::<Engine>().unwrap().grammar().unwrap();
        for kind in grammar.shader_types {
            let variables = kind.variables().map(|it| (it.entry, it.name));
            let functions = [kind.functions, grammar.high_end_functions]
                .into_iter()
                .flat_map(str::split_whitespace);
            let uses = variables
                .chain(functions.map(|it| ("", it)))
                .map(|(entry, name)| {
                    format!(
                        "void {entry}{}() {{ ‸{name}; }}",
                        if entry.is_empty() { "f" } else { "" }
                    )
                });
            let entries = kind
                .entries
                .iter()
                .map(|it| format!("void ‸{}() {{}}", it.0));
            let modes = kind
                .render_modes
                .iter()
                .chain(kind.stencil_modes)
                .flat_map(|it| it.split_whitespace());
            let hints = grammar
                .hints
                .iter()
                .flat_map(|it| it.0[grammar.hint_column].split_whitespace());
            let headings = modes
                .map(|it| format!("render_mode ‸{it};"))
                .chain(hints.map(|it| format!("uniform float a : ‸{it};")));
            let texts = uses
                .chain(entries)
                .chain(headings)
                .map(|it| format!("shader_type {}; {it}", kind.name));
            for text in texts.chain([format!("shader_type ‸{};", kind.name)]) {
                let settings = format!("config_version={version}");
                let editor = crate::support::game(&[
                    ("g/project.godot", &settings),
                    ("g/a.gdshader", &text),
                ]);
                let hover = editor.document.hover(editor.at).expect(&text);
                assert!(hover.about.ends_with('.'), "{engine}: {text}");
            }
        }
    }
}

/// The chunks that are built in, from their own files.
fn chunks() -> Vec<String> {
    let folder =
        std::fs::read_dir(repository().join("crates/engines/src/dialect/three/chunks")).unwrap();
    let texts =
        Vec::from_iter(folder.map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap()));
    let lines = texts
        .iter()
        .flat_map(|it| it.lines())
        .filter_map(|it| it.strip_prefix("//: "));
    lines
        .flat_map(str::split_whitespace)
        .map(String::from)
        .collect()
}

#[test]
fn each_name_that_a_prelude_or_a_chunk_declares_has_a_sentence_or_is_ours() {
    let (outer, inner): (Vec<_>, Vec<_>) = chunks()
        .into_iter()
        .partition(|it| it.contains("pars") || !it.contains('_'));
    let lines =
        |all: &[String]| String::from_iter(all.iter().map(|it| format!("#include <{it}>\n")));
    let every_chunk = format!(
        "#include <common>\n{}void main() {{\n{}}}",
        lines(&outer),
        lines(&inner)
    );
    let flags = "USE_FOG USE_UV USE_MAP USE_COLOR USE_ALPHATEST USE_ENVMAP DITHERING USE_UV1 USE_UV2 USE_UV3 USE_TANGENT \
        USE_INSTANCING USE_INSTANCING_COLOR USE_SKINNING THREE_TONE_CURVE";
    let mut missing = BTreeSet::new();
    // An `#include` makes a prelude keep all its functions.
    for (engine, text) in [
        ("glsl", "#ifdef VERTEX\ngl_Position\n#endif"),
        ("gamemaker", ""),
        (
            "love",
            "vec4 effect() { love_Canvases; } vec4 position() {}",
        ),
        (
            "shadertoy",
            "#iChannel9 \"a\"\n#iKeyboard\nvoid mainImage() { Key_A; }",
        ),
        ("godot", ""),
        ("three", &every_chunk),
        ("three@71", ""),
        ("three", "void mainImage(vec4 a, vec2 b, out vec4 c) {}"),
    ] {
        let (engine, text) = (
            engine.parse::<Engine>().unwrap(),
            format!("{text}\n#include \"none\""),
        );
        let text = Some(SourceFile::user("a", text));
        let options = Options {
            defines: flags.split(' ').map(|it| (it.into(), "1".into())).collect(),
            lights: LightCounts {
                directional: 1,
                point: 1,
            },
            ..Options::default()
        };
        let reading = engine.read(
            &Overlay::default(),
            &Stages::pair(text.clone(), text),
            options,
            false,
        );
        let (sources, known) = (
            &reading.sources,
            listed(engine, |tags| {
                !["[chunk]", "[mode]", "[hint]"].contains(&tags)
            }),
        );
        for analysis in reading.read.iter().map(|it| it.analysis()) {
            let is_chunks_local = |it: &shadewright_glsl::Declaration| {
                inner
                    .iter()
                    .any(|name| sources[it.span.file].name() == format!("<{name}>"))
            };
            let declared = analysis
                .scopes
                .declarations
                .iter()
                .filter(|it| it.is_global() || is_chunks_local(it));
            let spans = declared
                .map(|it| it.span)
                .chain(analysis.tree.defines.iter().map(|it| it.name));
            let spans =
                spans.filter(|&it| sources.is_hidden(it) && sources[it.file].name() != "<defines>");
            let is_known = |name: &str| {
                known.iter().any(|it| {
                    *it == name || it.strip_suffix('*').is_some_and(|it| name.starts_with(it))
                })
            };
            missing.extend(
                spans
                    .map(|it| sources.text(it))
                    .filter(|it| !is_known(it))
                    .map(|it| format!("{engine}: {it}")),
            );
        }
    }
    assert_eq!(missing, BTreeSet::new());
    for name in chunks() {
        let editor = file(
            "a.js",
            &format!("m = {{ fragmentShader: `\n#include <‸{name}>\nvoid main() {{}}` }};"),
        );
        assert!(editor.document.hover(editor.at).is_some(), "{name}");
    }
}
