//! A scene and its shaders, rewritten for another engine and proved by their picture.
//!
//! `shader` rewrites each shader's text. The scene around them is written as a scene file, and from
//! that `host` writes the target's own host code. Neither of those two parts knows the other.

mod blending;
mod bundle;
mod devices;
mod host;
mod proof;
mod scene_file;
mod shader;
mod translate;

use shadewright_frame::{Backend, Run};
use shadewright_scene::Scene;
use shadewright_source::Error;

pub use proof::{AGREEMENT, Port, Request, Trial};
pub use shadewright_scene::write::{File, SCENE_FILE};

/// Ports a scene, and draws both on `backend`. A port that differs is an error.
pub fn port(
    scene: &Scene,
    request: Request,
    backend: &mut dyn Backend,
    run: &Run,
) -> Result<Port, Error> {
    proof::port(scene, request, backend, run)
}
