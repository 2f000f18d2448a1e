//! A thread for one kind of job, of which only the latest matters.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use shadewright_core::Error;
use shadewright_frame::Cancel;

use super::{Wake, failure};

/// Turns a bug into an error, so that the window and its unsaved controls outlive it.
pub fn survive<R>(work: impl FnOnce() -> Result<R, Error>) -> Result<R, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(failure(
            "Shadewright has a bug here; the terminal has the details",
        ))
    })
}

pub struct Worker<J, R> {
    /// Both are `None` only while it is being dropped.
    jobs: Option<Sender<(J, Cancel)>>,
    thread: Option<JoinHandle<()>>,
    results: Receiver<(Result<R, Error>, Cancel)>,
    running: Option<(Cancel, Instant)>,
}

impl<J: Send + 'static, R: Send + 'static> Worker<J, R> {
    pub fn new(
        wake: Wake,
        mut work: impl FnMut(J, &Cancel) -> Result<R, Error> + Send + 'static,
    ) -> Self {
        let (jobs, queue) = mpsc::channel::<(J, Cancel)>();
        let (done, results) = mpsc::channel();
        let thread = thread::spawn(move || {
            for (job, cancel) in queue.iter().filter(|(_, cancel)| !cancel.is_cancelled()) {
                if done.send((survive(|| work(job, &cancel)), cancel)).is_ok() {
                    wake();
                }
            }
        });
        Self {
            jobs: Some(jobs),
            thread: Some(thread),
            results,
            running: None,
        }
    }
}

impl<J, R> Worker<J, R> {
    /// Cancels the job before it.
    pub fn start(&mut self, job: J) {
        self.cancel();
        let cancel = Cancel::default();
        let sent = self
            .jobs
            .as_ref()
            .map(|jobs| jobs.send((job, cancel.clone())));
        if let Some(Ok(())) = sent {
            self.running = Some((cancel, Instant::now()));
        }
    }

    /// A cancelled job gives no result.
    pub fn cancel(&mut self) {
        if let Some((cancel, _)) = self.running.take() {
            cancel.cancel();
        }
    }

    pub fn take(&mut self) -> Option<Result<R, Error>> {
        let mut results = self.results.try_iter();
        let (result, _) = results.find(|(_, cancel)| !cancel.is_cancelled())?;
        self.running = None;
        Some(result)
    }

    /// How long ago the job started, until its result is taken.
    pub fn busy_for(&self) -> Option<Duration> {
        self.running.as_ref().map(|(_, started)| started.elapsed())
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }
}

impl<J, R> Drop for Worker<J, R> {
    /// Waits, so that a half-written file is removed and a graphics driver is not left mid-call.
    fn drop(&mut self) {
        self.cancel();
        self.jobs = None;
        self.thread.take().map(JoinHandle::join);
    }
}
