//! Drawing one pass under each watch that finds hazards.

use std::sync::Arc;

use shadewright_engines::Compiled;
use shadewright_frame::{Draw, Image, Invocation, Pixels, Rect, RenderError, Run, Size, Surface};
use shadewright_frame::{Texture, TextureSource};
use shadewright_ir::watch::{DrawFacts, Watch};
use shadewright_ir::{Component, Shader};
use shadewright_scene::{DrawOrigin, Scene};
use shadewright_source::Error;

use super::bounds;
use super::budget::{self, Cost};
use super::tally::{Occurrence, Tally, WatchedShader};
use crate::probe::{PassRunner, watch};

/// How far, in texels, rounding may put a read past a sprite's edge.
const SLACK: f32 = 1.0 / 64.0;
/// How many of a channel's 255 levels 16 bits may change it by, and not be seen.
const VISIBLE: u8 = 8;
/// The steps that a pixel's loops are first allowed.
const FIRST_STEPS: u32 = 16;

/// The hazards that one run looks for.
#[derive(Clone, Copy, PartialEq)]
enum HazardKind {
    Undefined,
    NonFinite,
    Overflow,
}

/// A pass's draws, each with the form of its shader that reports if it is the user's.
struct WatchedPass {
    kind: HazardKind,
    shaders: Vec<Option<Arc<WatchedShader>>>,
}

pub(super) struct Search<'a, 'b> {
    runner: &'a mut PassRunner<'b>,
    pass: usize,
    origins: Vec<Arc<DrawOrigin>>,
    watches: Vec<WatchedPass>,
    /// On a phone: by draw, its shader in 32 bits.
    precise: Option<Vec<Arc<Shader>>>,
    /// Where the user's shaders draw, or more.
    bounds: Rect,
    /// The steps that each pixel is allowed. The more it needs, the fewer pixels are searched.
    steps: u32,
    /// The last search's strips, and their pixels.
    searched: Vec<Rect>,
    coverage: u64,
}

impl<'a, 'b> Search<'a, 'b> {
    pub fn new(
        runner: &'a mut PassRunner<'b>,
        pass: usize,
        is_mobile: bool,
    ) -> Result<Self, Error> {
        let (draws, origins) = (&runner.passes[pass].draws, &runner.origins[pass]);
        let kinds = if is_mobile {
            [HazardKind::Overflow, HazardKind::NonFinite]
        } else {
            [HazardKind::Undefined, HazardKind::NonFinite]
        };
        let watches = kinds.map(|kind| WatchedPass::new(kind, draws, origins));
        Ok(Self {
            watches: watches.into_iter().collect::<Result<_, _>>()?,
            precise: is_mobile.then(|| in_32_bits(origins)).transpose()?,
            origins: origins.clone(),
            bounds: runner.surface(runner.passes[pass].targets[0]).size.into(),
            runner,
            pass,
            steps: FIRST_STEPS,
            searched: Vec::new(),
            coverage: 0,
        })
    }

    /// What goes wrong at as many pixels as the budget allows. An error if a loop does not end.
    pub fn run(&mut self) -> Result<Vec<Occurrence>, Error> {
        let (mut suspect, mut is_bounded) = (None, false);
        let result = loop {
            let strips = self.strips(suspect);
            if strips != [self.bounds] && !std::mem::replace(&mut is_bounded, true) {
                self.bounds = self.narrowest_bounds().unwrap_or(self.bounds);
                continue;
            }
            self.coverage = strips.iter().map(|strip| strip.size.area() as u64).sum();
            if strips.is_empty() {
                break self.prove_end(suspect).map(|()| Vec::new());
            }
            match self.search(&strips, None) {
                Err(RenderError::LoopLimit {
                    invocation, limit, ..
                }) if limit < self.runner.run.max_steps => {
                    (suspect, self.steps) = (Some(invocation), limit.saturating_mul(4));
                }
                // A watched shader takes more steps than a plain one.
                Err(RenderError::LoopLimit { invocation, .. }) => {
                    self.coverage = 0;
                    break self.prove_end(Some(invocation)).map(|()| Vec::new());
                }
                result => break result,
            }
        };
        result.map_err(|error| self.runner.explain(self.pass, error))
    }

    /// Drops what only a guess brings about, which says nothing of the game.
    pub fn confirm(&mut self, seen: &mut Vec<Occurrence>) {
        let has_guesses = self.origins.iter().any(|origin| !origin.guessed.is_empty());
        if seen.is_empty() || !has_guesses {
            return;
        }
        // A changed guess may start a loop that did not run before.
        self.steps = self.steps.saturating_mul(4);
        let strips = std::mem::take(&mut self.searched);
        if let Ok(again) = self.search(&strips, Some(seen)) {
            seen.retain(|own| again.iter().any(|other| other.key == own.key));
        }
    }

