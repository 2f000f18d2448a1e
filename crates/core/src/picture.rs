//! A finished picture in memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_export::{Export, Guard, into_bytes};
use shadewright_frame::{Image, Pixels, Size};

use crate::{Error, OutputFile, Scene};

/// What [`Renderer::render`](crate::Renderer::render) makes.
#[derive(Clone)]
pub struct Picture {
    pub(crate) size: Size,
    pub(crate) pixels: Vec<[u8; 4]>,
    /// The files that it was made from.
    pub(crate) inputs: Arc<[PathBuf]>,
}

impl Picture {
    pub(crate) fn of(image: Image, scene: &Scene) -> Self {
        Self {
            size: image.size(),
            pixels: into_bytes(image),
            inputs: scene.inputs.clone(),
        }
    }

    /// Its width and height.
    pub fn size(&self) -> (u32, u32) {
        (self.size.width, self.size.height)
    }

    /// Red, green, blue and alpha for each pixel, top row first. Alpha is not multiplied in.
    pub fn rgba(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// The pixel at a column and row from the top left, if that is inside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        (x < self.size.width && y < self.size.height)
            .then(|| self.pixels[y as usize * self.size.width as usize + x as usize])
    }

    /// Writes it, whole or not at all, in the format that the extension names. A file that it was
    /// made from is not replaced.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.save_as(&OutputFile::named(path.as_ref()))
    }

    /// The same, under that file's rules on what is replaced.
    pub fn save_as(&self, file: &OutputFile) -> Result<(), Error> {
        self.write(file, &file.guard(&self.inputs))
    }

    pub(crate) fn write(&self, file: &OutputFile, guard: &Guard) -> Result<(), Error> {
        let export = Export {
            destination: &file.destination(false)?,
            size: self.size,
            transparent: self.pixels.iter().any(|pixel| pixel[3] < 255),
            sixteen_bit: false,
            frames: 0..1,
            fps: 1.0,
            guard,
        };
        let whole = || Ok(Image::new(self.size, Pixels::Bytes(self.pixels.clone())));
        export.write(whole).map_err(Error::output)
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Picture")
            .field("size", &self.size())
            .finish_non_exhaustive()
    }
}
