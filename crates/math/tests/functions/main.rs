//! Every function against `f64` or Rust's own integers, to the bounds in `docs/manual/arithmetic.md`.

#![expect(
    clippy::disallowed_methods,
    reason = "the C library is the reference, within a tolerance"
)]

mod accuracy;
mod exact;
mod inputs;
mod machines;

use shadewright_math::Function;

fn call<const N: usize>(function: Function, operands: [f32; N]) -> f32 {
    f32::from_bits(call_bits(function, operands.map(f32::to_bits)))
}

fn call_bits<const N: usize>(function: Function, operands: [u32; N]) -> u32 {
    assert_eq!(N, function.arity());
    let mut padded = [0; 3];
    padded[..N].copy_from_slice(&operands);
    function.evaluate(padded)
}
