//! The pictures that are made of a view, from rough to finished.

use shadewright_frame::Size;

/// The first picture should take about this long, so that a moving view keeps up.
const FIRST_SECONDS: f64 = 0.04;

/// Each rough picture's side is this fraction of the next one's.
const LEAP: u32 = 4;
const ROUGHEST: u32 = 16;

/// Counts are kept for recolouring, so a large window gets less oversampling.
const MOST_POINTS: usize = 40_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pass {
    /// In pixels.
    pub size: Size,
    pub oversample: u32,
}

/// The passes for a picture, given how long a point took in the last one.
pub fn passes(size: Size, oversample: u32, seconds_a_point: f64) -> Vec<Pass> {
    let wanted = (size.area() as f64 * seconds_a_point / FIRST_SECONDS).sqrt();
    let first = (wanted.ceil() as u32).clamp(1, ROUGHEST);
    let divisors = std::iter::successors(Some(first), |&divisor| {
        (divisor > 1).then(|| (divisor / LEAP).max(1))
    });
    let reduced = |divisor| {
        let width = size.width.div_ceil(divisor);
        // Rounded up, so that it covers the whole of the picture.
        let height = (u64::from(size.height) * u64::from(width)).div_ceil(size.width.into());
        Pass {
            size: Size::new(width, height as u32),
            oversample: 1,
        }
    };
    let oversample = oversample.min((MOST_POINTS / size.area()).isqrt() as u32);
    let smoothed = (oversample > 1).then_some(Pass { size, oversample });
    divisors.map(reduced).chain(smoothed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slower_the_view_the_rougher_the_first_picture() {
        let plan = |size, seconds| -> Vec<_> {
            let passes = passes(size, 3, seconds).into_iter();
            passes
                .map(|pass| (pass.size.width, pass.oversample))
                .collect()
        };
        let size = Size::new(1280, 720);
        assert_eq!(plan(size, 1e-8), [(1280, 1), (1280, 3)]);
        assert_eq!(plan(size, 1e-3), [(80, 1), (320, 1), (1280, 1), (1280, 3)]);
        assert_eq!(plan(Size::new(3840, 2160), 0.0), [(3840, 1), (3840, 2)]);
    }
}
