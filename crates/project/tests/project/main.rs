//! Finding materials in games that are held in memory.

mod godot;
mod lua;
mod pages;
mod scripts;
mod search;
mod values;
mod verdicts;

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shadewright_project::{Content, Material, Project, Shader};
use shadewright_source::Overlay;

fn game(files: &[(&str, &str)]) -> Overlay<'static> {
    let mut game = Overlay::default();
    for (name, text) in files {
        game.insert(name, *text);
    }
    game
}

fn material(game: &Overlay<'_>, input: &str) -> Result<Material, String> {
    let opened = Project::default().open(game, Path::new(input), None);
    Ok(opened.map_err(|error| error.to_string())?.0)
}

/// The error is the message that a user gets.
fn shader(game: &Overlay<'_>, input: &str) -> Result<Shader, String> {
    match material(game, input)?.content {
        Content::Shader(shader) => Ok(shader),
        Content::NoVertex(_, error) | Content::Unreadable(error) => Err(error.to_string()),
        Content::Passes(_) => Err("it has passes".into()),
    }
}

/// Its texts, the vertex stage's first, each on one line.
#[track_caller]
fn texts(game: &Overlay<'_>, input: &str) -> Vec<String> {
    let shader = shader(game, input).unwrap_or_else(|error| panic!("{error}"));
    let squeezed = |code: &str| Vec::from_iter(code.split_whitespace()).join(" ");
    shader
        .stages
        .texts()
        .map(|text| squeezed(text.code()))
        .collect()
}

#[track_caller]
fn assert_refuses(game: &Overlay<'_>, input: &str, words: &[&str]) {
    let error = shader(game, input).unwrap_err();
    assert!(words.iter().all(|word| error.contains(word)), "{error}");
}

/// Each material of a file, as its address and its name.
fn listed(game: &Overlay<'_>, file: &str) -> Vec<String> {
    let contents = Project::default().contents(game, Path::new(file)).unwrap();
    let entry = |material: &Material| format!("{} {}", material.address, material.name);
    contents.listed().map(entry).collect()
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A text with a few short runs replaced by what the pattern gives.
fn damaged(text: &'static str, pattern: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec((0..text.len(), 0..6_usize, pattern), 1..5).prop_map(move |edits| {
        let mut letters: Vec<_> = text.chars().collect();
        for (at, length, new) in edits {
            let [start, end] = [at, at + length].map(|at| at.min(letters.len()));
            letters.splice(start..end, new.chars());
        }
        String::from_iter(letters)
    })
}

/// Checks that whatever is found in a file can be opened again by its address.
fn assert_addresses_hold(file: &str, text: &str) {
    let game = game(&[(file, text)]);
    let Ok(contents) = Project::default().contents(&game, Path::new(file)) else {
        return;
    };
    for own in &contents.materials {
        let again = material(&game, &own.address.to_string()).unwrap();
        assert_eq!(again.index, own.index, "{text}");
    }
}
