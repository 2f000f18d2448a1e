//! A texture, read a row of pixels at a time.

use std::sync::Arc;

use eframe::egui::{
    Color32, ColorImage, ImageData, TextureFilter, TextureOptions, TextureWrapMode,
};
use eframe::epaint::ImageDelta;
use glam::{DVec2, I64Vec2};

use super::colour::{STEPS, mix, mix_rows};

/// Positions are whole numbers of this many bits below a texel.
const FRACTION_BITS: u32 = 32;
const TEXEL: i64 = 1 << FRACTION_BITS;
/// A pixel whose middle is on a texel's edge gets the same texel whatever the rounding errors.
const NUDGE: i64 = TEXEL >> 12;

pub struct Texture {
    image: Arc<ColorImage>,
    options: TextureOptions,
    /// Differs whenever its pixels may.
    pub revision: u64,
}

/// Memory that is reused from row to row.
#[derive(Default)]
pub struct Scratch {
    colours: Vec<Color32>,
    between_rows: Vec<Color32>,
}

impl Scratch {
    pub fn repeat(&mut self, colour: Color32, count: usize) -> &mut [Color32] {
        self.colours.clear();
        self.colours.resize(count, colour);
        &mut self.colours
    }
}

impl Texture {
    pub fn new(change: ImageDelta, revision: u64) -> Self {
        let ImageData::Color(image) = change.image;
        Self {
            image,
            options: change.options,
            revision,
        }
    }

    pub fn patch(&mut self, [left, top]: [usize; 2], change: ImageDelta, revision: u64) {
        let (ImageData::Color(patch), image) = (change.image, Arc::make_mut(&mut self.image));
        let width = image.width();
        for (y, row) in (top..).zip(patch.pixels.chunks(patch.width().max(1))) {
            image.pixels[y * width + left..][..row.len()].copy_from_slice(row);
        }
        (self.options, self.revision) = (change.options, revision);
    }

    pub fn size(&self) -> DVec2 {
        DVec2::from(self.image.size.map(|side| side as f64))
    }

    /// For pixels that are that many texels apart.
    pub fn filter(&self, spacing: f64) -> TextureFilter {
        // Corners are rounded to floats, so a picture at its own size is never quite at it.
        match spacing > 1.0001 {
            true => self.options.minification,
            false => self.options.magnification,
        }
    }

    /// The colours of `count` pixels, from a place and by a step that are in texels.
    pub fn read<'a>(
        &self,
        [start, step]: [DVec2; 2],
        count: usize,
        filter: TextureFilter,
        scratch: &'a mut Scratch,
    ) -> &'a mut [Color32] {
        let [mut start, step] = [start, step].map(|it| (it * TEXEL as f64).as_i64vec2());
        start += NUDGE;
        if filter == TextureFilter::Linear {
            start -= TEXEL / 2;
        }
        let places = (0..count as i64).map(|index| start + step * index);
        let colours = &mut scratch.colours;
        colours.clear();
        match filter {
            TextureFilter::Nearest if step.y == 0 => {
                let row = self.row(whole(start.y));
                colours.extend(places.map(|at| row[self.wrap(whole(at.x), row.len())]));
            }
            TextureFilter::Nearest => {
                colours.extend(places.map(|at| self.texel(whole(at.x), whole(at.y))));
            }
            // Up to this step, mixing every texel of two rows is less work than picking some.
            TextureFilter::Linear if step.y == 0 && (0..4 * TEXEL).contains(&step.x) => {
                let (first, mixed) = (whole(start.x), &mut scratch.between_rows);
                let last = whole(start.x + step.x * count as i64) + 1;
                mixed.resize((last - first + 1) as usize, Color32::TRANSPARENT);
                self.between_rows(start.y, first, mixed);
                let (mixed, mut x) = (&mixed[..], start.x - first * TEXEL);
                colours.resize(count, Color32::TRANSPARENT);
                for colour in colours.iter_mut() {
                    let pair = &mixed[whole(x) as usize..][..2];
                    *colour = mix([pair[0], pair[1]], steps(x));
                    x += step.x;
                }
            }
            TextureFilter::Linear => colours.extend(places.map(|at| self.bilinear(at))),
        }
        colours
    }

    /// The columns from `first` on, at a height that is between two rows.
    fn between_rows(&self, y: i64, first: i64, mixed: &mut [Color32]) {
        let (rows, width) = (
            [0, 1].map(|below| self.row(whole(y) + below)),
            self.image.width(),
        );
        let end = first + mixed.len() as i64;
        let [start, stop] = [0, width as i64].map(|edge| edge.clamp(first, end));
        if start < stop {
            let inside = &mut mixed[(start - first) as usize..(stop - first) as usize];
            mix_rows(rows.map(|row| &row[start as usize..]), steps(y), inside);
        }
        for x in (first..start).chain(stop..end) {
            mixed[(x - first) as usize] = mix(rows.map(|row| row[self.wrap(x, width)]), steps(y));
        }
    }

    fn bilinear(&self, at: I64Vec2) -> Color32 {
        let (x, y) = (whole(at.x), whole(at.y));
        let column = |x| mix([y, y + 1].map(|y| self.texel(x, y)), steps(at.y));
        mix([x, x + 1].map(column), steps(at.x))
    }

    fn texel(&self, x: i64, y: i64) -> Color32 {
        self.row(y)[self.wrap(x, self.image.width())]
    }

    fn row(&self, y: i64) -> &[Color32] {
        let [width, height] = self.image.size;
        &self.image.pixels[self.wrap(y, height) * width..][..width]
    }

    fn wrap(&self, index: i64, len: usize) -> usize {
        let len = len as i64;
        // Dividing is slow, and the chequerboard is two texels wide.
        let within = |period: i64| match period & (period - 1) {
            0 => index & (period - 1),
            _ => index.rem_euclid(period),
        };
        (match self.options.wrap_mode {
            TextureWrapMode::ClampToEdge => index.min(len - 1).max(0),
            TextureWrapMode::Repeat => within(len),
            TextureWrapMode::MirroredRepeat => within(2 * len).min(2 * len - 1 - within(2 * len)),
        }) as usize
    }
}

fn whole(position: i64) -> i64 {
    position >> FRACTION_BITS
}

/// How far a position is towards the next texel.
fn steps(position: i64) -> u16 {
    (position >> (FRACTION_BITS - STEPS.ilog2())) as u16 % STEPS
}
