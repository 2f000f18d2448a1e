//! Packs the quads of one draw's polygons into batches.

use shadewright_frame::{Cancel, Compare, Invocation};

use super::band::{Canvas, MAX_ROWS};
use super::feed::feed;
use super::job::Job;
use super::polygon::{DEPTH_PLANE, Shape, Span};
use super::store::{prepare, store};
use super::{Scratch, Stop};
use crate::batch::LANES;
use crate::lanes::{at_level, prefetch};
use crate::stage::Failure;

/// Quads of one polygon that lie side by side, in the picture and in the batch.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub shape: Shape<'a>,
    /// Its top left pixel; both are even.
    pub x: i32,
    pub y: i32,
    pub first_lane: usize,
    pub len: usize,
    /// The covered pixels of each row.
    pub covered: [Span; 2],
}

pub struct QuadBatcher<'a, 'b> {
    job: &'a Job<'a>,
    canvas: &'a mut Canvas<'b>,
    scratch: &'a mut Scratch,
    cancel: &'a Cancel,
    runs: Vec<Run<'a>>,
    lanes: usize,
}

impl<'a, 'b> QuadBatcher<'a, 'b> {
    pub fn new(
        job: &'a Job<'a>,
        canvas: &'a mut Canvas<'b>,
        scratch: &'a mut Scratch,
        cancel: &'a Cancel,
    ) -> Self {
        scratch
            .workspace
            .batch
            .make_room(job.fragments.slot_count());
        Self {
            job,
            canvas,
            scratch,
            cancel,
            runs: Vec::with_capacity(16),
            lanes: 0,
        }
    }

    pub fn draw(mut self, shapes: &[(&Job, Shape<'a>)]) -> Result<(), Stop> {
        for (index, &(_, shape)) in shapes.iter().enumerate() {
            // A band's polygons are scattered among those of the whole draw.
            if let Some((_, coming)) = shapes.get(index + 2) {
                prefetch(std::slice::from_ref(coming.polygon));
                prefetch(coming.edges);
                prefetch(coming.planes);
            }
            self.shape(shape)?;
        }
        self.flush()
    }

    fn shape(&mut self, shape: Shape<'a>) -> Result<(), Stop> {
        let top = shape.polygon.rows.start.max(self.canvas.rows.start);
        let bottom = shape.polygon.rows.end.min(self.canvas.rows.end);
        let first_row = top & !1;
        let mut spans =
            at_level!(self.job.fragments.level(), _simd => shape.spans::<MAX_ROWS>(first_row));
        let (skipped, rows) = ((top - first_row) as usize, (bottom - first_row) as usize);
        spans[..skipped].fill(Span::default());
        spans[rows..rows.next_multiple_of(2)].fill(Span::default());
        let own = &mut spans[skipped..rows];
        self.trim_hidden(shape, top, own);
        let pairs = &spans.as_chunks::<2>().0[..rows.div_ceil(2)];

        let Some(width) = self.job.fragments.kernel().block_width() else {
            return (first_row..)
                .step_by(2)
                .zip(pairs)
                .try_for_each(|(y, &pair)| self.rows(shape, y, pair));
        };
        let all = spans[..rows]
            .iter()
            .copied()
            .fold(Span::default(), Span::joined);
        for start in (all.start & !1..all.end).step_by(width) {
            let block = Span {
                start,
                end: start + width as i32,
            };
            (first_row..)
                .step_by(2)
                .zip(pairs)
                .try_for_each(|(y, pair)| {
                    self.rows(shape, y, pair.map(|span| span.within(block)))
                })?;
        }
        Ok(())
    }

    /// Leaves out the ends of spans that are already behind something. Depths that are still
    /// waiting in the batch could only hide more, and the test is made again when it is stored.
    fn trim_hidden(&self, shape: Shape, top: i32, spans: &mut [Span]) {
        if self.job.outputs.depth.is_some()
            || self
                .job
                .draw
                .depth
                .is_none_or(|test| test.compare == Compare::Always)
        {
            return;
        }
        let (plane, anchor) = (shape.planes[DEPTH_PLANE], shape.polygon.anchor);
        for (y, span) in (top..).zip(spans) {
            let depths =
                &self.scratch.depths[(y - self.canvas.rows.start) as usize * self.canvas.width..];
            let start = (y - anchor[1]) as f32 * plane.down + plane.start;
            let is_hidden = |x: i32| {
                (start + plane.across * (x - anchor[0]) as f32).min(1.0)
                    > f32::from_bits(depths[(x - self.canvas.left) as usize])
            };
            while !span.is_empty() && is_hidden(span.start) {
                span.start += 1;
            }
            while !span.is_empty() && is_hidden(span.end - 1) {
                span.end -= 1;
            }
        }
    }

    fn rows(&mut self, shape: Shape<'a>, y: i32, covered: [Span; 2]) -> Result<(), Stop> {
        let both = covered[0].joined(covered[1]);
        if both.is_empty() {
            return Ok(());
        }
        let (mut x, end) = (both.start & !1, (both.end + 1) & !1);
        while x < end {
            let len = ((end - x) as usize).min(LANES - self.lanes);
            let extent = Span {
                start: x,
                end: x + len as i32,
            };
            self.runs.push(Run {
                shape,
                x,
                y,
                first_lane: self.lanes,
                len,
                covered: covered.map(|span| span.within(extent)),
            });
            self.lanes += len;
            x = extent.end;
            if self.lanes == LANES {
                self.flush()?;
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Stop> {
        if self.cancel.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        let (job, runs, lanes) = (self.job, &self.runs[..], std::mem::take(&mut self.lanes));
        if lanes == 0 {
            return Ok(());
        }
        let Scratch {
            workspace,
            places,
            depths,
        } = &mut *self.scratch;
        let level = job.fragments.level();
        let (batch, canvas) = (&mut workspace.batch, &*self.canvas);
        at_level!(level, simd => {
            prepare(runs, canvas);
            feed(simd, job, runs, places, batch);
        });
        job.fragments
            .run(workspace, lanes)
            .map_err(|failure| match failure {
                Failure::LoopLimit { span, lane, row } => {
                    let run = &runs[runs.partition_point(|run| run.first_lane + run.len <= lane)];
                    Stop::LoopLimit(
                        span,
                        Invocation::Pixel(
                            run.x as u32 + (lane - run.first_lane) as u32,
                            run.y as u32 + row as u32,
                        ),
                    )
                }
                Failure::Cancelled => Stop::Cancelled,
            })?;
        let (batch, canvas) = (&workspace.batch, &mut *self.canvas);
        at_level!(level, simd => store(simd, job, runs, batch, canvas, depths));
        self.runs.clear();
        Ok(())
    }
}
