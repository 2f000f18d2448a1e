//! A TOML document in the order written, with the place of every key and value.

use shadewright_source::{Code, Diagnostic, FileId, Sources, Span};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{offer, unknown};

/// What other tools call some of the keys.
const SYNONYMS: [(&str, &str); 10] = [
    ("colour", "tint"),
    ("alpha", "tint"),
    ("image", "sprite"),
    ("angle", "rotation"),
    ("x", "position"),
    ("y", "position"),
    ("uniforms", "set"),
    ("fragment", "file"),
    ("background", "clear"),
    ("default", "value"),
];

/// A value.
pub(super) struct Node {
    /// Its key; for an item of a list, the list's.
    pub name: String,
    pub key: Span,
    pub span: Span,
    pub kind: Kind,
}

/// The kinds of value.
pub(super) enum Kind {
    Text(String),
    Number(f64),
    Switch(bool),
    List(Vec<Node>),
    Table(Vec<Node>),
}

/// TOML has no CR line ends. Every byte keeps its place.
pub(super) fn with_line_feeds(text: &str) -> String {
    let lines = text.split("\r\n").map(|line| line.replace('\r', "\n"));
    lines.collect::<Vec<_>>().join("\r\n")
}

/// Reads the whole of a file.
pub(super) fn parse(sources: &Sources, file: FileId) -> Result<Node, Diagnostic> {
    let text = &with_line_feeds(sources[file].text());
    let table = DeTable::parse(text).map_err(|error| {
        let span = Span::new(file, error.span().unwrap_or_default());
        let diagnostic = Diagnostic::error(Code::BadToml, span, error.message());
        match syntax_advice(text, span.range().start) {
            Some(advice) => diagnostic.hint(advice),
            None => diagnostic,
        }
    })?;
    let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
    convert(file, "the scene", Span::new(file, 0..0), root)
}

/// The likely cause of a TOML error at that offset.
fn syntax_advice(text: &str, offset: usize) -> Option<&'static str> {
    let (before, after) = text.split_at_checked(offset)?;
    let before = before.rsplit('\n').next()?.trim_end();
    let starts_value = before.contains('=') && before.ends_with(['=', '[', ',']);
    match after.trim_start_matches(' ').chars().next()? {
        '#' if starts_value => Some("a colour needs quotes, as in \"#ff8800\""),
        first if starts_value && first.is_alphabetic() => {
            Some("a name, a file or an expression needs quotes, as in \"time\"")
        }
        _ if before.contains('\\') => Some("write a path with / between its folders"),
        _ => None,
    }
}

fn convert(
    file: FileId,
    name: &str,
    key: Span,
    value: Spanned<DeValue<'_>>,
) -> Result<Node, Diagnostic> {
    let span = Span::new(file, value.span());
    let number = |number: Option<f64>| {
        let finite = number.filter(|&number| (number as f32).is_finite());
        let message = "this is not a number that a float can hold";
        finite
            .map(Kind::Number)
            .ok_or_else(|| Diagnostic::error(Code::BadValue, span, message))
    };
    let kind = match value.into_inner() {
        DeValue::String(text) => Kind::Text(text.into_owned()),
        DeValue::Boolean(on) => Kind::Switch(on),
        DeValue::Float(float) => number(float.as_str().parse().ok())?,
        DeValue::Integer(whole) => number(
            i128::from_str_radix(whole.as_str(), whole.radix())
                .ok()
                .map(|whole| whole as f64),
        )?,
        DeValue::Datetime(_) => number(None)?,
        DeValue::Array(items) => Kind::List(
            items
                .into_iter()
                .map(|item| convert(file, name, key, item))
                .collect::<Result<_, _>>()?,
        ),
        DeValue::Table(table) => {
            let entries = table.into_iter();
            let entries = entries.map(|(key, value)| {
                convert(file, key.get_ref(), Span::new(file, key.span()), value)
            });
            let mut entries = entries.collect::<Result<Vec<_>, _>>()?;
            entries.sort_by_key(|entry| entry.key.range().start);
            Kind::Table(entries)
        }
    };
    Ok(Node {
        name: name.into(),
        key,
        span,
        kind,
    })
}

/// The spelling that the format's own words are matched in.
pub(super) fn british(word: &str) -> String {
    word.replace("color", "colour").replace("center", "centre")
}

