//! Messages to and from bytes. `lsp-server`'s own reader stops at the first bad message.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message, ResponseError};
use serde_json::{Value, json};

/// Room for the longest text that is compiled, with every character escaped.
const MOST_BYTES: u64 = 64 << 20;
const LONGEST_HEADER: u64 = 1024;
const LENGTH: &str = "content-length:";

/// Something that is no message, and the id that it seems to have.
pub(crate) struct Malformed {
    id: Value,
    error: ResponseError,
}

pub(crate) fn error(code: ErrorCode, message: impl Into<String>) -> ResponseError {
    ResponseError {
        code: code as i32,
        message: message.into(),
        data: None,
    }
}

impl Malformed {
    fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        let (id, error) = (Value::Null, error(code, message));
        Self { id, error }
    }

    pub fn answer(&self, output: &mut dyn Write) -> io::Result<()> {
        let text = json!({ "jsonrpc": "2.0", "id": self.id, "error": self.error }).to_string();
        write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())?;
        output.flush()
    }
}

/// `None` at the end of the input.
pub(crate) fn read(input: &mut impl BufRead) -> Option<Result<Message, Malformed>> {
    let unreadable = |why: String| Malformed::new(ErrorCode::ParseError, why);
    let Some(length) = read_header(input)? else {
        return Some(Err(unreadable("the header gives no Content-Length".into())));
    };
    let (mut body, mut input) = (Vec::new(), input.take(length));
    if length > MOST_BYTES {
        io::copy(&mut input, &mut io::sink()).ok()?;
        let why = format!("the message is past the limit of {} MiB", MOST_BYTES >> 20);
        return Some(Err(unreadable(why)));
    }
    input.read_to_end(&mut body).ok()?;
    let value = serde_json::from_slice(&body).or_else(|_| serde_json::from_str(&mended(&body)));
    let value = value.map_err(|cause| unreadable(format!("the message is not JSON: {cause}")));
    Some(value.and_then(message))
}

/// The length that the next header gives, if it gives one.
fn read_header(input: &mut impl BufRead) -> Option<Option<u64>> {
    let (mut length, mut has_begun) = (None, false);
    loop {
        let mut line = Vec::new();
        let count = input.take(LONGEST_HEADER).read_until(b'\n', &mut line);
        count.ok().filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if line.trim().is_empty() && has_begun {
            return Some(length);
        }
        has_begun |= !line.trim().is_empty();
        // What is left of a message with a wrong length comes before it on the line.
        if let Some((_, number)) = line.rsplit_once(LENGTH) {
            length = number.trim().parse().ok();
        }
    }
}

/// With a replacement character for each stray byte and each half of a surrogate pair. An editor's
/// text may hold either, and the edits that follow are wrong unless the message is taken.
fn mended(body: &[u8]) -> String {
    let text = String::from_utf8_lossy(body);
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), &*text);
    while let Some(at) = rest.find('\\') {
        mended += &rest[..at];
        rest = &rest[at..];
        let length = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 12,
            (Some(0xd800..0xe000), _) => {
                mended.push(char::REPLACEMENT_CHARACTER);
                rest = &rest[6..];
                continue;
            }
            _ => 1 + usize::from(rest.starts_with("\\\\")),
        };
        mended += &rest[..length];
        rest = &rest[length..];
    }
    mended + rest
}

fn message(mut value: Value) -> Result<Message, Malformed> {
    escape_uri(&mut value);
    let id = value.get("id").cloned();
    let parsed = match (&id, value.get("method")) {
        (Some(_), Some(_)) => serde_json::from_value(value).map(Message::Request),
        (None, _) => serde_json::from_value(value).map(Message::Notification),
        (Some(_), None) => serde_json::from_value(value).map(Message::Response),
    };
    parsed.map_err(|cause| Malformed {
        id: (id.filter(|id| id.is_number() || id.is_string())).unwrap_or_default(),
        error: error(
            ErrorCode::InvalidRequest,
            format!("this is no request: {cause}"),
        ),
    })
}

/// Clients leave characters such as `[` and `é` as they are, which `lsp-types` refuses.
fn escape_uri(message: &mut Value) {
    if let Some(Value::String(uri)) = message.pointer_mut("/params/textDocument/uri") {
        *uri = crate::uri::escaped(uri);
    }
}
