//! How much a small picture shows.

use shadewright_frame::{Image, Size};
use shadewright_project::decoded;
use shadewright_scene::{Alpha, Scene};

type Colour = [f32; 3];

/// What is seen through a clear pixel. Neither black nor white is lost on it.
pub(super) const BACKDROP: Colour = [0.45, 0.35, 0.45];
/// The difference in a channel at which a pixel counts in full.
const PLAIN_CONTRAST: f32 = 0.25;
/// The shares of a picture that must stand out, and that must differ from its input.
const ENOUGH_SHOWN: f32 = 0.08;
const ENOUGH_CHANGED: f32 = 0.3;
/// Below these parts of those, a picture is blank or unchanged.
const BLANK: f32 = 0.03;
const UNCHANGED: f32 = 0.1;
/// A picture is faint if it shows less than this, and hardly any of it stands out by half.
const FAINT: f32 = 0.15;
const FEWEST_PLAIN: f32 = 0.003;
/// A picture is washed out if this share of it is pale, and hardly any is dark.
const MOST_PALE: f32 = 0.6;
const FEWEST_DARK: f32 = 0.03;
/// A picture is smeared if it keeps less than this of its input's detail, across or down.
const LEAST_DETAIL: f32 = 0.35;
/// What is left of the score of a picture that is either.
const SPOILT: f32 = 0.3;
/// How much nearer to its flipped input than to its input a reflection is.
const NEARER: f32 = 0.7;
const MOST_INPUTS: usize = 3;

/// What a picture is like. Each measure stops at 1, where there is enough.
#[derive(Clone, Default)]
pub(super) struct Look {
    pub pixels: Vec<Colour>,
    /// How far it is from one flat colour.
    pub shown: f32,
    /// How far it is from the picture that the shader is applied to.
    pub changed: f32,
    /// The share of it that is not clear.
    pub covered: f32,
    /// Whether it is not blank, but is hard to make out.
    pub is_faint: bool,
    /// Whether the sample screenshot has come out nearly white.
    pub is_washed_out: bool,
    /// Whether that has come out as streaks or a haze.
    pub is_smeared: bool,
    /// Whether that has come out upside down.
    pub is_upside_down: bool,
}

impl Look {
    pub fn of(picture: &Image, scene: &Scene) -> Self {
        let size = picture.size();
        let colours = Vec::from_iter(places(size).map(|[x, y]| picture.colour(x, y)));
        let pixels = Vec::from_iter(colours.iter().map(|it| seen(*it)));
        let usual = [0, 1, 2].map(|at| median(pixels.iter().map(|it| it[at]).collect()));
        let shown: f32 = pixels.iter().map(|it| contrast(*it, usual)).sum();
        let covered: f32 = colours.iter().map(|it| unit(it[3])).sum();
        let inputs = scene.inputs().into_iter().take(MOST_INPUTS);
        let sources = Vec::from_iter(inputs.filter_map(|(input, region)| {
            let [image] = input.images() else { return None };
            Some(Source {
                image,
                region,
                size,
                is_opaque: scene.alpha() == Alpha::Opaque,
                is_linear: input.sampling.filter.is_linear(),
            })
        }));
        let changed = sources
            .iter()
            .map(|it| it.change(&colours))
            .reduce(f32::min);
        let area = size.area() as f32;
        let shown = unit(shown / area / ENOUGH_SHOWN);
        let share = |test: &dyn Fn(&Colour) -> bool| {
            pixels.iter().filter(|it| test(it)).count() as f32 / area
        };
        let is_on_sample = scene.is_on_sample() && covered / area > 0.95;
        let is_washed_out = is_on_sample
            && shown >= BLANK
            && share(&|it| lightness(*it) > 0.85) > MOST_PALE
            && share(&|it| lightness(*it) < 0.4) < FEWEST_DARK;
        let input = (sources.first().filter(|_| is_on_sample && shown >= BLANK))
            .map(|source| Vec::from_iter(places(size).map(|it| seen(source.texels(it)[0]))));
        let is_smeared = input.as_ref().is_some_and(|input| {
            let (own, input) = (detail(&pixels, size), detail(input, size));
            (0..2).any(|axis| own[axis] < input[axis] * LEAST_DETAIL)
        });
        let is_upside_down = input.is_some_and(|input| {
            let flipped = input.chunks(size.width as usize).rev().flatten();
            apart(&pixels, flipped) < apart(&pixels, &input) * NEARER
        });
        Self {
            is_faint: (BLANK..FAINT).contains(&shown)
                && share(&|it| contrast(*it, usual) > 0.5) < FEWEST_PLAIN,
            is_washed_out,
            is_smeared,
            is_upside_down,
            pixels,
            shown,
            changed: changed.map_or(1.0, |it| unit(it / covered.max(1.0) / ENOUGH_CHANGED)),
            covered: covered / area,
        }
    }

    pub fn is_blank(&self) -> bool {
        self.shown < BLANK
    }

    pub fn shows_effect(&self) -> bool {
        !self.is_blank() && !self.is_faint && !self.is_spoilt() && self.changed >= UNCHANGED
    }

    /// Whether the effect is there, but far too strong.
    pub fn is_spoilt(&self) -> bool {
        self.is_washed_out || self.is_smeared
    }

    /// From 0 to 1. Unlike [`Self::score`], the input as it was counts for nothing.
    pub fn effect(&self) -> f32 {
        self.shown * self.changed
    }

    /// From 0 to 1. The input as it was is better than nothing.
    pub fn score(&self) -> f32 {
        let kept = if self.is_spoilt() { SPOILT } else { 1.0 };
        self.shown * (0.25 + 0.75 * self.changed) * kept
    }

