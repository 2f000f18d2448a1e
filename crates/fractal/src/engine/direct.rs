//! Plain iteration in floats, for views wide enough that floats can tell the pixels apart.

use fearless_simd::Simd;
use shadewright_frame::Cancel;

use super::escape::{ESCAPE_NORM, Escape, Limits};
use super::lanes::{Complexes, LANES, Reals, each_lane, first_lanes};
use crate::wide::exp2;

/// Points run in rounds, and those that are left are packed into full batches between them.
const FIRST_ROUND: u32 = 8;
const LONGEST_ROUND: u32 = 256;

/// A batch of points, at rest between rounds.
#[derive(Clone, Default)]
struct Batch {
    c: [[f64; LANES]; 2],
    z: [[f64; LANES]; 2],
    gain: [f64; LANES],
    index: [u32; LANES],
}

/// Batches that are filled a point at a time.
struct Queue {
    batches: Vec<Batch>,
    points: usize,
}

impl Queue {
    #[inline(always)]
    fn push(&mut self, c: [f64; 2], z: [f64; 2], gain: f64, index: u32) {
        let (batch, lane) = (&mut self.batches[self.points / LANES], self.points % LANES);
        [batch.c[0][lane], batch.c[1][lane]] = c;
        [batch.z[0][lane], batch.z[1][lane]] = z;
        (batch.gain[lane], batch.index[lane]) = (gain, index);
        self.points += 1;
    }
}

/// Whether a point is in the main cardioid or the disc beside it.
#[inline(always)]
fn is_in_main_body([x, y]: [f64; 2]) -> bool {
    let q = (x - 0.25) * (x - 0.25) + y * y;
    q * (q + x - 0.25) < 0.25 * y * y || (x + 1.0) * (x + 1.0) + y * y < 0.0625
}

/// The fate of each point. If cancelled, some are left undecided.
#[inline(always)]
pub fn count<S: Simd>(
    simd: S,
    points: &[[f64; 2]],
    limits: Limits,
    cancel: &Cancel,
) -> Vec<Escape> {
    let mut escapes = vec![Escape::UNDECIDED; points.len()];
    let mut queue = Queue {
        batches: vec![Batch::default(); points.len().div_ceil(LANES)],
        points: 0,
    };
    for (index, &c) in points.iter().enumerate() {
        if is_in_main_body(c) {
            escapes[index] = Escape::INTERIOR;
        } else {
            queue.push(c, c, 1.0, index as u32);
        }
    }
    // Every point in the queue is at `z[n]`, which has yet to be tested.
    let mut n = 1;
    while queue.points > 0 && n <= limits.limit && !cancel.is_cancelled() {
        let steps = n
            .clamp(FIRST_ROUND, LONGEST_ROUND)
            .min(limits.limit - n + 1);
        let waiting = std::mem::take(&mut queue.points);
        for number in 0..waiting.div_ceil(LANES) {
            let batch = queue.batches[number].clone();
            let used = first_lanes((waiting - number * LANES).min(LANES));
            let run = Run::of(simd, &batch, steps);
            let escaped = used & run.taken.below(steps.into()).lanes();
            let interior = used & !escaped & run.gain.below(exp2(limits.interior_gain)).lanes();
            let (taken, norm) = (run.taken.to_array(), run.z.norm().to_array());
            for lane in each_lane(escaped) {
                escapes[batch.index[lane] as usize] =
                    Escape::escaped(n + taken[lane] as u32, norm[lane]);
            }
            for lane in each_lane(interior) {
                escapes[batch.index[lane] as usize] = Escape::INTERIOR;
            }
            let (re, im, gain) = (
                run.z.re.to_array(),
                run.z.im.to_array(),
                run.gain.to_array(),
            );
            for lane in each_lane(used & !escaped & !interior) {
                let c = [batch.c[0][lane], batch.c[1][lane]];
                queue.push(c, [re[lane], im[lane]], gain[lane], batch.index[lane]);
            }
        }
        n += steps;
    }
    escapes
}

/// A batch after a round. A point that escapes stays where it first did so.
struct Run<S: Simd> {
    z: Complexes<S>,
    gain: Reals<S>,
    taken: Reals<S>,
}

impl<S: Simd> Run<S> {
    #[inline(always)]
    fn of(simd: S, batch: &Batch, steps: u32) -> Self {
        let c = Complexes::load(simd, &batch.c[0], &batch.c[1]);
        let mut z = Complexes::load(simd, &batch.z[0], &batch.z[1]);
        let mut gain = Reals::load(simd, &batch.gain);
        let mut taken = Reals::splat(simd, 0.0);
        for _ in 0..steps {
            let norm = z.norm();
            let is_near = norm.at_most(ESCAPE_NORM);
            let next = Complexes {
                re: z.im.mul_take(z.im, z.re.mul_add(z.re, c.re)),
                im: (z.re + z.re).mul_add(z.im, c.im),
            };
            z = next.or_else(is_near, z);
            taken = is_near.select(taken + 1.0, taken);
            gain = gain * (norm * 4.0);
        }
        Self { z, gain, taken }
    }
}
