//! Lists of colours: built in, typed, or read from files.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use shadewright_source::{Files, read_palette};

use crate::error::{Error, Result, quote};
use crate::files;
use crate::location::kalles;

const MOST_COLOURS: usize = 4096;

const BUILT_IN: &[(&str, &str)] = &[
    (
        "dusk",
        "#0b1030 #1b3f7a #3f8fc0 #c9ecf2 #fff4d6 #f6b24a #cf5330 #5d1a45",
    ),
    (
        "ember",
        "#0d0509 #4a0d1c #a3231b #ee7019 #ffc94d #fff6d8 #d98a4e #57243a",
    ),
    (
        "glacier",
        "#050d1f #0f3057 #1f6f96 #63bfd0 #e9fbff #a9c4ec #5b6bb5 #23255e",
    ),
    (
        "lagoon",
        "#04161f #07505a #14a08f #9be3b9 #fdf6d3 #ffb088 #e0586b #4f1f4d",
    ),
    (
        "orchid",
        "#120826 #41176e #93289c #ea5f9f #ffc3b0 #fff5e8 #8fb8f0 #35408f",
    ),
    (
        "gilt",
        "#07070c #1d2140 #3a4470 #b08a4a #f7dc8e #fffaf0 #c9973a #4a2c14",
    ),
    (
        "moss",
        "#08130e #1c3f24 #4f8032 #b9c95a #f8f3cf #d9a860 #8a4b2c #33201c",
    ),
    (
        "prism",
        "#e8485e #f79240 #f2d54e #6fcf72 #2cb9c4 #3f7be0 #8a55d6 #d44fae",
    ),
    ("ink", "#101014 #7c7c82 #faf8f2 #7c7c82"),
];

/// An sRGB colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rgb(pub [u8; 3]);

impl FromStr for Rgb {
    type Err = Error;

    /// Reads `#rrggbb`, `rrggbb`, `0xrrggbb` or `#rgb`.
    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let digits = text.strip_prefix('#').or(text.strip_prefix("0x"));
        let digits = digits
            .unwrap_or(text)
            .chars()
            .map(|digit| digit.to_digit(16));
        let channels = match digits.collect::<Option<Vec<_>>>().as_deref() {
            Some(&[a, b, c, d, e, f]) => [16 * a + b, 16 * c + d, 16 * e + f],
            Some(&[r, g, b]) if text.starts_with('#') => [17 * r, 17 * g, 17 * b],
            _ => {
                let message = format!("{} is not a colour such as #ff8800", quote(text));
                return Err(Error::Input(message));
            }
        };
        Ok(Self(channels.map(|channel| channel as u8)))
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// Colours spaced evenly round a cycle, and blended in HCL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette(Vec<Rgb>);

impl Default for Palette {
    fn default() -> Self {
        let (_, first) = Self::built_in().next().expect("there are some");
        first
    }
}

impl Palette {
    /// The cycle of these colours, of which there are from 1 to 4,096.
    pub fn new(colours: Vec<Rgb>) -> Result<Self> {
        match colours.len() {
            0 => Err(Error::input("the palette has no colours")),
            1..=MOST_COLOURS => Ok(Self(colours)),
            _ => Err(Error::Input(format!(
                "the palette is past the limit of {MOST_COLOURS} colours"
            ))),
        }
    }

    /// The built-in palettes and their names.
    pub fn built_in() -> impl Iterator<Item = (&'static str, Self)> {
        BUILT_IN.iter().map(|&(name, list)| {
            let colours = list.split(' ').map(str::parse);
            (name, Self(colours.flatten().collect()))
        })
    }

    /// Its name, if it is built in.
    pub fn name(&self) -> Option<&'static str> {
        Self::built_in().find_map(|(name, palette)| (palette == *self).then_some(name))
    }

    /// Its colours.
    pub fn colours(&self) -> &[Rgb] {
        &self.0
    }

    /// The built-in palette of that name.
    pub(crate) fn named(name: &str) -> Result<Self> {
        let found = Self::built_in().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
        found.map(|(_, palette)| palette).ok_or_else(|| {
            let hint = files::suggest(name, BUILT_IN.iter().map(|(name, _)| *name));
            Error::Input(format!("there is no palette {}; {hint}", quote(name)))
        })
    }

    /// A file, a built-in palette's name, or hex colours with commas between them.
    pub fn find(files: &dyn Files, wanted: &Path) -> Result<Self> {
        let text = wanted.to_string_lossy();
        if files::is_file(files, wanted) {
            Self::open(files, wanted)
        } else if text.contains(['#', ',']) || text.parse::<Rgb>().is_ok() {
            Self::from_hex_list(&text)
        } else if text.contains(['.', '/', '\\']) {
            Self::open(files, wanted)
        } else {
            Self::named(&text)
        }
    }

    /// Reads a paint program's palette, the colours of a `.kfp` or `.kfr`, or else a list of hex colours.
    pub fn open(files: &dyn Files, path: &Path) -> Result<Self> {
        let text = files::read_text(files, path)?;
        let read = match read_palette(files, path)? {
            Some(all) => Self::new(all.iter().map(|&[r, g, b, _]| Rgb([r, g, b])).collect()),
            None if matches!(&*files::extension(path), "kfp" | "kfr") => kalles::palette(&text),
            None => Self::from_hex_list(&text),
        };
        read.map_err(|error| error.within(path.display()))
    }

    /// The colours may have the quotes and brackets of a list copied from code.
    fn from_hex_list(text: &str) -> Result<Self> {
        let mut colours = Vec::new();
        for (number, line) in numbered_lines(text) {
            let is_gap = |c: char| c.is_whitespace() || ",;\"'[]{}".contains(c);
            for word in line.split(is_gap).filter(|word| !word.is_empty()) {
                colours.push(
                    word.parse()
                        .map_err(|error: Error| match text.contains('\n') {
                            true => error.within(format_args!("line {number}")),
                            false => error,
                        })?,
                );
            }
        }
        if is_ramp(&colours) && colours.len() <= MOST_COLOURS / 2 {
            let back: Vec<_> = colours[1..colours.len() - 1]
                .iter()
                .rev()
                .copied()
                .collect();
            colours.extend(back);
        }
        Self::new(colours)
    }
}

/// The lines that are neither blank nor comments.
fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_remark = |line: &str| [";", "//", "# "].iter().any(|mark| line.starts_with(mark));
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(move |(_, line)| !line.is_empty() && !is_remark(line))
}

/// Whether the colours go by small steps to an end far from their start. Such a list is used
/// there and back, since as a cycle it would have a seam.
fn is_ramp(colours: &[Rgb]) -> bool {
    let distance = |a: &Rgb, b: &Rgb| (0..3).map(|i| u32::from(a.0[i].abs_diff(b.0[i]))).sum();
    let steps = colours.windows(2).map(|pair| distance(&pair[0], &pair[1]));
    let longest: Option<u32> = steps.max();
    longest.is_some_and(|step| distance(&colours[0], &colours[colours.len() - 1]) > 4 * step)
}
