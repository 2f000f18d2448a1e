//! Loads and stores, which become values and tables where they can.

use shadewright_math::Kind;

use super::Rebuilder;
use crate::build::Slot;
use crate::optimise::arrays::{self, ArrayPlan, DynamicLoads};
use crate::{ArrayId, Block, Memory, Node, Op, TableId, Value};

impl Rebuilder<'_> {
    pub(super) fn place_arrays(&mut self) {
        for (index, ArrayPlan { values, rest }) in (0..).zip(arrays::forms(self.old)) {
            self.changed_shape |= !values.is_empty();
            for (word, kind) in values {
                let unwritten = self.b.unwritten(kind);
                self.words
                    .insert((ArrayId(index), word), self.b.slots.allocate(&[unwritten]));
            }
            self.memories.push(match rest {
                DynamicLoads::Nothing => None,
                DynamicLoads::Table(words) => {
                    self.tables.push((words, None));
                    Some(Memory::Table(TableId(self.tables.len() as u32 - 1)))
                }
                DynamicLoads::Memory => Some(Memory::Array(
                    self.b.add_array(self.old.arrays[index as usize]),
                )),
            });
        }
    }

    /// The slot of a word that has become a value.
    fn word(&self, array: ArrayId, index: Value) -> Option<Slot> {
        self.words
            .get(&(array, arrays::constant_word(self.old, array, index)?))
            .copied()
    }

    pub(super) fn stored_words(&self, block: &Block) -> Vec<Slot> {
        let mut slots = Vec::new();
        if !self.words.is_empty() {
            block.for_each_node(&mut |node| {
                if let Node::Store { array, index, .. } = *node {
                    slots.extend(self.word(array, index));
                }
            });
        }
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    pub(super) fn store(&mut self, array: ArrayId, index: Value, value: Value) {
        if let Some(slot) = self.word(array, index) {
            self.b.slots.set(slot, value);
        }
        if let Some(Memory::Array(array)) = self.memories[array.0 as usize] {
            self.b.push(Node::Store {
                array,
                index: self.value(index),
                value,
            });
        }
    }

    pub(super) fn load(&mut self, memory: Memory, index: Value, kind: Kind) -> Value {
        let memory = match memory {
            Memory::Array(array) => match self.word(array, index) {
                Some(slot) => return self.b.slots.get(slot),
                None => self.memories[array.0 as usize].expect("its words are not values"),
            },
            _ => memory,
        };
        let index = self.value(index);
        let op = match (memory, self.b.bits(index)) {
            (Memory::Uniforms { start, len }, Some(word)) => Op::Uniform(start + word.min(len - 1)),
            (Memory::Table(table), word) => {
                let (words, new) = &mut self.tables[table.0 as usize];
                match word {
                    Some(word) => Op::Constant(words[(word as usize).min(words.len() - 1)]),
                    None => Op::Load(
                        *new.get_or_insert_with(|| self.b.table(words.clone())),
                        index,
                    ),
                }
            }
            _ => Op::Load(memory, index),
        };
        self.b.define(op, kind)
    }
}
