//! Shadewright's scalar SSA form of a shader, with its lowering and optimiser.
