//! Naming a material: `FILE`, `FILE:LINE`, `FILE:NAME` or `FILE:#NUMBER`.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::Kind;

/// A file, and which of its materials is meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// The file.
    pub file: PathBuf,
    /// What follows the colon.
    pub selector: Option<Selector>,
}

/// One of a file's materials.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Selector {
    /// The one that is written on that line, else the next.
    Line(u32),
    /// The one of that name.
    Name(String),
    /// By its place in the file, from 0. It is written from `#1`.
    Index(usize),
}

impl Address {
    /// A colon divides only after the name of a file that holds materials, so a drive's letter
    /// is part of the path, and a name may have colons of its own.
    pub fn parse(input: &Path) -> Self {
        let text = input.to_str().unwrap_or_default();
        let mut colons = text.match_indices(':').map(|(at, _)| at);
        let Some(at) = colons.find(|&at| Kind::of(text[..at].as_ref()).is_host()) else {
            return Self::of(input);
        };
        let selector = &text[at + 1..];
        let index = || {
            selector
                .strip_prefix('#')?
                .parse::<usize>()
                .ok()?
                .checked_sub(1)
        };
        let selector = (selector.parse().ok().map(Selector::Line))
            .or(index().map(Selector::Index))
            .unwrap_or_else(|| Selector::Name(selector.into()));
        Self {
            file: text[..at].into(),
            selector: Some(selector),
        }
    }

    /// A whole file.
    pub fn of(file: &Path) -> Self {
        Self {
            file: file.into(),
            selector: None,
        }
    }

    /// What parses to it.
    pub fn input(&self) -> PathBuf {
        let mut input = self.file.clone().into_os_string();
        match &self.selector {
            Some(Selector::Line(line)) => input.push(format!(":{line}")),
            Some(Selector::Name(name)) => input.push(format!(":{name}")),
            Some(Selector::Index(index)) => input.push(format!(":#{}", index + 1)),
            None => {}
        }
        input.into()
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.input().display().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_colon_after_a_host_file_divides() {
        let name = |name: &str| Some(Selector::Name(name.into()));
        for (input, file, selector) in [
            ("main.lua:12", "main.lua", Some(Selector::Line(12))),
            (
                r"C:\game\A.TSCN:3",
                r"C:\game\A.TSCN",
                Some(Selector::Line(3)),
            ),
            (r"C:\game\a.js", r"C:\game\a.js", None),
            ("C:a.js:Glow", "C:a.js", name("Glow")),
            ("C:12", "C:12", None),
            ("a.json:Sea: v1.js:2", "a.json", name("Sea: v1.js:2")),
            ("a.json:#2", "a.json", Some(Selector::Index(1))),
            ("12:30/a.glsl", "12:30/a.glsl", None),
        ] {
            let address = Address::parse(input.as_ref());
            assert_eq!(
                (&*address.file, &address.selector),
                (file.as_ref(), &selector)
            );
            assert_eq!(address.to_string(), input);
        }
    }
}
