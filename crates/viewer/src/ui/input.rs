//! Keys, the wheel and dropped files, as both windows read them.

use std::path::PathBuf;

use eframe::egui::{Context, Event, Key, Modifiers, MouseWheelUnit, Vec2};

/// How far a touchpad scrolls for one notch of a wheel, in points.
const NOTCH: f32 = 50.0;

/// Takes the press, so that it does nothing else.
pub fn pressed(context: &Context, modifiers: Modifiers, key: Key) -> bool {
    context.input_mut(|input| input.consume_key(modifiers, key))
}

pub fn dropped_file(context: &Context) -> Option<PathBuf> {
    context
        .input_mut(|input| input.raw.dropped_files.pop())?
        .path
}

pub fn notches(event: &Event) -> Vec2 {
    match *event {
        Event::MouseWheel {
            unit: MouseWheelUnit::Point,
            delta,
            ..
        } => delta / NOTCH,
        Event::MouseWheel { delta, .. } => delta,
        _ => Vec2::ZERO,
    }
}
