//! What a draw gives to a kernel that does not change from lane to lane.

use std::borrow::Cow;

use shadewright_frame::{Run, Sink};
use shadewright_ir::{Memory, Program};

use crate::kernel::{Buffer, Kernel, Parameter, Word, padded};
use crate::textures::Texels;

pub struct Bindings<'a> {
    pub program: &'a Program,
    pub uniforms: &'a [u32],
    pub textures: Vec<Texels<'a>>,
    /// The varyings of any one vertex.
    pub varyings: Vec<u32>,
    pub run: &'a Run,
    /// With the index of the draw.
    pub sink: Option<(&'a dyn Sink, usize)>,
}

impl<'a> Bindings<'a> {
    /// The kernel's buffers, and the values of its setup.
    pub(super) fn bind(&self, kernel: &Kernel) -> (Vec<Cow<'a, [Word]>>, Vec<u32>) {
        let buffers: Vec<_> = kernel
            .buffers
            .iter()
            .map(|&buffer| padded(self.buffer(buffer)))
            .collect();
        let values = kernel.evaluate_setup(self.uniforms, &buffers, |parameter| {
            self.parameter(parameter)
        });
        (buffers, values)
    }

    fn buffer(&self, buffer: Buffer) -> &'a [Word] {
        bytemuck::cast_slice(match buffer {
            Buffer::Memory(Memory::Uniforms { start, len }) => {
                &self.uniforms[start as usize..][..len as usize]
            }
            Buffer::Memory(Memory::Table(table)) => &self.program.tables[table.0 as usize],
            Buffer::Memory(Memory::Array(_)) => unreachable!("arrays have steps of their own"),
            Buffer::LevelStarts(texture) => self.textures[texture as usize].level_starts,
            Buffer::Texels(texture) => return self.textures[texture as usize].words,
        })
    }

    fn parameter(&self, parameter: Parameter) -> u32 {
        match parameter {
            Parameter::TextureExtent { texture, axis } => {
                self.textures[texture as usize].extent[usize::from(axis)]
            }
            Parameter::LastLevel { texture } => {
                self.textures[texture as usize].level_starts.len() as u32 - 1
            }
            Parameter::Varying(index) => self.varyings[index as usize],
            Parameter::MaxSteps => self.run.max_steps,
        }
    }
}
