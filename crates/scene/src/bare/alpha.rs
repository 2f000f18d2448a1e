//! Whether a bare shader means its alpha, which decides if its picture is transparent.
//!
//! A filter for the whole screen is often run with blending off, and lets its alpha come out
//! anyhow: it leaves it unwritten or at 0, or inverts it along with the colour.

use std::collections::{HashMap, HashSet};

use shadewright_engines::{Role, Target};
use shadewright_frame::{Equation, Factor, SurfaceId, TextureSource};
use shadewright_glsl::tree::{self, BinaryOp, ExprId, ExprKind};
use shadewright_ir::{Exit, Input, Node, Op, Output, Program, Value};
use shadewright_math::Primitive;

use super::Guesser;
use super::pictures::has_transparency;
use crate::model::{Feed, Material};
use crate::{Alpha, Scene};

const ONE: Op = Op::Constant(1f32.to_bits());

const PREMULTIPLIED: Equation = Equation::add(Factor::One, Factor::OneMinusSourceAlpha);

impl Scene {
    /// Whether a surface's alpha must be divided out of its colours, because a bare shader says
    /// that it multiplies it in.
    pub fn is_premultiplied(&self, surface: SurfaceId) -> bool {
        let mut bare =
            (self.passes.iter().flat_map(|pass| &pass.draws)).filter(|it| it.span.is_none());
        let asked = bare
            .next()
            .and_then(|draw| draw.material.compiled.blend(Target::Screen));
        surface == Self::SCREEN
            && self.alpha != Alpha::Opaque
            && asked.is_some_and(|blend| blend.colour == PREMULTIPLIED)
    }
}

impl Guesser<'_> {
    /// `has_clear_picture` says whether the picture that the shader is applied to has transparency.
    pub(super) fn keeps_alpha(&self, has_clear_picture: bool) -> bool {
        let Material {
            compiled, shader, ..
        } = &self.material;
        let conventions = compiled.engine.conventions();
        let blend = (compiled.blend(Target::Screen)).unwrap_or(conventions.blend_modes[0].1);
        // Where there are several outputs, alpha is a fourth number to store.
        let is_further = |output: &Output| matches!(output, Output::Colour { target: 1.., .. });
        let is_blended = (blend.colour.source == Factor::SourceAlpha
            || blend.colour == PREMULTIPLIED)
            && !shader.fragment.outputs.iter().any(is_further);
        let [vertex, fragment] = [&shader.vertex, &shader.fragment].map(Flow::of);
        let target = self.options.output.unwrap_or(0) as u8;
        let factors = fragment.factors(Output::Colour { target, channel: 3 });
        let shows_nothing = matches!(factors[..], [only] if fragment.op(only) == Op::Constant(0));
        let mut alpha = factors.into_iter();
        if conventions.ignores_alpha {
            // Its alpha may be anything, unless it passes the picture's on.
            return has_clear_picture && alpha.any(|it| fragment.alphas.contains_key(&it));
        }
        let may_fade = |flow: &Flow, factor| flow.may_be_below_one(factor, &self.material);
        let fades = |factor| match fragment.op(factor) {
            // Folding leaves no other trace of an inverted 1.
            Op::Constant(0) => !inverts_a_colour(&compiled.fragment),
            Op::Input(Input::Varying(index)) => (vertex.factors(Output::Varying(index)).iter())
                .any(|&factor| may_fade(&vertex, factor)),
            _ => may_fade(&fragment, factor),
        };
        let discards = self.reads.fragment.discards;
        has_clear_picture || is_blended && !shows_nothing && (discards || alpha.any(fades))
    }
}

