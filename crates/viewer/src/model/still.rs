//! The picture that the window shows, written to a file.
//!
//! It is drawn again, since the window's copy has lost its floats and the colour of clear pixels.

use std::path::PathBuf;
use std::sync::Arc;

use shadewright_export::{Destination, Export, ExportError, FileFormat};
use shadewright_frame::{Cancel, Image, Pixels, Size};
use shadewright_gpu::Gpu;
use shadewright_scene::{Alpha, Scene};

use super::easel::{Brush, Easel};
use super::equipment::Equipment;
use super::exporter::Progress;
use super::inspector::Map;
use super::painter::Painting;
use super::picture::Picture;

const STRIP_ROWS: u32 = 256;

pub struct Still {
    pub painting: Arc<Painting>,
    /// What is shown in the painting's place.
    pub map: Option<Arc<Map>>,
    pub destination: Destination,
    /// The files that must not be replaced.
    pub inputs: Vec<PathBuf>,
    pub equipment: Equipment,
}

impl Still {
    pub fn write(&self, cancel: &Cancel, progress: Progress) -> Result<(), String> {
        let (image, alpha) = match self.map.as_ref().map(|map| &map.picture) {
            Some(picture @ Picture::Pixels(colours)) => {
                let bytes = Pixels::Bytes(bytemuck::pod_collect_to_vec(&colours.pixels));
                (Image::new(picture.size(), bytes), Alpha::Opaque)
            }
            _ => self.draw(cancel, progress)?,
        };
        let export = Export {
            destination: &self.destination,
            size: image.size(),
            transparent: alpha == Alpha::Keep,
            sixteen_bit: false,
            frames: 0..1,
            fps: 1.0,
            inputs: &self.inputs,
        };
        let mut strips = strips(&image);
        // `None` is a cancelled export, of which nobody is told.
        let written = export.write(|| match strips.next() {
            Some(strip) if !cancel.is_cancelled() => Ok(strip),
            _ => Err(None::<ExportError>),
        });
        written.map_err(|error| error.map(|it| it.to_string()).unwrap_or_default())
    }

    fn draw(&self, cancel: &Cancel, progress: Progress) -> Result<(Image, Alpha), String> {
        let Painting {
            take,
            past,
            surface,
            device,
            ..
        } = &*self.painting;
        // The window's own device has one stack of errors, and the render thread is using it.
        let mut easel = Easel::new(match device.is_gpu {
            true => Brush::Gpu(Box::new(Gpu::new().map_err(|error| error.to_string())?)),
            false => Brush::Cpu(self.equipment.cpu()?),
        });
        let has_floats = self.destination.format() == FileFormat::Exr;
        if has_floats {
            easel.keep_floats();
        }
        let (run, earlier) = (self.equipment.run(cancel), past.takes());
        for (index, take) in earlier.iter().chain([take]).enumerate() {
            easel.draw(take, &run)?;
            progress((index + 1) as f64 / (earlier.len() + 2) as f64);
        }
        let alpha = match *surface {
            Scene::SCREEN => take.base.alpha(),
            _ if has_floats || !easel.is_opaque(&take.base, *surface) => Alpha::Keep,
            _ => Alpha::Opaque,
        };
        Ok((easel.image(&take.base, *surface, alpha)?, alpha))
    }
}

/// Writing can be cancelled between one and the next.
fn strips(image: &Image) -> impl Iterator<Item = Image> {
    let Size { width, height } = image.size();
    (0..height).step_by(STRIP_ROWS as usize).map(move |top| {
        let size = Size::new(width, STRIP_ROWS.min(height - top));
        let start = Size::new(width, top).area();
        let pixels = match image.pixels() {
            Pixels::Bytes(all) => Pixels::Bytes(all[start..][..size.area()].to_vec()),
            Pixels::Float(all) => Pixels::Float(all[start..][..size.area()].to_vec()),
        };
        Image::new(size, pixels)
    })
}
