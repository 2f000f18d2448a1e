//! The vertex stage.

use shadewright_frame::{Cancel, Invocation, Mesh, Stream};
use shadewright_ir::{Input, Output};

use super::Stop;
use crate::batch::LANES;
use crate::kernel::{Feed, Product};
use crate::stage::{Failure, Stage, Workspace};
use crate::workers::Workers;

/// A vertex is its position, its point size, and then its varyings.
pub const POINT_SIZE: usize = 4;
pub const FIRST_VARYING: usize = 5;

/// The vertices that one thread takes at a time.
const SHARE: usize = 16 * 2 * LANES;

/// What the vertex stage made of a mesh.
pub struct Vertices {
    pub stride: usize,
    words: Vec<f32>,
}

impl Vertices {
    pub fn shade(
        mesh: &Mesh,
        varyings: usize,
        stage: &Stage,
        workers: &mut Workers,
        cancel: &Cancel,
    ) -> Result<Self, Stop> {
        let stride = FIRST_VARYING + varyings;
        let mut words = vec![0.0; stride * mesh.vertex_count as usize];
        workers.run(
            words.chunks_mut(SHARE * stride).enumerate().collect(),
            stage.workspace_bytes(),
            |scratch, (share, words)| {
                for (batch, words) in words.chunks_mut(2 * LANES * stride).enumerate() {
                    if cancel.is_cancelled() {
                        return Err(Stop::Cancelled);
                    }
                    shade_batch(
                        mesh,
                        stage,
                        &mut scratch.workspace,
                        share * SHARE + batch * 2 * LANES,
                        words,
                        stride,
                    )?;
                }
                Ok(())
            },
        )?;
        Ok(Self { stride, words })
    }

    pub fn get(&self, index: u32) -> &[f32] {
        &self.words[index as usize * self.stride..][..self.stride]
    }

    /// Whether that word has the same bits in every vertex.
    pub fn is_constant(&self, word: usize) -> bool {
        self.words
            .chunks_exact(self.stride)
            .all(|vertex| vertex[word].to_bits() == self.words[word].to_bits())
    }
}

/// Vertices go down a column before they go along the rows, so a short batch is a narrow one.
fn shade_batch(
    mesh: &Mesh,
    stage: &Stage,
    workspace: &mut Workspace,
    first: usize,
    words: &mut [f32],
    stride: usize,
) -> Result<(), Stop> {
    let (kernel, count) = (stage.kernel(), words.len() / stride);
    workspace.batch.make_room(stage.slot_count());
    for (slot, &(feed, _)) in kernel.inputs.iter().enumerate() {
        for row in 0..2 {
            let lanes = workspace.batch.row_mut(slot, row);
            let (used, unused) = lanes.split_at_mut((count + 1 - row) / 2);
            fill(mesh, feed, used.iter_mut().zip((first + row..).step_by(2)));
            if feed == Feed::Covered {
                unused.fill(0);
            }
        }
    }
    stage
        .run(workspace, count.div_ceil(2))
        .map_err(|failure| match failure {
            Failure::LoopLimit { span, lane, row } => {
                Stop::LoopLimit(span, Invocation::Vertex((first + 2 * lane + row) as u32))
            }
            Failure::Cancelled => Stop::Cancelled,
        })?;

    words
        .chunks_exact_mut(stride)
        .for_each(|vertex| vertex[POINT_SIZE] = 1.0);
    for (slot, product) in (kernel.inputs.len()..).zip(&kernel.outputs) {
        let word = match *product {
            Product::Output(Output::Position(axis)) => usize::from(axis),
            Product::Output(Output::PointSize) => POINT_SIZE,
            Product::Output(Output::Varying(index)) => FIRST_VARYING + index as usize,
            _ => continue,
        };
        let rows = [0, 1].map(|row| workspace.batch.row(slot, row));
        for (index, vertex) in words.chunks_exact_mut(stride).enumerate() {
            vertex[word] = f32::from_bits(rows[index % 2][index / 2]);
        }
    }
    Ok(())
}

fn fill<'a>(mesh: &Mesh, feed: Feed, lanes: impl Iterator<Item = (&'a mut u32, usize)>) {
    let word = match feed {
        Feed::Covered => u32::MAX,
        Feed::Input(Input::VertexId) => {
            return lanes.for_each(|(lane, vertex)| *lane = vertex as u32);
        }
        Feed::Input(Input::Attribute { index, component }) => {
            let missing = if component == 3 { 1.0 } else { 0.0 };
            match &mesh.streams[index as usize] {
                Stream::PerVertex { components, values } if component < *components => {
                    let (components, component) =
                        (usize::from(*components), usize::from(component));
                    return lanes.for_each(|(lane, vertex)| {
                        *lane = values[vertex * components + component].to_bits()
                    });
                }
                Stream::PerVertex { .. } => missing,
                Stream::Constant(values) => values
                    .get(usize::from(component))
                    .copied()
                    .unwrap_or(missing),
            }
            .to_bits()
        }
        Feed::Input(_) => 0,
    };
    lanes.for_each(|(lane, _)| *lane = word);
}
