//! A value's picture in a hover, a pixel's values as hints, and shaders that are too slow for either.

use serde_json::{Value, json};

use super::session::Session;

const NAME: &str = "a.frag";
const STEPS: &str = "\
#define TWICE(v) (2.0 * v)
#define ROW gl_FragCoord.y
void split(float whole, out float part) { part = whole - 10.0; }
void main() {
    float x = gl_FragCoord.x;
    x = x * 2.0;
    vec2 p = vec2(x, ROW);
    p.y += 100.0;
    float part;
    split(TWICE(x), part);
    float far = x > 4.0 ? p.x + 1.0 : sqrt(2.0 - x);
    mat2 turn = mat2(far);
    gl_FragColor = vec4(turn * p, part, 1.0);
}
";

fn hover(it: &mut Session, name: &str, part: &str) -> String {
    let found = it.ask("shadewright/value", it.at(name, part));
    found["contents"]["value"]
        .as_str()
        .unwrap_or_default()
        .into()
}

fn labels(it: &mut Session, name: &str) -> Vec<(u64, String)> {
    let mut params = it.at(name, "");
    params["range"]["end"]["line"] = json!(1000);
    let hints = it.ask("textDocument/inlayHint", params);
    let each = |it: &Value| {
        (
            it["position"]["line"].as_u64().unwrap() + 1,
            it["label"].as_str().unwrap().into(),
        )
    };
    hints.as_array().into_iter().flatten().map(each).collect()
}

#[test]
fn a_hover_has_the_range_of_what_is_computed_at_that_very_place() {
    let mut it = Session::new(json!({ "size": [4, 2], "findings": false }));
    it.open(NAME, STEPS);
    for (part, expected) in [
        ("float ‸x =", "**0.5** to **3.5**"),
        ("x = ‸x * 2.0", "**0.5** to **3.5**"),
        ("‸x = x * 2.0", "**1** to **7**"),
        ("x ‸* 2.0", "**1** to **7**"),
        ("x, ‸ROW", "**0.5** to **1.5**"),
        ("‸p.y +=", "x **1** to **7**, y **100.5** to **101.5**"),
        ("‸TWICE(x)", "**2** to **14**"),
        ("), ‸part)", "**-8** to **4**"),
        ("float ‸whole", "**2** to **14**"),
        (
            "p.x ‸+ 1.0",
            "**6** to **8**\n\nIt is not computed at 4 of 8 pixels",
        ),
        ("‸sqrt", "always **1**\n\nIt is NaN at 2 of 8 pixels"),
    ] {
        let text = hover(&mut it, NAME, part);
        assert!(
            text.contains(&format!("Range: {expected}")),
            "{part}: {text}"
        );
        assert!(!text.contains("data:"));
    }
    for part in ["‸turn * p", "‸100.0", "‸void main", "‸float far"] {
        assert_eq!(hover(&mut it, NAME, part), "", "{part}");
    }
}

#[test]
fn a_client_that_shows_pictures_gets_one_below_the_type() {
    let mut it = Session::new(json!({ "pictures": true, "size": [448, 208], "findings": false }));
    let body =
        "float x = gl_FragCoord.x;\nfloat spot = sqrt(distance(gl_FragCoord.xy, vec2(0.5)) - 0.5);";
    it.open(
        NAME,
        &format!("void main() {{\n{body}\ngl_FragColor = vec4(x, spot, 0.0, 1.0); }}"),
    );
    let mut picture = |part| {
        let text = hover(&mut it, NAME, part);
        let data = text.split(",").nth(1).unwrap().split(')').next().unwrap();
        let bytes = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, data);
        image::load_from_memory(&bytes.unwrap())
            .unwrap()
            .into_rgb8()
    };
    let ramp = picture("‸x, spot");
    assert_eq!(ramp.dimensions(), (224, 104));
    assert!(ramp[(0, 9)].0[0] <= 1 && ramp[(223, 9)].0[0] >= 254);
    // One NaN among four pixels is not averaged away.
    assert_eq!(picture("x, ‸spot")[(0, 103)].0, [255, 0, 255]);

    it.tell(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "pictures": true, "size": [2, 2] } }),
    );
    // On a busy machine, a hover may not wait for its value.
    let hovers = (0..20).map(|_| it.about("hover", NAME, "‸x, spot")["contents"]["value"].take());
    let mut texts = hovers.map(|it| it.as_str().unwrap().to_owned());
    let text = texts.find(|it| it.contains("data:image/png")).unwrap();
    assert!(text.starts_with("```glsl\nfloat x"), "{text}");
}

