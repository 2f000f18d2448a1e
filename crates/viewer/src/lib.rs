//! Shadewright's live window.
