//! A shader as another driver might work it out.

use shadewright_math::{Function, Kind, Primitive};

use super::edit::Editor;
use crate::{Block, Level, Node, Op, Output, Program, Sample, Shader, Value};

/// Two of a float's last bits: what GLSL ES allows a quotient or a root.
const LAST_BITS: f32 = 2.4e-7;
/// A sine may be out by 2^-11. This is a half of that.
const SINE: f32 = 2.4e-4;

/// A shader with errors that GLSL allows, all of that `sign`: products are rounded before they are added,
/// and quotients, roots and built-in functions are a little out. `bytes` has a bit for each of the first 32
/// textures that holds bytes; filtering those gives bytes again, from a mipmap level a little to one side.
pub fn with_allowed_errors(shader: &Shader, sign: f32, bytes: u32) -> Shader {
    with_each_node(shader, &|e, node| match node {
        Node::Define(value) => define(e, value, sign),
        Node::Sample(sample) if bytes.checked_shr(sample.texture).unwrap_or(0) & 1 == 1 => {
            read_bytes(e, sample, sign);
        }
        node => e.nodes.push(node),
    })
}

/// A shader that reads the middle of a texture wherever a coordinate is not finite.
pub fn with_finite_look_ups(shader: &Shader) -> Shader {
    with_each_node(shader, &|e, mut node| {
        if let Node::Sample(sample) = &mut node {
            for lane in &mut sample.coordinates {
                if e.kind(*lane) == Kind::Float {
                    let (size, middle) = (e.unary(Primitive::Abs, *lane), e.float(0.5));
                    let is_finite = e.with_float(Primitive::LessEqual, size, f32::MAX);
                    *lane = e.select(is_finite, *lane, middle);
                }
            }
        }
        e.nodes.push(node);
    })
}

/// A shader whose `min`, `max` and `clamp` pass a NaN on, as some drivers' do.
pub fn with_lasting_nans(shader: &Shader) -> Shader {
    use Function::{Clamp, Max, Min};
    with_each_node(shader, &|e, node| {
        let Node::Define(value) = node else {
            return e.nodes.push(node);
        };
        let op @ Op::Function(Min | Max | Clamp, [a, b, _]) = e.program.instruction(value).op
        else {
            return e.nodes.push(node);
        };
        let (mut result, zero) = (e.value(op, Kind::Float), e.float(0.0));
        e.nodes.push(Node::Define(result));
        for operand in [a, b] {
            let is_nan = e.binary(Primitive::NotEqual, operand, operand);
            result = e.select(is_nan, operand, result);
        }
        redefine(e, value, Primitive::Sub, [result, zero]);
    })
}

/// A shader whose corners lie on sixteenths of a target's pixels, the coarsest grid that OpenGL allows.
pub fn with_coarse_corners(shader: &Shader, sides: [f32; 2]) -> Shader {
    let outputs = &shader.vertex.outputs;
    let at = |lane| outputs.iter().position(|it| *it == Output::Position(lane));
    let first = shader.vertex.instructions.first();
    let (Some(first), [Some(x), Some(y), Some(w)]) = (first, [0, 1, 3].map(at)) else {
        return shader.clone();
    };
    let (mut e, body) = Editor::open(shader.vertex.clone(), first.span);
    e.nodes = body.nodes;
    let mut values = body.exit.values().to_vec();
    for (lane, side) in [x, y].into_iter().zip(sides) {
        let step = e.with_float(Primitive::Div, values[w], 8.0 * side);
        let steps = e.binary(Primitive::Div, values[lane], step);
        let steps = e.with_float(Primitive::Add, steps, 0.5);
        let steps = e.unary(Primitive::Floor, steps);
        values[lane] = e.binary(Primitive::Mul, steps, step);
    }
    Shader {
        vertex: e.finish(values),
        ..shader.clone()
    }
}

/// Has `write` write each node of both stages anew.
fn with_each_node(shader: &Shader, write: &dyn Fn(&mut Editor, Node)) -> Shader {
    fn visit(e: &mut Editor, block: &mut Block, write: &dyn Fn(&mut Editor, Node)) {
        let outer = std::mem::take(&mut e.nodes);
        for mut node in std::mem::take(&mut block.nodes) {
            node.blocks_mut().for_each(|it| visit(e, it, write));
            write(e, node);
        }
        block.nodes = std::mem::replace(&mut e.nodes, outer);
    }
    let stage = |program: &Program| {
        let Some(span) = program.instructions.first().map(|it| it.span) else {
            return program.clone();
        };
        let (mut e, mut body) = Editor::open(program.clone(), span);
        visit(&mut e, &mut body, write);
        e.nodes = body.nodes;
        e.finish(body.exit.values().to_vec())
    };
    Shader {
        vertex: stage(&shader.vertex),
        fragment: stage(&shader.fragment),
        ..shader.clone()
    }
}

fn read_bytes(e: &mut Editor, mut sample: Box<Sample>, sign: f32) {
    if let Level::Implicit(bias @ None) = &mut sample.level {
        *bias = Some(e.float(sign / 8.0));
    }
    let results = sample.results;
    let exact = results.map(|_| e.value(Op::Bound, Kind::Float));
    sample.results = exact;
    e.nodes.push(Node::Sample(sample));
    for (result, exact) in results.into_iter().zip(exact) {
        let steps = e.with_float(Primitive::Mul, exact, 255.0);
        let steps = e.with_float(Primitive::Add, steps, 0.5 + 0.4 * sign);
        // Some drivers multiply, and a test for an exact colour then fails.
        let (scale, by) = match sign > 0.0 {
            true => (Primitive::Mul, 1.0 / 255.0),
            false => (Primitive::Div, 255.0),
        };
        let operands = [e.unary(Primitive::Floor, steps), e.float(by)];
        redefine(e, result, scale, operands);
    }
}

fn define(e: &mut Editor, value: Value, sign: f32) {
    use Function::*;
    use Primitive::{Add, Div, Mul, MulAdd, MulSub, NegMulAdd, Sqrt, Sub};
    let op = e.program.instruction(value).op;
    let share = match op {
        Op::Primitive(fused @ (MulAdd | MulSub | NegMulAdd), [a, b, c]) => {
            let product = e.binary(Mul, a, b);
            return match fused {
                MulAdd => redefine(e, value, Add, [product, c]),
                MulSub => redefine(e, value, Sub, [product, c]),
                _ => redefine(e, value, Sub, [c, product]),
            };
        }
        // A driver multiplies by the reciprocal, which is exact for a power of two.
        Op::Primitive(Div, [a, b, _]) => {
            let one = e.float(1.0);
            let reciprocal = e.binary(Div, one, b);
            return redefine(e, value, Mul, [a, reciprocal]);
        }
        // Never beyond 1.
        Op::Function(Sin | Cos | Tan | Asin | Acos | Atan | Atan2, _) if sign < 0.0 => SINE,
        Op::Primitive(Sqrt, _)
        | Op::Function(Sin | Cos | Tan | Exp | Exp2 | Log | Log2 | Pow | InverseSqrt, _) => {
            LAST_BITS
        }
        _ => return e.nodes.push(Node::Define(value)),
    };
    let exact = e.value(op, Kind::Float);
    e.nodes.push(Node::Define(exact));
    let factor = e.float(1.0 + sign * share);
    redefine(e, value, Mul, [exact, factor]);
}

fn redefine(e: &mut Editor, value: Value, primitive: Primitive, [a, b]: [Value; 2]) {
    e.program.instructions[value.0 as usize].op = Op::Primitive(primitive, [a, b, a]);
    e.nodes.push(Node::Define(value));
}
