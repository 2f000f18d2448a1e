//! A number of a game's code, as far as it can be known without running the game.

use shadewright_engines::{Operation, Term};

use crate::Sent;

/// A few lines such as `a = a + a` would make a formula of any size.
const MOST_OPERATIONS: usize = 48;

/// What a game's code works out.
#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    /// The same in every frame.
    Known(f64),
    /// The clock, the pointer or the size of what is drawn to.
    Input(Term),
    /// Along an axis, of the picture that a sampler reads. `None` is the one that is drawn.
    PictureSize(Option<String>, usize),
    /// Of operands that are not all known.
    Result(Operation, Vec<Number>),
    /// Only the running game has it.
    Unknown,
}

impl Number {
    /// Known if its operands are, and unknown if any is.
    pub fn of(operation: Operation, operands: Vec<Self>) -> Self {
        let size: usize = operands.iter().map(Self::size).sum();
        if operands.len() != operation.arity()
            || operands.contains(&Self::Unknown)
            || size > MOST_OPERATIONS
        {
            return Self::Unknown;
        }
        let known: Option<Vec<_>> = operands.iter().map(Self::known).collect();
        match known.map(|known| operation.apply(&known)) {
            Some(result) if result.is_finite() => Self::Known(result),
            Some(_) => Self::Unknown,
            None => Self::Result(operation, operands),
        }
    }

    /// Its value, if that is the same in every frame.
    pub fn known(&self) -> Option<f64> {
        match self {
            Self::Known(number) => Some(*number),
            _ => None,
        }
    }

    /// As a term of a formula, given the index of each sampler that it names.
    pub fn term(&self, sampler: &dyn Fn(Option<&str>) -> Option<usize>) -> Option<Term> {
        Some(match self {
            Self::Known(number) => Term::Number(*number as f32),
            Self::Input(term) => term.clone(),
            Self::PictureSize(name, axis) => Term::TextureSize(sampler(name.as_deref())?, *axis),
            Self::Result(operation, operands) => {
                let terms = operands.iter().map(|it| it.term(sampler));
                Term::Result(*operation, terms.collect::<Option<_>>()?)
            }
            Self::Unknown => return None,
        })
    }

    /// Whether it is worked out from that input.
    pub(crate) fn follows(&self, input: &Term) -> bool {
        match self {
            Self::Input(own) => own == input,
            Self::Result(_, operands) => operands.iter().any(|it| it.follows(input)),
            _ => false,
        }
    }

    /// What a frame's step, which is a multiple of its length, adds up to by now.
    pub(crate) fn over_time(&self) -> Self {
        match self {
            Self::Input(Term::Delta) => Self::Input(Term::Time),
            Self::Result(operation, operands) => {
                Self::of(*operation, operands.iter().map(Self::over_time).collect())
            }
            _ => self.clone(),
        }
    }

    /// How it changes while the game runs on.
    pub(crate) fn growth(&self) -> Sent {
        use Operation::*;
        let (operation, operands) = match self {
            Self::Input(Term::Time) => return Sent::Clock(1.0),
            Self::Result(operation, operands) => (operation, operands),
            Self::Unknown => return Sent::Unknown,
            _ => return Sent::Bounded,
        };
        let (first, last) = (&operands[0], &operands[operands.len() - 1]);
        let factor = first.known().or(last.known()).map(|it| it as f32);
        match (operation, first.growth(), last.growth(), factor) {
            (Mod | Min | Sin | Cos, ..) | (_, Sent::Bounded, Sent::Bounded, _) => Sent::Bounded,
            (Max, Sent::Clock(..0.0), ..) | (Max, _, Sent::Clock(..0.0), _) => Sent::Bounded,
            (Abs | Floor, own, ..) | (Add | Subtract | Max, own, Sent::Bounded, _) => own,
            (Add | Max, Sent::Bounded, own, _) => own,
            (Subtract, Sent::Bounded, Sent::Clock(rate), _) => Sent::Clock(-rate),
            (Multiply, Sent::Clock(rate), _, Some(factor))
            | (Multiply, _, Sent::Clock(rate), Some(factor)) => Sent::Clock(rate * factor),
            (Divide, Sent::Clock(rate), _, Some(divisor)) => Sent::Clock(rate / divisor),
            _ => Sent::Unknown,
        }
    }

    fn size(&self) -> usize {
        match self {
            Self::Result(_, operands) => 1 + operands.iter().map(Self::size).sum::<usize>(),
            _ => 0,
        }
    }
}
