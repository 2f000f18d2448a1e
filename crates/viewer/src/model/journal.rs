//! The frames that a scene with feedback has drawn, so that another back end can draw them again.
//!
//! Replaying from the clock alone would lose whatever the pointer, the keys and the sliders did.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::take::Take;

/// It only grows, and clones share it.
#[derive(Clone, Default)]
pub struct Journal(Arc<Mutex<Vec<Take>>>);

impl Journal {
    fn takes(&self) -> MutexGuard<'_, Vec<Take>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&mut self, mut take: Take) {
        let mut takes = self.takes();
        if let Some(last) = takes.last() {
            take.share_with(last);
        }
        takes.push(take);
    }

    pub fn last_frame(&self) -> Option<u32> {
        self.takes().last().map(|take| take.moment.frame)
    }
}
