//! Making repairs, and seeing that they did no harm.

use std::collections::{BTreeMap, HashSet};

use shadewright_frame::Image;
use shadewright_scene::{Moment, Scene};
use shadewright_source::{Code, Overlay, SourceFile};

use super::Check;
use crate::Finding;

/// A round makes the repairs that do not overlap, and brings to light those that they hid.
const MOST_ROUNDS: usize = 200;
/// A second picture this much later shows what is multiplied by the time.
const LATER_SECONDS: f32 = 1.37;

type Replacement = (std::ops::Range<usize>, String);

/// What a repair must not change. Each picture is `None` if it could not be drawn.
type Look = [Option<Image>; 2];

/// The input as it stands after some rounds.
struct State<'a> {
    files: Overlay<'a>,
    /// `None` until it compiles.
    look: Option<Look>,
    findings: Vec<Finding>,
}

impl Check<'_> {
    /// Makes every repair that leaves the desktop's picture as it was, and returns their findings.
    pub fn fix(&mut self, files: &mut Overlay<'_>) -> Vec<Finding> {
        let (scene, findings) = self.read(files);
        if findings.iter().all(|each| each.diagnostic.fix.is_none()) {
            return Vec::new();
        }
        let mut state = State {
            files: files.clone(),
            look: scene.map(|scene| self.look(&scene)),
            findings,
        };
        let (mut made, mut harmful) = (Vec::new(), HashSet::new());
        let mut most_at_once = usize::MAX;
        for _ in 0..MOST_ROUNDS {
            let harmless = |each: &&Finding| !harmful.contains(&signature(each));
            let mut round = compatible(state.findings.iter().filter(harmless));
            round.truncate(most_at_once);
            match (&round[..], self.attempt(&state, &round)) {
                ([], _) => break,
                (_, Some(next)) => {
                    made.extend(round);
                    state = next;
                }
                ([only], None) => {
                    harmful.insert(signature(only));
                    most_at_once = usize::MAX;
                }
                (_, None) => most_at_once = first_kind(&round).min(round.len().div_ceil(2)),
            }
        }
        *files = state.files;
        made
    }

    /// What those repairs lead to, unless they break the shader or change its picture.
    fn attempt<'a>(&mut self, state: &State<'a>, repairs: &[Finding]) -> Option<State<'a>> {
        let mut by_file: BTreeMap<&str, (&SourceFile, Vec<Replacement>)> = BTreeMap::new();
        for finding in repairs {
            for (file, edit) in edits(finding) {
                let (first, all) = by_file.entry(file.name()).or_insert((file, Vec::new()));
                (first.text() == file.text()).then(|| all.push(edit))?;
            }
        }
        by_file.first_key_value()?;
        let mut files = state.files.clone();
        for (file, mut all) in by_file.into_values() {
            all.sort_by_key(|(range, _)| (range.start, range.end));
            files.edit(file, &all)?;
        }
        let (scene, findings) = self.read(&files);
        let look = scene.map(|scene| self.look(&scene));
        (state.look.is_none() || state.look == look).then_some(State {
            files,
            look,
            findings,
        })
    }

    fn look(&mut self, scene: &Scene) -> Look {
        self.backend.reset();
        [0.0, LATER_SECONDS].map(|later| {
            let moment = Moment {
                time: self.moment.time + later,
                ..self.moment
            };
            self.draw(scene, &moment).ok()?;
            self.backend.read(Scene::SCREEN).ok()
        })
    }
}

fn edits(finding: &Finding) -> impl Iterator<Item = (&SourceFile, Replacement)> {
    let all = finding.diagnostic.fix.iter().flat_map(|fix| &*fix.edits);
    all.map(|edit| {
        let file = &finding.sources[edit.span.file()];
        (file, (edit.span.range(), edit.text.clone()))
    })
}

/// The repairs that touch no text of an earlier one, with those of one kind together. The two
/// halves of a varying's new name are then tried together.
fn compatible<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Finding> {
    let mut repairs: Vec<_> = findings
        .filter(|each| each.diagnostic.fix.is_some())
        .collect();
    repairs.sort_by_key(|finding| finding.diagnostic.code.name());
    let mut taken: Vec<(&str, usize, usize)> = Vec::new();
    repairs.retain(|finding| {
        let own = edits(finding).map(|(file, (range, _))| (file.name(), range.start, range.end));
        let own: Vec<_> = own.collect();
        let is_free = own.iter().all(|&(name, start, end)| {
            let mut others = taken.iter().filter(|other| other.0 == name);
            others.all(|other| end < other.1 || other.2 < start)
        });
        taken.extend(own.iter().filter(|_| is_free));
        is_free
    });
    repairs.into_iter().cloned().collect()
}

fn first_kind(round: &[Finding]) -> usize {
    let mut kinds = round.chunk_by(|a, b| a.diagnostic.code == b.diagnostic.code);
    kinds.next().map_or(1, <[_]>::len)
}

/// Tells a repair from others, even once its line has moved.
fn signature(finding: &Finding) -> (Code, Option<(String, String)>) {
    let first = edits(finding).next().map(|(file, (range, _))| {
        let rest = file.text()[range.start..].lines().next();
        (file.name().into(), rest.unwrap_or_default().into())
    });
    (finding.diagnostic.code, first)
}
