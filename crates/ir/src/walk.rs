//! Ways to look at a program's parts without naming each kind.

use crate::{Block, Exit, If, Level, Memory, Node, Op, Sample, Value};

impl Value {
    /// Its position in [`Program::instructions`](crate::Program::instructions).
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl Op {
    /// The values that it reads.
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Primitive(primitive, operands) => &operands[..primitive.arity()],
            Self::Function(function, operands) => &operands[..function.arity()],
            Self::Derivative(_, value)
            | Self::Load(_, value)
            | Self::TextureSize { level: value, .. } => std::slice::from_ref(value),
            Self::Constant(_)
            | Self::Unwritten
            | Self::Uniform(_)
            | Self::Input(_)
            | Self::Bound => &[],
        }
    }

    /// The same operation on other values.
    pub(crate) fn map(mut self, new: impl Fn(Value) -> Value) -> Self {
        match &mut self {
            Self::Primitive(_, operands) | Self::Function(_, operands) => {
                *operands = operands.map(new);
            }
            Self::Derivative(_, value)
            | Self::Load(_, value)
            | Self::TextureSize { level: value, .. } => *value = new(*value),
            _ => {}
        }
        self
    }

    /// Whether its operands alone decide its result.
    pub(crate) fn is_repeatable(self) -> bool {
        !matches!(self, Self::Derivative(..) | Self::Load(Memory::Array(_), _))
    }

    /// Whether it is a constant or a uniform.
    pub(crate) fn is_same_everywhere(self) -> bool {
        matches!(self, Self::Constant(_) | Self::Unwritten | Self::Uniform(_))
    }

    /// Its bits, if they are always the same.
    pub(crate) fn constant(self) -> Option<u32> {
        match self {
            Self::Constant(bits) => Some(bits),
            Self::Unwritten => Some(0),
            _ => None,
        }
    }
}

impl Exit {
    /// The values that it hands on.
    pub fn values(&self) -> &[Value] {
        match self {
            Self::Yield(values) | Self::Leave(_, values) => values,
            Self::Unreachable => &[],
        }
    }
}

impl Node {
    /// The blocks directly inside it.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let blocks = match self {
            Self::If(branch) => [Some(&branch.then), Some(&branch.otherwise)],
            Self::Scope(scope) => [Some(&scope.body), None],
            Self::Loop(repeat) => [Some(&repeat.body), None],
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }

    pub(crate) fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        let blocks = match self {
            Self::If(branch) => [Some(&mut branch.then), Some(&mut branch.otherwise)],
            Self::Scope(scope) => [Some(&mut scope.body), None],
            Self::Loop(repeat) => [Some(&mut repeat.body), None],
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }

    /// The values that it makes visible to the nodes after it.
    pub fn results(&self) -> &[Value] {
        match self {
            Self::Define(value) => std::slice::from_ref(value),
            Self::Sample(sample) => &sample.results,
            Self::If(branch) => &branch.results,
            Self::Scope(scope) => &scope.results,
            Self::Loop(repeat) => &repeat.results,
            Self::Store { .. } | Self::Discard(_) | Self::Report { .. } => &[],
        }
    }
}

impl If {
    /// The block that runs when the condition is, or is not, true.
    pub(crate) fn arm(&self, holds: bool) -> &Block {
        if holds { &self.then } else { &self.otherwise }
    }
}

impl Block {
    /// How many blocks deep its deepest node lies.
    pub(crate) fn nesting(&self) -> usize {
        let inner = self.nodes.iter().flat_map(Node::blocks);
        inner.map(|block| 1 + block.nesting()).max().unwrap_or(0)
    }

    /// Whether control can come out at its end.
    pub(crate) fn yields(&self) -> bool {
        matches!(self.exit, Exit::Yield(_))
    }

    /// Calls `visit` with each node in it, however deep, a node before those inside it.
    pub fn for_each_node<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        for node in &self.nodes {
            visit(node);
            node.blocks().for_each(|block| block.for_each_node(visit));
        }
    }
}

impl Sample {
    /// The same read at other values.
    pub(crate) fn map(&self, new: impl Fn(Value) -> Value) -> Self {
        let all = |values: &Vec<Value>| values.iter().map(|&value| new(value)).collect();
        let level = match &self.level {
            Level::Implicit(bias) => Level::Implicit(bias.map(&new)),
            Level::Explicit(level) => Level::Explicit(new(*level)),
            Level::Gradients(gradients) => Level::Gradients(gradients.each_ref().map(all)),
            Level::Fetch(level) => Level::Fetch(new(*level)),
        };
        Self {
            coordinates: all(&self.coordinates),
            level,
            reference: self.reference.map(&new),
            ..*self
        }
    }

    /// The values that it reads.
    pub fn operands(&self) -> impl Iterator<Item = Value> {
        let level: [&[Value]; 2] = match &self.level {
            Level::Implicit(bias) => [bias.as_slice(), &[]],
            Level::Explicit(level) | Level::Fetch(level) => [std::slice::from_ref(level), &[]],
            Level::Gradients([x, y]) => [x, y],
        };
        let level = level.into_iter().flatten();
        self.coordinates
            .iter()
            .chain(level)
            .chain(&self.reference)
            .copied()
    }
}
