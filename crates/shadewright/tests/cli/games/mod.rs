//! Shaders as their games draw them.

mod godot;
mod shadertoy;
mod three;
