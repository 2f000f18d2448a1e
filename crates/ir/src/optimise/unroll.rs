//! Decides which loops to write out, by running them on what is known of their values.

use rustc_hash::FxHashMap;

use super::cost;
use crate::{Loop, Node, Op, Program, Value};

/// How many loops of the largest size one program may gain.
const LOOPS_IN_ALL: u32 = 16;
/// A loop that lanes may leave early seldom runs to its end, so a copy of it is worth less.
const EARLY_EXIT_PENALTY: u32 = 4;

/// How many primitives unrolling may still add.
pub(super) struct Budget {
    for_each_loop: u32,
    in_all: u32,
}

impl Budget {
    pub fn new(for_each_loop: u32) -> Self {
        Self {
            for_each_loop,
            in_all: for_each_loop.saturating_mul(LOOPS_IN_ALL),
        }
    }

    /// Takes the cost of unrolling a loop, if constants alone end it and soon enough.
    ///
    /// `outer` gives the bits of constants from outside. A loop with another inside it waits for a
    /// later round, when the inner one may be gone.
    pub fn admits(
        &mut self,
        program: &Program,
        repeat: &Loop,
        outer: impl Fn(Value) -> Option<u32>,
    ) -> bool {
        let Some(costs) = repeat
            .body
            .nodes
            .iter()
            .map(|node| cost::of_node(program, node))
            .collect()
        else {
            return false;
        };
        let mut trial = Trial {
            program,
            outer,
            costs,
            known: FxHashMap::default(),
            spent: 0,
            leaves_early: false,
        };
        let cost = trial.run(repeat, self.for_each_loop.min(self.in_all));
        self.in_all -= cost.unwrap_or(0);
        cost.is_some()
    }
}

struct Trial<'a, F> {
    program: &'a Program,
    outer: F,
    /// By node of the loop's body.
    costs: Vec<u32>,
    /// The loop's own values in this iteration, with their bits if those are constant.
    known: FxHashMap<Value, Option<u32>>,
    spent: u32,
    leaves_early: bool,
}

#[derive(PartialEq)]
enum Iteration {
    Last,
    /// A test of constants said to go on.
    Counted,
    Unbounded,
}

impl<F: Fn(Value) -> Option<u32>> Trial<'_, F> {
    fn run(&mut self, repeat: &Loop, budget: u32) -> Option<u32> {
        let mut next = &repeat.initial[..];
        loop {
            let bits: Vec<_> = next.iter().map(|&value| self.bits(value)).collect();
            let is_first = self.spent == 0;
            self.known.extend(repeat.carried.iter().copied().zip(bits));
            let iteration = self.iterate(repeat);
            // Code that runs at most once is no larger for being taken out of its loop.
            if iteration == Iteration::Last && is_first {
                return Some(0);
            }
            let penalty = if self.leaves_early {
                EARLY_EXIT_PENALTY
            } else {
                1
            };
            match iteration {
                _ if self.spent.saturating_mul(penalty) > budget => return None,
                Iteration::Last => return Some(self.spent),
                Iteration::Unbounded => return None,
                Iteration::Counted => next = repeat.body.exit.values(),
            }
        }
    }

    fn iterate(&mut self, repeat: &Loop) -> Iteration {
        let mut iteration = Iteration::Unbounded;
        let mut folded = 0;
        for (index, node) in repeat.body.nodes.iter().enumerate() {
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
            match bits {
                Some(_) => folded += 1,
                None => self.spent = self.spent.saturating_add(self.costs[index]),
            }
        }
        // What folds costs nothing to run, but something to compile.
        self.spent = self.spent.saturating_add(1 + folded / 4);
        if repeat.body.yields() {
            iteration
        } else {
            Iteration::Last
        }
    }

    fn bits(&self, value: Value) -> Option<u32> {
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
