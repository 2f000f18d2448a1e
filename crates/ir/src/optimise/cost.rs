//! Rough costs of code, counted in primitives.

use shadewright_math::Function;

use crate::{Block, Loop, Node, Op, Program};

/// A filtered read of one level.
const SAMPLE: u32 = 60;
/// A round of a loop counts one more step towards the limit on loops for each this much work.
const WORK_PER_STEP: u32 = 256;

impl Program {
    /// The cost of running each node of one of its blocks once. What a watch reports is free.
    pub fn work(&self, block: &Block) -> u32 {
        let mut work = 0u32;
        block.for_each_node(&mut |node| {
            if !matches!(node, Node::Report { .. }) {
                work = work.saturating_add(of_head(self, node));
            }
        });
        work
    }

    /// What each round of one of its loops counts towards the limit on loops.
    pub fn steps_per_round(&self, repeat: &Loop) -> u32 {
        1 + self.work(&repeat.body) / WORK_PER_STEP
    }
}

pub(super) fn of_op(op: Op) -> u32 {
    use Function::*;
    match op {
        Op::Constant(_) | Op::Unwritten | Op::Uniform(_) | Op::Input(_) | Op::Bound => 0,
        Op::Primitive(..) | Op::Function(Min | Max, _) => 1,
        Op::Function(Fract | Clamp | Mix | Step | CanonicalBits, _) => 2,
        Op::Function(Sign | Mod | InverseSqrt | UintToFloat | FloatToUint, _) => 4,
        Op::Derivative(..)
        | Op::Load(..)
        | Op::TextureSize { .. }
        | Op::Function(SmoothStep, _) => 6,
        Op::Function(Sin | Cos | Exp | Exp2 | Log | Log2, _) => 14,
        Op::Function(..) => 28,
    }
}

/// The cost of a node without the blocks inside it.
fn of_head(program: &Program, node: &Node) -> u32 {
    match node {
        Node::Define(value) => of_op(program.instruction(*value).op),
        Node::Sample(_) => SAMPLE,
        _ => 2 + node.results().len() as u32,
    }
}

/// The cost of a node with all that is inside it, or `None` if that includes a loop.
pub(crate) fn of_node(program: &Program, node: &Node) -> Option<u32> {
    let own = (!matches!(node, Node::Loop(_))).then(|| of_head(program, node))?;
    let mut inner = node.blocks().flat_map(|block| &block.nodes);
    inner.try_fold(own, |sum, node| {
        Some(sum.saturating_add(of_node(program, node)?))
    })
}

/// What is left of a budget after running a node for all lanes, if it may be and fits.
pub(super) fn after_speculating(program: &Program, node: &Node, budget: u32) -> Option<u32> {
    match node {
        Node::Define(value) => match program.instruction(*value).op {
            Op::Derivative(..) => None,
            op => budget.checked_sub(of_op(op)),
        },
        Node::If(_) if node.blocks().all(|arm| arm.yields()) => {
            let mut inner = node.blocks().flat_map(|arm| &arm.nodes);
            inner.try_fold(budget.checked_sub(1)?, |budget, node| {
                after_speculating(program, node, budget)
            })
        }
        _ => None,
    }
}
