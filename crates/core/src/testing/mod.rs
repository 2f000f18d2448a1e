//! Pictures against their stored references.

mod difference;
mod init;
mod report;
mod runner;
mod suite;
mod writer;

use std::path::{Path, PathBuf};

use shadewright_project::{Address, Kind, scenes_in};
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
    init: bool,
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
            init: false,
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

    /// Whether each shader of the game there that has no test first gets some, with their references.
    pub fn init(self, init: bool) -> Self {
        Self { init, ..self }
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

    fn check_path(&self) -> Result<(), Error> {
        let (path, files) = (&self.path, self.options.tree());
        let file = Address::parse(path).file;
        match file.metadata() {
            Err(cause) if files.open(&file).is_err() => {
                let message = format!("cannot read {}: {cause}", path.display());
                Err(Error::new(ErrorKind::Input, Code::Unreadable, message))
            }
            _ => Ok(()),
        }
    }

    fn scenes(&self) -> Vec<PathBuf> {
        let (path, files) = (&self.path, self.options.tree());
        match Kind::of(path) == Kind::Game || files.list(path).is_ok() {
            true if init::is_packed(files, path) => {
                Vec::from_iter(Some(init::file_of(files, path)).filter(|it| it.exists()))
            }
            true => scenes_in(files, &init::folder_of(path)),
            false => vec![path.clone()],
        }
    }

    fn none_found(&self) -> Error {
        let path = self.path.display();
        let message = match self.filter.as_str() {
            _ if self.init => {
                format!("`{path}` has no shader that can be drawn, to write a test for")
            }
            "" => format!(
                "there is nothing to test in `{path}`: give a shader's file, or add --init to \
                 write tests for a game's shaders"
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
    /// A note for each shader that [`Tests::init`] could give no test.
    pub messages: Vec<Message>,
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
        tests.check_path()?;
        // Many tests open materials of one game.
        tests.options.inner.project = Some(Default::default());
        let (files, options) = (tests.options.tree(), tests.options.checked()?);
        let added = tests
            .init
            .then(|| self.write_tests(files, &tests.path, &options));
        let added = added.transpose()?;
        let scenes = match &added {
            Some(added) if !added.file.exists() => {
                return Err(tests.none_found().after(&added.messages));
            }
            Some(added) => vec![added.file.clone()],
            None => tests.scenes(),
        };
        let is_new = |at: usize| added.as_ref().is_some_and(|it| at >= it.earlier);
        let writer = Writer::new(&scenes, &tests.options);
        let report = tests.report.as_deref().map(|it| Report::new(it, &writer));
        let mut report = report.transpose()?;
        let mut runner = TestRunner::new(self, &tests.options);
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
            for (at, (case, pictures)) in suite.cases.iter().enumerate() {
                runner.update = (tests.update || is_new(at)).then_some(&writer);
                let mut pictures = pictures.clone();
                pictures.retain(|picture| {
                    let title = TestCase::new(scene, &picture.name).title();
                    title.contains(&tests.filter) || is_new(at)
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
            messages: added.map_or(Vec::new(), |it| it.messages),
        };
        tested.report = report.map(|report| report.finish(&tested)).transpose()?;
        Ok(tested)
    }
}
