//! Where generated code finds everything.
//!
//! A thread's chunks hold the arrays, the table of buffers, the draw's setup and then the spill
//! slots. [`FRAME`] points between the last two, which are the ones that need short offsets.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use iced_x86::{MemoryOperand, Register};
use rustc_hash::FxHashMap;
use shadewright_ir::ArrayId;

use super::Isa;
use super::widen::{Instance, Wide};
use crate::batch::Slot;
use crate::kernel::{Kernel, Reg};
use crate::lanes::{CHUNK, Chunk};

/// The first lane of the group of columns that is being run.
pub const BATCH: Register = Register::RDI;
pub const FRAME: Register = Register::RSI;
pub const LITERALS: Register = Register::R10;

/// The spill slots that no value is given, for use within one step. They are consecutive.
pub const SCRATCH_SLOTS: [u32; 3] = [0, 1, 2];

/// What the code knows of a buffer.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct BufferEntry {
    pub address: u64,
    pub last: u32,
    /// The last index at which a whole window can be read.
    pub last_window: u32,
}

/// The fields of a [`BufferEntry`], as operands.
#[derive(Clone, Copy)]
pub struct BufferFields {
    pub address: MemoryOperand,
    pub last: MemoryOperand,
    pub last_window: MemoryOperand,
}

pub struct Layout {
    isa: Isa,
    instances: usize,
    array_starts: Vec<usize>,
    buffer_count: usize,
    slot_count: usize,
    setup: Vec<Reg>,
    pub spill_slots: u32,
    /// The lane numbers, and then constants.
    literals: Vec<Chunk>,
    literal_indices: FxHashMap<u32, usize>,
}

pub fn at(base: Register, offset: isize) -> MemoryOperand {
    MemoryOperand::with_base_displ(base, offset as i64)
}

pub fn shifted(memory: MemoryOperand, bytes: usize) -> MemoryOperand {
    MemoryOperand {
        displacement: memory.displacement + bytes as i64,
        displ_size: 1,
        ..memory
    }
}

impl Layout {
    pub fn new(kernel: &Kernel, wide: &Wide, isa: Isa) -> Self {
        Self {
            isa,
            instances: 2 * wide.columns,
            array_starts: kernel.array_starts(),
            buffer_count: kernel.buffers.len(),
            slot_count: kernel.slot_count(),
            setup: wide.setup.clone(),
            spill_slots: SCRATCH_SLOTS.len() as u32,
            literals: vec![Chunk(std::array::from_fn(|lane| lane as u32))],
            literal_indices: FxHashMap::default(),
        }
    }

    /// How many lanes of each row go through the code at once.
    pub fn group_lanes(&self) -> usize {
        self.instances / 2 * self.isa.lanes()
    }

    /// AVX-512 can spread one word over a vector as it reads it. AVX2 needs the word repeated.
    fn words_per_scalar(&self) -> usize {
        self.isa.pick(1, self.isa.lanes())
    }

    fn scalar(&self, base: Register, offset: isize) -> MemoryOperand {
        MemoryOperand {
            is_broadcast: self.isa == Isa::Avx512,
            ..at(base, offset)
        }
    }

    pub fn array_bytes(&self) -> usize {
        self.array_starts[self.array_starts.len() - 1] * self.instances * self.isa.vector_bytes()
    }

    /// The bytes before [`FRAME`].
    pub fn frame_offset(&self) -> usize {
        let setup_bytes = self.setup.len() * self.words_per_scalar() * size_of::<u32>();
        (self.array_bytes() + self.buffer_count * size_of::<BufferEntry>() + setup_bytes)
            .next_multiple_of(size_of::<Chunk>())
    }

    pub fn slot_count(&self) -> usize {
        self.slot_count
    }

    pub fn chunks(&self) -> usize {
        (self.frame_offset() + self.spill_slots as usize * self.isa.vector_bytes())
            .div_ceil(size_of::<Chunk>())
    }

    fn in_chunks(&self, offset: usize) -> MemoryOperand {
        at(FRAME, offset as isize - self.frame_offset() as isize)
    }

    pub fn arrays(&self) -> MemoryOperand {
        self.in_chunks(0)
    }

    /// The first of an instance's vectors for an array, and the index of its last.
    pub fn array(&self, array: ArrayId, instance: Instance) -> (MemoryOperand, u32) {
        let (start, end) = (
            self.array_starts[array.0 as usize],
            self.array_starts[array.0 as usize + 1],
        );
        assert!(
            start < end,
            "an index cannot be clamped into an empty array"
        );
        let first = start * self.instances + instance.index() * (end - start);
        (
            self.in_chunks(first * self.isa.vector_bytes()),
            (end - start - 1) as u32,
        )
    }

    pub fn buffer(&self, buffer: u32) -> BufferFields {
        assert!((buffer as usize) < self.buffer_count);
        let field = |offset| {
            self.in_chunks(self.array_bytes() + buffer as usize * size_of::<BufferEntry>() + offset)
        };
        BufferFields {
            address: field(offset_of!(BufferEntry, address)),
            last: field(offset_of!(BufferEntry, last)),
            last_window: field(offset_of!(BufferEntry, last_window)),
        }
    }

    pub fn buffer_entries<'a>(&self, chunks: &'a mut [Chunk]) -> &'a mut [BufferEntry] {
        &mut bytemuck::cast_slice_mut(&mut chunks[self.array_bytes() / size_of::<Chunk>()..])
            [..self.buffer_count]
    }

    /// Counted backwards from [`FRAME`].
    pub fn setup_value(&self, index: u32) -> MemoryOperand {
        self.scalar(
            FRAME,
            -(((index as usize + 1) * self.words_per_scalar() * size_of::<u32>()) as isize),
        )
    }

    pub fn write_setup(&self, values: &[u32], chunks: &mut [Chunk]) {
        let words: &mut [u32] =
            bytemuck::cast_slice_mut(&mut chunks[..self.frame_offset() / size_of::<Chunk>()]);
        for (words, reg) in words
            .rchunks_exact_mut(self.words_per_scalar())
            .zip(&self.setup)
        {
            words.fill(values[reg.index()]);
        }
    }

    pub fn spill_slot(&self, slot: u32) -> MemoryOperand {
        at(FRAME, (slot as usize * self.isa.vector_bytes()) as isize)
    }

    pub fn batch_slot(&self, slot: usize, instance: Instance) -> MemoryOperand {
        assert!(slot < self.slot_count);
        let row = slot * size_of::<Slot>() + instance.row() * size_of::<Slot>() / 2;
        at(
            BATCH,
            (row + instance.column() * self.isa.vector_bytes()) as isize,
        )
    }

    pub fn lane_numbers(&self) -> MemoryOperand {
        at(LITERALS, 0)
    }

    pub fn literal(&mut self, bits: u32) -> MemoryOperand {
        let (count, width) = (self.literal_indices.len(), self.words_per_scalar());
        let index = *self.literal_indices.entry(bits).or_insert(count);
        let first = CHUNK + index * width;
        if index == count {
            self.literals
                .resize((first + width).div_ceil(CHUNK), Chunk::splat(0));
            bytemuck::cast_slice_mut(&mut self.literals)[first..][..width].fill(bits);
        }
        self.scalar(LITERALS, (first * size_of::<u32>()) as isize)
    }

    #[cfg(target_arch = "x86_64")]
    pub fn literals(&self) -> &[Chunk] {
        &self.literals
    }
}
