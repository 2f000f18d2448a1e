//! Fills a batch's inputs from the polygons that its lanes lie in.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use super::job::Job;
use super::painter::Run;
use super::polygon::{INVERSE_W_PLANE, Plane};
use crate::batch::{Batch, GRAIN};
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

#[inline(always)]
pub fn feed<S: Simd>(simd: S, job: &Job, runs: &[Run], lanes: usize, batch: &mut Batch) {
    for (slot, (&source, &(_, rate))) in job
        .sources
        .iter()
        .zip(&job.fragments.kernel().inputs)
        .enumerate()
    {
        for row in 0..if rate == Rate::Lane { 2 } else { 1 } {
            let words = batch.row_mut(slot, row);
            fill_row(simd, source, runs, row, words);
            if source == Source::Covered {
                words[lanes..lanes.next_power_of_two().max(GRAIN)].fill(0);
            }
        }
    }
}

/// A run's last vector spills into the next run's lanes, which are written after it.
#[inline(always)]
fn fill_row<S: Simd>(simd: S, source: Source, runs: &[Run], row: usize, lanes: &mut [u32]) {
    macro_rules! fill {
        ($run:ident, from $origin:expr, |$x:pat_param| $value:expr) => {{
            let mut x = lane_numbers(simd) + ($run.x - $origin);
            for chunk in lanes[$run.first_lane..][..$run.len.next_multiple_of(CHUNK)]
                .as_chunks_mut::<CHUNK>()
                .0
            {
                let $x = x;
                *chunk = $value.bitcast::<u32x16<S>>().to_array();
                x += CHUNK as i32;
            }
        }};
    }
    for run in runs {
        let (planes, polygon) = (run.shape.planes, run.shape.polygon);
        let y = run.y + row as i32;
        let (origin, rows_down) = (polygon.anchor[0], y - polygon.anchor[1]);
        match source {
            Source::Column => fill!(run, from 0, |x| (x.to_float::<f32x16<S>>() + 0.5)),
            Source::Row { first, step } => {
                fill!(run, from 0, |_| f32x16::splat(simd, first + step * y as f32))
            }
            Source::Plane(index) => match planes[index] {
                plane if plane.across == 0.0 => {
                    fill!(run, from 0, |_| f32x16::splat(simd, plane.in_row(rows_down)))
                }
                plane => fill!(run, from origin, |x| evaluate(plane, x, rows_down)),
            },
            Source::Perspective(index) => {
                let (plane, inverse_w) = (planes[index], planes[INVERSE_W_PLANE]);
                fill!(run, from origin, |x| (evaluate(plane, x, rows_down) / evaluate(inverse_w, x, rows_down) + plane.base));
            }
            Source::Facing => {
                fill!(run, from 0, |_| i32x16::splat(simd, -i32::from(polygon.is_front)))
            }
            Source::Covered => {
                fill!(run, from 0, |x| words(x.simd_ge(run.covered[row].start) & x.simd_lt(run.covered[row].end)))
            }
        }
    }
}

/// A plane's values at places that are counted from its anchor.
#[inline(always)]
pub fn evaluate<S: Simd>(plane: Plane, columns: i32x16<S>, rows_down: i32) -> f32x16<S> {
    columns.to_float::<f32x16<S>>() * plane.across + plane.in_row(rows_down)
}
