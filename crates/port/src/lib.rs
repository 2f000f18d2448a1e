//! Rewrites a shader for another engine.
