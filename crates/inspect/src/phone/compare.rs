//! Whether a player would see that a phone's picture is not the desktop's.
//!
//! An edge that moves by a pixel or two is not seen, and nor is a hash that gives other numbers.
//! A hash shows itself in a *control*: the desktop's picture with a small share of the phone's errors.

use shadewright_frame::{Image, Pixels};

/// How many of a channel's 255 levels may change, and not be seen.
const VISIBLE: f32 = 8.0;
/// How many pixels a detail may move by.
const REACH: usize = 2;
/// The share of the pixels that must be wrong, in a steady picture and in one with grain.
const LEAST_SHARE: [f32; 2] = [0.01, 0.05];
/// Where a NaN or an infinity lies among the levels.
const NOT_FINITE: f32 = 1e5;

type Colour = [f32; 4];

/// What a picture's alpha means.
#[derive(Clone, Copy)]
pub(super) enum AlphaUse {
    Ignored,
    Coverage,
    Data,
}

/// A block of one target's pixels, from 0 to 255.
#[derive(Clone)]
pub(super) struct Tile {
    width: usize,
    pixels: Vec<Colour>,
}

/// Past 1, a float counts by its logarithm.
fn level(number: f32) -> f32 {
    const PER_OCTAVE: f32 = 177.0;
    match number.abs() {
        size if size <= 1.0 => number * 255.0,
        size if size.is_finite() => {
            let octaves = (size.to_bits() - 1f32.to_bits()) as f32 / (1 << 23) as f32;
            (255.0 + PER_OCTAVE * octaves).copysign(number)
        }
        _ => NOT_FINITE,
    }
}

fn distance(a: &Colour, b: &Colour) -> f32 {
    let apart = |channel: usize| (a[channel] - b[channel]).abs();
    apart(0).max(apart(1)).max(apart(2)).max(apart(3))
}

impl Tile {
    pub fn of(image: &Image, alpha: AlphaUse) -> Self {
        let seen = |[red, green, blue, own]: Colour| match alpha {
            AlphaUse::Ignored => [red, green, blue, 0.0],
            AlphaUse::Coverage => [
                red * own / 255.0,
                green * own / 255.0,
                blue * own / 255.0,
                own,
            ],
            AlphaUse::Data => [red, green, blue, own],
        };
        let pixels = match image.pixels() {
            Pixels::Bytes(all) => {
                let levels =
                    |&[r, g, b, a]: &[u8; 4]| seen([r.into(), g.into(), b.into(), a.into()]);
                all.iter().map(levels).collect()
            }
            Pixels::Float(all) => Vec::from_iter(all.iter().map(|it| seen(it.map(level)))),
        };
        let width = image.size().width as usize;
        Self { width, pixels }
    }

    fn distances<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = f32> + 'a {
        self.pixels
            .iter()
            .zip(&other.pixels)
            .map(|(a, b)| distance(a, b))
    }

    /// Whether a colour is like none of those around a pixel. The more they vary, the less is seen.
    fn lacks(&self, (x, y): (usize, usize), colour: &Colour, tolerance: f32) -> bool {
        let near = |at: usize, end: usize| at.saturating_sub(REACH)..end.min(at + REACH + 1);
        let (mut low, mut high) = ([f32::MAX; 4], [f32::MIN; 4]);
        for row in near(y, self.pixels.len() / self.width) {
            for own in &self.pixels[row * self.width..][near(x, self.width)] {
                for channel in 0..4 {
                    low[channel] = low[channel].min(own[channel]);
                    high[channel] = high[channel].max(own[channel]);
                }
            }
        }
        (0..4).any(|at| {
            let slack = tolerance + (high[at] - low[at]) / 4.0;
            colour[at] < low[at] - slack || colour[at] > high[at] + slack
        })
    }

    /// How many pixels stand out from the one before or the one above.
    fn specks(&self) -> usize {
        let differs = |at: usize, back: usize| {
            distance(&self.pixels[at], &self.pixels[at - back]) > VISIBLE / 2.0
        };
        let stands_out = |&at: &usize| {
            !at.is_multiple_of(self.width) && differs(at, 1)
                || at >= self.width && differs(at, self.width)
        };
        (0..self.pixels.len()).filter(stands_out).count()
    }

    /// The share of another's pixels that look wrong. Those at the rim lack neighbours to judge by.
    fn wrong_share(&self, other: &Self, tolerance: f32) -> f32 {
        if self.distances(other).all(|apart| apart <= VISIBLE) {
            return 0.0;
        }
        let specks = self.specks();
        if specks * 2 > self.pixels.len() && other.specks() * 5 < specks {
            return 1.0;
        }
        let inner = |side: usize| match side >= 4 * REACH {
            true => REACH..side - REACH,
            false => 0..side,
        };
        let (columns, rows) = (inner(self.width), inner(self.pixels.len() / self.width));
        let area = columns.len() * rows.len();
        let is_wrong = |&(x, y): &(usize, usize)| {
            let [own, others] = [self, other].map(|tile| &tile.pixels[y * self.width + x]);
            distance(own, others) > tolerance
                && (self.lacks((x, y), others, tolerance) || other.lacks((x, y), own, tolerance))
        };
        let places = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
        places.filter(is_wrong).count() as f32 / area as f32
    }
}

