//! The frames that a scene with feedback has drawn, so that another back end can draw them again.
//!
//! Replaying from the clock alone would lose whatever the pointer, the keys and the sliders did.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::state::FrameState;

/// It only grows, and clones share it.
#[derive(Clone, Default)]
pub(super) struct History(Arc<Mutex<Vec<FrameState>>>);

impl History {
    fn frames(&self) -> MutexGuard<'_, Vec<FrameState>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&mut self, mut state: FrameState) {
        let mut frames = self.frames();
        if let Some(last) = frames.last() {
            state.share_with(last);
        }
        frames.push(state);
    }

    pub fn last_frame(&self) -> Option<u32> {
        self.frames().last().map(|state| state.moment.frame)
    }

    pub fn before_the_last(&self) -> HistoryPrefix {
        HistoryPrefix {
            history: self.clone(),
            length: self.frames().len().saturating_sub(1),
        }
    }
}

/// The frames that one frame was drawn on top of.
#[derive(Clone, Default)]
pub struct HistoryPrefix {
    history: History,
    pub(super) length: usize,
}

impl HistoryPrefix {
    pub(super) fn leads_to(&self, later: &Self) -> bool {
        Arc::ptr_eq(&self.history.0, &later.history.0) && self.length <= later.length
    }

    /// Takes in one more of its history's frames, and gives that frame.
    pub(super) fn advance(&mut self) -> FrameState {
        self.length += 1;
        self.history.frames()[self.length - 1].clone()
    }
}
