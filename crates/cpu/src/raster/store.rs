//! Takes a batch's results through the depth test and blending to the targets, in drawing order.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u32x16};
use shadewright_frame::{Blend, Compare, DepthTest, Format};
use shadewright_math::{Function, Kind, Machine, Primitive, Scalar};

use super::band::{Canvas, Target};
use super::batcher::Run;
use super::blend::{ByAlpha, Colours, blend, channels};
use super::feed::evaluate;
use super::job::Job;
use super::polygon::DEPTH_PLANE;
use crate::batch::Batch;
use crate::kernel::Operation;
use crate::lanes::{CHUNK, Lanes, lane_numbers, prefetch, saturate};

/// The slots in which a kernel leaves its results.
pub struct Outputs {
    /// For each target, its packed colour or the first of its four channels.
    pub colours: Vec<usize>,
    pub kept: Option<usize>,
    pub depth: Option<usize>,
}

/// Whether every covered pixel gets its fragment's colour, whatever was there.
pub fn only_replaces(job: &Job) -> bool {
    job.draw.blend == Blend::REPLACE && job.draw.depth.is_none() && job.outputs.kept.is_none()
}

pub fn clear(target: &mut Target, width: usize, colour: [f32; 4]) {
    let colour = colour.map(f32::to_bits);
    if target.format == Format::Rgba8 {
        return target.words.fill(pack(&mut Scalar, colour));
    }
    for (plane, &channel) in target
        .words
        .chunks_exact_mut(width)
        .zip(colour.iter().cycle())
    {
        plane.fill(round(&mut Scalar, target.format, channel));
    }
}

/// Fetches the pixels that a batch will go to, while its kernel runs.
#[inline(always)]
pub fn prepare(runs: &[Run], canvas: &Canvas) {
    if let [
        Target {
            format: Format::Rgba8,
            words,
        },
    ] = &canvas.targets[..]
    {
        for run in runs.iter().filter(|run| run.len > 2 * CHUNK) {
            for row in 0..2 {
                if let Some(row_span) = RowSpan::new(run, row, canvas) {
                    prefetch(&words[row_span.pixel..][..row_span.len]);
                }
            }
        }
    }
}

/// The covered pixels in one row of a run.
#[derive(Clone, Copy)]
struct RowSpan {
    lane: usize,
    /// Counted along the canvas's rows, from its top left.
    pixel: usize,
    len: usize,
}

impl RowSpan {
    #[inline(always)]
    fn new(run: &Run, row: usize, canvas: &Canvas) -> Option<Self> {
        let span = run.covered[row];
        (!span.is_empty()).then(|| Self {
            lane: run.first_lane + (span.start - run.x) as usize,
            pixel: (run.y + row as i32 - canvas.rows.start) as usize * canvas.width
                + (span.start - canvas.left) as usize,
            len: (span.end - span.start) as usize,
        })
    }
}

#[inline(always)]
pub fn store<S: Simd>(
    simd: S,
    job: &Job,
    runs: &[Run],
    batch: &Batch,
    canvas: &mut Canvas,
    depths: &mut [u32],
) {
    let is_plain = job.draw.depth.is_none()
        && matches!(
            canvas.targets[..],
            [Target {
                format: Format::Rgba8,
                ..
            }]
        );
    match job.by_alpha {
        _ if is_plain && only_replaces(job) => copy(job.outputs.colours[0], runs, batch, canvas),
        Some(mode) if is_plain && job.draw.blend != Blend::REPLACE => {
            lay_over(simd, mode, &job.outputs, runs, batch, canvas)
        }
        _ => store_any(simd, job, runs, batch, canvas, depths),
    }
}

#[inline(always)]
fn copy(slot: usize, runs: &[Run], batch: &Batch, canvas: &mut Canvas) {
    for run in runs {
        for row in 0..2 {
            if let Some(RowSpan { lane, pixel, len }) = RowSpan::new(run, row, canvas) {
                canvas.targets[0].words[pixel..][..len]
                    .copy_from_slice(&batch.row(slot, row)[lane..][..len]);
            }
        }
    }
}

