//! Comparing two pictures.

use std::borrow::Cow;

use shadewright_frame::{Image, Pixels, Size};

/// The share of pixels that must be within 1/255 in every channel.
pub const AGREEMENT: f64 = 0.995;

/// One comparison of a port's picture with its source's, or the worst of several at one size.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    /// What was drawn, in words.
    pub what: &'static str,
    /// The pictures' size.
    pub size: Size,
    /// The share of pixels that are within 1/255 in every channel.
    pub agreement: f64,
    /// The largest difference in any channel, out of 255.
    pub largest: u8,
    /// Whether the source's picture is one colour, which proves little.
    pub is_flat: bool,
    /// The largest difference between the means of a channel, out of 255.
    pub(super) mean_gap: f64,
    /// The share of pixels that differ by more than 2/255.
    pub(super) visible: f64,
    /// The mean of each pixel's difference beyond 1/255.
    pub(super) excess: f64,
}

impl Trial {
    pub(super) fn agrees(&self) -> bool {
        self.agreement >= AGREEMENT
    }

    pub(super) fn compare(
        what: &'static str,
        source: &Image,
        port: &Image,
        channels: usize,
    ) -> Self {
        let (size, ours, theirs) = (source.size(), bytes(source), bytes(port));
        let is_flat = ours
            .iter()
            .all(|pixel| pixel[..channels] == ours[0][..channels]);
        let (mut close, mut largest, mut excess, mut sums) = (size.area(), 0, 0_u64, [0_i64; 4]);
        let mut visible = 0;
        let rows = ours
            .chunks(size.width as usize)
            .zip(theirs.chunks(size.width as usize));
        for (ours, theirs) in rows
            .filter(|(a, b)| a != b)
            .flat_map(|(a, b)| a.iter().zip(b))
        {
            let mut gap = 0;
            for at in 0..channels {
                gap = gap.max(ours[at].abs_diff(theirs[at]));
                sums[at] += i64::from(ours[at]) - i64::from(theirs[at]);
            }
            close -= usize::from(gap > 1);
            visible += usize::from(gap > 2);
            excess += u64::from(gap.saturating_sub(1));
            largest = largest.max(gap);
        }
        let area = size.area() as f64;
        let mean_gap = sums
            .iter()
            .map(|sum| sum.abs() as f64 / area)
            .fold(0.0, f64::max);
        Self {
            what,
            size,
            agreement: close as f64 / area,
            largest,
            is_flat,
            mean_gap,
            visible: visible as f64 / area,
            excess: excess as f64 / area,
        }
    }

    /// Adds it to a list, in which one of the same kind and size takes it in.
    pub(super) fn add_to(self, all: &mut Vec<Self>) {
        let is_like = |it: &&mut Self| (it.what, it.size) == (self.what, self.size);
        let Some(like) = all.iter_mut().find(is_like) else {
            return all.push(self);
        };
        like.agreement = like.agreement.min(self.agreement);
        like.largest = like.largest.max(self.largest);
        like.is_flat &= self.is_flat;
    }
}

pub(super) fn bytes(image: &Image) -> Cow<'_, [[u8; 4]]> {
    let byte = |channel: f32| (channel * 255.0).round() as u8;
    match image.pixels() {
        Pixels::Bytes(all) => all.into(),
        Pixels::Float(all) => all.iter().map(|pixel| pixel.map(byte)).collect(),
    }
}
