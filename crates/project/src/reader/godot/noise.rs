//! `NoiseTexture2D`, and the `FastNoiseLite` that it is made of.

use std::fmt;

use fastnoise_lite::{
    CellularDistanceFunction, CellularReturnType, DomainWarpType, FastNoiseLite, FractalType,
    NoiseType,
};
use shadewright_frame::{Image, Pixels, Size};

use super::document::{Properties, Section};
use super::gradient::Gradient;
use crate::Generator;

/// The editor allows 10. Later ones are far finer than a texel.
const MOST_OCTAVES: f64 = 16.0;

pub(super) struct NoiseTexture {
    noise: FastNoiseLite,
    warp: Option<FastNoiseLite>,
    offset: [f32; 3],
    size: Size,
    is_3d: bool,
    inverts: bool,
    normalises: bool,
    /// The share of each side that is blended over the seam, if it tiles.
    skirt: Option<f32>,
    ramp: Option<Gradient>,
    /// How steep it is, if it is a normal map.
    bump: Option<f32>,
    has_mipmaps: bool,
}

impl fmt::Debug for NoiseTexture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NoiseTexture")
            .field("size", &self.size)
            .finish_non_exhaustive()
    }
}

fn choice<T: Copy>(section: &Section, key: &str, usual: usize, all: &[T]) -> Option<T> {
    all.get(section.number(key, usual as f64) as usize).copied()
}

/// With what noise and its warp both have, under keys with that prefix.
fn fractal(section: &Section, prefix: &str, [frequency, lacunarity]: [f64; 2]) -> FastNoiseLite {
    let number = |key: &str, usual| section.number(&format!("{prefix}{key}"), usual);
    let mut noise = FastNoiseLite::with_seed(section.number("seed", 0.0) as i64 as i32);
    noise.set_frequency(Some(number("frequency", frequency) as f32));
    noise.set_fractal_octaves(Some(
        number("fractal_octaves", 5.0).clamp(1.0, MOST_OCTAVES) as i32,
    ));
    noise.set_fractal_lacunarity(Some(number("fractal_lacunarity", lacunarity) as f32));
    noise.set_fractal_gain(Some(number("fractal_gain", 0.5) as f32));
    noise
}

fn noise(section: &Section) -> FastNoiseLite {
    use CellularDistanceFunction::{Euclidean, EuclideanSq, Hybrid, Manhattan};
    use CellularReturnType::{
        CellValue, Distance, Distance2, Distance2Add, Distance2Div, Distance2Mul, Distance2Sub,
    };
    use NoiseType::{Cellular, OpenSimplex2, OpenSimplex2S, Perlin, Value, ValueCubic};
    let number = |key, usual| Some(section.number(key, usual) as f32);
    let mut noise = fractal(section, "", [0.01, 2.0]);
    let kinds = [
        OpenSimplex2,
        OpenSimplex2S,
        Cellular,
        Perlin,
        ValueCubic,
        Value,
    ];
    let fractals = [
        FractalType::None,
        FractalType::FBm,
        FractalType::Ridged,
        FractalType::PingPong,
    ];
    let distances = [Euclidean, EuclideanSq, Manhattan, Hybrid];
    let results = [
        CellValue,
        Distance,
        Distance2,
        Distance2Add,
        Distance2Sub,
        Distance2Mul,
        Distance2Div,
    ];
    noise.set_noise_type(choice(section, "noise_type", 1, &kinds));
    noise.set_fractal_type(choice(section, "fractal_type", 1, &fractals));
    noise.set_fractal_weighted_strength(number("fractal_weighted_strength", 0.0));
    noise.set_fractal_ping_pong_strength(number("fractal_ping_pong_strength", 2.0));
    noise.set_cellular_distance_function(choice(
        section,
        "cellular_distance_function",
        0,
        &distances,
    ));
    noise.set_cellular_return_type(choice(section, "cellular_return_type", 1, &results));
    noise.set_cellular_jitter(number("cellular_jitter", 1.0));
    if section.class() == "OpenSimplexNoise" {
        // At this frequency the features are as wide as Godot 3.2's.
        noise.set_frequency(Some(0.54 / section.number("period", 64.0).max(0.1) as f32));
        noise.set_fractal_octaves(Some(
            section.number("octaves", 3.0).clamp(1.0, MOST_OCTAVES) as i32,
        ));
        noise.set_fractal_lacunarity(number("lacunarity", 2.0));
        noise.set_fractal_gain(number("persistence", 0.5));
    }
    noise
}

fn warp(section: &Section) -> FastNoiseLite {
    use DomainWarpType::{BasicGrid, OpenSimplex2, OpenSimplex2Reduced};
    let mut warp = fractal(section, "domain_warp_", [0.05, 6.0]);
    let fractals = [
        FractalType::None,
        FractalType::DomainWarpProgressive,
        FractalType::DomainWarpIndependent,
    ];
    warp.set_domain_warp_type(choice(
        section,
        "domain_warp_type",
        0,
        &[OpenSimplex2, OpenSimplex2Reduced, BasicGrid],
    ));
    warp.set_fractal_type(choice(section, "domain_warp_fractal_type", 1, &fractals));
    warp.set_domain_warp_amp(Some(section.number("domain_warp_amplitude", 30.0) as f32));
    warp
}

