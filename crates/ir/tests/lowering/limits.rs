//! Shaders that are huge, deep or endless get a result or a named error.

use shadewright_ir::{Evaluator, Options};

use crate::{VERTEX, colour, link_fragment, try_link};

/// Functions `f0` to `f{last}`, where `@` in the body stands for the one before, and a call of the last.
fn tower(last: usize, base: &str, body: &str) -> String {
    let functions = (1..=last).map(|n| {
        format!(
            "float f{n}(float x) {{ {} }}\n",
            body.replace('@', &format!("f{}", n - 1))
        )
    });
    let functions: String = functions.collect();
    format!(
        "uniform float u; out vec4 o; float f0(float x) {{ {base} }}\n{functions}void main() {{ o.x = f{last}(u); }}"
    )
}

#[track_caller]
fn error_code(fragment: &str) -> &'static str {
    try_link(VERTEX, fragment, &Options::default())
        .map(drop)
        .unwrap_err()[0]
        .code
        .name()
}

#[test]
fn exponential_inlining_is_refused() {
    assert_eq!(
        error_code(&tower(80, "return x;", "return @(@(x));")),
        "instruction-limit"
    );
}

#[test]
fn few_operators_on_large_values_are_counted_too() {
    let base = "mat4 m = mat4(x) + 1.0; return inverse(inverse(m * m))[0][0];";
    assert_eq!(
        error_code(&tower(14, base, "return @(@(x));")),
        "instruction-limit"
    );
    let copies = "float a[50000], b[50000]; a[int(x)] = x; b = a; return b[int(x)];";
    assert_eq!(
        error_code(&tower(8, copies, "return @(@(x));")),
        "scalar-limit"
    );
}

#[test]
fn deep_expressions_within_deep_calls_need_no_large_stack() {
    let body = format!(
        "return {}@(x){} + 1.0;",
        "abs(".repeat(100),
        ")".repeat(100)
    );
    assert_eq!(colour(&tower(70, "return x;", &body), &[0])[0], 70.0);
    assert_eq!(error_code(&tower(250, "return x;", &body)), "nesting-limit");
}

#[test]
fn branches_nested_through_calls_have_a_limit() {
    let body =
        "if (x < 1e6) if (x < 1e5) for (int i = 0; i < int(u); i++) x = @(x + 1.0); return x;";
    assert_eq!(
        colour(&tower(170, "return x;", body), &[1f32.to_bits()])[0],
        171.0
    );
    assert_eq!(error_code(&tower(171, "return x;", body)), "nesting-limit");
}

#[test]
fn long_chains_stay_flat() {
    let each = |text: fn(u32) -> String| (0..3000).map(text).collect::<String>();
    let bodies = [
        each(|n| format!("if (u == {n}) o.x = {n}.5; else ")) + "o.x = -1.0;",
        format!("o.x = {} -1.0;", each(|n| format!("u == {n} ? {n}.5 : "))),
        format!(
            "switch (u) {{ {} }}",
            each(|n| format!("case {n}: o.x = {n}.5; break; "))
        ),
        each(|n| format!("if (u == {n}) {{ o.x = {n}.5; return; }} ")),
    ];
    for body in bodies {
        assert_eq!(
            colour(
                &format!("uniform int u; out vec4 o; void main() {{ {body} }}"),
                &[2500]
            )[0],
            2500.5
        );
    }
}

#[test]
fn an_endless_loop_is_kept_even_if_nothing_reads_it() {
    for head in ["while (true)", "for (int i = 0; i < 9; i *= 2)"] {
        let shader = link_fragment(
            &format!("out vec4 o; void main() {{ {head} {{}} o = vec4(1); }}"),
            &Options::default(),
        );
        assert!(Evaluator::new(1000).run(&shader.fragment, &[]).is_err());
    }
}

#[test]
fn unrolling_adds_a_bounded_amount() {
    let loops = "for (int i = 0; i < 100; i++) o = o * o + u;".repeat(400);
    let shader = link_fragment(
        &format!("uniform vec4 u; out vec4 o; void main() {{ {loops} }}"),
        &Options::default(),
    );
    assert!((10_000..40_000).contains(&shader.fragment.instructions.len()));
}
