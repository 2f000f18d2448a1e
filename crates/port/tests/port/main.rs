//! Ports, from files in memory to files in memory.

mod guards;
mod host;
mod inputs;
mod layout;
mod meshes;
mod proof;
mod random;
mod rewrites;
mod shaders;
mod support;
