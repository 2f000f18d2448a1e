use crate::support::{EFFECT, file, game, plain};

#[test]
fn a_hover_has_the_declaration_and_its_authors_comment() {
    let head = "uniform float other; // Not this.\n// How far it\n// reaches.\nuniform float reach; // = 2\n\
        /** Doubles. */\nfloat twice(float x) { return x; }\n#define HALF 0.5 // Half.\nstruct Lamp {\n  vec3 tint; // Its colour.\n};";
    for (body, code, about) in [
        (
            "‸reach;",
            "uniform float reach",
            "How far it\nreaches.\n= 2",
        ),
        ("twi‸ce(1.0);", "float twice(float x)", "Doubles."),
        ("HALF‸;", "#define HALF 0.5", "Half."),
        ("Lamp a; a.t‸int;", "vec3 tint", "Its colour."),
        ("vec2 a[3]; ‸a;", "vec2 a[3]", ""),
        ("vec4 a; a.‸rg;", "vec2 rg", ""),
    ] {
        assert_eq!(plain(head, body).hover(), (code.into(), about.into()));
    }
}

#[test]
fn a_built_in_has_a_plain_sentence_and_never_our_preludes_text() {
    let has = |path: &str, text: &str, code: &str, about: &str| {
        let hover = file(path, text).hover();
        assert!(
            hover.0.starts_with(code) && hover.1.contains(about),
            "{hover:?}"
        );
    };
    has(
        "a.frag",
        "void main() { smooth‸step(",
        "vecN smoothstep(vecN from",
        "soft line",
    );
    has(
        "a.frag",
        "void main() { gl_Frag‸Coord; }",
        "vec4 gl_FragCoord",
        "middle of this pixel",
    );
    has(
        "a.frag",
        "uniform float u_‸time; void main() {}",
        "uniform float u_time",
        "Seconds",
    );
    has(
        "a.frag",
        "void main() { textureProj‸Lod(",
        "vec4 textureProjLod(sampler2D image",
        "mipmap level",
    );
    has(
        "a.glsl",
        &format!("{EFFECT} {{ love_Pixel‸Coord; }}"),
        "vec2 love_PixelCoord",
        "top left",
    );
    has(
        "a.glsl",
        &format!("{EFFECT} {{ Te‸xel(image, uv); }}"),
        "vec4 Texel(Image image, vec2 uv)",
        "colour",
    );
    has(
        "a.gdshader",
        "shader_type spatial; void light() { ‸LIGHT; }",
        "const vec3 LIGHT",
        "direction",
    );
    has(
        "a.gdshader",
        "shader_type canvas_item; void light() { ‸LIGHT; }",
        "vec4 LIGHT",
        "result",
    );
    has(
        "a.gdshader",
        "shader_type spatial; render_mode ‸unshaded;",
        "",
        "Lights",
    );
    has(
        "a.gdshader",
        "shader_type spatial; uniform float a : ‸hint_range(0, 1);",
        "hint_range(",
        "slider",
    );
    assert_eq!(plain("", "float time, mouse; ‸mouse;").hover().1, "");
}

#[test]
fn a_definition_is_found_through_scopes_overloads_macros_and_includes() {
    let head = "float a;\nfloat f(vec2 x);\nfloat f(float x) { return x; }\nfloat f(vec2 x) { return x.x; }\n#define M(p) (p * a)";
    for (body, found) in [
        ("‸a;", "a.frag:1 a"),
        ("float a;\n{ ‸a; }", "a.frag:7 a"),
        ("‸f(vec2(1.0));", "a.frag:4 f"),
        ("‸f(1.0);", "a.frag:3 f"),
        ("‸M(1.0);", "a.frag:5 M"),
        ("float b; M(‸b);", "a.frag:7 b"),
        ("float b; b = (‸b +", "a.frag:7 b"),
    ] {
        assert_eq!(plain(head, body).definition(), [found], "{body}");
    }
    assert_eq!(plain("", "‸sin(1.0);").definition(), [""; 0]);
    for (text, found) in [
        ("#include \"b‸.glsl\"\nvoid main() {}", "b.glsl:1"),
        ("#include \"b.glsl\"\nvoid main() { ‸k; }", "b.glsl:2 k"),
    ] {
        assert_eq!(
            game(&[("a.frag", text), ("b.glsl", "\nfloat k;")]).definition(),
            [found]
        );
    }
}

#[test]
fn references_cross_the_stages_and_leave_namesakes_alone() {
    let vertex = "varying float v;\nvoid main() {\nv = 1.0; gl_Position = vec4(1.0); }";
    let fragment = "varying float ‸v;\nfloat f(float v) { return v; }\nvoid main() { gl_FragColor = vec4(v); } // v";
    let editor = game(&[("a.vert", vertex), ("a.frag", fragment)]);
    assert_eq!(
        editor.references(),
        ["a.frag:1 v", "a.frag:3 v", "a.vert:1 v", "a.vert:3 v"]
    );
    assert_eq!(editor.definition(), ["a.vert:1 v"]);
    assert_eq!(editor.document.highlights(editor.at).len(), 2);
}

#[test]
fn the_expression_at_a_place_is_the_smallest() {
    for (body, text, ty) in [
        ("vec2 p; float d = length(‸p.xy) * 2.0;", "p", "vec2"),
        ("vec2 p; float d = length(p.‸x) * 2.0;", "p.x", "float"),
        ("vec2 p; float d = len‸gth(p) * 2.0;", "length(p)", "float"),
        ("vec2 p; p = p ‸* 2.0;", "p * 2.0", "vec2"),
        ("vec3 ‸c = vec3(1.0);", "c", "vec3"),
        ("vec2 p = ‸UV;", "UV", "vec2"),
    ] {
        let editor = plain("#define UV (gl_FragCoord.xy / 2.0)", body);
        let found = editor.document.expression_at(editor.at).unwrap();
        assert_eq!(
            (editor.text(&found.range), &*found.text, &*found.ty),
            (text, text, ty)
        );
    }
}

#[test]
fn a_comment_stays_text() {
    let editor = plain("// See ![](x.png) a*b*c <b> `a[0]*2`\nfloat ‸k;", "");
    assert_eq!(editor.hover().1, r"See !\[](x.png) a\*b\*c \<b> `a[0]*2`");
}
