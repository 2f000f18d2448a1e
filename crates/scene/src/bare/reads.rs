//! Which of its inputs a shader's picture depends on, and how.

use std::collections::HashSet;

use shadewright_engines::Compiled;
use shadewright_glsl::tree::{self, BinaryOp, Builtin, ExprId, ExprKind, Storage};
use shadewright_ir::{Input, Memory, Node, Op, Program, Uniform, Value};

/// What is left in a shader after optimising.
pub(crate) struct Reads {
    pub vertex: StageReads,
    pub fragment: StageReads,
    /// The names of the uniform variables that something is divided by.
    divisors: HashSet<String>,
    /// The names of those that are mixed with another uniform, as a gradient's first colour is.
    gradient_starts: HashSet<String>,
}

#[derive(Default)]
pub(crate) struct StageReads {
    /// The first word of each uniform or array that is read.
    words: HashSet<u32>,
    textures: HashSet<u32>,
    /// The textures of which more than alpha matters.
    coloured: HashSet<u32>,
    /// Those of which alpha matters.
    translucent: HashSet<u32>,
    attributes: HashSet<u32>,
    pub discards: bool,
}

impl StageReads {
    fn of(program: &Program) -> Self {
        let (mut reads, used) = (Self::default(), used_values(program));
        program.body.for_each_node(&mut |node| match node {
            Node::Sample(sample) => {
                reads.textures.insert(sample.texture);
                if sample.results[..3].iter().any(|value| used.contains(value)) {
                    reads.coloured.insert(sample.texture);
                }
                if used.contains(&sample.results[3]) {
                    reads.translucent.insert(sample.texture);
                }
            }
            Node::Discard(_) => reads.discards = true,
            Node::Define(value) => match program.instruction(*value).op {
                Op::Uniform(start) | Op::Load(Memory::Uniforms { start, .. }, _) => {
                    _ = reads.words.insert(start)
                }
                Op::TextureSize { texture, .. } => _ = reads.textures.insert(texture),
                Op::Input(Input::Attribute { index, .. }) => _ = reads.attributes.insert(index),
                _ => {}
            },
            _ => {}
        });
        reads
    }

    pub fn uniform(&self, uniform: &Uniform) -> bool {
        (uniform.offset..)
            .take(uniform.words().len())
            .any(|word| self.words.contains(&word))
    }
}

fn used_values(program: &Program) -> HashSet<Value> {
    let mut used = HashSet::from_iter(program.body.exit.values().iter().copied());
    program.body.for_each_node(&mut |node| {
        used.extend(node.blocks().flat_map(|block| block.exit.values()));
        match node {
            Node::Define(value) => used.extend(program.instruction(*value).op.operands()),
            Node::Store { index, value, .. } => used.extend([index, value]),
            Node::Sample(sample) => used.extend(sample.operands()),
            Node::Loop(repeat) => used.extend(&repeat.initial),
            _ => {}
        }
    });
    used
}

impl Reads {
    pub fn of(compiled: &Compiled) -> Self {
        let stages = [&compiled.vertex, &compiled.fragment];
        Self {
            vertex: StageReads::of(&compiled.shader.vertex),
            fragment: StageReads::of(&compiled.shader.fragment),
            divisors: stages.into_iter().flat_map(divisors).collect(),
            gradient_starts: stages.into_iter().flat_map(gradient_starts).collect(),
        }
    }

    pub fn uniform(&self, uniform: &Uniform) -> bool {
        self.vertex.uniform(uniform) || self.fragment.uniform(uniform)
    }

    pub fn sampler(&self, index: usize) -> bool {
        [&self.vertex, &self.fragment]
            .iter()
            .any(|stage| stage.textures.contains(&(index as u32)))
    }

    /// Whether only the alpha of a picture matters, so that an opaque one would show nothing.
    pub fn only_alpha_of(&self, index: usize) -> bool {
        let index = index as u32;
        self.fragment.textures.contains(&index)
            && !self.fragment.coloured.contains(&index)
            && !self.vertex.coloured.contains(&index)
    }

    pub fn alpha_of(&self, index: usize) -> bool {
        self.fragment.translucent.contains(&(index as u32))
    }

    pub fn starts_gradient(&self, uniform: &Uniform) -> bool {
        self.gradient_starts.contains(&uniform.name)
    }

    pub fn attribute(&self, index: usize) -> bool {
        self.vertex.attributes.contains(&(index as u32))
    }

    pub fn divides_by(&self, uniform: &Uniform) -> bool {
        uniform
            .name
            .split(['.', '['])
            .next()
            .is_some_and(|variable| self.divisors.contains(variable))
    }
}

/// The uniforms that are a factor of some divisor, so that at 0 they make it 0.
fn divisors(stage: &tree::Shader) -> Vec<String> {
    let mut pending: Vec<ExprId> = Vec::new();
    for (_, expression) in stage.expressions.iter() {
        match &expression.kind {
            ExprKind::Binary(_, steps) => {
                let dividing = steps
                    .iter()
                    .filter(|step| matches!(step.op, BinaryOp::Div | BinaryOp::Rem));
                pending.extend(dividing.map(|step| step.operand));
            }
            ExprKind::Assign {
                op: Some(BinaryOp::Div),
                value,
                ..
            } => pending.push(*value),
            ExprKind::Builtin(Builtin::Mod | Builtin::Normalize, arguments) => {
                pending.extend(arguments.last())
            }
            _ => {}
        }
    }
    let (mut seen, mut names) = (HashSet::new(), Vec::new());
    while let Some(id) = pending.pop() {
        if !seen.insert(id.index()) {
            continue;
        }
        match &stage[id].kind {
            ExprKind::Variable(variable) => match &stage[*variable] {
                uniform if uniform.storage == Storage::Uniform => names.push(uniform.name.clone()),
                other => pending.extend(other.initialiser),
            },
            ExprKind::Index(whole, _) => pending.push(*whole),
            ExprKind::Binary(_, steps)
                if steps
                    .iter()
                    .any(|step| !matches!(step.op, BinaryOp::Mul | BinaryOp::Div)) => {}
            kind @ (ExprKind::Binary(..)
            | ExprKind::Field(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Convert(_)
            | ExprKind::Construct(_)
            | ExprKind::Unary(..)) => kind.for_each_operand(|operand| pending.push(operand)),
            _ => {}
        }
    }
    names
}

/// The `a` of each `mix(a, b, t)` in which `a` and `b` are uniforms.
fn gradient_starts(stage: &tree::Shader) -> impl Iterator<Item = String> {
    let uniform = |mut id: ExprId| {
        while let ExprKind::Swizzle(whole, ..) = &stage[id].kind {
            id = *whole;
        }
        match &stage[id].kind {
            ExprKind::Variable(variable) => {
                Some(&stage[*variable]).filter(|variable| variable.storage == Storage::Uniform)
            }
            _ => None,
        }
    };
    stage
        .expressions
        .iter()
        .filter_map(move |(_, expression)| match &expression.kind {
            ExprKind::Builtin(Builtin::Mix, arguments) => {
                uniform(arguments[1])?;
                Some(uniform(arguments[0])?.name.clone())
            }
            _ => None,
        })
}
