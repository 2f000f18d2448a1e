//! A slider follows a button only while it is down, so a press and its release get a frame each.

use eframe::egui::Event;

#[derive(Default)]
pub struct Clicks {
    held_back: Vec<Event>,
}

impl Clicks {
    /// Says whether some events wait for another frame.
    pub fn spread(&mut self, events: &mut Vec<Event>) -> bool {
        events.splice(0..0, self.held_back.drain(..));
        let is_button = |event: &Event, is_down| matches!(event, Event::PointerButton { pressed, .. } if *pressed == is_down);
        let press = events.iter().position(|it| is_button(it, true));
        let release =
            press.and_then(|at| (at..events.len()).find(|&at| is_button(&events[at], false)));
        if let Some(release) = release {
            self.held_back = events.split_off(release);
        }
        release.is_some()
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::{PointerButton, Pos2};

    use super::*;

    #[test]
    fn a_release_waits_a_frame_and_nothing_is_lost_or_reordered() {
        let [down, up] = [true, false].map(|pressed| Event::PointerButton {
            pos: Pos2::ZERO,
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        });
        let mut clicks = Clicks::default();
        let mut first = vec![down.clone(), up.clone(), Event::Copy];
        assert!(clicks.spread(&mut first));
        let mut second = vec![Event::Cut];
        assert!(!clicks.spread(&mut second));
        assert_eq!(first, [down]);
        assert_eq!(second, [up, Event::Copy, Event::Cut]);
    }
}
