//! Drawing the screen with more pixels, unknown to its shaders.
//!
//! `gl_FragCoord` and `gl_PointSize` stay in the picture's pixels, so every uniform keeps its meaning.

use std::sync::Arc;

use shadewright_ir::{Block, Exit, Input, Instruction, Node, Op, Output, Program, Shader, Value};
use shadewright_math::Primitive;

use crate::Scene;
use crate::model::Pass;

pub(crate) fn apply(scene: &mut Scene, factor: u32) {
    scene.oversample = factor;
    if factor > 1 {
        scale(scene, [factor as f32; 2]);
    }
}

/// For a screen that has so many pixels, across and down, for one of the picture's.
pub(crate) fn scale(scene: &mut Scene, factors: [f32; 2]) {
    scale_passes(scene, factors, |pass| pass.targets.contains(&Scene::SCREEN));
}

impl Scene {
    /// For frames whose every surface is then made `gap` times smaller each way.
    #[must_use]
    pub fn coarse(&self, gap: u32) -> Self {
        let mut scene = self.clone();
        scale_passes(&mut scene, [(gap as f32).recip(); 2], |_| true);
        scene
    }
}

fn scale_passes(scene: &mut Scene, factors: [f32; 2], is_scaled: fn(&Pass) -> bool) {
    let mut made: Vec<(Arc<Shader>, Arc<Shader>)> = Vec::new();
    let passes = scene.passes.iter_mut().filter(|pass| is_scaled(pass));
    for draw in passes.flat_map(|pass| &mut pass.draws) {
        let shader = &mut draw.material.shader;
        if let Some((_, scaled)) = made.iter().find(|(plain, _)| Arc::ptr_eq(plain, shader)) {
            *shader = scaled.clone();
            continue;
        }
        let mut scaled = Shader::clone(shader);
        scale_frag_coord(&mut scaled.fragment, factors.map(f32::recip));
        scale_point_size(&mut scaled.vertex, factors[0]);
        let plain = std::mem::replace(shader, Arc::new(scaled));
        made.push((plain, shader.clone()));
    }
}

/// Adds an instruction like that of `like`, with another operation.
fn add(program: &mut Program, like: Value, op: Op) -> Value {
    let instruction = Instruction {
        op,
        ..*program.instruction(like)
    };
    program.instructions.push(instruction);
    Value(program.instructions.len() as u32 - 1)
}

fn product(a: Value, b: Value) -> Op {
    Op::Primitive(Primitive::Mul, [a, b, a])
}

fn scale_frag_coord(program: &mut Program, scales: [f32; 2]) {
    let mut first = Vec::new();
    for value in (0..program.instructions.len() as u32).map(Value) {
        let op = program.instruction(value).op;
        if let Op::Input(Input::FragCoord(axis @ (0 | 1))) = op {
            let scale = scales[axis as usize];
            let real = add(program, value, op);
            let factor = add(program, value, Op::Constant(scale.to_bits()));
            program.instructions[value.0 as usize].op = product(real, factor);
            first.extend([real, factor].map(Node::Define));
        }
    }
    program.body.nodes.splice(0..0, first);
}

fn scale_point_size(program: &mut Program, scale: f32) {
    let Some(output) = program
        .outputs
        .iter()
        .position(|&output| output == Output::PointSize)
    else {
        return;
    };
    let Block {
        mut nodes,
        mut exit,
    } = std::mem::take(&mut program.body);
    if let Exit::Yield(values) = &mut exit {
        let size = values[output];
        let factor = add(program, size, Op::Constant(scale.to_bits()));
        values[output] = add(program, size, product(size, factor));
        nodes.extend([factor, values[output]].map(Node::Define));
    }
    program.body = Block { nodes, exit };
}