fn mean(numbers: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = numbers.fold((0.0, 0), |(sum, count), own| {
        (sum + f64::from(own), count + 1)
    });
    (sum / f64::from(count.max(1))) as f32
}

fn distances<'a>(a: &'a [Tile], b: &'a [Tile]) -> impl Iterator<Item = f32> + 'a {
    a.iter().zip(b).flat_map(|(a, b)| a.distances(b))
}

/// The share of the pixels that differ at all, were they laid side by side.
pub(super) fn changed_share(desktop: &[Tile], phone: &[Tile]) -> f32 {
    mean(distances(desktop, phone).map(|apart| f32::from(apart > VISIBLE)))
}

/// Whether so few changed that no control is needed.
pub(super) fn is_slight(changed_share: f32) -> bool {
    changed_share < LEAST_SHARE[0]
}

/// How much of a difference the control shows to mean nothing.
#[derive(Clone)]
pub(super) struct Grain {
    /// The root mean square of what a hash changes; 0 without one.
    pub size: f32,
    /// The share of the control's own pixels that look wrong.
    share: f32,
    pub control: Vec<Tile>,
}

impl Grain {
    pub fn of(desktop: &[Tile], control: Vec<Tile>, least: f32) -> Self {
        let apart = || distances(desktop, &control).map(|apart| apart.min(255.0));
        // An edge that the control moves is no grain.
        let has_hash = mean(apart().map(|it| f32::from(it > VISIBLE))) > 0.02;
        let own = if has_hash {
            mean(apart().map(|it| it * it)).sqrt()
        } else {
            0.0
        };
        let size = own.max(least);
        let share = mean(wrong_shares(desktop, &control, size).into_iter());
        Self {
            size,
            share,
            control,
        }
    }

    /// Whether a hash has stopped giving numbers like the desktop's: their mean has moved, or the
    /// phone never stands out from the other two pictures as each of those does.
    fn has_collapsed(&self, desktop: &[Tile], phone: &[Tile]) -> bool {
        let all = [desktop, &self.control[..], phone];
        let (mut shift, mut odd, mut count) = ([0.0; 4], [0.0; 3], 0.0);
        for tile in 0..desktop.len() {
            for at in 0..desktop[tile].pixels.len() {
                count += 1.0;
                for (channel, shift) in shift.iter_mut().enumerate() {
                    let level = |of: usize| all[of][tile].pixels[at][channel].clamp(-1e3, 1e3);
                    let (a, b, c) = (level(0), level(1), level(2));
                    *shift += c - a.midpoint(b);
                    odd[0] += (a - b) * (a - c);
                    odd[1] += (b - a) * (b - c);
                    odd[2] += (c - a) * (c - b);
                }
            }
        }
        let usual = odd[0].min(odd[1]);
        let has_moved = |shift: &f32| shift.abs() / count > VISIBLE.max(0.55 * self.size);
        shift.iter().any(has_moved) || usual > 0.2 * (odd[0] + odd[1]) && odd[2] < usual / 6.0
    }

    /// For each tile.
    pub fn wrong_shares(&self, desktop: &[Tile], phone: &[Tile]) -> Vec<f32> {
        match self.size > 0.0 && self.has_collapsed(desktop, phone) {
            true => vec![1.0; desktop.len()],
            false => wrong_shares(desktop, phone, self.size),
        }
    }

    /// The share of the picture that looks wrong, or 0 if it is too little to be seen.
    pub fn harm(&self, wrong_shares: &[f32]) -> f32 {
        let share = mean(wrong_shares.iter().copied());
        let least = LEAST_SHARE[usize::from(self.size > 0.0)] + 2.0 * self.share;
        if share >= least.min(0.9) { share } else { 0.0 }
    }
}

fn wrong_shares(desktop: &[Tile], other: &[Tile], grain: f32) -> Vec<f32> {
    let pairs = desktop.iter().zip(other);
    Vec::from_iter(pairs.map(|(a, b)| a.wrong_share(b, VISIBLE + 3.0 * grain)))
}
