//! Noticing a picture that shows nothing.

use shadewright_frame::{Image, Pixels};
use shadewright_scene as scene;
use shadewright_source::Code;

use crate::{Message, Renderer, Scene};

/// Whether all the pixels so far are one colour.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Flatness {
    Unseen,
    Flat([u32; 4]),
    Varied,
}

impl Flatness {
    pub fn see(&mut self, strip: &Image) {
        if *self == Self::Varied {
            return;
        }
        // The colour of a clear pixel cannot be seen.
        let seen = |pixel: [f32; 4]| pixel.map(|it| if pixel[3] == 0.0 { 0 } else { it.to_bits() });
        let first = Self::Flat(seen(strip.colour(0, 0)));
        let flat = match strip.pixels() {
            Pixels::Bytes(all) => all.iter().all(|it| *it == all[0] || it[3] | all[0][3] == 0),
            Pixels::Float(all) => all.iter().all(|pixel| seen(*pixel) == seen(all[0])),
        };
        *self = if flat && [Self::Unseen, first].contains(self) {
            first
        } else {
            Self::Varied
        };
    }
}

impl Renderer {
    pub(crate) fn note_on_flatness(
        &mut self,
        flatness: Flatness,
        scene: &Scene,
        moment: &scene::Moment,
    ) -> Option<Message> {
        let Flatness::Flat(colour) = flatness else {
            return None;
        };
        if scene.size() == (1, 1) {
            return None;
        }
        let cause = scene.inner.why_flat(&mut *self.backend, moment, &self.run);
        self.backend.reset();
        self.held = None;
        let bytes = colour.map(|bits| (f32::from_bits(bits) * 255.0).round() as u8);
        let shown = if bytes[3] == 255 { &bytes[..3] } else { &bytes };
        let hex = String::from_iter(shown.iter().map(|byte| format!("{byte:02x}")));
        let cause = cause.map(|cause| format!(": {cause}")).unwrap_or_default();
        Some(Message::note(
            Code::FlatPicture,
            format!("the picture is all #{hex}{cause}"),
        ))
    }
}
