//! Ports, from files in memory to files in memory.

mod host;
mod inputs;
mod layout;
mod proof;
mod random;
mod rewrites;
mod shaders;
mod support;
