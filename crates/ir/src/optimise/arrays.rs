//! Finds the arrays that need not be in memory.

use std::collections::BTreeMap;

use shadewright_math::Kind;

use crate::{ArrayId, Block, Memory, Node, Op, Program, Value};

/// More words than this are too many to carry through loops and branches.
const MAX_VALUES: usize = 1024;

/// What an array can become.
pub(super) enum Form {
    /// Every index is constant: one value for each of these words.
    Values(BTreeMap<u32, Kind>),
    /// It is filled with constants before anything reads it.
    Table(Vec<u32>),
    Memory,
}

/// What has been seen of an array so far.
struct Accesses {
    words: Option<BTreeMap<u32, Kind>>,
    constants: Option<BTreeMap<u32, u32>>,
    /// The number of the block that has its first store.
    filled_in: Option<usize>,
    is_read: bool,
}

/// The form of each array.
pub(super) fn forms(program: &Program) -> Vec<Form> {
    let unseen = |_| Accesses {
        words: Some(BTreeMap::new()),
        constants: Some(BTreeMap::new()),
        filled_in: None,
        is_read: false,
    };
    let mut survey = Survey {
        program,
        arrays: program.arrays.iter().map(unseen).collect(),
        open: Vec::new(),
        blocks: 0,
    };
    if !program.arrays.is_empty() {
        survey.block(&program.body);
    }
    let form =
        |(accesses, array): (Accesses, &crate::Array)| match (accesses.words, accesses.constants) {
            (Some(words), _) if words.len() <= MAX_VALUES => Form::Values(words),
            (_, Some(constants)) => Form::Table(
                (0..array.len)
                    .map(|word| constants.get(&word).copied().unwrap_or(0))
                    .collect(),
            ),
            _ => Form::Memory,
        };
    survey
        .arrays
        .into_iter()
        .zip(&program.arrays)
        .map(form)
        .collect()
}

/// The word that an index picks, if it is constant.
pub(super) fn constant_word(program: &Program, array: ArrayId, index: Value) -> Option<u32> {
    let last = program.arrays[array.0 as usize].len - 1;
    Some(program.instruction(index).op.constant()?.min(last))
}

struct Survey<'a> {
    program: &'a Program,
    arrays: Vec<Accesses>,
    /// The numbers of the blocks around the node being looked at.
    open: Vec<usize>,
    blocks: usize,
}

impl Survey<'_> {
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

    fn touch(&mut self, array: ArrayId, index: Value, value: Value) -> Option<u32> {
        let word = constant_word(self.program, array, index);
        let kind = self.program.instruction(value).kind;
        let words = &mut self.arrays[array.0 as usize].words;
        match (word, words.as_mut()) {
            (Some(word), Some(kinds)) => drop(kinds.insert(word, kind)),
            _ => *words = None,
        }
        word
    }

    fn load(&mut self, array: ArrayId, index: Value, value: Value) {
        self.touch(array, index, value);
        let accesses = &mut self.arrays[array.0 as usize];
        accesses.is_read = true;
        if accesses
            .filled_in
            .is_some_and(|block| !self.open.contains(&block))
        {
            accesses.constants = None;
        }
    }

    fn store(&mut self, array: ArrayId, index: Value, value: Value, block: usize) {
        let word = self.touch(array, index, value);
        let bits = self.program.instruction(value).op.constant();
        let accesses = &mut self.arrays[array.0 as usize];
        let fills = !accesses.is_read && *accesses.filled_in.get_or_insert(block) == block;
        match (word.zip(bits), accesses.constants.as_mut()) {
            (Some((word, bits)), Some(constants)) if fills => drop(constants.insert(word, bits)),
            _ => accesses.constants = None,
        }
    }
}
