//! A view counted a strip at a time, so that its size does not decide the memory.

use shadewright_frame::{Cancel, Size};

use crate::engine::TILE;
use crate::error::Result;
use crate::{Counts, Plan};

/// About this many points make a strip: plenty of tiles for every thread.
const STRIP_POINTS: u32 = 1 << 20;

/// The points that cover a picture.
pub fn grid(size: Size, oversample: u32) -> Size {
    Size::new(size.width * oversample, size.height * oversample)
}

pub struct Strips {
    grid: Size,
    height: u32,
    top: u32,
}

impl Strips {
    /// Each strip holds whole rows of pixels.
    pub fn new(size: Size, oversample: u32) -> Self {
        let grid = grid(size, oversample);
        let bands = (STRIP_POINTS / TILE / grid.width).max(1);
        Self {
            grid,
            height: bands * TILE / oversample * oversample,
            top: 0,
        }
    }

    pub fn is_done(&self) -> bool {
        self.top == self.grid.height
    }

    pub fn fraction_done(&self) -> f64 {
        f64::from(self.top) / f64::from(self.grid.height)
    }

    pub fn next(&mut self, plan: &Plan, cancel: &Cancel) -> Result<Counts> {
        let rows = self.top..self.grid.height.min(self.top + self.height);
        self.top = rows.end;
        plan.count(self.grid, rows, cancel)
    }
}
