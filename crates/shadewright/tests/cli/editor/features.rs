//! That each feature reaches the client. What they answer is tested in `shadewright-ide`.

use serde_json::{Value, json};

use super::session::Session;

const LOVE: &str = "\
extern float gain;
float dim(float x, float by) { return x * by; }
vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 pixel) {
#if 0
    unused
#endif
    vec3 colour = vec3(1.0, 0.5, 0.0);
    return vec4(colour * dim(uv.x, gain), 1.0);
}
";

fn with_code<'a>(all: &'a [Value], code: &str) -> Option<&'a Value> {
    all.iter().find(|it| it["code"] == code)
}

fn has_error(all: &[Value]) -> bool {
    all.iter().any(|it| it["severity"] == 1)
}

#[test]
fn each_feature_answers() {
    let (mut it, name) = (Session::new(json!({ "valuesInHover": false })), "a.glsl");
    it.open(name, LOVE);
    let dimmed = it.diagnostics(name, |_| true);
    assert_eq!((&dimmed[0]["tags"], dimmed.len()), (&json!([1]), 1));

    let completions = it.about("completion", name, "ga‸in),");
    let gain = completions
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["label"] == "gain");
    assert_eq!(
        gain.unwrap()["textEdit"]["range"]["start"],
        it.range(name, "gain),")["start"]
    );
    let help = it.about("signatureHelp", name, "gain),");
    assert_eq!(help["activeParameter"], 1);
    assert_eq!(
        help["signatures"][0]["label"],
        "float dim(float x, float by)"
    );
    assert_eq!(
        help["signatures"][0]["parameters"][1]["label"],
        json!([19, 27])
    );
    let hover = it.about("hover", name, "gain),");
    assert!(
        hover["contents"]["value"]
            .as_str()
            .unwrap()
            .contains("float gain")
    );
    assert_eq!(
        it.about("references", name, "dim(uv")
            .as_array()
            .unwrap()
            .len(),
        2
    );
    assert_eq!(
        it.about("documentHighlight", name, "dim(uv")[0]["range"],
        it.range(name, "dim")
    );
    assert_eq!(
        it.about("documentSymbol", name, "")[1]["selectionRange"],
        it.range(name, "dim")
    );

    let tokens = it.about("semanticTokens/full", name, "");
    let (tokens, _) = tokens["data"].as_array().unwrap().as_chunks::<5>();
    // `gain` is a variable, declared here, read-only and a uniform.
    assert_eq!(json!(tokens[1]), json!([0, 13, 4, 0, 0b1101]));

    let swatch = it.about("documentColor", name, "")[0].take();
    assert_eq!(swatch["color"]["green"], 0.5);
    let mut params = it.at(name, "");
    params["range"] = swatch["range"].clone();
    params["color"] = json!({ "red": 0, "green": 0.25, "blue": 1, "alpha": 1 });
    let spelled = it.ask("textDocument/colorPresentation", params)[0]["label"].take();
    assert!(
        spelled.as_str().unwrap().contains("0.0, 0.25, 1.0"),
        "{spelled}"
    );
}

#[test]
fn a_rename_reaches_the_other_stage_or_is_refused_with_its_reason() {
    let mut it = Session::new(json!({ "findings": false }));
    let vertex = "varying float fade;\nvoid main() { fade = 1.0; gl_Position = vec4(0.0); }\n";
    it.folder.write("a.vert", vertex);
    it.open(
        "a.frag",
        "varying float fade;\nvoid main() { gl_FragColor = vec4(fade); }\n",
    );
    assert_eq!(
        it.about("prepareRename", "a.frag", "fade"),
        it.range("a.frag", "fade")
    );
    let mut params = it.at("a.frag", "fade");
    params["newName"] = json!("haze");
    let changes = it.ask("textDocument/rename", params.clone())["changes"].take();
    let counts = changes
        .as_object()
        .unwrap()
        .values()
        .map(|it| it.as_array().unwrap().len());
    assert_eq!(Vec::from_iter(counts), [2, 2]);
    assert_eq!(it.folder.read("a.vert"), vertex.as_bytes());
    params["newName"] = json!("float");
    assert_eq!(it.refusal("textDocument/rename", params)["code"], -32803);
}

#[test]
fn a_finding_follows_the_edits_above_it_and_its_repair_is_a_quick_fix() {
    let (mut it, name, code) = (Session::new(Value::Null), "a.glsl", "implicit-conversion");
    it.folder.write(name, LOVE);
    it.open(name, &LOVE.replace("x * by", "x * by * 2"));
    it.diagnostics(name, |all| with_code(all, code).is_some());
    it.replace(name, "extern", "// 🦊\nextern");
    let moved = it.diagnostics(name, |_| true);
    assert_eq!(
        with_code(&moved, code).unwrap()["range"],
        it.range(name, "by * ‸2")
    );

    it.diagnostics(name, |all| with_code(all, code).is_some());
    let actions = it.about("codeAction", name, "by * ‸2");
    assert_eq!(actions[0]["title"], "Write '2.0'");
    let edit = &actions[0]["edit"]["changes"][it.uri(name)][0];
    assert_eq!(
        *edit,
        json!({ "range": it.range(name, "by * ‸2"), "newText": "2.0" })
    );
    it.replace(name, "* 2", "* 2.0");
    assert_eq!(with_code(&it.diagnostics(name, |_| true), code), None);
    assert_eq!(it.folder.read(name), LOVE.as_bytes());
}

