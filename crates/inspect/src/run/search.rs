//! Drawing one pass under each watch that finds hazards.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use shadewright_frame::{Draw, Rect, RenderError, Size, Surface, Texture, TextureSource};
use shadewright_ir::watch::{DrawFacts, Watch, with_varyings_moved};
use shadewright_scene::{DrawOrigin, Guessed, Scene};
use shadewright_source::Error;

use super::bounds;
use super::budget::{self, Cost};
use super::guesses::{self, Spread};
use super::tally::{Occurrence, Tally, WatchedShader};
use crate::probe::{PassRunner, regions, watch};

/// How far, in texels, rounding may put a read past a sprite's edge.
const SLACK: f32 = 1.0 / 64.0;
/// In place of a guessed size. Its sides are odd, so that other pixels meet the middle.
const OTHER_SIZE: Size = Size::new(853, 481);
/// The steps that a pixel's loops are first allowed.
const FIRST_STEPS: u32 = 16;

/// The hazards that one run looks for.
#[derive(Clone, Copy, PartialEq)]
enum HazardKind {
    Undefined,
    NonFinite,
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
    /// Where the user's shaders draw, or more.
    bounds: Rect,
    /// The steps that each pixel is allowed. The more it needs, the fewer pixels are searched.
    steps: u32,
    /// The last search's strips, and their pixels.
    searched: Vec<Rect>,
    coverage: u64,
}

