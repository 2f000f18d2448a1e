//! How a fragment's colour combines with the target's.

/// What a colour is multiplied by. The source is the fragment, and the destination the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is the OpenGL factor of the same name")]
pub enum Factor {
    Zero,
    One,
    SourceColour,
    OneMinusSourceColour,
    SourceAlpha,
    OneMinusSourceAlpha,
    DestinationColour,
    OneMinusDestinationColour,
    DestinationAlpha,
    OneMinusDestinationAlpha,
    SourceAlphaSaturate,
}

/// How the two products combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// Source plus destination.
    Add,
    /// Source minus destination.
    Subtract,
    /// Destination minus source.
    ReverseSubtract,
    /// The lesser colour; the factors are ignored.
    Min,
    /// The greater colour; the factors are ignored.
    Max,
}

/// One blending formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Equation {
    /// Multiplies the fragment's colour.
    pub source: Factor,
    /// Multiplies the target's colour.
    pub destination: Factor,
    /// Combines the products.
    pub operation: Operation,
}

impl Equation {
    /// The sum of the two products.
    pub const fn add(source: Factor, destination: Factor) -> Self {
        Self {
            source,
            destination,
            operation: Operation::Add,
        }
    }
}

/// A blend mode. For an 8-bit target the fragment's colour is first clamped to 0..=1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Blend {
    /// For red, green and blue.
    pub colour: Equation,
    /// For alpha.
    pub alpha: Equation,
}

impl Blend {
    /// No blending: the fragment's colour is stored.
    pub const REPLACE: Self = Self::all(Equation::add(Factor::One, Factor::Zero));

    /// The same formula for all four channels.
    pub const fn all(equation: Equation) -> Self {
        Self {
            colour: equation,
            alpha: equation,
        }
    }
}
