//! Macros, conditions and includes.

use shadewright_glsl::{Version, declared_version};

use crate::support::{Folder, including, lenient};

fn with_answer(directives: &str, expression: &str) -> String {
    format!("{directives}\nconst int answer = {expression};\nvoid main() {{}}")
}

#[test]
fn macros_expand_as_in_c() {
    for (directives, expression, expected) in [
        ("#define SQ(x) ((x) * (x))", "SQ(SQ(3))", 81),
        ("#define A B\n#define B 4", "A", 4),
        ("const int n = 2;\n#define n (n + 1)", "n", 3),
        ("const int f = 5;\n#define f(x) 1", "f + f(0)", 6),
        ("#define CALL ADD\n#define ADD(a, b) a + b", "CALL(1, 2)", 3),
        ("#define FIRST(a, b) a", "FIRST(ivec2(7, 8).y, 9)", 8),
        ("#define NONE() 5\n#define PASS(x) x", "PASS() NONE()", 5),
        ("#define JOIN(a, b) a ## b", "JOIN(1, 2)", 12),
        ("#define LONG 1 + \\\n 2", "LONG", 3),
        ("#define SPLIT 1 /* over\ntwo lines */ + 2", "SPLIT", 3),
        ("#define ADD(a, b) a + b", "ADD(\n1,\n2\n)", 3),
        ("#define MINUS -", "1 MINUS-1", 2),
        ("#define A 1\n#undef A\n#define A 2", "A", 2),
        ("\n", "__LINE__", 3),
        ("#line 40 7", "__LINE__ + __FILE__", 47),
        ("#version 300 es", "__VERSION__ + GL_ES", 301),
    ] {
        assert_eq!(
            lenient(&with_answer(directives, expression)).answer(),
            expected,
            "{directives}"
        );
    }
}

#[test]
fn conditions_follow_c() {
    for (condition, holds) in [
        ("1 + 2 * 3 == 7", true),
        ("defined A && defined(A) && !defined B", true),
        ("A << 2 == 8 && (A | 1) == 3 && ~0 == -1", true),
        ("0 && 1 / 0", false),
        ("1 || 1 % 0", true),
        ("0x10 == 16 && 010 == 8", true),
        ("B", false),
    ] {
        let directives =
            format!("#define A 2\n#if {condition}\n#define R 1\n#else\n#define R 0\n#endif");
        assert_eq!(
            lenient(&with_answer(&directives, "R")).answer(),
            i32::from(holds),
            "{condition}"
        );
    }
}

#[test]
fn text_that_is_left_out_is_not_read_but_is_remembered() {
    let directives = "#if 0\n\"@ #nonsense\n#if 1 / 0\n#error no\n#endif\n#elif 1\n#define R 1 // chosen\n#elif 1\n#define R 2\n#endif";
    let outcome = lenient(&with_answer(directives, "R"));
    assert_eq!(outcome.answer(), 1);
    let shader = outcome.compilation.shader.as_ref().unwrap();
    let inactive: String = shader
        .inactive
        .iter()
        .map(|&span| outcome.sources.text(span))
        .collect();
    assert!(inactive.contains("nonsense") && inactive.contains("R 2") && !inactive.contains("R 1"));
    assert_eq!(outcome.sources.text(shader.comments[0]), "// chosen");
}

#[test]
fn malformed_directives_are_named() {
    for (directives, code) in [
        ("#if 1", "unbalanced-conditional"),
        ("#endif", "unbalanced-conditional"),
        ("#if 1\n#else\n#else\n#endif", "unbalanced-conditional"),
        ("#if 1 / 0\n#endif", "bad-condition"),
        ("#if (1\n#endif", "bad-condition"),
        ("#defien A", "unknown-directive"),
        ("#define", "bad-directive"),
        ("#define F(a, a) a", "bad-directive"),
        ("#define F(a) a\nF(1, 2)", "macro-arguments"),
        ("#define F(a) a\nF(1", "macro-arguments"),
        ("#version 200", "unknown-version"),
        ("#error stop", "error-directive"),
        ("#include nothing", "bad-directive"),
        ("#include \"nothing\"", "missing-include"),
    ] {
        assert_eq!(
            lenient(&with_answer(directives, "1")).codes(),
            [code],
            "{directives}"
        );
    }
}

#[test]
fn a_guard_or_a_pragma_lets_files_include_each_other() {
    let folder = Folder(&[
        ("a", "#pragma once\n#include \"b\"\nconst int a = b + 1;"),
        (
            "b",
            "#ifndef B\n#define B\n#include <a>\n#include \"b\"\nconst int b = 1;\n#endif",
        ),
    ]);
    assert_eq!(
        including(
            &with_answer("#include \"a\"\n#include \"a\"\n#include \"b\"", "a"),
            &folder
        )
        .answer(),
        2
    );
}

#[test]
fn an_include_cycle_is_spelled_out() {
    let outcome = including(
        "#include \"a\"",
        &Folder(&[("a", "#include \"b\""), ("b", "#include \"a\"")]),
    );
    assert_eq!(outcome.codes(), ["include-cycle"]);
    assert!(outcome.rendered().contains("a includes b includes a"));
}

#[test]
fn the_version_is_found_behind_comments() {
    assert_eq!(
        declared_version("\u{feff}/* #version 110 */\r\n  #  version 300 es // new"),
        Some(Version::Es(300))
    );
    assert_eq!(
        declared_version("#version 330 core"),
        Some(Version::Desktop(330))
    );
    assert_eq!(declared_version("// #version 120"), None);
}

#[test]
fn what_glslify_would_bring_in_is_said_to_be_missing() {
    let text = "#pragma glslify: noise = require('./noise')\nvoid main() { noise(1.0); }";
    assert_eq!(lenient(text).codes(), ["needs-bundler", "undeclared"]);
    let exports = "#pragma glslify: export(main)\nvoid main() {}";
    assert_eq!(lenient(exports).rendered(), "");
}
