//! A loop for each operation, with the operation inlined into it.
//!
//! A step over a full batch takes only some twenty cycles, so the light operations also have
//! unrolled loops for the usual patterns of operands that are the same in every lane.

use fearless_simd::Level;
use shadewright_math::{Function, Machine, Primitive};

use super::memory::Memory;
use super::{Extent, MAX_WIDTH, Place};
use crate::kernel::Operation;
use crate::lanes::{Lanes, at_level};

/// A result and its operands.
#[derive(Clone, Copy)]
struct Operands {
    dst: Place,
    operands: [Place; 3],
    /// The first chunk of the result and of each operand, in each row of a full-width strip.
    rows: [[u32; 4]; 2],
}

type Routine = fn(Level, &Memory, &Operands);

/// An operation on its registers, ready to run.
#[derive(Clone, Copy)]
pub struct Arithmetic {
    /// For a narrow strip, and for one of the full width.
    routines: [Routine; 2],
    places: Operands,
}

impl Arithmetic {
    pub fn new(operation: Operation, dst: Place, operands: [Place; 3]) -> Self {
        let scalars = (0..operation.arity())
            .map(|at| u8::from(operands[at].extent == Extent::Chunk) << at)
            .sum();
        let (general, unrolled) =
            routines(operation, scalars).expect("the builder spells out the rest");
        Self {
            routines: [
                general,
                unrolled
                    .filter(|_| dst.extent != Extent::Chunk)
                    .unwrap_or(general),
            ],
            places: Operands {
                dst,
                operands,
                rows: [0, 1].map(|row| {
                    [dst, operands[0], operands[1], operands[2]].map(|place| place.row(row))
                }),
            },
        }
    }

    #[inline(always)]
    pub fn run(&self, level: Level, memory: &Memory) {
        self.routines[usize::from(memory.width == MAX_WIDTH)](level, memory, &self.places);
    }
}

/// Whether an operation has a loop of its own, which saves passes over memory.
pub fn keeps_whole(operation: Operation) -> bool {
    routines(operation, 0).is_some()
}

/// [`Operation::run`] for one operation. Inlining all of that into every loop would take minutes.
macro_rules! run {
    (Primitive($primitive:expr), $machine:expr, $operands:ident) => {
        Machine::apply($machine, $primitive, $operands)
    };
    (Function($function:expr), $machine:expr, $operands:ident) => {
        $function.run($machine, $operands)
    };
    (UnpackByte($which:expr), $machine:expr, $operands:ident) => {
        Operation::unpack_byte($machine, $which, $operands)
    };
    (MixBytes($which:expr), $machine:expr, $operands:ident) => {
        Operation::mix_bytes($machine, $which, $operands)
    };
    (MixHalves($which:expr), $machine:expr, $operands:ident) => {
        Operation::mix_halves($machine, $which, $operands)
    };
    (PackByte($byte:expr), $machine:expr, $operands:ident) => {
        Operation::pack_byte($machine, $byte, $operands)
    };
    (CompareWithin($comparison:expr, $outcome:expr), $machine:expr, $operands:ident) => {
        Operation::compare_within($machine, $comparison, $outcome, $operands)
    };
    (ApplyWhere($primitive:expr), $machine:expr, $operands:ident) => {
        Operation::apply_where($machine, $primitive, $operands)
    };
}

macro_rules! general {
    ($kind:ident $arguments:tt) => {
        |level, memory, places| {
            const ARITY: usize = Operation::$kind $arguments.arity();
            at_level!(level, simd => {
                let dst = memory.register(places.dst);
                let a = memory.register(places.operands[0]);
                let b = if ARITY > 1 { memory.register(places.operands[1]) } else { a };
                let c = if ARITY > 2 { memory.register(places.operands[2]) } else { a };
                for index in dst.indices() {
                    let operands = [a.load(simd, index), b.load(simd, index), c.load(simd, index)];
                    dst.store(index, run!($kind $arguments, &mut Lanes(simd), operands));
                }
            })
        }
    };
}

