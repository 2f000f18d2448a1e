//! Numbers that may depend on time, the pointer, controls and which copy is being drawn.

mod control;
mod division;
mod expression;
mod list_file;
mod literal;
mod part;
mod playback;
mod scope;
mod value;

pub use control::{Control, ControlKind};
pub(crate) use expression::{Compiler, Expression, RESERVED};
pub(crate) use literal::{Literal, hex_colour};
pub use part::Part;
pub(crate) use playback::{Expressions, component_name, json_number};
pub(crate) use scope::{BuiltIn, Evaluation, VariableId, check_count};
pub use scope::{Level, Scope};
pub(crate) use value::Expected;
pub use value::Value;

use shadewright_ir::Component;

/// The word that stands for a number in a uniform.
pub(crate) fn encode(number: f64, component: Component) -> u32 {
    match component {
        Component::Bool => u32::from(number != 0.0),
        Component::Int => number as i32 as u32,
        Component::Uint => number as u32,
        Component::Float => (number as f32).to_bits(),
    }
}

/// The number that a word stands for.
pub(crate) fn decode(word: u32, component: Component) -> f64 {
    match component {
        Component::Bool => f64::from(word != 0),
        Component::Int => f64::from(word as i32),
        Component::Uint => f64::from(word),
        Component::Float => f64::from(f32::from_bits(word)),
    }
}

/// The same type, as a typed tree has it.
pub(crate) fn tree_shape(shape: shadewright_ir::Shape) -> shadewright_glsl::tree::Shape {
    use shadewright_glsl::tree::{Scalar, Shape};
    let scalar = match shape.component {
        Component::Bool => Scalar::Bool,
        Component::Int => Scalar::Int,
        Component::Uint => Scalar::Uint,
        Component::Float => Scalar::Float,
    };
    Shape {
        scalar,
        columns: shape.columns,
        rows: shape.rows,
    }
}

/// A type as GLSL spells it.
pub(crate) fn type_name(shape: shadewright_ir::Shape, array_len: Option<u32>) -> String {
    let name = tree_shape(shape);
    array_len.map_or(name.to_string(), |len| format!("{name}[{len}]"))
}
