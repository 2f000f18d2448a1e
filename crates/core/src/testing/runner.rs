//! Drawing one `[[test]]`, and reaching a verdict on each of its pictures.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use shadewright_frame::Size;
use shadewright_scene::{Case, read_image};
use shadewright_source::{Code, Diagnostic, Severity, Sources};

use super::difference::{Difference, check_pixels, find_nan};
use super::report::ReportEntry;
use super::suite::{Planned, Suite};
use super::writer::{Role, Writer};
use super::{TestCase, Verdict};
use crate::{Error, ErrorKind, Message, Moment, Picture, Renderer, Scene, SceneOptions};

/// Several copies of a tested picture are held in memory.
const LONGEST_SIDE: u32 = 8192;

pub(super) struct TestRunner<'a> {
    renderer: &'a mut Renderer,
    options: &'a SceneOptions,
    /// What stores the references, if they are to be updated.
    pub update: Option<&'a Writer<'a>>,
    /// While it lives, the next case's scene shares its pictures, meshes and expressions.
    last_scene: Option<Scene>,
    /// The references that a case has matched or stored. One that shares them must match too.
    settled: HashSet<PathBuf>,
}

/// A `[[test]]`, and the text that it is in.
#[derive(Clone, Copy)]
struct Written<'a> {
    case: &'a Case,
    sources: &'a Sources,
}

impl Written<'_> {
    fn diagnostic(self, severity: Severity, code: Code, text: String) -> Diagnostic {
        Diagnostic {
            span: self.case.span,
            ..Diagnostic::new(severity, code, text)
        }
    }

    fn error(self, code: Code, text: String, hint: &str) -> Message {
        let error = self.diagnostic(Severity::Error, code, text).hint(hint);
        Message::new(&error, self.sources)
    }

    /// An error's messages, and the case's place if they have none.
    fn explain(self, error: &Error) -> Vec<Message> {
        let mut messages = error.messages().to_vec();
        if self.case.span.is_some() && messages.iter().all(|message| message.place.is_none()) {
            let note = self.diagnostic(Severity::Note, Code::Test, "that is for this test".into());
            messages.push(Message::new(&note, self.sources));
        }
        messages
    }
}

impl<'a> TestRunner<'a> {
    pub fn new(renderer: &'a mut Renderer, options: &'a SceneOptions) -> Self {
        Self {
            renderer,
            options,
            update: None,
            last_scene: None,
            settled: HashSet::new(),
        }
    }

    /// Gives `record` the result for each of the pictures.
    pub fn run(
        &mut self,
        suite: &Suite,
        case: &Case,
        pictures: &[Planned],
        record: &mut dyn FnMut(TestCase, ReportEntry) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if pictures.is_empty() {
            return Ok(());
        }
        let (path, sources) = (suite.path, &suite.sources);
        let written = Written { case, sources };
        let scene = self.open(suite, case);
        for planned in pictures {
            let mut result = TestCase {
                reference: planned.reference.clone(),
                ..TestCase::new(path, &planned.name)
            };
            let mut entry = ReportEntry {
                stem: planned.stem.clone(),
                text: case.text.clone(),
                ..ReportEntry::default()
            };
            let judged = scene.as_ref().map_err(Error::clone).and_then(|scene| {
                self.judge(scene, written, planned.time, &mut result, &mut entry)
            });
            match judged {
                Err(error) if matches!(error.kind(), ErrorKind::Cancelled | ErrorKind::Usage) => {
                    return Err(error);
                }
                Err(error) => result.fail(written.explain(&error)),
                Ok(()) => {}
            }
            record(result, entry)?;
        }
        self.last_scene = scene.ok();
        Ok(())
    }

    fn open(&self, suite: &Suite, case: &Case) -> Result<Scene, Error> {
        let options = case.options(&self.options.checked()?);
        // The writer knows the inputs of the whole run.
        let opened = suite.open(self.options.tree(), case, &options);
        let scene = Scene::of(opened.map_err(Error::input)?, Vec::new());
        let (width, height) = scene.size();
        if width.max(height) > LONGEST_SIDE {
            let message = format!(
                "{width}x{height} is past the limit of {LONGEST_SIDE} pixels a side for a test: \
                 give it a smaller `size`"
            );
            return Err(Error::new(ErrorKind::Input, Code::Limit, message));
        }
        Ok(scene)
    }

