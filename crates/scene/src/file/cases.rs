//! A scene file's `[[test]]` tables. They are read on their own, so no shader need compile.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use shadewright_source::{Diagnostic, Error, Files, Sources, Span, read_text};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::node::{Kind, Node, with_line_feeds};
use super::{SceneFile, beside, view};
use crate::Options;
use crate::error::placed;
use crate::numbers::hex_colour;

/// Besides those of [`view::OPTIONS`].
const KEYS: [&str; 9] = [
    "name",
    "time",
    "fps",
    "target",
    "reference",
    "pixels",
    "tolerance",
    "percent",
    "allow_nan",
];

/// The most pictures that one `[[test]]` can ask for.
const MOST_TIMES: usize = 1000;

/// One `[[test]]`.
#[derive(Clone, Debug)]
pub struct Case {
    /// What it is called, if anything.
    pub name: Option<String>,
    /// Where it is written: its `name`, or else its start.
    pub span: Option<Span>,
    /// What it draws, if that is not its file's scene.
    pub input: Option<PathBuf>,
    /// The whole of it, as written.
    pub text: String,
    /// The seconds at which it is drawn, if it says.
    pub times: Vec<f64>,
    /// Frames a second.
    pub fps: Option<f64>,
    /// The pointer, in pixels from the top left.
    pub mouse: Option<[f32; 2]>,
    /// What the picture is compared with.
    pub reference: Reference,
    /// Colours that the picture must have.
    pub pixels: Vec<ExpectedPixel>,
    /// By how much of 255 a channel may differ.
    pub tolerance: u8,
    /// The percentage of pixels that may differ from the reference by more than that.
    pub percent: f64,
    /// Whether a float surface may hold NaN.
    pub allow_nan: bool,
    options: Options,
}

/// Where a case's stored picture is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reference {
    /// It has none.
    None,
    /// In a file named after it.
    Usual,
    /// In that file.
    File(PathBuf),
}

/// The colour that one pixel must have.
#[derive(Clone, Debug)]
pub struct ExpectedPixel {
    /// Its column and row from the top left.
    pub at: [u32; 2],
    /// Red, green, blue and, if it matters, alpha.
    pub colour: Vec<u8>,
    /// Where that is written.
    pub span: Span,
}

impl Default for Case {
    /// The scene as it is, against its usual reference.
    fn default() -> Self {
        Self {
            name: None,
            span: None,
            input: None,
            text: String::new(),
            times: Vec::new(),
            fps: None,
            mouse: None,
            reference: Reference::Usual,
            pixels: Vec::new(),
            tolerance: 1,
            percent: 0.0,
            allow_nan: false,
            options: Options::default(),
        }
    }
}

impl Case {
    /// How the scene is opened for it. What is `given` wins.
    pub fn options(&self, given: &Options) -> Options {
        given.over(&self.options)
    }
}

impl SceneFile {
    /// In the order written. A file that has no `test` key has one, with nothing chosen.
    pub fn cases(&self) -> Result<Vec<Case>, Error> {
        let Some(tables) = self.root.get("test") else {
            return Ok(vec![Case::default()]);
        };
        let read = |table| case(table, &self.folder, &self.sources);
        let cases: Result<_, _> = tables.items().iter().map(read).collect();
        cases.map_err(|diagnostic| placed(&self.sources, diagnostic))
    }

    /// Whether it draws nothing of its own, and only tests other inputs.
    pub fn is_only_tests(&self) -> bool {
        let keys = self.root.entries().unwrap_or_default();
        keys.iter()
            .all(|it| ["format", "about", "test"].contains(&it.name.as_str()))
    }

