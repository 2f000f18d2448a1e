//! A scene and its shaders, rewritten for another engine and proved by their picture.
//!
//! A shader is ported by editing its author's own text, in three steps. `lift` takes away the
//! source's engine, and leaves a `main` that reads engine-neutral inputs. `lower` rewrites what the
//! target's GLSL lacks. The target's module in `dialect` then gives it that engine's form. The scene
//! around it is written as a scene file, and from that as the target's own host code.

mod blending;
mod bundle;
mod dialect;
mod host;
mod idle;
mod input;
mod job;
mod lift;
mod lower;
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
    proof::Prover {
        request,
        backend,
        run,
    }
    .port(scene)
}
