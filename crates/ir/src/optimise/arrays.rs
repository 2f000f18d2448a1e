//! Finds the arrays that need not be in memory.

use std::collections::BTreeMap;

use shadewright_math::Kind;

use crate::{ArrayId, Block, Memory, Node, Op, Program, Value};

/// More words than this are too many to carry through loops and branches.
const MAX_VALUES: usize = 1024;

/// What an array can become.
pub(super) struct ArrayPlan {
    /// The words that can be SSA values: those with a constant index, if every store has one.
    pub values: BTreeMap<u32, Kind>,
    /// What serves the other loads.
    pub rest: DynamicLoads,
}

pub(super) enum DynamicLoads {
    /// There are none.
    Nothing,
    /// The array is filled with these constants before anything reads it.
    Table(Vec<u32>),
    Memory,
}

/// What has been seen of an array so far.
#[derive(Default)]
struct Accesses {
    words: BTreeMap<u32, Kind>,
    constants: BTreeMap<u32, u32>,
    /// The number of the block that has its first store.
    filled_in: Option<usize>,
    has_constant_load: bool,
    has_varying_load: bool,
    has_varying_store: bool,
    /// Whether loads may see anything but `constants`.
    changes: bool,
}

/// The form of each array.
pub(super) fn forms(program: &Program) -> Vec<ArrayPlan> {
    let arrays = program.arrays.iter().map(|_| Accesses::default()).collect();
    let mut analysis = AccessAnalysis {
        program,
        arrays,
        open: Vec::new(),
        blocks: 0,
    };
    if !program.arrays.is_empty() {
        analysis.block(&program.body);
    }
    let pairs = analysis.arrays.into_iter().zip(&program.arrays);
    pairs
        .map(|(accesses, array)| accesses.form(array.len))
        .collect()
}

impl Accesses {
    fn form(self, len: u32) -> ArrayPlan {
        let has_values =
            self.has_constant_load && !self.has_varying_store && self.words.len() <= MAX_VALUES;
        let rest = if has_values && !self.has_varying_load {
            DynamicLoads::Nothing
        } else if self.changes {
            DynamicLoads::Memory
        } else {
            DynamicLoads::Table(
                (0..len)
                    .map(|word| self.constants.get(&word).copied().unwrap_or(0))
                    .collect(),
            )
        };
        ArrayPlan {
            values: if has_values {
                self.words
            } else {
                BTreeMap::new()
            },
            rest,
        }
    }
}

/// The word that an index picks, if it is constant.
pub(super) fn constant_word(program: &Program, array: ArrayId, index: Value) -> Option<u32> {
    let last = program.arrays[array.0 as usize].len - 1;
    Some(program.instruction(index).op.constant()?.min(last))
}

struct AccessAnalysis<'a> {
    program: &'a Program,
    arrays: Vec<Accesses>,
    /// The numbers of the blocks around the node being looked at.
    open: Vec<usize>,
    blocks: usize,
}

impl AccessAnalysis<'_> {
    fn block(&mut self, block: &Block) {
        let number = self.blocks;
        self.blocks += 1;
        self.open.push(number);
        for node in &block.nodes {
            match *node {
                Node::Define(value) => {
                    if let Op::Load(Memory::Array(array), index) =
                        self.program.instruction(value).op
                    {
                        self.load(array, index, value);
                    }
                }
                Node::Store {
                    array,
                    index,
                    value,
                } => self.store(array, index, value, number),
                _ => node.blocks().for_each(|inner| self.block(inner)),
            }
        }
        self.open.pop();
    }

    /// Notes the word that is read or written, if that is always the same.
    fn touch(
        &mut self,
        array: ArrayId,
        index: Value,
        value: Value,
    ) -> (Option<u32>, &mut Accesses) {
        let word = constant_word(self.program, array, index);
        let accesses = &mut self.arrays[array.0 as usize];
        accesses
            .words
            .extend(word.map(|word| (word, self.program.instruction(value).kind)));
        (word, accesses)
    }

    fn load(&mut self, array: ArrayId, index: Value, value: Value) {
        let filled_in = self.arrays[array.0 as usize].filled_in;
        let may_be_unfilled = filled_in.is_some_and(|block| !self.open.contains(&block));
        let (word, accesses) = self.touch(array, index, value);
        accesses.has_constant_load |= word.is_some();
        accesses.has_varying_load |= word.is_none();
        accesses.changes |= may_be_unfilled;
    }

    fn store(&mut self, array: ArrayId, index: Value, value: Value, block: usize) {
        let bits = self.program.instruction(value).op.constant();
        let (word, accesses) = self.touch(array, index, value);
        let is_read = accesses.has_constant_load || accesses.has_varying_load;
        let fills = !is_read && *accesses.filled_in.get_or_insert(block) == block;
        accesses.has_varying_store |= word.is_none();
        accesses.changes |= !fills || word.is_none() || bits.is_none();
        accesses.constants.extend(word.zip(bits));
    }
}
