//! The text form of Godot's scenes, resources and settings.

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::rc::Rc;

use shadewright_source::{Code, Error, SourceFile};

use crate::Place;
use crate::reader::Host;

/// A parsed file.
pub(super) struct Document {
    pub host: Host,
    text: String,
    outlines: Vec<Outline>,
    /// Each section's index, by its tag and its id or its node's path.
    index: HashMap<(String, String), usize>,
}

/// The bytes of a section's parts.
struct Outline {
    /// Without its brackets.
    heading: Range<usize>,
    entries: Vec<[Range<usize>; 2]>,
    end: usize,
}

/// A `[heading]`, and the `key = value` entries under it.
#[derive(Clone)]
pub(super) struct Section {
    pub document: Rc<Document>,
    index: usize,
}

/// A value, which is taken apart only when it is asked for.
#[derive(Clone)]
pub(super) struct Variant {
    pub document: Rc<Document>,
    pub bytes: Range<usize>,
}

impl Document {
    pub fn parse(file: SourceFile) -> Result<Rc<Self>, Error> {
        let host = Host::new(file);
        let text = host.with_line_feeds();
        let outlines = outlines(&text).map_err(|start| {
            let message = "a string or a bracket here never ends";
            host.place(start).error(Code::BadResource, message)
        })?;
        let key = |(at, outline): (usize, &Outline)| {
            let heading = &text[outline.heading.clone()];
            let id = match tag(heading) {
                "node" => node_path(heading),
                _ => unquoted(&heading[attribute(heading, "id")?]).into(),
            };
            Some(((tag(heading).into(), id), at))
        };
        let index = outlines.iter().enumerate().filter_map(key).collect();
        Ok(Rc::new(Self {
            host,
            text,
            outlines,
            index,
        }))
    }

    pub fn path(&self) -> &Path {
        self.host.path()
    }

    pub fn sections(self: &Rc<Self>) -> impl Iterator<Item = Section> {
        (0..self.outlines.len()).map(|index| self.section(index))
    }

    /// The first section with that tag.
    pub fn tagged(self: &Rc<Self>, tag: &str) -> Option<Section> {
        self.sections().find(|it| it.tag() == tag)
    }

    /// A node's id is its path.
    pub fn find(self: &Rc<Self>, tag: &str, id: &str) -> Option<Section> {
        Some(self.section(*self.index.get(&(tag.into(), id.into()))?))
    }

    fn section(self: &Rc<Self>, index: usize) -> Section {
        let document = self.clone();
        Section { document, index }
    }

    fn variant(self: &Rc<Self>, bytes: Range<usize>) -> Variant {
        let document = self.clone();
        Variant { document, bytes }
    }
}

impl Section {
    fn outline(&self) -> &Outline {
        &self.document.outlines[self.index]
    }

    fn heading(&self) -> &str {
        &self.document.text[self.outline().heading.clone()]
    }

    /// What tells it from every other section.
    pub fn key(&self) -> (String, usize) {
        (self.document.host.file.name().into(), self.index)
    }

    /// The heading's first word.
    pub fn tag(&self) -> &str {
        tag(self.heading())
    }

    /// The class of a resource or a node.
    pub fn class(&self) -> &str {
        let text = &self.document.text;
        let heading = match self.tag() {
            "resource" => &text[self.document.outlines[0].heading.clone()],
            _ => self.heading(),
        };
        attribute(heading, "type").map_or("", |bytes| unquoted(&heading[bytes]))
    }

    /// A node's path from its scene's root, which is `.`.
    pub fn node_path(&self) -> String {
        node_path(self.heading())
    }

    /// One of the heading's `name=value` pairs.
    pub fn attribute(&self, name: &str) -> Option<Variant> {
        let (start, bytes) = (
            self.outline().heading.start,
            attribute(self.heading(), name)?,
        );
        Some(
            self.document
                .variant(start + bytes.start..start + bytes.end),
        )
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, Variant)> {
        self.outline().entries.iter().map(|[key, value]| {
            let key = unquoted(&self.document.text[key.clone()]);
            (key, self.document.variant(value.clone()))
        })
    }

    pub fn place(&self) -> Place {
        self.document.host.place(self.outline().heading.start)
    }

    pub fn lines(&self) -> RangeInclusive<u32> {
        (self.document.host).lines(self.outline().heading.start..self.outline().end)
    }
}

/// What has properties. Godot saves only those that differ from their defaults.
pub(super) trait Properties {
    /// Even one that is `null`.
    fn saved(&self, key: &str) -> Option<Variant>;

    /// The first that is set of some keys, which spaces separate.
    fn get(&self, keys: &str) -> Option<Variant> {
        let mut saved = keys.split(' ').filter_map(|key| self.saved(key));
        saved.find(|it| it.text() != "null")
    }

    fn vector<const N: usize>(&self, keys: &str) -> Option<[f64; N]> {
        self.get(keys)?.numbers()?.try_into().ok()
    }

    fn number(&self, keys: &str, usual: f64) -> f64 {
        self.vector(keys).map_or(usual, |[number]| number)
    }

    fn flag(&self, keys: &str, usual: bool) -> bool {
        self.number(keys, usual.into()) != 0.0
    }
}

impl Properties for Section {
    fn saved(&self, key: &str) -> Option<Variant> {
        self.entries().find(|it| it.0 == key).map(|it| it.1)
    }
}

/// As a dictionary.
impl Properties for Variant {
    fn saved(&self, key: &str) -> Option<Variant> {
        self.items().into_iter().find_map(|item| {
            let (own, value) = item.text().split_once(':')?;
            let start = item.bytes.end - value.trim_start().len();
            (unquoted(own.trim()) == key).then(|| self.document.variant(start..item.bytes.end))
        })
    }
}

