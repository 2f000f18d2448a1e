//! The meaning of every operation that a shader can run.
//!
//! A [`Primitive`] is one exact operation on 32-bit words. A [`Function`] is written once over
//! primitives, for any [`Machine`], so constant folding, the interpreter and native code give the
//! same bits.
//!
//! Functions have no branches or closures and are inlined whole, so that a machine made of SIMD
//! intrinsics keeps its caller's target features. Their polynomials are minimax fits.

mod common;
mod exponential;
mod function;
mod half;
mod hyperbolic;
mod integer;
mod ops;
mod primitive;
mod trigonometry;

pub use function::Function;
pub use primitive::{FALSE, Kind, Primitive, TRUE};

/// Something that can carry out primitives: by computing them, or by writing them down as code.
pub trait Machine {
    /// A float, integer or boolean. No primitive but a bit cast reads one kind as another.
    type Value: Copy;

    /// The value of that kind with these bits.
    fn constant(&mut self, kind: Kind, bits: u32) -> Self::Value;

    /// Applies a primitive. Operands past its arity are ignored.
    fn apply(&mut self, primitive: Primitive, operands: [Self::Value; 3]) -> Self::Value;
}

/// The machine that computes one word at a time.
#[derive(Clone, Copy, Debug)]
pub struct Scalar;

impl Machine for Scalar {
    type Value = u32;

    #[inline]
    fn constant(&mut self, _: Kind, bits: u32) -> u32 {
        bits
    }

    #[inline]
    fn apply(&mut self, primitive: Primitive, operands: [u32; 3]) -> u32 {
        primitive.evaluate(operands)
    }
}
