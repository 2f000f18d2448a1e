//! Caps on what the back end may use, and what they come to on this machine.

use std::num::NonZeroUsize;

use fearless_simd::Level;

/// Caps on the CPU back end. None of them changes a pixel.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How many threads draw; by default, one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The widest vector instructions to use, if the processor has them.
    pub simd: Option<SimdLevel>,
    /// Whether to interpret shaders even where they could be compiled to native code.
    pub interpret: bool,
    /// How many vector registers native code may use. Tests lower it to make values spill.
    pub registers: Option<u8>,
}

/// A family of vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SimdLevel {
    /// What every processor of this architecture has: SSE2 or NEON.
    Baseline,
    /// AVX2 with fused multiply-add.
    Avx2,
    /// AVX-512.
    Avx512,
}

impl SimdLevel {
    /// The best that the processor has, up to a cap.
    pub(crate) fn detect(cap: Option<Self>) -> (Self, Level) {
        let cap = cap.unwrap_or(Self::Avx512);
        let mut levels = Self::wide_levels().into_iter().flatten();
        levels
            .find(|&(name, _)| name <= cap)
            .unwrap_or((Self::Baseline, Level::baseline()))
    }

    /// The best for native code, which needs less of AVX-512 than the Ice Lake set of a [`Level`].
    pub(crate) fn detect_for_native_code(cap: Option<Self>) -> Self {
        let best = Self::detect(cap).0;
        #[cfg(target_arch = "x86_64")]
        if best == Self::Avx2
            && cap != Some(Self::Avx2)
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vl")
        {
            return Self::Avx512;
        }
        best
    }

    #[cfg(target_arch = "x86_64")]
    fn wide_levels() -> [Option<(Self, Level)>; 2] {
        let best = Level::new();
        [
            best.as_avx512()
                .map(|simd| (Self::Avx512, Level::Avx512(simd))),
            best.as_avx2().map(|simd| (Self::Avx2, Level::Avx2(simd))),
        ]
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn wide_levels() -> [Option<(Self, Level)>; 0] {
        []
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Baseline => "baseline vectors",
            Self::Avx2 => "AVX2",
            Self::Avx512 => "AVX-512",
        }
    }
}
