//! Sharing results between scenes, so that a reload works out only what has changed.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};

/// A hash of all that a result depends on.
pub(crate) struct Key(u64);

impl Key {
    pub fn of(inputs: impl Hash) -> Self {
        static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        Self(HASHER.hash_one(inputs))
    }
}

/// It keeps no result alive: that is up to the scenes.
pub(crate) struct Reuse<T>(Mutex<Entries<T>>);

struct Entries<T> {
    results: BTreeMap<u64, Weak<T>>,
    /// How many were alive when the dead were last removed.
    survivors: usize,
}

impl<T> Reuse<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(Entries {
            results: BTreeMap::new(),
            survivors: 0,
        }))
    }

    pub fn get<E>(&self, Key(key): Key, make: impl FnOnce() -> Result<T, E>) -> Result<Arc<T>, E> {
        if let Some(result) = self.entries().results.get(&key).and_then(Weak::upgrade) {
            return Ok(result);
        }
        let result = Arc::new(make()?);
        let Entries { results, survivors } = &mut *self.entries();
        if results.len() > 2 * *survivors {
            results.retain(|_, result| result.strong_count() > 0);
            *survivors = results.len();
        }
        results.insert(key, Arc::downgrade(&result));
        Ok(result)
    }

    fn entries(&self) -> MutexGuard<'_, Entries<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_made_again_when_its_inputs_differ_or_nothing_holds_it() {
        let reuse = Reuse::new();
        let get =
            |input: u32, fresh: u32| (reuse.get(Key::of(input), || Ok::<_, ()>(fresh))).unwrap();
        let held = get(0, 1);
        (1..100).for_each(|other| assert_eq!(*get(other, 2), 2));
        assert!(reuse.entries().results.len() < 5);
        assert_eq!(*get(0, 3), 1);
        drop(held);
        assert_eq!(*get(0, 4), 4);
    }
}
