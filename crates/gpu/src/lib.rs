//! A [`Backend`](shadewright_frame::Backend) on wgpu: the same frames as on the CPU, with the same
//! IR written out as WGSL.
//!
//! A device has no OpenGL conventions to offer, so they are settled around the shader. Surfaces are
//! stored with their rows in the order of `gl_FragCoord.y`, and a texture is turned to suit its
//! sampler before it is read. Edges and texel boundaries then break their ties as on the CPU.

mod backend;
mod band_size;
mod blit;
mod cache;
mod device;
mod mesh;
mod overrun;
mod pass;
mod pipeline;
mod surface;
mod textures;

pub use backend::{Gpu, ResolveOptions};
pub use device::device_descriptor;
pub use wgpu::TextureView;
