//! The server on files that misbehave. The command line's tests cover the rest of the protocol.

use std::io::{self, BufReader, PipeReader, PipeWriter, Read};
use std::path::{Path, PathBuf};

use lsp_server::{ErrorCode, Message, Notification, Request, ResponseError};
use serde_json::{Value, json};
use shadewright_lsp::{Ending, serve};
use shadewright_source::Files;

/// Stands for a bug anywhere beneath the server.
struct Panicking;

impl Files for Panicking {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        assert!(!path.ends_with("bomb.glsl"), "this panic is expected");
        Err(io::ErrorKind::NotFound.into())
    }

    fn list(&self, _: &Path) -> io::Result<Vec<PathBuf>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

struct Client(PipeWriter, BufReader<PipeReader>);

impl Client {
    fn tell(&mut self, method: &str, params: Value) {
        let message = Message::from(Notification::new(method.into(), params));
        message.write(&mut self.0).unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let message = Message::from(Request::new(1.into(), method.into(), params));
        message.write(&mut self.0).unwrap();
        loop {
            if let Message::Response(it) = Message::read(&mut self.1).unwrap().unwrap() {
                return it.response_result;
            }
        }
    }
}

#[test]
fn a_panic_fails_one_request_and_the_server_lives_on() {
    let ((input, to_server), (from_server, output)) = (io::pipe().unwrap(), io::pipe().unwrap());
    let server = std::thread::spawn(|| serve(&Panicking, input, output));
    let mut client = Client(to_server, BufReader::new(from_server));
    client.ask("initialize", json!({})).unwrap();
    let (uri, main) = (
        "file:///c:/game/a.frag",
        "void main() { gl_FragColor = vec4(1.0); }",
    );
    let text = format!("{main}\n#include \"bomb.glsl\"\n");
    let item = json!({ "uri": uri, "languageId": "glsl", "version": 1, "text": text });
    client.tell("textDocument/didOpen", json!({ "textDocument": item }));
    let document = json!({ "textDocument": { "uri": uri } });
    let failure = client.ask("textDocument/documentSymbol", document.clone());
    assert_eq!(failure.unwrap_err().code, ErrorCode::InternalError as i32);

    let change = json!({ "textDocument": { "uri": uri, "version": 2 }, "contentChanges": [{ "text": main }] });
    client.tell("textDocument/didChange", change);
    let symbols = client.ask("textDocument/documentSymbol", document);
    assert_eq!(symbols.unwrap()[0]["name"], "main");
    client.ask("shutdown", Value::Null).unwrap();
    client.tell("exit", Value::Null);
    assert_eq!(server.join().unwrap().unwrap(), Ending::Orderly);
}
