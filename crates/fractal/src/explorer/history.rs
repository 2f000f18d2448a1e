//! The way back, and forward again.

use std::collections::VecDeque;

use crate::Location;

const LONGEST: usize = 1000;

/// Somewhere that was left.
struct Step {
    location: Location,
    /// If only the view changed then, only the view changes back, and later choices of colour stay.
    is_whole: bool,
}

#[derive(Default)]
pub struct History {
    behind: VecDeque<Step>,
    ahead: VecDeque<Step>,
}

impl History {
    pub fn leave_view(&mut self, location: &Location) {
        self.leave(location.clone(), false);
    }

    pub fn leave_location(&mut self, location: &Location) {
        self.leave(location.clone(), true);
    }

    fn leave(&mut self, location: Location, is_whole: bool) {
        self.ahead.clear();
        self.behind.push_front(Step { location, is_whole });
        self.behind.truncate(LONGEST);
    }

    pub fn can_retrace(&self) -> (bool, bool) {
        (!self.behind.is_empty(), !self.ahead.is_empty())
    }

    pub fn back(&mut self, present: &Location) -> Option<Location> {
        retrace(&mut self.behind, &mut self.ahead, present)
    }

    pub fn forward(&mut self, present: &Location) -> Option<Location> {
        retrace(&mut self.ahead, &mut self.behind, present)
    }
}

fn retrace(
    from: &mut VecDeque<Step>,
    to: &mut VecDeque<Step>,
    present: &Location,
) -> Option<Location> {
    let Step { location, is_whole } = from.pop_front()?;
    to.push_front(Step {
        location: present.clone(),
        is_whole,
    });
    Some(match is_whole {
        true => location,
        false => Location {
            view: location.view,
            ..present.clone()
        },
    })
}
