//! Two checked stages to one shader.

use shadewright_glsl::{Diagnostic, Severity, tree};

use crate::Shader;

/// How shaders are lowered. None of these changes a value.
#[derive(Clone, Debug)]
pub struct Options {
    /// Whether the optimiser runs.
    pub optimise: bool,
    /// About how many primitives a loop may become when it is unrolled.
    pub unroll_budget: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            optimise: true,
            unroll_budget: 1500,
        }
    }
}

/// Lowers two stages and joins them.
pub fn link(
    _vertex: &tree::Shader,
    _fragment: &tree::Shader,
    _options: &Options,
) -> Result<Shader, Vec<Diagnostic>> {
    Err(vec![Diagnostic::new(
        Severity::Error,
        "unsupported",
        "lowering is not written yet",
    )])
}
