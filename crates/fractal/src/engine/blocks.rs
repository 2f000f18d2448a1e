//! Bilinear approximation: runs of iterations collapsed to `d ← a·d + b·dc`.

use super::orbit::OrbitPoint;
use crate::wide::Wide;

/// `d²` is dropped while `|d|` is under two to this power times `|Z|`.
const TOLERANCE: i32 = -40;

/// The shortest block has two to this power iterations.
const SHORTEST: u32 = 2;

/// A run of iterations.
#[derive(Clone, Copy)]
pub struct Block {
    pub a: Wide,
    pub b: Wide,
    /// It holds for `|d|²` under two to this power.
    reach: i32,
    pub steps: u32,
}

/// A block with its radius in full, as joining needs it.
#[derive(Clone, Copy)]
struct WideBlock {
    a: Wide,
    b: Wide,
    radius: Wide,
    steps: u32,
}

impl WideBlock {
    fn step(orbit_point: &OrbitPoint) -> Self {
        let z = orbit_point.value();
        Self {
            a: z.shifted(1),
            b: Wide::ONE,
            radius: z.abs().shifted(TOLERANCE),
            steps: 1,
        }
    }

    /// This and then the next, for `|dc|` up to `spread`.
    fn then(self, next: Self, spread: Wide) -> Self {
        let carried = next.radius.excess_over(self.b.abs() * spread, self.a.abs());
        Self {
            a: next.a * self.a,
            b: next.a * self.b + next.b,
            radius: match carried.is_less_than(self.radius) {
                true => carried,
                false => self.radius,
            },
            steps: self.steps + next.steps,
        }
    }

    fn finish(self) -> Block {
        Block {
            a: self.a,
            b: self.b,
            reach: self.radius.norm_exponent(),
            steps: self.steps,
        }
    }
}

/// A binary tree of blocks over an orbit, from `Z[1]` to its end.
pub struct Blocks {
    /// Each level's blocks are twice as long as those before, but for a shorter last one.
    levels: Vec<Vec<Block>>,
}

impl Blocks {
    /// For points no further than `spread` from the reference.
    pub fn new(orbit: &[OrbitPoint], spread: Wide) -> Self {
        let steps = &orbit[1..orbit.len() - 1];
        let leaves = steps.len().div_ceil(1 << SHORTEST);
        let height = leaves.next_power_of_two().ilog2() as usize;
        let levels = (0..=height).map(|level| Vec::with_capacity(leaves.div_ceil(1 << level)));
        let mut blocks = Self {
            levels: levels.collect(),
        };
        blocks.build(steps, height, spread);
        blocks
    }

    fn build(&mut self, steps: &[OrbitPoint], level: usize, spread: Wide) -> Option<WideBlock> {
        let join = |first: WideBlock, next| first.then(next, spread);
        let whole = match level.checked_sub(1) {
            None => steps.iter().map(WideBlock::step).reduce(join),
            Some(below) => steps
                .chunks(1 << SHORTEST << below)
                .flat_map(|half| self.build(half, below, spread))
                .reduce(join),
        }?;
        self.levels[level].push(whole.finish());
        Some(whole)
    }

    /// The longest block from `Z[m]` that holds for every `|d|²` under two to the power `size`.
    #[inline(always)]
    pub fn longest(&self, m: usize, size: i32) -> Option<&Block> {
        let start = m.checked_sub(1)?;
        let aligned = (start.trailing_zeros() + 1).saturating_sub(SHORTEST) as usize;
        let mut longest = None;
        for (level, blocks) in self.levels.iter().enumerate().take(aligned) {
            match blocks.get(start >> SHORTEST >> level) {
                Some(block) if size <= block.reach => longest = Some(block),
                _ => break,
            }
        }
        longest
    }

    /// Where plain steps from `Z[m]` should stop to look for a block again, given the same `size`.
    #[inline(always)]
    pub fn next_chance(m: usize, size: i32) -> usize {
        let stride = match size < 2 * (TOLERANCE + 4) {
            true => 8,
            false => 32,
        };
        m.next_multiple_of(stride) + 1
    }
}
