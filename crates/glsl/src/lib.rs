//! Shadewright's GLSL front end: text to a typed tree, with diagnostics.
