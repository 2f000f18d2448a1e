//! Scene files and bare shaders, turned into frames.
