//! Shadewright's CPU renderer.
