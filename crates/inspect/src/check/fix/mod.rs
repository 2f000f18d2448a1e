//! Making repairs, and seeing that they did no harm.

mod branches;
mod meaning;
mod users;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use shadewright_source::{Code, Overlay, SourceFile};

pub use self::users::Users;
use super::{Check, Verdict};
use crate::Finding;

/// A round makes the repairs of one kind that do not overlap, and brings to light those that they
/// hid. One that does harm is halved.
const MOST_ROUNDS: usize = 200;

/// Some bytes of a text, and what to put there.
type Edit<'a> = (&'a SourceFile, Range<usize>, &'a str);

/// Tells a repair from others, even once its line has moved.
type Signature = (Code, Option<(String, String)>);

impl Check<'_> {
    /// The files that the input's repairs would change.
    pub fn files_to_fix(&mut self, files: &Overlay<'_>) -> BTreeSet<String> {
        let (scene, Verdict { mut findings, .. }) = self.read(files);
        findings.extend(
            scene
                .map(|it| self.on_phone(&it, files))
                .unwrap_or_default(),
        );
        let edits = findings.iter().flat_map(edits);
        edits.map(|(file, ..)| file.name().into()).collect()
    }

    /// Makes every repair that keeps the meaning of the input and of the other `users` of its
    /// texts, under every `#if`, and returns their findings. An input that would still not compile
    /// is left as it is.
    pub fn fix(&mut self, files: &mut Overlay<'_>, users: &mut Users<'_>) -> Vec<Finding> {
        let (mut repaired, mut made) = (files.clone(), Vec::new());
        let (mut scene, mut verdict) = self.read(files);
        let mut most_at_once = usize::MAX;
        for _ in 0..MOST_ROUNDS {
            let untried = |each: &&Finding| !users.harmful.contains(&signature(each));
            let mut round = next_round(verdict.findings.iter().filter(untried), most_at_once);
            // What needs pictures comes last, one at a time.
            let mut on_phone = Vec::new();
            if let Some(scene) = scene.as_ref().filter(|_| round.is_empty()) {
                on_phone = self.on_phone(scene, &repaired);
                round = next_round(on_phone.iter().filter(untried), 1);
            }
            if round.is_empty() {
                break;
            }
            let after = edited(&repaired, round.iter().flat_map(edits));
            let after =
                after.filter(|it| on_phone.is_empty() || self.mends_phone(it, &verdict, &round[0]));
            match after.filter(|after| self.keeps_meaning(&repaired, after, &round, users)) {
                Some(after) => {
                    most_at_once = most_at_once.saturating_mul(2);
                    made.extend(round);
                    (scene, verdict) = self.read(&after);
                    repaired = after;
                }
                None if round.len() == 1 => drop(users.harmful.insert(signature(&round[0]))),
                None => most_at_once = round.len().div_ceil(2),
            }
        }
        if scene.is_none() {
            return Vec::new();
        }
        *files = repaired;
        made
    }

    /// Whether a phone's fault is gone from those files, which load wherever they did `before`.
    fn mends_phone(&mut self, files: &Overlay<'_>, before: &Verdict, fault: &Finding) -> bool {
        let (Some(scene), after) = self.read(files) else {
            return false;
        };
        let is_same = |own: &Finding| {
            let line = |it: &Finding| it.location().map(|at| (at.file, at.line));
            (own.diagnostic.code, line(own)) == (fault.diagnostic.code, line(fault))
        };
        let mut loads = before
            .loads
            .iter()
            .flatten()
            .zip(after.loads.iter().flatten());
        loads.all(|(old, new)| new.1 || !old.1) && !self.on_phone(&scene, files).iter().any(is_same)
    }
}

fn edits(finding: &Finding) -> impl Iterator<Item = Edit<'_>> {
    let all = (finding.diagnostic.fix.iter()).flat_map(|fix| fix.edits.iter());
    all.map(|edit| {
        (
            &finding.sources[edit.span.file()],
            edit.span.range(),
            &*edit.text,
        )
    })
}

/// The files after those edits, of which identical ones are made once.
fn edited<'a, 'b>(
    files: &Overlay<'a>,
    edits: impl Iterator<Item = Edit<'b>>,
) -> Option<Overlay<'a>> {
    let mut by_file: BTreeMap<&str, (&SourceFile, Vec<_>)> = BTreeMap::new();
    let mut seen = HashSet::new();
    for (file, range, text) in edits {
        let (first, all) = by_file.entry(file.name()).or_insert((file, Vec::new()));
        // A byte-order mark is in one text of a file and not in another.
        (first.text().len() == file.text().len()).then_some(())?;
        if seen.insert((file.name(), range.clone(), text)) {
            all.push((range, text.to_owned()));
        }
    }
    let mut files = files.clone();
    for (file, mut all) in by_file.into_values() {
        all.sort_by_key(|(range, _)| (range.start, range.end));
        files.edit(file, &all)?;
    }
    Some(files)
}

/// Repairs of one kind that touch no text of one another, but by the very same edit. The two halves
/// of a varying's new name are then tried together.
fn next_round<'a>(findings: impl Iterator<Item = &'a Finding>, most: usize) -> Vec<Finding> {
    let mut repairs = Vec::from_iter(findings.filter(|each| each.diagnostic.fix.is_some()));
    let kind = |finding: &&Finding| finding.diagnostic.code.name();
    let first = repairs.iter().map(kind).min();
    let mut taken: BTreeMap<(&str, usize), (usize, &str)> = BTreeMap::new();
    repairs.retain(|finding| {
        let is_free = |(file, range, text): Edit<'_>| {
            let mut earlier = taken.range((file.name(), 0)..=(file.name(), range.end));
            earlier
                .next_back()
                .is_none_or(|(&(_, start), &(end, other))| {
                    end < range.start || (start..end, other) == (range, text)
                })
        };
        let is_chosen = Some(kind(finding)) == first && edits(finding).all(is_free);
        for (file, range, text) in edits(finding).filter(|_| is_chosen) {
            taken.insert((file.name(), range.start), (range.end, text));
        }
        is_chosen
    });
    repairs.into_iter().take(most).cloned().collect()
}

fn signature(finding: &Finding) -> Signature {
    const LONGEST: usize = 100;
    let first = edits(finding).next().map(|(file, range, _)| {
        let rest = file.text()[range.start..].chars().take(LONGEST);
        let rest = rest.take_while(|&each| each != '\n' && each != '\r');
        (file.name().into(), rest.collect())
    });
    (finding.diagnostic.code, first)
}
