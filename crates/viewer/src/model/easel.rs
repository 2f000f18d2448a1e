//! A back end, and the frame that its surfaces hold.

use std::sync::Arc;

use eframe::egui::ColorImage;
use shadewright_cpu::Cpu;
use shadewright_export::{self as export, develop, into_bytes};
use shadewright_frame::{Backend, Image, Run, Size, SurfaceId};
use shadewright_scene::{Alpha, Moment, Scene};

use super::take::Take;

/// Something that the window can show.
#[derive(Clone)]
pub enum Picture {
    Pixels(Arc<ColorImage>),
}

impl Picture {
    /// Alpha is multiplied in, unless it is opaque.
    pub fn of(image: Image, is_opaque: bool) -> Self {
        let size = [image.size().width, image.size().height].map(|side| side as usize);
        let bytes = into_bytes(image);
        Self::Pixels(Arc::new(match is_opaque {
            true => ColorImage::new(size, bytemuck::pod_collect_to_vec(&bytes)),
            false => ColorImage::from_rgba_unmultiplied(size, bytes.as_flattened()),
        }))
    }

    pub fn size(&self) -> Size {
        match self {
            Self::Pixels(image) => Size::new(image.width() as u32, image.height() as u32),
        }
    }
}

pub struct Easel {
    backend: Cpu,
    held: Option<Take>,
    /// The last frame that was finished, which feedback carries on from.
    frame: Option<u32>,
}

impl Easel {
    pub fn new(options: &shadewright_cpu::Options) -> Result<Self, String> {
        Ok(Self {
            backend: Cpu::new(options.clone()).map_err(|error| error.to_string())?,
            held: None,
            frame: None,
        })
    }

    pub fn describe(&self) -> String {
        format!("CPU: {}", self.backend.describe())
    }

    /// Feedback starts again.
    pub fn forget(&mut self) {
        (self.held, self.frame) = (None, None);
    }

    /// Says whether there was anything to draw. With feedback, a change within one frame is drawn
    /// over what the surfaces hold, so that what was painted into them outlasts an edit.
    pub fn draw(&mut self, take: &Take, run: &Run) -> Result<bool, String> {
        if self.held.as_ref() == Some(take) {
            return Ok(false);
        }
        self.held = None;
        let (scene, wanted) = (take.scene(), take.moment.frame);
        let from = match self.frame {
            Some(frame) if frame <= wanted && wanted > 0 => frame.saturating_add(1),
            _ => 0,
        };
        if from == 0 && scene.has_feedback() {
            self.backend.reset();
            self.frame = None;
        }
        for moment in scene
            .replay(&take.moment)
            .skip(from as usize)
            .chain([take.moment])
        {
            self.render(&scene, &moment, run)?;
        }
        self.held = Some(take.clone());
        Ok(true)
    }

    fn render(&mut self, scene: &Scene, moment: &Moment, run: &Run) -> Result<(), String> {
        if run.cancel.is_cancelled() {
            return Err("cancelled".into());
        }
        let frame = scene.frame(moment).map_err(|error| error.to_string())?;
        let drawn = self.backend.render(&frame, run);
        drawn.map_err(|error| scene.explain(&frame, error).to_string())?;
        self.frame = Some(moment.frame);
        Ok(())
    }

    pub fn picture(&mut self, scene: &Scene, surface: SurfaceId) -> Result<Picture, String> {
        let image = self
            .backend
            .read(surface)
            .map_err(|error| error.to_string())?;
        // In a float surface, alpha is seldom coverage.
        let is_opaque = match surface {
            Scene::SCREEN => scene.alpha() == Alpha::Opaque,
            _ => matches!(image.pixels(), shadewright_frame::Pixels::Float(_)),
        };
        let alpha = if is_opaque {
            export::Alpha::Opaque
        } else {
            export::Alpha::Keep
        };
        let image = develop(image, 0, scene.samples_of(surface), alpha);
        Ok(Picture::of(image, is_opaque))
    }
}
