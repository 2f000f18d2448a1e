//! A shader whose tabs are saved as files, told apart by their names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shadewright_source::{Files, read_text};

use crate::Kind;
use crate::reader::text::defines;

/// In the order that they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tab {
    Common,
    Sound,
    /// From 0, for A.
    Buffer(u8),
    Cube,
    Image,
}

/// A folder's files that may be tabs, by what their names begin with.
#[derive(Debug, Default)]
pub(crate) struct Tabs(BTreeMap<String, BTreeMap<Tab, PathBuf>>);

impl Tab {
    /// What some lower-case letters and digits end in, and what comes before that.
    pub(super) fn at_end(name: &str) -> Option<(&str, Self)> {
        let named = [
            ("mainimage image img main", Self::Image),
            ("common", Self::Common),
            ("sound", Self::Sound),
            ("cubemapa cubea cubemap", Self::Cube),
        ];
        let before = |ends: &str, name| ends.split(' ').find_map(|it| str::strip_suffix(name, it));
        let buffer = || {
            let last = name.chars().next_back()?;
            let (number, rest) = (
                "abcd".find(last).or("0123".find(last))?,
                &name[..name.len() - 1],
            );
            let start =
                before("buffer buff buf", rest).or((rest.is_empty() && last > '9').then_some(""));
            Some((start?, Self::Buffer(number as u8)))
        };
        named
            .iter()
            .find_map(|&(ends, tab)| Some((before(ends, name)?, tab)))
            .or_else(buffer)
    }

    pub(super) fn title(self) -> String {
        match self {
            Self::Buffer(number) => format!("Buffer {}", char::from(b'A' + number)),
            Self::Cube => "Cube A".into(),
            other => format!("{other:?}"),
        }
    }
}

pub(super) fn squeezed(text: &str) -> String {
    let letters = text.chars().filter(|it| it.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// What a file's name begins with, and its tab. With no tab in its name, it may be the Image tab
/// under the shader's own name.
fn parse(path: &Path) -> Option<(String, Tab)> {
    let is_text = Kind::of(path) == Kind::Glsl || path.extension()?.eq_ignore_ascii_case("txt");
    let name = squeezed(path.file_stem().filter(|_| is_text)?.to_str()?);
    // Some exporters number the tabs.
    let name = name.trim_start_matches(|it: char| it.is_ascii_digit());
    let name = name.strip_suffix("frag").unwrap_or(name);
    let (start, tab) = Tab::at_end(name).unwrap_or((name, Tab::Image));
    Some((start.into(), tab))
}

impl Tabs {
    pub fn add(&mut self, path: &Path) {
        if let Some((start, tab)) = parse(path) {
            let first = self
                .0
                .entry(start)
                .or_default()
                .entry(tab)
                .or_insert(path.into());
            *first = path.min(first).into();
        }
    }

    /// All the tabs of the shader that a file is one of several tabs of.
    pub fn with(&self, files: &dyn Files, path: &Path) -> Option<&BTreeMap<Tab, PathBuf>> {
        let (start, tab) = parse(path)?;
        let own = self.0.get(&start).filter(|it| it.len() > 1)?;
        (own.get(&tab)?.file_name() == path.file_name() && has_image(files, own)).then_some(own)
    }

    /// The Image tab that the folder stands for, if it has only one shader of tabs.
    pub fn image(&self, files: &dyn Files) -> Option<&PathBuf> {
        let shaders = self
            .0
            .iter()
            .filter(|(start, own)| own.len() > 1 || start.is_empty());
        let mut whole = shaders.map(|it| it.1).filter(|own| has_image(files, own));
        whole
            .next()
            .filter(|_| whole.next().is_none())?
            .get(&Tab::Image)
    }
}

fn has_image(files: &dyn Files, tabs: &BTreeMap<Tab, PathBuf>) -> bool {
    let text = tabs
        .get(&Tab::Image)
        .and_then(|it| read_text(files, it).ok());
    text.is_some_and(|it| defines(&it, "mainImage"))
}
