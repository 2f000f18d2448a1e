//! Meshes whose UVs reach a shader as their file has them, as Three.js's `GLTFLoader` gives a glTF's.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use shadewright_engines::Role;
use shadewright_frame::Direction;
use shadewright_ir::{
    ArrayId, Dimension, Exit, Input, Label, Memory, Node, Op, Output, Program, Value,
};

use crate::model::{Draw, Feed, Geometry, Material};

/// Where the engine's v runs up, turns over such a mesh's v and the pictures that are read by it,
/// as `flipY = false` does. A ramp or a matcap, read by something else, stays as it is.
pub(crate) fn keep_files_uvs(draw: &mut Draw) {
    let engine_v = draw.material.compiled.engine.conventions().image_sampling.v;
    let Geometry::Solid(placed) = &mut draw.geometry else {
        return;
    };
    if !placed.solid.keeps_v_down || engine_v == Direction::Down {
        return;
    }
    for vertex in &mut Arc::make_mut(&mut placed.solid).vertices {
        vertex.uv.y = 1.0 - vertex.uv.y;
    }
    for sampler in samplers_read_by_v(&draw.material) {
        if draw.material.shader.samplers[sampler].dimension != Dimension::Cube
            && let Some(picture) = &mut draw.material.textures[sampler]
        {
            picture.sampling.v = match picture.sampling.v {
                Direction::Up => Direction::Down,
                Direction::Down => Direction::Up,
            };
        }
    }
}

fn samplers_read_by_v(material: &Material) -> HashSet<usize> {
    let (vertex, fragment) = (&material.shader.vertex, &material.shader.fragment);
    let in_vertex = made_from(vertex, |input| {
        matches!(input, Input::Attribute { index, component: 1 }
            if material.attributes[index as usize] == Feed::Role(Role::Uv))
    });
    let outputs = vertex.outputs.iter().zip(vertex.body.exit.values());
    let passed_on: HashSet<_> = outputs
        .filter_map(|(output, value)| in_vertex.contains(value).then_some(*output))
        .collect();
    let in_fragment = made_from(
        fragment,
        |input| matches!(input, Input::Varying(index) if passed_on.contains(&Output::Varying(index))),
    );
    let mut samplers = HashSet::new();
    for (program, values) in [(vertex, in_vertex), (fragment, in_fragment)] {
        program.body.for_each_node(&mut |node| {
            if let Node::Sample(sample) = node
                && (sample.coordinates.get(1)).is_some_and(|row| values.contains(row))
            {
                samplers.insert(sample.texture as usize);
            }
        });
    }
    samplers
}

/// The values that are computed from some inputs, other than through a texel or a derivative.
fn made_from(program: &Program, is_source: impl Fn(Input) -> bool) -> HashSet<Value> {
    let (mut waiting, mut users) = (Vec::new(), HashMap::<Value, Vec<Value>>::new());
    let mut flow = |from: &[Value], to: &[Value]| {
        for (from, to) in from.iter().zip(to) {
            users.entry(*from).or_default().push(*to);
        }
    };
    // One value past the real ones stands for all the words of each array.
    let words = |array: ArrayId| Value(program.instructions.len() as u32 + array.0);
    let mut blocks = vec![(&program.body, None)];
    let mut results_of = HashMap::<Label, &[Value]>::new();
    while let Some((block, owner)) = blocks.pop() {
        let mut yields_to = owner.map_or(&[][..], Node::results);
        match owner {
            Some(Node::Scope(scope)) => _ = results_of.insert(scope.label, &scope.results),
            Some(Node::Loop(repeat)) => {
                results_of.insert(repeat.label, &repeat.results);
                flow(&repeat.initial, &repeat.carried);
                yields_to = &repeat.carried;
            }
            _ => {}
        }
        match &block.exit {
            Exit::Leave(label, values) => flow(values, results_of[label]),
            exit => flow(exit.values(), yields_to),
        }
        for node in &block.nodes {
            match node {
                Node::Define(value) => match program.instruction(*value).op {
                    Op::Input(input) if is_source(input) => waiting.push(*value),
                    Op::Derivative(..) => {}
                    Op::Load(Memory::Array(array), _) => flow(&[words(array)], &[*value]),
                    op => (op.operands().iter()).for_each(|from| flow(&[*from], &[*value])),
                },
                Node::Store { array, value, .. } => flow(&[*value], &[words(*array)]),
                _ => blocks.extend(node.blocks().map(|inner| (inner, Some(node)))),
            }
        }
    }
    let mut reached = HashSet::new();
    while let Some(value) = waiting.pop() {
        if reached.insert(value) {
            waiting.extend(users.get(&value).into_iter().flatten());
        }
    }
    reached
}
