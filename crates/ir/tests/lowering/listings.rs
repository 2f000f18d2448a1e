//! What the optimiser makes of common shapes of code.

use shadewright_ir::Options;

use crate::try_link;

fn listing(fragment: &str) -> String {
    let vertex = "in vec2 corner; out vec2 uv; void main() { uv = corner; }";
    let fragment = format!("in vec2 uv; out float o;\n{fragment}");
    try_link(vertex, &fragment, &Options::default())
        .expect("it should link")
        .fragment
        .to_string()
}

macro_rules! listings {
    ($($name:ident: $fragment:literal)*) => {$(
        #[test]
        fn $name() {
            insta::with_settings!({ description => $fragment, omit_expression => true, prepend_module_to_snapshot => false }, {
                insta::assert_snapshot!(stringify!($name), listing($fragment));
            });
        }
    )*};
}

listings! {
    early_returns_become_selects:
        "float f(float x) { if (x < 0.0) return 0.0; if (x > 1.0 && uv.y > 0.5) return 1.0; return x * x; } void main() { o = f(uv.x); }"

    a_short_loop_unrolls_and_its_array_becomes_values:
        "uniform sampler2D t; void main() { float w[5]; for (int i = 0; i < 5; i++) w[i] = float(i + 1) / 16.0; for (int i = 0; i < 3; i++) o += w[i] * texture(t, uv + vec2(i, 0)).r; }"

    a_march_keeps_its_loop_and_loses_its_invariants:
        "void main() { for (int i = 0; i < 200; i++) { float gap = length(vec2(o, sin(uv.y))) - uv.x; if (gap < 0.01) break; o += gap; } }"

    an_array_filled_with_constants_becomes_a_table:
        "void main() { float w[6]; w[0] = 1.0; w[1] = 4.0; w[5] = 2.0; o = w[int(uv.x)]; }"

    a_long_loop_reads_its_weights_from_a_table:
        "void main() { for (int i = 0; i < 200; i++) o += exp(-float(i * i) / 900.0) * sin(uv.x + float(i)); }"

    known_ranges_drop_clamps_and_tests_for_nan:
        "uniform float u[8]; void main() { int n = int(uv.x) & 255; o = min(length(max(uv, 0.0)) - 1.0, u[n & 7]) + float(n / 10) + float(uint(uv.y) >> 8); }"

    an_array_of_samplers_is_resolved_by_unrolling:
        "uniform sampler2D t[2]; void main() { for (int i = 0; i < 2; i++) o += texture(t[i], uv).g; }"

    a_texel_is_read_once:
        "uniform sampler2D t; float blue() { return texture(t, uv).b; } void main() { o = texture(t, uv).r + blue(); }"

    a_derivative_stays_in_its_branch:
        "void main() { o = dFdx(uv.x); if (uv.y > 0.5) o += dFdx(uv.x); }"

    texture_variants_reach_four_shapes:
        "uniform sampler1D a; uniform sampler2DShadow b; uniform sampler2DArray c; void main() { o = texture(a, uv.x, 1.0).r + textureProj(b, vec4(uv, 0.5, 2)) + texelFetchOffset(c, ivec3(uv, 1), 0, ivec2(1, -1)).a + float(textureSize(c, 0).z); }"
}
