//! Porting a shader by editing its author's own text, in three steps.
//!
//! `lift` takes away the source's engine, and leaves a `main` that reads engine-neutral inputs.
//! `lower` rewrites what the target's GLSL lacks. The target's writer in `dialect` then gives it
//! that engine's form.

pub(crate) mod dialect;
mod idle;
mod input;
mod job;
mod lift;
mod lower;
mod steps;

pub(crate) use self::input::HostValue;
pub(crate) use self::job::{Fidelity, Job};
pub(crate) use self::steps::{Ported, port};
