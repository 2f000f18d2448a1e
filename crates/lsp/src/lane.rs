//! A thread for one kind of slow work, so that none delays typing or another kind.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use shadewright_core::Cancel;

use crate::server::Event;

/// As much as a main thread usually has, which the limits on nesting allow for.
const STACK_BYTES: usize = 8 << 20;

pub(crate) const BUG: &str = "Shadewright has a bug here; the server's log has the details";

pub(crate) fn spawn<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    let builder = thread::Builder::new().name(name.into());
    builder.stack_size(STACK_BYTES).spawn(work)
}

/// `None` if it panics.
pub(crate) fn survive<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

type Job = Box<dyn FnOnce(&Cancel) -> Event + Send>;

/// Does its jobs in order. It is not waited for at the end, since they write nothing.
pub(crate) struct Lane(Sender<(Job, Cancel)>);

/// A job that is wanted for as long as this is kept.
pub(crate) struct Wanted(Cancel);

impl Drop for Wanted {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Lane {
    pub fn new(name: &str, events: &Sender<Event>) -> io::Result<Self> {
        let ((jobs, queue), events) = (mpsc::channel::<(Job, Cancel)>(), events.clone());
        spawn(name, move || {
            for (job, cancel) in queue.iter().filter(|(_, cancel)| !cancel.is_cancelled()) {
                let _ = events.send(Event::Finished(Box::new(job(&cancel)), cancel));
            }
        })?;
        Ok(Self(jobs))
    }

    /// `tell` gets `None` if the work panics.
    pub fn start<T>(
        &self,
        work: impl FnOnce(&Cancel) -> T + Send + 'static,
        tell: impl FnOnce(Option<T>) -> Event + Send + 'static,
    ) -> Wanted {
        let job = move |cancel: &Cancel| tell(survive(|| work(cancel)));
        let cancel = Cancel::default();
        let _ = self.0.send((Box::new(job), cancel.clone()));
        Wanted(cancel)
    }
}
