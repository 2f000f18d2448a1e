//! A GPU back end for Shadewright, on wgpu.
