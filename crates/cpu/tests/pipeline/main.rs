//! The pipeline around the shaders, on every form of the CPU back end.

mod blending;
#[path = "../language/configurations.rs"]
mod configurations;
mod coverage;
mod depth;
mod interpolation;
mod rig;
mod surfaces;