impl Variant {
    pub fn text(&self) -> &str {
        &self.document.text[self.bytes.clone()]
    }

    /// The inside of a string.
    pub fn string(&self) -> &str {
        unquoted(self.text())
    }

    pub fn place(&self) -> Place {
        self.document.host.place(self.bytes.start)
    }

    /// What stands before its brackets, as `Color` does.
    pub fn constructor(&self) -> &str {
        self.text()
            .split(['(', '[', '{'])
            .next()
            .unwrap_or_default()
    }

    /// The elements of an array, the pairs of a dictionary or the arguments of a constructor.
    pub fn items(&self) -> Vec<Self> {
        let text = self.text();
        let inside = match self.constructor() {
            "Array" => text
                .find("([")
                .zip(text.strip_suffix("])"))
                .map(|it| it.0 + 2..it.1.len()),
            name => Some(name.len() + 1..text.len().saturating_sub(1)),
        };
        let Some((start, inside)) = inside.and_then(|it| Some((it.start, text.get(it)?))) else {
            return Vec::new();
        };
        let start = self.bytes.start + start;
        let item = |it: Range<usize>| self.document.variant(start + it.start..start + it.end);
        parts(inside, b',').map(item).collect()
    }

    pub fn numbers(&self) -> Option<Vec<f64>> {
        numbers(self.text())
    }
}

fn tag(heading: &str) -> &str {
    heading.split(' ').next().unwrap_or_default()
}

fn attribute(heading: &str, name: &str) -> Option<Range<usize>> {
    parts(heading, b' ').find_map(|part| {
        let value = heading[part.clone()]
            .strip_prefix(name)?
            .strip_prefix('=')?;
        Some(part.end - value.len()..part.end)
    })
}

fn node_path(heading: &str) -> String {
    let get = |name| attribute(heading, name).map(|bytes| unquoted(&heading[bytes]));
    let name = get("name").unwrap_or_default();
    match get("parent") {
        None => ".".into(),
        Some(".") => name.into(),
        Some(parent) => format!("{}/{name}", parent.trim_start_matches("./")),
    }
}

fn unquoted(text: &str) -> &str {
    text.trim_start_matches(['&', '^']).trim_matches('"')
}

/// The error is the offset of a statement whose string or brackets never end.
fn outlines(text: &str) -> Result<Vec<Outline>, usize> {
    let (mut all, mut start) = (Vec::<Outline>::new(), 0);
    while start < text.len() {
        let rest = &text[start..];
        let length = match rest.trim_start_matches([' ', '\t']).starts_with(';') {
            true => rest.find('\n').unwrap_or(rest.len()),
            false => length_before(rest, b'\n').ok_or(start)?,
        };
        let (statement, end) = (
            rest[..length].trim(),
            start + rest[..length].trim_end().len(),
        );
        let first = end - statement.len();
        if let Some(heading) = statement.strip_prefix('[') {
            let heading = heading.strip_suffix(']').unwrap_or(heading);
            all.push(Outline {
                heading: first + 1..first + 1 + heading.len(),
                entries: Vec::new(),
                end,
            });
        } else if let Some((last, (key, value))) = all.last_mut().zip(statement.split_once('='))
            && !key.starts_with(';')
        {
            let key = first..first + key.trim_end().len();
            last.entries
                .push([key, end - value.trim_start().len()..end]);
            last.end = end;
        }
        start += length + 1;
    }
    Ok(all)
}

/// How far it is to the first of those bytes outside strings and brackets, or to the end. `None` if
/// one of them is left open.
pub(super) fn length_before(text: &str, end: u8) -> Option<usize> {
    let (mut depth, mut in_string) = (0_usize, false);
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            _ if byte == end && depth == 0 && !in_string => return Some(at),
            b'\\' if in_string => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'(' | b'[' | b'{' if !in_string => depth += 1,
            b')' | b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    (depth == 0 && !in_string).then_some(text.len())
}

/// What stands between separators, trimmed.
pub(super) fn parts(text: &str, separator: u8) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let all = std::iter::from_fn(move || {
        let rest = text.get(start..)?;
        let part = &rest[..length_before(rest, separator)?];
        let end = start + part.trim_end().len();
        start += part.len() + 1;
        Some(end - part.trim().len()..end)
    });
    all.filter(|part| !part.is_empty())
}

/// What the inside of a string stands for. Godot escapes only quotes and backslashes in code.
pub(super) fn unescape(inside: &str) -> String {
    let parts = inside.split("\\\\").map(|part| part.replace("\\\"", "\""));
    parts.collect::<Vec<_>>().join("\\")
}

/// The numbers of a value such as `true`, `0.5`, `Color(1, 0, 0, 1)` or `[Vector2(0, 1)]`.
pub(super) fn numbers(value: &str) -> Option<Vec<f64>> {
    let is_type = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_uppercase())
            && (word.strip_suffix('(')).is_some_and(|it| it.chars().all(char::is_alphanumeric))
    };
    let words = value.split_inclusive(['(', ')', '[', ']', ',']);
    let words = words.filter(|word| !is_type(word.trim()));
    let number = |word: &str| match word {
        "true" => Some(1.0),
        "false" => Some(0.0),
        _ => word.parse().ok().filter(|it: &f64| it.is_finite()),
    };
    (words.map(|word| word.trim_end_matches(['(', ')', '[', ']', ',']).trim()))
        .filter(|word| !word.is_empty())
        .map(number)
        .collect()
}