    /// Its commonest colour, which a shader may be meant to replace.
    pub fn commonest(&self) -> Option<Colour> {
        let all = self.pixels.iter().filter(|it| **it != BACKDROP);
        let mut all = Vec::from_iter(all.map(|it| it.map(f32::to_bits)));
        all.sort_unstable();
        let longest = all.chunk_by(|a, b| a == b).max_by_key(|it| it.len())?;
        Some(longest[0].map(f32::from_bits))
    }
}

/// An input, as it would fill a picture of that size.
struct Source<'a> {
    image: &'a Image,
    region: Option<[f64; 4]>,
    size: Size,
    is_opaque: bool,
    is_linear: bool,
}

impl Source<'_> {
    /// How many pixels' worth of a picture differs from it.
    fn change(&self, colours: &[[f32; 4]]) -> f32 {
        // An input of floats may be light, which the picture then has as a screen shows it.
        let is_light = matches!(self.image.pixels(), shadewright_frame::Pixels::Float(_));
        let light = Vec::from_iter(
            (0..=255)
                .filter(|_| is_light)
                .map(|it| decoded(f64::from(it) / 255.0) as f32),
        );
        let encoded = |[red, green, blue, alpha]: [f32; 4]| {
            let channel = |it: f32| light.partition_point(|own| *own < it) as f32 / 255.0;
            [channel(red), channel(green), channel(blue), alpha]
        };
        // A shader that only drops alpha has done nothing to see.
        let mut sums = [0.0; 3];
        for (place, colour) in places(self.size).zip(colours) {
            let (own, inputs) = (seen(*colour), self.texels(place));
            let least = |all: [[f32; 4]; 2]| {
                let [a, b] = all.map(|it| contrast(own, seen(it)));
                a.min(b)
            };
            sums[0] += least(inputs);
            sums[2] += least(inputs.map(|[red, green, blue, _]| [red, green, blue, 1.0]));
            sums[1] += if is_light {
                least(inputs.map(encoded))
            } else {
                1.0
            };
        }
        sums[0].min(sums[1]).min(sums[2])
    }

    /// The nearest texel, and what the filter gives.
    fn texels(&self, place: [u32; 2]) -> [[f32; 4]; 2] {
        let whole = [self.image.size().width, self.image.size().height];
        let region = (self.region).map_or([0.0, 0.0, whole[0] as f32, whole[1] as f32], |it| {
            it.map(|it| it as f32)
        });
        let sides = [self.size.width, self.size.height];
        let [x, y] = [0, 1].map(|at| {
            let (along, length) = ((place[at] as f32 + 0.5) / sides[at] as f32, region[at + 2]);
            region[at] + along * length - length.min(0.0)
        });
        let texel = |x: f32, y: f32| {
            let mut colour =
                (self.image).colour((x as u32).min(whole[0] - 1), (y as u32).min(whole[1] - 1));
            colour[3] = if self.is_opaque { 1.0 } else { colour[3] };
            colour
        };
        let nearest = texel(x, y);
        if !self.is_linear {
            return [nearest; 2];
        }
        let (left, top) = ((x - 0.5).floor(), (y - 0.5).floor());
        let row = |y| mix(texel(left, y), texel(left + 1.0, y), x - 0.5 - left);
        [nearest, mix(row(top), row(top + 1.0), y - 0.5 - top)]
    }
}

fn places(size: Size) -> impl Iterator<Item = [u32; 2]> {
    (0..size.height).flat_map(move |y| (0..size.width).map(move |x| [x, y]))
}

fn lightness(colour: Colour) -> f32 {
    colour.iter().sum::<f32>() / 3.0
}

/// The sum of the differences between pairs of pixels.
fn apart<'a>(pixels: &[Colour], others: impl IntoIterator<Item = &'a Colour>) -> f32 {
    let pairs = pixels.iter().zip(others);
    let channels = pairs.flat_map(|(a, b)| [0, 1, 2].map(|at| (a[at] - b[at]).abs()));
    channels.sum()
}

/// How much neighbours differ across and down, as a part of how much all pixels do.
fn detail(pixels: &[Colour], size: Size) -> [f32; 2] {
    let mean = [0, 1, 2].map(|at| pixels.iter().map(|it| it[at]).sum::<f32>() / size.area() as f32);
    let (spread, width) = (apart(pixels, std::iter::repeat(&mean)), size.width as usize);
    let across = pixels.chunks(width).map(|row| apart(row, &row[1..])).sum();
    [across, apart(pixels, &pixels[width..])].map(|it| it / spread.max(f32::MIN_POSITIVE))
}

/// A NaN is 0.
fn unit(number: f32) -> f32 {
    if number > 0.0 { number.min(1.0) } else { 0.0 }
}

fn mix<const N: usize>(a: [f32; N], b: [f32; N], part: f32) -> [f32; N] {
    std::array::from_fn(|at| a[at] * (1.0 - part) + b[at] * part)
}

fn seen(colour: [f32; 4]) -> Colour {
    let [red, green, blue, alpha] = colour.map(unit);
    mix(BACKDROP, [red, green, blue], alpha)
}

/// Squared, so that what is faint counts for little however much there is of it.
pub(super) fn contrast(a: Colour, b: Colour) -> f32 {
    let most = (0..3).fold(0.0, |most: f32, at| most.max((a[at] - b[at]).abs()));
    let part = (most / PLAIN_CONTRAST).min(1.0);
    part * part
}

fn median(mut numbers: Vec<f32>) -> f32 {
    let middle = numbers.len() / 2;
    *numbers.select_nth_unstable_by(middle, f32::total_cmp).1
}
