//! The values of a trace, and how they are written.

use std::fmt;

use shadewright_glsl::tree::{Scalar, Shader, Type, TypeId};

/// A value of any GLSL type. It displays as `0.5`, `(1, 0, 0)`, `[1, 2]` or `{ reach: 2 }`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An `int` or a `uint`.
    Int(i64),
    /// A `float`.
    Float(f32),
    /// A vector's components, or a matrix's columns.
    Vector(Vec<Value>),
    /// An array's elements. Those of a long one stop after the first that is `Unknown`.
    Array(Vec<Value>),
    /// A struct's fields.
    Struct(Vec<(String, Value)>),
    /// A sampler, as what it reads.
    Sampler(String),
    /// Never written, or past the part of a very large value that is recorded. It displays as `?`.
    Unknown,
}

impl Value {
    /// Its red, green, blue and alpha, if it is three or four floats from 0 to 1.
    pub fn as_colour(&self) -> Option<[f32; 4]> {
        let Self::Vector(parts) = self else {
            return None;
        };
        let mut colour = [1.0; 4];
        for (channel, part) in colour.iter_mut().zip(parts) {
            match *part {
                Self::Float(number @ 0.0..=1.0) => *channel = number,
                _ => return None,
            }
        }
        (parts.len() >= 3).then_some(colour)
    }
}

impl From<[f32; 4]> for Value {
    fn from(colour: [f32; 4]) -> Self {
        Self::Vector(colour.map(Self::Float).into())
    }
}

/// Makes values of one shader's types.
pub(super) struct Decoder<'a> {
    pub tree: &'a Shader,
    /// By sampler.
    pub pictures: &'a [Option<String>],
}

impl Decoder<'_> {
    /// Takes the value's scalars from the front of `words`, which may end early.
    pub fn decode(&self, ty: TypeId, words: &mut &[Option<u32>]) -> Value {
        match self.tree[ty] {
            Type::Void => Value::Unknown,
            Type::Sampler(_) => {
                let picture = next(words).and_then(|index| self.pictures.get(index as usize));
                picture.map_or(Value::Unknown, |picture| {
                    Value::Sampler(picture.as_deref().unwrap_or("nothing").into())
                })
            }
            Type::Numeric(shape) => group(shape.columns, || {
                group(shape.rows, || scalar(shape.scalar, next(words)))
            }),
            Type::Array { element, length } => {
                let mut elements = Vec::new();
                for _ in 0..length {
                    if words.is_empty() {
                        elements.push(Value::Unknown);
                        break;
                    }
                    elements.push(self.decode(element, words));
                }
                Value::Array(elements)
            }
            Type::Struct(_) if words.is_empty() => Value::Unknown,
            Type::Struct(id) => {
                let fields = self.tree[id].fields.iter();
                let fields = fields.map(|field| (field.name.clone(), self.decode(field.ty, words)));
                Value::Struct(fields.collect())
            }
        }
    }

    /// Such as `[2].tint`: the way into a value of type `whole` to the part after so many scalars.
    pub fn path(&self, mut whole: TypeId, part: TypeId, mut offset: usize) -> String {
        let mut path = String::new();
        while whole != part {
            let (element, size) = match self.tree[whole] {
                Type::Array { element, .. } => (element, self.tree.types.scalars(element)),
                Type::Numeric(shape) if shape.is_matrix() => {
                    let column = shadewright_glsl::tree::Shape::vector(shape.scalar, shape.rows);
                    (column.id(), shape.rows.into())
                }
                Type::Struct(id) => {
                    let mut fields = self.tree[id].fields.iter();
                    let Some(field) = fields.rfind(|field| field.offset <= offset) else {
                        break;
                    };
                    path += &format!(".{}", field.name);
                    (whole, offset) = (field.ty, offset - field.offset);
                    continue;
                }
                _ => (part, 1),
            };
            path += &format!("[{}]", offset / size);
            (whole, offset) = (element, offset % size);
        }
        path
    }
}

fn next(words: &mut &[Option<u32>]) -> Option<u32> {
    *words.split_off_first()?
}

fn group(count: u8, mut part: impl FnMut() -> Value) -> Value {
    match count {
        1 => part(),
        _ => Value::Vector((0..count).map(|_| part()).collect()),
    }
}

pub(super) fn scalar(scalar: Scalar, word: Option<u32>) -> Value {
    word.map_or(Value::Unknown, |word| match scalar {
        Scalar::Bool => Value::Bool(word != 0),
        Scalar::Int => Value::Int(word.cast_signed().into()),
        Scalar::Uint => Value::Int(word.into()),
        Scalar::Float => Value::Float(f32::from_bits(word)),
    })
}

/// Displays a float with the fewest digits that tell it from every other.
pub(crate) struct Number(pub f32);

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            f32::INFINITY => f.write_str("infinity"),
            f32::NEG_INFINITY => f.write_str("-infinity"),
            number if number == 0.0 || (1e-4..1e9).contains(&number.abs()) => number.fmt(f),
            number => write!(f, "{number:e}"),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |parts: &[Value]| Vec::from_iter(parts.iter().map(Self::to_string)).join(", ");
        match self {
            Self::Bool(holds) => holds.fmt(f),
            Self::Int(number) => number.fmt(f),
            Self::Float(number) => Number(*number).fmt(f),
            Self::Vector(parts) => write!(f, "({})", list(parts)),
            Self::Array(elements) => write!(f, "[{}]", list(elements)),
            Self::Struct(fields) => {
                let fields = fields.iter().map(|(name, own)| format!("{name}: {own}"));
                write!(f, "{{ {} }}", Vec::from_iter(fields).join(", "))
            }
            Self::Sampler(picture) => f.write_str(picture),
            Self::Unknown => f.write_str("?"),
        }
    }
}
