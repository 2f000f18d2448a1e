//! Drawing one pass under each watch that finds hazards.

use std::sync::Arc;

use shadewright_engines::Compiled;
use shadewright_frame::{Draw, Filter, Image, Rect, RenderError, Size, Surface};
use shadewright_frame::{Texture, TextureSource};
use shadewright_ir::watch::{DrawFacts, Watch};
use shadewright_ir::{Component, Shader};
use shadewright_scene::{DrawOrigin, Scene};
use shadewright_source::Error;

use super::sampling;
use super::tally::{Seen, Subject, Tally};
use crate::probe::{Rehearsal, watch};

/// How far, in texels, rounding may put a read past a sprite's edge.
const SLACK: f32 = 1.0 / 64.0;
/// How much of a channel's range 16 bits must change, for the change to count as seen.
const VISIBLE: f32 = 8.0 / 255.0;

/// What becomes of the uniforms whose values were guessed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Guesses {
    Kept,
    Changed,
}

/// The hazards that one run looks for.
#[derive(Clone, Copy, PartialEq)]
enum Quarry {
    Undefined,
    NonFinite,
    Overflow,
}

/// A pass's draws, each with the form of its shader that reports if it is the user's.
struct Hunt {
    quarry: Quarry,
    subjects: Vec<Option<Arc<Subject>>>,
}

pub(super) struct Search<'a, 'b> {
    rehearsal: &'a mut Rehearsal<'b>,
    pass: usize,
    origins: Vec<Arc<DrawOrigin>>,
    hunts: Vec<Hunt>,
    /// On a phone: by draw, its shader in 32 bits.
    precise: Option<Vec<Arc<Shader>>>,
}

impl<'a, 'b> Search<'a, 'b> {
    pub fn new(
        rehearsal: &'a mut Rehearsal<'b>,
        pass: usize,
        is_mobile: bool,
    ) -> Result<Self, Error> {
        let (draws, origins) = (&rehearsal.passes[pass].draws, &rehearsal.origins[pass]);
        let quarries = if is_mobile {
            [Quarry::Overflow, Quarry::NonFinite]
        } else {
            [Quarry::Undefined, Quarry::NonFinite]
        };
        let hunts = quarries.map(|quarry| Hunt::new(quarry, draws, origins));
        Ok(Self {
            hunts: hunts.into_iter().collect::<Result<_, _>>()?,
            precise: is_mobile.then(|| in_32_bits(origins)).transpose()?,
            origins: origins.clone(),
            rehearsal,
            pass,
        })
    }

    pub fn has_guesses(&self) -> bool {
        self.origins.iter().any(|origin| !origin.guessed.is_empty())
    }

    pub fn run(&mut self, guesses: Guesses) -> Result<Vec<Seen>, Error> {
        let seen = self.search(guesses);
        seen.map_err(|error| self.rehearsal.explain(self.pass, error))
    }

    fn search(&mut self, guesses: Guesses) -> Result<Vec<Seen>, RenderError> {
        let subjects = self.hunts.iter().flat_map(|hunt| &hunt.subjects).flatten();
        let mut programs = subjects.map(|subject| &subject.shader.fragment).peekable();
        if programs.peek().is_none() {
            return Ok(Vec::new());
        }
        let targets = self.rehearsal.passes[self.pass].targets.iter();
        let targets: Vec<_> = targets.map(|&id| self.rehearsal.surface(id)).collect();
        let strips = sampling::strips(targets[0].size, programs);
        let mut draws = self.rehearsal.draws(self.pass);
        if guesses == Guesses::Changed {
            (draws.iter_mut().zip(&self.origins)).for_each(|(draw, own)| change_guesses(draw, own));
        }
        let watched: Vec<_> = (self.hunts.iter())
            .map(|hunt| self.watched(hunt, &draws))
            .collect();
        let mut tally = Tally::new(targets[0]);
        for &strip in &strips {
            let region = Some(strip);
            let spares = Vec::from_iter(targets.iter().map(|&own| Surface { region, ..own }));
            let counted = match &self.precise {
                Some(precise) => changed_by_16_bits(self.rehearsal, &spares, &draws, precise)?,
                None => vec![true; strip.size.area()],
            };
            if !counted.contains(&true) {
                continue;
            }
            for (hunt, draws) in self.hunts.iter().zip(&watched) {
                let sink = tally.listen_to(draws, &hunt.subjects, strip, &counted);
                (self.rehearsal).try_out(&spares, None, draws.clone(), Some(&sink))?;
            }
            tally.end_strip();
        }
        Ok(tally.finish(strips.iter().map(|Rect { size, .. }| size.height).sum()))
    }

    fn watched(&self, hunt: &Hunt, plain: &[Draw]) -> Vec<Draw> {
        let is_screen = self.rehearsal.passes[self.pass].targets == [Scene::SCREEN];
        let mut draws = plain.to_vec();
        for ((draw, origin), subject) in draws.iter_mut().zip(&self.origins).zip(&hunt.subjects) {
            let Some(subject) = subject else { continue };
            let ignores_alpha = origin.compiled.engine.conventions().ignores_alpha;
            let page = origin.page.filter(|_| hunt.quarry == Quarry::Undefined);
            let draw_facts = DrawFacts {
                bounds: page.map_or([0.0; 4], |(page, own)| {
                    widened(own, &draw.textures[page as usize])
                }),
                alpha_counts: !(is_screen && ignores_alpha),
            };
            draw.shader = subject.shader.clone();
            draw.uniforms.extend(draw_facts.words());
        }
        draws
    }
}