impl<'a, 'b> Search<'a, 'b> {
    pub fn new(runner: &'a mut PassRunner<'b>, pass: usize) -> Result<Self, Error> {
        let (draws, origins) = (&runner.passes[pass].draws, &runner.origins[pass]);
        let kinds = [HazardKind::Undefined, HazardKind::NonFinite];
        let watches = kinds.map(|kind| WatchedPass::new(kind, draws, origins));
        Ok(Self {
            watches: watches.into_iter().collect::<Result<_, _>>()?,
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
        let (mut suspect, mut is_bounded) = (None, self.covers());
        let result = loop {
            let strips = self
                .cost()
                .strips(self.bounds, self.steps, suspect, self.runner.run);
            if strips != [self.bounds] && !std::mem::replace(&mut is_bounded, true) {
                self.bounds = self.narrowest_bounds().unwrap_or(self.bounds);
                continue;
            }
            self.coverage = strips.iter().map(|strip| strip.size.area() as u64).sum();
            if strips.is_empty() {
                break self
                    .runner
                    .prove_end(self.pass, suspect)
                    .map(|()| Vec::new());
            }
            let (draws, targets) = (self.runner.draws(self.pass), self.runner.targets(self.pass));
            self.searched.clone_from(&strips);
            match self.search(&draws, &targets, &strips, None) {
                Err(RenderError::LoopLimit {
                    invocation, limit, ..
                }) if limit < self.runner.run.max_steps => {
                    (suspect, self.steps) = (Some(invocation), limit.saturating_mul(4));
                }
                // A watched shader takes more steps than a plain one.
                Err(RenderError::LoopLimit { invocation, .. }) => {
                    self.coverage = 0;
                    break self
                        .runner
                        .prove_end(self.pass, Some(invocation))
                        .map(|()| Vec::new());
                }
                result => break result,
            }
        };
        result.map_err(|error| self.runner.explain(self.pass, error))
    }

    /// Looks again with other guesses. What only the first ones bring about is dropped, and what
    /// some others end is left in doubt.
    pub fn confirm(&mut self, seen: &mut Vec<Occurrence>) {
        let origins = self.origins.iter();
        let named =
            origins.flat_map(|own| own.guessed.iter().map(move |&it| guesses::name(own, it)));
        let mut names = BTreeSet::from_iter(named.flatten());
        let has_values = !names.is_empty();
        let is_resized =
            self.runner.scene.is_size_guessed() && self.covers() && self.runner.passes.len() == 1;
        names.extend(is_resized.then(|| "the size".into()));
        if seen.is_empty() || names.is_empty() {
            return;
        }
        let resized = self
            .cost()
            .strips(OTHER_SIZE.into(), self.steps, None, self.runner.run);
        // A changed guess may start a loop that did not run before.
        self.steps = self.steps.saturating_mul(4);
        let (strips, mut runs) = (std::mem::take(&mut self.searched), Vec::new());
        for spread in Spread::ALL {
            let (size, strips) = match is_resized && spread == Spread::Tiny {
                true => (OTHER_SIZE, &resized),
                false if has_values => (self.runner.scene.size(), &strips),
                false => continue,
            };
            // One whose loops grow too long says nothing either way.
            runs.extend(self.search_again(size, strips, spread, seen));
        }
        seen.retain_mut(|own| {
            let again = Vec::from_iter(runs.iter().flatten().filter(|other| other.key == own.key));
            let always_holds = again.len() == runs.len() && !runs.is_empty();
            let is_kept = !again.is_empty() || !has_values || runs.is_empty();
            if !always_holds && !again.iter().any(|other| own.has_same_numbers(other)) {
                own.doubts.clone_from(&names);
            }
            is_kept
        });
    }

    fn search_again(
        &mut self,
        size: Size,
        strips: &[Rect],
        spread: Spread,
        seen: &[Occurrence],
    ) -> Option<Vec<Occurrence>> {
        let mut retake = self
            .runner
            .retake(self.pass, size, &self.runner.moment)
            .ok()?;
        for (draw, origin) in retake.draws.iter_mut().zip(&retake.origins) {
            spread.move_numbers(draw, origin);
            spread.move_pictures(draw, origin);
        }
        self.search(&retake.draws, &retake.targets, strips, Some((spread, seen)))
            .ok()
    }

    fn covers(&self) -> bool {
        self.origins.iter().all(|origin| origin.covers)
    }

    /// How many pixels were searched, if that was too few to trust.
    pub fn shortfall(&self) -> Option<(u64, u64)> {
        let area = self.bounds.size.area() as u64;
        let is_users = self.watches[0].shaders.iter().any(Option::is_some);
        (is_users && self.coverage < area.min(budget::FAIR_SAMPLE)).then_some((self.coverage, area))
    }

    fn cost(&self) -> Cost {
        let draws = &self.runner.passes[self.pass].draws;
        let stages = self.watches.iter().flat_map(|watched| {
            draws.iter().zip(&watched.shaders).map(|(draw, reporter)| {
                let shader = reporter.as_ref().map_or(&draw.shader, |it| &it.shader);
                (&**shader, draw.mesh.vertex_count)
            })
        });
        let mut cost = Cost::of(stages);
        let mut guessed = self.origins.iter().flat_map(|origin| &origin.guessed);
        cost.has_guessed_values = guessed.any(|it| matches!(it, Guessed::Value(_)));
        cost.is_size_guessed = self.runner.scene.is_size_guessed();
        cost
    }

    fn narrowest_bounds(&mut self) -> Result<Rect, RenderError> {
        let all = self
            .runner
            .draws(self.pass)
            .into_iter()
            .zip(&self.watches[0].shaders);
        let own = all.filter_map(|(draw, watched)| watched.is_some().then_some(draw));
        let (target, run) = (
            self.runner.targets(self.pass)[0],
            budget::limited(self.runner.run, self.steps),
        );
        bounds::of(self.runner, own.collect(), target, &run)
    }

    /// With what was `earlier` seen, only that is looked for, and guessed varyings are moved too.
    fn search(
        &mut self,
        draws: &[Draw],
        targets: &[Surface],
        strips: &[Rect],
        earlier: Option<(Spread, &[Occurrence])>,
    ) -> Result<Vec<Occurrence>, RenderError> {
        let (spread, earlier) = earlier.unzip();
        let is_wanted = |reporter: &Arc<WatchedShader>| {
            earlier.is_none_or(|all| {
                all.iter()
                    .any(|seen| seen.key.0 == Arc::as_ptr(reporter).addr())
            })
        };
        let watches = self.watches.iter();
        let watches = watches.filter(|watched| watched.shaders.iter().flatten().any(is_wanted));
        let watches = Vec::from_iter(watches.map(|it| (it, self.watched(it, draws, spread))));
        let run = budget::limited(self.runner.run, self.steps);
        let mut tally = Tally::new(targets[0]);
        for &strip in strips {
            if watches.is_empty() || earlier.is_some_and(|all| tally.has_all(all)) {
                break;
            }
            let spares = regions(targets, strip);
            for (watched, draws) in &watches {
                let sink = tally.listen_to(draws, &watched.shaders, strip);
                (self.runner).try_within(&spares, None, draws.clone(), Some(&sink), &run)?;
            }
            tally.end_strip();
        }
        Ok(tally.finish(self.coverage, self.bounds.size.area() as u64))
    }

    fn watched(&self, watched: &WatchedPass, plain: &[Draw], spread: Option<Spread>) -> Vec<Draw> {
        let mut moved = HashMap::new();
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
            let compiled = &origin.compiled;
            draw.shader = match spread.filter(|_| !compiled.guessed_varyings.is_empty()) {
                None => reporter.shader.clone(),
                Some(spread) => {
                    let span = compiled.vertex[compiled.vertex.main].span;
                    let make = || {
                        Arc::new(with_varyings_moved(
                            &reporter.shader,
                            spread.of_varyings(),
                            span,
                        ))
                    };
                    moved
                        .entry(Arc::as_ptr(reporter))
                        .or_insert_with(make)
                        .clone()
                }
            };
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
                HazardKind::Undefined => Watch::Undefined {
                    page: origin.page.map(|page| page.0),
                    mipmapped: (0..u32::BITS)
                        .zip(&draw.textures)
                        .filter(|(_, texture)| texture.sampling.filter.has_mipmaps())
                        .filter(|&(at, _)| !origin.guessed.contains(&Guessed::Mipmaps(at as usize)))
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
