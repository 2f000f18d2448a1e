//! The editor and the passes, judged by the text and by a strict compiler.

use std::collections::HashSet;

use shadewright_glsl::{self as glsl, Profile, Stage, Version};
use shadewright_rewrite::lower;
use shadewright_rewrite::{Draft, Edit, Pass, Text, edited_file};
use shadewright_source::{SourceFile, Sources};

fn draft(code: &str) -> Draft {
    let (mut sources, file) = (Sources::new(), SourceFile::user("a.frag", code));
    let text = Text::of_file(sources.add(file.clone()), &file);
    Draft::new(text, Stage::Fragment, Version::Es(300))
}

fn in_main(above: &str, body: &str) -> String {
    format!(
        "precision highp float;\nuniform int n;\n{above}void main() {{\n    float r = 0.0;\n    {body}\n    gl_FragColor = vec4(r);\n}}\n"
    )
}

/// The text as WebGL 1 takes it.
#[track_caller]
fn lowered(above: &str, body: &str) -> String {
    let mut draft = draft(&in_main(above, body));
    lower::to_es_100(&mut draft).unwrap();
    let (text, mut sources) = (draft.finished().to_string(), Sources::new());
    let pieces = [sources.add(SourceFile::user("a.frag", text.as_str()))];
    let profile = Profile {
        webgl: true,
        ..Profile::strict(Version::Es(100))
    };
    let compiled = glsl::compile(
        &mut sources,
        &glsl::Input::new(Stage::Fragment, profile, &pieces),
    );
    assert!(
        compiled.diagnostics.is_empty(),
        "{text}\n{:#?}",
        compiled.diagnostics
    );
    text
}

/// Why it cannot be lowered.
fn refusal(above: &str, body: &str) -> String {
    let outcome = lower::to_es_100(&mut draft(&in_main(above, body)));
    outcome.unwrap_err().0.remove(0).message
}

#[test]
fn of_two_edits_that_overlap_the_outer_is_made() {
    let edits = vec![
        Edit::replace(2..3, "x"),
        Edit::replace(1..4, "Y"),
        Edit::insert(1, "["),
        Edit::insert(4, "]"),
    ];
    assert_eq!(&*Text::from("abcde").edited(edits), "a[Y]e");
}

#[test]
fn lines_end_in_any_way() {
    for end in ["\n", "\r\n", "\r"] {
        let text = Text::from(format!("a{end}\t b; // c{end}d"));
        let at = text.find('b').unwrap();
        assert_eq!(&text[text.line_start(at)..text.line_end(at)], "\t b; // c");
        assert_eq!((text.indent(at), &text[text.next_line(at)..]), ("\t ", "d"));
        assert_eq!(
            *text.edited(vec![text.removal(at..at + 7)]),
            format!("a{end}d")
        );
    }
}

#[test]
fn a_shader_in_a_script_grows_within_it() {
    let file = SourceFile::user("main.lua", "s = [[a b]] -- b").within(6..9);
    let edited = edited_file(&file, vec![Edit::replace(8..9, "long")]);
    assert_eq!(
        (edited.code(), edited.text()),
        ("a long", "s = [[a long]] -- b")
    );
}

#[test]
fn a_fault_in_edited_text_is_at_the_authors_place() {
    let code = "// a\r\nvoid main() { old = missing; }\r\n";
    let mut draft = draft(code);
    draft.replace_word("old", "gl_FragColor");
    let span = draft.parse().err().unwrap().0[0].span.unwrap();
    assert_eq!(&code[span.range()], "missing");
}

#[test]
fn a_macro_is_written_out_in_every_branch_and_in_other_macros() {
    let above = "#define NEG(v) -v\n#define TWICE(v) (NEG(v) * 2.0)\n";
    let mut draft = draft(&in_main(
        above,
        "r = -NEG(r) + TWICE(r);\n#ifdef LOW\n    r = NEG(NEG(1.0));\n#endif",
    ));
    draft.expand(|_, it| it.name.text == "NEG").unwrap();
    let text = draft.text().to_string();
    for part in [
        "#define TWICE(v) (-v * 2.0)",
        "r = - -r + TWICE(r);",
        "r = - -1.0;",
    ] {
        assert!(text.contains(part) && !text.contains("NEG"), "{text}");
    }
}

#[test]
fn only_a_macro_that_is_in_the_way_is_written_out() {
    let text = lowered(
        "#define WRAP(v) (v % 4)\n#define SIZE 3\n",
        "r = float(WRAP(n) + n % SIZE);",
    );
    assert!(
        text.contains("(n - n / 4 * 4)") && text.contains("(n - n / SIZE * SIZE)"),
        "{text}"
    );
}

#[test]
fn a_repair_writes_no_macro_out() {
    let mut draft = draft(&in_main(
        "#define WRAP(v) (v % 4)\n",
        "r = float(WRAP(n) + n % 3);",
    ));
    let (parsed, taken) = (draft.parse().unwrap(), HashSet::new());
    let tokens = parsed.tokens();
    let pass = Pass::new(&parsed, &tokens, &taken);
    let all = parsed.shader.expressions.iter();
    let outcomes = all.filter_map(|(id, _)| {
        lower::integer_operator(&pass, id).map(|()| pass.take_edits().is_some())
    });
    assert_eq!(Vec::from_iter(outcomes), [false, true]);
}

#[test]
fn a_helper_is_defined_once_under_a_free_name() {
    let above = "int remainder(int v) { return v; }\n";
    let text = lowered(
        above,
        "r = float(remainder(remainder(n) % 5) % remainder(3));",
    );
    assert_eq!(
        text.matches("int remainder_(int a, int b)").count(),
        1,
        "{text}"
    );
    assert_eq!(text.matches("remainder_(").count(), 3, "{text}");
}

#[test]
fn a_loop_keeps_its_counter_as_an_index_and_gets_no_limit() {
    let text = lowered(
        "uniform float all[8];\n",
        "for (int i = 1; i < n; i++) r += all[i % 4];",
    );
    assert!(
        text.contains("for (int i = 1; i >= 1; i++) {\n        if (i >= n) break;"),
        "{text}"
    );
}

#[test]
fn an_array_keeps_its_precision() {
    let text = lowered(
        "const mediump float[2] weights = float[](0.25, 0.75);\n",
        "r = weights[1];",
    );
    assert!(
        text.contains("\nmediump float weights[2];") && text.contains("weights[1] = 0.75;"),
        "{text}"
    );
}

#[test]
fn what_would_change_its_meaning_is_refused_or_left() {
    let shared = "switch (n) { case 0: float r = 1.0; case 1: r = 2.0; }";
    assert!(refusal("", shared).contains("earlier `case`"));
    let jumps = "for (int i = 0; i < 2; i++) switch (n) { case 0: if (i > 0) break; continue; }";
    assert!(refusal("", jumps).contains("`continue`"));
    assert!(refusal("", "r = float(uint(n) >> 1);").contains("`uint`"));
    let late = in_main(
        "float last(float a[2]) { return a[1]; }\n",
        "r = r++ + last(float[](0.0, r));",
    );
    let mut draft = draft(&late);
    lower::name_constructors(&mut draft).unwrap();
    assert_eq!(**draft.text(), late);
}
