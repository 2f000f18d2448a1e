//! WGSL.

mod arithmetic;
mod interface;
mod sample;

use std::fmt::Display;
use std::ops::Deref;

use shadewright_frame::Topology;
use shadewright_ir::{Axis, Dimension, Input, Interpolation, Sample, Shader, TableId};
use shadewright_math::{Function, Kind, Machine, Primitive};

pub use self::arithmetic::built_in;
use crate::layout::{attribute_place, varying_place};
use crate::writer::{Context, Name, Syntax, Writer};
use crate::{Reflection, Stage, Variant};

/// One module, with the entry points `vertex` and `fragment`.
pub fn wgsl(shader: &Shader, reflection: &Reflection, variant: &Variant) -> String {
    let mut text = interface::declarations(shader, reflection, variant);
    for stage in Stage::BOTH {
        let context = Context {
            shader,
            reflection,
            variant,
            stage,
        };
        context.writer(Wgsl(context), &mut text).entry_point();
    }
    text
}

pub struct Wgsl<'a>(Context<'a>);

impl<'a> Deref for Wgsl<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Context<'a> {
        &self.0
    }
}

impl Syntax for Wgsl<'_> {
    const FOREVER: &'static str = "loop";

    fn constant(name: Name, _: Kind, expression: impl Display) -> String {
        format!("let {name} = {expression};")
    }

    fn variable(name: impl Display, _: Kind, expression: impl Display) -> String {
        format!("var {name} = {expression};")
    }

    fn array(name: &str, len: u32) -> String {
        format!("var {name}: array<u32, {len}>;")
    }

    /// Always bound by a `let`: WGSL refuses a constant expression that overflows or is no number.
    fn literal(writer: &mut Writer<'_, Self>, kind: Kind, bits: u32) -> String {
        match kind {
            Kind::Bool => (bits != 0).to_string(),
            Kind::Int => format!("{bits}u"),
            Kind::Float if bits == 0 || f32::from_bits(bits).is_normal() => {
                format!("{:e}f", f32::from_bits(bits))
            }
            Kind::Float => Self::from_word(kind, writer.constant(Kind::Int, bits)),
        }
    }

    fn from_word(kind: Kind, word: impl Display) -> String {
        match kind {
            Kind::Bool => format!("{word} != 0u"),
            Kind::Int => word.to_string(),
            Kind::Float => format!("bitcast<f32>({word})"),
        }
    }

    fn to_word(kind: Kind, value: Name) -> String {
        match kind {
            Kind::Bool => format!("u32({value})"),
            Kind::Int => value.to_string(),
            Kind::Float => format!("bitcast<u32>({value})"),
        }
    }

    fn at_most(index: Name, last: u32) -> String {
        format!("min({index}, {last}u)")
    }

    fn uniform(word: u32) -> String {
        format!("draw.words[{}][{}]", word / 4, word % 4)
    }

    fn uniform_at(word: Name) -> String {
        format!("draw.words[{word} >> 2u][{word} & 3u]")
    }

    fn table(writer: &mut Writer<'_, Self>, table: TableId, index: Name) -> String {
        writer.uniform_from(writer.syntax.table_start(table), index)
    }

    fn primitive(primitive: Primitive, operands: [Name; 3]) -> String {
        arithmetic::primitive(primitive, operands)
    }

    fn function(function: Function, operands: [Name; 3]) -> Option<String> {
        built_in(function, operands)
    }

    fn derivative(axis: Axis, of: Name) -> String {
        match axis {
            Axis::X => format!("dpdxFine({of})"),
            Axis::Y => format!("dpdyFine({of}) * draw.y_sign"),
        }
    }

    fn input(&self, input: Input, kind: Kind) -> String {
        let topology = self.variant.topology;
        match input {
            Input::Attribute { index, component } => {
                Self::from_word(kind, attribute_place(self.reflection, index, component))
            }
            Input::VertexId => "attributes0.x".into(),
            Input::InstanceId => "0u".into(),
            Input::Varying(index) => match varying_place(self.shader, index) {
                (place, Interpolation::Flat) => {
                    Self::from_word(kind, format_args!("corner.{place}"))
                }
                (place, _) => format!("corner.{place}"),
            },
            Input::FragCoord(0) => "corner.position.x + draw.origin.x".into(),
            Input::FragCoord(1) => "corner.position.y * draw.y_sign + draw.origin.y".into(),
            Input::FragCoord(axis) => format!("corner.position[{axis}]"),
            Input::FrontFacing if topology == Topology::Triangles => "is_front".into(),
            Input::FrontFacing => "true".into(),
            Input::PointCoord(axis) if topology == Topology::Points => {
                format!("corner.in_point[{axis}]")
            }
            Input::PointCoord(_) => "0f".into(),
        }
    }

    fn texture_size(&self, texture: u32, axis: u8, level: Name) -> String {
        match (self.dimension(texture), axis) {
            (Dimension::D2, 2) => "1u".into(),
            (Dimension::Cube, 2) => "6u".into(),
            (Dimension::Array, 2) => format!("textureNumLayers(texture{texture})"),
            _ => format!("max(textureDimensions(texture{texture})[{axis}] >> ({level} & 31u), 1u)"),
        }
    }

    fn sample(writer: &mut Writer<'_, Self>, sample: &Sample) {
        writer.sample(sample);
    }
}
