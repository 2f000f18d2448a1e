//! The memory through which the pipeline hands lanes to a kernel and takes its results.

use bytemuck::Zeroable;

use crate::lanes::{CHUNK, Chunk};

/// The most lanes in each of a batch's two rows.
pub const LANES: usize = 128;

/// Lanes are run in multiples of this many. Those past the last in use must not be covered.
pub const GRAIN: usize = 32;

/// A row has a chunk to spare, so that a whole vector can be read or written at any lane.
pub const ROW_CHUNKS: usize = LANES / CHUNK + 1;

pub const ROW_LANES: usize = ROW_CHUNKS * CHUNK;

/// One input or output of a kernel: an upper and a lower row.
pub type Slot = [[Chunk; ROW_CHUNKS]; 2];

/// A kernel's inputs, and then its outputs.
#[derive(Default)]
pub struct Batch {
    pub slots: Vec<Slot>,
}

impl Batch {
    pub fn make_room(&mut self, slot_count: usize) {
        if self.slots.len() < slot_count {
            self.slots.resize(slot_count, Zeroable::zeroed());
        }
    }

    #[inline(always)]
    pub fn row(&self, slot: usize, row: usize) -> &[u32; ROW_LANES] {
        bytemuck::cast_ref(&self.slots[slot][row])
    }

    #[inline(always)]
    pub fn row_mut(&mut self, slot: usize, row: usize) -> &mut [u32; ROW_LANES] {
        bytemuck::cast_mut(&mut self.slots[slot][row])
    }
}
