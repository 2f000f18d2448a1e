//! An export that runs beside the window.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Wake;
use super::worker::Worker;
use crate::{Export, Host};

pub struct Exporter {
    worker: Worker<(Export, Arc<AtomicU64>), PathBuf>,
    /// The bits of a fraction.
    progress: Arc<AtomicU64>,
}

impl Exporter {
    pub fn new(host: Arc<dyn Host>, wake: Wake) -> Self {
        let work = move |(job, progress): (Export, Arc<AtomicU64>), cancel: &_| {
            let report = |fraction: f64| progress.store(fraction.to_bits(), Ordering::Relaxed);
            host.export(&job, cancel, &report).map(|()| job.file)
        };
        Self {
            worker: Worker::new(wake, work),
            progress: Arc::default(),
        }
    }

    pub fn start(&mut self, job: Export) {
        self.progress = Arc::default();
        self.worker.start((job, self.progress.clone()));
    }

    pub fn cancel(&mut self) {
        self.worker.cancel();
    }

    /// The fraction that is done, while it runs.
    pub fn progress(&self) -> Option<f64> {
        let fraction = || f64::from_bits(self.progress.load(Ordering::Relaxed));
        self.worker.is_busy().then(fraction)
    }

    /// The file, once it is written.
    pub fn take(&mut self) -> Option<Result<PathBuf, String>> {
        self.worker.take()
    }
}