    /// How many pixels were searched, if that was too few to trust.
    pub fn shortfall(&self) -> Option<(u64, u64)> {
        let area = self.bounds.size.area() as u64;
        let is_users = self.watches[0].shaders.iter().any(Option::is_some);
        (is_users && self.coverage < area.min(budget::FAIR_SAMPLE)).then_some((self.coverage, area))
    }

    /// Draws the pass for later ones to read, and says whether the budget allowed that.
    pub fn play(&mut self) -> Result<bool, Error> {
        let (pass, run) = (self.pass, self.runner.run);
        let size = self.targets()[0].size;
        let within = budget::for_drawing([(&self.runner.passes[pass], size)], run);
        let played = match self.runner.play_within(pass, &within) {
            Err(RenderError::LoopLimit { invocation, .. }) => {
                self.prove_end(Some(invocation)).map(|()| false)
            }
            result => result.map(|()| true),
        };
        played.map_err(|error| self.runner.explain(pass, error))
    }

    fn targets(&self) -> Vec<Surface> {
        let targets = self.runner.passes[self.pass].targets.iter();
        targets.map(|&id| self.runner.surface(id)).collect()
    }

    fn spares(&self, region: Rect) -> Vec<Surface> {
        let region = Some(region);
        Vec::from_iter(self.targets().iter().map(|&own| Surface { region, ..own }))
    }

    fn strips(&self, suspect: Option<Invocation>) -> Vec<Rect> {
        let draws = &self.runner.passes[self.pass].draws;
        let stages = self.watches.iter().flat_map(|watched| {
            draws.iter().zip(&watched.shaders).map(|(draw, reporter)| {
                let shader = reporter.as_ref().map_or(&draw.shader, |it| &it.shader);
                (&**shader, draw.mesh.vertex_count)
            })
        });
        Cost::of(stages).strips(self.bounds, self.steps, suspect, self.runner.run)
    }

    fn narrowest_bounds(&mut self) -> Result<Rect, RenderError> {
        let all = self
            .runner
            .draws(self.pass)
            .into_iter()
            .zip(&self.watches[0].shaders);
        let own = all.filter_map(|(draw, watched)| watched.is_some().then_some(draw));
        let (target, run) = (
            self.targets()[0],
            budget::limited(self.runner.run, self.steps),
        );
        bounds::of(self.runner, own.collect(), target, &run)
    }

    /// Runs one pixel as `render` would, to tell a loop that is long from one that is endless.
    fn prove_end(&mut self, suspect: Option<Invocation>) -> Result<(), RenderError> {
        let (x, y) = match suspect {
            Some(Invocation::Pixel(x, y)) => (x, y),
            _ => (0, 0),
        };
        let size = Size::new(1, 1);
        let (spares, draws) = (
            self.spares(Rect { x, y, size }),
            self.runner.draws(self.pass),
        );
        self.runner.try_out(&spares, None, draws, None)
    }

    /// With what was `earlier` seen, the guesses are changed, and only that is looked for.
    fn search(
        &mut self,
        strips: &[Rect],
        earlier: Option<&[Occurrence]>,
    ) -> Result<Vec<Occurrence>, RenderError> {
        let mut draws = self.runner.draws(self.pass);
        if earlier.is_some() {
            (draws.iter_mut().zip(&self.origins)).for_each(|(draw, own)| change_guesses(draw, own));
        }
        let is_wanted = |reporter: &Arc<WatchedShader>| {
            earlier.is_none_or(|all| {
                all.iter()
                    .any(|seen| seen.key.0 == Arc::as_ptr(reporter).addr())
            })
        };
        let watches = self.watches.iter();
        let watches = watches.filter(|watched| watched.shaders.iter().flatten().any(is_wanted));
        let watches =
            Vec::from_iter(watches.map(|watched| (watched, self.watched(watched, &draws))));
        let run = budget::limited(self.runner.run, self.steps);
        let mut tally = Tally::new(self.targets()[0]);
        for &strip in strips {
            if watches.is_empty() || earlier.is_some_and(|all| tally.has_all(all)) {
                break;
            }
            let spares = self.spares(strip);
            let counted = match &self.precise {
                Some(precise) => changed_by_16_bits(self.runner, &spares, &draws, precise, &run)?,
                None => vec![true; strip.size.area()],
            };
            for (watched, draws) in watches.iter().filter(|_| counted.contains(&true)) {
                let sink = tally.listen_to(draws, &watched.shaders, strip, &counted);
                (self.runner).try_within(&spares, None, draws.clone(), Some(&sink), &run)?;
            }
            tally.end_strip();
        }
        self.searched = strips.into();
        Ok(tally.finish(self.coverage, self.bounds.size.area() as u64))
    }

