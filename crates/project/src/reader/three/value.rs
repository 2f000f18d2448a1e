//! JavaScript values, and the few operations on them that materials use.

use std::path::PathBuf;
use std::rc::Rc;

use oxc_ast::ast::{BinaryOperator, Expression};

use super::module::Module;
use crate::Place;
use crate::reader::text::Text;

/// What an expression gives.
#[derive(Clone)]
pub(super) enum Value<'a> {
    /// It cannot be known without running the script.
    Unknown,
    Number(f64),
    Switch(bool),
    /// A colour as it was written, not yet made linear.
    Colour([f64; 3]),
    Text(Text),
    List(Vec<Value<'a>>),
    Object(Vec<Field<'a>>),
    /// An imported file that is no script.
    File(PathBuf),
    /// All that a script exports.
    Exports(PathBuf),
    /// A field's expression, which is evaluated only when it is asked for.
    Deferred(Rc<Module<'a>>, &'a Expression<'a>),
}

#[derive(Clone)]
pub(super) struct Field<'a> {
    pub name: String,
    pub value: Value<'a>,
    pub place: Place,
}

impl<'a> Module<'a> {
    pub fn field(&self, name: &str, offset: u32, value: Value<'a>) -> Field<'a> {
        let (name, place) = (name.into(), self.host.place(offset as usize));
        Field { name, value, place }
    }
}

/// The last field of that name, which is the one that counts.
pub(super) fn find<'f, 'a>(fields: &'f [Field<'a>], name: &str) -> Option<&'f Field<'a>> {
    fields.iter().rfind(|field| field.name == name)
}

impl<'a> Value<'a> {
    pub fn into_fields(self) -> Vec<Field<'a>> {
        match self {
            Self::Object(fields) => fields,
            _ => Vec::new(),
        }
    }

    pub fn arithmetic(a: f64, operator: BinaryOperator, b: f64) -> Self {
        Self::Number(match operator {
            BinaryOperator::Addition => a + b,
            BinaryOperator::Subtraction => a - b,
            BinaryOperator::Multiplication => a * b,
            BinaryOperator::Division => a / b,
            _ => return Self::Unknown,
        })
    }

    /// `new Color(0xff8800)` or `new Color("#f80")`.
    pub fn colour(&self) -> Option<Self> {
        let hex = match self {
            Self::Number(hex) => *hex as u32,
            Self::Text(text) => {
                let digits = text.plain()?.strip_prefix('#')?.to_owned();
                let digits = match digits.len() {
                    3 => digits.chars().flat_map(|digit| [digit; 2]).collect(),
                    _ => digits,
                };
                u32::from_str_radix(digits.get(..6)?, 16).ok()?
            }
            _ => return None,
        };
        Some(Self::Colour(
            [16, 8, 0].map(|shift| f64::from((hex >> shift) as u8) / 255.0),
        ))
    }

    /// All its numbers, each with whether it is a colour's channel.
    pub fn numbers(&self) -> Option<Vec<(f64, bool)>> {
        match self {
            Self::Number(number) => Some(vec![(*number, false)]),
            Self::Switch(on) => Some(vec![(f64::from(*on), false)]),
            Self::Colour(channels) => Some(channels.map(|channel| (channel, true)).into()),
            Self::List(items) => {
                let all: Option<Vec<_>> = items.iter().map(Self::numbers).collect();
                Some(all?.concat())
            }
            _ => None,
        }
    }
}
