//! How much of a slow pass is sent to the device at once.
//!
//! Work on a GPU cannot be interrupted, it holds up a window that shares the queue, and the system
//! resets a device that is busy for seconds. So a pass with loops is drawn a band of rows at a time.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use shadewright_frame::Size;

/// Each band runs the vertex stages again, so a tile has no more than this many.
const MOST_BANDS: u32 = 32;
const FEWEST_ROWS: u32 = 16;
/// A band of sky says little about the ground below it.
const MOST_GROWTH: f64 = 4.0;

/// How many pixels of a pass with this pipeline fit in a band; 0 until one has been timed.
#[derive(Default)]
pub struct Pace(AtomicU64);

impl Pace {
    /// The height of a band in a tile of that size.
    pub fn rows(&self, tile: Size) -> u32 {
        let step = tile
            .height
            .div_ceil(MOST_BANDS)
            .next_multiple_of(FEWEST_ROWS);
        let rows = self.0.load(Ordering::Relaxed) / u64::from(tile.width);
        (rows.min(tile.height.next_multiple_of(step).into()) as u32 / step).max(1) * step
    }

    /// From a band of so many pixels that took `time`, where it should have taken `aim`.
    pub fn learn(&self, pixels: usize, time: Duration, aim: Duration) {
        let fitting = pixels as f64 * aim.div_duration_f64(time);
        let most = self.0.load(Ordering::Relaxed).max(pixels as u64) as f64 * MOST_GROWTH;
        self.0.store(fitting.min(most) as u64, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_start_thin_and_follow_the_time_that_they_take() {
        let (pace, tile) = (Pace::default(), Size::new(1000, 1000));
        let mut heights = vec![pace.rows(tile)];
        for milliseconds in [1, 1, 1, 1, 60, 30, 9000] {
            let rows = pace.rows(tile).min(tile.height) as usize;
            let [time, aim] = [milliseconds, 30].map(Duration::from_millis);
            pace.learn(rows * 1000, time, aim);
            heights.push(pace.rows(tile));
        }
        assert_eq!(heights, [32, 128, 512, 1024, 1024, 480, 480, 32]);
    }
}