#[test]
fn a_pixels_values_follow_the_text_the_pixel_and_the_switch() {
    let mut it = Session::new(json!({ "size": [4, 2], "findings": false }));
    it.open(NAME, STEPS);
    let found = labels(&mut it, NAME);
    assert_eq!(found[0], (1, "pixel 2,1 of 4x2 at 0 s".into()));
    assert!(found.contains(&(6, "x = 5".into())), "{found:?}");
    it.replace(NAME, "x * 2.0", "x / 3.0");
    assert!(labels(&mut it, NAME).contains(&(6, "x = 0.8333".into())));

    let mut configure = |settings: Value| {
        it.tell(
            "workspace/didChangeConfiguration",
            json!({ "settings": { "shadewright": settings } }),
        );
        it.wait_for(|it| it["method"] == "workspace/inlayHint/refresh");
        labels(&mut it, NAME)
    };
    assert!(configure(json!({ "pixel": [7, 0], "size": [9, 1] })).contains(&(6, "x = 2.5".into())));
    let outside = configure(json!({ "pixel": [9, 0], "size": [9, 1] }));
    assert_eq!(
        outside,
        [(
            1,
            "pixel 9,0 of 9x1 at 0 s runs no line of this file".into()
        )]
    );
    assert_eq!(configure(json!({ "pixelValues": false })), []);
}

#[test]
fn a_pixel_picked_in_the_window_is_for_that_shader_alone() {
    let mut it = Session::new(Value::Null);
    let text = crate::support::toy("\nfloat t = iTime + at.x;\ncolour = vec4(t);");
    let picked =
        json!({ "onlyFor": it.uri("a.glsl"), "pixel": [1, 1], "time": 3, "size": [16, 8] });
    let settings = json!({ "size": [8, 8], "picked": picked });
    it.tell(
        "workspace/didChangeConfiguration",
        json!({ "settings": settings }),
    );
    for (name, expected) in [("a.glsl", "t = 4.5"), ("b.glsl", "pixel 4,4 of 8x8 at 0 s")] {
        it.open(name, &text);
        let found = labels(&mut it, name);
        assert!(found.iter().any(|it| it.1.contains(expected)), "{found:?}");
    }
}

#[test]
fn values_are_placed_inside_strings_with_escapes() {
    let mut it = Session::new(json!({ "size": [4, 2], "findings": false }));
    let script = r#"// 🦊
const material = new THREE.ShaderMaterial({
  vertexShader: "void main() {\n gl_Position = vec4(position.xy * 9.0, 0.0, 1.0); }",
  fragmentShader: [
    "// \"é\"\nvoid main() {",
    "\tfloat x = gl_FragCoord.x;\n\tfloat y = x + 1.0;",
    "\tgl_FragColor = vec4(y);",
    "}",
  ].join("\n"),
});"#;
    it.open("a.js", script);
    assert!(hover(&mut it, "a.js", "vec4(‸y)").contains("**1.5** to **4.5**"));
    assert_eq!(labels(&mut it, "a.js")[0], (6, "x = 2.5; y = 3.5".into()));
}

#[test]
fn a_slow_shader_delays_nothing_and_its_work_is_given_up() {
    let mut it = Session::new(json!({ "size": [4000, 4000] }));
    let body = "float x = gl_FragCoord.x;\nfor (int i = 0; i < 400000; i++) x = sin(x) + 1.0;";
    it.open(
        NAME,
        &format!("void main() {{\n{body}\ngl_FragColor = vec4(x); }}"),
    );
    let at = it.at(NAME, "vec4(‸x)");
    let [first, second] = [0, 1].map(|_| it.begin("shadewright/value", at.clone()));
    let hover = it.about("hover", NAME, "vec4(‸x)");
    assert!(
        hover["contents"]["value"]
            .as_str()
            .unwrap()
            .contains("take too long")
    );
    assert!(it.about("completion", NAME, "si‸n").is_array());
    assert!(!it.has_answered(first));
    it.tell("$/cancelRequest", json!({ "id": first }));
    assert_eq!(it.response(first)["error"]["code"], -32800);

    it.replace(
        NAME,
        "i < 400000",
        "i < 1; i += 0) {}\nfor (int i = 0; i < 1",
    );
    assert_eq!(it.response(second)["error"]["code"], -32801);
    it.tell(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "size": [2, 2] } }),
    );
    // It is answered at all only if the hours of work before it have stopped.
    assert!(self::hover(&mut it, NAME, "vec4(‸x)").contains("has no value to show"));
    assert!(labels(&mut it, NAME)[0].1.contains("does not end"));
}
