//! Counts to pixels.

use std::sync::LazyLock;

use palette::{LinSrgb, Srgb};
use rayon::prelude::*;
use shadewright_frame::Size;

use super::{Colouring, gradient, turns};
use crate::{Counts, Escape};

const PALETTE_STEPS: usize = 4096;

/// Enough for every dark sRGB value to have steps of its own.
const LIGHT_STEPS: usize = 1 << 14;

static TO_SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let encode = |step| {
        let light = step as f32 / (LIGHT_STEPS - 1) as f32;
        Srgb::<u8>::from_linear(LinSrgb::new(light, light, light)).red
    };
    (0..LIGHT_STEPS).map(encode).collect()
});

/// A colouring, ready to be applied.
pub struct Colourer {
    colouring: Colouring,
    cycle: Vec<[f32; 3]>,
    interior: [f32; 3],
}

impl Colourer {
    /// Blends the palette.
    pub fn new(colouring: &Colouring) -> Self {
        Self {
            cycle: gradient::cycle(colouring.palette.colours(), PALETTE_STEPS),
            interior: gradient::linear(colouring.interior),
            colouring: colouring.clone(),
        }
    }

    /// An opaque pixel for every `oversample` by `oversample` counts, averaged in linear light.
    /// `above` is the row of counts before these, if they are not the top of the picture.
    pub fn paint(
        &self,
        counts: &Counts,
        above: Option<&[Escape]>,
        oversample: u32,
    ) -> Vec<[u8; 4]> {
        let size = Size::new(
            counts.size.width / oversample,
            counts.size.height / oversample,
        );
        let (side, across) = (oversample as usize, counts.size.width as usize);
        let row = |y: usize| &counts.escapes[y * across..][..across];
        let mut pixels = vec![[0; 4]; size.area()];
        let band = 8 * size.width.max(1) as usize;
        let bands = pixels.par_chunks_mut(band).enumerate();
        bands.for_each(|(number, band)| {
            let mut y = 8 * number * side;
            let mut previous = match y.checked_sub(1).map(row).or(above) {
                Some(before) => self.heights(before),
                None => self.heights_before(row(0), row(1.min(counts.size.height as usize - 1))),
            };
            for pixels in band.chunks_mut(size.width as usize) {
                let mut sums = vec![[0.0; 3]; pixels.len()];
                for _ in 0..side {
                    let heights = self.heights(row(y));
                    self.add_row(&heights, &previous, side, &mut sums);
                    (previous, y) = (heights, y + 1);
                }
                let scale = (LIGHT_STEPS - 1) as f32 / (side * side) as f32;
                let to_srgb = TO_SRGB.as_slice();
                for (pixel, sum) in pixels.iter_mut().zip(sums) {
                    let step = |light: f32| ((light * scale + 0.5) as usize).min(LIGHT_STEPS - 1);
                    let [red, green, blue] = sum.map(|light| to_srgb[step(light)]);
                    *pixel = [red, green, blue, 255];
                }
            }
        });
        pixels
    }

    /// Turns of the palette for each count; NaN inside the set.
    fn heights(&self, row: &[Escape]) -> Vec<f64> {
        let density = self.colouring.density;
        let height = |escape: &Escape| turns(escape.smooth().unwrap_or(f64::NAN)) * density;
        row.iter().map(height).collect()
    }

    /// A row to stand above the picture, which carries on the slope of its first two.
    fn heights_before(&self, first: &[Escape], second: &[Escape]) -> Vec<f64> {
        let pairs = self.heights(first).into_iter().zip(self.heights(second));
        pairs.map(|(first, second)| 2.0 * first - second).collect()
    }

    fn add_row(&self, heights: &[f64], above: &[f64], side: usize, sums: &mut [[f32; 3]]) {
        let across = heights.len();
        let start = self.colouring.offset.rem_euclid(1.0);
        let mut left = 2.0 * heights[0] - heights[1.min(across - 1)];
        let pixels = heights.chunks_exact(side).zip(above.chunks_exact(side));
        for (sum, (heights, above)) in sums.iter_mut().zip(pixels) {
            for (&height, &above) in heights.iter().zip(above) {
                let colour = if height.is_nan() {
                    self.interior
                } else {
                    let step = ((height + start) * PALETTE_STEPS as f64) as i64 as usize;
                    let slope = [height - left, height - above].map(|rise| rise * across as f64);
                    self.lit(self.cycle[step % PALETTE_STEPS], slope.map(|s| s as f32))
                };
                *sum = [0, 1, 2].map(|channel| sum[channel] + colour[channel]);
                left = height;
            }
        }
    }

    /// Lights a colour from the top left. The slope is in turns of the palette for each width of
    /// the picture, so that the look does not change with its size.
    #[inline(always)]
    fn lit(&self, colour: [f32; 3], slope: [f32; 2]) -> [f32; 3] {
        /// The slope at which the ground tilts half as far as it ever does.
        const KNEE: f32 = 10.0;
        let [right, down] = slope.map(|rise| if rise.is_nan() { 0.0 } else { rise });
        let steepness = (right * right + down * down).sqrt();
        let facing = (0.6 * right + 0.8 * down) / (steepness + KNEE);
        let relief = self.colouring.relief as f32;
        let (lit, shaded) = (relief * facing.max(0.0), relief * (-facing).max(0.0));
        let shade = (1.0 - 0.8 * shaded) * (1.0 - 0.8 * shaded);
        let (gain, gleam) = (shade * (1.0 + 0.9 * lit), 0.25 * lit * lit * lit);
        colour.map(|light| (light * gain + gleam).min(1.0))
    }
}
