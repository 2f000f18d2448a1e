//! Shadewright's built-in effects.
