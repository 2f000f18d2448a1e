//! The values that a uniform can be guessed to want.

use glam::Vec2;
use shadewright_engines::{Engine, Situation, Transform};
use shadewright_frame::{Direction, Size};
use shadewright_ir::Shape;

/// A guessed palette starts again after this many colours.
const LONGEST_PALETTE: usize = 16;

/// What a uniform is given. An index picks x or y alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Guess {
    Zero,
    One,
    Fixed(&'static [f32]),
    Number(f32),
    Identity,
    /// Colours from dark to light, along an array.
    Palette,
    Time,
    Delta,
    Frame,
    /// Of the picture that is made.
    Size(Option<usize>),
    /// The corner and size of that picture.
    Bounds,
    Aspect,
    /// Of the picture that is read.
    ImageSize(Option<usize>),
    /// The corner and size of that picture.
    ImageBounds,
    /// One over the size of the picture that is read.
    Texel(Option<usize>),
    /// In pixels; the middle until it is placed.
    Pointer(Option<usize>),
    /// The camera's position.
    Eye,
    Camera(Transform),
}

/// What turning a guess into numbers needs besides the situation.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub engine: Engine,
    pub shape: Shape,
    /// The sampler that reads the picture.
    pub image: Option<usize>,
}

impl Guess {
    /// One element's numbers.
    pub fn numbers(
        self,
        Subject {
            engine,
            shape,
            image,
        }: Subject,
        now: &Situation,
    ) -> Vec<f32> {
        let extent = |size: Size| Vec2::new(size.width as f32, size.height as f32);
        let pick = |pair: Vec2, axis: Option<usize>| {
            axis.map_or(vec![pair.x, pair.y, 1.0], |axis| vec![pair[axis]])
        };
        let size = extent(now.size);
        let image_size = image
            .and_then(|sampler| *now.textures.get(sampler)?)
            .map_or(size, extent);
        let mut numbers = match self {
            Self::Zero => Vec::new(),
            Self::One => vec![1.0; 4],
            Self::Fixed(numbers) => numbers.to_vec(),
            Self::Number(number) => vec![number],
            Self::Identity => identity(shape),
            Self::Palette => palette_colour(0.0).to_vec(),
            Self::Time => vec![now.time],
            Self::Delta => vec![now.delta],
            Self::Frame => vec![now.frame as f32],
            Self::Size(axis) => pick(size, axis),
            Self::Bounds => vec![0.0, 0.0, size.x, size.y],
            Self::Aspect => vec![size.x / size.y],
            Self::ImageSize(axis) => pick(image_size, axis),
            Self::ImageBounds => vec![0.0, 0.0, image_size.x, image_size.y],
            Self::Texel(axis) => pick(image_size.recip(), axis),
            Self::Pointer(axis) => {
                let Vec2 { x, y } = now.mouse.map_or(size / 2.0, |mouse| mouse.position);
                match engine.conventions().image_sampling.v {
                    Direction::Down => pick(Vec2::new(x, y), axis),
                    Direction::Up => pick(Vec2::new(x, size.y - y), axis),
                }
            }
            Self::Eye => now.camera.position().to_array().to_vec(),
            Self::Camera(transform) => transform.matrix(engine, now).to_cols_array().to_vec(),
        };
        numbers.resize(shape.words() as usize, 0.0);
        numbers
    }

    /// The numbers of that many elements.
    pub fn array(self, subject: Subject, now: &Situation, elements: usize) -> Vec<f32> {
        if self != Self::Palette {
            return self.numbers(subject, now).repeat(elements);
        }
        // A game often uses only the start of a long array.
        let period = elements.clamp(2, LONGEST_PALETTE);
        let along = |index| (index % period) as f32 / (period - 1) as f32;
        let colour = |index| palette_colour(along(index)).into_iter();
        let channels = subject.shape.words() as usize;
        (0..elements)
            .flat_map(|index| colour(index).take(channels))
            .collect()
    }

    /// What it is, in a note, where its numbers alone would not say.
    pub fn meaning(self) -> Option<&'static str> {
        match self {
            Self::Time | Self::Frame => Some("follows --time"),
            Self::Pointer(_) => Some("follows --mouse"),
            Self::Camera(_) | Self::Eye => Some("from the camera"),
            Self::Palette => Some("the rest grow lighter"),
            _ => None,
        }
    }
}

/// From dark blue at 0, through rose, to cream at 1.
fn palette_colour(along: f32) -> [f32; 4] {
    [
        0.1 + 0.9 * along * (2.0 - along),
        0.1 + 0.85 * along * along,
        0.3 + 0.4 * along,
        1.0,
    ]
}

pub(super) fn identity(Shape { rows, columns, .. }: Shape) -> Vec<f32> {
    (0..columns)
        .flat_map(|column| (0..rows).map(move |row| f32::from(row == column)))
        .collect()
}