impl Hunt {
    fn new(quarry: Quarry, draws: &[Draw], origins: &[Arc<DrawOrigin>]) -> Result<Self, Error> {
        let mut made: Vec<(Watch, Arc<Subject>)> = Vec::new();
        let subject = |(draw, origin): (&Draw, &Arc<DrawOrigin>)| {
            let compiled = &origin.compiled;
            if compiled.stages.texts().all(|text| text.is_hidden()) {
                return Ok(None);
            }
            let wanted = match quarry {
                Quarry::NonFinite => Watch::NonFinite,
                Quarry::Overflow => Watch::Overflow,
                Quarry::Undefined => Watch::Undefined {
                    page: origin.page.map(|page| page.0),
                    mipmapped: (0..u32::BITS)
                        .zip(&draw.textures)
                        .filter(|(_, texture)| texture.sampling.filter == Filter::Mipmap)
                        .fold(0, |bits, (at, _)| bits | 1 << at),
                },
            };
            let is_it = |(watch, subject): &&(Watch, Arc<Subject>)| {
                *watch == wanted && Arc::ptr_eq(&subject.compiled, compiled)
            };
            if let Some((_, subject)) = made.iter().find(is_it) {
                return Ok(Some(subject.clone()));
            }
            let subject = Arc::new(Subject::new(compiled, watch(compiled, wanted)?));
            made.push((wanted, subject.clone()));
            Ok(Some(subject))
        };
        let subjects = draws.iter().zip(origins).map(subject);
        Ok(Self {
            quarry,
            subjects: subjects.collect::<Result<_, Error>>()?,
        })
    }
}

fn widened([left, top, right, bottom]: [f32; 4], page: &Texture) -> [f32; 4] {
    let Size { width, height } = match &page.source {
        TextureSource::Image(image) => image.size(),
        _ => Size::new(1, 1),
    };
    let [across, down] = [width, height].map(|side| SLACK / side as f32);
    [left - across, top - down, right + across, bottom + down]
}

fn in_32_bits(origins: &[Arc<DrawOrigin>]) -> Result<Vec<Arc<Shader>>, Error> {
    let mut made: Vec<(&Arc<Compiled>, Arc<Shader>)> = Vec::new();
    let shader = |origin: &'_ Arc<DrawOrigin>| -> Result<Arc<Shader>, Error> {
        let Compiled {
            vertex,
            fragment,
            sources,
            ..
        } = &*origin.compiled;
        let linked = shadewright_ir::link(vertex, fragment, &Default::default());
        linked.map(Arc::new).map_err(|diagnostics| Error {
            sources: sources.clone(),
            diagnostics,
        })
    };
    let mut all = Vec::new();
    for origin in origins {
        let known = made
            .iter()
            .find(|(own, _)| Arc::ptr_eq(own, &origin.compiled));
        let precise = match known {
            Some((_, precise)) => precise.clone(),
            None => {
                let precise = shader(origin)?;
                made.push((&origin.compiled, precise.clone()));
                precise
            }
        };
        all.push(precise);
    }
    Ok(all)
}

/// For each pixel of a strip, whether it looks different in 16 bits and in 32.
fn changed_by_16_bits(
    rehearsal: &mut Rehearsal,
    spares: &[Surface],
    draws: &[Draw],
    precise: &[Arc<Shader>],
) -> Result<Vec<bool>, RenderError> {
    let mut draw = |draws: Vec<Draw>| -> Result<Vec<Image>, RenderError> {
        rehearsal.try_out(spares, Some([0.0; 4]), draws, None)?;
        (0..spares.len())
            .map(|at| rehearsal.read_spare(at))
            .collect()
    };
    let in_32_bits = draws.iter().zip(precise).map(|(draw, shader)| Draw {
        shader: shader.clone(),
        ..draw.clone()
    });
    let (wide, narrow) = (draw(in_32_bits.collect())?, draw(draws.to_vec())?);
    let Size { width, height } = wide[0].size();
    let mut changed = vec![false; wide[0].size().area()];
    for (wide, narrow) in wide.iter().zip(&narrow).filter(|(a, b)| a != b) {
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        for (changed, (x, y)) in changed.iter_mut().zip(places) {
            let mut channels = wide.colour(x, y).into_iter().zip(narrow.colour(x, y));
            *changed |= channels.any(|(wide, narrow)| {
                let is_close = (wide - narrow).abs() <= VISIBLE * wide.abs().max(1.0);
                wide.is_finite() && !is_close
            });
        }
    }
    Ok(changed)
}

/// Moves the guesses that are all 0 or all 1 to values at which nothing special happens.
fn change_guesses(draw: &mut Draw, origin: &DrawOrigin) {
    for &index in &origin.guessed {
        let uniform = &origin.compiled.shader.uniforms[index];
        let count = uniform.shape.words() * uniform.array_len.unwrap_or(1);
        let words = &mut draw.uniforms[uniform.offset as usize..][..count as usize];
        let is_all = |bits: u32| words.iter().all(|&word| word == bits);
        let least = match uniform.shape.component {
            Component::Float if is_all(0) => 0.3,
            Component::Float if is_all(1f32.to_bits()) => 0.75,
            Component::Int | Component::Uint | Component::Bool if is_all(0) => {
                words.fill(1);
                continue;
            }
            _ => continue,
        };
        // They grow in the order declared, as the two ends of a range usually do.
        for (word, place) in words.iter_mut().zip(uniform.offset..) {
            let along = place as f32 / origin.compiled.shader.uniform_words as f32;
            *word = (least + 0.2 * along).to_bits();
        }
    }
}
