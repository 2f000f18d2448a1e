//! Built-in pictures that are worked out: those of Shadertoy's kinds and sizes, and what a renderer hands on.

mod font;
mod screens;

use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3, Vec3Swizzles};
use shadewright_frame::{Image, Pixels, Size};

use super::guess::palette_colour;

type Make = fn() -> Image;

const ALL: [(&str, Make); 21] = [
    ("grey-noise", || grey_noise(256, 256)),
    ("grey-noise-small", || grey_noise(64, 64)),
    ("grey-noise-3d", || grey_noise(32, 32 * 32)),
    ("rgba-noise", || rgba_noise(256)),
    ("rgba-noise-small", || rgba_noise(64)),
    ("rgba-noise-3d", rgba_volume),
    ("blue-noise", blue_noise),
    ("bayer", bayer),
    ("font", font::sheet),
    ("stone", stone),
    ("sky", sky),
    ("depth", depth),
    ("lights", lights),
    ("black", || Image::solid([0, 0, 0, u8::MAX])),
    ("grade-3d", grade),
    ("distance-field", || font::words(|it| [255, 255, 255, it])),
    ("distance-field-rgb", || font::words(|it| [it, it, it, 255])),
    ("night", screens::night),
    ("blurred", screens::blurred),
    ("mask", mask),
    ("ramp", ramp),
];

pub(super) fn named(name: &str) -> Option<Arc<Image>> {
    static MADE: [OnceLock<Arc<Image>>; ALL.len()] = [const { OnceLock::new() }; ALL.len()];
    let at = ALL.iter().position(|it| it.0 == name)?;
    Some(MADE[at].get_or_init(|| Arc::new(ALL[at].1())).clone())
}

fn picture(width: u32, height: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    let texels = (0..width * height).map(|at| texel(at % width, at / width));
    Image::new(Size::new(width, height), Pixels::Bytes(texels.collect()))
}

fn hash(x: u32, y: u32, seed: u32) -> u32 {
    let mix = |word: u32| {
        let word = (word ^ word >> 16).wrapping_mul(0x7feb_352d);
        let word = (word ^ word >> 15).wrapping_mul(0x846c_a68b);
        word ^ word >> 16
    };
    mix(x ^ mix(y ^ mix(seed + 1)))
}

/// The site keeps a grey picture in its red channel alone.
fn grey(level: u8) -> [u8; 4] {
    [level, 0, 0, u8::MAX]
}

fn opaque(colour: Vec3) -> [u8; 4] {
    colour
        .extend(1.0)
        .to_array()
        .map(|it| (it * 255.0 + 0.5) as u8)
}

fn grey_noise(width: u32, height: u32) -> Image {
    picture(width, height, |x, y| grey(hash(x, y, 0) as u8))
}

/// Green and alpha are red and blue moved by 37,17, so that one look-up gives two layers of a volume.
fn rgba_noise(side: u32) -> Image {
    picture(side, side, |x, y| {
        let [red, blue, ..] = hash(x, y, 1).to_le_bytes();
        let [green, alpha, ..] =
            hash((x + side - 37) % side, (y + side - 17) % side, 1).to_le_bytes();
        [red, green, blue, alpha]
    })
}

/// 32 layers, one below another.
fn rgba_volume() -> Image {
    picture(32, 32 * 32, |x, y| hash(x, y, 2).to_le_bytes())
}

fn bayer() -> Image {
    let rank = |x: u32, y: u32| {
        (0..3).fold(0, |rank, bit| {
            rank << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1
        })
    };
    picture(8, 8, |x, y| grey(rank(x, y) as u8 * 4))
}

/// A tile is filled one texel at a time, each where the tile is emptiest so far.
fn blue_noise() -> Image {
    const SIDE: u32 = 64;
    const REACH: u32 = 7;
    let mut crowding = Vec::from_iter((0..SIDE * SIDE).map(|at| hash(at, 0, 3) >> 26));
    let mut levels = vec![0; crowding.len()];
    for rank in 0..SIDE * SIDE {
        let at = (0..SIDE * SIDE)
            .min_by_key(|&at| crowding[at as usize])
            .unwrap_or_default();
        (levels[at as usize], crowding[at as usize]) =
            ((rank * 256 / (SIDE * SIDE)) as u8, u32::MAX);
        for (x, y) in (0..=2 * REACH).flat_map(|x| (0..=2 * REACH).map(move |y| (x, y))) {
            let square = x.abs_diff(REACH).pow(2) + y.abs_diff(REACH).pow(2);
            let other =
                (at + SIDE + x - REACH) % SIDE + (at / SIDE + SIDE + y - REACH) % SIDE * SIDE;
            let weight = (1 << 20) >> (square / 3).min(31);
            crowding[other as usize] =
                crowding[other as usize].saturating_add(weight / (3 + square % 3));
        }
    }
    let level = |x: u32, y: u32| levels[(y % SIDE * SIDE + x % SIDE) as usize];
    picture(1024, 1024, |x, y| {
        [
            level(x, y),
            level(y + 23, x + 41),
            level(x + 32, !y),
            level(!y, x + 13),
        ]
    })
}

/// Smooth noise from 0 to 1, which repeats after that many cells.
fn clouds(at: Vec2, cells: u32, seed: u32) -> f32 {
    let octave = |octave: u32| {
        let at = at * (1 << octave) as f32;
        let (cell, part) = (at.floor().as_ivec2().as_uvec2(), at.fract_gl());
        let part = part * part * (3.0 - 2.0 * part);
        let wrap = |cell: u32, step| cell.wrapping_add(step) % (cells << octave);
        let corner =
            |x, y| f32::from(hash(wrap(cell.x, x), wrap(cell.y, y), seed + octave) as u8) / 255.0;
        let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * part.x;
        (row(0) + (row(1) - row(0)) * part.y)
            * [0.34, 0.24, 0.17, 0.12, 0.08, 0.05][octave as usize]
    };
    (0..6).map(octave).sum()
}

