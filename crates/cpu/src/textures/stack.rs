//! Layers and their mipmap levels.

use shadewright_frame::{Image, Mipmaps, Pixels, RenderError};
use shadewright_ir::Dimension;

use super::{Key, Prepared, cube};
use crate::kernel::{MAX_BUFFER_WORDS, Word};
use crate::translate::TexelLayout;

pub trait Texel: Copy {
    const LAYOUT: TexelLayout;
    fn extend(texels: &mut Vec<Self>, pixels: &Pixels);
    fn channels(self) -> [f32; 4];
    fn from_channels(channels: [f32; 4]) -> Self;
    fn store_row(row: &[Self], words: &mut Vec<Word>);
}

impl Texel for [u8; 4] {
    const LAYOUT: TexelLayout = TexelLayout::Bytes;

    fn extend(texels: &mut Vec<Self>, pixels: &Pixels) {
        let Pixels::Bytes(pixels) = pixels else {
            unreachable!("one float layer makes a float texture")
        };
        texels.extend(pixels);
    }

    fn channels(self) -> [f32; 4] {
        self.map(f32::from)
    }

    fn from_channels(channels: [f32; 4]) -> Self {
        channels.map(|channel| (channel + 0.5) as u8)
    }

    fn store_row(row: &[Self], words: &mut Vec<Word>) {
        words.extend(row);
    }
}

impl Texel for [f32; 4] {
    const LAYOUT: TexelLayout = TexelLayout::Floats;

    fn extend(texels: &mut Vec<Self>, pixels: &Pixels) {
        match pixels {
            Pixels::Bytes(pixels) => texels.extend(
                pixels
                    .iter()
                    .map(|pixel| pixel.map(|byte| f32::from(byte) / 255.0)),
            ),
            Pixels::Float(pixels) => texels.extend(pixels),
        }
    }

    fn channels(self) -> [f32; 4] {
        self
    }

    fn from_channels(channels: [f32; 4]) -> Self {
        channels
    }

    fn store_row(row: &[Self], words: &mut Vec<Word>) {
        for channel in 0..4 {
            words.extend(row.iter().map(|texel| texel[channel].to_ne_bytes()));
        }
    }
}

/// The layers of one level.
pub struct Stack<T> {
    pub extent: [usize; 3],
    pub texels: Vec<T>,
}

pub(super) fn prepare(images: &[Image], key: Key) -> Result<Prepared, RenderError> {
    if images
        .iter()
        .all(|image| matches!(image.pixels(), Pixels::Bytes(_)))
    {
        prepare_as::<[u8; 4]>(images, key)
    } else {
        prepare_as::<[f32; 4]>(images, key)
    }
}

fn prepare_as<T: Texel>(images: &[Image], key: Key) -> Result<Prepared, RenderError> {
    let layers = match key.dimension {
        Dimension::D2 => 1,
        Dimension::Cube => cube::FACES,
        Dimension::D3 | Dimension::Array => images.len(),
    };
    let size = images[0].size();
    let (width, height) = (size.width as usize, size.height as usize);
    // Levels and borders at most double it.
    if size.area() * layers * T::LAYOUT.words_per_texel() > MAX_BUFFER_WORDS / 2 {
        return Err(RenderError::Unsupported(format!(
            "a texture of {layers} layers of {width}x{height} is too large"
        )));
    }
    let mut level = Stack::<T> {
        extent: [width, height, layers],
        texels: Vec::with_capacity(size.area() * layers),
    };
    images
        .iter()
        .cycle()
        .take(layers)
        .for_each(|image| T::extend(&mut level.texels, image.pixels()));
    if key.dimension == Dimension::Cube && width != height {
        level = level.shrunk([width.min(height), width.min(height), layers]);
    }

    let extent = level.extent.map(|extent| extent as u32);
    let mut prepared = Prepared {
        words: Vec::new(),
        layout: T::LAYOUT,
        extent,
        level_starts: Vec::new(),
    };
    let depth = if key.dimension == Dimension::D3 {
        extent[2]
    } else {
        1
    };
    let levels = |mipmaps: Mipmaps| mipmaps.levels(extent[0].max(extent[1]).max(depth));
    loop {
        prepared.level_starts.push(prepared.words.len() as u32);
        let bordered = (key.dimension == Dimension::Cube).then(|| cube::bordered(&level));
        let stored = bordered.as_ref().unwrap_or(&level);
        stored
            .texels
            .chunks_exact(stored.extent[0])
            .for_each(|row| T::store_row(row, &mut prepared.words));
        let [width, height, depth] = level.extent.map(|extent| (extent / 2).max(1));
        let halved = [
            width,
            height,
            if key.dimension == Dimension::D3 {
                depth
            } else {
                layers
            },
        ];
        let is_wanted = |&it: &Mipmaps| (prepared.level_starts.len() as u32) < levels(it);
        level = match key.mipmaps.filter(is_wanted) {
            None => return Ok(prepared),
            Some(Mipmaps::Averaged) => level.shrunk(halved),
            Some(Mipmaps::Cropped) => level.cropped().shrunk(halved),
            Some(Mipmaps::Blurred { .. }) => level.blurred(halved),
        };
    }
}

