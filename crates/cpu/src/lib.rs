//! Draws frames on the processor: a rasteriser over all cores, and shaders in vector registers.
//!
//! The bytes that come out are the same on every machine and under all [`Options`].

mod backend;
mod batch;
mod interpreter;
mod kernel;
mod lanes;
mod native;
mod options;
mod raster;
mod stage;
mod surface;
mod textures;
mod translate;
mod workers;

pub use backend::Cpu;
pub use options::{Options, SimdLevel};
