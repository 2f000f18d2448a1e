//! The IR as text: WGSL for wgpu and WebGPU, GLSL ES 3.00 for WebGL 2, and JavaScript for a scene's
//! expressions. Both shading languages read a draw's data in one layout.
//!
//! Value `n` is named `vn` and every integer is unsigned, so no word of a user's reaches the text.

mod control;
mod glsl;
mod javascript;
mod layout;
mod reflection;
mod wgsl;
mod writer;

use shadewright_frame::{Filter, Topology};

pub use glsl::glsl;
pub use javascript::javascript;
pub use layout::{Header, OVERRUNS_BINDING, texture_binding, varying_words};
pub use reflection::{Reflection, Stage, StageReflection};
pub use wgsl::wgsl;

/// Everything besides the shader that its text depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    /// Points are drawn as an instance of a square each.
    pub topology: Topology,
    /// How many colour targets the pass has.
    pub targets: usize,
    /// Whether the draw tests depth.
    pub tests_depth: bool,
    /// One for each of the shader's samplers.
    pub filters: Vec<Filter>,
    /// For the vertex and the fragment stage: whether its loops could pass the limit.
    pub counts_steps: [bool; 2],
    /// What comes of passing it.
    pub overruns: Overruns,
    /// Whether the uniforms and tables are too large for a uniform buffer. WGSL only.
    pub has_large_block: bool,
}

/// How a shader tells that its loops ran out of steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Overruns {
    /// The pixel is magenta.
    Painted,
    /// In the buffer at [`OVERRUNS_BINDING`]. WGSL only.
    Reported {
        /// Whether the driver may end a long loop and say nothing.
        driver_cuts_loops: bool,
    },
}