/// The two texels around a place on one axis, and how far it is towards the second.
#[derive(Clone, Copy)]
struct Tap([usize; 2], f32);

impl Tap {
    /// One for each new texel, that far from its centre.
    fn all(from: usize, to: usize, offset: f32) -> Vec<Self> {
        let tap = |index: usize| {
            let place = (index as f64 + 0.5 + f64::from(offset)) * from as f64 / to as f64 - 0.5;
            let place = place.clamp(0.0, (from - 1) as f64);
            Self(
                [place as usize, (place as usize + 1).min(from - 1)],
                place.fract() as f32,
            )
        };
        (0..to).map(tap).collect()
    }

    #[inline(always)]
    fn mix(self, colour: impl Fn(usize) -> [f32; 4]) -> [f32; 4] {
        let Self([first, second], fraction) = self;
        let from = colour(first);
        if fraction == 0.0 {
            return from;
        }
        let to = colour(second);
        [0, 1, 2, 3].map(|channel| from[channel] + (to[channel] - from[channel]) * fraction)
    }
}

impl<T: Texel> Stack<T> {
    pub fn at(&self, [x, y, layer]: [usize; 3]) -> T {
        self.texels[(layer * self.extent[1] + y) * self.extent[0] + x]
    }

    /// With an even width and height, but for a side of 1.
    fn cropped(&self) -> Self {
        let [width, height, layers] = self.extent;
        let extent = [(width & !1).max(1), (height & !1).max(1), layers];
        let rows = self.texels.chunks_exact(width).enumerate();
        let rows = rows.filter(|(at, _)| at % height < extent[1]);
        let texels = rows
            .flat_map(|(_, row)| &row[..extent[0]])
            .copied()
            .collect();
        Self { extent, texels }
    }

    /// Filtered linearly, as drivers make mipmaps: halving an even side averages pairs.
    fn shrunk(&self, extent: [usize; 3]) -> Self {
        let [columns, rows, layers] =
            [0, 1, 2].map(|axis| Tap::all(self.extent[axis], extent[axis], 0.0));
        let mut texels = Vec::with_capacity(extent.iter().product());
        for layer in layers {
            for row in &rows {
                let colour = |column: &Tap| {
                    layer.mix(|z| row.mix(|y| column.mix(|x| self.at([x, y, z]).channels())))
                };
                texels.extend(columns.iter().map(colour).map(T::from_channels));
            }
        }
        Self { extent, texels }
    }

    fn blurred(&self, extent: [usize; 3]) -> Self {
        let reads = Mipmaps::BLUR.map(|[x, y, weight]| {
            let taps = |axis: usize, offset| Tap::all(self.extent[axis], extent[axis], offset);
            (taps(0, x), taps(1, y), weight)
        });
        let mut texels = Vec::with_capacity(extent.iter().product());
        for z in 0..extent[2] {
            for row in 0..extent[1] {
                let mut sums = vec![[0.0; 4]; extent[0]];
                for (columns, rows, weight) in &reads {
                    for (sum, column) in sums.iter_mut().zip(columns) {
                        let read = rows[row].mix(|y| column.mix(|x| self.at([x, y, z]).channels()));
                        *sum = [0, 1, 2, 3].map(|channel| sum[channel] + read[channel] * weight);
                    }
                }
                texels.extend(sums.into_iter().map(T::from_channels));
            }
        }
        Self { extent, texels }
    }
}
