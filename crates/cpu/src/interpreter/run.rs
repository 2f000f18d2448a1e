//! The interpreter's loop.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::{Level, u32x16};
use shadewright_ir::ArrayId;

use super::memory::{Memory, SPAN};
use super::{Extent, Instruction, Place, Program};
use crate::batch::{Batch, Slot};
use crate::kernel::{Side, Step};
use crate::lanes::{CHUNK, Chunk, at_level, gather};
use crate::stage::{Call, Halt};

impl Program {
    fn array_words(&self) -> usize {
        self.array_starts[self.array_starts.len() - 1]
    }

    /// How much memory a thread needs.
    pub fn chunks(&self) -> usize {
        self.register_chunks + self.array_words() * 2 * self.width + SPAN
    }

    /// Readies a thread's memory for batches of one draw.
    pub fn load(&self, values: &[u32], chunks: &mut Vec<Chunk>) {
        chunks.resize(self.chunks().max(chunks.len()), Chunk::splat(0));
        for (place, reg) in &self.setup {
            chunks[place.first_chunk as usize] = Chunk::splat(values[reg.index()]);
        }
    }

    /// Runs a batch, strip by strip, and stops early after a strip for which `is_enough` holds.
    pub fn run(
        &self,
        level: Level,
        call: &Call,
        batch: &mut Batch,
        chunks: &mut [Chunk],
        mut is_enough: impl FnMut(&Batch, usize) -> bool,
    ) -> Result<(), Halt> {
        let needed = call.lanes.div_ceil(CHUNK);
        let width = needed.next_power_of_two().min(self.width);
        for first in (0..needed).step_by(width) {
            chunks[self.register_chunks..][..self.array_words() * 2 * width].fill(Chunk::splat(0));
            let memory = Memory {
                chunks: Cell::from_mut(&mut *chunks).as_slice_of_cells(),
                width,
            };
            Strip {
                program: self,
                call,
                memory,
                first,
            }
            .run(level, batch)?;
            if is_enough(batch, (first + width) * CHUNK) {
                break;
            }
        }
        Ok(())
    }
}

/// As many columns of a batch as fit in the registers.
struct Strip<'a> {
    program: &'a Program,
    call: &'a Call<'a>,
    memory: Memory<'a>,
    /// Its first chunk in each of the batch's rows.
    first: usize,
}

