//! Textures, laid out as kernels read them.

mod cube;
mod stack;

use std::any::Any;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use shadewright_frame::{
    Draw, Image, Mipmaps, Pass, Pixels, RenderError, Size, SurfaceId, Texture, TextureSource,
};
use shadewright_ir::Dimension;

use crate::kernel::Word;
use crate::surface::Storage;
use crate::translate::TexelLayout;

/// All the levels and layers of a texture.
#[derive(Clone, Copy)]
pub struct Texels<'a> {
    pub words: &'a [Word],
    pub layout: TexelLayout,
    /// Width, height and layers of the first level.
    pub extent: [u32; 3],
    pub level_starts: &'a [u32],
}

impl<'a> Texels<'a> {
    /// Stands for a texture that its shader never reads.
    const UNUSED: Texels<'static> = Texels::plain(&[[0; 4]], TexelLayout::Bytes, Size::new(1, 1));

    const fn plain(words: &'a [Word], layout: TexelLayout, size: Size) -> Self {
        Self {
            words,
            layout,
            extent: [size.width, size.height, 1],
            level_starts: &[0],
        }
    }
}

/// A texture that could not be read where it lay.
struct Prepared {
    words: Vec<Word>,
    layout: TexelLayout,
    extent: [u32; 3],
    level_starts: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity {
    Address(usize),
    Surface(SurfaceId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    identity: Identity,
    dimension: Dimension,
    mipmaps: Option<Mipmaps>,
}

impl Key {
    fn new(texture: &Texture, dimension: Dimension) -> Self {
        let identity = match &texture.source {
            TextureSource::Image(image) => Identity::Address(Arc::as_ptr(image).addr()),
            TextureSource::Layers(layers) => Identity::Address(Arc::as_ptr(layers).addr()),
            TextureSource::Surface(id) => Identity::Surface(*id),
        };
        Self {
            identity,
            dimension,
            mipmaps: texture.wanted_mipmaps(),
        }
    }

    fn is_one_picture(self) -> bool {
        self.dimension != Dimension::Cube && self.mipmaps.is_none()
    }
}

/// Says whether a source still lives, and meanwhile keeps its address from being reused.
enum Owner {
    Image(Weak<dyn Any + Send + Sync>),
    Layers(Weak<[Image]>),
    Pass,
}

#[derive(Default)]
pub struct Textures {
    prepared: FxHashMap<Key, (Owner, Prepared)>,
}

/// Each texture of a draw, with its shape if the shader reads it.
fn bindings(draw: &Draw) -> impl Iterator<Item = (&Texture, Option<Dimension>)> {
    draw.textures.iter().zip(
        draw.shader
            .samplers
            .iter()
            .map(|sampler| sampler.used.then_some(sampler.dimension)),
    )
}

impl Textures {
    /// Makes what a pass needs, and lets go of what no later pass can.
    pub fn prepare(&mut self, pass: &Pass, surfaces: &[Storage]) -> Result<(), RenderError> {
        self.prepared.retain(|_, (owner, _)| match owner {
            Owner::Image(image) => image.strong_count() > 0,
            Owner::Layers(layers) => layers.strong_count() > 0,
            Owner::Pass => false,
        });
        for (texture, dimension) in pass.draws.iter().flat_map(bindings) {
            let Some(key) = dimension.map(|dimension| Key::new(texture, dimension)) else {
                continue;
            };
            let Entry::Vacant(entry) = self.prepared.entry(key) else {
                continue;
            };
            entry.insert(match &texture.source {
                TextureSource::Image(image)
                    if key.is_one_picture() && matches!(image.pixels(), Pixels::Bytes(_)) =>
                {
                    continue;
                }
                TextureSource::Image(image) => (
                    Owner::Image(Arc::downgrade(image) as _),
                    stack::prepare(std::slice::from_ref(image), key)?,
                ),
                TextureSource::Layers(layers) => (
                    Owner::Layers(Arc::downgrade(layers)),
                    stack::prepare(layers, key)?,
                ),
                TextureSource::Surface(id) => {
                    let storage = &surfaces[id.0 as usize];
                    match (key.is_one_picture(), pass.targets.contains(id)) {
                        (true, false) => continue,
                        (true, true) => (Owner::Pass, Prepared::copy_of(surface_texels(storage))),
                        (false, _) => (
                            Owner::Pass,
                            stack::prepare(&layers_of(storage.image(), key.dimension), key)?,
                        ),
                    }
                }
            });
        }
        Ok(())
    }

    /// The textures of a draw in the pass that was last prepared.
    pub fn of<'a>(&'a self, draw: &'a Draw, surfaces: &'a [Storage]) -> Vec<Texels<'a>> {
        let find = |(texture, dimension): (&'a Texture, Option<Dimension>)| {
            let Some(dimension) = dimension else {
                return Texels::UNUSED;
            };
            if let Some((_, prepared)) = self.prepared.get(&Key::new(texture, dimension)) {
                return prepared.texels();
            }
            match &texture.source {
                TextureSource::Surface(id) => surface_texels(&surfaces[id.0 as usize]),
                TextureSource::Image(image) => match image.pixels() {
                    Pixels::Bytes(words) => Texels::plain(words, TexelLayout::Bytes, image.size()),
                    Pixels::Float(_) => unreachable!("floats are always prepared"),
                },
                TextureSource::Layers(_) => unreachable!("layers are always prepared"),
            }
        };
        bindings(draw).map(find).collect()
    }
}

/// A cube finds its faces one below another in a surface of that shape.
fn layers_of(image: Image, dimension: Dimension) -> Vec<Image> {
    let Size { width, height } = image.size();
    if dimension != Dimension::Cube || height as usize != cube::FACES * width as usize {
        return vec![image];
    }
    let size = Size::new(width, width);
    let face = |index: usize| {
        let range = index * size.area()..(index + 1) * size.area();
        let pixels = match image.pixels() {
            Pixels::Bytes(pixels) => Pixels::Bytes(pixels[range].to_vec()),
            Pixels::Float(pixels) => Pixels::Float(pixels[range].to_vec()),
        };
        Image::new(size, pixels)
    };
    (0..cube::FACES).map(face).collect()
}

fn surface_texels(Storage { surface, words }: &Storage) -> Texels<'_> {
    Texels::plain(
        bytemuck::cast_slice(words),
        TexelLayout::of(surface.format),
        surface.size,
    )
}

impl Prepared {
    fn copy_of(
        Texels {
            words,
            layout,
            extent,
            level_starts,
        }: Texels,
    ) -> Self {
        Self {
            words: words.to_vec(),
            layout,
            extent,
            level_starts: level_starts.to_vec(),
        }
    }

    fn texels(&self) -> Texels<'_> {
        Texels {
            words: &self.words,
            layout: self.layout,
            extent: self.extent,
            level_starts: &self.level_starts,
        }
    }
}
