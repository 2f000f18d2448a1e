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

use shadewright_engines::Engine;
use shadewright_frame::{Backend, Run};
use shadewright_scene::{Moment, Scene};
use shadewright_source::{Diagnostic, Error, Sources};

pub use bundle::{File, SCENE_FILE};
pub use proof::{AGREEMENT, Trial};

/// What to port a scene to.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// The target.
    pub engine: Engine,
    /// When the two pictures are compared.
    pub moment: Moment,
}

/// A port whose pictures agree with its source's.
#[derive(Clone, Debug)]
pub struct Port {
    /// Its shaders, its scene file, its pictures and its host code.
    pub files: Vec<File>,
    /// The comparisons that were made, the one that was asked for first.
    pub trials: Vec<Trial>,
    /// What its user should know, each with the texts that it points into.
    pub notes: Vec<(Diagnostic, Sources)>,
}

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
