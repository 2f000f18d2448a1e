//! `Gradient`, and the textures that are made of one.

use shadewright_engines::Operation;
use shadewright_frame::{Image, Pixels, Size};

use super::document::{Properties, Section};
use crate::Generator;

type Colour = [f32; 4];

#[derive(Debug)]
pub(super) struct Gradient {
    /// In order.
    points: Vec<(f32, Colour)>,
    /// Linear, constant or cubic.
    mode: u8,
    /// sRGB, linear or Oklab.
    space: u8,
}

/// Linear sRGB to cones, the roots of those to Oklab, and the inverse of each.
#[rustfmt::skip]
const OKLAB: [[[f32; 3]; 3]; 4] = [
    [[0.412_221_46, 0.536_332_55, 0.051_445_995], [0.211_903_5, 0.680_699_5, 0.107_396_96], [0.088_302_46, 0.281_718_85, 0.629_978_7]],
    [[0.210_454_26, 0.793_617_8, -0.004_072_047], [1.977_998_5, -2.428_592_2, 0.450_593_7], [0.025_904_037, 0.782_771_77, -0.808_675_77]],
    [[1.0, 0.396_337_78, 0.215_803_76], [1.0, -0.105_561_346, -0.063_854_17], [1.0, -0.089_484_18, -1.291_485_5]],
    [[4.076_741_7, -3.307_711_6, 0.230_969_94], [-1.268_438, 2.609_757_4, -0.341_319_38], [-0.004_196_086_3, -0.703_418_6, 1.707_614_7]],
];

fn power(base: f32, exponent: f64) -> f32 {
    Operation::Pow.apply(&[base.abs().into(), exponent]) as f32 * base.signum()
}

fn times(matrix: usize, [x, y, z]: [f32; 3]) -> [f32; 3] {
    OKLAB[matrix].map(|[a, b, c]| a * x + b * y + c * z)
}

impl Gradient {
    pub fn read(section: &Section) -> Self {
        let list = |key, usual: &[f64]| {
            section
                .get(key)
                .and_then(|it| it.numbers())
                .unwrap_or(usual.into())
        };
        let offsets = list("offsets", &[0.0, 1.0]);
        let colours = list("colors", &[0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0]);
        let point = |(at, colour): (usize, &[f64])| {
            let offset = offsets.get(at).copied().unwrap_or_default();
            (offset as f32, std::array::from_fn(|at| colour[at] as f32))
        };
        let mut points = Vec::from_iter(colours.chunks_exact(4).enumerate().map(point));
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self {
            points,
            mode: section.number("interpolation_mode", 0.0) as u8,
            space: section.number("interpolation_color_space", 0.0) as u8,
        }
    }

    pub fn at(&self, offset: f32) -> Colour {
        let Some(last) = self.points.len().checked_sub(1) else {
            return [0.0, 0.0, 0.0, 1.0];
        };
        let next = self.points.partition_point(|it| it.0 <= offset);
        let first = next.saturating_sub(1);
        if next == 0 || next > last || self.mode == 1 {
            return self.points[first].1;
        }
        let t = (offset - self.points[first].0) / (self.points[next].0 - self.points[first].0);
        let around = [first.saturating_sub(1), first, next, last.min(next + 1)];
        let [a, b, c, d] = around.map(|at| self.encode(self.points[at].1));
        self.decode(std::array::from_fn(|at| {
            let (a, b, c, d) = (a[at], b[at], c[at], d[at]);
            if self.mode != 2 {
                return b + (c - b) * t;
            }
            let cubic = (2.0 * a - 5.0 * b + 4.0 * c - d) + (3.0 * (b - c) + d - a) * t;
            b + 0.5 * t * (c - a + cubic * t)
        }))
    }

    fn encode(&self, colour @ [red, green, blue, alpha]: Colour) -> Colour {
        if self.space == 0 {
            return colour;
        }
        let mut own = [red, green, blue].map(|it| match it < 0.040_45 {
            true => it / 12.92,
            false => power((it + 0.055) / 1.055, 2.4),
        });
        if self.space == 2 {
            own = times(1, times(0, own).map(|it| power(it, 1.0 / 3.0)));
        }
        [own[0], own[1], own[2], alpha]
    }

    fn decode(&self, colour @ [x, y, z, alpha]: Colour) -> Colour {
        let linear = match self.space {
            0 => return colour,
            2 => times(3, times(2, [x, y, z]).map(|it| it * it * it)),
            _ => [x, y, z],
        };
        let [red, green, blue] = linear.map(|it| match it < 0.003_130_8 {
            true => it * 12.92,
            false => 1.055 * power(it, 1.0 / 2.4) - 0.055,
        });
        [red, green, blue, alpha]
    }
}

#[derive(Debug)]
pub(super) struct GradientTexture {
    gradient: Gradient,
    size: Size,
    /// Linear, radial or square.
    fill: u8,
    ends: [[f32; 2]; 2],
    /// Not, again or mirrored.
    repeat: u8,
    is_hdr: bool,
    /// Godot 3 drops a channel's fraction, and 4 rounds it.
    rounding: f32,
}

impl GradientTexture {
    pub fn read(section: &Section, gradient: Gradient, size: Size, is_old: bool) -> Self {
        let end = |key, usual| section.vector(key).unwrap_or(usual).map(|it| it as f32);
        Self {
            gradient,
            size,
            fill: section.number("fill", 0.0) as u8,
            ends: [end("fill_from", [0.0; 2]), end("fill_to", [1.0, 0.0])],
            repeat: section.number("repeat", 0.0) as u8,
            is_hdr: section.flag("use_hdr", false),
            rounding: if is_old { 0.0 } else { 0.5 },
        }
    }

    fn offset(&self, column: u32, row: u32) -> f32 {
        let [from, to] = self.ends;
        let along = |at: u32, side: u32| at as f32 / (side - 1).max(1) as f32;
        let (x, y) = (
            along(column, self.size.width) - from[0],
            along(row, self.size.height) - from[1],
        );
        let (across, down) = (to[0] - from[0], to[1] - from[1]);
        let square = across * across + down * down;
        let offset = match self.fill {
            _ if square == 0.0 => 0.0,
            1 => (x * x + y * y).sqrt() / square.sqrt(),
            2 => x.abs().max(y.abs()) / across.abs().max(down.abs()),
            _ => (x * across + y * down) / square,
        };
        match self.repeat {
            1 => offset - offset.floor(),
            2 => 1.0 - (offset.abs() - 2.0 * (offset.abs() / 2.0).floor() - 1.0).abs(),
            _ => offset.clamp(0.0, 1.0),
        }
    }
}

impl Generator for GradientTexture {
    fn label(&self) -> String {
        "a gradient".into()
    }

    fn image(&self) -> Image {
        let Size { width, height } = self.size;
        let colours =
            (0..width * height).map(|at| self.gradient.at(self.offset(at % width, at / width)));
        let bytes = |colour: Colour| colour.map(|it| (it * 255.0 + self.rounding) as u8);
        let pixels = match self.is_hdr {
            true => Pixels::Float(colours.collect()),
            false => Pixels::Bytes(colours.map(bytes).collect()),
        };
        Image::new(self.size, pixels)
    }
}