/// Whether it has a `1.0 - colour` that takes in alpha.
fn inverts_a_colour(stage: &tree::Shader) -> bool {
    let is_written = |id: ExprId| {
        matches!(
            stage[id].kind,
            ExprKind::Literal(_) | ExprKind::Convert(_) | ExprKind::Construct(_)
        )
    };
    let is_colour = |id: ExprId| {
        stage
            .types
            .shape(stage[id].ty)
            .is_some_and(|it| it.rows == 4)
    };
    stage.expressions.iter().any(|(_, it)| match &it.kind {
        ExprKind::Binary(first, steps) => {
            is_written(*first) && steps[0].op == BinaryOp::Sub && is_colour(steps[0].operand)
        }
        _ => false,
    })
}

/// Where a stage's values come from.
struct Flow<'a> {
    program: &'a Program,
    /// What the result of a branch, or of a function that returns early, may be.
    choices: HashMap<Value, Vec<Value>>,
    /// The texture that a value is the alpha of.
    alphas: HashMap<Value, u32>,
    /// The components of each `1.0 - colour`.
    negatives: HashSet<Value>,
}

impl<'a> Flow<'a> {
    fn of(program: &'a Program) -> Self {
        let (mut choices, mut alphas) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        let (mut scopes, mut from_one) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        program.body.for_each_node(&mut |node| {
            match node {
                Node::Sample(sample) => _ = alphas.insert(sample.results[3], sample.texture),
                Node::Scope(scope) => _ = scopes.insert(scope.label, node.results()),
                Node::Loop(repeat) => _ = scopes.remove(&repeat.label),
                &Node::Define(value) => {
                    let instruction = program.instruction(value);
                    if let Op::Primitive(Primitive::Sub, [whole, ..])
                    | Op::Primitive(Primitive::NegMulAdd, [.., whole]) = instruction.op
                        && program.instruction(whole).op == ONE
                    {
                        from_one.entry(instruction.span).or_default().push(value);
                    }
                }
                _ => {}
            }
            for block in node.blocks() {
                let results = match &block.exit {
                    Exit::Leave(label, _) => scopes.get(label).copied().unwrap_or_default(),
                    _ if matches!(node, Node::Loop(_)) => &[],
                    _ => node.results(),
                };
                for (&result, &choice) in results.iter().zip(block.exit.values()) {
                    choices.entry(result).or_default().push(choice);
                }
            }
        });
        let vectors = from_one.into_values().filter(|parts| parts.len() > 1);
        Self {
            program,
            choices,
            alphas,
            negatives: vectors.flatten().collect(),
        }
    }

    fn op(&self, value: Value) -> Op {
        self.program.instruction(value).op
    }

    /// The values that an output is a product of, or a choice among.
    fn factors(&self, output: Output) -> Vec<Value> {
        let written = (self.program.outputs.iter()).zip(self.program.body.exit.values());
        let mut pending = Vec::from_iter(written.filter(|it| *it.0 == output).map(|it| *it.1));
        let (mut seen, mut factors) = (HashSet::new(), Vec::new());
        while let Some(value) = pending.pop() {
            match (self.op(value), self.choices.get(&value)) {
                _ if !seen.insert(value) => {}
                (_, Some(choices)) => pending.extend(choices),
                (Op::Primitive(Primitive::Mul, [a, b, _]), _)
                | (Op::Primitive(Primitive::Select, [_, a, b]), _) => pending.extend([a, b]),
                (op, _) if self.negatives.contains(&value) => pending.extend(op.operands()),
                _ => factors.push(value),
            }
        }
        factors
    }

    fn may_be_below_one(&self, factor: Value, material: &Material) -> bool {
        if let Some(&texture) = self.alphas.get(&factor) {
            let source = material.textures[texture as usize].as_ref();
            return matches!(source.map(|it| &it.source), Some(TextureSource::Image(image)) if has_transparency(image));
        }
        let instruction = self.program.instruction(factor);
        match instruction.op {
            ONE | Op::Unwritten => false,
            // The engine's tint, which is white.
            Op::Uniform(_) => !material.compiled.sources.is_hidden(instruction.span),
            Op::Input(Input::Attribute { index, .. }) => !matches!(
                material.attributes[index as usize],
                Feed::Role(Role::Colour | Role::One)
            ),
            _ => true,
        }
    }
}
