//! The text form of Godot's resources and scenes.

use std::ops::Range;

/// A `[heading]`, and the `key = value` entries under it.
pub(super) struct Section<'a> {
    /// Without its brackets.
    heading: &'a str,
    /// Each key, with the bytes of its value.
    pub entries: Vec<(&'a str, Range<usize>)>,
    /// From its heading to the end of its last value.
    pub bytes: Range<usize>,
}

impl<'a> Section<'a> {
    /// The heading's first word.
    pub fn tag(&self) -> &'a str {
        self.heading.split(' ').next().unwrap_or_default()
    }

    /// One of the heading's `name=value` pairs, without any quotes.
    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        let (_, rest) = self.heading.split_once(&format!(" {name}="))?;
        match rest.strip_prefix('"') {
            Some(quoted) => quoted.split('"').next(),
            None => rest.split(' ').next(),
        }
    }

    pub fn get(&self, key: &str) -> Option<Range<usize>> {
        let entry = self.entries.iter().find(|entry| entry.0 == key);
        entry.map(|entry| entry.1.clone())
    }
}

/// The error is the offset of a statement whose string or brackets never end.
pub(super) fn sections(text: &str) -> Result<Vec<Section<'_>>, usize> {
    let mut sections: Vec<Section<'_>> = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let whole = &text[start..start + statement_length(&text[start..]).ok_or(start)?];
        let (statement, end) = (whole.trim(), start + whole.trim_end().len());
        if let Some(heading) = statement.strip_prefix('[') {
            sections.push(Section {
                heading: heading.trim_end_matches(']'),
                entries: Vec::new(),
                bytes: start..end,
            });
        } else if let Some((section, (key, value))) =
            sections.last_mut().zip(statement.split_once('='))
        {
            let value = end - value.trim_start().len()..end;
            section.entries.push((key.trim(), value));
            section.bytes.end = end;
        }
        start += whole.len();
    }
    Ok(sections)
}

/// Up to and with the first line break outside strings and brackets.
fn statement_length(text: &str) -> Option<usize> {
    let is_comment = text.trim_start_matches([' ', '\t']).starts_with(';');
    let (mut depth, mut in_string) = (0_usize, false);
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\n' if depth == 0 && !in_string => return Some(at + 1),
            _ if is_comment => {}
            b'\\' if in_string => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'(' | b'[' | b'{' if !in_string => depth += 1,
            b')' | b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    (depth == 0 && !in_string).then_some(text.len())
}

/// What the inside of a string stands for. Godot escapes only quotes and backslashes in code.
pub(super) fn unescape(inside: &str) -> String {
    let parts = inside.split("\\\\").map(|part| part.replace("\\\"", "\""));
    parts.collect::<Vec<_>>().join("\\")
}

/// The tag of the section that a value such as `ExtResource("1")` refers to, and its id.
pub(super) fn reference(value: &str) -> Option<(&'static str, &str)> {
    let (kind, id) = value.strip_suffix(')')?.split_once('(')?;
    let tag = match kind {
        "ExtResource" => "ext_resource",
        "SubResource" => "sub_resource",
        _ => return None,
    };
    Some((tag, id.trim().trim_matches('"')))
}

/// The numbers of a value such as `true`, `0.5`, `Color(1, 0, 0, 1)` or `[Vector2(0, 1)]`.
pub(super) fn numbers(value: &str) -> Option<Vec<f64>> {
    // These are not stored in a matrix's order.
    if ["Transform", "Basis"]
        .iter()
        .any(|name| value.contains(name))
    {
        return None;
    }
    let words = value.split(['(', ')', '[', ']', ',']).map(str::trim);
    let is_type = |word: &str| word.starts_with(|first: char| first.is_ascii_uppercase());
    let number = |word: &str| match word {
        "true" => Some(1.0),
        "false" => Some(0.0),
        _ => word.parse().ok(),
    };
    words
        .filter(|word| !word.is_empty() && !is_type(word))
        .map(number)
        .collect()
}
