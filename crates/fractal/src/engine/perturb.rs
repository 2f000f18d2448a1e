//! Points iterated as small differences from the reference orbit.
//!
//! A batch of points walks the reference in step, so the orbit and its blocks are read once for
//! all of them, and one exponent serves them all. A point that has to start again from `Z[0]`
//! without the others waits in a pool. The pool is sorted by size and dealt into new batches, so
//! points that can skip the same blocks travel together.

use fearless_simd::Simd;
use shadewright_frame::Cancel;

use super::blocks::{Block, Blocks};
use super::escape::{ESCAPE_NORM, Escape, Limits};
use super::lanes::{Complexes, LANES, LaneSet, Mask, Reals, each_lane, first_lanes};
use super::orbit::{GLITCH_NORM, OrbitPoint};
use crate::wide::{Wide, exp2, exponent_of};

/// A point may start again from `Z[0]` once `|d|²` is this fraction of `|Z|²`, which costs ten bits.
const FREE_NORM: f64 = 1.0 / (1 << 20) as f64;

/// The most that the exponents of `|z|²` differ within a new batch, lest the smallest underflow.
const WIDEST_BATCH: i32 = 256;

/// A batch that starts again with norms further apart than this ratio is better dealt anew.
const UNEVEN: f64 = (1u64 << 40) as f64;

/// A batch that has been half empty for this many steps is dealt anew when it can be.
const THIN_STEPS: u32 = 64;

/// Differences with at least this exponent are iterated as plain floats.
const PLAIN_EXPONENT: i32 = -300;

/// What the points follow.
pub struct Reference {
    pub orbit: Vec<OrbitPoint>,
    pub blocks: Blocks,
    /// Each point's `dc` is given in units of two to this power.
    pub unit: i32,
}

/// A point between batches.
#[derive(Clone, Copy)]
struct PendingPoint {
    /// Its difference from the orbit point at which it will start.
    d: Wide,
    /// The exponent of the larger term of its next value, `d² + dc`.
    size: i32,
    n: u32,
    index: u32,
    /// Mantissa and exponent.
    gain: (f64, f64),
}

/// The points that are being counted together.
struct Tile<'a> {
    reference: &'a Reference,
    points: &'a [[f64; 2]],
    limits: Limits,
    escapes: Vec<Escape>,
    pool: Vec<PendingPoint>,
}

/// The fate of the point at each `dc`. If cancelled, some are left undecided.
#[inline(always)]
pub fn count<S: Simd>(
    simd: S,
    reference: &Reference,
    points: &[[f64; 2]],
    limits: Limits,
    cancel: &Cancel,
) -> Vec<Escape> {
    let mut tile = Tile {
        reference,
        points,
        limits,
        escapes: vec![Escape::UNDECIDED; points.len()],
        pool: Vec::new(),
    };
    let at_first_step = (0..).zip(points).map(|(index, &[re, im])| PendingPoint {
        d: Wide::new(re, im, reference.unit),
        size: reference.unit,
        n: 1,
        index,
        gain: (1.0, 0.0),
    });
    let (mut waiting, mut m): (Vec<_>, _) = (at_first_step.collect(), 1);
    while !waiting.is_empty() {
        let mut rest = waiting.as_slice();
        while let Some(first) = rest.first() {
            let alike = rest.iter().take(LANES);
            let alike = alike.take_while(|other| other.size - first.size <= WIDEST_BATCH);
            let points;
            (points, rest) = rest.split_at(alike.count());
            Batch::new(simd, &tile, points, m).travel(&mut tile, cancel);
        }
        waiting.clear();
        std::mem::swap(&mut waiting, &mut tile.pool);
        // Coarsely, so that neighbours, which tend to end together, stay together.
        waiting.sort_by_key(|point| point.size >> 3);
        m = 0;
    }
    tile.escapes
}

/// Points at the same orbit point. An empty lane has no `d` or `dc`, and so is the reference itself.
struct Batch<S: Simd> {
    simd: S,
    live: LaneSet,
    index: [u32; LANES],
    m: usize,
    /// In units of two to the power `exponent`.
    d: Complexes<S>,
    exponent: i32,
    dc: Complexes<S>,
    /// A point's `n` is its own `start` plus the batch's `steps`.
    start: Reals<S>,
    steps: u32,
    gain: Reals<S>,
    gain_exponent: Reals<S>,
    /// It is thin with fewer points than this.
    quorum: u32,
    /// The steps taken that were not skipped, while it was thin.
    thin_steps: u32,
}

/// The points' whole values, `Z + d`, in units of two to the power `exponent`.
struct Values<S: Simd> {
    z: Complexes<S>,
    norm: Reals<S>,
    reference: (f64, f64),
    exponent: i32,
}

