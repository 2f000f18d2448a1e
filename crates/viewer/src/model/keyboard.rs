//! The keys, as Shadertoy's keyboard texture holds them.

use std::sync::Arc;

use shadewright_frame::{Image, Pixels};
use shadewright_scene::KEYBOARD_SIZE;

const CODES: usize = KEYBOARD_SIZE.width as usize;

/// Indexed by JavaScript key codes.
#[derive(Clone, PartialEq)]
pub struct Keyboard {
    held: [bool; CODES],
    /// Went down since the last frame.
    pressed: [bool; CODES],
    toggled: [bool; CODES],
}

impl Default for Keyboard {
    fn default() -> Self {
        Self {
            held: [false; CODES],
            pressed: [false; CODES],
            toggled: [false; CODES],
        }
    }
}

impl Keyboard {
    /// Says whether that is a change.
    pub fn set(&mut self, code: u8, is_down: bool) -> bool {
        let code = usize::from(code);
        let was_down = std::mem::replace(&mut self.held[code], is_down);
        if is_down && !was_down {
            self.pressed[code] = true;
            self.toggled[code] ^= true;
        }
        is_down != was_down
    }

    /// Says whether any key was held.
    pub fn release_all(&mut self) -> bool {
        std::mem::replace(&mut self.held, [false; CODES]).contains(&true)
    }

    /// A tap that was over before a frame could be drawn still counts as held for one.
    pub fn image(&self) -> Arc<Image> {
        let held = (0..CODES).map(|code| self.held[code] || self.pressed[code]);
        let rows = held.chain(self.pressed).chain(self.toggled);
        let texels = rows.map(|is_on| [u8::from(is_on) * 255, 0, 0, 255]);
        Arc::new(Image::new(KEYBOARD_SIZE, Pixels::Bytes(texels.collect())))
    }

    /// Says whether the next frame's keys differ from this one's.
    pub fn end_frame(&mut self) -> bool {
        std::mem::replace(&mut self.pressed, [false; CODES]).contains(&true)
    }
}