/// What nearly every sprite needs.
#[inline(always)]
fn lay_over<S: Simd>(
    simd: S,
    mode: ByAlpha,
    outputs: &Outputs,
    runs: &[Run],
    batch: &Batch,
    canvas: &mut Canvas,
) {
    // Each pixel row is an upper or a lower one for good, so its pixels still arrive in order.
    for row in 0..2 {
        let colours = channels!(|at| batch.row(outputs.colours[0] + at, row));
        let kept = outputs.kept.map(|slot| batch.row(slot, row));
        for run in runs {
            let Some(RowSpan { lane, pixel, len }) = RowSpan::new(run, row, canvas) else {
                continue;
            };
            let words = &mut canvas.targets[0].words[pixel..];
            for done in (0..len).step_by(CHUNK) {
                let lanes = lane + done..lane + done + CHUNK;
                let source = channels!(|at| u32x16::from_slice(simd, &colours[at][lanes.clone()]));
                let alpha: f32x16<S> = source[3].bitcast();
                // Most of a sprite is clear or opaque. Lanes past the end can only force the slow path.
                if mode.ignores_clear && alpha.simd_le(0.0).all_true() {
                    continue;
                }
                let old = read(simd, &words[done..]);
                let new = if mode.keeps_opaque && alpha.simd_ge(1.0).all_true() {
                    pack(&mut Lanes(simd), source)
                } else {
                    let source = channels!(|at| saturate(source[at].bitcast()));
                    let blended = mode.blend(source, unpack(old));
                    pack(&mut Lanes(simd), channels!(|at| blended[at].bitcast()))
                };
                if kept.is_none() && len - done >= CHUNK {
                    write(&mut words[done..], new);
                    continue;
                }
                let mut mask = lane_numbers(simd).simd_lt((len - done) as i32);
                if let Some(kept) = kept {
                    mask &= u32x16::from_slice(simd, &kept[lanes.clone()]).simd_eq(u32::MAX);
                }
                write(&mut words[done..], mask.select(new, old));
            }
        }
    }
}

/// Sixteen pixels of one row, in the batch and on the canvas.
#[derive(Clone, Copy)]
struct Group<'a, S: Simd> {
    simd: S,
    batch: &'a Batch,
    row: usize,
    lane: usize,
    /// Counted from the canvas's top left.
    x: usize,
    y: usize,
    width: usize,
}

#[inline(always)]
fn store_any<S: Simd>(
    simd: S,
    job: &Job,
    runs: &[Run],
    batch: &Batch,
    canvas: &mut Canvas,
    depths: &mut [u32],
) {
    for run in runs {
        for (row, span) in run.covered.into_iter().enumerate() {
            if span.is_empty() {
                continue;
            }
            let (lane, len) = (
                run.first_lane + (span.start - run.x) as usize,
                (span.end - span.start) as usize,
            );
            let (x, y) = (
                (span.start - canvas.left) as usize,
                (run.y + row as i32 - canvas.rows.start) as usize,
            );
            for done in (0..len).step_by(CHUNK) {
                let group = Group {
                    simd,
                    batch,
                    row,
                    lane: lane + done,
                    x: x + done,
                    y,
                    width: canvas.width,
                };
                let mut mask = lane_numbers(simd).simd_lt((len - done) as i32);
                if let Some(slot) = job.outputs.kept {
                    mask &= group.result(slot).simd_eq(u32::MAX);
                }
                if let Some(test) = job.draw.depth {
                    let anchor = run.shape.polygon.anchor;
                    let depth = match job.outputs.depth {
                        Some(slot) => group.result(slot).bitcast(),
                        None => evaluate(
                            run.shape.planes[DEPTH_PLANE],
                            (lane_numbers(simd) + (span.start + done as i32 - anchor[0]))
                                .to_float(),
                            f32x16::splat(simd, (run.y + row as i32 - anchor[1]) as f32),
                        ),
                    };
                    mask = group.test_depth(test, saturate(depth), mask, depths);
                }
                for (target, &slot) in canvas.targets.iter_mut().zip(&job.outputs.colours) {
                    match target.format {
                        Format::Rgba8 => {
                            group.store_bytes(job.draw.blend, slot, mask, target.words)
                        }
                        format => {
                            group.store_floats(job.draw.blend, slot, mask, format, target.words)
                        }
                    }
                }
            }
        }
    }
}