impl<S: Simd> Batch<S> {
    #[inline(always)]
    fn new(simd: S, tile: &Tile, points: &[PendingPoint], m: usize) -> Self {
        let exponents = points.iter().map(|point| point.d.exponent);
        let exponent = exponents.max().unwrap_or_default();
        let [mut re, mut im, mut dc_re, mut dc_im] = [[0.0; LANES]; 4];
        let [mut start, mut gain, mut gain_exponent] = [[0.0; LANES]; 3];
        let mut index = [0; LANES];
        for (lane, point) in points.iter().enumerate().take(LANES) {
            (re[lane], im[lane]) = point.d.in_units(exponent);
            [dc_re[lane], dc_im[lane]] = tile.points[point.index as usize];
            (gain[lane], gain_exponent[lane]) = point.gain;
            (start[lane], index[lane]) = (point.n.into(), point.index);
        }
        Self {
            simd,
            live: first_lanes(points.len()),
            index,
            m,
            d: Complexes::load(simd, &re, &im),
            exponent,
            dc: Complexes::load(simd, &dc_re, &dc_im),
            start: Reals::load(simd, &start),
            steps: 0,
            gain: Reals::load(simd, &gain),
            gain_exponent: Reals::load(simd, &gain_exponent),
            quorum: points.len().div_ceil(2) as u32,
            thin_steps: 0,
        }
    }

    /// Goes on until every point has met its fate or joined the pool.
    #[inline(always)]
    fn travel(mut self, tile: &mut Tile, cancel: &Cancel) {
        let reference = tile.reference;
        while !cancel.is_cancelled() {
            let size = self.normalise();
            if let Some(block) = reference.blocks.longest(self.m, size) {
                self.skip(block, reference.unit);
                continue;
            }
            let mut values = self.values(&reference.orbit[self.m]);
            let before = self.live;
            self.retire(&values, tile);
            if self.m > 0 && self.live != 0 {
                self.rebase(&mut values, tile);
            }
            if self.live == 0 {
                return;
            }
            if self.live != before {
                // What is left may be far smaller, and need another exponent.
                continue;
            }
            let from = self.steps;
            if !self.run(reference, size) {
                self.step(&values, reference.unit);
            }
            if self.live.count_ones() < self.quorum {
                self.thin_steps += self.steps - from;
            }
        }
    }

    /// Brings the largest difference and every gain near 1, and gives a power of two that every
    /// `|d|²` is under.
    #[inline(always)]
    fn normalise(&mut self) -> i32 {
        let largest = exponent_of(self.d.norm().max());
        let size = 2 * self.exponent + largest + 1;
        self.d = self.d.scaled(exp2(-(largest >> 1)));
        self.exponent = (self.exponent + (largest >> 1)).max(Wide::ZERO.exponent);
        let (gain, exponent) = self.gain.split();
        (self.gain, self.gain_exponent) = (gain, self.gain_exponent + exponent);
        size
    }

    /// Nothing escapes inside a block, so one may run past the iteration limit.
    #[inline(always)]
    fn skip(&mut self, block: &Block, unit: i32) {
        let exponent = (block.a.exponent + self.exponent).max(block.b.exponent + unit);
        let a = Complexes::splat(self.simd, block.a.in_units(exponent - self.exponent));
        let b = Complexes::splat(self.simd, block.b.in_units(exponent - unit));
        (self.d, self.exponent) = (self.d.mul_add(a, self.dc.times(b)), exponent);
        self.gain = self.gain * block.a.mantissa_norm();
        self.advance(block.steps, 2 * block.a.exponent);
    }

    #[inline(always)]
    fn advance(&mut self, steps: u32, gain_exponent: i32) {
        self.m += steps as usize;
        self.steps += steps;
        self.gain_exponent = self.gain_exponent + f64::from(gain_exponent);
    }

    #[inline(always)]
    fn values(&self, orbit_point: &OrbitPoint) -> Values<S> {
        let value = orbit_point.value();
        let exponent = value.exponent.max(self.exponent);
        let reference = value.in_units(exponent);
        let z = self
            .d
            .scaled(exp2(self.exponent - exponent))
            .plus(reference);
        Values {
            z,
            norm: z.norm(),
            reference,
            exponent,
        }
    }

