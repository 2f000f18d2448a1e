//! Going back and forth between surfaces, as games do to blur.
//!
//! A surface that is drawn on again after it was read gets a surface for each earlier step, so that
//! every one is still finished before it is read, and can be looked at.

use shadewright_frame::{SurfaceId, TextureSource};
use shadewright_source::{Code, Diagnostic};

use super::order::Entry;
use super::world::{Canvas, MOST_SURFACES};
use super::write::free_name;
use super::{Failure, Reader};
use crate::model::Surface;
use crate::picture::Picture;

fn reads(entry: &mut Entry, surface: SurfaceId) -> impl Iterator<Item = &mut Picture> {
    let pictures = entry.draw.material.textures.iter_mut().flatten();
    pictures.filter(move |it| !it.previous && it.surface() == Some(surface))
}

/// The draws that begin each step on a surface: its first, and each first after a reading.
fn starts(entries: &mut [Entry], surface: SurfaceId) -> Vec<usize> {
    let (mut starts, mut is_finished) = (Vec::new(), true);
    for (at, entry) in entries.iter_mut().enumerate() {
        if !entry.targets.contains(&surface) {
            is_finished |= reads(entry, surface).next().is_some();
        } else if std::mem::take(&mut is_finished) {
            starts.push(at);
        }
    }
    starts
}

/// Only colour is carried from one step to the next.
fn check_depth(entries: &[Entry], surface: SurfaceId, starts: &[usize]) -> Result<(), Diagnostic> {
    let all = entries.iter().enumerate();
    let mut tested = all.filter(|(_, it)| it.targets.contains(&surface) && it.draw.depth.is_some());
    let step = |at: usize| starts.partition_point(|&start| start <= at);
    let first = tested.next().map(|it| step(it.0));
    let Some((_, later)) = tested.find(|it| Some(step(it.0)) != first) else {
        return Ok(());
    };
    let message =
        "this surface has been read since its first mesh was drawn, and has lost its depth";
    let error = Diagnostic::error(Code::SurfaceCycle, later.span, message);
    Err(error.hint("draw its meshes together, or write `depth = \"none\"`"))
}

impl Reader<'_> {
    /// Says whether that surface has several steps.
    pub(super) fn split_steps(
        &mut self,
        entries: &mut Vec<Entry>,
        surface: SurfaceId,
    ) -> Result<bool, Failure> {
        let starts = starts(entries, surface);
        check_depth(entries, surface, &starts)?;
        let (mut copies, mut before) = (Vec::new(), None);
        for (number, pair) in (1..).zip(starts.windows(2)) {
            let step = self.add_step(surface, number, &entries[pair[0]])?;
            for entry in &mut entries[pair[0]..pair[1]] {
                let targets = entry.targets.iter_mut();
                targets
                    .filter(|it| **it == surface)
                    .for_each(|it| *it = step);
                reads(entry, surface).for_each(|it| it.source = TextureSource::Surface(step));
            }
            copies.push((pair[0], before.replace(step), step));
        }
        let (Some(&last), Some(_)) = (starts.last(), before) else {
            return Ok(false);
        };
        copies.push((last, before, surface));
        let keeps_last_frame = self.world.canvases[surface.0 as usize].clear.is_none();
        for (at, from, to) in copies.into_iter().rev() {
            if let Some(source) = from.or(keeps_last_frame.then_some(surface)) {
                let copy = Entry {
                    draw: self.copying(source, from.is_none())?,
                    targets: vec![to],
                    span: entries[at].span,
                };
                entries.insert(at, copy);
            }
        }
        Ok(true)
    }

    fn add_step(
        &mut self,
        of: SurfaceId,
        number: usize,
        first: &Entry,
    ) -> Result<SurfaceId, Diagnostic> {
        if self.scene.surfaces.len() > MOST_SURFACES {
            let message = format!("the limit is {MOST_SURFACES} surfaces, and each step is one");
            return Err(Diagnostic::error(Code::Limit, first.span, message));
        }
        let surface = self.scene.surface(of).clone();
        let taken = Vec::from_iter(self.scene.surface_names());
        let name = free_name(
            &format!("{}_step_{number}", surface.name),
            taken.into_iter(),
        );
        let clear = self.world.canvases[of.0 as usize].clear.clone();
        self.world.canvases.push(Canvas {
            clear: clear.or(Some([0.0; 4].into())),
            camera: None,
        });
        Ok(self.scene.add_surface(Surface { name, ..surface }))
    }
}
