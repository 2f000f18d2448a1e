//! The macros that take a shader down the other branches of its `#if`s.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use shadewright_engines::Platform;
use shadewright_glsl::syntax::{Directive, Kind, directives};
use shadewright_scene::{Options, Scene};
use shadewright_source::{Error, Overlay, SourceFile};

use super::edited;
use crate::check::Open;

/// Up to this many combinations are all tried. Past it, each change alone and some seeded mixtures.
const MOST_COMBINATIONS: usize = 64;
const MIXTURES: usize = 32;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    /// A macro, and its replacement if it is defined.
    Macro(String, Option<String>),
    /// Whether it is OpenGL ES 3, and not 2.
    Embedded(bool),
}

/// One way to build a shader, as changes to the usual way.
#[derive(Clone, Default)]
pub(super) struct Configuration(Vec<Change>);

impl Configuration {
    pub fn is_desktop(&self) -> bool {
        !self
            .0
            .iter()
            .any(|each| matches!(each, Change::Embedded(_)))
    }

    /// Opens an input whose `texts` are in `files`. Their own `#define`s give way.
    pub fn open(
        &self,
        open: &Open<'_>,
        files: &Overlay<'_>,
        texts: &[SourceFile],
        options: &Options,
    ) -> Result<Scene, Error> {
        let (mut options, mut names) = (options.clone(), Vec::new());
        for change in &self.0 {
            match change {
                Change::Embedded(false) => options.platform = Platform::Gles2,
                Change::Embedded(true) => options.platform = Platform::Gles3,
                Change::Macro(name, value) => {
                    options.defines.retain(|(other, _)| other != name);
                    (options.defines).extend(value.clone().map(|value| (name.clone(), value)));
                    names.push(name.as_str());
                }
            }
        }
        let is_changed = |line: &Directive<'_>| defined(line).is_some_and(|it| names.contains(&it));
        let own = texts.iter().filter(|text| !text.is_hidden());
        let removals = own.flat_map(|text| {
            let start = text.code_range().start;
            let lines = directives(text.code()).filter(is_changed);
            lines.map(move |line| (text, start + line.range.start..start + line.range.end, ""))
        });
        open(edited(files, removals).as_ref().unwrap_or(files), &options)
    }
}

pub(super) fn has_any(text: &SourceFile) -> bool {
    directives(text.code()).any(|line| is_condition(&line))
}

/// The ways, other than the usual one, to build a shader of those texts.
pub(super) fn of(texts: &[SourceFile]) -> Vec<Configuration> {
    let axes = axes(texts);
    let combinations = (axes.iter()).fold(1usize, |all, axis| all.saturating_mul(axis.len() + 1));
    let choose = |pick: &mut dyn FnMut(usize) -> usize| {
        let changes = axes
            .iter()
            .filter_map(|axis| axis.get(pick(axis.len() + 1)));
        Configuration(changes.cloned().collect())
    };
    if combinations <= MOST_COMBINATIONS {
        // The last number's digits would all pick nothing.
        let numbered = |mut number: usize| {
            choose(&mut |base| {
                let digit = number % base;
                number /= base;
                digit
            })
        };
        return (0..combinations - 1).map(numbered).collect();
    }
    let mut random = fastrand::Rng::with_seed(0);
    let mixtures = (0..MIXTURES).map(|_| choose(&mut |base| random.u32(..base as u32) as usize));
    let alone = axes.iter().flatten();
    let alone = alone.map(|change| Configuration(vec![change.clone()]));
    alone.chain(mixtures).collect()
}

/// For each thing that a condition tests, the changes that could make it come out otherwise.
fn axes(texts: &[SourceFile]) -> Vec<Vec<Change>> {
    let lines = |is_hidden: bool| {
        let texts = texts.iter().filter(move |it| it.is_hidden() == is_hidden);
        texts.flat_map(|text| directives(text.code()).map(move |line| (text.code(), line)))
    };
    let engines = BTreeSet::from_iter(lines(true).filter_map(|(_, line)| defined(&line)));
    let bodies: HashMap<_, _> = lines(false)
        .filter_map(|(code, line)| {
            Some((defined(&line)?, &code[line.rest[0].end()..line.range.end]))
        })
        .collect();
    let mut axes: BTreeMap<&str, BTreeSet<Change>> = BTreeMap::new();
    for (_, line) in lines(false).filter(|(_, line)| is_condition(line)) {
        let spelled = |word| bodies.get(word).map_or(word, |body| body.trim());
        let numbers = line
            .rest
            .iter()
            .filter_map(|it| spelled(it.text).parse::<i32>().ok());
        let near = numbers.flat_map(|at| [at.saturating_sub(1).max(0), at, at.saturating_add(1)]);
        let near = Vec::from_iter(near.chain([0, 1]).map(|at| Some(at.to_string())));
        let mut is_tested = matches!(line.name, "ifdef" | "ifndef");
        for word in line.rest.iter().filter(|token| token.kind == Kind::Word) {
            let name = word.text;
            let only_if_defined = std::mem::replace(&mut is_tested, name == "defined");
            if name.starts_with("GL_") || name == "__VERSION__" {
                axes.insert("GL_ES", [false, true].map(Change::Embedded).into());
            } else if name != "defined" && !engines.contains(name) {
                let values = match bodies.get(name) {
                    _ if !only_if_defined => near.clone(),
                    Some(body) => vec![None, Some(body.trim().into())],
                    None => vec![None, Some("1".into())],
                };
                let changes = values.into_iter().map(|it| Change::Macro(name.into(), it));
                axes.entry(name).or_default().extend(changes);
            }
        }
    }
    axes.into_values().map(Vec::from_iter).collect()
}

fn is_condition(line: &Directive<'_>) -> bool {
    matches!(line.name, "if" | "ifdef" | "ifndef" | "elif")
}

/// The macro without parameters that a line defines.
fn defined<'a>(line: &Directive<'a>) -> Option<&'a str> {
    let (name, rest) = line.rest.split_first().filter(|_| line.name == "define")?;
    let has_parameters = (rest.first()).is_some_and(|it| it.text == "(" && it.start == name.end());
    (!has_parameters).then_some(name.text)
}
