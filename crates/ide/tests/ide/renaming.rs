use crate::support::{EFFECT, file, game, plain, renames};

#[track_caller]
fn renames_in(old: &str, text: &str) {
    renames(old, &[("a.frag", text)]);
}

#[test]
fn a_name_is_renamed_and_its_namesakes_are_not() {
    renames_in(
        "x",
        "float x; void main() { vec2 p; x = p.x; { float ‸§ = x; § += 1.0; } x; } // x",
    );
    renames_in(
        "f",
        "float §(float a); float §(vec2 a) { return 1.0; } float §(float a) { return a; } void main() { ‸§(1.0); §(vec2(1.0)); }",
    );
    renames_in(
        "mix",
        "float §(float a) { return mix(a, a, a); } void main() { ‸§(1.0); }",
    );
    renames_in(
        "k",
        "struct A { float ‸§; }; struct B { float k; }; void main() { A a; B b; float k = a.§ + b.k; }",
    );
    renames_in(
        "A",
        "struct § { float k; }; § f(§ a) { return ‸§(a.k); } void main() {}",
    );
    renames_in(
        "p",
        "float p;\n#define M(‸§) (§ + 1.0)\n#define N(p) p\nvoid main() { M(p); }",
    );
    renames_in(
        "N",
        "#ifndef §\n#define ‸§ 2\n#endif\n#if defined(§) && § > 1\nfloat a[§];\n#endif\n#undef §\nvoid main() {}",
    );
}

#[test]
fn what_a_macro_names_is_renamed_wherever_that_is_used() {
    renames_in(
        "t",
        "#define WAVE sin(§)\nfloat f(float §) { return WAVE; }\nfloat g(float t) { return t; }\nvoid main() { float ‸§; WAVE; }",
    );
    renames_in(
        "t",
        "uniform float ‸§;\n#define UNUSED §\n#define OTHER(t) t\nvoid main() {}",
    );
    plain("#define JOIN(a, b) a##b", "float ‸xy; JOIN(x, y);").refuses("z", "put together");
}

#[test]
fn branches_that_are_left_out_are_renamed_too() {
    renames_in(
        "k",
        "#ifdef A\nfloat § = 1.0;\n#elif B\nfloat § = 2.0;\n#else\nfloat ‸§ = 3.0;\n#endif\nvoid main() {\n§;\n#if 0\n#if C\n§;\n#endif\n{ float k; k; }\n#endif\n}",
    );
    renames_in(
        "k",
        "#ifdef A\nfloat ‸§;\n#endif\nvoid main() {\n#ifdef A\n§;\n#endif\n#if defined(A)\n§;\n#endif\n}",
    );
    renames_in(
        "k",
        "void f() {\n#ifdef A\nfloat k;\n#endif\n}\nvoid main() { float ‸§;\n#ifdef A\n§ = 1.0;\n#endif\n}",
    );
    plain("", "float ‸a;\n#ifdef A\n{ float b; b = a; }\n#endif").refuses("b", "something else");
}

#[test]
fn a_half_typed_statement_is_renamed_too() {
    renames_in("k", "void main() { float ‸§;\n) § + §;\n}");
}

#[test]
fn a_name_that_would_collide_or_capture_is_refused() {
    plain("", "float ‸a, b;").refuses("b", "already declared");
    plain("float b;", "float ‸a; a = b;").refuses("b", "the `b` on line 3 would then mean");
    plain("float ‸a;", "float b; b = a;").refuses("b", "the `a` on line 3 would then mean");
    plain("#define B 1.0", "float ‸a;").refuses("B", "a.frag:1");
    plain("float ‸a;\n#define M(b) (a + b)", "M(1.0);").refuses("b", "a.frag:2");
    plain("float ‸f() { return 1.0; }", "").refuses("sin", "GLSL's");
    plain("uniform float ‸a;", "").refuses("u_time", "plain GLSL's");
    for name in ["", "2a", "a b", "é"] {
        plain("", "float ‸a;").refuses(name, "not a name");
    }
    for name in ["vec2", "half", "sample", "gl_a", "a__b"] {
        plain("", "float ‸a;").refuses(name, "reserved");
    }
    file(
        "a.glsl",
        &format!("{EFFECT} {{ float ‸a = 1.0; return tint * a; }}"),
    )
    .refuses("number", "with that name");
    file(
        "a.gdshader",
        "shader_type canvas_item; uniform float b; void fragment() { float ‸a; }",
    )
    .refuses("b", "hide");
    assert_eq!(plain("float b;", "float ‸a;").renamed("b").len(), 1);
}