impl<S: Simd> Group<'_, S> {
    #[inline(always)]
    fn result(self, slot: usize) -> u32x16<S> {
        u32x16::from_slice(
            self.simd,
            &self.batch.row(slot, self.row)[self.lane..][..CHUNK],
        )
    }

    #[inline(always)]
    fn colours(self, slot: usize) -> Colours<S> {
        channels!(|at| self.result(slot + at).bitcast())
    }

    #[inline(always)]
    fn test_depth(
        self,
        test: DepthTest,
        depth: f32x16<S>,
        mask: mask32x16<S>,
        depths: &mut [u32],
    ) -> mask32x16<S> {
        let words = &mut depths[self.y * self.width + self.x..];
        let old = read(self.simd, words);
        let passes = match test.compare {
            Compare::Less => mask & depth.simd_lt(old.bitcast::<f32x16<S>>()),
            Compare::LessEqual => mask & depth.simd_le(old.bitcast::<f32x16<S>>()),
            Compare::Always => mask,
        };
        if test.write {
            write(words, passes.select(depth.bitcast(), old));
        }
        passes
    }

    #[inline(always)]
    fn store_bytes(self, mode: Blend, slot: usize, mask: mask32x16<S>, words: &mut [u32]) {
        let words = &mut words[self.y * self.width + self.x..];
        let old = read(self.simd, words);
        let new = if mode == Blend::REPLACE {
            self.result(slot)
        } else {
            let source = self.colours(slot);
            let blended = blend(mode, channels!(|at| saturate(source[at])), unpack(old));
            pack(&mut Lanes(self.simd), channels!(|at| blended[at].bitcast()))
        };
        write(words, mask.select(new, old));
    }

    #[inline(always)]
    fn store_floats(
        self,
        mode: Blend,
        slot: usize,
        mask: mask32x16<S>,
        format: Format,
        words: &mut [u32],
    ) {
        let words = &mut words[4 * self.y * self.width + self.x..];
        let mut new = self.colours(slot);
        if mode != Blend::REPLACE {
            if format == Format::Rgba16 {
                new = channels!(|at| saturate(new[at]));
            }
            new = blend(
                mode,
                new,
                channels!(|at| read(self.simd, &words[at * self.width..]).bitcast()),
            );
        }
        for (channel, new) in new.into_iter().enumerate() {
            let (words, new) = (
                &mut words[channel * self.width..],
                round(&mut Lanes(self.simd), format, new.bitcast()),
            );
            write(words, mask.select(new, read(self.simd, words)));
        }
    }
}

#[inline(always)]
fn unpack<S: Simd>(words: u32x16<S>) -> Colours<S> {
    channels!(|at| ((words >> (8 * at as u32)) & 0xff)
        .bitcast::<i32x16<S>>()
        .to_float::<f32x16<S>>()
        * (1.0 / 255.0))
}

#[inline(always)]
fn pack<M: Machine>(machine: &mut M, colour: [M::Value; 4]) -> M::Value {
    let mut word = machine.constant(Kind::Int, Operation::UNPACKED);
    channels!(|at| word = Operation::pack_byte(machine, at as u8, [colour[at], word, word]));
    word
}

/// The bits that a float target keeps of a channel.
#[inline(always)]
fn round<M: Machine>(machine: &mut M, format: Format, mut channel: M::Value) -> M::Value {
    if format == Format::Rgba16Float {
        channel = Function::RoundToHalf.run(machine, [channel; 3]);
    } else if format == Format::Rgba16 {
        for (limit, end) in [(Primitive::Greater, 0f32), (Primitive::Lesser, 1.0)] {
            let end = machine.constant(Kind::Float, end.to_bits());
            channel = machine.apply(limit, [channel, end, channel]);
        }
    }
    Function::CanonicalBits.run(machine, [channel; 3])
}

/// The first sixteen words, or as many as there are before the band ends.
#[inline(always)]
fn read<S: Simd>(simd: S, words: &[u32]) -> u32x16<S> {
    u32x16::load_array(
        simd,
        words
            .first_chunk()
            .copied()
            .unwrap_or_else(|| padded(words)),
    )
}

#[cold]
fn padded(words: &[u32]) -> [u32; CHUNK] {
    std::array::from_fn(|lane| words.get(lane).copied().unwrap_or(0))
}

#[inline(always)]
fn write<S: Simd>(words: &mut [u32], value: u32x16<S>) {
    match words.first_chunk_mut() {
        Some(chunk) => *chunk = value.to_array(),
        None => words.copy_from_slice(&value.to_array()[..words.len()]),
    }
}
