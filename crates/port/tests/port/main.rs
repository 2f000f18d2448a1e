//! Ports, from files in memory to files in memory.

mod host;
mod inputs;
mod layout;
mod shaders;
mod support;
