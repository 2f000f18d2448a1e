//! How much of a slow pass is sent to the device at once.
//!
//! Work on a GPU cannot be interrupted, it holds up a window that shares the queue, and the system
//! resets a device that is busy for seconds. So a pass with loops is drawn a band of rows at a time.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use shadewright_frame::Size;

/// Each band runs the vertex stages again, so a tile has more bands than this only while they run
/// no more than `SPARE_VERTICES` in all.
const MOST_BANDS: u32 = 32;
const SPARE_VERTICES: u64 = 1 << 20;
/// Bands are a multiple of this many rows, unless even that is too slow.
const USUAL_ROWS: u32 = 16;
/// A band of sky says little about the ground below it.
const MOST_GROWTH: f64 = 4.0;

/// How many pixels of a pass with this pipeline fit in a band; 0 until one has been timed.
#[derive(Default)]
pub struct BandSizer(AtomicU64);

impl BandSizer {
    /// The height of a band in a tile of that size, on which so many vertices are drawn.
    pub fn rows(&self, tile: Size, vertices: u64) -> u32 {
        let most_bands = MOST_BANDS.max((SPARE_VERTICES / vertices.max(1)) as u32);
        let fitting = self.0.load(Ordering::Relaxed) / u64::from(tile.width);
        let rows = fitting.min(tile.height.next_multiple_of(USUAL_ROWS).into()) as u32;
        let rows = rows.max(tile.height.div_ceil(most_bands));
        if rows < USUAL_ROWS {
            rows.next_multiple_of(2)
        } else {
            rows - rows % USUAL_ROWS
        }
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
        let (band_sizer, tile) = (BandSizer::default(), Size::new(1000, 1000));
        let mut heights = vec![band_sizer.rows(tile, 4)];
        for milliseconds in [1, 1, 1, 1, 1, 60, 30, 9000] {
            let rows = band_sizer.rows(tile, 4).min(tile.height) as usize;
            let [time, aim] = [milliseconds, 30].map(Duration::from_millis);
            band_sizer.learn(rows * 1000, time, aim);
            heights.push(band_sizer.rows(tile, 4));
        }
        assert_eq!(heights, [2, 8, 32, 128, 512, 1008, 496, 496, 2]);
        assert_eq!(band_sizer.rows(tile, 1_000_000), 32);
    }
}
