//! The threads that draw.

use std::num::NonZeroUsize;
use std::sync::Mutex;

use rayon::{ThreadPool, ThreadPoolBuilder};
use shadewright_frame::RenderError;

use crate::raster::Scratch;

/// More threads than this only cost memory.
const MAX_THREADS: usize = 256;

/// Fewer threads work on a shader whose variables would take more than this for all of them.
const MEMORY_BUDGET: usize = 256 << 20;

/// The calling thread and its helpers, each with memory of its own.
pub struct Workers {
    helpers: Option<ThreadPool>,
    scratches: Vec<Scratch>,
}

impl Workers {
    pub fn new(threads: Option<NonZeroUsize>) -> Result<Self, RenderError> {
        let threads = threads.or_else(|| std::thread::available_parallelism().ok());
        let count = threads.map_or(1, NonZeroUsize::get).min(MAX_THREADS);
        let helpers = (count > 1)
            .then(|| ThreadPoolBuilder::new().num_threads(count - 1).build())
            .transpose();
        let helpers = helpers.map_err(|error| {
            RenderError::Unsupported(format!("cannot start {count} threads: {error}"))
        })?;
        Ok(Self {
            helpers,
            scratches: (0..count).map(|_| Scratch::default()).collect(),
        })
    }

    pub fn count(&self) -> usize {
        self.scratches.len()
    }

    /// Starts the jobs in order, and none after one has failed. The error is that of the first job
    /// that has one, so it does not depend on the number of threads.
    pub fn run<J: Send, E: Send>(
        &mut self,
        jobs: Vec<J>,
        bytes_each: usize,
        work: impl Fn(&mut Scratch, J) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        const POISONED: &str = "no thread panics while it holds the queue";
        let useful = jobs
            .len()
            .min(MEMORY_BUDGET / bytes_each.max(1))
            .clamp(1, self.count());
        let queue = Mutex::new((jobs.into_iter().enumerate(), Vec::new()));
        let next_job = || {
            let (jobs, errors) = &mut *queue.lock().expect(POISONED);
            jobs.next().filter(|_| errors.is_empty())
        };
        let drain = |scratch: &mut Scratch| {
            while let Some((index, job)) = next_job() {
                if let Err(error) = work(scratch, job) {
                    queue.lock().expect(POISONED).1.push((index, error));
                }
            }
        };
        let (own, others) = self.scratches[..useful].split_at_mut(1);
        match &self.helpers {
            Some(helpers) if !others.is_empty() => helpers.in_place_scope(|scope| {
                others
                    .iter_mut()
                    .for_each(|scratch| scope.spawn(|_| drain(scratch)));
                drain(&mut own[0]);
            }),
            _ => drain(&mut own[0]),
        }
        let errors = queue.into_inner().expect(POISONED).1;
        errors
            .into_iter()
            .min_by_key(|&(index, _)| index)
            .map_or(Ok(()), |(_, error)| Err(error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_needs_much_memory_stays_on_one_thread() {
        let mut workers = Workers::new(NonZeroUsize::new(4)).unwrap();
        let own = std::thread::current().id();
        let result = workers.run(vec![(); 20], MEMORY_BUDGET, |_, ()| {
            std::thread::sleep(std::time::Duration::from_millis(1));
            if std::thread::current().id() == own {
                Ok(())
            } else {
                Err(())
            }
        });
        assert_eq!(result, Ok(()));
    }
}
