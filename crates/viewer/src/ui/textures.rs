//! Pictures as the textures that egui draws.

use std::sync::Arc;

use eframe::egui::{ColorImage, Context, TextureFilter, TextureHandle, TextureId, TextureOptions};

use crate::model::easel::Picture;

/// Crisp when enlarged, and without sparkle when shrunk.
const SAMPLING: TextureOptions = TextureOptions {
    magnification: TextureFilter::Nearest,
    ..TextureOptions::LINEAR
};

#[derive(Clone, Copy)]
pub enum Slot {
    After,
    Before,
}

#[derive(Default)]
pub struct Textures {
    uploaded: [Option<(Arc<ColorImage>, TextureHandle)>; 2],
}

impl Textures {
    /// A picture is uploaded only when it is not the one that the slot had.
    pub fn id(&mut self, context: &Context, slot: Slot, picture: &Picture) -> TextureId {
        let Picture::Pixels(image) = picture;
        match &mut self.uploaded[slot as usize] {
            Some((held, texture)) => {
                if !Arc::ptr_eq(held, image) {
                    *held = image.clone();
                    texture.set(image.clone(), SAMPLING);
                }
                texture.id()
            }
            empty => {
                let texture = context.load_texture("picture", image.clone(), SAMPLING);
                empty.insert((image.clone(), texture)).1.id()
            }
        }
    }
}
