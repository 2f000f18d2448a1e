//! From counts to colours.

mod colourer;
mod gradient;
mod palette;

pub use colourer::Colourer;
pub use palette::{Palette, Rgb};

use crate::Counts;
use crate::error::{Error, Result};

/// How counts are coloured. Changing it never needs a new count.
#[derive(Clone, Debug, PartialEq)]
pub struct Colouring {
    /// The colours that the counts cycle through.
    pub palette: Palette,
    /// Turns of the palette by which it is shifted.
    pub offset: f64,
    /// How quickly it cycles.
    pub density: f64,
    /// From 0 for flat colour to 1 for the counts lit as a landscape.
    pub relief: f64,
    /// The colour of the set itself.
    pub interior: Rgb,
}

impl Default for Colouring {
    fn default() -> Self {
        Self {
            palette: Palette::default(),
            offset: 0.0,
            density: 1.0,
            relief: 0.6,
            interior: Rgb([0; 3]),
        }
    }
}

/// Turns of the palette at a density of 1. The cycling is quick over the few iterations around the
/// whole set, and slows in the depths, where counts change more from one place to the next.
fn turns(smooth_count: f64) -> f64 {
    let root = smooth_count.sqrt();
    root / 8.0 + 3.0 * (1.0 - 1.0 / root)
}

impl Colouring {
    /// The range of densities.
    pub const DENSITIES: std::ops::RangeInclusive<f64> = 0.001..=10_000.0;

    /// Refuses numbers that are out of range.
    pub fn check(&self) -> Result<()> {
        let ranges = [
            ("offset", self.offset, -1e6..=1e6),
            ("density", self.density, Self::DENSITIES),
            ("relief", self.relief, 0.0..=1.0),
        ];
        for (name, value, range) in ranges {
            if !range.contains(&value) {
                let (low, high) = range.into_inner();
                let message = format!("the {name} must be from {low} to {high}, and is {value:?}");
                return Err(Error::Input(message));
            }
        }
        Ok(())
    }

    /// Sets the density so that most of these counts span one turn of the palette, and the offset
    /// so that they start `shift` turns into it.
    pub fn fit(&mut self, counts: &Counts, shift: f64) {
        let stride = counts.escapes.len() / 10_000 * 2 + 1;
        let spread = counts.escapes.iter().step_by(stride);
        let mut found: Vec<_> = spread.filter_map(|escape| escape.smooth()).collect();
        found.sort_by(f64::total_cmp);
        let share = |hundredths: usize| found.get(found.len() * hundredths / 100).copied();
        let (Some(low), Some(high)) = (share(1).map(turns), share(92).map(turns)) else {
            return;
        };
        let (least, most) = Self::DENSITIES.into_inner();
        let density = (high - low).recip().clamp(least, most);
        self.density = format!("{density:.2e}").parse().unwrap_or(density);
        self.offset = ((shift - low * self.density).rem_euclid(1.0) * 100.0).round() / 100.0;
    }
}
