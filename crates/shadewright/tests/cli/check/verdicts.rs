//! Shaders that draw, and that their engines refuse, and the other way round.

use super::{assert_finds, love};
use crate::support::Folder;

const UNROLLED: &str = "void main() {
    float sum = 0.0;
    #pragma unroll_loop_start
    for ( int i = 0; i < 3; i ++ ) {
        sum += vec3(0.5, 0.125, 0.0625)[ i ] * float( UNROLLED_LOOP_INDEX );
    }
    #pragma unroll_loop_end
    gl_FragColor = vec4(sum, vUv * 0.0, 1.0);
}";

const COMMENTED_EFFECT: &str = "uniform Image MainTex;
// was: vec4 effect(vec4 tint, Image pic, vec2 uv, vec2 px)
void effect() {
    love_Canvases[0] = Texel(MainTex, VaryingTexCoord.xy);
}";

const STRUCT_CHOICE: &str = "struct Hit { float d; vec3 c; };
Hit nearer(Hit a, Hit b) { return a.d < b.d ? a : b; }
void mainImage(out vec4 o, in vec2 p) {
    o = vec4(nearer(Hit(p.x, vec3(1, 0, 0)), Hit(p.y, vec3(0, 0, 1))).c, 1);
}";

const RAW_VERTEX: &str =
    "attribute vec3 position; void main() { gl_Position = vec4(position, 1.0); }";
const VERTEX: &str = "void main() { gl_Position = vec4(position, 1.0); }";
const OWN_OUTPUT: &str = "out vec4 colour; void main() { colour = gl_FragCoord; }";

/// What stands between a material's braces. Its fragment stage is on the second line.
fn fields(vertex: &str, fragment: &str) -> String {
    format!("vertexShader: `{vertex}`,\nfragmentShader: `{fragment}`")
}

#[test]
fn love_finds_an_entry_point_in_a_comment() {
    let folder = Folder::with("a.glsl", COMMENTED_EFFECT);
    let said = assert_finds(&folder, "a.glsl", &["error entry-point 2"]);
    assert!(said.contains("comments too"), "{said}");
}

#[test]
fn webgl_cannot_choose_between_structs() {
    let folder = Folder::with("a.glsl", STRUCT_CHOICE);
    assert_finds(&folder, "a.glsl", &["error not-in-webgl 2"]);
    assert_finds(
        &folder,
        "a.glsl --target gles3",
        &["warning not-in-webgl 2"],
    );
}

#[test]
fn three_js_writes_the_version_itself() {
    let [vertex, fragment] = [
        RAW_VERTEX.replace("attribute", "in"),
        format!("precision highp float; {OWN_OUTPUT}"),
    ]
    .map(|text| format!("#version 300 es\n{text}"));
    let fields = fields(&vertex, &fragment);
    let folder = Folder::with(
        "a.js",
        format!("new THREE.RawShaderMaterial({{ {fields} }})"),
    );
    let said = assert_finds(&folder, "a.js", &["error late-version 1"]);
    assert!(said.contains("glslVersion"), "{said}");
    assert_finds(&folder, "a.js --engine three@140", &[]);
}

#[test]
fn the_materials_class_is_found_however_it_is_written() {
    let fields = fields(VERTEX, OWN_OUTPUT);
    let tag = format!("vertexShader={{`{VERTEX}`}}\nfragmentShader={{`{OWN_OUTPUT}`}}");
    let (refused, clean) = (&["error output-location 2"][..], &[][..]);
    for (script, expected) in [
        (format!("new THREE.ShaderMaterial({{ {fields} }})"), refused),
        (
            format!("import {{ ShaderMaterial as M }} from 'three'; new M({{ {fields} }})"),
            refused,
        ),
        (
            format!(
                "class M extends ShaderMaterial {{ constructor() {{ super({{ {fields} }}) }} }}"
            ),
            refused,
        ),
        (format!("<shaderMaterial {tag} />"), refused),
        (
            format!("<shaderMaterial {tag} glslVersion={{GLSL3}} />"),
            clean,
        ),
        (
            format!("new ShaderMaterial({{ {fields}, glslVersion: '300 es' }})"),
            clean,
        ),
        // What the script does not show is taken to suit the shader.
        (
            format!("new ShaderMaterial({{ ...shared, {fields} }})"),
            clean,
        ),
        (
            format!("m = new ShaderMaterial({{ {fields} }}); m.glslVersion = GLSL3"),
            clean,
        ),
        (format!("export const Glow = {{ {fields} }}"), clean),
    ] {
        assert_finds(&Folder::with("a.jsx", script), "a.jsx", expected);
    }
}

#[test]
fn only_a_raw_material_may_name_a_sampler_texture() {
    let fragment = "precision highp float; uniform sampler2D texture; \
        void main() { gl_FragColor = texture2D(texture, gl_FragCoord.xy); }";
    let folder = Folder::with("a.frag", fragment);
    folder.write("a.vert", RAW_VERTEX);
    assert_finds(&folder, "a.frag --engine three", &[]);
    let script = |class, vertex| format!("new {class}({{ {} }})", fields(vertex, fragment));
    folder.write("a.js", script("RawShaderMaterial", RAW_VERTEX));
    assert_finds(&folder, "a.js", &[]);
    folder.write("a.js", script("ShaderMaterial", VERTEX));
    assert_finds(&folder, "a.js", &["error not-a-function 2"]);
}

#[test]
fn a_marked_loop_is_written_out() {
    let folder = Folder::with("a.frag", format!("varying vec2 vUv;\n{UNROLLED}"));
    assert_finds(&folder, "a.frag", &[]);
    super::faults::assert_draws(&folder, "a.frag", [64, 0, 0, 255]);
    let endless = UNROLLED.replace("< 3", "< 4000000000");
    folder.write("a.frag", format!("varying vec2 vUv;\n{endless}"));
    folder.run("render a.frag").fails(1, &["source-limit"]);
}

#[test]
fn render_says_once_that_the_engine_would_refuse() {
    let notes = |name: &str, text: &str| {
        let outcome = Folder::with(name, text).run(&format!("render {name} --size 4x4"));
        let said = outcome.succeeds().stderr;
        let notes = said
            .lines()
            .filter(|line| line.contains("would-be-refused"));
        Vec::from_iter(notes.map(str::to_owned))
    };
    let godot = "shader_type canvas_item;\nvoid fragment() { COLOR.r = 1; COLOR.g = 0; }";
    let gamemaker = "\nvoid main() { gl_FragColor = gl_FragCoord / 4 / 2; }";
    for (name, text, start) in [
        ("a.glsl", COMMENTED_EFFECT, "LÖVE"),
        ("a.glsl", STRUCT_CHOICE, "Shadertoy"),
        ("a.gdshader", godot, "Godot"),
        ("a.fsh", gamemaker, "GameMaker"),
    ] {
        let [note] = &notes(name, text)[..] else {
            panic!("{text}");
        };
        let cause = format!("{start} would refuse this shader at {name}:2: ");
        assert!(
            note.contains(&cause) && note.contains("shadewright check"),
            "{note}"
        );
    }
    // Only phones and browsers refuse this one.
    assert_eq!(notes("a.glsl", &love("", "return colour * 2;")), [""; 0]);
}
