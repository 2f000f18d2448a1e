//! What back ends rely on, checked by running every function on other machines.

use shadewright_math::Function::{self, *};
use shadewright_math::{Kind, Machine, Primitive};

use crate::inputs::{Random, edge_pairs};

/// Every function, with how many instructions it takes when no operand is uniform.
const COSTS: &[(Function, usize)] = &[
    (Sin, 14),
    (Cos, 14),
    (Tan, 19),
    (Asin, 17),
    (Acos, 14),
    (Atan, 19),
    (Atan2, 24),
    (Sinh, 24),
    (Cosh, 15),
    (Tanh, 14),
    (Asinh, 40),
    (Acosh, 37),
    (Atanh, 33),
    (Exp, 13),
    (Exp2, 12),
    (Log, 21),
    (Log2, 20),
    (Pow, 37),
    (InverseSqrt, 2),
    (Sign, 4),
    (Fract, 2),
    (Mod, 4),
    (Min, 3),
    (Max, 3),
    (Clamp, 6),
    (Mix, 2),
    (Step, 2),
    (SmoothStep, 9),
    (IntDiv, 38),
    (IntRem, 37),
    (UintDiv, 29),
    (UintRem, 29),
    (UintToFloat, 5),
    (FloatToUint, 5),
    (CanonicalBits, 2),
    (PackHalf, 17),
    (UnpackHalf, 12),
    (RoundToHalf, 10),
];

/// Counts instructions. Its values are their own kinds.
struct Counter(usize);

impl Machine for Counter {
    type Value = Kind;

    fn constant(&mut self, kind: Kind, _: u32) -> Kind {
        kind
    }

    fn apply(&mut self, primitive: Primitive, [_, choice, _]: [Kind; 3]) -> Kind {
        self.0 += usize::from(!matches!(
            primitive,
            Primitive::ToBits | Primitive::FromBits
        ));
        primitive.result().unwrap_or(choice)
    }
}

#[test]
fn functions_cost_what_is_listed_and_give_the_kind_that_they_declare() {
    for &(function, cost) in COSTS {
        let mut counter = Counter(0);
        let kind = function.run(&mut counter, [operand_kind(function); 3]);
        assert_eq!((counter.0, kind), (cost, function.result()), "{function:?}");
    }
}

fn operand_kind(function: Function) -> Kind {
    match function {
        IntDiv | IntRem | UintDiv | UintRem | UintToFloat | UnpackHalf => Kind::Int,
        _ => Kind::Float,
    }
}

/// A processor that gives each NaN a random sign and payload.
struct NanScrambler(Random);

impl NanScrambler {
    fn scramble(&mut self, kind: Option<Kind>, bits: u32) -> u32 {
        let is_nan = kind == Some(Kind::Float) && f32::from_bits(bits).is_nan();
        if is_nan {
            self.0.word() | 0x7fc0_0000
        } else {
            bits
        }
    }
}

impl Machine for NanScrambler {
    type Value = u32;

    fn constant(&mut self, kind: Kind, bits: u32) -> u32 {
        self.scramble(Some(kind), bits)
    }

    fn apply(&mut self, primitive: Primitive, operands: [u32; 3]) -> u32 {
        self.scramble(primitive.result(), primitive.evaluate(operands))
    }
}

#[test]
fn no_result_depends_on_the_bits_of_a_nan() {
    let mut machine = NanScrambler(Random(8));
    for &(function, _) in COSTS {
        let visible = |bits| match function.result() {
            Kind::Float => CanonicalBits.evaluate([bits; 3]),
            _ => bits,
        };
        for [x, y] in edge_pairs() {
            let operands = [x, y, x - y].map(f32::to_bits);
            let scrambled =
                operands.map(|bits| machine.scramble(Some(operand_kind(function)), bits));
            assert_eq!(
                visible(function.run(&mut machine, scrambled)),
                visible(function.evaluate(operands)),
                "{function:?} of {x}, {y}"
            );
        }
    }
}
