//! What the language's constructs mean. `two` is a uniform, so that nothing folds away.

use crate::colour;

#[track_caller]
fn assert_gives(declarations: &str, body: &str, expected: [f32; 4]) {
    let text = format!("uniform int two; out vec4 o;\n{declarations}\nvoid main() {{ {body} }}");
    assert_eq!(colour(&text, &[2]), expected);
}

#[test]
fn parameters_are_copied_in_and_out() {
    let swap = "void swap(inout float a, inout float b) { float t = a; a = b; b = t; }";
    assert_gives(
        swap,
        "o = vec4(1, 2, 3, 4); swap(o.x, o[two]);",
        [3.0, 2.0, 1.0, 4.0],
    );
    let both = "float g = 1.0; float f(inout float a) { a += 1.0; return g; }";
    assert_gives(both, "o.x = f(g); o.y = g;", [1.0, 2.0, 0.0, 0.0]);
    let partial = "void f(out vec2 a) { a.x += 5.0; }";
    assert_gives(partial, "o = vec4(9); f(o.wy);", [9.0, 0.0, 9.0, 5.0]);
}

#[test]
fn an_out_argument_is_indexed_once_and_before_the_call() {
    let function = "int i = 0; void f(out float a) { a = 7.0; i = 3; }";
    assert_gives(
        function,
        "i = two - 1; f(o[i++]); o.w = float(i);",
        [0.0, 7.0, 0.0, 3.0],
    );
}

#[test]
fn a_function_can_be_its_own_argument() {
    let function = "int f(int a, int b) { return a * 10 + b; }";
    assert_gives(
        function,
        "o.x = float(f(f(1, two), f(3, 4)));",
        [154.0, 0.0, 0.0, 0.0],
    );
}

#[test]
fn only_the_needed_operands_are_evaluated() {
    let body = "int n = 0; bool no = two > 2;
        o.x = float(no && ++n > 0); o.y = float(!no || ++n > 0);
        o.z = float(no ? n += 10 : two == 2 ? n += 100 : n++); o.w = float(n);";
    assert_gives("", body, [0.0, 1.0, 100.0, 100.0]);
}

#[test]
fn what_was_never_written_is_zero_each_time_it_is_declared() {
    let body = "for (int i = 0; i <= two; i++) { float s; float a[9]; s += 1.0; a[two] += 1.0; o.xy += vec2(s, a[i]); }";
    assert_gives("", body, [3.0, 1.0, 0.0, 0.0]);
    let function = "float f(int n) { if (n > 2) return 5.0; }";
    assert_gives(
        function,
        "o = vec4(f(two), f(two + 1), 0, 0);",
        [0.0, 5.0, 0.0, 0.0],
    );
}

#[test]
fn indices_are_clamped_wherever_the_array_lives() {
    let reads = "o = vec4(a[-two], a[two], a[two * 1000], a[uint(-two)]);";
    let six = "float[](1., 2., 3., 4., 5., 6.)";
    assert_gives(
        &format!("const float a[] = {six};"),
        reads,
        [1.0, 3.0, 6.0, 6.0],
    );
    assert_gives(
        &format!("float a[] = {six};"),
        &format!("a[two + 9] = 8.0; {reads}"),
        [1.0, 3.0, 8.0, 8.0],
    );
    assert_gives(
        "vec3 a = vec3(1, 2, 3);",
        &format!("a[-two] = 8.0; {reads}"),
        [8.0, 3.0, 3.0, 3.0],
    );
}

#[test]
fn an_index_cannot_reach_a_neighbouring_field() {
    let declaration = "struct S { float a[5]; bool b; ivec2 c; }; S s[5];";
    let body = "s[two].b = true; s[two].a[two * 9] = 4.0; s[3].c[two] = 6;
        o = vec4(s[2].a[4], s[two].b, s[two + 1].c);";
    assert_gives(declaration, body, [4.0, 1.0, 0.0, 6.0]);
}

#[test]
fn swizzles_matrices_and_results_can_be_indexed() {
    let function = "mat3 f() { return mat3(1, 2, 3, 4, 5, 6, 7, 8, 9); }";
    let body = "vec4 v = vec4(1, 2, 3, 4); v.wzx[two] = 9.0;
        o = vec4(v.x, v.yxw.zyx[two], f()[two][two - 1], f()[two - 1].zy[two]);";
    assert_gives(function, body, [9.0, 2.0, 8.0, 5.0]);
}

#[test]
fn uniform_arrays_of_structs_can_be_indexed() {
    let text = "struct L { vec2 at; bool on; }; uniform int n; uniform L l[6]; out vec4 o;
        void main() { o = vec4(l[n].at, l[n].on, l[n - 1].on); }";
    let lamps = (0..6u8).flat_map(|i| {
        [
            f32::from(i).to_bits(),
            f32::from(10 * i).to_bits(),
            u32::from(i % 2),
        ]
    });
    let uniforms: Vec<_> = [3].into_iter().chain(lamps).collect();
    assert_eq!(colour(text, &uniforms), [3.0, 30.0, 1.0, 0.0]);
}

#[test]
fn structs_and_arrays_compare_whole() {
    let body = "S a = S(1.0, int[](1, two)), b = S(1.0, int[](1, 2)); o.xy = vec2(a == b, a != b);
        b.n[1]++; o.zw = vec2(a == b, a.n != b.n);";
    assert_gives(
        "struct S { float x; int n[2]; };",
        body,
        [1.0, 0.0, 0.0, 1.0],
    );
}

#[test]
fn a_variable_of_one_case_is_in_scope_in_the_next() {
    let body = "for (int i = 0; i <= two; i++) switch (i) { case 0: float x = 5.0; default: x += 1.0; o[i] = x; break; case 2: o.z = 3.0; }";
    assert_gives("", body, [6.0, 1.0, 3.0, 0.0]);
}

#[test]
fn global_initialisers_run_in_order() {
    let globals =
        "int n = two; int next() { return n++; } int a = next(), unused = next(), b = next();";
    assert_gives(globals, "o = vec4(a, b, n, 0);", [2.0, 4.0, 5.0, 0.0]);
}

#[test]
fn a_discard_ends_the_loops_around_it() {
    let function = "float f(int i) { if (i == two) discard; return 1.0; }";
    assert_gives(
        function,
        "for (;;) for (int i = 0; ; i++) o.x += f(i);",
        [2.0, 0.0, 0.0, 0.0],
    );
}

#[test]
fn a_product_is_fused_only_within_its_expression() {
    let body = "float x = 1.0 + float(two) / 8192.0, square = x * x; o.xy = vec2(x * x - square, square - square) * 16777216.0;";
    assert_gives("", body, [1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn pow_multiplies_only_for_a_small_constant_exponent() {
    let body = "float x = float(-two); o = vec4(pow(x, 3.0), pow(x, -2.0), isnan(pow(x, 16.0)), isnan(pow(x, -x)));";
    assert_gives("", body, [-8.0, 0.25, 1.0, 1.0]);
    // Unrolling makes this exponent constant, but must not change the answer.
    assert_gives(
        "",
        "for (float i = 2.0; i < 4.0; i++) o.x += float(isnan(pow(float(-two), i)));",
        [2.0, 0.0, 0.0, 0.0],
    );
}
