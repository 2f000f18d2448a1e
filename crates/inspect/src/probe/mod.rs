//! Running one frame of a scene with some of its shaders watched.

mod passes;
mod quads;

use shadewright_engines::Compiled;
use shadewright_frame::{Backend, Run};
use shadewright_ir::watch::{Watch, Watched};
use shadewright_scene::{Moment, Scene};
use shadewright_source::{Code, Diagnostic, Error, Severity, Sources};

pub(crate) use passes::{PassRunner, Retake, regions};
pub(crate) use quads::{paint, white};

/// One moment of a scene, ready to be looked into.
pub struct Probe<'a> {
    /// It is drawn with one sample a pixel.
    pub scene: &'a Scene,
    /// Its region is ignored.
    pub moment: Moment,
    /// For a scene with feedback it must hold the frame before, and still does afterwards.
    pub backend: &'a mut dyn Backend,
    /// What may stop it.
    pub run: &'a Run,
}

/// Lowers a shader again, under a watch.
pub(crate) fn watch(compiled: &Compiled, watch: Watch) -> Result<Watched, Error> {
    let Compiled {
        vertex,
        fragment,
        sources,
        options,
        ..
    } = compiled;
    let lowering = options.platform.lowering();
    shadewright_ir::link_watched(vertex, fragment, &lowering, sources, watch).map_err(
        |diagnostics| Error {
            sources: sources.clone(),
            diagnostics,
        },
    )
}

/// An error that points into no text.
pub(crate) fn refusal(code: Code, message: impl Into<String>) -> Error {
    Error {
        sources: Sources::new(),
        diagnostics: vec![Diagnostic::new(Severity::Error, code, message)],
    }
}
