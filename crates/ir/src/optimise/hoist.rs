//! Moves what a loop computes anew each time, always the same, to before it.

use crate::{Block, Instruction, Node, Program, Value};

pub(super) fn hoist(program: &mut Program) {
    let mut hoister = Hoister {
        instructions: &program.instructions,
        depths: vec![0; program.instructions.len()],
    };
    hoister.block(&mut program.body, 0);
}

struct Hoister<'a> {
    instructions: &'a [Instruction],
    /// By value: how many loops are around it.
    depths: Vec<u16>,
}

impl Hoister<'_> {
    fn place(&mut self, values: &[Value], depth: u16) {
        values
            .iter()
            .for_each(|value| self.depths[value.index()] = depth);
    }

    fn block(&mut self, block: &mut Block, depth: u16) {
        for mut node in std::mem::take(&mut block.nodes) {
            if let Node::Loop(repeat) = &mut node {
                self.place(&repeat.carried, depth + 1);
                self.block(&mut repeat.body, depth + 1);
                // What is under a branch stays there, since it may seldom run.
                block.nodes.extend(
                    repeat
                        .body
                        .nodes
                        .extract_if(.., |node| self.lift(node, depth)),
                );
            } else {
                node.blocks_mut().for_each(|inner| self.block(inner, depth));
            }
            self.place(node.results(), depth);
            block.nodes.push(node);
        }
    }

    /// Moves a node out to that depth, if all that it depends on is there.
    fn lift(&mut self, node: &Node, depth: u16) -> bool {
        let Node::Define(value) = node else {
            return false;
        };
        let op = self.instructions[value.index()].op;
        let is_invariant = op.is_repeatable()
            && op
                .operands()
                .iter()
                .all(|operand| self.depths[operand.index()] <= depth);
        if is_invariant {
            self.place(&[*value], depth);
        }
        is_invariant
    }
}
