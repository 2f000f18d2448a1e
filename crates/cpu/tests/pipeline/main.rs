//! The pipeline around the shaders, on every form of the CPU back end.

#![expect(
    clippy::disallowed_methods,
    reason = "the C library is the reference, within a tolerance"
)]

mod blending;
#[path = "../language/configurations.rs"]
mod configurations;
mod coverage;
mod depth;
mod interpolation;
mod rig;
mod surfaces;
