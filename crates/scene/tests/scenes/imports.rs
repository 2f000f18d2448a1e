//! Shadertoy exports, Three.js scripts and glslViewer's buffers.

use proptest::prelude::*;
use serde_json::{Value, json};
use shadewright_frame::{Format, Size};
use shadewright_scene::{Alpha, Moment};

use crate::support::*;

fn file(name: &str, text: impl ToString) -> Project {
    let mut project = Project::default().with(name, text.to_string());
    project.options.size = Some(Size::new(2, 2));
    project.options.format = Format::Rgba32Float;
    project
}

/// A pass in the site's form. A buffer's id is its name.
fn pass(kind: &str, name: &str, body: &str, inputs: Value) -> Value {
    let code = format!("void mainImage(out vec4 c, vec2 at) {{\n{body}\n}}");
    json!({ "type": kind, "name": name, "code": code, "inputs": inputs, "outputs": [{ "id": name }] })
}

fn reads(kind: &str, id: &str) -> Value {
    let sampler = json!({ "filter": "nearest", "wrap": "clamp", "vflip": "true" });
    json!([{ "channel": 0, "type": kind, "id": id, "filepath": format!("/media/a/{id}"), "sampler": sampler }])
}

const SAMPLE: &str = "c = texture(iChannel0, at / iChannelResolution[0].xy);";

