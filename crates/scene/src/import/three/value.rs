//! JavaScript values, and the few operations on them that shader objects use.

use std::ops::Range;

use shadewright_source::SourceFile;

/// Part of a string.
#[derive(Clone)]
pub(super) struct Piece {
    text: String,
    /// The line that it was spelled on; 0 if it was computed.
    line: u32,
    /// Its bytes in the file, if they are just its text.
    spelled: Option<Range<usize>>,
}

impl Piece {
    /// What stands between a string's quotes.
    pub fn of(file: &str, bytes: Range<usize>, line: u32) -> Self {
        let spelled = &file[bytes.clone()];
        let mut text = String::new();
        let mut characters = spelled.chars().filter(|&c| c != '\r');
        while let Some(character) = characters.next() {
            text.extend(match character {
                '\\' => characters.next().and_then(|escaped| match escaped {
                    'n' => Some('\n'),
                    't' | 'r' => Some(' '),
                    '\n' => None,
                    other => Some(other),
                }),
                other => Some(other),
            });
        }
        Self {
            text,
            line,
            spelled: (!spelled.contains('\\')).then_some(bytes),
        }
    }

    fn computed(text: String) -> Self {
        Self {
            text,
            line: 0,
            spelled: None,
        }
    }
}

/// A string as a shader's text, with its lines where they are in `file`.
pub(super) fn source(pieces: &[Piece], file: &SourceFile) -> SourceFile {
    if let [
        Piece {
            spelled: Some(bytes),
            ..
        },
    ] = pieces
    {
        return file.clone().within(bytes.clone());
    }
    let (mut text, mut line) = (String::new(), 1);
    for piece in pieces {
        if piece.line > line && (text.is_empty() || text.ends_with('\n') && !text.ends_with("\\\n"))
        {
            text.extend((line..piece.line).map(|_| '\n'));
            line = piece.line;
        }
        text += &piece.text;
        line += piece.text.matches('\n').count() as u32;
    }
    SourceFile::user(file.name(), text)
}

/// What an expression gives.
#[derive(Clone)]
pub(super) enum Value {
    /// It cannot be known without running the script.
    Unknown,
    Number(f64),
    Switch(bool),
    /// A colour as it was written, not yet made linear.
    Colour([f64; 3]),
    Text(Vec<Piece>),
    List(Vec<Value>),
    Object(Vec<(String, Value)>),
    /// The last part of a name that the file does not declare, such as `THREE.Vector2`.
    Name(String),
    /// Imported from that path.
    File(String),
}

impl Value {
    pub fn of_word(word: &str) -> Self {
        let number = match word {
            "true" | "false" => return Self::Switch(word == "true"),
            _ if !word.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
                return Self::Name(word.into());
            }
            _ => match word.to_lowercase().strip_prefix("0x") {
                Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
                None => word.replace('_', "").parse().ok(),
            },
        };
        number.map_or(Self::Unknown, Self::Number)
    }

    fn text(text: String) -> Self {
        Self::Text(vec![Piece::computed(text)])
    }

    pub fn name(&self) -> &str {
        if let Self::Name(name) = self {
            name
        } else {
            ""
        }
    }

    pub fn plain_text(&self) -> Option<String> {
        match self {
            Self::Text(pieces) => Some(pieces.iter().map(|piece| piece.text.as_str()).collect()),
            Self::Number(number) => Some(number.to_string()),
            // Three.js leaves out a macro that is `false`.
            Self::Switch(true) => Some("true".into()),
            _ => None,
        }
    }

    pub fn into_fields(self) -> Vec<(String, Self)> {
        if let Self::Object(fields) = self {
            fields
        } else {
            Vec::new()
        }
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        let Self::Object(fields) = self else {
            return None;
        };
        fields
            .iter()
            .rfind(|(key, _)| key == name)
            .map(|(_, value)| value)
    }

    pub fn combine(self, operator: &str, other: Self) -> Self {
        match (self, operator, other) {
            (Self::Number(a), "+", Self::Number(b)) => Self::Number(a + b),
            (Self::Number(a), "-", Self::Number(b)) => Self::Number(a - b),
            (Self::Number(a), "*", Self::Number(b)) => Self::Number(a * b),
            (Self::Number(a), "/", Self::Number(b)) => Self::Number(a / b),
            (text @ Self::Text(_), "+", Self::Number(b)) => {
                text.combine("+", Self::text(b.to_string()))
            }
            (Self::Text(mut a), "+", Self::Text(b)) => {
                a.extend(b);
                Self::Text(a)
            }
            _ => Self::Unknown,
        }
    }

    pub fn member(self, name: &str) -> Self {
        match (self.name(), name) {
            ("Math", "PI") => Self::Number(std::f64::consts::PI),
            ("ShaderChunk", _) => Self::text(format!("\n#include <{name}>\n")),
            ("", _) => self.field(name).cloned().unwrap_or(Self::Unknown),
            _ => Self::Name(name.into()),
        }
    }

    /// A method's result, or a constructor's.
    pub fn call_method(self, name: &str, mut arguments: Vec<Self>, budget: &mut usize) -> Self {
        match (name, self, arguments.as_mut_slice()) {
            ("join", Self::List(items), [glue @ Self::Text(_)]) => {
                let glue = glue.plain_text().unwrap_or_default();
                *budget = budget.saturating_sub(glue.len().saturating_mul(items.len()));
                let join = |text: Self, item| {
                    text.combine("+", Self::text(glue.clone()))
                        .combine("+", item)
                };
                items
                    .into_iter()
                    .filter(|_| *budget > 0)
                    .reduce(join)
                    .unwrap_or(Self::Unknown)
            }
            ("trim", text @ Self::Text(_), []) => text,
            ("toFixed", Self::Number(number), [Self::Number(digits @ 0.0..=100.0)]) => {
                Self::text(format!("{number:.*}", *digits as usize))
            }
            ("merge", _, [Self::List(objects)]) => Self::Object(
                std::mem::take(objects)
                    .into_iter()
                    .flat_map(Self::into_fields)
                    .collect(),
            ),
            ("clone", _, [object]) => std::mem::replace(object, Self::Unknown),
            ("Uniform", _, [_]) => Self::Object(
                arguments
                    .into_iter()
                    .map(|value| ("value".into(), value))
                    .collect(),
            ),
            ("Color", _, [Self::Number(hex)]) => Self::Colour(
                [16, 8, 0].map(|shift| f64::from((*hex as u32 >> shift) as u8) / 255.0),
            ),
            ("Color", _, [text @ Self::Text(_)]) => {
                let colour = crate::numbers::hex_colour(&text.plain_text().unwrap_or_default());
                colour.map_or(Self::List(vec![Self::Unknown]), |colour| {
                    Self::Colour(std::array::from_fn(|at| colour.numbers[at]))
                })
            }
            // With no arguments, one only holds the place of what the game will set.
            ("Color" | "Vector2" | "Vector3" | "Vector4", _, [_, ..]) => Self::List(arguments),
            _ => Self::Unknown,
        }
    }

    /// All its numbers, with `convert` applied to the channels of colours.
    pub fn numbers(&self, convert: fn(f64) -> f64) -> Option<Vec<f64>> {
        match self {
            Self::Number(number) => Some(vec![*number]),
            Self::Switch(on) => Some(vec![f64::from(*on)]),
            Self::Colour(channels) => Some(channels.map(convert).into()),
            Self::List(items) => Some(
                items
                    .iter()
                    .map(|item| item.numbers(convert))
                    .collect::<Option<Vec<_>>>()?
                    .concat(),
            ),
            _ => None,
        }
    }
}
