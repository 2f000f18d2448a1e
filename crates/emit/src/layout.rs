//! Where a draw's data lies, in either shading language.

use bytemuck::{Pod, Zeroable};
use shadewright_frame::Topology;
use shadewright_ir::{Dimension, Interpolation, Shader};

use crate::{Reflection, Variant};

/// Binding 0 is the draw's block: a [`Header`], its uniforms, and its tables.
pub const OVERRUNS_BINDING: u32 = 1;

/// For the `nth` of the textures that a shader reads. Its sampler has the next.
pub fn texture_binding(nth: usize) -> u32 {
    2 + 2 * nth as u32
}

/// What a draw is told about the tile that it lands on.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    /// From the shader's clip space to the tile's.
    pub clip_scale: [f32; 2],
    /// Added after that.
    pub clip_shift: [f32; 2],
    /// `gl_FragCoord` at the corner where the tile's texture starts.
    pub origin: [f32; 2],
    /// A pixel's size in the tile's clip space.
    pub pixel: [f32; 2],
    /// How `gl_FragCoord.y` changes from one stored row to the next.
    pub y_sign: f32,
    /// The limit on loops.
    pub max_steps: i32,
    /// Where the draw's words start among the overruns.
    pub first_overrun: u32,
    /// Turns a stored row into a number that grows down the picture.
    pub row_mask: u32,
    /// How often a loop runs to see whether the driver is cutting them short. It comes from here
    /// so that the driver's compiler cannot unroll that loop.
    pub probe_turns: u32,
    /// Up to a whole number of vectors.
    pub padding: [u32; 3],
}

pub const MAX_POINT_SIZE: u32 = 2048;

/// Varyings that share a location.
pub struct VaryingPack {
    pub interpolation: Interpolation,
    varyings: Vec<u32>,
}

pub fn packs(shader: &Shader) -> Vec<VaryingPack> {
    use Interpolation::*;
    let mut packs = Vec::new();
    for interpolation in [Smooth, NoPerspective, Flat] {
        let all = 0..shader.varyings.len() as u32;
        let alike = Vec::from_iter(all.filter(|&at| shader.varyings[at as usize] == interpolation));
        packs.extend(alike.chunks(4).map(|varyings| VaryingPack {
            interpolation,
            varyings: varyings.to_vec(),
        }));
    }
    packs
}

/// How many words pass between the stages, as a device's limit counts them.
pub fn varying_words(shader: &Shader, variant: &Variant) -> u32 {
    4 * packs(shader).len() as u32 + 2 * u32::from(variant.topology == Topology::Points)
}

/// The vector and the component that hold a varying.
pub fn varying_place(shader: &Shader, varying: u32) -> (String, Interpolation) {
    let place = |(location, pack): (usize, &VaryingPack)| {
        let component = pack.varyings.iter().position(|&each| each == varying)?;
        Some((
            format!("varyings{location}[{component}]"),
            pack.interpolation,
        ))
    };
    let found = packs(shader).iter().enumerate().find_map(place);
    found.expect("every varying is in a pack")
}

/// The word of a vertex that holds an attribute's component.
pub fn attribute_place(reflection: &Reflection, index: u32, component: u8) -> String {
    let attributes = &reflection.attributes;
    let word = 1 + attributes.partition_point(|&each| each < (index, component));
    format!("attributes{}[{}]", word / 4, word % 4)
}

/// How many of a texture's coordinates are not a layer.
pub fn axes(dimension: Dimension) -> usize {
    match dimension {
        Dimension::D2 | Dimension::Array => 2,
        Dimension::D3 | Dimension::Cube => 3,
    }
}

/// The offsets, in texels, that a device's own reads take.
pub const OFFSETS: std::ops::RangeInclusive<i32> = -8..=7;
