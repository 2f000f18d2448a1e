//! GLSL ES 3.00, which stores the same rows as the WGSL does.

mod arithmetic;
mod interface;
mod sample;

use std::fmt::Display;
use std::ops::Deref;

use shadewright_frame::Topology;
use shadewright_ir::{Axis, Dimension, Input, Interpolation, Sample, Shader, TableId};
use shadewright_math::{Function, Kind, Primitive};

use crate::layout::{attribute_place, varying_place};
use crate::writer::{Context, Name, Syntax, Writer};
use crate::{Reflection, Stage, Variant};

/// The vertex stage and the fragment stage. Overruns are always painted.
pub fn glsl(shader: &Shader, reflection: &Reflection, variant: &Variant) -> [String; 2] {
    Stage::BOTH.map(|stage| {
        let context = Context {
            shader,
            reflection,
            variant,
            stage,
        };
        let mut text = interface::declarations(context);
        context.writer(Glsl(context), &mut text).entry_point();
        text
    })
}

pub struct Glsl<'a>(Context<'a>);

impl<'a> Deref for Glsl<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Context<'a> {
        &self.0
    }
}

impl Syntax for Glsl<'_> {
    const FOREVER: &'static str = "for (;;)";

    fn constant(name: Name, kind: Kind, expression: impl Display) -> String {
        Self::variable(name, kind, expression)
    }

    fn variable(name: impl Display, kind: Kind, expression: impl Display) -> String {
        let type_name = match kind {
            Kind::Bool => "bool",
            Kind::Int => "uint",
            Kind::Float => "float",
        };
        format!("{type_name} {name} = {expression};")
    }

    /// WebGL zeroes it.
    fn array(name: &str, len: u32) -> String {
        format!("uint {name}[{len}];")
    }

    fn literal(_: &mut Writer<'_, Self>, kind: Kind, bits: u32) -> String {
        match kind {
            Kind::Bool => (bits != 0).to_string(),
            Kind::Int => format!("{bits}u"),
            Kind::Float if bits == 0 || f32::from_bits(bits).is_normal() => {
                format!("{:e}", f32::from_bits(bits))
            }
            Kind::Float => Self::from_word(kind, format_args!("{bits:#x}u")),
        }
    }

    fn from_word(kind: Kind, word: impl Display) -> String {
        match kind {
            Kind::Bool => format!("{word} != 0u"),
            Kind::Int => word.to_string(),
            Kind::Float => format!("uintBitsToFloat({word})"),
        }
    }

    fn to_word(kind: Kind, value: Name) -> String {
        match kind {
            Kind::Bool => format!("uint({value})"),
            Kind::Int => value.to_string(),
            Kind::Float => format!("floatBitsToUint({value})"),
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
        arithmetic::built_in(function, operands)
    }

    fn derivative(axis: Axis, of: Name) -> String {
        match axis {
            Axis::X => format!("dFdx({of})"),
            Axis::Y => format!("dFdy({of}) * draw.y_sign"),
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
                (place, Interpolation::Flat) => Self::from_word(kind, place),
                (place, Interpolation::NoPerspective) => format!("{place} * gl_FragCoord.w"),
                (place, Interpolation::Smooth) => place,
            },
            Input::FragCoord(0) => "gl_FragCoord.x + draw.origin.x".into(),
            Input::FragCoord(1) => "gl_FragCoord.y * draw.y_sign + draw.origin.y".into(),
            Input::FragCoord(axis) => format!("gl_FragCoord[{axis}]"),
            Input::FrontFacing if topology == Topology::Triangles => "gl_FrontFacing".into(),
            Input::FrontFacing => "true".into(),
            Input::PointCoord(axis) if topology == Topology::Points => format!("in_point[{axis}]"),
            Input::PointCoord(_) => "0.0".into(),
        }
    }

    fn texture_size(&self, texture: u32, axis: u8, level: Name) -> String {
        let whole = format!("uint(textureSize(texture{texture}, 0)[{axis}])");
        match (self.dimension(texture), axis) {
            (Dimension::D2, 2) => "1u".into(),
            (Dimension::Cube, 2) => "6u".into(),
            (Dimension::Array, 2) => whole,
            _ => format!("max({whole} >> ({level} & 31u), 1u)"),
        }
    }

    fn sample(writer: &mut Writer<'_, Self>, sample: &Sample) {
        writer.sample(sample);
    }
}