    fn judge(
        &mut self,
        scene: &Scene,
        written: Written,
        time: f64,
        result: &mut TestCase,
        entry: &mut ReportEntry,
    ) -> Result<(), Error> {
        let case = written.case;
        let mut moment = Moment::at(time);
        moment = case.fps.map_or(moment, |fps| moment.fps(fps));
        moment = case.mouse.map_or(moment, |[x, y]| moment.mouse(x, y));
        let picture = &*entry.picture.insert(self.renderer.render(scene, moment)?);

        if !case.allow_nan {
            result.fail(self.nan_in_surfaces(scene, written)?);
        }
        let wrong = check_pixels(picture, &case.pixels, case.tolerance);
        result.fail(wrong.iter().map(|each| Message::new(each, written.sources)));

        let Some(path) = result.reference.clone() else {
            return Ok(());
        };
        let is_shared = (path.canonicalize()).is_ok_and(|real| self.settled.contains(&real));
        let may_store = result.verdict == Verdict::Passed && !is_shared;
        let read = || read_image(self.options.tree(), &path).map(|it| Picture::of(it, scene));
        let faults = match path.exists().then(read) {
            None => {
                let text = format!("there is no reference {}", path.display());
                let hint = "look at the picture in the report, and accept it with --update";
                vec![written.error(Code::NoReference, text, hint)]
            }
            Some(Err(error)) => Error::input(error).messages().to_vec(),
            Some(Ok(old)) => {
                let difference = Difference::between(&old, picture, case.tolerance);
                let fault = difference.as_ref().and_then(|difference| {
                    (result.differing, result.largest) = (difference.pixels, difference.largest);
                    describe(difference, [old.size, picture.size], &path, case.percent)
                });
                let hint = match is_shared {
                    true => "an earlier test has the same reference, and matches it",
                    false => "if the change is meant, accept it with --update",
                };
                entry.change = difference.map(|difference| (old, difference));
                Vec::from_iter(fault.map(|text| written.error(Code::ChangedPicture, text, hint)))
            }
        };
        if let Some(writer) = self.update.filter(|_| may_store && !faults.is_empty()) {
            writer.write(picture, &path, Role::Reference)?;
            result.verdict = Verdict::Updated;
        } else {
            result.fail(faults);
        }
        if result.verdict != Verdict::Failed {
            self.settled.extend(path.canonicalize());
        }
        Ok(())
    }

    /// A picture shows NaN as black, which a reference would then accept for good.
    fn nan_in_surfaces(&mut self, scene: &Scene, written: Written) -> Result<Vec<Message>, Error> {
        let mut errors = Vec::new();
        for (surface, name) in scene.inner.float_surfaces() {
            if let Some((count, [x, y])) = find_nan(&self.renderer.read_surface(surface)?) {
                let text =
                    format!("the surface `{name}` holds NaN in {count} pixels, first at {x},{y}");
                let hint = "`shadewright check` names the line that makes it; if it is meant, write `allow_nan = true`";
                errors.push(written.error(Code::Nan, text, hint));
            }
        }
        Ok(errors)
    }
}

/// What has changed, if that is more than is allowed.
fn describe(
    difference: &Difference,
    [old, new]: [Size; 2],
    path: &Path,
    allowed_percent: f64,
) -> Option<String> {
    let path = path.display();
    if old != new {
        return Some(format!(
            "the picture is {}x{}, and {path} is {}x{}",
            new.width, new.height, old.width, old.height
        ));
    }
    let (pixels, all, [x, y]) = (difference.pixels, new.area(), difference.largest_at);
    let percent = 100.0 * pixels as f64 / all as f64;
    // Rounded up, so that writing it as the case's `percent` is enough.
    let shown = (percent * 100.0).ceil() / 100.0;
    (percent > allowed_percent).then(|| {
        format!(
            "{pixels} of {all} pixels ({shown}%) differ from {path}, by up to {} of 255 at {x},{y}",
            difference.largest
        )
    })
}