/// A rough brown surface that tiles.
fn stone() -> Image {
    picture(512, 512, |x, y| {
        let at = Vec2::new(x as f32, y as f32) / 64.0;
        let shade = (clouds(at, 8, 10) * 2.4 - 0.7).clamp(0.0, 1.0);
        opaque(Vec3::new(0.16, 0.11, 0.08).lerp(Vec3::new(0.82, 0.72, 0.58), shade))
    })
}

/// A depth buffer of a floor and three balls, from a camera that sees from 0.3 to 1000.
fn depth() -> Image {
    const SIZE: Size = Size::new(320, 180);
    let texel = |at: u32| {
        let [x, y] = [at % SIZE.width, at / SIZE.width].map(|it| it as f32 / SIZE.height as f32);
        let balls = [
            (0.4, 0.62, 0.24, 1.5),
            (0.95, 0.5, 0.16, 3.0),
            (1.45, 0.42, 0.11, 6.0),
        ];
        let fronts = balls.map(|(left, top, radius, distance): (f32, f32, f32, f32)| {
            let inside = radius * radius - (x - left) * (x - left) - (y - top) * (y - top);
            if inside > 0.0 {
                distance * (1.0 - inside.sqrt())
            } else {
                1000.0
            }
        });
        let distance = fronts
            .into_iter()
            .fold(1.0 / (y - 0.35).max(0.001), f32::min);
        let depth = (1.0 - 0.3 / distance) / (1.0 - 0.3 / 1000.0);
        [depth, depth, depth, 1.0]
    };
    Image::new(
        SIZE,
        Pixels::Float((0..SIZE.area() as u32).map(texel).collect()),
    )
}

/// A light map: a warm lamp and a cold one, at dusk.
fn lights() -> Image {
    const LAMPS: [(f32, f32, f32, [f32; 3]); 2] = [
        (100.0, 110.0, 120.0, [255.0, 215.0, 140.0]),
        (245.0, 70.0, 95.0, [110.0, 190.0, 255.0]),
    ];
    picture(320, 180, |x, y| {
        let mut sum = [30.0, 32.0, 55.0];
        for (left, top, reach, colour) in LAMPS {
            let (across, down) = ((x as f32 - left) / reach, (y as f32 - top) / reach);
            let share = (1.0 - across * across - down * down).max(0.0);
            sum = [0, 1, 2].map(|at| sum[at] + colour[at] * share * share);
        }
        [sum[0] as u8, sum[1] as u8, sum[2] as u8, u8::MAX]
    })
}

/// A white disc inside a ring, with soft edges, on black.
fn mask() -> Image {
    picture(320, 180, |x, y| {
        let far = Vec2::new(x as f32 - 159.5, y as f32 - 89.5).length();
        let depth = (42.0 - far).max(12.0 - (far - 70.0).abs());
        let part = (depth / 12.0).clamp(0.0, 1.0);
        opaque(Vec3::splat(part * part * (3.0 - 2.0 * part)))
    })
}

/// Colours from dark on the left to light on the right.
fn ramp() -> Image {
    picture(256, 4, |x, _| {
        opaque(Vec3::from_slice(&palette_colour(x as f32 / 255.0)))
    })
}

/// A table of colours that turns shadows teal and lights orange, in layers one below another.
fn grade() -> Image {
    const SIDE: u32 = 16;
    picture(SIDE, SIDE * SIDE, |x, y| {
        let colour = Vec3::from([x, y % SIDE, y / SIDE].map(|it| it as f32)) / (SIDE - 1) as f32;
        let light = colour.dot(Vec3::new(0.3, 0.6, 0.1));
        let cast = Vec3::new(0.0, 0.15, 0.25).lerp(Vec3::new(1.0, 0.75, 0.4), light);
        opaque(colour.lerp(cast, 0.6))
    })
}

/// The six faces of a cube, one below another: clouds and a sun over a plain.
fn sky() -> Image {
    const SIDE: u32 = 256;
    picture(SIDE, 6 * SIDE, |x, y| {
        let [s, t] = [x, y % SIDE].map(|it| (it as f32 + 0.5) * 2.0 / SIDE as f32 - 1.0);
        let faces = [
            [1.0, -t, -s],
            [-1.0, -t, s],
            [s, 1.0, t],
            [s, -1.0, -t],
            [s, -t, 1.0],
            [-s, -t, -1.0],
        ];
        let ray = Vec3::from(faces[(y / SIDE) as usize]).normalize();
        let (haze, height) = (Vec3::new(0.78, 0.84, 0.9), ray.y.abs());
        let pattern = clouds(ray.xz() * 2.0 / (height + 0.15), 64, 20);
        let sun = ((ray.dot(Vec3::new(0.48, 0.6, 0.64)) - 0.97) / 0.025).clamp(0.0, 1.0);
        let colour = match ray.y < 0.0 {
            true => Vec3::new(0.1, 0.16, 0.06).lerp(Vec3::new(0.5, 0.45, 0.26), pattern),
            false => Vec3::new(0.2, 0.42, 0.82)
                .lerp(Vec3::splat(0.96), (pattern * 5.0 - 2.5).clamp(0.0, 1.0)),
        };
        let clear = height / (height + if ray.y < 0.0 { 0.03 } else { 0.15 });
        opaque(
            haze.lerp(colour, clear)
                .lerp(Vec3::new(1.0, 0.98, 0.9), sun * sun * sun),
        )
    })
}
