//! The interpreter's registers and arrays, which a step's operands and results may share.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::{MAX_WIDTH, Place};
use crate::lanes::Chunk;

/// The chunks of the largest register. Memory has this many to spare at its end.
pub const SPAN: usize = 2 * MAX_WIDTH;

#[derive(Clone, Copy)]
pub struct Memory<'a> {
    pub chunks: &'a [Cell<Chunk>],
    /// The chunks of each row that are being run: a power of two.
    pub width: usize,
}

impl<'a> Memory<'a> {
    /// One row of a register in a strip of the full width.
    #[inline(always)]
    pub fn row(self, first_chunk: u32) -> &'a [Cell<Chunk>; MAX_WIDTH] {
        let first = first_chunk as usize;
        self.chunks[first..first + MAX_WIDTH]
            .try_into()
            .expect("the lengths agree")
    }

    #[inline(always)]
    pub fn register(self, place: Place) -> Register<'a> {
        let chunks = self.chunks[place.first_chunk as usize..]
            .first_chunk()
            .expect("memory is padded");
        Register {
            chunks,
            last: (place.extent.chunks(self.width) - 1) % SPAN,
        }
    }
}

/// A register's chunks, the upper row first. A short one repeats, and so serves as a longer one.
#[derive(Clone, Copy)]
pub struct Register<'a> {
    chunks: &'a [Cell<Chunk>; SPAN],
    last: usize,
}

impl Register<'_> {
    #[inline(always)]
    pub fn indices(self) -> std::ops::Range<usize> {
        0..self.last + 1
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Chunk {
        self.chunks[index & self.last].get()
    }

    #[inline(always)]
    pub fn set(self, index: usize, chunk: Chunk) {
        self.chunks[index & self.last].set(chunk);
    }

    #[inline(always)]
    pub fn load<S: Simd>(self, simd: S, index: usize) -> u32x16<S> {
        self.get(index).vector(simd)
    }

    #[inline(always)]
    pub fn store<S: Simd>(self, index: usize, value: u32x16<S>) {
        self.set(index, value.into());
    }
}
