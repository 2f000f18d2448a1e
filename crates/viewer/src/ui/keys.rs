//! Keys that go to the shader.

use eframe::egui::{Context, Event, Key};

use crate::model::Session;
use crate::model::keyboard::Keyboard;

/// While `is_for_shader`, nothing else in the window sees the keys.
pub fn feed(context: &Context, session: &mut Session, is_for_shader: bool) {
    if !is_for_shader || !context.input(|input| input.focused) {
        return session.change_keys(Keyboard::release_all);
    }
    context.input_mut(|input| {
        let modifiers = input.modifiers;
        for (code, is_down) in [
            (16, modifiers.shift),
            (17, modifiers.ctrl),
            (18, modifiers.alt),
        ] {
            session.change_keys(|keyboard| keyboard.set(code, is_down));
        }
        input.events.retain(|event| {
            let &Event::Key {
                key,
                physical_key,
                pressed,
                ..
            } = event
            else {
                return true;
            };
            // Shift makes `!` of 1, and a browser still reports 1.
            if let Some(code) = code(key).or(physical_key.and_then(code)) {
                session.change_keys(|keyboard| keyboard.set(code, pressed));
            }
            false
        });
    });
}

/// JavaScript's `keyCode`.
fn code(key: Key) -> Option<u8> {
    Some(match key {
        Key::Backspace => 8,
        Key::Tab => 9,
        Key::Enter => 13,
        Key::Escape => 27,
        Key::Space => 32,
        Key::PageUp => 33,
        Key::PageDown => 34,
        Key::End => 35,
        Key::Home => 36,
        Key::ArrowLeft => 37,
        Key::ArrowUp => 38,
        Key::ArrowRight => 39,
        Key::ArrowDown => 40,
        Key::Insert => 45,
        Key::Delete => 46,
        Key::Semicolon => 186,
        Key::Equals => 187,
        Key::Comma => 188,
        Key::Minus => 189,
        Key::Period => 190,
        Key::Slash => 191,
        Key::Backtick => 192,
        Key::OpenBracket => 219,
        Key::Backslash => 220,
        Key::CloseBracket => 221,
        Key::Quote => 222,
        _ => match *key.name().as_bytes() {
            [only] if only.is_ascii_alphanumeric() => only,
            _ => return None,
        },
    })
}
