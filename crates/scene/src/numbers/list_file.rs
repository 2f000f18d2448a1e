//! Files of numbers or colours, which `@FILE` names.

use std::path::Path;

use shadewright_source::{Code, Diagnostic, Error, Files, read_palette, read_text};

use super::literal::{Literal, hex_digits, item, words};
use crate::error::fault;

impl Literal {
    /// A palette, or a list in a file.
    pub fn of_file(files: &dyn Files, path: &Path) -> Result<Self, Diagnostic> {
        let first = |mut error: Error| error.diagnostics.remove(0);
        let refuse = |cause| fault(Code::BadValue, format!("{}, {cause}", path.display()));
        let items = match read_palette(files, path).map_err(first)? {
            Some(colours) => colours.into_iter().map(colour).collect(),
            None => items(&read_text(files, path).map_err(first)?).map_err(refuse)?,
        };
        Self::of_items(items, &path.to_string_lossy())
    }
}

fn colour(bytes: [u8; 4]) -> Literal {
    let channels = if bytes[3] == u8::MAX { 3 } else { 4 };
    Literal {
        numbers: bytes.map(|byte| f64::from(byte) / 255.0)[..channels].to_vec(),
        channels: Some(channels),
    }
}

/// Palette sites leave the `#` off colours, so six hex digits are one too.
fn items(text: &str) -> Result<Vec<Literal>, String> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let lines = lines.map(uncommented).zip(1..);
    let lines: Vec<(&str, u32)> = lines.filter(|(line, _)| !line.is_empty()).collect();
    if let Some((cell, line)) = decimal_comma(&lines) {
        return Err(format!(
            "line {line}: `{cell:.40}` seems to have a decimal comma; write a point, or put a space after a comma between two numbers"
        ));
    }
    let all = || (lines.iter()).flat_map(|&(line, number)| words(line).map(move |it| (it, number)));
    let bare_colour = |word: &str| {
        hex_digits(word.trim_start_matches('#')).filter(|_| (6..=7).contains(&word.len()))
    };
    let all_colours = all().all(|(word, _)| bare_colour(word).is_some());
    let read = |(word, line)| {
        let read = (bare_colour(word).filter(|_| all_colours)).map_or_else(|| item(word), Ok);
        read.map_err(|cause| format!("line {line}: {cause}"))
    };
    all().map(read).collect()
}

fn uncommented(line: &str) -> &str {
    let line = line.trim();
    if line.starts_with(';') || line == "#" {
        return "";
    }
    ["//", "# "].iter().fold(line, |line, mark| {
        line.split_once(mark).map_or(line, |(kept, _)| kept)
    })
}

/// The first cell such as `0,5` and its line, if the file could be a table of such numbers and
/// something besides the comma suggests it. One bare pair to a line is a list of points.
fn decimal_comma<'a>(lines: &[(&'a str, u32)]) -> Option<(&'a str, u32)> {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let is_whole = |text: &str| is_digits(text.trim_start_matches(['-', '+', '\u{2212}']));
    let (mut split, mut is_table) = (Vec::new(), false);
    for &(line, number) in lines {
        let cells = line.split(|c: char| c.is_whitespace() || ";\"".contains(c));
        let cells: Vec<_> = cells.filter(|cell| !["", ","].contains(cell)).collect();
        is_table |= cells.len() > 1 || line.contains('"') || !line.contains(',');
        for cell in cells {
            let mantissa = cell.split(['e', 'E']).next().unwrap_or_default();
            match mantissa.split_once(',') {
                Some((whole, part)) if is_whole(whole) && is_digits(part) && !part.is_empty() => {
                    split.push((cell, number, whole, part));
                }
                None if is_whole(mantissa) => {}
                _ => return None,
            }
        }
    }
    let has_padding = (split.iter()).any(|(.., part)| part.len() > 1 && part.starts_with('0'));
    let is_fraction = |whole: &str, part: &str| {
        whole.trim_start_matches('-') == "0" || whole == "1" && part.trim_matches('0').is_empty()
    };
    let are_fractions = split.len() > 1
        && (split.iter()).all(|(.., whole, part)| is_fraction(whole, part))
        && (split.iter()).any(|(.., part)| !["0", "1"].contains(part));
    let &(cell, line, ..) = split.first()?;
    (is_table || has_padding || are_fractions).then_some((cell, line))
}
