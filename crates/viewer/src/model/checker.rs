//! What `check` finds in the input, looked for beside the window.

use std::sync::Arc;

use shadewright_core::live::{FrameState, Input};
use shadewright_core::{Message, RendererOptions};

use super::Wake;
use super::worker::Worker;

pub struct Checker {
    worker: Worker<(Input, FrameState), Vec<Message>>,
    checked: Option<FrameState>,
    findings: Option<Vec<Message>>,
}

impl Checker {
    pub fn new(cpu: RendererOptions, wake: Wake) -> Self {
        let work = move |(input, state): (Input, FrameState), cancel: &_| {
            state.check(&input, cpu.clone(), cancel)
        };
        Self {
            worker: Worker::new(wake, work),
            checked: None,
            findings: None,
        }
    }

    /// `None` until the files as they are now have been checked.
    pub fn findings(&self) -> Option<&[Message]> {
        self.findings.as_deref()
    }

    /// The files have changed, so the lines are no longer those that were found.
    pub fn forget(&mut self) {
        self.worker.cancel();
        (self.checked, self.findings) = (None, None);
    }

    /// Gives up a check that is under way, which the next call of [`Self::check`] starts again.
    pub fn interrupt(&mut self) {
        if self.worker.is_busy() {
            self.worker.cancel();
            self.checked = None;
        }
    }

    pub fn update(&mut self) {
        if let Some(outcome) = self.worker.take() {
            self.findings = Some(outcome.unwrap_or_else(|error| error.messages().to_vec()));
        }
    }

    /// Does nothing if only time or the pointer has moved since the last check.
    pub fn check(&mut self, input: &Input, state: &FrameState) {
        let is_done =
            |done: &FrameState| Arc::ptr_eq(&done.base, &state.base) && done.edits == state.edits;
        if !self.checked.as_ref().is_some_and(is_done) {
            self.checked = Some(state.clone());
            self.worker.start((input.clone(), state.clone()));
        }
    }
}
