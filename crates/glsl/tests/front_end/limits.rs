//! Each limit, from both sides, on a test thread's ordinary stack.

use shadewright_glsl::limits::{ERRORS, NESTING, SOURCE_BYTES};
use shadewright_glsl::{Includes, Profile, Version};
use shadewright_source::SourceFile;

use crate::support::{including, lenient, under};

fn nest(open: &str, inside: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), inside.into(), close.repeat(depth)].concat()
}

fn in_main(body: &str) -> String {
    format!("void main() {{ float x = 1.0; int i[1]; {body} }}")
}

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|at| line(at + 1, at) + "\n").collect()
}

#[test]
fn nesting_is_allowed_up_to_its_limit() {
    let shapes: [fn(usize) -> String; 11] = [
        |depth| in_main(&format!("x = {};", nest("(", "x", ")", depth))),
        |depth| in_main(&format!("x = {};", nest("sin(x + x * ", "x", ")", depth))),
        |depth| in_main(&format!("{};", nest("i[", "0", "]", depth))),
        |depth| in_main(&format!("x = {};", nest("x > 0.0 ? ", "x", " : x", depth))),
        |depth| in_main(&nest("{", "", "}", depth)),
        |depth| in_main(&nest("if (x > 0.0) ", "x++;", "", depth)),
        |depth| in_main(&nest("for (;;) ", "x++;", "", depth)),
        |depth| {
            format!(
                "#define F(a) a\n{}",
                in_main(&format!("x = {};", nest("F(", "x", ")", depth)))
            )
        },
        |depth| {
            format!(
                "#if {}\n#endif\n{}",
                nest("(", "1", ")", depth),
                in_main("")
            )
        },
        |depth| {
            format!(
                "void f0() {{}}\n{}{}",
                lines(depth, |new, old| format!("void f{new}() {{ f{old}(); }}")),
                in_main("")
            )
        },
        |depth| {
            format!(
                "struct S0 {{ int a; }};\n{}{}",
                lines(depth, |new, old| format!("struct S{new} {{ S{old} a; }};")),
                in_main("")
            )
        },
    ];
    for shape in shapes {
        assert_eq!(lenient(&shape(NESTING - 4)).rendered(), "");
        for depth in [NESTING + 4, 3000] {
            assert_eq!(
                lenient(&shape(depth)).codes(),
                ["nesting-limit"],
                "{}",
                shape(2)
            );
        }
    }
}

#[test]
fn long_runs_of_prefixes_and_suffixes_end_in_an_error() {
    for (open, close) in [("- ", ""), ("x = ", ""), ("", ".x")] {
        let text = in_main(&format!("{};", nest(open, "x", close, 50_000)));
        assert_eq!(lenient(&text).codes(), ["nesting-limit"], "{open}x{close}");
    }
}

#[test]
fn chains_are_flat() {
    for link in [
        " + x",
        " * x - 1.0",
        ", x",
        " > 0.0 ? x : x",
        "; if (x > 0.0) x++; else x",
        "; else if (x > 1.0) x = x",
    ] {
        let text = in_main(&format!("if (x > 0.0) x = x{};", link.repeat(5000)));
        assert_eq!(lenient(&text).rendered(), "", "{link}");
    }
}

#[test]
fn source_is_limited_before_and_after_macros() {
    let padded = |bytes: usize| format!("void main() {{}}//{}", "x".repeat(bytes - 16));
    assert_eq!(lenient(&padded(SOURCE_BYTES)).rendered(), "");
    assert_eq!(lenient(&padded(SOURCE_BYTES + 1)).codes(), ["source-limit"]);
    // The second bomb makes no text, only work.
    for seed in ["a_name_that_is_long_enough_to_fill_the_limit_soon", ""] {
        let bomb = lines(60, |new, old| format!("#define M{new} M{old} M{old}"));
        assert_eq!(
            lenient(&format!("#define M0 {seed}\n{bomb}M60")).codes(),
            ["source-limit"]
        );
    }
}

/// File `N` includes file `N + 1` some number of times, until the last.
struct Chain {
    times: usize,
    last: usize,
}

impl Includes for Chain {
    fn resolve(&self, name: &str, _angled: bool, _from: &SourceFile) -> Result<SourceFile, String> {
        let next = name.parse::<usize>().unwrap() + 1;
        let times = if next > self.last { 0 } else { self.times };
        Ok(SourceFile::user(
            name,
            format!("#include <{next}>\n").repeat(times),
        ))
    }
}

#[test]
fn includes_are_limited_in_depth_and_number() {
    let codes =
        |times, last| including("#include <1>\nvoid main() {}", &Chain { times, last }).codes();
    assert!(codes(1, NESTING).is_empty());
    assert_eq!(codes(1, NESTING + 1), ["nesting-limit"]);
    assert_eq!(codes(2, 60), ["source-limit"]);
}

#[test]
fn variables_are_limited_to_a_million_scalars() {
    assert_eq!(lenient(&in_main("vec4 a[249000];")).rendered(), "");
    for body in [
        "vec4 a[250001];",
        "float a[600000], b[600000];",
        "mat4 a[2147483647];",
        "struct S { float a[65536]; }; S s[65536];",
    ] {
        assert_eq!(lenient(&in_main(body)).codes(), ["scalar-limit"], "{body}");
    }
}

#[test]
fn recursion_is_refused_with_its_path() {
    let outcome = lenient("void b(); void a() { b(); } void b() { a(); } void main() { a(); }");
    assert_eq!(outcome.codes(), ["recursion"]);
    assert!(outcome.rendered().contains("`b` calls itself, through `a`"));
}

#[test]
fn errors_stop_at_a_hundred() {
    let codes = lenient(&in_main(&lines(500, |new, _| format!("missing{new};")))).codes();
    assert_eq!(
        (codes.len(), codes[ERRORS]),
        (ERRORS + 1, "too-many-errors")
    );
}

#[test]
fn what_only_a_strict_profile_refuses_is_all_reported() {
    let text = in_main(&lines(5 * ERRORS, |new, _| format!("x += {new};")));
    let outcome = under(
        Profile::strict(Version::Es(100)),
        &format!("precision highp float; {text}"),
    );
    assert_eq!(outcome.codes(), ["implicit-conversion"; 5 * ERRORS]);
}
