//! What `check` finds in the input, looked for beside the window.

use std::sync::Arc;

use shadewright_frame::Cancel;
use shadewright_inspect::{Check, Finding};
use shadewright_scene::Moment;
use shadewright_source::{Code, Diagnostic, Disk, Error, Files, Severity, Sources};

use super::Wake;
use super::equipment::Equipment;
use super::take::Take;
use super::worker::Worker;
use crate::{Host, Input};

/// A finding, ready to show.
pub struct Remark {
    pub severity: Severity,
    pub message: String,
    /// Its code and its advice.
    pub details: String,
    /// A file and a line.
    pub place: Option<(String, u32)>,
}

impl Remark {
    fn of(finding: Finding) -> Self {
        let place = finding.location().map(|place| (place.file, place.line));
        let Diagnostic {
            severity,
            code,
            message,
            hints,
            ..
        } = finding.diagnostic;
        let hints = hints.iter().map(|hint| format!("\n{}", hint.message));
        Self {
            details: format!(
                "{}[{}]{}",
                severity.name(),
                code.name(),
                String::from_iter(hints)
            ),
            severity,
            message,
            place,
        }
    }
}

pub struct Checker {
    worker: Worker<(Input, Take), Vec<Remark>>,
    checked: Option<Take>,
    remarks: Option<Vec<Remark>>,
}

impl Checker {
    pub fn new(host: Arc<dyn Host>, equipment: Equipment, wake: Wake) -> Self {
        let work = move |(input, take): (Input, Take), cancel: &Cancel| {
            let open = |files: &dyn Files, platform| {
                let input = Input {
                    platform,
                    ..input.clone()
                };
                let scene = host.open(&input, files).map_err(|message| Error {
                    sources: Sources::new(),
                    diagnostics: vec![Diagnostic::new(Severity::Error, Code::Unreadable, message)],
                })?;
                Ok(take.of(Arc::new(scene)).scene())
            };
            let mut check = Check {
                open: &open,
                targets: &[],
                // Feedback would have to be replayed for each thing that is looked for.
                moment: if take.base.has_feedback() {
                    Moment::default()
                } else {
                    take.moment
                },
                backend: &mut *equipment.cpu()?,
                run: &equipment.run(cancel),
            };
            Ok(check.findings(&Disk).into_iter().map(Remark::of).collect())
        };
        Self {
            worker: Worker::new(wake, work),
            checked: None,
            remarks: None,
        }
    }

    /// `None` until the files as they are now have been checked.
    pub fn remarks(&self) -> Option<&[Remark]> {
        self.remarks.as_deref()
    }

    /// The files have changed, so the lines are no longer those that were found.
    pub fn forget(&mut self) {
        self.worker.cancel();
        (self.checked, self.remarks) = (None, None);
    }

    /// Gives up a check that is under way, which the next call of [`Self::check`] starts again.
    pub fn interrupt(&mut self) {
        if self.worker.is_busy() {
            self.worker.cancel();
            self.checked = None;
        }
    }

    pub fn update(&mut self) {
        let failure = |message| {
            vec![Remark {
                severity: Severity::Note,
                message,
                details: "The check did not finish".into(),
                place: None,
            }]
        };
        if let Some(outcome) = self.worker.take() {
            self.remarks = Some(outcome.unwrap_or_else(failure));
        }
    }

    /// Does nothing if only time or the pointer has moved since the last check.
    pub fn check(&mut self, input: &Input, take: &Take) {
        let is_done = |done: &Take| Arc::ptr_eq(&done.base, &take.base) && done.edits == take.edits;
        if !self.checked.as_ref().is_some_and(is_done) {
            self.checked = Some(take.clone());
            self.worker.start((input.clone(), take.clone()));
        }
    }
}