impl Node {
    /// An error at this value.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.refuse(Code::BadValue, message)
    }

    pub fn refuse(&self, code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, self.span, message)
    }

    pub fn refuse_key(&self, code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, self.key, message)
    }

    /// Places an error here, unless it has a place.
    pub fn place(&self, error: Diagnostic) -> Diagnostic {
        let span = error.span.unwrap_or(self.span);
        error.at(span)
    }

    /// Says that this is the wrong kind of value.
    pub fn expected(&self, wanted: &str) -> Diagnostic {
        let found = match self.kind {
            Kind::Text(_) => "text",
            Kind::Number(_) => "a number",
            Kind::Switch(true) => "`true`",
            Kind::Switch(false) => "`false`",
            Kind::List(_) => "a list",
            Kind::Table(_) => "a table",
        };
        self.error(format!("`{}` takes {wanted}, not {found}", self.name))
    }

    /// Says that there is no such thing as this text names.
    pub fn unknown<'a>(
        &self,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Diagnostic {
        self.place(unknown(&format!("there is no {what}"), name, known))
    }

    pub fn text(&self) -> Result<&str, Diagnostic> {
        match &self.kind {
            Kind::Text(text) => Ok(text),
            _ => Err(self.expected("text in quotes")),
        }
    }

    pub fn switch(&self) -> Result<bool, Diagnostic> {
        match self.kind {
            Kind::Switch(on) => Ok(on),
            _ => Err(self.expected("`true` or `false`")),
        }
    }

    /// What this word stands for.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
        let word = british(&self.text()?.to_lowercase());
        let chosen = choices.iter().find(|(name, _)| *name == word);
        chosen.map(|&(_, meaning)| meaning).ok_or_else(|| {
            let error = self.error(format!("`{}` cannot be `{word}`", self.name));
            offer(error, &word, choices.iter().map(|(name, _)| *name))
        })
    }

    /// The items of a list. Anything else is a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.kind {
            Kind::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn is_table(&self) -> bool {
        matches!(self.kind, Kind::Table(_))
    }

    pub fn entries(&self) -> Result<&[Node], Diagnostic> {
        match &self.kind {
            Kind::Table(entries) => Ok(entries),
            _ => Err(self.expected("a table")),
        }
    }

    /// The entries of the table at `key`; none if that is absent.
    pub fn entries_of(&self, key: &str) -> Result<&[Node], Diagnostic> {
        self.get(key).map_or(Ok(&[]), Node::entries)
    }

    /// Checks that this is a table with no key but these. `what` is what it describes.
    pub fn check_keys(&self, what: &str, keys: &[&str]) -> Result<(), Diagnostic> {
        let is_stray = |entry: &&Node| !keys.contains(&british(&entry.name).as_str());
        let Some(stray @ Node { name, .. }) = self.entries()?.iter().find(is_stray) else {
            return Ok(());
        };
        let error = stray.refuse_key(Code::UnknownKey, format!("{what} has no key `{name}`"));
        let synonym = SYNONYMS
            .iter()
            .find(|(word, key)| *word == british(name) && keys.contains(key));
        if let Some((_, key)) = synonym {
            return Err(error.hint(format!("did you mean `{key}`?")));
        }
        let error = offer(error, name, keys.iter().copied());
        if super::SETTINGS.contains(&name.as_str()) {
            return Err(error.hint(format!(
                "the scene's own `{name}` must come before the first [table]"
            )));
        }
        Err(error)
    }

    /// The value at one of the format's own keys.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let Kind::Table(entries) = &self.kind else {
            return None;
        };
        entries
            .iter()
            .find(|entry| entry.name == key || key == "centre" && entry.name == "center")
    }

    pub fn require(&self, what: &str, key: &str) -> Result<&Node, Diagnostic> {
        self.get(key)
            .ok_or_else(|| self.refuse(Code::MissingKey, format!("{what} needs `{key}`")))
    }

    /// Reads the value at `key`, if there is one.
    pub fn read<'a, T, E>(
        &'a self,
        key: &str,
        read: impl FnOnce(&'a Node) -> Result<T, E>,
    ) -> Result<Option<T>, E> {
        self.get(key).map(read).transpose()
    }

    /// The only entry that has one of these keys.
    pub fn one_of(&self, what: &str, keys: &[&str]) -> Result<&Node, Diagnostic> {
        let mut found = self
            .entries()?
            .iter()
            .filter(|entry| keys.contains(&entry.name.as_str()));
        match (found.next(), found.next()) {
            (Some(only), None) => Ok(only),
            (Some(first), Some(second)) => {
                let message = format!(
                    "{what} cannot have both `{}` and `{}`",
                    first.name, second.name
                );
                Err(second.refuse_key(Code::ClashingKeys, message))
            }
            (None, _) => {
                let message = format!("{what} needs one of `{}`", keys.join("`, `"));
                Err(self.refuse(Code::MissingKey, message))
            }
        }
    }
}
