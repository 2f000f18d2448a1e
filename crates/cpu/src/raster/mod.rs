//! The pipeline: vertices, then polygons, then bands of rows that the threads share out.

mod assemble;
mod band;
mod batcher;
mod blend;
mod clip;
mod feed;
mod job;
mod polygon;
mod store;
mod vertices;

use shadewright_frame::{Invocation, Pass, RenderError, Run, Sink};
use shadewright_source::Span;

use crate::stage::{Compiler, Workspace};
use crate::surface::Storage;
use crate::textures::Textures;
use crate::workers::Workers;
use job::Job;

/// What a pass reads.
#[derive(Clone, Copy)]
pub struct Resources<'a> {
    pub surfaces: &'a [Storage],
    pub textures: &'a Textures,
    pub run: &'a Run,
    pub sink: Option<&'a dyn Sink>,
}

/// The memory that one thread reuses from band to band.
#[derive(Default)]
pub struct Scratch {
    workspace: Workspace,
    places: feed::LaneOffsets,
    depths: Vec<u32>,
}

/// Why a draw stopped.
enum Stop {
    LoopLimit(Span, Invocation),
    Cancelled,
}

pub fn draw_pass(
    pass: &Pass,
    pass_index: usize,
    targets: &mut [Storage],
    resources: Resources,
    compiler: &mut Compiler,
    workers: &mut Workers,
) -> Result<(), RenderError> {
    let error = |(draw, stop)| match stop {
        Stop::LoopLimit(span, invocation) => RenderError::LoopLimit {
            pass: pass_index,
            draw,
            span,
            invocation,
            limit: resources.run.max_steps,
        },
        Stop::Cancelled => RenderError::Cancelled,
    };
    let mut jobs = Vec::with_capacity(pass.draws.len());
    for (index, draw) in pass.draws.iter().enumerate() {
        jobs.extend(
            Job::new(index, draw, targets, resources, compiler, workers)
                .map_err(|stop| error((index, stop)))?,
        );
    }
    let bands = band::split(targets, &jobs);
    let bytes_each = jobs.iter().map(|job| job.fragments.workspace_bytes()).max();
    workers
        .run(bands, bytes_each.unwrap_or(0), |scratch, band| {
            band.draw(pass.clear, scratch, &resources.run.cancel)
        })
        .map_err(error)
}