macro_rules! unrolled {
    ($kind:ident $arguments:tt, $scalars:expr) => {
        |level, memory, places| {
            const ARITY: usize = Operation::$kind $arguments.arity();
            at_level!(level, simd => {
                let memory = *memory;
                for &[dst, a, b, c] in places.rows.iter().take(places.dst.extent as usize) {
                    let a = memory.row(a);
                    let b = if ARITY > 1 { memory.row(b) } else { a };
                    let c = if ARITY > 2 { memory.row(c) } else { a };
                    let firsts = [a[0].get().vector(simd), b[0].get().vector(simd), c[0].get().vector(simd)];
                    for (index, result) in memory.row(dst).iter().enumerate() {
                        let operands = [
                            if $scalars & A != 0 { firsts[0] } else { a[index].get().vector(simd) },
                            if $scalars & B != 0 { firsts[1] } else { b[index].get().vector(simd) },
                            if $scalars & C != 0 { firsts[2] } else { c[index].get().vector(simd) },
                        ];
                        result.set(run!($kind $arguments, &mut Lanes(simd), operands).into());
                    }
                }
            })
        }
    };
}

// Which operands are the same in every lane.
const NONE: u8 = 0;
const A: u8 = 1;
const B: u8 = 2;
const C: u8 = 4;
const AB: u8 = A | B;
const BC: u8 = B | C;

macro_rules! routines {
    ($($kind:ident: $([$($arguments:tt)+])+ unrolled for $patterns:tt;)*) => {
        /// The loop that serves any operands, and the one for just these if there is one.
        fn routines(operation: Operation, scalars: u8) -> Option<(Routine, Option<Routine>)> {
            use {Function as F, Primitive as P};
            match operation {
                $($(Operation::$kind($($arguments)+) => routines!(@ $kind($($arguments)+), scalars, $patterns),)+)*
                _ => None,
            }
        }
    };
    (@ $kind:ident $arguments:tt, $scalars:ident, ($($pattern:ident)*)) => {
        Some((general!($kind $arguments), match $scalars {
            $($pattern => Some(unrolled!($kind $arguments, $pattern)),)*
            _ => None,
        }))
    };
}

// The builder puts the steadier operand of a commutative operation second.
routines! {
    Primitive: [P::Sqrt] [P::Floor] [P::IntToFloat] [P::FloatToInt] [P::Not] unrolled for (NONE);
    Primitive: [P::ToBits] unrolled for (NONE A);
    Primitive: [P::Add] [P::Mul] [P::IntAdd] [P::IntMul] [P::UintMin] [P::BitAnd] [P::BitXor] unrolled for (NONE B);
    Primitive: [P::Lesser] [P::Greater] [P::And] [P::AndNot] [P::Or] unrolled for (NONE B);
    Primitive: [P::IntMax] [P::IntEqual] [P::ShiftLeft] [P::UintShiftRight] unrolled for (B);
    Primitive: [P::Sub] [P::Div] [P::IntSub] [P::Less] [P::LessEqual] unrolled for (NONE A B);
    Primitive: [P::MulAdd] [P::MulSub] [P::NegMulAdd] [P::Select] unrolled for (NONE B C BC);
    Primitive: [P::Ceil] [P::Trunc] [P::RoundEven] [P::Equal] [P::NotEqual] [P::IntLess] unrolled for ();
    Primitive: [P::IntMin] [P::UintMax] [P::BitOr] [P::IntShiftRight] [P::Xor] unrolled for ();
    Function: [F::Sin] [F::Cos] [F::Fract] unrolled for (NONE);
    Function: [F::Min] [F::Max] unrolled for (NONE B);
    Function: [F::Mod] unrolled for (B);
    Function: [F::Clamp] unrolled for (BC);
    Function: [F::Mix] unrolled for (NONE);
    Function: [F::SmoothStep] unrolled for (AB);
    Function: [F::Atan2] [F::Exp] [F::Exp2] [F::Log2] [F::Pow] [F::Step] unrolled for ();
    UnpackByte: [0] [1] [2] [3] unrolled for (NONE);
    MixBytes: [0] [1] unrolled for (NONE);
    MixHalves: [0] [1] unrolled for (NONE);
    PackByte: [0] [1] [2] [3] unrolled for (NONE B);
    CompareWithin: [P::Less, true] [P::Less, false] unrolled for (NONE A B);
    ApplyWhere: [P::Add] unrolled for (NONE B);
}
