//! Runs a loop on what is known of its values while compiling.

use rustc_hash::FxHashMap;

use crate::{Loop, Node, Op, Program, Value};

pub(super) struct LoopSimulation<'a, F> {
    program: &'a Program,
    repeat: &'a Loop,
    /// Gives the bits of constants from outside the loop.
    outer: F,
    /// What the carried values are about to become.
    next: &'a [Value],
    /// The loop's own values, with their latest bits if those were constant.
    known: FxHashMap<Value, Option<u32>>,
    /// Whether an exit has been passed that some lanes may take.
    pub leaves_early: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Iteration {
    Last,
    /// A test of constants said to go on.
    Counted,
    Unbounded,
}

impl<'a, F: Fn(Value) -> Option<u32>> LoopSimulation<'a, F> {
    pub fn new(program: &'a Program, repeat: &'a Loop, outer: F) -> Self {
        Self {
            program,
            repeat,
            outer,
            next: &repeat.initial,
            known: FxHashMap::default(),
            leaves_early: false,
        }
    }

    /// Runs the body once. `visit` gets the index of each node, and whether it was constant.
    pub fn iterate(&mut self, mut visit: impl FnMut(usize, bool)) -> Iteration {
        let body = &self.repeat.body;
        let carried: Vec<_> = self.next.iter().map(|&value| self.bits(value)).collect();
        self.known
            .extend(self.repeat.carried.iter().copied().zip(carried));
        self.next = body.exit.values();

        let mut iteration = Iteration::Unbounded;
        for (index, node) in body.nodes.iter().enumerate() {
            let mut bits = None;
            match node {
                Node::Define(value) => bits = self.fold(*value),
                Node::If(branch) if !(branch.then.yields() && branch.otherwise.yields()) => {
                    match self.bits(branch.condition) {
                        Some(holds) if branch.arm(holds != 0).yields() => {
                            iteration = Iteration::Counted
                        }
                        Some(_) => return Iteration::Last,
                        None => self.leaves_early = true,
                    }
                }
                _ => {}
            }
            self.known
                .extend(node.results().iter().map(|&result| (result, bits)));
            visit(index, bits.is_some());
        }
        if body.yields() {
            iteration
        } else {
            Iteration::Last
        }
    }

    pub fn bits(&self, value: Value) -> Option<u32> {
        self.known
            .get(&value)
            .copied()
            .unwrap_or_else(|| (self.outer)(value))
    }

    fn fold(&self, value: Value) -> Option<u32> {
        let all = |[a, b, c]: [Value; 3]| Some([self.bits(a)?, self.bits(b)?, self.bits(c)?]);
        match self.program.instruction(value).op {
            Op::Primitive(primitive, operands) => Some(primitive.evaluate(all(operands)?)),
            Op::Function(function, operands) => Some(function.evaluate(all(operands)?)),
            _ => None,
        }
    }
}

impl Program {
    /// The most times that one of its loops can start its body, if constants alone say so and it
    /// is at most `limit`.
    pub fn most_iterations(&self, repeat: &Loop, limit: usize) -> Option<usize> {
        let mut simulation =
            LoopSimulation::new(self, repeat, |value| self.instruction(value).op.constant());
        for count in 1..=limit {
            match simulation.iterate(|_, _| {}) {
                Iteration::Last => return Some(count),
                Iteration::Counted => {}
                Iteration::Unbounded => return None,
            }
        }
        None
    }
}
