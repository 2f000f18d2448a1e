//! The values that a uniform can be guessed to want.

use shadewright_engines::{Condition, Engine, Formula, Term, Transform};
use shadewright_frame::Direction;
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

/// What turning a guess into a formula needs.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub engine: Engine,
    pub shape: Shape,
    /// The sampler that reads the picture.
    pub image: Option<usize>,
}

impl Guess {
    /// The formula for that many elements.
    pub fn formula(self, subject: Subject, elements: usize) -> Formula {
        let width = subject.shape.words() as usize;
        // A game often uses only the start of a long array.
        let period = elements.clamp(2, LONGEST_PALETTE);
        let element = |index| {
            let terms = self.terms(subject, (index % period) as f32 / (period - 1) as f32);
            let zeros = std::iter::repeat(Term::Number(0.0));
            terms.into_iter().chain(zeros).take(width)
        };
        match self {
            Self::Camera(transform) => Formula::Matrices(vec![transform; elements]),
            _ => (0..elements).flat_map(element).collect(),
        }
    }

    /// The first terms of the element that is so far `along` a palette.
    fn terms(self, subject: Subject, along: f32) -> Vec<Term> {
        let numbers = |all: &[f32]| all.iter().copied().map(Term::Number).collect();
        let pick = |term: &dyn Fn(usize) -> Term, axis: Option<usize>| {
            axis.map_or(vec![term(0), term(1), 1.0.into()], |axis| vec![term(axis)])
        };
        let bounds = |side: &dyn Fn(usize) -> Term| vec![0.0.into(), 0.0.into(), side(0), side(1)];
        let image_size = |axis| match subject.image {
            Some(sampler) => Term::TextureSize(sampler, axis),
            None => Term::Size(axis),
        };
        let pointer = |axis| {
            let middle = Term::Size(axis) / 2.0.into();
            let place = Condition::PointerPlaced.select(Term::Pointer(axis), middle);
            match subject.engine.conventions().image_sampling.v {
                Direction::Down => place,
                Direction::Up => place.y_up(axis),
            }
        };
        match self {
            Self::Zero | Self::Camera(_) => Vec::new(),
            Self::One => numbers(&[1.0; 4]),
            Self::Fixed(all) => numbers(all),
            Self::Number(number) => numbers(&[number]),
            Self::Identity => numbers(&identity(subject.shape)),
            Self::Palette => numbers(&palette_colour(along)),
            Self::Time => vec![Term::Time],
            Self::Delta => vec![Term::Delta],
            Self::Frame => vec![Term::Frame],
            Self::Size(axis) => pick(&Term::Size, axis),
            Self::Bounds => bounds(&Term::Size),
            Self::Aspect => vec![Term::Size(0) / Term::Size(1)],
            Self::ImageSize(axis) => pick(&image_size, axis),
            Self::ImageBounds => bounds(&image_size),
            Self::Texel(axis) => pick(&|axis| image_size(axis).recip(), axis),
            Self::Pointer(axis) => pick(&pointer, axis),
            Self::Eye => (0..3).map(Term::Eye).collect(),
        }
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
pub(super) fn palette_colour(along: f32) -> [f32; 4] {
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
