//! Beginning and ending, bad messages, places and addresses.

use serde_json::{Value, json};

use super::session::Session;
use crate::support::Folder;

const PLAIN: &str = "void main() {\n  float glow = 0.5;\n  gl_FragColor = vec4(glow);\n}\n";

#[test]
fn it_begins_and_ends_as_the_protocol_says_and_writes_nothing() {
    let mut it = Session::unbegun(Folder::new());
    assert_eq!(it.refusal("shutdown", Value::Null)["code"], -32002);
    it.ask("initialize", json!({ "capabilities": {} }));
    assert_eq!(it.refusal("initialize", json!({}))["code"], -32600);
    it.open("a.frag", PLAIN);
    let hover = it.about("hover", "a.frag", "glow)");
    assert_eq!(hover["contents"]["kind"], "plaintext");
    it.ask("shutdown", Value::Null);
    assert_eq!(
        it.refusal("textDocument/hover", it.at("a.frag", "glow"))["code"],
        -32600
    );
    assert!(it.folder.names().is_empty());
    it.tell("exit", Value::Null);
    assert_eq!(it.status(), Some(0));
    assert_eq!(Session::new(Value::Null).status(), Some(1));
}

#[test]
fn a_malformed_message_gets_an_error_and_the_server_lives_on() {
    let mut it = Session::new(Value::Null);
    it.open("a.frag", PLAIN);
    let deep = "[".repeat(100_000);
    for (body, id, code) in [
        (&b"{ not json"[..], Value::Null, -32700),
        (b"", Value::Null, -32700),
        (b"\xff\xfe\\", Value::Null, -32700),
        (deep.as_bytes(), Value::Null, -32700),
        (b"[1, 2]", Value::Null, -32600),
        (br#"{"id": "a", "method": 5}"#, json!("a"), -32600),
        (br#"{"id": {}, "method": "shutdown"}"#, Value::Null, -32600),
        (br#"{"id": "b", "method": "nothing"}"#, json!("b"), -32601),
        (
            br#"{"id": "c", "method": "textDocument/hover", "params": 1}"#,
            json!("c"),
            -32602,
        ),
    ] {
        it.send(body);
        assert_eq!(it.response(id)["error"]["code"], code);
    }
    it.write(b"Content-Length: many\r\n\r\n{}");
    assert_eq!(it.response(Value::Null)["error"]["code"], -32700);
    let mut at = it.at("a.frag", "glow");
    at["position"]["line"] = json!(-1);
    assert_eq!(it.refusal("textDocument/hover", at.clone())["code"], -32602);
    at["position"] = json!({ "line": u32::MAX, "character": u32::MAX });
    assert_eq!(it.ask("textDocument/hover", at.clone()), Value::Null);
    at["textDocument"]["uri"] = json!(it.uri("closed.frag"));
    assert_eq!(it.refusal("textDocument/hover", at)["code"], -32602);
    it.tell("textDocument/didChange", json!(7));
    it.wait_for(|it| it["method"] == "window/logMessage");
    it.tell(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "pixel": "left" } }),
    );
    it.wait_for(|it| it["method"] == "window/showMessage");
    assert_eq!(it.about("documentSymbol", "a.frag", "")[0]["name"], "main");
}

#[test]
fn half_of_a_surrogate_pair_keeps_its_column() {
    let mut it = Session::new(Value::Null);
    let text = "/*HALF\\ud83d*/ void main() { gl_FragColor = nothing; }";
    let item = json!({ "uri": it.uri("a.frag"), "languageId": "glsl", "version": 1, "text": text });
    let message = json!({ "method": "textDocument/didOpen", "params": { "textDocument": item } });
    it.send(message.to_string().replace("HALF", r"\ud83d\ud83d\ude00"));
    let found = it.wait_for(|it| it["method"] == "textDocument/publishDiagnostics");
    let start = &found["params"]["diagnostics"][0]["range"]["start"];
    assert_eq!(start["character"], text.find("nothing").unwrap() - 1);
}

#[test]
fn places_are_right_in_each_encoding_with_emoji_and_any_line_ends() {
    for (encoding, mark, ending) in [
        ("utf-16", "", "\r\n"),
        ("utf-8", "", "\r\n"),
        ("utf-16", "\u{feff}", "\n"),
        ("utf-8", "\u{feff}", "\r"),
    ] {
        let mut it = Session::counting(encoding, json!({ "findings": false, "size": [8, 8] }));
        let text = "/* 🦊é */ const float half_ = 0.5;\nvoid main() {\n  /* 🌊🌊 */ float glow = half_; // ✨\n  gl_FragColor = /* 日本 */ vec4(glow);\n}\n";
        it.open("a.frag", &format!("{mark}{}", text.replace('\n', ending)));
        let found = it.about("definition", "a.frag", "half_;");
        assert_eq!(found[0]["range"], it.range("a.frag", "half_"));
        it.replace("a.frag", "🌊🌊 */ float glow", "🌊 */ float gleam");
        let errors = it.diagnostics("a.frag", |all| !all.is_empty());
        assert_eq!(errors[0]["range"], it.range("a.frag", "vec4(‸glow"));
        it.replace("a.frag", "(glow", "(gleam");
        it.diagnostics("a.frag", <[_]>::is_empty);
        let hints = it.about("inlayHint", "a.frag", "gleam = half_; // ✨");
        assert_eq!(hints[0]["position"], it.range("a.frag", "✨")["end"]);
        assert_eq!(hints[0]["label"], "gleam = 0.5");
    }
}

#[test]
fn a_file_has_the_clients_address_if_it_is_open_and_a_right_one_if_not() {
    let mut it = Session::new(json!({ "findings": false }));
    let (main, library) = ("my game [é]/a.frag", "my game [é]/100% #1/dim.glsl");
    let dim = "float dim(float x) { return x * 0.5; }\n";
    it.folder.write(library, dim);
    it.open(
        main,
        "#include \"100% #1/dim.glsl\"\nvoid main() { gl_FragColor = vec4(dim(1.0)); }",
    );
    let found = it.about("definition", main, "dim(1");
    let uri = found[0]["uri"].as_str().unwrap();
    assert!(
        uri.ends_with("/my%20game%20%5B%C3%A9%5D/100%25%20%231/dim.glsl"),
        "{uri}"
    );
    assert!(uri.starts_with("file:///") && !uri.contains("%3F"), "{uri}");
    it.open(library, dim);
    assert_eq!(
        it.about("definition", main, "dim(1")[0]["uri"],
        it.uri(library)
    );

    let mut at = it.at(main, "dim(1");
    at["textDocument"]["uri"] = it.uri(main).replace("%20%5B%C3%A9%5D", " [é]").into();
    assert!(it.ask("textDocument/definition", at).is_array());
}

#[test]
fn a_new_tab_that_is_no_file_is_served() {
    let (mut it, name) = (
        Session::new(json!({ "size": [8, 8] })),
        "untitled:Untitled-1",
    );
    it.open(name, PLAIN);
    assert_eq!(it.about("definition", name, "glow)")[0]["uri"], name);
    assert_eq!(
        it.about("inlayHint", name, "glow = 0.5;")[0]["label"],
        "glow = 0.5"
    );
}
