//! A few whole rows of a pass's targets, which one thread draws from start to finish.

use std::ops::Range;

use shadewright_frame::{Cancel, Format};

use super::batcher::QuadBatcher;
use super::job::Job;
use super::polygon::{Polygons, Shape};
use super::{Scratch, Stop, store};
use crate::surface::Storage;
use crate::translate::TexelLayout;

/// The most rows in a band. Its pixels then stay in the second cache while all its draws run.
pub const MAX_ROWS: usize = 16;

/// A band's part of one target.
pub struct Target<'a> {
    pub format: Format,
    pub words: &'a mut [u32],
}

/// The pixels of a band.
pub struct Canvas<'a> {
    pub rows: Range<i32>,
    pub left: i32,
    pub width: usize,
    pub targets: Vec<Target<'a>>,
}

pub struct Band<'a> {
    canvas: Canvas<'a>,
    /// What may touch it, in drawing order.
    shapes: Vec<(&'a Job<'a>, Shape<'a>)>,
}

/// Bands depend on the picture's size alone, so a failure is at the same pixel on any machine.
pub fn split<'a>(targets: &'a mut [Storage], jobs: &'a [Job<'a>]) -> Vec<Band<'a>> {
    let (size, region) = (targets[0].surface.size, targets[0].surface.stored());
    let height = (size.height.next_power_of_two() as i32 / 64).clamp(4, MAX_ROWS as i32);
    let (top, bottom) = (region.y as i32, (region.y + region.size.height) as i32);
    let band = |index: i32| {
        let rows = top.max(index * height)..bottom.min((index + 1) * height);
        Band {
            canvas: Canvas {
                rows,
                left: region.x as i32,
                width: region.size.width as usize,
                targets: Vec::new(),
            },
            shapes: Vec::new(),
        }
    };
    let mut bands: Vec<Band> = (top / height..=(bottom - 1) / height).map(band).collect();
    for Storage { surface, words } in targets {
        let mut rest = &mut words[..];
        for Band { canvas, .. } in &mut bands {
            let words;
            (words, rest) = rest
                .split_at_mut(canvas.area() * TexelLayout::of(surface.format).words_per_texel());
            canvas.targets.push(Target {
                format: surface.format,
                words,
            });
        }
    }
    let band_of = |row: i32| ((row >> height.ilog2()) - top / height) as usize;
    for job in jobs {
        for shape in job.geometry.iter().flat_map(Polygons::shapes) {
            let rows = &shape.polygon.rows;
            bands[band_of(rows.start)..=band_of(rows.end - 1)]
                .iter_mut()
                .for_each(|band| band.shapes.push((job, shape)));
        }
    }
    bands
}

impl Canvas<'_> {
    fn area(&self) -> usize {
        self.rows.len() * self.width
    }
}

impl Band<'_> {
    /// An error comes with the index of its draw.
    pub fn draw(
        mut self,
        clear: Option<[f32; 4]>,
        scratch: &mut Scratch,
        cancel: &Cancel,
    ) -> Result<(), (usize, Stop)> {
        if let Some(colour) = clear.filter(|_| !self.is_overwritten()) {
            self.canvas
                .targets
                .iter_mut()
                .for_each(|target| store::clear(target, self.canvas.width, colour));
        }
        if self.shapes.iter().any(|(job, _)| job.draw.depth.is_some()) {
            scratch.depths.clear();
            scratch.depths.resize(self.canvas.area(), 1f32.to_bits());
        }
        for shapes in self
            .shapes
            .chunk_by(|(first, _), (second, _)| first.index == second.index)
        {
            let job = shapes[0].0;
            let batcher = QuadBatcher::new(job, &mut self.canvas, scratch, cancel);
            batcher.draw(shapes).map_err(|stop| (job.index, stop))?;
        }
        Ok(())
    }

    /// Whether the first shape replaces every pixel, so that clearing would be wasted.
    fn is_overwritten(&self) -> bool {
        let Canvas { rows, width, .. } = &self.canvas;
        self.shapes
            .first()
            .is_some_and(|(job, Shape { polygon, edges, .. })| {
                let fills = edges.is_empty()
                    && polygon.rows.start <= rows.start
                    && polygon.rows.end >= rows.end;
                fills
                    && (polygon.columns.end - polygon.columns.start) as usize == *width
                    && store::only_replaces(job)
            })
    }
}
