//! Pictures as the textures that egui draws.

use std::sync::Arc;

use eframe::egui::{ColorImage, Context, TextureFilter, TextureHandle, TextureId, TextureOptions};
use eframe::egui_wgpu::RenderState;

use crate::model::picture::Picture;

/// Crisp when enlarged, and without sparkle when shrunk.
pub const SAMPLING: TextureOptions = TextureOptions {
    magnification: TextureFilter::Nearest,
    ..TextureOptions::LINEAR
};

#[derive(Clone, Copy)]
pub enum Slot {
    After,
    Before,
}

/// A picture is handed over only when it is not the one that its slot had.
pub struct Textures {
    graphics: Option<RenderState>,
    uploaded: [Option<(Arc<ColorImage>, TextureHandle)>; 2],
    registered: [Option<(wgpu::TextureView, TextureId)>; 2],
}

impl Textures {
    pub fn new(graphics: Option<RenderState>) -> Self {
        Self {
            graphics,
            uploaded: [None, None],
            registered: [None, None],
        }
    }

    pub fn id(&mut self, context: &Context, slot: Slot, picture: &Picture) -> TextureId {
        match picture {
            Picture::Pixels(image) => self.upload(context, slot, image),
            Picture::Texture(view) => self.register(slot, view),
        }
    }

    fn upload(&mut self, context: &Context, slot: Slot, image: &Arc<ColorImage>) -> TextureId {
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

    fn register(&mut self, slot: Slot, view: &wgpu::TextureView) -> TextureId {
        let RenderState {
            device, renderer, ..
        } = self
            .graphics
            .as_ref()
            .expect("the texture is on the window's device");
        let mut renderer = renderer.write();
        let held = &mut self.registered[slot as usize];
        match held {
            Some((held, id)) if held == view => return *id,
            Some((_, id)) => renderer.free_texture(id),
            None => {}
        }
        let sampling = wgpu::SamplerDescriptor {
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        };
        let id = renderer.register_native_texture_with_sampler_options(device, view, sampling);
        held.insert((view.clone(), id)).1
    }
}
