//! Something that the window can show.

use std::sync::Arc;

use eframe::egui::ColorImage;
use shadewright_export::into_bytes;
use shadewright_frame::{Image, Size};

/// Alpha is multiplied in.
#[derive(Clone)]
pub enum Picture {
    Pixels(Arc<ColorImage>),
    /// On the window's own device.
    Texture(wgpu::TextureView),
}

impl Picture {
    /// `is_opaque` promises that every alpha is 1, which saves the multiplying.
    pub fn of(image: Image, is_opaque: bool) -> Self {
        let size = [image.size().width, image.size().height].map(|side| side as usize);
        let bytes = into_bytes(image);
        Self::Pixels(Arc::new(match is_opaque {
            true => ColorImage::new(size, bytes.into_iter().map(bytemuck::cast).collect()),
            false => ColorImage::from_rgba_unmultiplied(size, bytes.as_flattened()),
        }))
    }

    pub fn size(&self) -> Size {
        match self {
            Self::Pixels(image) => Size::new(image.width() as u32, image.height() as u32),
            Self::Texture(view) => Size::new(view.texture().width(), view.texture().height()),
        }
    }
}

pub fn colour_image(picture: &shadewright_core::Picture) -> ColorImage {
    let size = <[u32; 2]>::from(picture.size()).map(|side| side as usize);
    ColorImage::from_rgba_unmultiplied(size, picture.rgba())
}
