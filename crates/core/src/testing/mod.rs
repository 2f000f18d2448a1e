//! Pictures against their stored references.

mod difference;
mod report;
mod runner;
mod suite;
mod writer;

use std::path::{Path, PathBuf};

use shadewright_effects::SCENE_FILE;
use shadewright_project::{Address, scenes_in};
use shadewright_source::Code;

use self::report::Report;
use self::runner::TestRunner;
use self::suite::Suite;
use self::writer::Writer;
use crate::{Error, ErrorKind, Message, Renderer, SceneOptions};

/// The picture tests that [`Renderer::test`] is to run.
#[must_use]
pub struct Tests<'a> {
    path: PathBuf,
    options: SceneOptions,
    update: bool,
    filter: String,
    report: Option<PathBuf>,
    progress: Box<dyn FnMut(&TestCase) + 'a>,
}

impl<'a> Tests<'a> {
    /// Those of a scene file, or of every scene file in and below a folder. Any other file that
    /// [opens as a scene](SceneOptions::open) is one test of its picture.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            options: SceneOptions::new(),
            update: false,
            filter: String::new(),
            report: None,
            progress: Box::new(|_| {}),
        }
    }

    /// How every scene is opened. These win over a case's own.
    pub fn options(self, options: SceneOptions) -> Self {
        Self { options, ..self }
    }

    /// Whether a picture that is new or has changed is stored as its reference.
    pub fn update(self, update: bool) -> Self {
        Self { update, ..self }
    }

    /// Only those whose [title](TestCase::title) holds this text.
    pub fn only(self, text: impl Into<String>) -> Self {
        Self {
            filter: text.into(),
            ..self
        }
    }

    /// Writes `report.html` and the pictures of each difference into that folder.
    pub fn report(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            report: Some(folder.into()),
            ..self
        }
    }

    /// Calls `report` with each case as it ends.
    pub fn progress(self, report: impl FnMut(&TestCase) + 'a) -> Self {
        Self {
            progress: Box::new(report),
            ..self
        }
    }

    fn scenes(&self) -> Result<Vec<PathBuf>, Error> {
        let path = &self.path;
        if let Err(cause) = Address::parse(path).file.metadata() {
            let message = format!("cannot read {}: {cause}", path.display());
            return Err(Error::new(ErrorKind::Input, Code::Unreadable, message));
        }
        if !path.is_dir() {
            return Ok(vec![path.clone()]);
        }
        Ok(scenes_in(self.options.tree(), path))
    }

    fn none_found(&self) -> Error {
        let path = self.path.display();
        let message = match self.filter.as_str() {
            "" => format!(
                "there is nothing to test in `{path}`: give a shader's file, or write a scene \
                 file such as {SCENE_FILE}"
            ),
            text => format!("no test in `{path}` has `{text}` in its title"),
        };
        Error::new(ErrorKind::Input, Code::NoTests, message)
    }
}

impl std::fmt::Debug for Tests<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tests")
            .field("path", &self.path)
            .finish_non_exhaustive()
    }
}

/// How a case ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Its picture is as it should be.
    Passed,
    /// Its picture was stored as the new reference.
    Updated,
    /// Its messages say why.
    Failed,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Passed => "passed",
            Self::Updated => "updated",
            Self::Failed => "failed",
        })
    }
}

/// One picture that was tested.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestCase {
    /// The scene's file.
    pub scene: PathBuf,
    /// Its name and time; empty if the scene gives neither.
    pub name: String,
    /// How it ended.
    pub verdict: Verdict,
    /// What is wrong.
    pub messages: Vec<Message>,
    /// Where its stored picture belongs, if it is to have one.
    pub reference: Option<PathBuf>,
    /// How many pixels differ from that by more than the tolerance.
    pub differing: u64,
    /// The most that a channel of those differs by, out of 255.
    pub largest: u8,
    /// What was drawn, in the report's folder, unless it passed.
    pub picture: Option<PathBuf>,
    /// Where that differs from the reference, likewise.
    pub difference: Option<PathBuf>,
}