#[test]
fn what_an_engine_knows_by_its_name_keeps_it() {
    for (path, text, reason) in [
        ("a.frag", "void ‸main() {}", "called by its name"),
        ("a.frag", "void main() { ‸sin(1.0); }", "GLSL's"),
        ("a.frag", "void main() { vec2 p; p.‸x; }", "components"),
        (
            "a.frag",
            "uniform float ‸u_time; void main() {}",
            "filled in",
        ),
        (
            "a.fsh",
            "varying vec2 ‸v_vTexcoord; void main() {}",
            "other stage",
        ),
        (
            "a.vsh",
            "attribute vec3 ‸in_Position; void main() { gl_Position = vec4(1.0); }",
            "mesh",
        ),
        (
            "a.gdshader",
            "shader_type sky; void ‸sky() {}",
            "called by its name",
        ),
        (
            "a.gdshader",
            "shader_type sky; void sky() { ‸COLOR; }",
            "Godot's",
        ),
        ("a.frag", "void main() { /* ‸a */ }", "no name"),
    ] {
        let editor = file(path, text);
        assert!(editor.document.prepare_rename(editor.at).is_err(), "{text}");
        editor.refuses("fresh", reason);
    }
    file("a.js", "m = { vertexShader: `void main() { gl_Position = vec4(1.0); }`, fragmentShader: `void main() { vec4 ‸diffuseColor; vec3 outgoingLight;\n#include <opaque_fragment>\n}` };")
        .refuses("fresh", "Three.js or the game adds");
}

#[test]
fn every_shader_that_shares_a_text_is_renamed() {
    let vertex = "varying float §; float own; void main() { § = own; gl_Position = vec4(1.0); }";
    renames(
        "v",
        &[
            ("a.vert", vertex),
            (
                "a.frag",
                "varying float ‸§; void main() { gl_FragColor = vec4(§); }",
            ),
            ("b.frag", "varying float v; void main() {}"),
        ],
    );
    renames(
        "own",
        &[
            (
                "a.vert",
                "float own; void main() { gl_Position = vec4(own); }",
            ),
            ("a.frag", "float ‸§; void main() { §; }"),
        ],
    );
    renames(
        "wave",
        &[
            ("g/project.godot", ""),
            (
                "g/a.gdshader",
                "shader_type sky;\n#include \"lib/wave.gdshaderinc\"\nvoid sky() { COLOR = vec3(‸§()); }",
            ),
            (
                "g/far/b.gdshader",
                "shader_type fog;\n#include \"res://lib/all.gdshaderinc\"\nvoid fog() { DENSITY = §(); }",
            ),
            (
                "g/c.gdshader",
                "shader_type fog; float wave() { return 1.0; }",
            ),
            ("g/lib/all.gdshaderinc", "#include \"wave.gdshaderinc\"\n"),
            ("g/lib/wave.gdshaderinc", "float §() { return 1.0; }"),
        ],
    );
    let other = "uniform float b; void main() { gl_Position = vec4(b); }";
    game(&[
        ("a.vert", other),
        ("a.frag", "uniform float ‸a; void main() {}"),
    ])
    .refuses("b", "a.vert:1");
}

#[test]
fn a_text_that_may_be_joined_and_is_not_stops_a_rename() {
    let wave = ("g/wave.gdshaderinc", "float ‸wave() { return 1.0; }");
    let with = |other| game(&[("g/project.godot", ""), wave, other]);
    let unused = "#include \"wave.gdshaderinc\"\nfloat twice() { return 2.0 * wave(); }";
    with(("g/b.gdshaderinc", unused)).refuses("fresh", "b.gdshaderinc:2");
    let left_out = format!("shader_type fog;\n#ifdef HQ\n{unused}\n#endif");
    with(("g/b.gdshader", &left_out)).refuses("fresh", "b.gdshader:4");
    let own =
        "shader_type fog; const float ‸K = 1.0;\n#ifdef HQ\n#include \"hq.gdshaderinc\"\n#endif";
    let included = ("g/hq.gdshaderinc", "float twice() { return 2.0 * K; }");
    game(&[("g/project.godot", ""), ("g/a.gdshader", own), included])
        .refuses("fresh", "hq.gdshaderinc:1");
}
