//! An export that runs beside a window.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use shadewright_core::Error;
use shadewright_frame::Cancel;

use super::Wake;
use super::notice::Notice;
use super::worker::Worker;

/// Takes the fraction that is done.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);

type Job = Box<dyn FnOnce(&Cancel) -> Result<PathBuf, Error> + Send>;

pub struct Exporter {
    worker: Worker<Job, PathBuf>,
    /// The bits of a fraction.
    progress: Arc<AtomicU64>,
}

impl Exporter {
    pub fn new(wake: Wake) -> Self {
        Self {
            worker: Worker::new(wake, |job: Job, cancel| job(cancel)),
            progress: Arc::default(),
        }
    }

    /// Has `write` make that file.
    pub fn start(
        &mut self,
        file: PathBuf,
        write: impl FnOnce(&Cancel, Progress) -> Result<(), Error> + Send + 'static,
    ) {
        self.progress = Arc::default();
        let progress = self.progress.clone();
        let report = move |fraction: f64| progress.store(fraction.to_bits(), Ordering::Relaxed);
        let job = move |cancel: &Cancel| write(cancel, &report).map(|()| file);
        self.worker.start(Box::new(job));
    }

    pub fn cancel(&mut self) -> Notice {
        self.worker.cancel();
        Notice::good("Export cancelled")
    }

    /// The fraction that is done, while it runs.
    pub fn progress(&self) -> Option<f64> {
        let fraction = || f64::from_bits(self.progress.load(Ordering::Relaxed));
        self.worker.is_busy().then(fraction)
    }

    /// How it turned out, once it has ended.
    pub fn take(&mut self) -> Option<Notice> {
        Some(match self.worker.take()? {
            Ok(file) => Notice::good(format!("Wrote {}", file.display())),
            Err(error) => Notice::from(&error),
        })
    }
}
