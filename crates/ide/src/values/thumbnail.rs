//! A value's map, at a size for a hover.

use shadewright_core::Picture;
use shadewright_core::debug::Legend;

/// VS Code cuts a hover at 100,000 characters, which this many pixels of noise stay under.
const MOST_PIXELS: f64 = 224.0 * 104.0;
const LONGEST_SIDE: f64 = 256.0;

/// A small picture of a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thumbnail {
    /// Its width and height.
    pub size: [u32; 2],
    /// Red, green and blue, top row first.
    pub pixels: Vec<[u8; 3]>,
    /// What its colours stand for, in Markdown.
    pub key: String,
}

impl Thumbnail {
    /// `None` if the map is one colour. However few its NaNs and infinities are, they are kept.
    pub(super) fn of(map: &Picture, legend: &Legend, key: String) -> Option<Self> {
        let (all, _) = map.rgba().as_chunks::<4>();
        all.iter().find(|pixel| **pixel != all[0])?;
        let (width, height) = map.size();
        let fit = (MOST_PIXELS / all.len() as f64).sqrt();
        let fit = fit.min(LONGEST_SIDE / f64::from(width.max(height)));
        let scale = if fit > 1.0 { fit.floor() } else { fit };
        let size = [width, height].map(|side| ((f64::from(side) * scale) as u32).max(1));
        let marks = [
            (legend.nan, Legend::NAN),
            (legend.infinite, Legend::INFINITE),
        ];
        let marks = Vec::from_iter(marks.iter().filter(|it| it.0 > 0).map(|it| it.1));
        let under = |at: u32, side: u32, whole: u32| {
            let [start, end] = [at, at + 1].map(|edge| (edge * whole / side) as usize);
            start..end.max(start + 1)
        };
        let pixel = |index: u32| {
            let columns = under(index % size[0], size[0], width);
            let rows = under(index / size[0], size[1], height);
            let (mut sum, count) = ([0; 3], rows.len() * columns.len());
            for own in rows.flat_map(|row| &all[row * width as usize..][columns.clone()]) {
                if marks.contains(own) {
                    return [own[0], own[1], own[2]];
                }
                sum = std::array::from_fn(|channel| sum[channel] + usize::from(own[channel]));
            }
            sum.map(|total| ((total + count / 2) / count) as u8)
        };
        let pixels = Vec::from_iter((0..size[0] * size[1]).map(pixel));
        Some(Self { size, pixels, key })
    }
}
