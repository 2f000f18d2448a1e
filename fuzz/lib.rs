//! What the fuzzers share.

#[path = "../crates/glsl/tests/front_end/promises.rs"]
mod promises;

use promises::{PROFILES, compile_checked};
use shadewright_glsl::Stage;

/// Compiles a fragment stage, and lowers and optimises it if it is valid. `choice` picks the profile.
pub fn exercise(choice: usize, text: &str) {
    let profile = PROFILES[choice % PROFILES.len()];
    if let Some(fragment) = compile_checked(text, Stage::Fragment, profile) {
        let vertex =
            compile_checked("void main() {}", Stage::Vertex, PROFILES[0]).expect("it is valid");
        _ = shadewright_ir::link(&vertex, &fragment, &Default::default());
    }
}
