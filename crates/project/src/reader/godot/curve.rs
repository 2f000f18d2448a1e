//! `Curve`, and the textures that are made of one or three.

use shadewright_frame::{Image, Pixels, Size};

use super::document::{Properties, Section};
use crate::Generator;

/// Its place, and the slopes to its left and right.
type Point = [f32; 4];

/// As Godot bakes it: even samples, joined by lines.
#[derive(Clone, Debug)]
pub(super) struct Curve {
    samples: Vec<f32>,
    domain: [f32; 2],
    /// How many steps the domain is divided into.
    steps: f32,
}

impl Curve {
    pub fn read(section: &Section, is_old: bool) -> Self {
        let data = section
            .get("_data")
            .and_then(|it| it.numbers())
            .unwrap_or_default();
        let points = data
            .chunks_exact(6)
            .map(|it| std::array::from_fn(|at| it[at] as f32));
        let points: Vec<Point> = points.collect();
        let [_, _, start, end] = section
            .vector("_limits")
            .unwrap_or([0.0, 1.0, 0.0, 1.0])
            .map(|it| it as f32);
        let count = section.number("bake_resolution", 100.0).clamp(2.0, 1000.0) as usize;
        let steps = (count - usize::from(!is_old)) as f32;
        let sample = |at: usize| match at {
            0 => height(&points, f32::MIN),
            _ if at + 1 == count => height(&points, f32::MAX),
            _ => height(&points, start + (end - start) * at as f32 / steps),
        };
        Self {
            samples: (0..count).map(sample).collect(),
            domain: [start, end],
            steps,
        }
    }

    fn at(&self, x: f32) -> f32 {
        let [start, end] = self.domain;
        let place = ((x - start) / (end - start) * self.steps).max(0.0);
        let last = self.samples.len() - 1;
        let first = last.min(place as usize);
        let (low, high) = (self.samples[first], self.samples[last.min(first + 1)]);
        low + (high - low) * (place - first as f32).min(1.0)
    }
}

/// Each span is a cubic Bézier whose controls lie a third of the way along.
fn height(points: &[Point], x: f32) -> f32 {
    let next = points.partition_point(|it| it[0] < x);
    match (points[..next].last(), points.get(next)) {
        (Some(&[left, low, _, out]), Some(&[right, high, into, _])) => {
            let (third, t) = ((right - left) / 3.0, (x - left) / (right - left));
            let (near, far, s) = (low + third * out, high - third * into, 1.0 - t);
            low * s * s * s + 3.0 * s * t * (near * s + far * t) + high * t * t * t
        }
        (one, other) => one.or(other).map_or(0.0, |it| it[1]),
    }
}

#[derive(Debug)]
pub(super) struct CurveTexture {
    /// For red, green and blue.
    pub curves: [Option<Curve>; 3],
    pub width: u32,
}

impl Generator for CurveTexture {
    fn label(&self) -> String {
        "a curve".into()
    }

    fn image(&self) -> Image {
        let texel = |at: u32| {
            let x = at as f32 / self.width as f32;
            let [red, green, blue] = self
                .curves
                .each_ref()
                .map(|it| it.as_ref().map_or(0.0, |it| it.at(x)));
            [red, green, blue, 1.0]
        };
        Image::new(
            Size::new(self.width, 1),
            Pixels::Float((0..self.width).map(texel).collect()),
        )
    }
}