impl TestCase {
    fn new(scene: &Path, name: &str) -> Self {
        Self {
            scene: scene.into(),
            name: name.into(),
            verdict: Verdict::Passed,
            messages: Vec::new(),
            reference: None,
            differing: 0,
            largest: 0,
            picture: None,
            difference: None,
        }
    }

    fn fail(&mut self, messages: impl IntoIterator<Item = Message>) {
        for message in messages {
            self.verdict = Verdict::Failed;
            self.messages.push(message);
        }
    }

    /// Its scene and its name, on one line.
    pub fn title(&self) -> String {
        let scene = self.scene.display();
        let title = match self.name.as_str() {
            "" => scene.to_string(),
            name => format!("{scene}: {name}"),
        };
        title.replace(char::is_control, " ")
    }
}

/// What [`Renderer::test`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tested {
    /// At least one.
    pub cases: Vec<TestCase>,
    /// The HTML report, if one was asked for.
    pub report: Option<PathBuf>,
}

impl Tested {
    /// How many cases ended that way.
    pub fn count(&self, verdict: Verdict) -> usize {
        let cases = self.cases.iter();
        cases.filter(|case| case.verdict == verdict).count()
    }

    /// Whether none failed.
    pub fn passed(&self) -> bool {
        self.count(Verdict::Failed) == 0
    }

    /// Such as `1 failed, 7 passed`.
    pub fn summary(&self) -> String {
        let counts = [Verdict::Failed, Verdict::Updated, Verdict::Passed]
            .map(|verdict| (self.count(verdict), verdict));
        let counts = counts.iter().filter(|(count, _)| *count > 0);
        Vec::from_iter(counts.map(|(count, verdict)| format!("{count} {verdict}"))).join(", ")
    }
}

/// Each case that failed with its messages, then the counts.
impl std::fmt::Display for Tested {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for case in &self.cases {
            if case.verdict == Verdict::Failed {
                writeln!(f, "{} failed", case.title())?;
                (case.messages.iter()).try_for_each(|message| writeln!(f, "{message}"))?;
            }
        }
        f.write_str(&self.summary())
    }
}

impl Renderer {
    /// Draws each case, and judges its picture.
    ///
    /// A scene that cannot be read or drawn is a failed case. It is an error only if there is
    /// nothing to test, the report cannot be written, an option makes no sense, or it is cancelled.
    pub fn test(&mut self, mut tests: Tests) -> Result<Tested, Error> {
        let scenes = tests.scenes()?;
        let writer = Writer::new(&scenes, &tests.options);
        let report = tests.report.as_deref().map(|it| Report::new(it, &writer));
        let mut report = report.transpose()?;
        let mut runner = TestRunner::new(self, &tests.options, tests.update.then_some(&writer));
        let mut cases = Vec::new();
        let mut record = |mut case: TestCase, entry| {
            if let Some(report) = &mut report {
                report.add(&mut case, entry)?;
            }
            (tests.progress)(&case);
            cases.push(case);
            Ok(())
        };
        for scene in &scenes {
            let suite = match Suite::read(tests.options.tree(), scene) {
                Ok(suite) => suite,
                // Whatever the filter, since the cases that it is after may be in this file.
                Err(error) => {
                    let mut case = TestCase::new(scene, "");
                    case.fail(Error::input(error).messages().to_vec());
                    record(case, Default::default())?;
                    continue;
                }
            };
            for (case, pictures) in &suite.cases {
                let mut pictures = pictures.clone();
                pictures.retain(|picture| {
                    let title = TestCase::new(scene, &picture.name).title();
                    title.contains(&tests.filter)
                });
                runner.run(&suite, case, &pictures, &mut record)?;
            }
        }
        if cases.is_empty() {
            return Err(tests.none_found());
        }
        let mut tested = Tested {
            cases,
            report: None,
        };
        tested.report = report.map(|report| report.finish(&tested)).transpose()?;
        Ok(tested)
    }
}
