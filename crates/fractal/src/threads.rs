//! How many threads count and colour.

use std::num::NonZeroUsize;

use crate::error::{Error, Result};

/// More threads than this only cost memory.
const MAX_THREADS: usize = 256;

/// A pool of that many, or of one for each core.
pub fn pool(threads: Option<NonZeroUsize>) -> Result<rayon::ThreadPool> {
    let count = threads.map_or(0, |count| count.get().min(MAX_THREADS));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build();
    pool.map_err(|cause| Error::Input(format!("cannot start its threads: {cause}")))
}

/// With no count it is rayon's current pool, which is the calling thread where there are no others.
pub fn on_threads<T: Send>(
    threads: Option<NonZeroUsize>,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    match threads {
        Some(_) => pool(threads)?.install(work),
        None => work(),
    }
}