#[test]
fn errors_follow_an_include_as_it_is_edited_closed_and_changed_on_disk() {
    let mut it = Session::new(json!({ "findings": false }));
    let dim = "float dim(float x) { return x * 0.5; }\n";
    it.folder.write("dim.glsl", dim);
    it.open(
        "a.frag",
        "#include \"dim.glsl\"\nvoid main() { gl_FragColor = vec4(dim(1.0)); }",
    );
    it.diagnostics("a.frag", <[_]>::is_empty);
    it.open("dim.glsl", dim);
    it.replace("dim.glsl", "dim", "dull");
    it.diagnostics("a.frag", has_error);
    it.tell("textDocument/didClose", it.at("dim.glsl", ""));
    it.diagnostics("a.frag", <[_]>::is_empty);
    it.folder.write("dim.glsl", "");
    let changes = json!([{ "uri": it.uri("dim.glsl"), "type": 2 }]);
    it.tell(
        "workspace/didChangeWatchedFiles",
        json!({ "changes": changes }),
    );
    it.diagnostics("a.frag", has_error);
}

#[test]
fn a_script_is_answered_inside_its_shaders_and_nowhere_else() {
    let (mut it, name) = (Session::new(Value::Null), "main.lua");
    let code = LOVE.replace("x * by", "x * by * 2");
    it.open(
        name,
        &format!("local lives = 3\nlocal shader = love.graphics.newShader([[\n{code}]])\n"),
    );
    for method in [
        "hover",
        "completion",
        "definition",
        "references",
        "prepareRename",
        "signatureHelp",
    ] {
        assert_eq!(it.about(method, name, "li‸ves"), Value::Null, "{method}");
    }
    assert_eq!(
        it.about("definition", name, "dim(uv")[0]["range"],
        it.range(name, "dim")
    );
    let found = it.diagnostics(name, |all| with_code(all, "implicit-conversion").is_some());
    assert_eq!(found[0]["range"], it.range(name, "by * ‸2"));
    let input = it.ask("shadewright/input", it.at(name, "dim(uv"));
    assert!(input["input"].as_str().unwrap().contains("main.lua"));

    for (name, text) in [
        ("Cargo.toml", "[package]\nname = \"a\"\n"),
        ("app.js", "let a = `b`;"),
    ] {
        it.open(name, text);
        assert!(it.diagnostics(name, |_| true).is_empty());
        assert_eq!(it.about("semanticTokens/full", name, ""), Value::Null);
    }
}

#[test]
fn an_operator_offers_no_names_and_a_name_keeps_what_follows() {
    let (mut it, name) = (Session::new(json!({})), "a.glsl");
    it.open(name, &LOVE.replace("x * by", "x / by"));
    let mut params = it.at(name, "/‸ by");
    params["context"] = json!({ "triggerKind": 2, "triggerCharacter": "/" });
    assert_eq!(it.ask("textDocument/completion", params), Value::Null);
    let range = &it.about("completion", name, "ga‸in),")[0]["textEdit"]["range"];
    assert_eq!(range["end"], it.at(name, "ga‸in),")["position"]);
}

#[test]
fn a_file_of_another_language_is_left_alone() {
    let mut it = Session::new(json!({}));
    for (name, language) in [("Cargo.lock", "toml"), ("a.shader", "shaderlab")] {
        let (uri, text) = (it.uri(name), "Shader \"a\" { void main() { lost; } }");
        let item = json!({ "uri": uri, "languageId": language, "version": 1, "text": text });
        it.tell("textDocument/didOpen", json!({ "textDocument": item }));
        let published = it.wait_for(|it| it["params"]["uri"] == uri);
        assert_eq!(published["params"]["diagnostics"], json!([]));
    }
}

#[test]
fn a_scripts_unsaved_macros_count_after_a_pause() {
    let (mut it, name) = (Session::new(json!({})), "a.js");
    let script = "import * as THREE from 'three';\nnew THREE.ShaderMaterial({ defines: { A: 1 },\n\
        fragmentShader: `void main() { gl_FragColor = vec4(float(TAPS)); }` });";
    it.open(name, script);
    it.diagnostics(name, has_error);
    it.replace(name, "A: 1", "TAPS: 3");
    it.diagnostics(name, |all| !has_error(all));
}

#[test]
fn an_error_goes_as_soon_as_it_is_mended_elsewhere() {
    let (mut it, name) = (Session::new(json!({})), "a.glsl");
    it.open(name, &LOVE.replace("x * by", "x * lost"));
    // Once from the compiler, and once when `check` has had its say.
    (0..2).for_each(|_| drop(it.diagnostics(name, has_error)));
    it.replace(name, "float gain;", "float gain; const float lost = 1.0;");
    assert!(!has_error(&it.diagnostics(name, |_| true)));
}
