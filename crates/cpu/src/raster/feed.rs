//! Fills a batch's inputs from the polygons that its lanes lie in.
//!
//! The last vector of a run spills into the lanes of the next, which are written after it.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use super::batcher::Run;
use super::job::Job;
use super::polygon::{INVERSE_W_PLANE, Plane, Shape};
use crate::batch::{Batch, GRAIN, ROW_LANES};
use crate::kernel::Rate;
use crate::lanes::{CHUNK, lane_numbers, words};

/// Where one input of a fragment comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// `gl_FragCoord.x`.
    Column,
    /// `first` in the top row, and `step` more in each that follows.
    Row {
        first: f32,
        step: f32,
    },
    /// That plane of the polygon.
    Plane(usize),
    Perspective(usize),
    Facing,
    Covered,
}

/// How far each lane of the upper row is from its polygon's anchor.
#[repr(align(64))]
pub struct LaneOffsets {
    across: [f32; ROW_LANES],
    down: [f32; ROW_LANES],
}

impl Default for LaneOffsets {
    fn default() -> Self {
        Self {
            across: [0.0; ROW_LANES],
            down: [0.0; ROW_LANES],
        }
    }
}

/// Whole vectors over some lanes of a row.
#[inline(always)]
fn vectors<T>(row: &mut [T], first: usize, len: usize) -> &mut [[T; CHUNK]] {
    row[first..][..len.next_multiple_of(CHUNK)]
        .as_chunks_mut()
        .0
}

#[inline(always)]
pub fn feed<S: Simd>(
    simd: S,
    job: &Job,
    runs: &[Run],
    places: &mut LaneOffsets,
    batch: &mut Batch,
) {
    for run in runs {
        let anchor = run.shape.polygon.anchor;
        let mut across = (lane_numbers(simd) + (run.x - anchor[0])).to_float::<f32x16<S>>();
        let down = f32x16::splat(simd, (run.y - anchor[1]) as f32);
        let columns = vectors(&mut places.across, run.first_lane, run.len);
        for (column, row) in
            columns
                .iter_mut()
                .zip(vectors(&mut places.down, run.first_lane, run.len))
        {
            (*column, *row) = (across.to_array(), down.to_array());
            across += CHUNK as f32;
        }
    }
    let inputs = job
        .sources
        .iter()
        .zip(&job.fragments.kernel().inputs)
        .enumerate();
    for runs in runs.chunk_by(|a, b| std::ptr::eq(a.shape.polygon, b.shape.polygon)) {
        let (first, last) = (&runs[0], &runs[runs.len() - 1]);
        let (start, end) = (first.first_lane, last.first_lane + last.len);
        let across = &*vectors(&mut places.across, start, end - start);
        let down = &*vectors(&mut places.down, start, end - start);
        for (slot, (&source, &(_, rate))) in inputs.clone() {
            for row in 0..if rate == Rate::Lane { 2 } else { 1 } {
                let lanes = batch.row_mut(slot, row);
                if source == Source::Covered {
                    fill_covered(simd, runs, row, lanes);
                } else {
                    fill(
                        simd,
                        source,
                        first.shape,
                        [across, down],
                        row,
                        vectors(lanes, start, end - start),
                    );
                }
            }
        }
    }
    if let Some(slot) = job
        .sources
        .iter()
        .position(|&source| source == Source::Covered)
    {
        let used = runs.last().map_or(0, |run| run.first_lane + run.len);
        for row in 0..2 {
            batch.row_mut(slot, row)[used..used.next_power_of_two().max(GRAIN)].fill(0);
        }
    }
}

#[inline(always)]
fn fill_covered<S: Simd>(simd: S, runs: &[Run], row: usize, lanes: &mut [u32]) {
    for run in runs {
        let (mut x, span) = (lane_numbers(simd) + run.x, run.covered[row]);
        for vector in vectors(lanes, run.first_lane, run.len) {
            *vector = words(x.simd_ge(span.start) & x.simd_lt(span.end)).to_array();
            x += CHUNK as i32;
        }
    }
}

#[inline(always)]
fn fill<S: Simd>(
    simd: S,
    source: Source,
    shape: Shape,
    [across, down]: [&[[f32; CHUNK]]; 2],
    row: usize,
    lanes: &mut [[u32; CHUNK]],
) {
    macro_rules! fill {
        (|$x:pat_param, $y:pat_param| $value:expr) => {
            for ((vector, &x), &y) in lanes.iter_mut().zip(across).zip(down) {
                let ($x, $y) = (
                    f32x16::load_array(simd, x),
                    f32x16::load_array(simd, y) + row as f32,
                );
                *vector = $value.bitcast::<u32x16<S>>().to_array();
            }
        };
    }
    let [left, top] = shape.polygon.anchor.map(|pixel| pixel as f32);
    match source {
        Source::Column => fill!(|x, _| (x + (left + 0.5))),
        Source::Row { first, step } => fill!(|_, y| (y * step + (first + step * top))),
        Source::Plane(index) => match shape.planes[index] {
            // Its bits may be an integer's.
            Plane {
                start,
                across: 0.0,
                down: 0.0,
                ..
            } => fill!(|_, _| f32x16::splat(simd, start)),
            plane => fill!(|x, y| evaluate(plane, x, y)),
        },
        Source::Perspective(index) => {
            let (plane, inverse_w) = (shape.planes[index], shape.planes[INVERSE_W_PLANE]);
            fill!(|x, y| (evaluate(plane, x, y) / evaluate(inverse_w, x, y) + plane.base));
        }
        Source::Facing => fill!(|_, _| i32x16::splat(simd, -i32::from(shape.polygon.is_front))),
        Source::Covered => unreachable!("it is filled run by run"),
    }
}

/// A plane's values at places that are counted from its anchor.
#[inline(always)]
pub fn evaluate<S: Simd>(plane: Plane, across: f32x16<S>, down: f32x16<S>) -> f32x16<S> {
    across * plane.across + (down * plane.down + plane.start)
}
