//! Checking shaders, one at a time or a whole game's.

mod search;

use std::path::{Path, PathBuf};

use shadewright_export::replace_file;
use shadewright_inspect::{self as inspect, Finding};
use shadewright_scene as scene;
use shadewright_source::{Code, Disk, Files, Overlay};

pub(crate) use self::search::stands_alone;
use self::search::{Search, Subject};
use crate::{Error, ErrorKind, Message, Moment, Renderer, SceneOptions, Severity, Target};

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

/// What a check found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The findings, input by input in the order of the text.
    pub messages: Vec<Message>,
    /// How many shaders and scenes were checked.
    pub checked: usize,
    /// Each file that was rewritten, and how many repairs were made in it.
    pub repaired: Vec<(PathBuf, usize)>,
}

impl Report {
    /// How many findings have that severity.
    pub fn count(&self, severity: Severity) -> usize {
        let all = self.messages.iter();
        all.filter(|message| message.severity == severity).count()
    }

    /// Shaders that share a file would repeat what is found in it.
    fn add(&mut self, message: Message) {
        let is_same = |other: &Message| {
            (other.code, &other.place, &other.text) == (message.code, &message.place, &message.text)
        };
        if !self.messages.iter().any(is_same) {
            self.messages.push(message);
        }
    }
}

impl Renderer {
    /// Reads and runs each input: anything that [`SceneOptions::open`] takes, or a folder or Lua
    /// file to find shaders in. A faulty input is a finding, and not an `Err`.
    pub fn check(
        &mut self,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
        check: &Check,
    ) -> Result<Report, Error> {
        self.require_cpu("a check")?;
        let options = check.options.checked()?;
        check.moment.check()?;
        let mut report = Report::default();
        let inputs = Vec::from_iter(inputs.into_iter().map(|it| it.as_ref().to_owned()));
        let search = Search::new(check.options.tree(), &inputs, &options);
        if check.fix {
            for subject in &search.subjects {
                self.repair(subject, check, &options, &mut report)?;
            }
        }
        for subject in &search.subjects {
            let findings = self.inspect(subject, check, &options, |each| each.findings(&Disk))?;
            let skipped = subject.why_not_checked(&findings);
            report.checked += usize::from(skipped.is_none());
            for finding in skipped.map_or(findings, |note| vec![note]) {
                report.add(Message::new(&finding.diagnostic, &finding.sources));
            }
        }
        for finding in &search.not_checked {
            report.add(Message::new(&finding.diagnostic, &finding.sources));
        }
        Ok(report)
    }

    fn inspect<T>(
        &mut self,
        subject: &Subject,
        check: &Check,
        options: &scene::Options,
        work: impl FnOnce(&mut inspect::Check<'_>) -> T,
    ) -> Result<T, Error> {
        let open = |files: &dyn Files, platform| {
            let options = scene::Options {
                platform,
                ..options.clone()
            };
            subject.open(files, &options)
        };
        self.held = None;
        let result = work(&mut inspect::Check {
            open: &open,
            targets: &check.targets,
            moment: check.moment.of_frame(check.moment.frame()),
            backend: &mut *self.backend,
            run: &self.run,
        });
        match self.run.cancel.is_cancelled() {
            true => Err(Error::new(
                ErrorKind::Cancelled,
                Code::Cancelled,
                "the check was cancelled",
            )),
            false => Ok(result),
        }
    }

    fn repair(
        &mut self,
        subject: &Subject,
        check: &Check,
        options: &scene::Options,
        report: &mut Report,
    ) -> Result<(), Error> {
        // Each round of repairs is drawn, and a small picture shows a change as well as a large one.
        let options = scene::Options {
            size: options.size.or(Some(shadewright_frame::Size::new(160, 90))),
            ..options.clone()
        };
        let mut drafts = Overlay::over(&Disk);
        let made = self.inspect(subject, check, &options, |each| each.fix(&mut drafts))?;
        for (path, bytes) in drafts.iter() {
            let (path, bytes) = (path.to_owned(), bytes.to_vec());
            if let Err(error) = replace_file(&path, &bytes) {
                report
                    .messages
                    .extend_from_slice(Error::output(error).messages());
                continue;
            }
            let is_here = |each: &&Finding| {
                each.location()
                    .is_some_and(|at| path == Path::new(&at.file))
            };
            let count = made.iter().filter(is_here).count();
            match report.repaired.iter_mut().find(|(other, _)| *other == path) {
                Some((_, earlier)) => *earlier += count,
                None => report.repaired.push((path, count)),
            }
        }
        Ok(())
    }
}
