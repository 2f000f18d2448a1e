//! Valid shaders, damaged at random, must keep the compiler's promises.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use shadewright_glsl::Stage;

use crate::promises::{PROFILES, compile_checked};

const SHADERS: [&str; 2] = [
    include_str!("shaders/old.frag"),
    include_str!("shaders/modern.frag"),
];

/// What the shaders lack, with spaces between.
const ODDITIES: &str = "\n \r \\\n \\ # ## /* */ // \" \0 \u{feff} \u{a0} é 大 \u{2212} 0 -1 2147483647 4294967296 1e999 0x 09 [] void \
    #define #undef #if #line #include<x> __LINE__ defined gl_Position gl_FragData invariant sampler2D mat4 { }";

/// Words and single characters, each with the blanks that follow it.
fn pieces(text: &str) -> Vec<&str> {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let pairs = text.chars().zip(text.char_indices().skip(1));
    let cuts = pairs.filter(|&(before, (_, c))| !(c == ' ' || in_word(before) && in_word(c)));
    let mut start = 0;
    cuts.map(|(_, (at, _))| at)
        .chain([text.len()])
        .map(|end| &text[std::mem::replace(&mut start, end)..end])
        .collect()
}

fn mutated(text: &str, mutations: &[(u8, Index, Index)]) -> String {
    let (original, oddities) = (pieces(text), Vec::from_iter(ODDITIES.split(' ')));
    let words: Vec<_> = original
        .iter()
        .copied()
        .filter(|piece| piece.starts_with(char::is_alphanumeric))
        .collect();
    let mut all = original.clone();
    for (kind, place, choice) in mutations {
        let at = place.index(all.len());
        match kind {
            0 => all[at] = "",
            1 => all[at] = original[choice.index(original.len())],
            2 => all.insert(at, original[choice.index(original.len())]),
            3 => _ = all.splice(at..at, [oddities[choice.index(oddities.len())], " "]),
            4 => all.truncate(at + 1),
            // A word for a word mostly keeps the grammar, and so reaches the checker.
            _ => {
                if let Some(word) = all[at..].iter_mut().find(|piece| words.contains(piece)) {
                    *word = words[choice.index(words.len())];
                }
            }
        }
    }
    all.concat()
}

#[test]
fn the_undamaged_shaders_compile() {
    for (text, strict) in SHADERS.into_iter().zip(&PROFILES[1..]) {
        assert!(compile_checked(text, Stage::Fragment, PROFILES[0]).is_some());
        assert!(compile_checked(text, Stage::Fragment, *strict).is_some());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damage_breaks_no_promise(
        text in prop::sample::select(&SHADERS[..]),
        profile in prop::sample::select(&PROFILES[..]),
        is_vertex in prop::bool::weighted(0.1),
        mutations in prop::collection::vec((0..8_u8, any::<Index>(), any::<Index>()), 1..5),
    ) {
        compile_checked(&mutated(text, &mutations), if is_vertex { Stage::Vertex } else { Stage::Fragment }, profile);
    }
}