#[test]
fn a_buffer_that_reads_itself_is_replayed_unclamped() {
    let export = json!({ "renderpass": [
        pass("image", "Image", SAMPLE, reads("buffer", "A")),
        pass("buffer", "A", &format!("{SAMPLE} c += STEP;"), reads("buffer", "A")),
        { "type": "common", "code": "#define STEP 0.125" },
    ]});
    let api = export
        .to_string()
        .replace(r#""A""#, "257")
        .replace(r#""name":257"#, r#""name":"A""#);
    for text in [
        export.to_string(),
        format!(r#"{{"Shader":{api}}}"#),
        format!("[{export}]"),
    ] {
        let scene = file("toy.json", text).load("toy.json");
        assert_eq!(
            [0, 3, 15].map(|frame| render(&scene, frame).0.colour(1, 1)[0]),
            [0.125, 0.5, 2.0]
        );
        assert_eq!(scene.alpha(), Alpha::Opaque);
    }
}

#[test]
fn a_buffer_keeps_what_its_shader_discards() {
    let export = json!({ "renderpass": [
        pass("image", "Image", SAMPLE, reads("buffer", "A")),
        pass("buffer", "A", "if (iFrame > 1) discard; c = vec4(7);", json!([])),
    ]});
    let scene = file("toy.json", export).load("toy.json");
    assert_eq!(render(&scene, 5).0.colour(0, 0)[0], 7.0);
}

#[test]
fn a_later_buffer_is_read_as_it_was_and_keeps_its_alpha() {
    let export = json!({ "renderpass": [
        pass("image", "Image", &format!("{SAMPLE} c = c.aaaa;"), reads("buffer", "A")),
        pass("buffer", "A", SAMPLE, reads("buffer", "B")),
        pass("buffer", "B", "c = vec4(iFrame);", json!([])),
    ]});
    assert_eq!(
        render(&file("toy.json", export).load("toy.json"), 5)
            .0
            .colour(0, 0)[0],
        4.0
    );
}

#[test]
fn media_come_from_an_option_or_from_beside_the_export() {
    let export =
        |id| json!({ "renderpass": [pass("image", "Image", SAMPLE, reads("texture", id))] });
    let sketch = |project: Project| render(&project.with_quarters().load("toy.json"), 0).sketch();
    assert_eq!(
        sketch(file("toy.json", export("quarters.png"))),
        ["RG", "BW"]
    );
    let mut unflipped = file(
        "toy.json",
        export("absent.png").to_string().replace("true", "false"),
    );
    unflipped.options.image = Some("quarters.png".into());
    assert_eq!(sketch(unflipped), ["BW", "RG"]);
}

#[test]
fn a_broken_export_names_its_file_and_tab() {
    let export =
        json!({ "renderpass": [pass("image", "Image", "c = oops;", json!([]))] }).to_string();
    let cases = [
        (export.as_str(), "toy.json (Image):2:5"),
        (&export[..30], "cut short"),
        ("", "empty"),
        (r#"{"name": "x"}"#, "not a Shadertoy export"),
        (r#"{"renderpass": []}"#, "no Image pass"),
        (
            r#"{"renderpass": [{"type": "image"}]}"#,
            "missing field `code`",
        ),
    ];
    for (text, cause) in cases {
        file("toy.json", text).assert_refuses("toy.json", &["toy.json", cause]);
    }
}

const CURRENT: &str = "import { Color, Vector2 } from 'three';
const pattern = /[`'/]/; // it's not a `string
const TAPS = 2 + 1;
const Tinted = {
    defines: { 'HALF': '0.5', OFF: false },
    uniforms: {
        tint: { value: new Color( 0x808080 ) }, /* } */
        'shift': { value: new Vector2( 1 / 4, - 2e-1 * 5 ) },
        time: { value: 0.0 },
    },
    fragmentShader: /* glsl */`
        uniform vec3 tint; uniform vec2 shift; uniform float time;
        void main() {
        #ifndef OFF
            gl_FragColor = vec4(tint.r, shift.x + shift.y, float(${ TAPS }) * HALF, time);
        #endif
        }`,
};";

const LEGACY: &str = r#"THREE.Grey = {
    uniforms: THREE.UniformsUtils.merge( [ THREE.UniformsLib[ "fog" ], { "tint": { type: "c", value: new THREE.Color( 0x808080 ) } } ] ),
    fragmentShader: [
        "uniform vec3 tint;",

        "void main() {",
            "gl_FragColor = vec4( tint, 1.0 );",
        "}"
    ].join( "\n" )
};"#;

#[test]
fn a_shader_object_brings_its_defines_and_uniforms() {
    let [red, green, blue, alpha] = render(&file("Tinted.JS", CURRENT).load("Tinted.JS"), 5)
        .0
        .colour(0, 0);
    assert_eq!(
        ((red * 255.0).round(), green, blue, alpha),
        (55.0, -0.75, 1.5, 0.5)
    );
    assert_eq!(
        render(&file("grey.js", LEGACY).load("grey.js"), 0).at(0, 0),
        [128, 128, 128, 255]
    );
}

#[test]
fn a_line_picks_one_of_several_objects() {
    let project = file("all.js", format!("{LEGACY}\n{CURRENT}"));
    assert!(
        project
            .load("all.js")
            .notes()
            .iter()
            .any(|note| note.ends_with("all.js:14"))
    );
    let info = project.load("all.js:14").info(&Moment::default()).unwrap();
    assert!(
        info[0]
            .uniforms
            .iter()
            .any(|uniform| uniform.name == "shift")
    );
}

#[test]
fn a_stage_can_be_named_or_imported() {
    let script =
        "import fragmentShader from 'red.glsl?raw';\nnew ShaderMaterial({ fragmentShader });";
    let project = file("main.js", script).with(
        "red.glsl",
        "void main() { gl_FragColor = vec4(1, 0, 0, 1); }",
    );
    assert_eq!(render(&project.load("main.js"), 0).at(0, 0), RED);
}

#[test]
fn a_broken_script_is_shown_at_its_line() {
    let doubling: String = (0..60)
        .map(|n| format!("const a{} = a{n} + a{n};\n", n + 1))
        .collect();
    let cases = [
        (LEGACY.replace("( tint", "( tnit"), "a.js:7:"),
        (CURRENT.replace("shift.x", "shfit.x"), "a.js:15:"),
        (
            CURRENT.replace("${ TAPS }", "${ count() }"),
            "without running the script",
        ),
        (CURRENT.replace("}`,", "},"), "syntax error: Unterminated"),
        ("let a = 1;".into(), "no object with a `fragmentShader`"),
        (
            "const a = a; f({ fragmentShader: a })".into(),
            "without running the script",
        ),
        (
            format!(
                "f({{ fragmentShader: {}1{} }})",
                "[".repeat(50_000),
                "]".repeat(50_000)
            ),
            "nests too deeply",
        ),
        (
            format!(
                "const a0 = '{}';\n{doubling} f({{ fragmentShader: a30 }})",
                " ".repeat(999)
            ),
            "too large",
        ),
    ];
    for (text, cause) in cases {
        file("a.js", text).assert_refuses("a.js", &["a.js", cause]);
    }
}

#[test]
fn glsl_viewers_buffers_run_before_the_picture() {
    let text = "uniform sampler2D u_buffer0; // 8x4
        uniform sampler2D u_doubleBuffer0;
        uniform vec2 u_resolution;
        void main() {
        #if defined(BUFFER_0)
            gl_FragColor = vec4(u_resolution, 0, 0);
        #elif defined(DOUBLE_BUFFER_0)
            gl_FragColor = texture2D(u_doubleBuffer0, vec2(0.5)) + texture2D(u_buffer0, vec2(0.5));
        #else
            gl_FragColor = vec4(texture2D(u_doubleBuffer0, vec2(0.5)).rgb, 1);
        #endif
        }";
    assert_eq!(
        render(&file("sum.frag", text).load("sum.frag"), 2)
            .0
            .colour(0, 0),
        [24.0, 12.0, 0.0, 1.0]
    );
}

#[test]
fn the_sandboxs_backbuffer_is_the_last_frame() {
    let text = "uniform sampler2D backbuffer; uniform vec2 resolution;
        void main() { gl_FragColor = texture2D(backbuffer, gl_FragCoord.xy / resolution) + gl_FragCoord.y; }";
    assert_eq!(
        render(&file("sum.frag", text).load("sum.frag"), 3)
            .0
            .colour(0, 0)[0],
        6.0
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_script_never_panics(is_legacy: bool, edits in edits("[`'\"/\\\\{}().,é]|\\$\\{|\\[")) {
        let text = edited(if is_legacy { LEGACY } else { CURRENT }, &edits);
        Project::default().with("a.js", text).assert_survives("a.js");
    }
}

#[test]
fn a_value_that_needs_the_script_to_run_is_named() {
    let script = "const it = { uniforms: { pink: { value: new Color(theme.pink()) }, map: { value: null },
        reach: { value: new Vector2(...measure()) } },
        fragmentShader: `uniform vec3 pink; uniform vec2 reach; void main() { gl_FragColor = vec4(pink, reach.x); }` };";
    let loaded = scene("").with("it.js", script).load("it.js");
    assert!(
        loaded
            .notes()
            .iter()
            .any(|note| note.ends_with("for `pink` (it.js:1), `reach` (it.js:2)"))
    );
}
