//! A pixel's trace, arranged by line.

use std::collections::HashMap;

use crate::debug::{Fragment, Step, StepKind, Trace};

/// The most steps of one line that are shown together.
const MOST_TOGETHER: usize = 4;

/// The numbers of the steps that each file's lines took.
type Visits = HashMap<String, HashMap<u32, Vec<u32>>>;

/// A trace, and the steps that each line took.
pub struct TraceIndex {
    /// What it arranges.
    pub trace: Trace,
    /// Both have an entry for each fragment.
    visits: Vec<Visits>,
    first_non_finite: Vec<Option<usize>>,
}

impl TraceIndex {
    /// Goes through every step once.
    pub fn of(trace: Trace) -> Self {
        let visits_of = |fragment: &Fragment| {
            let mut files: HashMap<&str, HashMap<u32, Vec<u32>>> = HashMap::new();
            for index in 0..fragment.step_count() {
                if let Some(line) = fragment.step(index).and_then(|step| step.line) {
                    let lines = files.entry(&line.file).or_default();
                    lines.entry(line.number).or_default().push(index as u32);
                }
            }
            Visits::from_iter(files.into_iter().map(|(file, lines)| (file.into(), lines)))
        };
        Self {
            visits: trace.fragments.iter().map(visits_of).collect(),
            first_non_finite: trace
                .fragments
                .iter()
                .map(Fragment::first_non_finite)
                .collect(),
            trace,
        }
    }

    /// The fragment that a user most likely asks about: the last that ran their own code, and of
    /// those the last that changed the pixel, which a sprite's transparent margin does not.
    pub fn likeliest(&self) -> usize {
        let merit = |&number: &usize| {
            let Fragment { before, after, .. } = &self.trace.fragments[number];
            (!self.visits[number].is_empty(), before != after)
        };
        (0..self.visits.len()).max_by_key(merit).unwrap_or(0)
    }

    /// Past the last fragment or step is the last.
    pub fn at(&self, fragment: usize, step: usize) -> Option<Cursor<'_>> {
        let number = fragment.min(self.visits.len().checked_sub(1)?);
        let fragment = &self.trace.fragments[number];
        Some(Cursor {
            number,
            fragment,
            visits: &self.visits[number],
            first_non_finite: self.first_non_finite[number],
            step: step.min(fragment.step_count().saturating_sub(1)),
        })
    }
}

/// A fragment, just after one of its steps.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// Which of the trace's fragments it is.
    pub number: usize,
    /// That fragment.
    pub fragment: &'a Fragment,
    /// The step's number.
    pub step: usize,
    /// As [`Fragment::first_non_finite`].
    pub first_non_finite: Option<usize>,
    visits: &'a Visits,
}

impl<'a> Cursor<'a> {
    /// After the fragment's last step.
    pub fn at_the_end(self) -> Self {
        let step = self.fragment.step_count().saturating_sub(1);
        Self { step, ..self }
    }

    /// The file and line of the step or, inside the engine's own code, of the last before it.
    pub fn place(self) -> Option<(&'a str, u32)> {
        let line = (0..=self.step)
            .rev()
            .find_map(|index| self.fragment.step(index)?.line)?;
        Some((&line.file, line.number))
    }

    /// Whether the fragment runs any line of that file.
    pub fn enters(self, file: &str) -> bool {
        self.visits.contains_key(file)
    }

    /// Each file and line that the fragment runs, with the number of its last step, in no order.
    pub fn lines(self) -> impl Iterator<Item = (&'a str, u32, usize)> {
        self.visits.iter().flat_map(|(file, lines)| {
            let last =
                |(line, steps): (&u32, &Vec<u32>)| Some((&**file, *line, *steps.last()? as usize));
            lines.iter().filter_map(last)
        })
    }

    /// What a line did when it last ran, with the latest first.
    pub fn steps_on(self, file: &str, line: u32) -> Vec<Step<'a>> {
        let Some(visits) = self.visits.get(file).and_then(|lines| lines.get(&line)) else {
            return Vec::new();
        };
        let so_far = &visits[..visits.partition_point(|&index| index as usize <= self.step)];
        let mut steps: Vec<Step> = Vec::new();
        let latest = so_far.iter().rev().take(4 * MOST_TOGETHER);
        for step in latest.filter_map(|&index| self.fragment.step(index as usize)) {
            // The same thing again is from an earlier time round.
            let is_earlier = |later: &Step| {
                (later.kind, &later.name, later.line) == (step.kind, &step.name, step.line)
            };
            if steps.len() == MOST_TOGETHER || steps.iter().any(is_earlier) {
                break;
            }
            let is_bare = matches!(
                step.kind,
                StepKind::Call | StepKind::Loop | StepKind::Declare
            );
            if steps.is_empty() || !is_bare {
                steps.push(step);
            }
        }
        steps
    }
}
