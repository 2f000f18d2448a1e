//! Images and surfaces in the form that a sampler reads.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_frame::{
    Direction, Filter, Image, Mipmaps, Pixels, RenderError, Sampling, Size, SurfaceId, Texture,
    TextureSource, Wrap,
};
use shadewright_ir::Dimension;
use wgpu::{TextureFormat, TextureView, TextureViewDimension};

use crate::blit::{Blitter, Source};
use crate::cache::WeakCache;
use crate::device::{Device, beyond};
use crate::surface::{Storage, plain_texture};

const CUBE_FACES: u32 = 6;

/// What a sampler needs of its texels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct TextureVariant {
    dimension: Dimension,
    mipmaps: Option<Mipmaps>,
    rows: Direction,
}

#[derive(Default)]
pub struct Textures {
    pub blitter: Blitter,
    images: WeakCache<Image, TextureVariant, TextureView>,
    layers: WeakCache<[Image], TextureVariant, TextureView>,
    /// Of surfaces that cannot be read where they lie.
    copies: FxHashMap<(SurfaceId, TextureVariant), TextureView>,
    /// The copies that have been filled for this pass.
    filled: FxHashSet<(SurfaceId, TextureVariant)>,
    samplers: FxHashMap<(Filter, Wrap), wgpu::Sampler>,
}

pub fn view_dimension(dimension: Dimension) -> TextureViewDimension {
    match dimension {
        Dimension::D2 => TextureViewDimension::D2,
        Dimension::D3 => TextureViewDimension::D3,
        Dimension::Cube => TextureViewDimension::Cube,
        Dimension::Array => TextureViewDimension::D2Array,
    }
}

impl Textures {
    pub fn forget_dropped(&mut self) {
        self.images.forget_dropped();
        self.layers.forget_dropped();
    }

    pub fn forget_surface(&mut self, id: SurfaceId) {
        self.copies.retain(|(of, _), _| *of != id);
    }

    pub fn start_pass(&mut self) {
        self.filled.clear();
    }

    /// For a pass that draws to `targets`, and has not begun to.
    pub fn view(
        &mut self,
        device: &mut Device,
        (texture, dimension): (&Texture, Dimension),
        surfaces: &[Storage],
        targets: &[SurfaceId],
    ) -> Result<TextureView, RenderError> {
        let (source, sampling) = (&texture.source, texture.sampling);
        let variant = TextureVariant {
            dimension,
            mipmaps: texture.wanted_mipmaps(),
            rows: match dimension {
                Dimension::Cube => Direction::Down,
                _ => sampling.v,
            },
        };
        let blitter = &mut self.blitter;
        let view = match source {
            TextureSource::Image(image) => self.images.get(image, variant, |_| {
                upload(device, blitter, std::slice::from_ref(&**image), variant)
            }),
            TextureSource::Layers(layers) => self.layers.get(layers, variant, |_| {
                upload(device, blitter, layers, variant)
            }),
            &TextureSource::Surface(id) => {
                let storage = &surfaces[id.0 as usize];
                self.of_surface(device, (id, variant), storage, targets.contains(&id))
            }
        }?;
        if view.texture().format() == TextureFormat::Rgba32Float
            && sampling.filter != Filter::Nearest
            && !device.has(wgpu::Features::FLOAT32_FILTERABLE)
        {
            return Err(beyond(
                "this GPU cannot filter a texture of 32-bit floats, only read its nearest texel",
            ));
        }
        Ok(view)
    }

    fn of_surface(
        &mut self,
        device: &mut Device,
        key @ (_, variant): (SurfaceId, TextureVariant),
        storage: &Storage,
        is_target: bool,
    ) -> Result<TextureView, RenderError> {
        let tile = storage.whole(device)?;
        let is_as_stored = variant.dimension == Dimension::D2
            && variant.rows == tile.rows
            && tile.area == tile.canvas;
        if is_as_stored && variant.mipmaps.is_none() && !is_target {
            return Ok(tile.view.clone());
        }
        let view = match self.copies.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(create(
                device,
                variant,
                tile.area.size,
                1,
                tile.texture.format(),
            )?),
        };
        if self.filled.insert(key) {
            let (source, copy) = (tile.source(variant.rows), view.texture());
            if is_as_stored {
                let (from, to) = (tile.texture.as_image_copy(), copy.as_image_copy());
                let encoder = device.encoder();
                encoder.copy_texture_to_texture(from, to, source.extent);
            } else {
                self.blitter.resample(device, source, copy, 0);
            }
            self.blitter.make_mipmaps(device, copy, variant.mipmaps);
        }
        Ok(view.clone())
    }

    pub fn sampler(&mut self, device: &Device, sampling: Sampling) -> wgpu::Sampler {
        let Sampling { filter, wrap, .. } = sampling;
        let make = || {
            let address_mode = match wrap {
                Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
                Wrap::Repeat => wgpu::AddressMode::Repeat,
                Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            };
            let linear_if = |holds| match holds {
                true => wgpu::FilterMode::Linear,
                false => wgpu::FilterMode::Nearest,
            };
            device.wgpu.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: address_mode,
                address_mode_v: address_mode,
                address_mode_w: address_mode,
                mag_filter: linear_if(filter.is_linear()),
                min_filter: linear_if(filter.is_linear()),
                mipmap_filter: linear_if(filter.has_mipmaps()),
                lod_max_clamp: if filter.has_mipmaps() { 32.0 } else { 0.0 },
                ..Default::default()
            })
        };
        let sampler = self.samplers.entry((filter, wrap));
        sampler.or_insert_with(make).clone()
    }
}

