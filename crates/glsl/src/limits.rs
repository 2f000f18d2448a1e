//! The sizes past which a shader is refused.

pub use shadewright_source::SOURCE_BYTES;

/// Nested brackets and blocks, macros, includes, or structs.
pub const NESTING: usize = 256;
/// The height of one expression's tree, so that code which walks it can recurse.
pub const EXPRESSION_DEPTH: usize = 3 * NESTING + 8;
/// Scalars in all of a shader's variables.
pub const SCALARS: usize = 1_000_000;
/// Errors reported by one compilation, besides those that only a strict profile has.
pub const ERRORS: usize = 100;
/// The length of `gl_FragData`, and the number of fragment output locations.
pub const DRAW_BUFFERS: u32 = 8;
