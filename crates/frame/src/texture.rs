//! What a sampler reads, and how.

use std::sync::Arc;

use crate::{Direction, Image, SurfaceId};

/// How the texels around a coordinate are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The texel that the coordinate falls in.
    Nearest,
    /// The nearest four, by distance.
    Linear,
    /// Linear, and between the two nearest mipmap levels, which the back end makes.
    Mipmap,
    /// The same, from the nearest texel of each level.
    NearestMipmap,
}

impl Filter {
    /// Each with its name in options and scenes.
    pub const NAMES: &[(&str, Self)] = &[
        ("nearest", Self::Nearest),
        ("linear", Self::Linear),
        ("mipmap", Self::Mipmap),
        ("nearest_mipmap", Self::NearestMipmap),
    ];

    /// Whether it blends neighbouring texels.
    pub fn is_linear(self) -> bool {
        matches!(self, Self::Linear | Self::Mipmap)
    }

    /// Whether it reads smaller copies where the picture is shrunk.
    pub fn has_mipmaps(self) -> bool {
        matches!(self, Self::Mipmap | Self::NearestMipmap)
    }
}

/// How each mipmap level is made from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mipmaps {
    /// Filtered linearly, as drivers do, down to one texel.
    Averaged,
    /// As Godot's importer makes them: an odd side loses its last texel, and pairs are averaged.
    Cropped,
    /// Through [`Mipmaps::BLUR`].
    Blurred {
        /// No level is made whose longer side would be less.
        smallest: u32,
    },
}

impl Mipmaps {
    /// What a scene file calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Averaged => "averaged",
            Self::Cropped => "cropped",
            Self::Blurred { .. } => "blurred",
        }
    }

    /// Jimenez's filter: each linear read's offset, in texels of the new level, and its weight.
    #[rustfmt::skip]
    pub const BLUR: [[f32; 3]; 13] = [
        [-1.0, -1.0, 0.03125], [0.0, -1.0, 0.0625], [1.0, -1.0, 0.03125],
        [-0.5, -0.5, 0.125], [0.5, -0.5, 0.125],
        [-1.0, 0.0, 0.0625], [0.0, 0.0, 0.125], [1.0, 0.0, 0.0625],
        [-0.5, 0.5, 0.125], [0.5, 0.5, 0.125],
        [-1.0, 1.0, 0.03125], [0.0, 1.0, 0.0625], [1.0, 1.0, 0.03125],
    ];

    /// How many levels, the first included, a texture with that longest side has.
    pub fn levels(self, longest_side: u32) -> u32 {
        let smallest = match self {
            Self::Averaged | Self::Cropped => 1,
            Self::Blurred { smallest } => smallest.max(1),
        };
        (longest_side / smallest).max(1).ilog2() + 1
    }
}

/// What lies outside 0..1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The edge's texels.
    Clamp,
    /// The picture again.
    Repeat,
    /// The picture and its reflection in turn.
    Mirror,
}

impl Wrap {
    /// Each with its name in options and scenes.
    pub const NAMES: &[(&str, Self)] = &[
        ("clamp", Self::Clamp),
        ("repeat", Self::Repeat),
        ("mirror", Self::Mirror),
    ];
}

/// How a texture is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampling {
    /// How texels are combined.
    pub filter: Filter,
    /// What lies outside the picture.
    pub wrap: Wrap,
    /// The way that the second coordinate grows: `Down` puts the top row at 0. Cube faces ignore it.
    pub v: Direction,
}

/// Where a texture's texels are.
#[derive(Clone, Debug)]
pub enum TextureSource {
    /// One picture. A sampler of another shape finds it on every face, or as its only layer.
    ///
    /// A back end keeps what it derives from an image for as long as the same `Arc` is drawn with.
    Image(Arc<Image>),
    /// The faces of a cube or the layers of a stack: at least one, all of one size.
    Layers(Arc<[Image]>),
    /// A surface as it was when the pass began, so a pass can read its own last frame.
    /// One that has never been drawn to is transparent black.
    /// To a cube sampler, one that is six times as tall as it is wide is six faces.
    Surface(SurfaceId),
}

/// What one sampler is bound to.
#[derive(Clone, Debug)]
pub struct Texture {
    /// The texels.
    pub source: TextureSource,
    /// How they are read.
    pub sampling: Sampling,
    /// How its smaller copies are made, if its filter reads any.
    pub mipmaps: Mipmaps,
}

impl Texture {
    /// With the mipmaps that a driver would make.
    pub fn new(source: TextureSource, sampling: Sampling) -> Self {
        Self {
            source,
            sampling,
            mipmaps: Mipmaps::Averaged,
        }
    }

    /// The mipmaps that a back end must make for it.
    pub fn wanted_mipmaps(&self) -> Option<Mipmaps> {
        self.sampling.filter.has_mipmaps().then_some(self.mipmaps)
    }
}
