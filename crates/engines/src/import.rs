//! What an engine does to a picture's file before any shader sees it.

use std::path::Path;

use shadewright_frame::{Image, Pixels};
use shadewright_source::Files;

use crate::dialect;

/// An importer's settings for one picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Import {
    /// Whether it gives the picture mipmaps.
    pub has_mipmaps: bool,
    pub(crate) bleeds: bool,
    pub(crate) premultiplies: bool,
}

/// A texel with less alpha is given a neighbour's colour.
const SOLID: u8 = 20;
/// How far that neighbour may be, along each axis.
const REACH: usize = 4;

impl Import {
    /// Those of the game that the file lies in.
    pub fn of(files: &dyn Files, path: &Path) -> Self {
        let mut settings = dialect::ALL.iter().map(|it| (it.import)(files, path));
        settings.find_map(|it| it).unwrap_or_default()
    }

    /// The picture as the game has it.
    pub fn apply(self, image: Image) -> Image {
        let size = image.size();
        let mut texels = match image.into_pixels() {
            Pixels::Bytes(texels) => texels,
            floats => return Image::new(size, floats),
        };
        if self.bleeds {
            bleed(&mut texels, size.width as usize);
        }
        if self.premultiplies {
            for [red, green, blue, alpha] in &mut texels {
                for channel in [red, green, blue] {
                    *channel = ((u16::from(*channel) * u16::from(*alpha) + 255) >> 8) as u8;
                }
            }
        }
        Image::new(size, Pixels::Bytes(texels))
    }
}

/// Spreads colour into the transparent texels, so that filtering brings no dark fringe from them.
fn bleed(texels: &mut [[u8; 4]], width: usize) {
    let height = texels.len() / width;
    let around = |at: usize, length: usize| at.saturating_sub(REACH)..(at + REACH + 1).min(length);
    // The square of the distance to each texel's giver so far. Of equals, the first stays.
    let mut nearest = vec![u8::MAX; texels.len()];
    for at in 0..texels.len() {
        let (x, y) = (at % width, at / width);
        let beside = [
            (x > 0).then(|| at - 1),
            (x + 1 < width).then_some(at + 1),
            at.checked_sub(width),
            (y + 1 < height).then_some(at + width),
        ];
        // Only an edge can be the nearest.
        if texels[at][3] < SOLID || beside.iter().flatten().all(|&it| texels[it][3] >= SOLID) {
            continue;
        }
        let [red, green, blue, _] = texels[at];
        for row in around(y, height) {
            for column in around(x, width) {
                let distance = (x.abs_diff(column).pow(2) + y.abs_diff(row).pow(2)) as u8;
                let taker = row * width + column;
                if texels[taker][3] < SOLID && distance < nearest[taker] {
                    nearest[taker] = distance;
                    texels[taker] = [red, green, blue, texels[taker][3]];
                }
            }
        }
    }
}
