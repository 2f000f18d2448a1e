//! A surface's pixels, in as many tiles as the device's limit on a texture's side asks for.

use std::ops::Range;

use bytemuck::Pod;
use shadewright_frame::{Direction, Format, Image, Pixels, Rect, RenderError, Size, Surface};
use shadewright_math::Function;
use wgpu::TextureFormat;

use crate::blit::{Blitter, Source};
use crate::device::{Device, beyond};

/// Whatever the device allows: an overrun's report has 15 bits for a row.
const MAX_TILE_SIDE: u32 = 1 << 15;
/// The most bytes that are read back at once.
const DOWNLOAD_BYTES: u32 = 32 << 20;

pub fn texture_format(format: Format) -> TextureFormat {
    match format {
        Format::Rgba8 => TextureFormat::Rgba8Unorm,
        Format::Rgba16 => TextureFormat::Rgba16Unorm,
        Format::Rgba16Float => TextureFormat::Rgba16Float,
        Format::Rgba32Float => TextureFormat::Rgba32Float,
    }
}

/// A texture of one layer and one level, for any use.
pub fn plain_texture(size: Size, format: TextureFormat) -> wgpu::TextureDescriptor<'static> {
    use wgpu::TextureUsages as Usage;
    wgpu::TextureDescriptor {
        label: None,
        size: extent(size),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usage::RENDER_ATTACHMENT
            | Usage::TEXTURE_BINDING
            | Usage::COPY_SRC
            | Usage::COPY_DST,
        view_formats: &[],
    }
}

fn extent(Size { width, height }: Size) -> wgpu::Extent3d {
    wgpu::Extent3d {
        width,
        height,
        depth_or_array_layers: 1,
    }
}

pub struct Storage {
    pub surface: Surface,
    /// Row by row, from the top left.
    pub tiles: Vec<Tile>,
}

pub struct Tile {
    /// The pixels that it holds.
    pub area: Rect,
    /// What its texture spans: the area, grown so that its 2x2 quads are those of the picture.
    pub canvas: Rect,
    /// The way that the texture's rows run in the picture.
    pub rows: Direction,
    pub texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

impl Tile {
    fn new(device: &Device, area: Rect, format: TextureFormat, rows: Direction) -> Self {
        let (x, y) = (area.x & !1, area.y & !1);
        let (right, bottom) = (area.x + area.size.width, area.y + area.size.height);
        let size = Size::new(right - x, bottom.next_multiple_of(2) - y);
        let texture = device.wgpu.create_texture(&plain_texture(size, format));
        Self {
            area,
            canvas: Rect { x, y, size },
            rows,
            view: texture.create_view(&Default::default()),
            texture,
        }
    }

    /// The part of the texture that holds these rows of the picture.
    pub fn stored(&self, rows: Range<u32>) -> Rect {
        let y = match self.rows {
            Direction::Down => rows.start - self.canvas.y,
            Direction::Up => self.canvas.y + self.canvas.size.height - rows.end,
        };
        Rect {
            x: self.area.x - self.canvas.x,
            y,
            size: Size::new(self.area.size.width, rows.end - rows.start),
        }
    }

    pub fn picture_rows(&self) -> Range<u32> {
        self.area.y..self.area.y + self.area.size.height
    }

    /// Its area, with rows that run that way.
    pub fn source(&self, rows: Direction) -> Source<'_> {
        let Rect { x, y, size } = self.stored(self.picture_rows());
        Source {
            texture: &self.texture,
            level: 0,
            origin: [x, y],
            extent: extent(size),
            turns_over: rows != self.rows,
        }
    }
}

fn tile_side(device: &Device) -> u32 {
    device.limits.max_texture_dimension_2d.min(MAX_TILE_SIDE) & !1
}

/// `range` cut at the multiples of `step`.
fn cut(range: Range<u32>, step: u32) -> impl Iterator<Item = Range<u32>> + Clone {
    (range.start / step..range.end.div_ceil(step))
        .map(move |nth| range.start.max(nth * step)..range.end.min((nth + 1) * step))
}