/// An empty texture of that variant, for `count` pictures of that size.
fn create(
    device: &Device,
    variant: TextureVariant,
    size: Size,
    count: u32,
    format: TextureFormat,
) -> Result<TextureView, RenderError> {
    let (limits, Size { width, height }) = (&device.limits, size);
    let mut texture = plain_texture(size, format);
    let (mut max_side, mut max_layers) = (
        limits.max_texture_dimension_2d,
        limits.max_texture_array_layers,
    );
    match variant.dimension {
        Dimension::D2 => {}
        Dimension::Array => texture.size.depth_or_array_layers = count,
        Dimension::D3 => {
            texture.size.depth_or_array_layers = count;
            texture.dimension = wgpu::TextureDimension::D3;
            max_side = limits.max_texture_dimension_3d;
            max_layers = max_side;
        }
        Dimension::Cube => {
            texture.size = wgpu::Extent3d {
                width: width.min(height),
                height: width.min(height),
                depth_or_array_layers: CUBE_FACES,
            };
        }
    }
    if width.max(height) > max_side {
        return Err(beyond(format_args!(
            "a texture of {width}x{height} is past this GPU's limit of {max_side} a side"
        )));
    }
    if texture.size.depth_or_array_layers > max_layers {
        return Err(beyond(format_args!(
            "a texture of {count} layers is past this GPU's limit of {max_layers}"
        )));
    }
    if let Some(mipmaps) = variant.mipmaps {
        let side = 1 << (texture.size.max_mips(texture.dimension) - 1);
        texture.mip_level_count = mipmaps.levels(side);
    }
    let texture = device.wgpu.create_texture(&texture);
    Ok(texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(view_dimension(variant.dimension)),
        ..Default::default()
    }))
}

fn upload(
    device: &mut Device,
    blitter: &mut Blitter,
    images: &[Image],
    variant: TextureVariant,
) -> Result<TextureView, RenderError> {
    let size = images[0].size();
    let is_bytes = |image: &Image| matches!(image.pixels(), Pixels::Bytes(_));
    let format = if images.iter().all(is_bytes) {
        TextureFormat::Rgba8Unorm
    } else {
        TextureFormat::Rgba32Float
    };
    let view = create(device, variant, size, images.len() as u32, format)?;
    if variant.dimension == Dimension::Cube && size.width != size.height {
        let stack = TextureVariant {
            dimension: Dimension::Array,
            mipmaps: None,
            ..variant
        };
        let faces = create(device, stack, size, CUBE_FACES, format)?;
        write(device, faces.texture(), images, variant.rows);
        blitter.resample(
            device,
            Source::level_of(faces.texture(), 0),
            view.texture(),
            0,
        );
    } else {
        write(device, view.texture(), images, variant.rows);
    }
    blitter.make_mipmaps(device, view.texture(), variant.mipmaps);
    Ok(view)
}

/// Fills the first level's layers with the images in turn.
fn write(device: &Device, texture: &wgpu::Texture, images: &[Image], rows: Direction) {
    for (z, image) in (0..texture.depth_or_array_layers()).zip(images.iter().cycle()) {
        let widened: Vec<[f32; 4]>;
        let bytes: &[u8] = match image.pixels() {
            Pixels::Float(pixels) => bytemuck::cast_slice(pixels),
            Pixels::Bytes(pixels) if texture.format() == TextureFormat::Rgba8Unorm => {
                pixels.as_flattened()
            }
            Pixels::Bytes(pixels) => {
                let widen = |pixel: &[u8; 4]| pixel.map(|byte| f32::from(byte) / 255.0);
                widened = pixels.iter().map(widen).collect();
                bytemuck::cast_slice(&widened)
            }
        };
        let stride = bytes.len() / texture.height() as usize;
        let turned: Vec<u8>;
        let bytes = match rows {
            Direction::Down => bytes,
            Direction::Up => {
                turned = Vec::from_iter(bytes.rchunks_exact(stride)).concat();
                &turned
            }
        };
        let layer = wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: 0, y: 0, z },
            ..texture.as_image_copy()
        };
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(stride as u32),
            ..Default::default()
        };
        let extent = wgpu::Extent3d {
            depth_or_array_layers: 1,
            ..texture.size()
        };
        device.queue.write_texture(layer, bytes, layout, extent);
    }
}
