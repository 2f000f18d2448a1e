//! The pixels of a surface, stored as a kernel reads a texture.

use shadewright_frame::{Format, Image, Pixels, RenderError, Size, Surface};

use crate::kernel::MAX_BUFFER_WORDS;
use crate::translate::TexelLayout;

pub struct Storage {
    pub surface: Surface,
    pub words: Vec<u32>,
}

impl TexelLayout {
    pub fn of(format: Format) -> Self {
        match format {
            Format::Rgba8 => Self::Bytes,
            Format::Rgba16 | Format::Rgba16Float | Format::Rgba32Float => Self::Floats,
        }
    }

    pub fn words_per_texel(self) -> usize {
        match self {
            Self::Bytes => 1,
            Self::Floats => 4,
        }
    }
}

impl Storage {
    pub fn new(surface: Surface) -> Result<Self, RenderError> {
        let size @ Size { width, height } = surface.stored().size;
        let len = size
            .area()
            .saturating_mul(TexelLayout::of(surface.format).words_per_texel());
        let words = (len <= MAX_BUFFER_WORDS)
            .then(|| bytemuck::try_zeroed_vec(len).ok())
            .flatten();
        let words = words.ok_or_else(|| {
            RenderError::Unsupported(format!(
                "there is not enough memory for a surface of {width}x{height}"
            ))
        })?;
        Ok(Self { surface, words })
    }

    /// Moves the pixels out, so that they can be drawn to while other surfaces are read.
    pub fn take(&mut self) -> Self {
        Self {
            surface: self.surface,
            words: std::mem::take(&mut self.words),
        }
    }

    pub fn image(&self) -> Image {
        let size = self.surface.stored().size;
        let width = size.width as usize;
        let pixels = match TexelLayout::of(self.surface.format) {
            TexelLayout::Bytes => {
                Pixels::Bytes(self.words.iter().map(|word| word.to_le_bytes()).collect())
            }
            TexelLayout::Floats => {
                let mut pixels = Vec::with_capacity(size.area());
                for row in self.words.chunks_exact(4 * width) {
                    pixels.extend((0..width).map(|x| {
                        [0, 1, 2, 3].map(|channel| f32::from_bits(row[channel * width + x]))
                    }));
                }
                Pixels::Float(pixels)
            }
        };
        Image::new(size, pixels)
    }
}
