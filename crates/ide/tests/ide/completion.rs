use crate::support::{EFFECT, file, game, plain};

#[test]
fn names_in_scope_come_nearest_first() {
    let editor = plain(
        "uniform float gain;\n#define HALF 0.5\nfloat twice(float x) { return x; }",
        "{ float gone; } float near;\nfloat own = g‸a\nfloat later;",
    );
    editor.offers(
        "near gain twice HALF mix gl_FragCoord vec3 discard !x !gone !later !main !gl_Position",
    );
    assert_eq!(editor.labels()[..3], ["near", "twice", "gain"]);
    assert_eq!(
        editor.text(&editor.document.complete(editor.at).replace),
        "g"
    );
}

#[test]
fn a_dot_offers_fields_and_swizzles_of_any_value() {
    let head = "struct Lamp { vec3 tint; float reach; }; uniform Lamp lamps[2]; Lamp pick() { return lamps[0]; }\n#define UV vec2(0.5)";
    assert_eq!(plain(head, "lamps[1].‸").labels(), ["tint", "reach"]);
    plain(head, "float a = 2.0 * pick().tint.‸;").offers("x z rgb xy !w !tint");
    plain(head, "mix(vec2(1.0), UV.x‸").offers("y xy !z");
    plain(head, "(vec4(1.0) + 1.0).‸\nfloat next = 1.0;").offers("a rgba zw");
    for nothing in [
        "float a = 1.‸",
        "lost.‸",
        "// lamps[0].‸",
        "/* ‸ */",
        "float ‸",
    ] {
        assert_eq!(plain(head, nothing).labels(), [""; 0], "{nothing}");
    }
}

#[test]
fn each_engine_offers_its_own_names_and_none_of_ours() {
    file("a.glsl", &format!("{EFFECT} {{ ‸ }}")).offers("Texel love_ScreenSize number gammaToLinear texture2D !texelFetch !LOVE_OVERLOADS !VertexPosition !gl_TexCoord !effect");
    file(
        "a.glsl",
        &format!("#pragma language glsl3\n{EFFECT} {{ ‸ }}"),
    )
    .offers("texelFetch uint");
    file("a.fsh", "void main() { ‸ }")
        .offers("gm_BaseTexture DoFog texture2D !texture !gm_Matrices !round");
    file("a.vsh", "void main() { ‸ }").offers("gm_Matrices MATRIX_WORLD gl_Position !DoFog !dFdx");
    file("a.glsl", "void mainImage(out vec4 c, vec2 p) { ‸ }")
        .offers("iTime iChannel0 texture !shadertoy_colour !texture2D");
    let three = file(
        "a.js",
        "const m = { fragmentShader: `#include <packing>\nvoid main() { sRGBTransferOETF(vec4(1.0)); ‸ }` };",
    );
    three.offers("cameraPosition packDepthToRGBA texture2D gl_FragColor !outputIsSRGB !three_encode !three_digits !position");
}

#[test]
fn godot_has_each_functions_variables_and_its_headings_words() {
    let godot = |text: &str| file("a.gdshader", text);
    godot("shader_type canvas_item; void fragment() { ‸").offers(
        "COLOR TIME SCREEN_UV PI texture_sdf !ALBEDO !LIGHT !gl_FragCoord !godot_colour !precision",
    );
    godot("shader_type spatial; void light() { ‸ }").offers("ATTENUATION !VERTEX !texture_sdf");
    godot("shader_type spatial; float helper() { ‸ }").offers("TIME !UV");
    godot("shader_type ‸").offers("canvas_item sky !vec2");
    godot("shader_type spatial; render_mode cull_back, ‸")
        .offers("unshaded !cull_front !light_only");
    assert_eq!(
        godot("shader_type spatial; uniform float a : ‸").labels(),
        ["hint_range"]
    );
    godot("shader_type spatial; uniform sampler2D a : source_color, ‸;")
        .offers("filter_nearest !source_color !hint_range");
    assert_eq!(
        godot("shader_type particles; void ‸").labels(),
        ["start", "process"]
    );
    game(&[
        ("g/project.godot", "config_version=4"),
        ("g/a.shader", "shader_type canvas_item; uniform vec4 a : ‸"),
    ])
    .offers("hint_color !source_color");
}

#[test]
fn a_declaration_is_offered_the_names_that_its_host_fills_in() {
    plain("uniform float ‸", "").offers("u_time !u_resolution !sin");
    file("a.vsh", "attribute vec3 ‸\nvoid main() {}").offers("in_Position !in_Colour");
}

#[test]
fn directives_and_the_files_that_they_include() {
    plain("#‸", "").offers("define include !vec2");
    plain("#define SOFT\n#ifdef ‸\n#endif", "").offers("SOFT GL_ES !vec2");
    plain("uniform float gain;\n#define TWICE 2.0 * ‸", "").offers("gain sin");
    file(
        "a.glsl",
        &format!("#ifdef ‸\n#endif\n{EFFECT} {{ return tint; }}"),
    )
    .offers("VERTEX PIXEL !Image");
    let with = |line: &str| {
        let text = format!("shader_type sky;\n{line}\n");
        game(&[
            ("g/project.godot", ""),
            ("g/fx/a.gdshader", &text),
            ("g/fx/b.gdshaderinc", ""),
            ("g/fx/c.png", ""),
            ("g/lib/noise.gdshaderinc", ""),
        ])
    };
    assert_eq!(with("#include \"‸\"").labels(), ["b.gdshaderinc"]);
    assert_eq!(with("#include \"res://‸").labels(), ["fx/", "lib/"]);
    let editor = with("#include \"../lib/n‸o\"");
    assert_eq!(editor.labels(), ["noise.gdshaderinc"]);
    assert_eq!(
        editor.text(&editor.document.complete(editor.at).replace),
        "no"
    );
    file(
        "a.js",
        "const m = { fragmentShader: `\n#include <‸\nvoid main() {}` };",
    )
    .offers("common packing");
}

#[test]
fn a_signature_follows_the_argument_at_hand() {
    let head = "// Blends.\nfloat blend(float a) { return a; }\nfloat blend(vec2 a, out float b) { return b; }\n#define SUM(a, b) a + b";
    let active = |body: &str| {
        let editor = plain(head, body);
        let own = editor.document.signature(editor.at)?;
        let signature = &own.all[own.active];
        Some((
            signature.label.clone(),
            signature.label[signature.parameters[own.parameter].clone()].to_owned(),
        ))
    };
    for (body, label, parameter) in [
        (
            "mix(vec2(1.0, 2.0), max(1.0, 2.0), (1.0 + ‸",
            "vecN mix(vecN from, vecN to, vecN amount)",
            "vecN amount",
        ),
        (
            "blend(vec2(0.0), ‸",
            "float blend(vec2 a, out float b)",
            "out float b",
        ),
        ("atan(1.0, ‸);", "vecN atan(vecN y, vecN x)", "vecN x"),
        ("SUM(1.0, ‸);", "SUM(a, b)", "b"),
        (
            "texture2D(‸",
            "vec4 texture2D(sampler2D image, vec2 uv)",
            "sampler2D image",
        ),
        ("vec3(1.0, ‸", "vec3(float x, float y, float z)", "float y"),
    ] {
        assert_eq!(active(body), Some((label.into(), parameter.into())));
    }
    assert_eq!(active("if (‸"), None);
    assert_eq!(active("sin(1.0); ‸"), None);
}
