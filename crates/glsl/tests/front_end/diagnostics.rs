//! What the compiler says, and where it points.

use insta::assert_snapshot;
use shadewright_source::SourceFile;

use crate::support::{Folder, LENIENT, Outcome, compile_files, including, lenient};

#[test]
fn several_mistakes_come_in_one_run() {
    let outcome = lenient(
        "uniform sampler2D image;
uniform float strength;
varying vec2 uv;
void main() {
    vec3 colour = texture2D(image, uv);
    float glow = lerp(0.0, 1.0, strenght)
    strength = uv.z;
    colour = mix(colour, glow);
    gl_FragColor = vec4(colour);
}",
    );
    assert_snapshot!(outcome.rendered());
}

#[test]
fn broken_syntax_is_passed_over_to_the_next_statement() {
    let outcome = lenient(
        "struct Light { vec3 at; float reach; }
float fall(Light light) { return 1.0 / (light.reach * ; }
void main() {
    float a = (1.0 + 2.0;
    if (a > 1.0 { a = 0.0; }
    float3 b = vec3(a);
    gl_FragColor = vec4(b, a) + missing;
}",
    );
    assert_snapshot!(outcome.rendered());
}

#[test]
fn functions_are_explained() {
    let outcome = lenient(
        "float twice(float x) { return late(x) * 2.0; }
float late(float x) { return vec2(x); }
float again(float x) { return again(x); }
void split(vec2 v, out float x) { x = v.x; }
void main() {
    split(vec2(1.0), 2.0);
    gl_FragColor = vec4(twice(1.0, 2.0));
    break;
}",
    );
    assert_snapshot!(outcome.rendered());
}

#[test]
fn a_mistake_in_a_macro_or_an_include_shows_the_way_there() {
    let folder = Folder(&[(
        "noise.glsl",
        "// Noise.\nfloat noise(vec2 p) { return p.xy; }",
    )]);
    let text = "#include \"noise.glsl\"\n#define SHADE(x) (x * brightnes)\nuniform float brightness;\nvoid main() { gl_FragColor = vec4(SHADE(1.0) + SHADE(2.0)); }";
    assert_snapshot!(including(text, &folder).rendered());
}

#[test]
fn pasted_characters_are_named() {
    let texts = [
        "float\u{a0}a = 1.0;",
        "float a = 2.0 \u{2212} 1.0;",
        "float a = 1.0\u{37e}",
        "float a = \"1\";",
    ];
    let rendered = texts.map(|line| lenient(&format!("void main() {{ {line} }}")).rendered());
    assert_snapshot!(rendered.concat());
}

#[test]
fn one_mistake_makes_one_message() {
    for body in [
        "vec3 a = nothing; a = a * 2.0 + nothing; gl_FragColor = vec4(a, nothing);",
        "flaot a = 1.0; gl_FragColor = vec4(a * 2.0, a, a, sin(a));",
        "gl_FragColor = vec4(normalize(nothing().xyz) * 2.0, 1.0);",
        "float a = ;\ngl_FragColor = vec4(a);",
        "const int n = nothing; float a[n]; a[0] = 1.0;",
    ] {
        let outcome = lenient(&format!("void main() {{ {body} }}"));
        assert_eq!(outcome.codes().len(), 1, "{}", outcome.rendered());
    }
}

fn wrapped(text: &str) -> Outcome {
    let prelude = "uniform float time;\n#define Texel(image, at) texture2D(image, at)\nvec4 tint(vec4 c) { return c; }\n";
    let files = vec![
        SourceFile::hidden("prelude", prelude),
        SourceFile::user("shader.frag", text),
        SourceFile::hidden("epilogue", "void main() { gl_FragColor = effect(); }"),
    ];
    compile_files(LENIENT, files, &Folder(&[]))
}

#[test]
fn nothing_points_into_an_engines_code() {
    for (text, line) in [
        ("vec4 effect() {\nreturn Texel(time, time);\n}", 2),
        ("vec4 effect() {\n\nreturn tint(1.0, 2.0);\n}", 3),
        ("vec4 effect() {\ntime = 1.0; return vec4(0.0);\n}", 2),
        ("vec4 effect() {\nreturn Texel(time);\n}", 2),
        ("\nvec4 effect() {\nreturn vec4(0.0);", 2),
        ("vec4 effect() { return vec4(0.0); }\nfloat last =", 2),
        ("vec4 effect() { return vec4(0.0); }\n#if 1\n", 2),
        ("vec4 effect() { return vec4(0.0); }\n/* open", 2),
    ] {
        let outcome = wrapped(text);
        let shown = outcome.rendered();
        assert_eq!(
            outcome.places().first().map(|place| place.0),
            Some(line),
            "{shown}"
        );
        assert!(
            !shown.contains("prelude") && !shown.contains("epilogue"),
            "{shown}"
        );
    }
}

#[test]
fn a_shader_may_declare_what_its_engine_does() {
    let outcome = wrapped(
        "uniform float time;\nvec4 tint(vec4 c) { return c * time; }\nvec4 effect() { return tint(vec4(1)); }",
    );
    assert_eq!(outcome.rendered(), "");
}

#[test]
fn places_do_not_depend_on_how_the_file_was_saved() {
    let text = "void main() { a;\n\t/* größe 大小 */ b;\n}\n";
    for saved in [
        text.to_owned(),
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
    ] {
        assert_eq!(lenient(&saved).places(), [(1, 15), (2, 17)], "{saved:?}");
    }
}

#[test]
fn a_shader_inside_another_file_keeps_that_files_lines() {
    let host = "local x = 1\nshader = [[ void main() {\n  oops; } ]]\n";
    let code = host.find("[[").unwrap() + 2..host.find("]]").unwrap();
    let outcome = compile_files(
        LENIENT,
        vec![SourceFile::user("main.lua", host).within(code)],
        &Folder(&[]),
    );
    assert_eq!(outcome.places(), [(3, 3)]);
}

#[test]
fn a_text_without_main_is_told_so() {
    for text in ["", "// nothing\n", "float f() { return 1.0; }"] {
        assert_eq!(lenient(text).codes(), ["missing-main"]);
    }
}

#[test]
fn a_suggestion_fits_its_place() {
    for (text, meant) in [
        (
            "uniform flaot x;\nvoid main(){ gl_FragColor = vec4(x); }",
            "float",
        ),
        ("falt varying float x;", "flat"),
        ("unifrom highp float x;", "uniform"),
        ("float f(float x) { retrun x; }", "return"),
        ("void main() { float x = flaot(1); }", "float"),
        ("void main() { for (;;) braek; }", "break"),
    ] {
        let outcome = lenient(text);
        let offer = format!("did you mean `{meant}`?");
        assert!(
            outcome.rendered().contains(&offer),
            "{}",
            outcome.rendered()
        );
        assert_eq!(outcome.codes(), ["undeclared"], "{text}");
    }
    for text in ["uniform unifrom x;", "void main() { float x = cnst(1.0); }"] {
        assert!(!lenient(text).rendered().contains("did you mean"), "{text}");
    }
}

#[test]
fn a_semicolon_is_offered_only_where_it_is_no_guess() {
    for (lines, code, has_repair) in [
        ("INJECT_HERE\ngl_FragColor = c;", "undeclared", false),
        ("c = c\nc;", "missing-semicolon", false),
        ("c = c\nsin(c);", "missing-semicolon", false),
        ("c = c\nvec4(1.0);", "missing-semicolon", false),
        ("c = c\nc.x *= 2.0;", "missing-semicolon", true),
        ("c = c\nvec4 d;", "missing-semicolon", true),
        ("c = c\nreturn;", "missing-semicolon", true),
        ("c = c\nf();", "missing-semicolon", true),
        ("c = c", "missing-semicolon", true),
    ] {
        let outcome = lenient(&format!(
            "void f() {{}}\nvoid main() {{ vec4 c;\n{lines}\n}}"
        ));
        assert_eq!(outcome.codes(), [code], "{lines}");
        let repair = &outcome.compilation.diagnostics[0].fix;
        assert_eq!(repair.is_some(), has_repair, "{lines}");
    }
}
