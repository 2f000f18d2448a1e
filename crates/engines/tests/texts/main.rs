//! What the engines make of texts, short of drawing them.

mod cuts;
mod godot;
mod preludes;
