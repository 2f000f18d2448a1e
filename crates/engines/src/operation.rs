//! The arithmetic of a formula.

use shadewright_math::Function;

/// An operator, or the GLSL function of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Mod,
    Min,
    Max,
    Pow,
    Abs,
    Floor,
    Sqrt,
    Sin,
    Cos,
}

impl Operation {
    /// How many operands it takes.
    pub fn arity(self) -> usize {
        match self {
            Self::Abs | Self::Floor | Self::Sqrt | Self::Sin | Self::Cos => 1,
            _ => 2,
        }
    }

    /// As GLSL writes it.
    pub fn spelling(self) -> &'static str {
        [
            "+", "-", "*", "/", "mod", "min", "max", "pow", "abs", "floor", "sqrt", "sin", "cos",
        ][self as usize]
    }

    /// Whether it is written between its operands.
    pub fn is_operator(self) -> bool {
        self.spelling().len() == 1
    }

    /// The same on every machine: it asks nothing of the C library.
    pub fn apply(self, operands: &[f64]) -> f64 {
        let [a, b] = [0, 1].map(|at| operands.get(at).copied().unwrap_or_default());
        let as_float = |function: Function| {
            let bits = function.evaluate([a, b, 0.0].map(|it| (it as f32).to_bits()));
            f64::from(f32::from_bits(bits))
        };
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Mod => a - b * (a / b).floor(),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            // A script's `2 ^ 8` is exact, and its base may be negative.
            Self::Pow if b.fract() == 0.0 && (0.0..=64.0).contains(&b) => {
                std::iter::repeat_n(a, b as usize).product()
            }
            Self::Pow => as_float(Function::Pow),
            Self::Abs => a.abs(),
            Self::Floor => a.floor(),
            Self::Sqrt => a.sqrt(),
            Self::Sin => as_float(Function::Sin),
            Self::Cos => as_float(Function::Cos),
        }
    }
}
