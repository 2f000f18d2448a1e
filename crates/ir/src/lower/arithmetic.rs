//! The scalar operations of lowering: every choice that changes a rounding is made here.
//!
//! The choices depend on the text alone, so a shader gives the same values however it is later
//! optimised.

use shadewright_glsl::arithmetic::Arithmetic;
use shadewright_math::{Function, Kind, Machine, Primitive};

use super::Lowerer;
use crate::{Op, Value};

/// Up to this whole exponent, `pow` multiplies and so takes a negative base.
const SMALL_EXPONENT: f32 = 8.0;
/// Up to this whole exponent, multiplying is faster than a logarithm and no less accurate.
const LARGE_EXPONENT: f32 = 128.0;

/// A scalar on its way through an expression.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub value: Value,
    /// Whether it is a product that no variable has held, so that a sum need not round it.
    is_fresh_product: bool,
}

impl From<Value> for Term {
    fn from(value: Value) -> Self {
        Self {
            value,
            is_fresh_product: false,
        }
    }
}

impl Machine for Lowerer<'_> {
    type Value = Term;

    fn constant(&mut self, kind: Kind, bits: u32) -> Term {
        self.b.constant(kind, bits).into()
    }

    fn apply(&mut self, primitive: Primitive, operands: [Term; 3]) -> Term {
        if self.is_half() {
            let operands = operands.map(|term| self.narrowed(term.value));
            let result = self.b.primitive(primitive, operands);
            return self.narrowed(result).into();
        }
        match primitive {
            Primitive::Add | Primitive::Sub => self.sum(primitive, operands[0], operands[1]),
            _ => Term {
                value: self.b.primitive(primitive, operands.map(|term| term.value)),
                is_fresh_product: primitive == Primitive::Mul,
            },
        }
    }
}

impl Arithmetic for Lowerer<'_> {
    fn function(&mut self, function: Function, operands: [Term; 3]) -> Term {
        let [a, b, c] = operands.map(|term| self.narrowed(term.value));
        let special = match function {
            Function::Pow => self.simple_power(a, b),
            // Ray marchers write `mod(p, vec3(5, 0, 5))` to leave an axis unrepeated.
            Function::Mod if self.b.bits(b) == Some(0) && self.b.bits(a).is_none() => Some(a),
            // They are cheapest when the second operand cannot be a NaN.
            Function::Min | Function::Max if self.b.is_number(a) && !self.b.is_number(b) => {
                Some(self.b.function(function, [b, a, b]))
            }
            _ => None,
        };
        let result = special.unwrap_or_else(|| self.b.function(function, [a, b, c]));
        self.narrowed(result).into()
    }
}

impl Lowerer<'_> {
    /// Fuses a product into a sum. As drivers do, it drops a term that is 0 or a product with 0.
    fn sum(&mut self, primitive: Primitive, left: Term, right: Term) -> Term {
        let adds = primitive == Primitive::Add;
        let is_constant = self.b.bits(left.value).is_some() && self.b.bits(right.value).is_some();
        if !is_constant && self.vanishes(right) {
            return left;
        }
        if !is_constant && adds && self.vanishes(left) {
            return right;
        }
        let (fused, operands) = match (self.factors(left), self.factors(right)) {
            (_, Some([a, b])) => (
                if adds {
                    Primitive::MulAdd
                } else {
                    Primitive::NegMulAdd
                },
                [a, b, left.value],
            ),
            (Some([a, b]), None) => (
                if adds {
                    Primitive::MulAdd
                } else {
                    Primitive::MulSub
                },
                [a, b, right.value],
            ),
            (None, None) => (primitive, [left.value, right.value, left.value]),
        };
        self.b.primitive(fused, operands).into()
    }

    fn factors(&self, term: Term) -> Option<[Value; 2]> {
        let [a, b, _] = self.b.operands_of(Primitive::Mul, term.value)?;
        term.is_fresh_product.then_some([a, b])
    }

    fn vanishes(&self, term: Term) -> bool {
        let last = self.factors(term).map_or(term.value, |[_, factor]| factor);
        matches!(self.b.op(last), Op::Constant(bits) if f32::from_bits(bits) == 0.0)
    }

    /// `pow` without a logarithm, where a constant allows it.
    fn simple_power(&mut self, base: Value, exponent: Value) -> Option<Value> {
        let Some(power) = self.b.bits(exponent).map(f32::from_bits) else {
            let doubles = self.b.bits(base) == Some(2f32.to_bits());
            return doubles.then(|| self.b.function(Function::Exp2, [exponent; 3]));
        };
        if power == 0.5 {
            return Some(self.b.unary(Primitive::Sqrt, base));
        }
        if power.fract() != 0.0 || !(-SMALL_EXPONENT..=LARGE_EXPONENT).contains(&power) {
            return None;
        }
        let base = if power < 0.0 {
            let one = self.b.float(1.0);
            self.b.binary(Primitive::Div, one, base)
        } else {
            base
        };
        let product = self.whole_power(base, power.abs() as u32);
        if power <= SMALL_EXPONENT {
            return Some(product);
        }
        let (zero, nan) = (self.b.float(0.0), self.b.float(f32::NAN));
        let is_negative = self.b.binary(Primitive::Less, base, zero);
        Some(self.b.select(is_negative, nan, product))
    }

    fn whole_power(&mut self, base: Value, power: u32) -> Value {
        match power {
            0 => self.b.float(1.0),
            1 => base,
            _ => {
                let root = self.whole_power(base, power / 2);
                let square = self.b.binary(Primitive::Mul, root, root);
                if power.is_multiple_of(2) {
                    square
                } else {
                    self.b.binary(Primitive::Mul, square, base)
                }
            }
        }
    }
}