    /// Records the points that have met their fate.
    #[inline(always)]
    fn retire(&mut self, values: &Values<S>, tile: &mut Tile) {
        let Limits {
            limit,
            interior_gain,
        } = tile.limits;
        let left = f64::from(limit) - f64::from(self.steps);
        let bound = ESCAPE_NORM * exp2(-2 * values.exponent);
        let escaped = !values.norm.at_most(bound).lanes() & self.start.at_most(left).lanes();
        let interior = self.gain_exponent.below(interior_gain.into()).lanes() & !escaped;
        let ended = self.live & (escaped | interior | !self.start.below(left).lanes());
        if ended == 0 {
            return;
        }
        let norm = (values.norm * exp2(2 * values.exponent)).to_array();
        let start = self.start.to_array();
        for lane in each_lane(ended & escaped) {
            tile.escapes[self.index[lane] as usize] =
                Escape::escaped(start[lane] as u32 + self.steps, norm[lane]);
        }
        for lane in each_lane(ended & interior) {
            tile.escapes[self.index[lane] as usize] = Escape::INTERIOR;
        }
        self.vacate(ended);
    }

    #[inline(always)]
    fn vacate(&mut self, lanes: LaneSet) {
        self.live &= !lanes;
        let live = Mask::of(self.simd, self.live);
        let zero = Complexes::splat(self.simd, (0.0, 0.0));
        (self.d, self.dc) = (self.d.or_else(live, zero), self.dc.or_else(live, zero));
    }

    /// Sends points back to `Z[0]` if any must go: all together if they can, or else by the pool.
    #[inline(always)]
    fn rebase(&mut self, values: &mut Values<S>, tile: &mut Tile) {
        let orbit = &tile.reference.orbit;
        let (re, im) = values.reference;
        let reference_norm = re * re + im * im;
        let d_norm = self.d.norm() * exp2(2 * (self.exponent - values.exponent));
        let mut free = self.live & !d_norm.below(FREE_NORM * reference_norm).lanes();
        let mut forced = values.norm.below(GLITCH_NORM * reference_norm).lanes();
        let is_thin = self.thin_steps >= THIN_STEPS;
        if self.m + 1 == orbit.len() {
            (free, forced) = (self.live, self.live);
        } else if is_thin {
            forced = free;
        } else if orbit[self.m].is_dip() {
            // Squaring would draw the batch's sizes ever further apart.
            forced |= !d_norm.below(reference_norm).lanes();
        }
        if forced & free == 0 {
            return;
        }
        let is_even = values.norm.below(values.norm.max() / UNEVEN).lanes() & self.live == 0;
        if free == self.live && is_even && !is_thin {
            (self.d, self.exponent, self.m) = (values.z, values.exponent, 0);
            values.reference = (0.0, 0.0);
            self.vacate(0);
            return;
        }
        let (re, im) = (values.z.re.to_array(), values.z.im.to_array());
        let (gain, gain_exponent) = (self.gain.to_array(), self.gain_exponent.to_array());
        let start = self.start.to_array();
        for lane in each_lane(free) {
            let d = Wide::new(re[lane], im[lane], values.exponent);
            tile.pool.push(PendingPoint {
                d,
                size: (2 * d.exponent).max(tile.reference.unit),
                n: start[lane] as u32 + self.steps,
                index: self.index[lane],
                gain: (gain[lane], gain_exponent[lane]),
            });
        }
        self.vacate(free);
    }

    /// One iteration at any size: `d ← (Z + z)·d + dc`.
    #[inline(always)]
    fn step(&mut self, values: &Values<S>, unit: i32) {
        let product = values.exponent + self.exponent;
        let exponent = product.max(unit);
        let factor = values
            .z
            .plus(values.reference)
            .scaled(exp2(product - exponent));
        let dc = self.dc.scaled(exp2(unit - exponent));
        (self.d, self.exponent) = (factor.mul_add(self.d, dc), exponent);
        self.gain = self.gain * values.norm;
        self.advance(1, 2 * values.exponent + 2);
    }

    /// The inner loop: iterations in plain floats, until a point needs attention or there may be a
    /// block to take. Says whether it took any.
    #[inline(always)]
    fn run(&mut self, reference: &Reference, size: i32) -> bool {
        if self.exponent < PLAIN_EXPONENT || self.m == 0 {
            return false;
        }
        let end = Blocks::next_chance(self.m, size).min(reference.orbit.len());
        let dc = self.dc.scaled(exp2(reference.unit));
        let (mut d, mut gain) = (self.d.scaled(exp2(self.exponent)), self.gain);
        let mut steps = 0;
        for orbit_point in &reference.orbit[self.m..end] {
            let z = d.plus(orbit_point.z);
            let norm = z.norm();
            if norm.any_outside(orbit_point.guard, ESCAPE_NORM) {
                break;
            }
            gain = gain * norm;
            d = z.plus(orbit_point.z).mul_add(d, dc);
            steps += 1;
        }
        if steps > 0 {
            (self.d, self.exponent, self.gain) = (d, 0, gain);
            self.advance(steps, 2 * steps as i32);
        }
        steps > 0
    }
}
