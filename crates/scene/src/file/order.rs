//! Sorting draws into passes, so that each surface is drawn before it is read.

use shadewright_frame::{Filter, Sampling, SurfaceId, TextureSource};
use shadewright_source::{Code, Diagnostic, Span};

use super::{Failure, Reader};
use crate::model::{Draw, Geometry, Pass, Surface};
use crate::picture::Picture;

/// A draw, and where it goes.
pub(super) struct Entry {
    pub draw: Draw,
    pub targets: Vec<SurfaceId>,
    pub span: Span,
}

/// A draw's reading of a surface as it is in this frame.
#[derive(Clone, Copy)]
struct Dependency {
    reader: SurfaceId,
    read: SurfaceId,
    span: Span,
}

/// For each surface, the first of the surfaces that are drawn together with it.
fn groups(count: usize, entries: &[Entry]) -> Vec<usize> {
    let mut groups: Vec<usize> = (0..count).collect();
    for pair in entries.iter().flat_map(|entry| entry.targets.windows(2)) {
        let [a, b] = [pair[0], pair[1]].map(|id| groups[id.0 as usize]);
        groups
            .iter_mut()
            .filter(|group| **group == a.max(b))
            .for_each(|group| *group = a.min(b));
    }
    groups
}

/// A depth-first search from each group to those that it reads.
struct Search<'a> {
    groups: &'a [usize],
    needs: Vec<Vec<Dependency>>,
    /// The needs that led to the group at hand.
    trail: Vec<Dependency>,
    order: Vec<usize>,
}

impl Search<'_> {
    /// The error is a circle of needs.
    fn visit(&mut self, group: usize) -> Result<(), Vec<Dependency>> {
        if let Some(start) = self
            .trail
            .iter()
            .position(|need| self.groups[need.reader.0 as usize] == group)
        {
            return Err(self.trail.split_off(start));
        }
        if !self.order.contains(&group) {
            for need in std::mem::take(&mut self.needs[group]) {
                self.trail.push(need);
                self.visit(self.groups[need.read.0 as usize])?;
                self.trail.pop();
            }
            self.order.push(group);
        }
        Ok(())
    }
}

fn circle_error(circle: &[Dependency], surfaces: &[Surface]) -> Diagnostic {
    let name = |id: SurfaceId| &surfaces[id.0 as usize].name;
    let step = |need: &Dependency| format!("`{}` reads `{}`", name(need.reader), name(need.read));
    let last = circle[circle.len() - 1];
    let message = match circle {
        [_] => format!("`{}` is read while it is being drawn", name(last.read)),
        _ => format!(
            "surfaces read each other in a cycle: {}",
            circle.iter().map(step).collect::<Vec<_>>().join(", ")
        ),
    };
    Diagnostic::error(Code::SurfaceCycle, last.span, message).hint(format!(
        "a draw reads what earlier draws put on another surface; to read the last frame, write {{ from = \"{}\", previous = true }}",
        name(last.read)
    ))
}

fn late_draw_warning(surface: &str, span: Span) -> Diagnostic {
    let message = format!("an earlier draw reads `{surface}`, and will see this draw on it too");
    Diagnostic::warning(Code::DrawnAfterReading, span, message)
        .hint("each surface is finished before it is read; draw on another to keep the two apart")
}

/// The groups, each after those that it reads. The error is a circle of needs.
fn sorted(groups: &[usize], entries: &[Entry]) -> Result<Vec<usize>, Vec<Dependency>> {
    let count = groups.len();
    let mut search = Search {
        groups,
        needs: vec![Vec::new(); count],
        trail: Vec::new(),
        order: Vec::new(),
    };
    for entry in entries {
        let (reader, span) = (entry.targets[0], entry.span);
        let needs = entry.reads().map(|read| Dependency { reader, read, span });
        search.needs[groups[reader.0 as usize]].extend(needs);
    }
    // The screen is surface 0, and comes last unless something reads it.
    for surface in (1..count).chain([0]) {
        search.visit(groups[surface])?;
    }
    Ok(search.order)
}

impl Entry {
    /// The surfaces that it reads as they are in this frame.
    fn reads(&self) -> impl Iterator<Item = SurfaceId> {
        let pictures = self.draw.material.textures.iter().flatten();
        (pictures.filter(|it| !it.previous)).filter_map(Picture::surface)
    }
}

