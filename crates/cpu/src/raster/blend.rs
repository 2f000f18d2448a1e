//! Blend modes, on sixteen pixels at once.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use shadewright_frame::{Blend, Equation, Factor, Operation};

use crate::lanes::{greater, lesser};

pub type Colours<S> = [f32x16<S>; 4];

/// Applies an expression to each channel. Closures would not inherit the target features.
macro_rules! channels {
    (|$channel:ident| $value:expr) => {
        [
            {
                let $channel: usize = 0;
                $value
            },
            {
                let $channel: usize = 1;
                $value
            },
            {
                let $channel: usize = 2;
                $value
            },
            {
                let $channel: usize = 3;
                $value
            },
        ]
    };
}
pub(super) use channels;

#[inline(always)]
pub fn blend<S: Simd>(mode: Blend, source: Colours<S>, destination: Colours<S>) -> Colours<S> {
    let mut blended = solve(mode.colour, source, destination);
    if mode.alpha != mode.colour {
        blended[3] = solve(mode.alpha, source, destination)[3];
    }
    blended
}

#[inline(always)]
fn solve<S: Simd>(equation: Equation, source: Colours<S>, destination: Colours<S>) -> Colours<S> {
    let new = weigh(source, equation.source, source, destination);
    let old = weigh(destination, equation.destination, source, destination);
    match equation.operation {
        Operation::Add => channels!(|at| new[at] + old[at]),
        Operation::Subtract => channels!(|at| new[at] - old[at]),
        Operation::ReverseSubtract => channels!(|at| old[at] - new[at]),
        Operation::Min => channels!(|at| lesser(source[at], destination[at])),
        Operation::Max => channels!(|at| greater(source[at], destination[at])),
    }
}

#[inline(always)]
fn weigh<S: Simd>(
    colour: Colours<S>,
    factor: Factor,
    source: Colours<S>,
    destination: Colours<S>,
) -> Colours<S> {
    let simd = colour[0].simd;
    let one = f32x16::splat(simd, 1.0);
    match factor {
        Factor::Zero => [f32x16::splat(simd, 0.0); 4],
        Factor::One => colour,
        Factor::SourceColour => channels!(|at| colour[at] * source[at]),
        Factor::OneMinusSourceColour => channels!(|at| colour[at] * (one - source[at])),
        Factor::SourceAlpha => channels!(|at| colour[at] * source[3]),
        Factor::OneMinusSourceAlpha => channels!(|at| colour[at] * (one - source[3])),
        Factor::DestinationColour => channels!(|at| colour[at] * destination[at]),
        Factor::OneMinusDestinationColour => channels!(|at| colour[at] * (one - destination[at])),
        Factor::DestinationAlpha => channels!(|at| colour[at] * destination[3]),
        Factor::OneMinusDestinationAlpha => channels!(|at| colour[at] * (one - destination[3])),
        Factor::SourceAlphaSaturate => channels!(|at| if at == 3 {
            colour[at]
        } else {
            colour[at] * lesser(source[3], one - destination[3])
        }),
    }
}

/// A sum whose factors are each `slope * source alpha + base`, as those of the usual modes are.
/// On colours within 0..=1 it gives the same as [`blend`], without choosing anything per pixel.
#[derive(Clone, Copy)]
pub struct ByAlpha {
    /// For colour and then alpha, the source's factor and then the destination's.
    factors: [[(f32, f32); 2]; 2],
    /// Whether a source with no alpha changes nothing.
    pub ignores_clear: bool,
    /// Whether a source with full alpha is the result.
    pub keeps_opaque: bool,
}

impl ByAlpha {
    pub fn new(mode: Blend) -> Option<Self> {
        let line = |factor| match factor {
            Factor::Zero => Some((0.0, 0.0)),
            Factor::One => Some((0.0, 1.0)),
            Factor::SourceAlpha => Some((1.0, 0.0)),
            Factor::OneMinusSourceAlpha => Some((-1.0, 1.0)),
            _ => None,
        };
        let pair = |equation: Equation| {
            Some([line(equation.source)?, line(equation.destination)?])
                .filter(|_| equation.operation == Operation::Add)
        };
        let factors = [pair(mode.colour)?, pair(mode.alpha)?];
        let at = |alpha: f32| factors.map(|pair| pair.map(|(slope, base)| slope * alpha + base));
        Some(Self {
            factors,
            ignores_clear: matches!(at(0.0), [[0.0, 1.0], [_, 1.0]]),
            keeps_opaque: at(1.0) == [[1.0, 0.0]; 2],
        })
    }

    #[inline(always)]
    pub fn blend<S: Simd>(self, source: Colours<S>, destination: Colours<S>) -> Colours<S> {
        channels!(|at| {
            let [new, old] = self.factors[at / 3];
            source[at] * (source[3] * new.0 + new.1) + destination[at] * (source[3] * old.0 + old.1)
        })
    }
}
