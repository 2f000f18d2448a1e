//! Decides which loops to write out.

use super::cost;
use super::simulate::{Iteration, LoopSimulation};
use crate::{Loop, Node, Program, Value};

/// How many loops of the largest size one program may gain.
const LOOPS_IN_ALL: u32 = 16;
/// A loop that lanes may leave early seldom runs to its end, so a copy of it is worth less.
const EARLY_EXIT_PENALTY: u32 = 4;
/// Unrolling a loop that fills an array lets the array become values, which speeds up its readers too.
const FILLING_BONUS: u32 = 4;
/// What folds costs nothing to run, but this many cost as much to compile as one primitive.
const FOLDS_FOR_A_PRIMITIVE: u32 = 4;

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
        let fills = repeat
            .body
            .nodes
            .iter()
            .any(|node| matches!(node, Node::Store { .. }));
        let budget = self
            .for_each_loop
            .saturating_mul(if fills { FILLING_BONUS } else { 1 });
        let cost = unrolled_cost(program, repeat, outer, budget.min(self.in_all));
        self.in_all -= cost.unwrap_or(0);
        cost.is_some()
    }
}

fn unrolled_cost(
    program: &Program,
    repeat: &Loop,
    outer: impl Fn(Value) -> Option<u32>,
    budget: u32,
) -> Option<u32> {
    let costs: Vec<_> = repeat
        .body
        .nodes
        .iter()
        .map(|node| cost::of_node(program, node))
        .collect::<Option<_>>()?;
    let mut simulation = LoopSimulation::new(program, repeat, outer);
    let mut spent = 0u32;
    loop {
        let is_first = spent == 0;
        let mut folded = 0;
        let iteration = simulation.iterate(|index, is_constant| {
            if is_constant {
                folded += 1;
            } else {
                spent = spent.saturating_add(costs[index]);
            }
        });
        spent = spent.saturating_add(1 + folded / FOLDS_FOR_A_PRIMITIVE);
        let penalty = if simulation.leaves_early {
            EARLY_EXIT_PENALTY
        } else {
            1
        };
        match iteration {
            // Code that runs at most once is no larger for being taken out of its loop.
            Iteration::Last if is_first => return Some(0),
            _ if spent.saturating_mul(penalty) > budget => return None,
            Iteration::Last => return Some(spent),
            Iteration::Unbounded => return None,
            Iteration::Counted => {}
        }
    }
}
