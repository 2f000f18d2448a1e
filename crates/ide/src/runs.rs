//! Between a text that is compiled and the files that an editor shows.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use shadewright_source::SourceFile;

use crate::{Location, Workspace};

/// Some bytes of a text, which stand unchanged in a file.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub bytes: Range<usize>,
    pub path: Arc<Path>,
    pub start: usize,
}

impl Run {
    fn at(&self, offset: usize) -> usize {
        self.start + offset.clamp(self.bytes.start, self.bytes.end) - self.bytes.start
    }

    fn location(&self, range: Range<usize>) -> Location {
        let path = self.path.to_path_buf();
        Location { path, range }
    }
}

/// A text's runs, in order. An engine's own text has none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Runs(pub Vec<Run>);

impl Runs {
    pub fn of(workspace: &Workspace<'_>, text: &SourceFile) -> Self {
        let mut last: Option<(String, (Arc<Path>, usize))> = None;
        let mut run = |name: &str, bytes, start| {
            last.take_if(|it| it.0 != name);
            let (_, (path, mark)) =
                last.get_or_insert_with(|| (name.into(), workspace.host(name.as_ref())));
            let (path, start) = (path.clone(), start + *mark);
            Run { bytes, path, start }
        };
        Self(match text.origins() {
            _ if text.is_hidden() => Vec::new(),
            Some(all) => (all
                .iter()
                .map(|it| run(&it.file, it.bytes.clone(), it.start)))
            .collect(),
            None => vec![run(text.name(), text.code_range(), text.code_range().start)],
        })
    }

    pub fn is_in(&self, path: &Path) -> bool {
        self.0.iter().any(|it| *it.path == *path)
    }

    /// The text's offset for one of a file's.
    pub fn offset(&self, path: &Path, at: usize) -> Option<usize> {
        let holds = |it: &&Run| (it.start..=it.start + it.bytes.len()).contains(&at);
        let run = self.0.iter().filter(holds).find(|it| *it.path == *path)?;
        Some(run.bytes.start + at - run.start)
    }

    /// The run that holds all of some bytes, and where they are in its file.
    pub fn holding(&self, bytes: Range<usize>) -> Option<(&Run, Range<usize>)> {
        let run = self
            .0
            .get(self.0.partition_point(|it| it.bytes.end < bytes.end))?;
        (run.bytes.start <= bytes.start).then(|| (run, run.at(bytes.start)..run.at(bytes.end)))
    }

    /// Where some bytes are spelled just as they are.
    pub fn exact(&self, bytes: Range<usize>) -> Option<Location> {
        let (run, range) = self.holding(bytes)?;
        Some(run.location(range))
    }

    /// The nearest that a file has to some bytes, which may hold escapes or be computed.
    pub fn near(&self, bytes: Range<usize>) -> Option<Location> {
        if let Some(exact) = self.exact(bytes.clone()) {
            return Some(exact);
        }
        let first = self.0.partition_point(|it| it.bytes.end <= bytes.start);
        let later = self.0[first..].iter();
        let mut within = later.take_while(|it| it.bytes.start < bytes.end);
        let Some(run) = within.next() else {
            let before = self.0.get(first.saturating_sub(1))?;
            return Some(before.location(before.at(bytes.start)..before.at(bytes.start)));
        };
        let follows = |it: &&Run| it.path == run.path && it.start >= run.start;
        let last = within.take_while(follows).last().unwrap_or(run);
        let start = run.at(bytes.start);
        Some(run.location(start..last.at(bytes.end).max(start)))
    }

    /// The parts of some bytes that stand in a file.
    pub fn parts(&self, path: &Path, bytes: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let later = &self.0[self.0.partition_point(|it| it.bytes.end <= bytes.start)..];
        let within = later
            .iter()
            .take_while(move |it| it.bytes.start < bytes.end);
        let own = within.filter(move |it| *it.path == *path);
        own.map(move |it| it.at(bytes.start)..it.at(bytes.end))
    }
}