    /// Whatever a scene file may mean as a file to read, though it has a mistake or an option takes
    /// that file's place. References are left out.
    pub fn names_in(files: &dyn Files, path: &Path) -> Vec<PathBuf> {
        let text = with_line_feeds(&read_text(files, path).unwrap_or_default());
        let root = DeValue::Table(DeTable::parse_recoverable(&text).0.into_inner());
        let (mut pending, mut names) = (vec![&root], Vec::new());
        while let Some(value) = pending.pop() {
            match value {
                DeValue::String(text) => names.push(text.trim().trim_start_matches('@')),
                DeValue::Array(items) => pending.extend(items.iter().map(Spanned::get_ref)),
                DeValue::Table(table) => {
                    let others = table.iter().filter(|(key, _)| key.get_ref() != "reference");
                    pending.extend(others.map(|(_, value)| value.get_ref()));
                }
                _ => {}
            }
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        names.into_iter().map(|name| beside(folder, name)).collect()
    }
}

fn case(table: &Node, folder: &Path, sources: &Sources) -> Result<Case, Diagnostic> {
    table.check_keys("a test", &[&KEYS[..], &view::OPTIONS].concat())?;
    let usual = Case::default();
    let whole = Span::new(table.span.file(), table.span.range().start..end_of(table));
    let times = table.read("time", times)?.unwrap_or_default();
    let reference = table.read("reference", |node| reference(node, folder, times.len()))?;
    let pixels = table.get("pixels").map_or(&[][..], Node::items);
    let case = Case {
        name: table.read("name", Node::text)?.map(Into::into),
        span: Some(table.get("name").map_or(table.span, |name| name.span)),
        text: with_line_feeds(sources.text(whole)).replace('\r', ""),
        fps: table.read("fps", |node| number(node, 0.001..=1000.0))?,
        mouse: view::read_mouse(table)?,
        input: table.read("input", |node| node.text().map(|it| beside(folder, it)))?,
        times,
        reference: reference.unwrap_or(usual.reference),
        pixels: pixels.iter().map(pixel).collect::<Result<_, _>>()?,
        tolerance: table
            .read("tolerance", |node| whole_number(node, 0..=254))?
            .map_or(usual.tolerance, |tolerance| tolerance as u8),
        percent: table
            .read("percent", |node| number(node, 0.0..=99.0))?
            .unwrap_or(usual.percent),
        allow_nan: table.read("allow_nan", Node::switch)? == Some(true),
        options: view::read_options(table, folder, sources)?,
    };
    match table.get("reference") {
        Some(node) if case.reference == Reference::None && case.pixels.is_empty() => {
            Err(node.error("a test that has no reference needs `pixels` to look at"))
        }
        _ => Ok(case),
    }
}

/// A `[table]`'s own span is only its heading.
fn end_of(node: &Node) -> usize {
    let parts = match &node.kind {
        Kind::List(parts) | Kind::Table(parts) => &parts[..],
        _ => &[],
    };
    let ends = parts.iter().map(end_of);
    ends.fold(node.span.range().end, usize::max)
}

fn times(node: &Node) -> Result<Vec<f64>, Diagnostic> {
    if !(1..=MOST_TIMES).contains(&node.items().len()) {
        return Err(node.error(format!("`time` takes from 1 to {MOST_TIMES} numbers")));
    }
    node.items().iter().map(|time| number(time, ANY)).collect()
}

fn reference(node: &Node, folder: &Path, times: usize) -> Result<Reference, Diagnostic> {
    match &node.kind {
        Kind::Switch(true) => Ok(Reference::Usual),
        Kind::Switch(false) => Ok(Reference::None),
        Kind::Text(name) if !name.to_lowercase().ends_with(".png") => {
            Err(node.error("a reference must be a .png file, which keeps every pixel"))
        }
        Kind::Text(_) if times > 1 => {
            let error = node.error(format!(
                "one file cannot hold the pictures of {times} times"
            ));
            Err(error.hint("leave out `reference`, and each time gets a file of its own"))
        }
        Kind::Text(name) => Ok(Reference::File(beside(folder, name))),
        _ => Err(node.expected("a file's name or `false`")),
    }
}

fn pixel(node: &Node) -> Result<ExpectedPixel, Diagnostic> {
    const WHAT: &str = "an expected pixel";
    if !node.is_table() {
        let error = node.expected("tables");
        return Err(error.hint("write [{ at = [10, 20], colour = \"#ff8800\" }]"));
    }
    node.check_keys(WHAT, &["at", "colour"])?;
    let colour = match node.get("color") {
        Some(colour) => colour,
        None => node.require(WHAT, "colour")?,
    };
    let channels = self::colour(colour)?;
    let bytes = channels
        .iter()
        .map(|channel| (channel * 255.0).round() as u8);
    Ok(ExpectedPixel {
        at: pair(node.require(WHAT, "at")?, |side| {
            whole_number(side, 0..=65_534)
        })?,
        colour: bytes.collect(),
        span: node.span,
    })
}

pub(super) fn colour(colour: &Node) -> Result<Vec<f64>, Diagnostic> {
    Ok(match &colour.kind {
        Kind::Text(text) => {
            let literal = hex_colour(text.trim()).map_err(|cause| colour.error(cause))?;
            literal.numbers
        }
        Kind::List(items) if (3..=4).contains(&items.len()) => {
            let channel = |item| {
                number(item, 0.0..=1.0).map_err(|error| error.hint("for bytes, write \"#rrggbb\""))
            };
            items.iter().map(channel).collect::<Result<_, _>>()?
        }
        _ => return Err(colour.error("a colour is \"#rrggbb\", \"#rrggbbaa\", or 3 or 4 numbers")),
    })
}

pub(super) const ANY: RangeInclusive<f64> = f64::MIN..=f64::MAX;

pub(super) fn number(node: &Node, range: RangeInclusive<f64>) -> Result<f64, Diagnostic> {
    match node.kind {
        Kind::Number(number) if range.contains(&number) => Ok(number),
        Kind::Number(_) => {
            let (least, most) = range.into_inner();
            Err(node.error(format!("`{}` must be from {least} to {most}", node.name)))
        }
        _ => Err(node.expected("a number")),
    }
}

pub(super) fn whole_number(node: &Node, range: RangeInclusive<u32>) -> Result<u32, Diagnostic> {
    let (least, most) = range.into_inner();
    match number(node, least.into()..=most.into())? {
        number if number.fract() == 0.0 => Ok(number as u32),
        _ => Err(node.error(format!(
            "`{}` takes whole numbers, from {least} to {most}",
            node.name
        ))),
    }
}

pub(super) fn pair<T>(
    node: &Node,
    read: impl Fn(&Node) -> Result<T, Diagnostic>,
) -> Result<[T; 2], Diagnostic> {
    match node.items() {
        [x, y] => Ok([read(x)?, read(y)?]),
        _ => Err(node.error(format!(
            "`{}` takes two numbers, as in [320, 180]",
            node.name
        ))),
    }
}
