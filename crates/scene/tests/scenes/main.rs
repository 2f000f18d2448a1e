//! Scenes from text to pixels, on the CPU back end.

mod drawing;
mod engines;
mod faults;
mod godot;
mod imports;
mod meshes;
mod mistakes;
mod numbers;
mod support;
mod surfaces;
mod writing;
