//! Repeatable operands.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, PI, SQRT_2, TAU};

/// How many operands a sweep takes.
pub const SWEEP: usize = 200_000;

/// Seeded words (SplitMix64).
pub struct Random(pub u64);

impl Random {
    pub fn word(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (z >> 32) as u32
    }

    /// A word of any length from 1 to 32 bits.
    pub fn short_word(&mut self) -> u32 {
        self.word() >> (self.word() % 32)
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        let share = f64::from(self.word()) / f64::from(u32::MAX);
        (f64::from(low) + share * f64::from(high - low)) as f32
    }
}

/// The floats at which something changes, with their neighbours, in both signs.
pub fn edges() -> Vec<f32> {
    let limits = [0.0, f32::MIN_POSITIVE, f32::MAX, f32::INFINITY, f32::NAN];
    let small = [
        0.5,
        FRAC_1_SQRT_2,
        1.0,
        SQRT_2,
        FRAC_PI_2,
        2.0,
        3.0,
        PI,
        TAU,
        9.0,
    ];
    let overflows = [
        87.336_55, 88.722_84, 89.415_985, 126.0, 127.0, 128.0, 65504.0, 65520.0,
    ];
    let large = [1e7, 1e9, 2_147_483_648.0, 4_294_967_296.0];
    [&limits[..], &small, &overflows, &large]
        .concat()
        .into_iter()
        .flat_map(|x| [x.next_down(), x, x.next_up()])
        .flat_map(|x| [x, -x])
        .collect()
}

/// The edges, floats of every size, and many more of everyday sizes.
pub fn floats() -> impl Iterator<Item = f32> {
    let mut random = Random(1);
    let sweep = (0..SWEEP).flat_map(move |_| {
        let [unit, small, medium, large] =
            [1.0, 4.0, 130.0, 1e7].map(|size| random.between(-size, size));
        [f32::from_bits(random.word()), unit, small, medium, large]
    });
    edges().into_iter().chain(sweep)
}

/// Every pair of edges.
pub fn edge_pairs() -> impl Iterator<Item = [f32; 2]> {
    edges()
        .into_iter()
        .flat_map(|x| edges().into_iter().map(move |y| [x, y]))
}

/// Every pair of edges, pairs of every size, and pairs of everyday sizes.
pub fn float_pairs() -> impl Iterator<Item = [f32; 2]> {
    let mut random = Random(2);
    let sweep = (0..SWEEP).flat_map(move |_| {
        [
            [random.word(), random.word()].map(f32::from_bits),
            [random.between(-2.0, 2.0), random.between(-3.0, 3.0)],
            [random.between(-100.0, 100.0), random.between(-20.0, 20.0)],
        ]
    });
    edge_pairs().chain(sweep)
}
