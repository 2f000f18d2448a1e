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

    pub fn before_the_last(&self) -> Past {
        Past {
            journal: self.clone(),
            length: self.takes().len().saturating_sub(1),
        }
    }
}

/// The first so many frames of a journal.
#[derive(Clone, Default)]
pub struct Past {
    journal: Journal,
    length: usize,
}

impl Past {
    /// With none of its frames.
    pub fn start(&self) -> Self {
        Self {
            length: 0,
            ..self.clone()
        }
    }

    pub fn takes(&self) -> Vec<Take> {
        self.journal.takes()[..self.length].to_vec()
    }

    pub fn leads_to(&self, later: &Self) -> bool {
        Arc::ptr_eq(&self.journal.0, &later.journal.0) && self.length <= later.length
    }

    /// Takes in one more of the frames of `later`, which it leads to, and gives that frame.
    pub fn advance_towards(&mut self, later: &Self) -> Option<Take> {
        let next = self.journal.takes()[..later.length]
            .get(self.length)?
            .clone();
        self.length += 1;
        Some(next)
    }
}
