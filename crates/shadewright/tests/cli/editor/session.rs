//! A client that counts UTF-16 units unless it is told otherwise, and spells URIs as VS Code does.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::Folder;

/// Only a hang takes this long, even under an emulator.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Session {
    pub folder: Folder,
    server: Child,
    received: Receiver<Value>,
    /// What came while something else was waited for.
    unread: Vec<Value>,
    /// Each open file's text and version.
    texts: HashMap<String, (String, u32)>,
    is_utf8: bool,
    last_id: u32,
}

fn read_message(output: &mut BufReader<ChildStdout>) -> Option<Value> {
    let mut header = String::new();
    output.read_line(&mut header).ok()?;
    let length = header.strip_prefix("Content-Length: ")?.trim().parse();
    let mut body = vec![0; 2 + length.unwrap_or(0)];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

impl Session {
    /// Before `initialize`.
    pub fn unbegun(folder: Folder) -> Self {
        let mut command = folder.command("lsp --stdio");
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, received) = mpsc::channel();
        let messages = std::iter::from_fn(move || read_message(&mut output));
        std::thread::spawn(move || { messages }.try_for_each(|it| sender.send(it)));
        Self {
            folder,
            server,
            received,
            unread: Vec::new(),
            texts: HashMap::new(),
            is_utf8: false,
            last_id: 0,
        }
    }

    pub fn new(settings: Value) -> Self {
        Self::counting("utf-16", settings)
    }

    pub fn counting(encoding: &str, settings: Value) -> Self {
        let mut session = Self::unbegun(Folder::new());
        let capabilities = json!({
            "general": { "positionEncodings": [encoding] },
            "textDocument": { "hover": { "contentFormat": ["markdown"] } },
            "workspace": { "inlayHint": { "refreshSupport": true } },
        });
        let params = json!({ "capabilities": capabilities, "initializationOptions": settings });
        let offer = session.ask("initialize", params);
        assert_eq!(offer["capabilities"]["positionEncoding"], encoding);
        session.is_utf8 = encoding == "utf-8";
        session.tell("initialized", json!({}));
        session
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server
            .stdin
            .as_mut()
            .unwrap()
            .write_all(bytes)
            .unwrap();
    }

    pub fn send(&mut self, body: impl AsRef<[u8]>) {
        let header = format!("Content-Length: {}\r\n\r\n", body.as_ref().len());
        self.write(&[header.as_bytes(), body.as_ref()].concat());
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    pub fn begin(&mut self, method: &str, params: Value) -> u32 {
        self.last_id += 1;
        let id = self.last_id;
        self.send(
            json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string(),
        );
        id
    }

    #[track_caller]
    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(at);
            }
            match self.received.recv_timeout(PATIENCE) {
                Ok(message) => self.unread.push(message),
                Err(cause) => panic!("{cause}, after {:#}", json!(self.unread)),
            }
        }
    }

    pub fn has_answered(&self, id: u32) -> bool {
        (self.unread.iter()).any(|it| it["id"] == id && it["method"].is_null())
    }

    /// The whole response.
    #[track_caller]
    pub fn response(&mut self, id: impl Into<Value>) -> Value {
        let id = id.into();
        self.wait_for(|it| it.get("id") == Some(&id) && it["method"].is_null())
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        let mut response = self.response(id);
        assert!(response["error"].is_null(), "{response}");
        response["result"].take()
    }

    #[track_caller]
    pub fn refusal(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        self.response(id)["error"].take()
    }

    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') {
            return name.into();
        }
        let path = self.folder.path(name).to_string_lossy().replace('\\', "/");
        let mut path = path.trim_start_matches('/').to_owned();
        if cfg!(windows) {
            path[..1].make_ascii_lowercase();
        }
        let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"/.-_~".contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        format!("file:///{}", String::from_iter(path.bytes().map(escape)))
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.texts.insert(name.into(), (text.into(), 1));
        let item =
            json!({ "uri": self.uri(name), "languageId": "glsl", "version": 1, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": item }));
    }

    /// Of the first `part` in an open file. A `‸` in it marks where the range starts.
    #[track_caller]
    pub fn range(&self, name: &str, part: &str) -> Value {
        let (text, whole) = (&self.texts[name].0, part.replace('‸', ""));
        let start = text.find(&whole).expect("the text has that part");
        let position = |at: usize| {
            let before = text[..at].replace("\r\n", "\n").replace('\r', "\n");
            let line = before.rsplit('\n').next().unwrap();
            let column = if self.is_utf8 {
                line.len()
            } else {
                line.encode_utf16().count()
            };
            json!({ "line": before.matches('\n').count(), "character": column })
        };
        let first = start + part.find('‸').unwrap_or(0);
        json!({ "start": position(first), "end": position(start + whole.len()) })
    }

    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let change = json!({ "range": self.range(name, old), "text": new });
        let (text, version) = self.texts.get_mut(name).unwrap();
        (*text, *version) = (text.replacen(old, new, 1), *version + 1);
        let id = json!({ "version": *version, "uri": self.uri(name) });
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": id, "contentChanges": [change] }),
        );
    }

    /// Parameters that suit any request about the start of `part`, or all of it.
    #[track_caller]
    pub fn at(&self, name: &str, part: &str) -> Value {
        let range = self.range(name, part);
        json!({
            "textDocument": { "uri": self.uri(name) },
            "position": range["start"],
            "range": range,
            "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1 },
        })
    }

    #[track_caller]
    pub fn about(&mut self, method: &str, name: &str, part: &str) -> Value {
        self.ask(&format!("textDocument/{method}"), self.at(name, part))
    }

    /// The next diagnostics of a file's present text that pass.
    #[track_caller]
    pub fn diagnostics(&mut self, name: &str, pass: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let (uri, version) = (self.uri(name), self.texts[name].1);
        let list = |it: &Value| it["params"]["diagnostics"].as_array().unwrap().clone();
        let is_its = |it: &Value| it["params"]["uri"] == uri && it["params"]["version"] == version;
        let found = self.wait_for(|it| is_its(it) && pass(&list(it)));
        self.unread.retain(|it| !is_its(it));
        list(&found)
    }

    pub fn status(mut self) -> Option<i32> {
        self.server.stdin = None;
        self.server.wait().unwrap().code()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
