//! In a loop too long to unroll, reads from a table what depends on nothing but the iteration:
//! the weights of a blur, or the sines of a spiral.

use shadewright_math::{Kind, Primitive};

use super::cost;
use super::simulate::{Iteration, LoopSimulation};
use crate::{Block, Exit, Instruction, Loop, Memory, Node, Op, Program, TableId, Value};

const MAX_ITERATIONS: usize = 1024;
/// How many nodes may be looked at for one loop, and for all.
const EFFORT: usize = 1 << 14;
const EFFORT_IN_ALL: usize = 16 * EFFORT;
/// A function that costs less is not worth a load.
const WORTH_A_TABLE: u32 = 12;

/// Tells whether it changed anything.
pub(super) fn tabulate(program: &mut Program) -> bool {
    let mut body = std::mem::take(&mut program.body);
    let mut tabulator = Tabulator {
        program,
        constants: Vec::new(),
        effort: EFFORT_IN_ALL,
    };
    tabulator.block(&mut body);
    let constants = tabulator.constants;
    body.nodes
        .splice(..0, constants.iter().copied().map(Node::Define));
    program.body = body;
    !constants.is_empty()
}

struct Tabulator<'a> {
    program: &'a mut Program,
    /// New ones, for the top block.
    constants: Vec<Value>,
    effort: usize,
}

/// A value, and its bits in each iteration.
type Column = (Value, Vec<u32>);

impl Tabulator<'_> {
    fn block(&mut self, block: &mut Block) {
        for node in &mut block.nodes {
            node.blocks_mut().for_each(|inner| self.block(inner));
            if let Node::Loop(repeat) = node
                && let Some(columns) = self.columns(repeat)
            {
                let counter = self.add_counter(repeat, columns[0].0);
                for (value, words) in columns {
                    let table = Memory::Table(TableId(self.program.tables.len() as u32));
                    self.program.tables.push(words);
                    self.program.instructions[value.index()].op = Op::Load(table, counter);
                }
            }
        }
    }

    /// The costly values that are constant in every iteration, if there are any and constants end the loop.
    fn columns(&mut self, repeat: &Loop) -> Option<Vec<Column>> {
        let program = &*self.program;
        let costly = repeat.body.nodes.iter().filter_map(|node| match *node {
            Node::Define(value) if cost::of_op(program.instruction(value).op) >= WORTH_A_TABLE => {
                Some((value, Vec::new()))
            }
            _ => None,
        });
        let mut columns: Vec<Column> = costly.collect();
        let mut simulation = LoopSimulation::new(program, repeat, |value| {
            program.instruction(value).op.constant()
        });
        let size = repeat.body.nodes.len().max(1);
        for _ in 0..MAX_ITERATIONS.min(EFFORT / size) {
            self.effort = self
                .effort
                .checked_sub(size)
                .filter(|_| !columns.is_empty())?;
            let iteration = simulation.iterate(|_, _| {});
            // After the exit of the last iteration, a value keeps its bits from the one before.
            columns.retain_mut(|(value, words)| {
                simulation
                    .bits(*value)
                    .map(|bits| words.push(bits))
                    .is_some()
            });
            match iteration {
                Iteration::Counted => {}
                Iteration::Last if !columns.is_empty() && repeat.body.yields() => {
                    return Some(columns);
                }
                _ => return None,
            }
        }
        None
    }

    /// Makes a loop carry the number of its iteration. New instructions take the span of `like`.
    fn add_counter(&mut self, repeat: &mut Loop, like: Value) -> Value {
        let like = *self.program.instruction(like);
        let instructions = &mut self.program.instructions;
        let mut add = |op| {
            instructions.push(Instruction {
                op,
                kind: Kind::Int,
                ..like
            });
            Value(instructions.len() as u32 - 1)
        };
        let [zero, one, counter] = [Op::Constant(0), Op::Constant(1), Op::Bound].map(&mut add);
        let next = add(Op::Primitive(Primitive::IntAdd, [counter, one, counter]));
        self.constants.extend([zero, one]);
        repeat.initial.push(zero);
        repeat.carried.push(counter);
        repeat.body.nodes.push(Node::Define(next));
        if let Exit::Yield(values) = &mut repeat.body.exit {
            values.push(next);
        }
        counter
    }
}
