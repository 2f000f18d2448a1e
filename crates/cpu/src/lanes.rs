//! Primitives on sixteen lanes at once, at any SIMD level.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u32x16};
use shadewright_math::{Kind, Machine, Primitive};

use crate::kernel::{self, Word};

/// The lanes in a [`Chunk`].
pub const CHUNK: usize = 16;

/// One cache line of lanes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Chunk(pub [u32; CHUNK]);

impl Chunk {
    pub const fn splat(word: u32) -> Self {
        Self([word; CHUNK])
    }

    #[inline(always)]
    pub fn vector<S: Simd>(self, simd: S) -> u32x16<S> {
        u32x16::load_array(simd, self.0)
    }
}

impl<S: Simd> From<u32x16<S>> for Chunk {
    #[inline(always)]
    fn from(vector: u32x16<S>) -> Self {
        Self(vector.to_array())
    }
}

/// Runs an expression in a function that has a level's target features. Unlike `dispatch!`, it
/// compiles nothing for the x86 levels that are never chosen.
macro_rules! at_level {
    ($level:expr, $simd:ident => $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        match $level {
            fearless_simd::Level::Avx512($simd) => fearless_simd::Simd::vectorize($simd, #[inline(always)] move || $body),
            fearless_simd::Level::Avx2($simd) => fearless_simd::Simd::vectorize($simd, #[inline(always)] move || $body),
            level => {
                let $simd = level.as_sse2().expect("every x86-64 processor has SSE2");
                crate::lanes::out_of_line(#[inline(always)] move || $body)
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!($level, $simd => $body)
    }};
}
pub(crate) use at_level;

/// Keeps the baseline's large stack frame out of the way of the other levels.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
pub fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Starts bringing items into the cache.
#[inline(always)]
pub fn prefetch<T>(items: &[T]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        let (bytes, line) = (items.as_ptr_range(), size_of::<Chunk>());
        for address in (bytes.start.addr() & !(line - 1)..bytes.end.addr()).step_by(line) {
            x86::prefetch(sse2, address);
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = items;
}

/// The machine whose values are chunks in registers.
#[derive(Clone, Copy)]
pub struct Lanes<S>(pub S);

impl<S: Simd> Machine for Lanes<S> {
    type Value = u32x16<S>;

    #[inline(always)]
    fn constant(&mut self, _: Kind, bits: u32) -> u32x16<S> {
        u32x16::splat(self.0, bits)
    }

    #[inline(always)]
    fn apply(&mut self, primitive: Primitive, [a, b, c]: [u32x16<S>; 3]) -> u32x16<S> {
        use Primitive::*;
        let (x, y, z): (f32x16<S>, f32x16<S>, f32x16<S>) = (a.bitcast(), b.bitcast(), c.bitcast());
        let (i, j): (i32x16<S>, i32x16<S>) = (a.bitcast(), b.bitcast());
        match primitive {
            Add => (x + y).bitcast(),
            Sub => (x - y).bitcast(),
            Mul => (x * y).bitcast(),
            Div => (x / y).bitcast(),
            MulAdd => x.mul_add_precise(y, z).bitcast(),
            MulSub => x.mul_add_precise(y, -z).bitcast(),
            NegMulAdd => (-x).mul_add_precise(y, z).bitcast(),
            Neg => (-x).bitcast(),
            Abs => x.abs().bitcast(),
            Sqrt => x.sqrt().bitcast(),
            Floor => x.floor().bitcast(),
            Ceil => x.ceil().bitcast(),
            Trunc => x.trunc().bitcast(),
            RoundEven => x.round_ties_even().bitcast(),
            Lesser => lesser(x, y).bitcast(),
            Greater => greater(x, y).bitcast(),
            Less => words(x.simd_lt(y)),
            LessEqual => words(x.simd_le(y)),
            Equal => words(x.simd_eq(y)),
            NotEqual => words(!x.simd_eq(y)),
            IntAdd => a + b,
            IntSub => a - b,
            IntMul => a * b,
            IntMin => i.min(j).bitcast(),
            IntMax => i.max(j).bitcast(),
            UintMin => a.min(b),
            UintMax => a.max(b),
            BitAnd | And => a & b,
            BitOr | Or => a | b,
            BitXor | Xor => a ^ b,
            ShiftLeft => a << (b & 31),
            IntShiftRight => (i >> (j & 31)).bitcast(),
            UintShiftRight => a >> (b & 31),
            IntLess => words(i.simd_lt(j)),
            IntEqual => words(a.simd_eq(b)),
            IntToFloat => i.to_float::<f32x16<S>>().bitcast(),
            FloatToInt => {
                let fits = x.abs().simd_lt(2_147_483_648.0);
                fits.select(x.to_int::<i32x16<S>>(), i32x16::splat(self.0, i32::MIN))
                    .bitcast()
            }
            ToBits | FromBits => a,
            AndNot => a & !b,
            Not => !a,
            Select => (a & b) | (!a & c),
        }
    }
}

/// See [`Primitive::Lesser`].
#[inline(always)]
pub fn lesser<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = a.simd.level().as_avx512() {
        return f32x16::load_array(a.simd, x86::lesser(avx512, a.to_array(), b.to_array()));
    } else if let Some(avx2) = a.simd.level().as_avx2() {
        return f32x16::load_array(a.simd, x86::lesser_halves(avx2, a.to_array(), b.to_array()));
    }
    a.simd_lt(b).select(a, b)
}

/// See [`Primitive::Greater`].
#[inline(always)]
pub fn greater<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = a.simd.level().as_avx512() {
        return f32x16::load_array(a.simd, x86::greater(avx512, a.to_array(), b.to_array()));
    } else if let Some(avx2) = a.simd.level().as_avx2() {
        return f32x16::load_array(
            a.simd,
            x86::greater_halves(avx2, a.to_array(), b.to_array()),
        );
    }
    a.simd_gt(b).select(a, b)
}

/// Clamps to 0..=1, and makes a NaN 0.
#[inline(always)]
pub fn saturate<S: Simd>(a: f32x16<S>) -> f32x16<S> {
    lesser(
        greater(a, f32x16::splat(a.simd, 0.0)),
        f32x16::splat(a.simd, 1.0),
    )
}

#[inline(always)]
pub fn words<S: Simd>(mask: mask32x16<S>) -> u32x16<S> {
    mask.to_vector().bitcast()
}

/// 0 to 15.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> i32x16<S> {
    i32x16::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}

/// Replaces each index, in one vector or a pair, with its [`kernel::load`].
#[inline(always)]
pub fn gather<S: Simd, const N: usize>(buffer: &[Word], vectors: &mut [u32x16<S>; N]) {
    let simd = vectors[0].simd;
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        let start = (vectors[0][0] as usize).min(buffer.len() - kernel::WINDOW);
        if (vectors[0] - start as u32)
            .max(vectors[N - 1] - start as u32)
            .simd_lt(kernel::WINDOW as u32)
            .all_true()
        {
            let window =
                bytemuck::pod_read_unaligned(buffer[start..][..kernel::WINDOW].as_flattened());
            for vector in vectors {
                *vector = u32x16::load_array(
                    simd,
                    x86::permute(avx512, window, (*vector - start as u32).to_array()),
                );
            }
            return;
        }
    }
    for vector in vectors {
        let mut words = vector.to_array();
        for word in &mut words {
            *word = kernel::load(buffer, *word);
        }
        *vector = u32x16::load_array(simd, words);
    }
}

/// Instructions that have no portable form.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;
    use fearless_simd::kernel;

    use super::CHUNK;

    kernel!(
        #[inline(always)]
        pub fn prefetch(_simd: Sse2, address: usize) {
            _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address));
        }
    );

    kernel!(
        #[inline(always)]
        pub fn lesser(_simd: Avx512, a: [f32; CHUNK], b: [f32; CHUNK]) -> [f32; CHUNK] {
            cast(_mm512_min_ps(cast(a), cast(b)))
        }
    );

    kernel!(
        #[inline(always)]
        pub fn lesser_halves(_simd: Avx2, a: [f32; CHUNK], b: [f32; CHUNK]) -> [f32; CHUNK] {
            let [a, b]: [[__m256; 2]; 2] = cast([a, b]);
            cast([_mm256_min_ps(a[0], b[0]), _mm256_min_ps(a[1], b[1])])
        }
    );

    kernel!(
        #[inline(always)]
        pub fn greater(_simd: Avx512, a: [f32; CHUNK], b: [f32; CHUNK]) -> [f32; CHUNK] {
            cast(_mm512_max_ps(cast(a), cast(b)))
        }
    );

    kernel!(
        #[inline(always)]
        pub fn greater_halves(_simd: Avx2, a: [f32; CHUNK], b: [f32; CHUNK]) -> [f32; CHUNK] {
            let [a, b]: [[__m256; 2]; 2] = cast([a, b]);
            cast([_mm256_max_ps(a[0], b[0]), _mm256_max_ps(a[1], b[1])])
        }
    );

    kernel!(
        #[inline(always)]
        pub fn permute(
            _simd: Avx512,
            window: [[u32; CHUNK]; 2],
            offsets: [u32; CHUNK],
        ) -> [u32; CHUNK] {
            cast(_mm512_permutex2var_epi32(
                cast(window[0]),
                cast(offsets),
                cast(window[1]),
            ))
        }
    );
}
