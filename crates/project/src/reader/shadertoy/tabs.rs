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
    let name = Some(name.strip_suffix("frag").unwrap_or(name)).filter(|it| !it.is_empty())?;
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
    pub fn with(&self, files: &dyn Files, path: &Path) -> Option<BTreeMap<Tab, PathBuf>> {
        let (start, tab) = parse(path)?;
        let own = true_tabs(files, self.0.get(&start).filter(|it| it.len() > 1)?)?;
        (own.len() > 1 && own.get(&tab)?.file_name() == path.file_name()).then_some(own)
    }

    /// The Image tab that the folder stands for, if it has only one shader of tabs.
    pub fn image(&self, files: &dyn Files) -> Option<PathBuf> {
        let is_enough = |start: &str, own: &BTreeMap<_, _>| own.len() > 1 || start.is_empty();
        let shaders = self.0.iter().filter(|(start, own)| is_enough(start, own));
        let mut whole = shaders
            .filter_map(|(start, own)| true_tabs(files, own).filter(|it| is_enough(start, it)));
        let only = whole.next().filter(|_| whole.next().is_none());
        only?.remove(&Tab::Image)
    }
}

/// Those whose text is what their name says, unless the Image tab's is not. A shader of its own may
/// well be called `sound.glsl`.
fn true_tabs(files: &dyn Files, named: &BTreeMap<Tab, PathBuf>) -> Option<BTreeMap<Tab, PathBuf>> {
    let image = read_text(files, named.get(&Tab::Image)?).ok();
    let image = image.filter(|it| defines(it, "mainImage"))?;
    let is_true = |tab: Tab, text: String| match tab {
        Tab::Image => true,
        Tab::Buffer(_) => image.contains("iChannel") && !defines(&text, "main"),
        Tab::Common => !defines(&text, "mainImage") && !defines(&text, "main"),
        Tab::Sound => defines(&text, "mainSound"),
        Tab::Cube => defines(&text, "mainCubemap"),
    };
    let mut tabs = named.clone();
    // One that cannot be read gets its error when the shader is opened.
    tabs.retain(|&tab, path| read_text(files, path).map_or(true, |it| is_true(tab, it)));
    Some(tabs)
}
