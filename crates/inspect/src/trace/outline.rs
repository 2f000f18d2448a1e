//! A fragment's steps with its long loops folded.

use std::ops::Range;

use shadewright_ir::watch::SiteKind;

use super::Fragment;

/// A run of a fragment's steps.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// Their numbers.
    pub steps: Range<usize>,
    /// How many rounds of a loop they are, if they are folded away.
    pub folded_rounds: Option<usize>,
}

impl Fragment {
    /// All its steps, in order. Of each loop's rounds, those that stay unfolded are the first
    /// `rounds`, the last, and the one with the [first NaN or infinity](Self::first_non_finite).
    pub fn outline(&self, rounds: usize) -> Vec<Part> {
        let mut folder = LoopFolder {
            fragment: self,
            rounds,
            notable: self.first_non_finite(),
            parts: Vec::new(),
        };
        folder.fold(0..self.step_count());
        folder.parts
    }
}

struct LoopFolder<'a> {
    fragment: &'a Fragment,
    rounds: usize,
    notable: Option<usize>,
    parts: Vec<Part>,
}

impl LoopFolder<'_> {
    fn fold(&mut self, mut steps: Range<usize>) {
        let is_loop = |&index: &usize| self.fragment.site(index).kind == SiteKind::Loop;
        while let Some(start) = steps.clone().find(is_loop) {
            let bounds = self.bounds_of_rounds(start, steps.end);
            self.show(steps.start..start + 1);
            self.fold(start + 1..bounds[0]);
            self.fold_rounds(&bounds);
            steps.start = bounds[bounds.len() - 1];
        }
        self.show(steps);
    }

    /// Where each round of a loop starts, and then where the last ends.
    fn bounds_of_rounds(&self, start: usize, limit: usize) -> Vec<usize> {
        let depth = self.fragment.site(start).depth;
        let mut bounds = Vec::new();
        let end = (start + 1..limit).find(|&index| {
            let site = self.fragment.site(index);
            let is_round = site.depth == depth && site.kind == SiteKind::Round;
            if is_round {
                bounds.push(index);
            }
            site.depth <= depth && !is_round
        });
        bounds.push(end.unwrap_or(limit));
        bounds
    }

    fn fold_rounds(&mut self, bounds: &[usize]) {
        let (count, mut round) = (bounds.len() - 1, 0);
        let notable = (self.notable).and_then(|step| {
            bounds
                .partition_point(|&bound| bound <= step)
                .checked_sub(1)
        });
        let rounds = self.rounds;
        let is_shown = |at| at < rounds || at + 1 == count || Some(at) == notable;
        while round < count {
            let hidden = (round..count).take_while(|&at| !is_shown(at)).count();
            if hidden < 2 {
                self.fold(bounds[round]..bounds[round + 1]);
            } else {
                self.parts.push(Part {
                    steps: bounds[round]..bounds[round + hidden],
                    folded_rounds: Some(hidden),
                });
            }
            round += hidden.max(1);
        }
    }

    fn show(&mut self, steps: Range<usize>) {
        match self.parts.last_mut() {
            _ if steps.is_empty() => {}
            Some(last) if last.folded_rounds.is_none() => last.steps.end = steps.end,
            _ => self.parts.push(Part {
                steps,
                folded_rounds: None,
            }),
        }
    }
}
