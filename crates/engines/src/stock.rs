//! The vertex stage of a shader that has none of its own.

use std::fmt::Write;

use shadewright_glsl::tree::{self, Interpolation, Scalar, Storage, Type};
use shadewright_ir::{Component, Shape};

use crate::{Engine, Options, Role};

/// The attributes, under names that no varying of the user's is likely to have.
const ATTRIBUTES: [(Role, &str); 5] = [
    (Role::Position, "stock_position"),
    (Role::Uv, "stock_uv"),
    (Role::Colour, "stock_colour"),
    (Role::Normal, "stock_normal"),
    (Role::Tangent, "stock_tangent"),
];

/// What an engine draws with where the user has no stage.
pub(crate) struct DefaultShader {
    /// Declares what the expressions below use.
    pub uniforms: &'static str,
    /// The matrix from object to clip space.
    pub transform: &'static str,
    /// Each varying that it writes, with a `vec4` expression for it.
    pub varyings: &'static [(&'static str, &'static str)],
    /// A fragment stage, as a user would write it, that draws the picture times the colour.
    pub fragment: &'static str,
}

pub(crate) fn role(attribute: &str) -> Option<Role> {
    ATTRIBUTES
        .iter()
        .find(|(_, name)| *name == attribute)
        .map(|&(role, _)| role)
}

fn expression(role: Role) -> &'static str {
    match role {
        Role::Normal => "vec4(stock_normal.xyz, 0.0)",
        _ => ATTRIBUTES
            .iter()
            .find(|(other, _)| *other == role)
            .map_or("vec4(1.0)", |&(_, name)| name),
    }
}

/// The text of a vertex stage that feeds `fragment`, and the varyings that it had to guess.
pub(crate) fn vertex(
    engine: Engine,
    fragment: &tree::Shader,
    options: &Options,
) -> (String, Vec<(String, Role)>) {
    let stock = &engine.dialect.default_shader;
    let mut head = format!("{}\n", stock.uniforms);
    let mut body = format!("gl_Position = {} * stock_position;\n", stock.transform);
    let mut guessed = Vec::new();
    for (_, name) in ATTRIBUTES {
        _ = writeln!(head, "attribute vec4 {name};");
    }
    for (_, varying) in fragment.interface(Storage::Input) {
        let name = &varying.name;
        let (element, length) = match fragment[varying.ty] {
            Type::Array { element, length } => (element, Some(length)),
            _ => (varying.ty, None),
        };
        let is_fed = varying.used && varying.builtin.is_none() && varying.block.is_none();
        let shape = fragment.types.shape(element);
        let Some(shape) = shape.filter(|shape| is_fed && shape.scalar == Scalar::Float) else {
            continue;
        };
        let known = stock.varyings.iter().find(|(known, _)| known == name);
        let value = match (known, options.guess_varying) {
            (Some(&(_, value)), _) => value,
            (None, Some(_)) if shape.is_matrix() => "1.0",
            (None, Some(guess)) => {
                let (component, rows, columns) = (Component::Float, shape.rows, 1);
                let role = guess(
                    name,
                    Shape {
                        component,
                        rows,
                        columns,
                    },
                );
                guessed.push((name.clone(), role));
                expression(role)
            }
            (None, None) => continue,
        };
        if !name.starts_with("gl_") {
            let qualifier = match varying.interpolation {
                Interpolation::Smooth => "",
                Interpolation::Flat => "flat ",
                Interpolation::NoPerspective => "noperspective ",
            };
            let brackets = length.map_or(String::new(), |length| format!("[{length}]"));
            _ = writeln!(head, "{qualifier}varying {shape} {name}{brackets};");
        }
        _ = match length {
            Some(length) => writeln!(
                body,
                "for (int stock_at = 0; stock_at < {length}; stock_at++) {name}[stock_at] = {shape}({value});"
            ),
            None => writeln!(body, "{name} = {shape}({value});"),
        };
    }
    (format!("{head}void main() {{\n{body}}}\n"), guessed)
}
