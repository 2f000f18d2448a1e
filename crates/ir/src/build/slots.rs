//! Mutable words that hold SSA values, and can be put back as they were.

use crate::Value;

/// A position in [`Slots`].
pub(crate) type Slot = usize;

/// The slots that differ from how they stood at a checkpoint, in order, with what they hold.
pub(super) type Changes = Vec<(Slot, Value)>;

/// A stack of words. Merging costs time for the slots that a branch wrote, not for all of them.
#[derive(Default)]
pub(crate) struct Slots {
    values: Vec<Value>,
    /// By slot: the number of the last checkpoint that it was saved for.
    saved_for: Vec<usize>,
    journal: Vec<Saved>,
    checkpoints: Vec<Checkpoint>,
}

struct Saved {
    slot: Slot,
    value: Value,
    saved_for: usize,
}

#[derive(Clone, Copy)]
struct Checkpoint {
    journal: usize,
    height: usize,
}

impl Slots {
    pub fn height(&self) -> usize {
        self.values.len()
    }

    /// Adds slots on top, and gives the first.
    pub fn allocate(&mut self, values: &[Value]) -> Slot {
        let first = self.height();
        self.values.extend(values);
        self.saved_for.resize(self.values.len(), 0);
        first
    }

    /// Frees `first` and all above it.
    pub fn release(&mut self, first: Slot) {
        self.values.truncate(first);
        self.saved_for.truncate(first);
    }

    pub fn get(&self, slot: Slot) -> Value {
        self.values[slot]
    }

    /// Frees `first` and all above it, and gives what they held.
    pub fn take(&mut self, first: Slot) -> Vec<Value> {
        self.saved_for.truncate(first);
        self.values.split_off(first)
    }

    pub fn set(&mut self, slot: Slot, new: Value) {
        let value = std::mem::replace(&mut self.values[slot], new);
        let number = self.checkpoints.len();
        let outlives = self
            .checkpoints
            .last()
            .is_some_and(|last| slot < last.height);
        if outlives && self.saved_for[slot] != number {
            let saved_for = std::mem::replace(&mut self.saved_for[slot], number);
            self.journal.push(Saved {
                slot,
                value,
                saved_for,
            });
        }
    }

    pub(super) fn checkpoint(&mut self) {
        let (journal, height) = (self.journal.len(), self.height());
        self.checkpoints.push(Checkpoint { journal, height });
    }

    /// What has been written since the checkpoint at that depth, to slots that were there before it.
    pub(super) fn changes(&self, depth: usize) -> Changes {
        let since = self.checkpoints[depth];
        let slots = self.journal[since.journal..].iter().map(|saved| saved.slot);
        let older = slots.filter(|&slot| slot < since.height);
        let mut changes: Changes = older.map(|slot| (slot, self.get(slot))).collect();
        changes.sort_unstable();
        changes.dedup();
        changes
    }

    /// Goes back to the last checkpoint, and forgets it.
    pub(super) fn roll_back(&mut self) {
        let last = self.checkpoints.pop().expect("each block has a checkpoint");
        for saved in self.journal.drain(last.journal..) {
            self.values[saved.slot] = saved.value;
            self.saved_for[saved.slot] = saved.saved_for;
        }
        self.release(last.height);
    }
}
