//! Checking shaders, one at a time or a whole game's.

mod parallel;
mod repair;
mod report;
mod search;

use std::path::{Path, PathBuf};

use shadewright_frame::{Backend, Run};
use shadewright_inspect as inspect;
use shadewright_scene as scene;

use self::report::Collector;
pub use self::report::{CheckProgress, Device, Report};
pub(crate) use self::search::{Search, Subject, not_checked, stands_alone};
use crate::{Error, Moment, Renderer, SceneOptions, Target};

/// How shaders are checked. Each method is the command-line option of the same name.
#[derive(Clone, Debug)]
#[must_use]
pub struct Check {
    options: SceneOptions,
    targets: Vec<Target>,
    moment: Moment,
    fix: bool,
}

impl Default for Check {
    fn default() -> Self {
        Self::with(SceneOptions::new())
    }
}

impl Check {
    /// Errors for each engine's desktop build, and warnings for its other platforms.
    pub fn new() -> Self {
        Self::default()
    }

    /// As [`new`](Self::new), with every input opened that way.
    pub fn with(options: SceneOptions) -> Self {
        Self {
            options,
            targets: Vec::new(),
            moment: Moment::at(0.0),
            fix: false,
        }
    }

    /// Adds a target, whose refusals are errors.
    pub fn target(mut self, target: Target) -> Self {
        self.targets.push(target);
        self
    }

    /// When the shaders are run.
    pub fn moment(self, moment: Moment) -> Self {
        Self { moment, ..self }
    }

    /// Whether the mechanical repairs are first made in the files themselves.
    pub fn fix(self, fix: bool) -> Self {
        Self { fix, ..self }
    }
}

impl Renderer {
    /// Reads and runs each input: anything that [`SceneOptions::open`] takes, or a folder or script
    /// to find shaders in. A faulty input is a finding, and not an `Err`.
    pub fn check(
        &mut self,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
        check: &Check,
    ) -> Result<Report, Error> {
        self.check_with_progress(inputs, check, |_| {})
    }

    /// As [`check`](Self::check), handing over each input's findings as they come, in order.
    pub fn check_with_progress(
        &mut self,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
        check: &Check,
        mut progress: impl FnMut(CheckProgress<'_>),
    ) -> Result<Report, Error> {
        self.require_cpu("a check")?;
        let (files, options) = (check.options.tree(), check.options.checked()?);
        check.moment.check()?;
        let inputs: Vec<PathBuf> = inputs.into_iter().map(|it| it.as_ref().into()).collect();
        let search = Search::new(files, &inputs, &options);
        let passes = 1 + usize::from(check.fix);
        let mut collector = Collector::new(passes * search.subjects.len(), &mut progress);
        self.held = None;
        if check.fix {
            self.repair(&search, check, &options, &mut collector)?;
        }
        collector.leave_out(&search.not_checked);
        let judge = |subject: &Subject, backend: &mut dyn Backend, run: &Run| {
            let verdict = check.of(subject, &options, backend, run, |it| it.verdict(files));
            match subject.why_not_checked(&verdict.findings) {
                Some(note) => Err(note),
                None => Ok(verdict),
            }
        };
        self.for_each(&search.subjects, judge, |verdict| collector.add(verdict))?;
        Ok(collector.finish())
    }
}

impl Check {
    /// Does some work on the check of one input.
    fn of<T>(
        &self,
        subject: &Subject,
        options: &scene::Options,
        backend: &mut dyn Backend,
        run: &Run,
        work: impl FnOnce(&mut inspect::Check<'_>) -> T,
    ) -> T {
        work(&mut inspect::Check {
            open: &|files, options| subject.open(files, options),
            options: &subject.options(options),
            targets: &self.targets,
            moment: self.moment.of_frame(self.moment.frame()),
            backend,
            run,
        })
    }
}
