//! Trees and scopes of texts that do not compile.

use shadewright_glsl::{Analysis, Input, Stage, analyse};
use shadewright_source::{FileId, SourceFile, Sources};

use crate::support::{Folder, LENIENT};

fn analysed(text: &str) -> (Analysis, Sources, FileId) {
    let mut sources = Sources::new();
    let file = sources.add(SourceFile::user("shader.frag", text));
    let pieces = [
        sources.add(SourceFile::hidden("prelude", "uniform float time;")),
        file,
    ];
    let input = Input {
        includes: Some(&Folder(&[(
            "noise.glsl",
            "float noise(vec2 p) { return p.x; }",
        )])),
        ..Input::new(Stage::Fragment, LENIENT, &pieces)
    };
    (analyse(&mut sources, &input), sources, file)
}

/// The names that are visible at the `|`.
fn visible(marked: &str) -> String {
    let (analysis, sources, file) = analysed(&marked.replacen('|', "", 1));
    let all = analysis
        .scopes
        .visible(&sources, file, marked.find('|').unwrap());
    Vec::from_iter(all.iter().map(|it| it.name.as_str())).join(" ")
}

fn codes(text: &str) -> Vec<&'static str> {
    let diagnostics = analysed(text).0.diagnostics;
    diagnostics.iter().map(|it| it.code.name()).collect()
}

#[test]
fn a_name_is_visible_from_its_declaration_to_the_end_of_its_scope() {
    for (text, names) in [
        ("|float a;", "time"),
        ("struct S { int x; }; float a;| float b;", "time S a"),
        ("void f(int p) { int a; { int b; } | int c; }", "time f p a"),
        ("void f(int p) { int a; }| int c;", "time f"),
        ("void f() { for (int i = 0; ;) { | } }", "time f i"),
        ("void f() { for (int i = 0; ;) { }  |  }", "time f"),
        ("void f() { int a = |1; }", "time f"),
        ("void f() {} void f(int a) {} |", "time f f"),
        ("|\n#include \"noise.glsl\"\n", "time"),
        ("#include \"noise.glsl\"\n|", "time noise"),
        ("#define NEW(n) float n;\nvoid f() { NEW(a) | }", "time f a"),
    ] {
        assert_eq!(visible(text), names, "{text}");
    }
}

#[test]
fn an_inner_name_hides_an_outer_one() {
    let text = "float a; void f() { int a; }";
    let (analysis, sources, file) = analysed(text);
    let declared = |offset| {
        let all = analysis.scopes.visible(&sources, file, offset).into_iter();
        Vec::from_iter(all.filter(|it| it.name == "a").map(|it| it.span.start))
    };
    assert_eq!(
        (declared(19), declared(26), declared(28)),
        (vec![6], vec![24], vec![6])
    );
}

#[test]
fn half_typed_text_has_scopes() {
    for (text, names) in [
        ("void f(int p) { vec2 a; a.|", "time f p a"),
        ("void f() { float a = ;\n|}", "time f a"),
        ("void f() { for (int i = 0; i < |", "time f i"),
        (
            "void f() { int a; if (true) { int b; |\nvoid g(int c) { }",
            "time f a b",
        ),
        (
            "void f() { int a; if (true) { int b;\nvoid g(int c) { | }",
            "time f g c",
        ),
        ("float a; } float b; |", "time a b"),
        (
            "#define M(x) x\nvoid f() { M(1;\n}\nvoid g(int a, int b) { | }",
            "time f g a b",
        ),
        ("void f() { int a; /* |", "time f a"),
    ] {
        assert_eq!(visible(text), names, "{text}");
    }
}

#[test]
fn text_after_a_bad_directive_is_read_in_silence() {
    for (directive, code) in [
        ("#defin A 1", "unknown-directive"),
        ("#define", "bad-directive"),
        ("#include \"lost.glsl\"", "missing-include"),
        ("#include <", "bad-directive"),
        ("#if 1 +", "bad-condition"),
        ("#endif", "unbalanced-conditional"),
        ("#error no", "error-directive"),
        ("#version 7", "unknown-version"),
        ("@", "stray-character"),
    ] {
        let text = format!("float a = early;\n{directive}\nfloat b = late;\n");
        assert_eq!(codes(&text), ["undeclared", code], "{directive}");
        assert_eq!(visible(&format!("{text}|")), "time a b", "{directive}");
    }
}

#[test]
fn an_include_needs_no_entry_point() {
    let (analysis, ..) = analysed("float twice(float x) { return x + x; }");
    assert!(analysis.main.is_none() && analysis.diagnostics.is_empty());
    let (_, twice) = analysis.tree.functions.iter().next().unwrap();
    assert!(twice.body.is_some());
}
