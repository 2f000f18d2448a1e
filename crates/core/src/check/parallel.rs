//! Working on many inputs at once.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use shadewright_cpu::{Cpu, Options};
use shadewright_frame::{Backend, Run};

use crate::renderer::unexplained;
use crate::{Error, Renderer};

/// As much as a main thread usually has, which the limits on nesting allow for.
const STACK_BYTES: usize = 8 << 20;
/// Each thread holds a scene and its surfaces.
const MOST_THREADS: usize = 32;

impl Renderer {
    /// Does the work for each item, and hands the results to this thread in order. Compiling takes
    /// as long as drawing, so each thread has an item and a back end of its own.
    pub(crate) fn for_each<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        work: impl Fn(&T, &mut dyn Backend, &Run) -> R + Sync,
        mut take: impl FnMut(R),
    ) -> Result<(), Error> {
        let threads = self
            .cpu
            .threads
            .or_else(|| thread::available_parallelism().ok());
        let threads = threads.map_or(1, NonZeroUsize::get).min(MOST_THREADS);
        let (run, next) = (&self.run, AtomicUsize::new(0));
        let drain = |backend: &mut dyn Backend, give: &mut dyn FnMut(usize, R)| {
            let mut claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            while let Some(index) = claims.next().filter(|&index| index < items.len()) {
                let result = work(&items[index], backend, run);
                if run.cancel.is_cancelled() {
                    break;
                }
                give(index, result);
            }
        };
        let (sender, results) = mpsc::channel();
        let threads = Some(threads.min(items.len())).filter(|&count| count > 1);
        let backends = (0..threads.unwrap_or(0)).map(|_| {
            let threads = Some(NonZeroUsize::MIN);
            Cpu::new(Options {
                threads,
                ..self.cpu.clone()
            })
            .map_err(unexplained)
        });
        let backends = backends.collect::<Result<Vec<_>, _>>()?;
        thread::scope(|scope| {
            for mut backend in backends {
                let (sender, drain) = (sender.clone(), &drain);
                let worker = move || drain(&mut backend, &mut |at, it| drop(sender.send((at, it))));
                // What a thread that cannot start would have done is left for the others.
                let _ =
                    (thread::Builder::new().stack_size(STACK_BYTES)).spawn_scoped(scope, worker);
            }
            drop(sender);
            let (mut waiting, mut due) = (BTreeMap::new(), 0);
            for (index, result) in results {
                waiting.insert(index, result);
                while let Some(result) = waiting.remove(&due) {
                    take(result);
                    due += 1;
                }
            }
        });
        drain(&mut *self.backend, &mut |_, result| take(result));
        match run.cancel.is_cancelled() {
            true => Err(Error::cancelled("check")),
            false => Ok(()),
        }
    }
}
