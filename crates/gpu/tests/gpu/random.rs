//! Seeded random programs must take the same ways through their branches and loops.

use std::collections::HashSet;

use shadewright_frame::{Draw, Format, Size};
use shadewright_ir::{Op, Shader};
use shadewright_math::{Function, Kind, Primitive};

use crate::generator::{Generator, UNIFORM_WORDS};
use crate::support::{Pair, VERTEX, cover_with, differing, frame, link};

/// Set `SHADEWRIGHT_RANDOM_PROGRAMS` for a longer search.
fn programs() -> u64 {
    std::env::var("SHADEWRIGHT_RANDOM_PROGRAMS")
        .map_or(30, |count| count.parse().expect("a count of programs"))
}

/// Swaps what a driver may round in its own way for what it cannot.
fn make_exact(shader: &mut Shader) {
    use Primitive::*;
    let tame = |bits| (f32::from_bits(bits).clamp(-9.0, 9.0).round() + 0.0).to_bits();
    let program = &mut shader.fragment;
    for word in program.tables.iter_mut().flatten() {
        *word = tame(*word);
    }
    for instruction in program
        .instructions
        .iter_mut()
        .filter(|each| each.kind == Kind::Float)
    {
        instruction.op = match instruction.op {
            Op::Constant(bits) if f32::from_bits(bits).is_nan() => Op::Constant(0),
            Op::Constant(bits) => Op::Constant(tame(bits)),
            Op::Primitive(Mul | MulAdd, operands) => Op::Primitive(Add, operands),
            Op::Primitive(Div | MulSub | NegMulAdd, operands) => Op::Primitive(Greater, operands),
            Op::Primitive(Neg | Sqrt | Ceil | Trunc | RoundEven, operands) => {
                Op::Primitive(Abs, operands)
            }
            Op::Function(function, operands) if function != Function::UintToFloat => {
                Op::Primitive(if function.arity() == 1 { Floor } else { Lesser }, operands)
            }
            exact => exact,
        };
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn random_control_flow_agrees_and_meets_the_limit_alike() {
    let mut pair = Pair::new();
    let (mut varied, mut stopped) = (0, 0);
    for seed in 0..programs() {
        let text = Generator::new(seed, false).program();
        let mut shader = link(VERTEX, &text);
        make_exact(&mut shader);
        let mut rng = fastrand::Rng::with_seed(seed);
        let word = |at| match at {
            4 | 5 => rng.u32(..4),
            _ => f32::from(rng.i8(-4..4)).to_bits(),
        };
        let draw = Draw {
            uniforms: (0..UNIFORM_WORDS).map(word).collect(),
            ..cover_with(shader)
        };
        let frame = frame(Size::new(21, 7), Format::Rgba32Float, [draw]);
        for max_steps in [10_000, 2 + seed as u32 % 6] {
            pair.run.max_steps = max_steps;
            match pair.draw(&frame) {
                [Ok(cpu), Ok(gpu)] => {
                    let differing = differing(&cpu, &gpu, 1e-6);
                    assert!(
                        differing.is_empty(),
                        "{text}\nseed {seed} differs at {differing:?}"
                    );
                    let colours = cpu.iter().map(|colour| colour.map(f32::to_bits));
                    varied +=
                        u64::from(max_steps > 9 && HashSet::<_>::from_iter(colours).len() > 10);
                }
                [cpu, gpu] => {
                    assert_eq!(gpu.err(), cpu.err(), "{text}\nseed {seed}");
                    stopped += 1;
                }
            }
        }
    }
    assert!(
        varied > programs() / 2,
        "most programs drew too little to compare"
    );
    assert!(stopped > programs() / 10, "too few programs met the limit");
}
