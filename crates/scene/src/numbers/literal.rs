//! Numbers, switches and colours as people type them.

use std::path::Path;

use shadewright_source::{Code, Diagnostic, Files};

use crate::error::fault;

/// A list of constant numbers.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Literal {
    pub numbers: Vec<f64>,
    /// 3 or 4, if the numbers are all colours, each of that many channels.
    pub channels: Option<usize>,
}

impl Literal {
    /// What follows the `=` of `--set`.
    pub fn of_option(files: &dyn Files, text: &str) -> Result<Self, Diagnostic> {
        if let Some(path) = text.trim().strip_prefix('@') {
            return Self::of_file(files, Path::new(path));
        }
        let items: Result<Vec<_>, _> = words(text).map(item).collect();
        Self::of_items(
            items.map_err(|message| fault(Code::BadValue, message))?,
            "the value",
        )
    }

    pub(super) fn of_items(items: Vec<Self>, what: &str) -> Result<Self, Diagnostic> {
        if items.is_empty() {
            return Err(fault(
                Code::BadValue,
                format!("{what} has no numbers or colours"),
            ));
        }
        Ok(Self::join(items))
    }

    /// Lists end to end. Colours get an alpha if another has one.
    pub fn join(items: Vec<Self>) -> Self {
        let channels = items
            .iter()
            .try_fold(3, |most, item| Some(item.channels?.max(most)));
        let mut numbers = Vec::new();
        for item in items {
            if item.channels == Some(3) && channels == Some(4) {
                numbers.extend(
                    item.numbers
                        .chunks(3)
                        .flat_map(|rgb| [rgb[0], rgb[1], rgb[2], 1.0]),
                );
            } else {
                numbers.extend(item.numbers);
            }
        }
        Self { numbers, channels }
    }

    pub fn number(number: f64) -> Self {
        Self {
            numbers: vec![number],
            channels: None,
        }
    }
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || ",;\"'[]{}()".contains(c))
        .filter(|word| !word.is_empty())
}

pub(super) fn item(word: &str) -> Result<Literal, String> {
    if word.starts_with('#') {
        return hex_colour(word);
    }
    let number = match word.to_lowercase().replace('\u{2212}', "-").as_str() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        number => number
            .trim_end_matches('f')
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite()),
    };
    number.map(Literal::number).ok_or_else(|| {
        let shown: String = word.chars().take(40).collect();
        format!(
            "`{}` is not a number, `true`, `false` or a colour such as #ff8800",
            shown.escape_debug()
        )
    })
}

/// `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`.
pub(crate) fn hex_colour(text: &str) -> Result<Literal, String> {
    text.strip_prefix('#')
        .and_then(hex_digits)
        .ok_or_else(|| format!("`{text}` is not a colour: write #rgb, #rrggbb or #rrggbbaa"))
}

pub(super) fn hex_digits(text: &str) -> Option<Literal> {
    let digits: Vec<u32> = text
        .chars()
        .map(|digit| digit.to_digit(16))
        .collect::<Option<_>>()?;
    let bytes: Vec<u32> = match digits.len() {
        3 | 4 => digits.iter().map(|digit| digit * 17).collect(),
        6 | 8 => digits
            .chunks(2)
            .map(|pair| pair[0] * 16 + pair[1])
            .collect(),
        _ => return None,
    };
    let numbers = bytes.iter().map(|&byte| f64::from(byte) / 255.0).collect();
    Some(Literal {
        numbers,
        channels: Some(bytes.len()),
    })
}
