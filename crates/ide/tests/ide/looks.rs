use shadewright_ide::Kind;

use crate::support::{EFFECT, Editor, file, plain};

#[test]
fn the_outline_has_each_global_once() {
    let text = format!(
        "#define N 2\nstruct Lamp {{ vec3 tint; }};\nextern number gain;\nvarying float v;\n\
        #ifdef VERTEX\nvec4 position(mat4 m, vec4 p) {{ return p; }}\n#else\n{EFFECT} {{ float local; return tint; }}\n#endif"
    );
    let editor = file("a.glsl", &text);
    let all = editor.document.symbols();
    let names = Vec::from_iter(all.iter().map(|it| (editor.text(&it.name_range), it.kind)));
    use Kind::*;
    assert_eq!(
        names,
        [
            ("N", Macro),
            ("Lamp", Struct),
            ("gain", Uniform),
            ("v", Varying),
            ("position", Function),
            ("effect", Function)
        ]
    );
    assert_eq!(all[1].children[0].detail, "vec3 tint");
    assert!(editor.text(&all[5].range).ends_with("return tint; }"));
}

fn kinds(editor: &Editor) -> String {
    let each = editor.document.tokens().into_iter().map(|it| {
        let marks = ["", "*"][usize::from(it.is_built_in)].to_owned()
            + ["", "!"][usize::from(it.is_declaration)];
        format!("{}={:?}{marks}", editor.text(&it.range), it.kind)
    });
    Vec::from_iter(each).join(" ")
}

#[test]
fn each_name_is_coloured_as_what_it_is() {
    let editor = plain(
        "uniform float u;\n#define M(p) p * u",
        "float a = sin(M(u)); gl_FragColor.r = a;",
    );
    assert_eq!(
        kinds(&editor),
        "u=Uniform! M=Macro! p=Parameter! p=Parameter u=Uniform main=Function! a=Local! sin=Function* M=Macro u=Uniform gl_FragColor=Output* r=Field a=Local"
    );
    let script = file(
        "a.js",
        r#"x = { fragmentShader: "void main() {\n/* a\nb */ 1.0; }" };"#,
    );
    assert_eq!(
        kinds(&script),
        "void=Type main=Function! (=Operator )=Operator {=Operator /* a=Comment b */=Comment 1.0=Number ;=Operator }=Operator"
    );
}

#[test]
fn only_what_no_stage_compiles_is_dimmed() {
    let text = format!(
        "#ifdef VERTEX\nvec4 position(mat4 m, vec4 p) {{ return p; }}\n#ifdef X\nfloat x;\n#endif\n#endif\n\
        #if 0\r\nold\r\n#else\n{EFFECT} {{ return tint; }}\n#endif"
    );
    let editor = file("a.glsl", &text);
    assert_eq!(
        Vec::from_iter(editor.document.inactive().iter().map(|it| editor.text(it))),
        ["float x;", "old"]
    );
}

#[test]
fn colours_get_swatches_and_directions_do_not() {
    let editor = plain(
        "uniform vec3 glow; // = #ff8000\n// see #123\nconst vec3 SEA = vec3(0.1, .5, 0.9);",
        "vec3 up = vec3(0.0, 1.0, 0.0), far = vec3(2.0, 0.5, 0.5); vec3 lightDir = vec3(0.3, 0.4, 0.5);\n\
         float grey = dot(glow, vec3(0.3, 0.6, 0.1)); vec3 tint = vec3(255., 128., 0.) / 255.; gl_FragColor = vec4(1.0);",
    );
    let all = editor.document.swatches();
    let texts = Vec::from_iter(all.iter().map(|it| editor.text(&it.range)));
    assert_eq!(
        texts,
        [
            "#ff8000",
            "vec3(0.1, .5, 0.9)",
            "vec3(255., 128., 0.)",
            "vec4(1.0)"
        ]
    );
    assert_eq!(all[0].colour, all[2].colour);
    let picked = all.iter().map(|it| {
        editor
            .document
            .recolour(it.range.clone(), [1.0, 0.2, 0.0, 1.0])
            .unwrap()
    });
    assert_eq!(
        Vec::from_iter(picked),
        [
            "#ff3300",
            "vec3(1.0, 0.2, 0.0)",
            "vec3(255.0, 51.0, 0.0)",
            "vec4(1.0, 0.2, 0.0, 1.0)"
        ]
    );
}