impl Strip<'_> {
    fn run(&self, level: Level, batch: &mut Batch) -> Result<(), Halt> {
        let (program, memory) = (self.program, &self.memory);
        for &(dst, slot) in &program.inputs {
            let slot = &batch.slots[slot];
            at_level!(level, _simd => self.input(dst, slot));
        }
        let mut budget = self.call.budget;
        let mut position = 0;
        while let Some(instruction) = program.steps.get(position) {
            position += 1;
            match instruction {
                Instruction::Arithmetic(arithmetic) => arithmetic.run(level, memory),
                Instruction::Other(Step::Label(_) | Step::Loop(_)) => {}
                Instruction::Other(Step::Jump(label)) => {
                    position = program.labels[label.0 as usize]
                }
                Instruction::Other(Step::JumpIfNone { mask, label }) => {
                    if at_level!(level, simd => self.is_none(simd, *mask)) {
                        position = program.labels[label.0 as usize];
                    }
                }
                Instruction::Other(Step::Repeat(label, steps)) => {
                    budget = budget
                        .checked_sub((*steps).into())
                        .ok_or(Halt::OverBudget)?;
                    if self.call.cancel.is_cancelled() {
                        return Err(Halt::Cancelled);
                    }
                    position = program.labels[label.0 as usize];
                }
                Instruction::Other(Step::Output { slot, src }) => {
                    let slot = &mut batch.slots[program.output_slots[*slot as usize]];
                    at_level!(level, _simd => self.output(slot, *src));
                }
                Instruction::Other(step) => at_level!(level, simd => self.transfer(simd, step)),
            }
        }
        Ok(())
    }

    /// Runs a step that moves words between lanes, or to or from memory.
    #[inline(always)]
    fn transfer<S: Simd>(&self, simd: S, step: &Step<Place>) {
        match *step {
            Step::Pick { dst, side, src } => match side {
                Side::Upper => self.copy(dst, src, 0),
                Side::Lower => self.copy(dst, src, self.memory.width),
                Side::Left => self.pick::<0>(dst, src),
                Side::Right => self.pick::<1>(dst, src),
            },
            Step::Load { dst, buffer, index } => self.load(simd, [dst], buffer, [index]),
            Step::LoadPair { dst, buffer, index } => self.load(simd, dst, buffer, index),
            Step::LoadArray { dst, array, index } => self.load_array(dst, array, index),
            Step::StoreArray {
                array,
                index,
                src,
                mask,
            } => self.store_array(simd, array, index, src, mask),
            Step::Report { mask, src } => self.report(simd, mask, src),
            _ => unreachable!("{step:?} is run elsewhere"),
        }
    }

    #[inline(always)]
    fn input(&self, dst: Place, slot: &Slot) {
        let (register, width) = (self.memory.register(dst), self.memory.width);
        for (row, chunks) in
            slot.iter()
                .enumerate()
                .take(if dst.extent == Extent::Both { 2 } else { 1 })
        {
            for (column, &chunk) in chunks[self.first..][..width].iter().enumerate() {
                register.set(row * width + column, chunk);
            }
        }
    }

    #[inline(always)]
    fn output(&self, slot: &mut Slot, src: Place) {
        let (register, width) = (self.memory.register(src), self.memory.width);
        for (row, chunks) in slot.iter_mut().enumerate() {
            for (column, chunk) in chunks[self.first..][..width].iter_mut().enumerate() {
                *chunk = register.get(row * width + column);
            }
        }
    }

    #[inline(always)]
    fn copy(&self, dst: Place, src: Place, skipped: usize) {
        let (dst, src) = (self.memory.register(dst), self.memory.register(src));
        for index in dst.indices() {
            dst.set(index, src.get(index + skipped));
        }
    }

    #[inline(always)]
    fn pick<const SIDE: usize>(&self, dst: Place, src: Place) {
        let (dst, src) = (self.memory.register(dst), self.memory.register(src));
        for index in dst.indices() {
            let mut chunk = src.get(index);
            for pair in chunk.0.as_chunks_mut::<2>().0 {
                *pair = [pair[SIDE]; 2];
            }
            dst.set(index, chunk);
        }
    }

    #[inline(always)]
    fn load<S: Simd, const N: usize>(
        &self,
        simd: S,
        dst: [Place; N],
        buffer: u32,
        indices: [Place; N],
    ) {
        let buffer = &*self.call.buffers[buffer as usize];
        let (dst, indices) = (
            dst.map(|dst| self.memory.register(dst)),
            indices.map(|indices| self.memory.register(indices)),
        );
        for index in dst[0].indices() {
            let mut vectors = [u32x16::splat(simd, 0); N];
            for side in 0..N {
                vectors[side] = indices[side].load(simd, index);
            }
            gather(buffer, &mut vectors);
            for side in 0..N {
                dst[side].store(index, vectors[side]);
            }
        }
    }

    /// The chunk in which one chunk of the strip's lanes keeps that word of an array.
    #[inline(always)]
    fn element(&self, array: ArrayId, word: u32, chunk: usize) -> &Cell<Chunk> {
        let starts = &self.program.array_starts[array.0 as usize..];
        let word = starts[0] + (word as usize).min(starts[1] - starts[0] - 1);
        &self.memory.chunks[self.program.register_chunks + word * 2 * self.memory.width + chunk]
    }

    #[inline(always)]
    fn load_array(&self, dst: Place, array: ArrayId, indices: Place) {
        let is_uniform = indices.extent == Extent::Chunk;
        let (dst, indices) = (self.memory.register(dst), self.memory.register(indices));
        for index in dst.indices() {
            let mut chunk = indices.get(index);
            if is_uniform {
                chunk = self.element(array, chunk.0[0], index).get();
            } else {
                for (lane, word) in chunk.0.iter_mut().enumerate() {
                    *word = self.element(array, *word, index).get().0[lane];
                }
            }
            dst.set(index, chunk);
        }
    }

    #[inline(always)]
    fn store_array<S: Simd>(
        &self,
        simd: S,
        array: ArrayId,
        indices: Place,
        src: Place,
        mask: Place,
    ) {
        let [indices, src, mask] = [indices, src, mask].map(|place| self.memory.register(place));
        for index in 0..2 * self.memory.width {
            let (words, value) = (indices.load(simd, index), src.load(simd, index));
            let mut pending = mask.load(simd, index).simd_eq(u32::MAX);
            // Lanes that agree on the index are stored together.
            while pending.any_true() {
                let word = words[pending.to_bitmask().trailing_zeros() as usize];
                let alike = pending & words.simd_eq(word);
                let element = self.element(array, word, index);
                let old = u32x16::load_array(simd, element.get().0);
                element.set(Chunk(alike.select(value, old).to_array()));
                pending &= !alike;
            }
        }
    }

    #[inline(always)]
    fn report<S: Simd>(&self, simd: S, mask: Place, src: Place) {
        let Some(listener) = &self.call.listener else {
            return;
        };
        let [mask, src] = [mask, src].map(|place| self.memory.register(place));
        let width = self.memory.width;
        for index in 0..2 * width {
            let mut pending = mask.load(simd, index).simd_eq(u32::MAX).to_bitmask();
            while pending != 0 {
                let lane = pending.trailing_zeros() as usize;
                let column = (self.first + index % width) * CHUNK + lane;
                listener.hear(2 * column + index / width, src.get(index).0[lane]);
                pending &= pending - 1;
            }
        }
    }

    #[inline(always)]
    fn is_none<S: Simd>(&self, simd: S, mask: Place) -> bool {
        let mask = self.memory.register(mask);
        let mut any = u32x16::splat(simd, 0);
        for index in mask.indices() {
            any |= mask.load(simd, index);
        }
        any.simd_eq(0).all_true()
    }
}
