//! Seeded random programs must give the same bytes however they are compiled and run.

use std::collections::HashSet;

use fastrand::Rng;
use shadewright_frame::Size;

use crate::generator::{Generator, UNIFORM_WORDS};
use crate::rig::{Job, Picture, Rig, link, try_link};

/// Odd, so that the edge has quads with helper lanes and batches that are partly full.
const SIZE: Size = Size::new(21, 7);

/// How many programs each test runs; set `SHADEWRIGHT_RANDOM_PROGRAMS` for a longer search.
fn programs() -> u64 {
    std::env::var("SHADEWRIGHT_RANDOM_PROGRAMS")
        .map_or(30, |count| count.parse().expect("a count of programs"))
}

fn uniforms(seed: u64) -> [u32; UNIFORM_WORDS] {
    let mut rng = Rng::with_seed(seed);
    std::array::from_fn(|word| match (word, rng.u8(..12)) {
        (4 | 5, _) => rng.u32(..4),
        (_, 0) => f32::NAN.to_bits(),
        (_, 1) => f32::INFINITY.to_bits(),
        _ => (rng.f32() * 8.0 - 4.0).to_bits(),
    })
}

fn search(has_derivatives: bool, run: fn(&mut Rig, &Job<'_>) -> Picture) {
    let mut rig = Rig::new();
    let mut varied = 0;
    for seed in 0..programs() {
        let fragment = format!(
            "// Seed {seed}\n{}",
            Generator::new(seed, has_derivatives).program()
        );
        let picture = run(
            &mut rig,
            &Job {
                fragment: &fragment,
                uniforms: &uniforms(seed),
                textures: &[],
                size: SIZE,
            },
        );
        varied += u64::from(picture.iter().collect::<HashSet<_>>().len() > 10);
    }
    assert!(
        varied > programs() / 2,
        "most programs drew too little to compare"
    );
}

#[test]
fn random_programs_agree_everywhere() {
    search(false, Rig::run);
}

#[test]
fn random_programs_with_derivatives_agree_everywhere() {
    search(true, Rig::run_in_quads);
}

#[test]
fn random_programs_meet_the_loop_limit_at_the_same_pixel() {
    let mut rig = Rig::new();
    let mut stopped = 0;
    for seed in 0..programs() {
        let fragment = format!(
            "// Seed {seed}\n{}",
            Generator::new(seed, seed % 2 == 0).program()
        );
        let job = Job {
            fragment: &fragment,
            uniforms: &uniforms(seed),
            textures: &[],
            size: SIZE,
        };
        let [_, optimised] = link(&fragment);
        stopped += u64::from(
            rig.run_limited(&optimised, &job, 2 + seed as u32 % 6)
                .is_err(),
        );
    }
    assert!(stopped > programs() / 10, "too few programs met the limit");
}

/// Words swapped at random give code that the generator never writes, and loops that never end.
#[test]
fn mutated_programs_that_compile_agree_everywhere() {
    let mut rig = Rig::new();
    let mut compiled = 0;
    for seed in 0..programs() * 4 {
        let (mut rng, program) = (Rng::with_seed(seed), Generator::new(seed, false).program());
        let mut words: Vec<_> = program.split_inclusive([' ', '\n']).collect();
        let at = rng.usize(words.len() / 4..words.len());
        let ends_alike =
            |word: &&str| word.trim().bytes().last() == words[at].trim().bytes().last();
        let others: Vec<_> = words.iter().copied().filter(ends_alike).collect();
        words[at] = others[rng.usize(..others.len())];
        let fragment = format!("// Seed {seed}\n{}", words.concat());
        let Ok([_, optimised]) = try_link(&fragment) else {
            continue;
        };
        let mut words = uniforms(seed).to_vec();
        words.resize(optimised.uniform_words as usize, 0);
        _ = rig.run_limited(
            &optimised,
            &Job {
                fragment: &fragment,
                uniforms: &words,
                textures: &[],
                size: SIZE,
            },
            500,
        );
        compiled += 1;
    }
    assert!(compiled > programs() / 4, "too few mutations compiled");
}