    fn watched(&self, watched: &WatchedPass, plain: &[Draw]) -> Vec<Draw> {
        let is_screen = self.runner.passes[self.pass].targets == [Scene::SCREEN];
        let mut draws = plain.to_vec();
        for ((draw, origin), reporter) in draws.iter_mut().zip(&self.origins).zip(&watched.shaders)
        {
            let Some(reporter) = reporter else { continue };
            let ignores_alpha = origin.compiled.engine.conventions().ignores_alpha;
            let page = origin
                .page
                .filter(|_| watched.kind == HazardKind::Undefined);
            let draw_facts = DrawFacts {
                bounds: page.map_or([0.0; 4], |(page, own)| {
                    widened(own, &draw.textures[page as usize])
                }),
                alpha_counts: !(is_screen && ignores_alpha),
            };
            draw.shader = reporter.shader.clone();
            draw.uniforms.extend(draw_facts.words());
        }
        draws
    }
}

impl WatchedPass {
    fn new(kind: HazardKind, draws: &[Draw], origins: &[Arc<DrawOrigin>]) -> Result<Self, Error> {
        let mut made: Vec<(Watch, Arc<WatchedShader>)> = Vec::new();
        let reporter = |(draw, origin): (&Draw, &Arc<DrawOrigin>)| {
            let compiled = &origin.compiled;
            if compiled.stages.texts().all(|text| text.is_hidden()) {
                return Ok(None);
            }
            let wanted = match kind {
                HazardKind::NonFinite => Watch::NonFinite,
                HazardKind::Overflow => Watch::Overflow,
                HazardKind::Undefined => Watch::Undefined {
                    page: origin.page.map(|page| page.0),
                    mipmapped: (0..u32::BITS)
                        .zip(&draw.textures)
                        .filter(|(_, texture)| texture.sampling.filter.has_mipmaps())
                        .fold(0, |bits, (at, _)| bits | 1 << at),
                },
            };
            let is_it = |(watch, reporter): &&(Watch, Arc<WatchedShader>)| {
                *watch == wanted && Arc::ptr_eq(&reporter.compiled, compiled)
            };
            if let Some((_, reporter)) = made.iter().find(is_it) {
                return Ok(Some(reporter.clone()));
            }
            let reporter = Arc::new(WatchedShader::new(compiled, watch(compiled, wanted)?));
            made.push((wanted, reporter.clone()));
            Ok(Some(reporter))
        };
        let shaders = draws.iter().zip(origins).map(reporter);
        Ok(Self {
            kind,
            shaders: shaders.collect::<Result<_, Error>>()?,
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
    runner: &mut PassRunner,
    spares: &[Surface],
    draws: &[Draw],
    precise: &[Arc<Shader>],
    run: &Run,
) -> Result<Vec<bool>, RenderError> {
    let mut draw = |draws: Vec<Draw>| -> Result<Vec<Image>, RenderError> {
        runner.try_within(spares, Some([0.0; 4]), draws, None, run)?;
        (0..spares.len()).map(|at| runner.read_spare(at)).collect()
    };
    let in_32_bits = draws.iter().zip(precise).map(|(draw, shader)| Draw {
        shader: shader.clone(),
        ..draw.clone()
    });
    let (wide, narrow) = (draw(in_32_bits.collect())?, draw(draws.to_vec())?);
    let mut changed = vec![false; wide[0].size().area()];
    for (wide, narrow) in wide.iter().zip(&narrow) {
        match (wide.pixels(), narrow.pixels()) {
            (Pixels::Bytes(wide), Pixels::Bytes(narrow)) => {
                let differs = |a: u8, b: u8| a.abs_diff(b) > VISIBLE;
                mark(&mut changed, wide, narrow, differs);
            }
            (Pixels::Float(wide), Pixels::Float(narrow)) => {
                let slack = |a: f32| f32::from(VISIBLE) / 255.0 * a.abs().max(1.0);
                let is_close = |a: f32, b: f32| (a - b).abs() <= slack(a);
                mark(&mut changed, wide, narrow, |a, b| {
                    a.is_finite() && !is_close(a, b)
                });
            }
            _ => unreachable!("both are one surface's"),
        }
    }
    Ok(changed)
}

fn mark<T: Copy + PartialEq>(
    changed: &mut [bool],
    wide: &[[T; 4]],
    narrow: &[[T; 4]],
    differs: impl Fn(T, T) -> bool,
) {
    if wide != narrow {
        for (changed, (a, b)) in changed.iter_mut().zip(wide.iter().zip(narrow)) {
            *changed |= a != b && (0..4).any(|channel| differs(a[channel], b[channel]));
        }
    }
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