impl NoiseTexture {
    pub fn read(texture: &Section, source: &Section, ramp: Option<Gradient>, size: Size) -> Self {
        let number = |key, usual| texture.number(key, usual) as f32;
        Self {
            noise: noise(source),
            warp: source
                .flag("domain_warp_enabled", false)
                .then(|| warp(source)),
            offset: source
                .vector("offset")
                .unwrap_or_default()
                .map(|it| it as f32),
            size,
            is_3d: texture.flag("in_3d_space", false),
            inverts: texture.flag("invert", false),
            normalises: texture.flag("normalize", source.class() != "OpenSimplexNoise"),
            skirt: (texture.flag("seamless", false))
                .then(|| number("seamless_blend_skirt", 0.1).clamp(0.0, 1.0)),
            ramp,
            bump: (texture.flag("as_normal_map as_normalmap", false))
                .then(|| number("bump_strength", 8.0)),
            has_mipmaps: texture.flag("generate_mipmaps", true),
        }
    }

    fn value(&self, place: [u32; 3]) -> f32 {
        let [x, y, z] = [0, 1, 2].map(|at| place[at] as f32 + self.offset[at]);
        if self.is_3d {
            let (x, y, z) = self
                .warp
                .as_ref()
                .map_or((x, y, z), |it| it.domain_warp_3d(x, y, z));
            return self.noise.get_noise_3d(x, y, z);
        }
        let (x, y) = self
            .warp
            .as_ref()
            .map_or((x, y), |it| it.domain_warp_2d(x, y));
        self.noise.get_noise_2d(x, y)
    }

    /// The first of some layers, all of which count for its range.
    fn levels(&self, width: u32, height: u32, layers: u32) -> Vec<u8> {
        let area = width * height;
        let value = |at: u32| self.value([at % width, at % area / width, at / area]);
        let values = Vec::from_iter((0..area * layers).map(value));
        let [low, high] = [f32::min, f32::max]
            .map(|pick| values.iter().copied().reduce(pick).unwrap_or_default());
        let level = |value: &f32| {
            let level = match self.normalises {
                true => (value - low) / (high - low) * 255.0,
                false => value * 127.5 + 127.5,
            } as u8;
            if self.inverts { !level } else { level }
        };
        values[..area as usize].iter().map(level).collect()
    }

    /// A larger picture is shifted by half, and its spare edges are blended over the seams.
    fn seamless(&self, skirt: f32) -> Vec<u8> {
        let Size { width, height } = self.size;
        let [wider, taller] = [width, height].map(|side| ((side as f32 * skirt) as u32).max(1));
        let source = self.levels(width + wider, height + taller, 1 + u32::from(self.is_3d));
        // Where a texel is read; and on a seam, where in the spare edge too, and how much that counts.
        let places = |at: u32, side: u32, spare: u32| {
            let past = at.checked_sub(side / 2).filter(|past| *past < spare);
            let seam = past.map(|past| {
                let t = ((past as f32 / spare as f32 - 0.1) / 0.8).clamp(0.0, 1.0);
                (
                    (at + side / 2) % (side + spare),
                    (255.0 * (1.0 - t * t * (3.0 - 2.0 * t))) as u32,
                )
            });
            ((at + side / 2) % side, seam)
        };
        let mix = |(own, seam): (u32, Option<(u32, u32)>), read: &dyn Fn(u32) -> u32| match seam {
            Some((other, weight)) => ((weight + 1) * read(other) + (256 - weight) * read(own)) >> 8,
            None => read(own),
        };
        let level = |at: u32| {
            let row = |y| {
                mix(places(at % width, width, wider), &|x| {
                    source[(y * (width + wider) + x) as usize].into()
                })
            };
            mix(places(at / width, height, taller), &row) as u8
        };
        (0..width * height).map(level).collect()
    }
}

impl Generator for NoiseTexture {
    fn label(&self) -> String {
        "noise".into()
    }

    fn has_mipmaps(&self) -> bool {
        self.has_mipmaps
    }

    fn image(&self) -> Image {
        let levels = match self.skirt {
            Some(skirt) => self.seamless(skirt),
            None => self.levels(self.size.width, self.size.height, 1),
        };
        let colours = Vec::from_iter((0..=u8::MAX).map(|level| {
            match &self.ramp {
                Some(ramp) => ramp
                    .at(f32::from(level) / 255.0)
                    .map(|it| (it * 255.0) as u8),
                None => [level, level, level, u8::MAX],
            }
        }));
        let colour = |at: usize| colours[usize::from(levels[at])];
        let width = self.size.width as usize;
        let texel = |at: usize| {
            let Some(bump) = self.bump else {
                return colour(at);
            };
            let beside = [
                at,
                at - at % width + (at + 1) % width,
                (at + width) % levels.len(),
            ];
            let [here, right, below] = beside.map(|at| f32::from(colour(at)[0]) / 255.0);
            let (x, y) = ((here - right) * bump, (below - here) * bump);
            let length = (x * x + y * y + 1.0).sqrt();
            let [x, y, z] = [x, y, 1.0].map(|it| (127.5 + it / length * 127.5) as u8);
            [x, y, z, u8::MAX]
        };
        Image::new(
            self.size,
            Pixels::Bytes((0..levels.len()).map(texel).collect()),
        )
    }
}
