//! What is made from shared data, kept for as long as that data lives.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use shadewright_frame::RenderError;

/// A `Value` for each `Source` and `Key`.
pub struct WeakCache<Source: ?Sized, Key, Value> {
    /// By the source's address, which the weak reference keeps from being reused.
    entries: FxHashMap<(usize, Key), (Weak<Source>, Value)>,
}

impl<Source: ?Sized, Key, Value> Default for WeakCache<Source, Key, Value> {
    fn default() -> Self {
        Self {
            entries: FxHashMap::default(),
        }
    }
}

impl<Source: ?Sized, Key: Eq + Hash, Value: Clone> WeakCache<Source, Key, Value> {
    pub fn get(
        &mut self,
        source: &Arc<Source>,
        key: Key,
        make: impl FnOnce(&Key) -> Result<Value, RenderError>,
    ) -> Result<Value, RenderError> {
        Ok(
            match self.entries.entry((Arc::as_ptr(source).addr(), key)) {
                Entry::Occupied(entry) => entry.get().1.clone(),
                Entry::Vacant(entry) => {
                    let value = make(&entry.key().1)?;
                    entry.insert((Arc::downgrade(source), value)).1.clone()
                }
            },
        )
    }

    pub fn forget_dropped(&mut self) {
        self.entries
            .retain(|_, (source, _)| source.strong_count() > 0);
    }
}