impl Storage {
    pub fn new(device: &Device, surface: Surface, rows: Direction) -> Self {
        let Rect { x, y, size } = surface.stored();
        let side = tile_side(device);
        let mut tiles = Vec::new();
        for down in cut(y..y + size.height, side) {
            tiles.extend(cut(x..x + size.width, side).map(|across| {
                let area = Rect {
                    x: across.start,
                    y: down.start,
                    size: Size::new(across.end - across.start, down.end - down.start),
                };
                Tile::new(device, area, texture_format(surface.format), rows)
            }));
        }
        Self { surface, tiles }
    }

    /// Makes its rows run that way, and keeps its picture.
    pub fn turn(&mut self, device: &mut Device, blitter: &mut Blitter, rows: Direction) {
        for tile in self.tiles.iter_mut().filter(|tile| tile.rows != rows) {
            let turned = Tile::new(device, tile.area, tile.texture.format(), rows);
            let source = Source {
                turns_over: true,
                ..Source::level_of(&tile.texture, 0)
            };
            blitter.resample(device, source, &turned.texture, 0);
            *tile = turned;
        }
    }

    /// Its only tile, for a use that needs it in one piece.
    pub fn whole(&self, device: &Device) -> Result<&Tile, RenderError> {
        match &self.tiles[..] {
            [tile] => Ok(tile),
            _ => {
                let Size { width, height } = self.surface.size;
                let side = tile_side(device);
                Err(beyond(format_args!(
                    "a surface of {width}x{height} is read as a texture, \
                     and this GPU's limit for that is {side} a side"
                )))
            }
        }
    }

    pub fn read(&self, device: &mut Device) -> Result<Image, RenderError> {
        let unpack = |bits: u16| match self.surface.format {
            Format::Rgba16 => f32::from(bits) / f32::from(u16::MAX),
            _ => f32::from_bits(Function::UnpackHalf.evaluate([bits.into(); 3])),
        };
        let pixels = match self.surface.format {
            Format::Rgba8 => Pixels::Bytes(self.texels(device)?),
            Format::Rgba32Float => Pixels::Float(self.texels(device)?),
            Format::Rgba16 | Format::Rgba16Float => {
                let halves: Vec<[u16; 4]> = self.texels(device)?;
                Pixels::Float(halves.iter().map(|texel| texel.map(unpack)).collect())
            }
        };
        Ok(Image::new(self.surface.stored().size, pixels))
    }

    fn texels<T: Pod>(&self, device: &mut Device) -> Result<Vec<T>, RenderError> {
        let stored = self.surface.stored();
        let mut texels = bytemuck::zeroed_vec::<T>(stored.size.area());
        for tile in &self.tiles {
            let width = tile.area.size.width as usize;
            let row_bytes = width * size_of::<T>();
            let stride = (row_bytes as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
            for rows in cut(tile.picture_rows(), DOWNLOAD_BYTES / stride) {
                let Rect { x, y, size } = tile.stored(rows.clone());
                let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
                    let source = wgpu::TexelCopyTextureInfo {
                        origin: wgpu::Origin3d { x, y, z: 0 },
                        ..tile.texture.as_image_copy()
                    };
                    let layout = wgpu::TexelCopyBufferLayout {
                        bytes_per_row: Some(stride),
                        ..Default::default()
                    };
                    let target = wgpu::TexelCopyBufferInfo { buffer, layout };
                    encoder.copy_texture_to_buffer(source, target, extent(size));
                };
                let place = |bytes: &[u8]| {
                    for (nth, row) in (0..).zip(bytes.chunks_exact(stride as usize)) {
                        let y = match tile.rows {
                            Direction::Down => rows.start + nth,
                            Direction::Up => rows.end - 1 - nth,
                        };
                        let start = (y - stored.y) as usize * stored.size.width as usize
                            + (tile.area.x - stored.x) as usize;
                        bytemuck::cast_slice_mut(&mut texels[start..][..width])
                            .copy_from_slice(&row[..row_bytes]);
                    }
                };
                device.download((stride * size.height) as usize, copy, place)?;
            }
        }
        Ok(texels)
    }
}