impl Reader<'_> {
    pub(super) fn make_passes(&mut self, mut entries: Vec<Entry>) -> Result<(), Failure> {
        let (groups, order) = loop {
            let groups = groups(self.scene.surfaces.len(), &entries);
            let circle = match sorted(&groups, &entries) {
                Ok(order) => break (groups, order),
                Err(circle) => circle,
            };
            let mut is_split = false;
            for need in &circle {
                is_split |= self.split_steps(&mut entries, need.read)?;
            }
            if !is_split {
                return Err(circle_error(&circle, &self.scene.surfaces).into());
            }
        };
        let count = groups.len();
        let mut members: Vec<Vec<Entry>> = (0..count).map(|_| Vec::new()).collect();
        let mut is_read_part_way = vec![false; count];
        for entry in entries {
            for target in entry.targets.iter().map(|id| id.0 as usize) {
                if std::mem::take(&mut is_read_part_way[target]) {
                    let warning = late_draw_warning(&self.scene.surfaces[target].name, entry.span);
                    self.scene.warnings.push(warning);
                }
            }
            for read in entry.reads() {
                is_read_part_way[read.0 as usize] = !members[groups[read.0 as usize]].is_empty();
            }
            members[groups[entry.targets[0].0 as usize]].push(entry);
        }
        for group in order {
            let surfaces = (0..count).filter(|&surface| groups[surface] == group);
            self.add_passes(surfaces, std::mem::take(&mut members[group]));
        }
        self.keep_last_frames()
    }

    fn add_passes(&mut self, surfaces: impl Iterator<Item = usize>, entries: Vec<Entry>) {
        for surface in surfaces {
            let id = SurfaceId(surface as u32);
            if !self.is_replaced(id) {
                let clear = self.world.canvases[surface].clear.clone();
                self.scene.passes.push(Pass {
                    targets: vec![id],
                    clear,
                    draws: Vec::new(),
                });
            }
        }
        // A pass reads its own target as it was when it began. Godot copies the screen only for the
        // first draw that reads it, and later ones get the same copy.
        let mut is_copied = false;
        for Entry {
            mut draw, targets, ..
        } in entries
        {
            let reads_screen = self.bind_screen(&mut draw, targets[0]);
            let starts_pass = reads_screen && !std::mem::replace(&mut is_copied, true);
            match self
                .scene
                .passes
                .last_mut()
                .filter(|last| last.targets == targets && !starts_pass)
            {
                Some(last) => last.draws.push(draw),
                None => self.scene.passes.push(Pass {
                    targets,
                    clear: None,
                    draws: vec![draw],
                }),
            }
        }
    }

    /// Gives a draw's target to the samplers that ask for the screen, and says whether there are any.
    fn bind_screen(&self, draw: &mut Draw, target: SurfaceId) -> bool {
        let compiled = &draw.material.compiled;
        let sampling = Sampling {
            v: compiled.engine.axes(self.scene.target(target)).frag_coord_y,
            ..compiled.engine.conventions().surface_sampling
        };
        let mut any = false;
        for (sampler, picture) in draw.material.textures.iter_mut().enumerate() {
            if !compiled.reads_screen(sampler) || !compiled.shader.samplers[sampler].used {
                continue;
            }
            if let Some(stand_in) = picture {
                stand_in.sampling.v = sampling.v;
            } else {
                *picture = Some(Picture::of_surface(
                    target,
                    "what is drawn so far",
                    sampling,
                ));
                any = true;
            }
        }
        any
    }

    /// Copies aside, before anything is drawn, each last frame that is read after it is drawn over.
    fn keep_last_frames(&mut self) -> Result<(), Failure> {
        let mut passes = std::mem::take(&mut self.scene.passes);
        let mut drawn: Vec<SurfaceId> = Vec::new();
        for pass in &mut passes {
            for picture in pass
                .draws
                .iter_mut()
                .flat_map(|draw| draw.material.textures.iter_mut().flatten())
            {
                let Some(lost) = picture
                    .surface()
                    .filter(|id| picture.previous && drawn.contains(id))
                else {
                    continue;
                };
                let copy = match self
                    .scene
                    .last_frames
                    .iter()
                    .find(|(original, _)| *original == lost)
                {
                    Some(&(_, copy)) => copy,
                    None => self.copy_aside(lost)?,
                };
                picture.source = TextureSource::Surface(copy);
            }
            drawn.extend(&pass.targets);
        }
        self.scene.passes.extend(passes);
        Ok(())
    }

    fn copy_aside(&mut self, original: SurfaceId) -> Result<SurfaceId, Failure> {
        let surface = self.scene.surface(original).clone();
        let name = format!("{}, last frame", surface.name);
        let draw = self.copying(original, false)?;
        let copy = self.scene.add_surface(Surface { name, ..surface });
        self.scene.passes.push(Pass::of(copy, draw));
        self.scene.last_frames.push((original, copy));
        Ok(copy)
    }

    /// A draw that replaces all of its target with a surface, or with that surface's last frame.
    pub(super) fn copying(&mut self, from: SurfaceId, previous: bool) -> Result<Draw, Failure> {
        let mut material = self.plain_shader(None)?;
        let sampling = Sampling {
            filter: Filter::Nearest,
            ..material.compiled.engine.conventions().surface_sampling
        };
        if let Some(main) = material.compiled.main_sampler {
            material.textures[main] = Some(Picture {
                previous,
                ..Picture::of_surface(from, &self.scene.surface(from).name, sampling)
            });
        }
        Ok(Draw::new(material, Geometry::Cover))
    }
}
