//! Which values differ between the lanes of a batch, and which blocks lanes leave at different times.

use rustc_hash::FxHashMap;
use shadewright_ir::{Block, Exit, Label, Level, Memory, Node, Op, Program, Sample, Value};

use super::{Variant, Variation};
use shadewright_ir::Input;

/// A claim that something varies: one for each value, then one for each scope and loop.
type Fact = usize;

/// What is known of one scope or loop.
#[derive(Clone, Copy)]
struct Construct {
    diverges: Fact,
    /// Whether something in it discards, or leaves a construct around it.
    loses_lanes: bool,
}

pub struct Uniformity {
    holds: Vec<bool>,
    /// By the address of the body, since labels need not be unique.
    constructs: FxHashMap<*const Block, Construct>,
    /// Whether a lane ever looks at its neighbours.
    pub uses_derivatives: bool,
    pub discards: bool,
}

impl Uniformity {
    /// With `loops_diverge`, any loop may be left by single lanes.
    pub fn new(program: &Program, variant: &Variant, loops_diverge: bool) -> Self {
        let mut search = Search {
            program,
            variant,
            loops_diverge,
            found: Self {
                holds: vec![false; program.instructions.len()],
                constructs: FxHashMap::default(),
                uses_derivatives: false,
                discards: false,
            },
            implications: Vec::new(),
            certain: Vec::new(),
            open: Vec::new(),
        };
        search.block(&program.body, &[]);
        let Search {
            mut found,
            mut implications,
            mut certain,
            ..
        } = search;
        implications.sort_unstable();
        while let Some(fact) = certain.pop() {
            if !std::mem::replace(&mut found.holds[fact], true) {
                let first = implications.partition_point(|&(cause, _)| cause < fact);
                let following = implications[first..]
                    .iter()
                    .take_while(|&&(cause, _)| cause == fact);
                certain.extend(following.map(|&(_, effect)| effect));
            }
        }
        found
    }

    pub fn varies(&self, value: Value) -> bool {
        self.holds[value.0 as usize]
    }

    /// Whether some lanes can finish the scope or loop that has this body while others go on.
    pub fn diverges(&self, body: &Block) -> bool {
        self.holds[self.constructs[&std::ptr::from_ref(body)].diverges]
    }

    /// Whether lanes can go into this body and not come out of its scope or loop.
    pub fn loses_lanes(&self, body: &Block) -> bool {
        self.constructs[&std::ptr::from_ref(body)].loses_lanes
    }
}

/// An `If`, `Scope` or `Loop` around the block that is being searched.
struct Open<'a> {
    label: Option<Label>,
    results: &'a [Value],
    construct: Construct,
}

struct Search<'a> {
    program: &'a Program,
    variant: &'a Variant,
    loops_diverge: bool,
    found: Uniformity,
    implications: Vec<(Fact, Fact)>,
    certain: Vec<Fact>,
    open: Vec<Open<'a>>,
}

impl<'a> Search<'a> {
    fn flow(&mut self, from: Value, to: Value) {
        self.implications.push((from.0 as Fact, to.0 as Fact));
    }

    fn flow_each(&mut self, from: &[Value], to: &[Value]) {
        from.iter()
            .zip(to)
            .for_each(|(&from, &to)| self.flow(from, to));
    }

    fn block(&mut self, block: &'a Block, receivers: &[Value]) {
        block.nodes.iter().for_each(|node| self.node(node));
        match &block.exit {
            Exit::Yield(values) => self.flow_each(values, receivers),
            Exit::Leave(label, values) => {
                let depth = self
                    .open
                    .iter()
                    .rposition(|open| open.label == Some(*label))
                    .expect("labels enclose their leaves");
                self.flow_each(values, self.open[depth].results);
                let target = self.open[depth].construct.diverges;
                for crossed in &mut self.open[depth + 1..] {
                    crossed.construct.loses_lanes = true;
                    self.implications.push((crossed.construct.diverges, target));
                }
            }
            Exit::Unreachable => {}
        }
    }

    fn enter(&mut self, label: Option<Label>, results: &'a [Value], diverges: Fact) {
        self.implications
            .extend(results.iter().map(|result| (diverges, result.0 as Fact)));
        self.open.push(Open {
            label,
            results,
            construct: Construct {
                diverges,
                loses_lanes: false,
            },
        });
    }

    fn labelled(
        &mut self,
        label: Label,
        body: &'a Block,
        results: &'a [Value],
        receivers: &[Value],
    ) -> Fact {
        let diverges = self.found.holds.len();
        self.found.holds.push(false);
        self.enter(Some(label), results, diverges);
        self.block(body, receivers);
        self.found.constructs.extend(
            self.open
                .pop()
                .map(|open| (std::ptr::from_ref(body), open.construct)),
        );
        diverges
    }

    fn node(&mut self, node: &'a Node) {
        match node {
            Node::Define(value) => self.instruction(*value),
            Node::Store { .. } | Node::Report { .. } => {}
            Node::Sample(sample) => self.sample(sample),
            Node::Discard(_) => {
                self.found.discards = true;
                self.open
                    .iter_mut()
                    .for_each(|open| open.construct.loses_lanes = true);
            }
            Node::If(branch) => {
                self.enter(None, &branch.results, branch.condition.0 as Fact);
                self.block(&branch.then, &branch.results);
                self.block(&branch.otherwise, &branch.results);
                self.open.pop();
            }
            Node::Scope(scope) => {
                self.labelled(scope.label, &scope.body, &scope.results, &scope.results);
            }
            Node::Loop(repeat) => {
                self.flow_each(&repeat.initial, &repeat.carried);
                let diverges =
                    self.labelled(repeat.label, &repeat.body, &repeat.results, &repeat.carried);
                self.certain.extend(self.loops_diverge.then_some(diverges));
            }
        }
    }

    fn instruction(&mut self, value: Value) {
        match self.program.instruction(value).op {
            Op::Constant(_) | Op::Unwritten | Op::Uniform(_) | Op::Bound => {}
            Op::Input(Input::Varying(index))
                if self.variant.varyings[index as usize] == Variation::None => {}
            Op::Input(_) | Op::Load(Memory::Array(_), _) => self.certain.push(value.0 as Fact),
            Op::Primitive(_, operands) | Op::Function(_, operands) => {
                self.flow_each(&operands, &[value; 3])
            }
            Op::Load(_, operand) | Op::TextureSize { level: operand, .. } => {
                self.flow(operand, value)
            }
            Op::Derivative(_, operand) => {
                self.found.uses_derivatives = true;
                self.flow(operand, value);
            }
        }
    }

    fn sample(&mut self, sample: &Sample) {
        let level: Vec<Value> = match &sample.level {
            Level::Implicit(bias) => {
                self.found.uses_derivatives |= self.variant.textures[sample.texture as usize]
                    .sampling
                    .filter
                    .has_mipmaps();
                bias.iter().copied().collect()
            }
            Level::Explicit(level) | Level::Fetch(level) => vec![*level],
            Level::Gradients(gradients) => gradients.concat(),
        };
        for &operand in sample
            .coordinates
            .iter()
            .chain(&level)
            .chain(&sample.reference)
        {
            self.flow_each(&[operand; 4], &sample.results);
        }
    }
}
