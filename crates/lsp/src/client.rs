//! What a client can do and has asked for, and what it is offered.

use lsp_types::{MarkupContent, MarkupKind};
use serde::Deserialize;
use serde_json::{Value, json};
use shadewright_source::Kind;

use crate::features::{TOKEN_MODIFIERS, TOKEN_TYPES};
use crate::lines::Encoding;

/// The section of a client's configuration that holds the [`Settings`].
const SECTION: &str = "shadewright";

#[derive(Clone, Default)]
pub(crate) struct Client {
    pub encoding: Encoding,
    pub reads_markdown: bool,
    pub watches_files: bool,
    pub refreshes_hints: bool,
    pub refreshes_tokens: bool,
    pub settings: Settings,
}

#[derive(Clone, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Settings {
    /// Whether a hover's Markdown may hold a picture.
    pub pictures: bool,
    /// A client that asks for `shadewright/value` beside each hover turns it off.
    pub values_in_hover: bool,
    pub pixel_values: bool,
    pub findings: bool,
    pub pixel: Option<[u32; 2]>,
    pub time: f64,
    pub size: Option<[u32; 2]>,
    pub picked: Option<Picked>,
}

/// A pixel that was chosen for one shader, perhaps in a frame of the live window.
#[derive(Clone, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Picked {
    /// That shader's URI.
    pub only_for: String,
    pub pixel: [u32; 2],
    pub time: Option<f64>,
    pub size: Option<[u32; 2]>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            pictures: false,
            values_in_hover: true,
            pixel_values: true,
            findings: true,
            pixel: None,
            time: 0.0,
            size: None,
            picked: None,
        }
    }
}

impl Settings {
    /// `None` if a client has given nothing of ours.
    pub fn read(given: &Value) -> Option<Result<Self, String>> {
        let own = given.get(SECTION).unwrap_or(given);
        own.as_object().filter(|own| !own.is_empty())?;
        Some(Self::deserialize(own).map_err(|cause| format!("the settings are not used: {cause}")))
    }
}

impl Client {
    /// Reads only what is needed, so that nothing else in them can be refused.
    pub fn of(capabilities: &Value) -> Self {
        let has = |path| capabilities.pointer(path) == Some(&Value::Bool(true));
        let lists = |path, name: &str| {
            let list = capabilities.pointer(path).and_then(Value::as_array);
            list.is_some_and(|list| list.iter().any(|each| each == name))
        };
        Self {
            encoding: match lists("/general/positionEncodings", "utf-8") {
                true => Encoding::Utf8,
                false => Encoding::Utf16,
            },
            reads_markdown: lists("/textDocument/hover/contentFormat", "markdown"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            refreshes_tokens: has("/workspace/semanticTokens/refreshSupport"),
            settings: Settings::default(),
        }
    }

    pub fn markup(&self, value: String) -> MarkupContent {
        let (kind, value) = match self.reads_markdown {
            true => (MarkupKind::Markdown, value),
            false => (MarkupKind::PlainText, unescaped(&value)),
        };
        MarkupContent { kind, value }
    }

    /// The result of `initialize`.
    pub fn offer(&self) -> Value {
        let capabilities = json!({
            "positionEncoding": if self.encoding == Encoding::Utf8 { "utf-8" } else { "utf-16" },
            "textDocumentSync": { "openClose": true, "change": 2, "save": true },
            "completionProvider": { "triggerCharacters": [".", "#", "\"", "<", "/", ":"] },
            "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": { "prepareProvider": true },
            "documentSymbolProvider": true,
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "colorProvider": true,
            "inlayHintProvider": true,
            "semanticTokensProvider": {
                "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": TOKEN_MODIFIERS },
                "full": true,
            },
        });
        let about = json!({ "name": SECTION, "version": env!("CARGO_PKG_VERSION") });
        json!({ "capabilities": capabilities, "serverInfo": about })
    }
}

fn unescaped(markdown: &str) -> String {
    let (mut text, mut letters) = (String::new(), markdown.chars().peekable());
    while let Some(letter) = letters.next() {
        let escaped = letters.next_if(|it| letter == '\\' && it.is_ascii_punctuation());
        text.push(escaped.unwrap_or(letter));
    }
    text
}

/// The parameters of `client/registerCapability` that ask to hear of a game's files changing.
pub(crate) fn file_watchers() -> Value {
    use Kind::*;
    #[rustfmt::skip]
    let kinds = [Glsl, OldShader, GameMakerStage, GameMakerAsset, GodotShader, GodotResource, Lua, Script, Toml, Game];
    let mut extensions = kinds.map(Kind::extensions).concat();
    extensions.extend(["gml", "gd", "h", "inc", "png", "jpg"]);
    let pattern = format!("**/*.{{{}}}", extensions.join(","));
    json!({ "registrations": [{
        "id": "files",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": { "watchers": [{ "globPattern": pattern }] },
    }] })
}
