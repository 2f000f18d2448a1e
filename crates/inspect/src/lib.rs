//! Traces, value maps and checks of shaders.
