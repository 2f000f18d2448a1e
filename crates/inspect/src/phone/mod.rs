//! Drawing the desktop's picture and a phone's, and saying why they differ.
//!
//! One form of the shader draws both, and all between: uniforms turn each rounding to 16 bits on
//! and off. So finding the cause and the repair compiles nothing again.

mod cause;
mod compare;
mod declarations;
mod view;
mod wording;

use std::collections::BTreeSet;
use std::sync::Arc;

use shadewright_engines::Compiled;
use shadewright_frame::{Alpha, Backend, Blend, Invocation, RenderError, Run, Size};
use shadewright_glsl::tree::{Precision, Storage, Type};
use shadewright_ir::watch::{Rounding, Watch};
use shadewright_ir::{Component, Shader};
use shadewright_project::Sent;
use shadewright_scene::{DrawOrigin, Guessed, Moment, Scene};
use shadewright_source::{Diagnostic, Error};

use self::cause::{Culprit, Mender, Reporter, Spoilt};
use self::compare::AlphaUse;
use self::declarations::Declarations;
use self::view::{Control, View};
use self::wording::{OVERFLOW, Onset, spacing};
use crate::Finding;
use crate::probe::{PassRunner, Retake, watch};
use crate::run::budget::{self, Cost};
use crate::run::guesses::{self, Spread};
use crate::run::{bounds, in_each_pass, out_of_budget};

/// A phone's screen, held either way.
const SCREENS: [Size; 2] = [Size::new(2400, 1080), Size::new(1080, 2400)];
/// The longer sides at which a picture that is spoilt may still be right.
const SIDES: [u32; 4] = [256, 512, 1024, 2048];
/// Ten minutes, and an hour as nearly as Godot's clock comes to it.
const LATER: [u32; 2] = [600, 3596];
/// The seconds after which a picture may first be spoilt.
const TIMES: [u32; 10] = [2, 5, 10, 30, 60, 120, 300, 600, 1800, 3596];
const FIRST_STEPS: u32 = 64;
/// The share of the phone's errors that a control has, at the start and later. A clock's errors
/// grow so large that a thirtieth of them would pass for a hash.
const CONTROLS: [f32; 2] = [1.0 / 32.0, 1.0 / 1024.0];

/// What the game sends to a shader's uniform of that name.
pub(crate) type Sends<'a> = dyn Fn(&Compiled, &str) -> Sent + 'a;

/// Where a scene that was opened for a phone looks different there. The back end is reset first.
pub(crate) fn findings(
    scene: &Scene,
    moment: &Moment,
    sends: &Sends<'_>,
    backend: &mut dyn Backend,
    run: &Run,
) -> Result<Vec<Finding>, Error> {
    let mut shaders = scene.user_shaders();
    shaders.retain(|compiled| has_16_bits(compiled));
    if shaders.is_empty() {
        return Ok(Vec::new());
    }
    in_each_pass(scene, moment, backend, run, |runner, pass| {
        let mut all = Vec::new();
        for &compiled in &shaders {
            let mut origins = runner.origins[pass].iter();
            if let Some(origin) = origins
                .find(|it| Arc::ptr_eq(&it.compiled, compiled))
                .cloned()
            {
                all.extend(Comparison::new(runner, pass, origin, sends)?.findings()?);
            }
        }
        Ok(all)
    })
}

/// Whether any variable is `mediump` or `lowp`. Samplers and outputs usually are, but hold colours.
fn has_16_bits(compiled: &Compiled) -> bool {
    [&compiled.vertex, &compiled.fragment].iter().any(|tree| {
        tree.variables.iter().any(|(_, variable)| {
            matches!(variable.precision, Some(Precision::Low | Precision::Medium))
                && variable.storage != Storage::Output
                && !matches!(tree[variable.ty], Type::Sampler(_))
        })
    })
}

/// One picture to compare.
#[derive(Clone, Copy)]
struct Trial {
    size: Size,
    /// `None` is the check's own moment.
    seconds: Option<u32>,
    spread: Option<Spread>,
}

/// Why a comparison was given up.
enum Stop {
    /// The budget ran out.
    Budget,
    Render(RenderError),
    Link(Error),
}

impl From<RenderError> for Stop {
    fn from(error: RenderError) -> Self {
        Self::Render(error)
    }
}

/// One shader in one pass.
struct Comparison<'a, 'b> {
    runner: &'a mut PassRunner<'b>,
    pass: usize,
    origin: Arc<DrawOrigin>,
    shader: Arc<Shader>,
    roundings: Vec<Rounding>,
    /// The words of the guessed uniforms that follow the time, with how far each moves in a second.
    clocks: Vec<(usize, f32)>,
    /// The steps that each pixel is allowed.
    steps: u32,
    /// The size of the harmless grain that it has from the start.
    grain: f32,
    /// With which of them the findings so far have made `highp`.
    declarations: Option<(Declarations, Vec<bool>)>,
}

impl<'a, 'b> Comparison<'a, 'b> {
    fn new(
        runner: &'a mut PassRunner<'b>,
        pass: usize,
        origin: Arc<DrawOrigin>,
        sends: &Sends<'_>,
    ) -> Result<Self, Error> {
        let compiled = &origin.compiled;
        let clocks = origin.guessed.iter().filter_map(|guess| {
            let (Guessed::Value(at) | Guessed::Clock(at) | Guessed::Timer(at)) = *guess else {
                return None;
            };
            let uniform = &compiled.shader.uniforms[at];
            let is_number = uniform.shape.words() == 1 && uniform.array_len.is_none();
            (is_number && uniform.shape.component == Component::Float).then_some(())?;
            let rate = match (guess, sends(compiled, &uniform.name)) {
                (_, Sent::Clock(rate)) => rate,
                (Guessed::Value(_), _) => return None,
                (Guessed::Timer(_), _) | (_, Sent::Bounded) => 0.0,
                _ => 1.0,
            };
            Some((uniform.offset as usize, rate))
        });
        let clocks = clocks.collect();
        let watched = watch(compiled, Watch::Roundings { reports: false })?;
        Ok(Self {
            shader: Arc::new(watched.shader),
            roundings: watched.roundings,
            steps: FIRST_STEPS,
            grain: 0.0,
            declarations: None,
            runner,
            pass,
            origin,
            clocks,
        })
    }

    /// The longer its loops turn out to be, the fewer pixels are compared.
    fn findings(mut self) -> Result<Vec<Finding>, Error> {
        let (compiled, mut suspect) = (self.origin.compiled.clone(), None::<Invocation>);
        loop {
            match self.ask() {
                Ok(all) => return Ok(Finding::all(all, compiled.sources.clone())),
                Err(Stop::Render(RenderError::LoopLimit {
                    invocation, limit, ..
                })) => {
                    (suspect, self.steps) = (Some(invocation), limit.saturating_mul(4));
                    if limit >= self.runner.run.max_steps {
                        break;
                    }
                }
                Err(Stop::Budget) => break,
                Err(Stop::Render(error)) => return Err(self.runner.explain(self.pass, error)),
                Err(Stop::Link(error)) => return Err(error),
            }
        }
        let ended = self.runner.prove_end(self.pass, suspect);
        ended.map_err(|error| self.runner.explain(self.pass, error))?;
        let what = "a phone's picture was not compared with the desktop's";
        Ok(vec![out_of_budget(self.runner.scene, &compiled, what)])
    }

    /// First whether the picture is spoilt from the start and then, with that mended, whether it is later.
    fn ask(&mut self) -> Result<Vec<Diagnostic>, Stop> {
        self.declarations = None;
        let scene = self.runner.scene;
        let trial = |size, seconds| Trial {
            size,
            seconds,
            spread: None,
        };
        let screens = SCREENS.into_iter().filter(|_| scene.is_size_guessed());
        let start = Vec::from_iter(screens.chain([scene.size()]).map(|size| trial(size, None)));
        let mut all = Vec::from_iter(self.answer(&start)?);
        let has_clock = scene.follows().time || self.clocks.iter().any(|it| it.1 != 0.0);
        if has_clock && self.runner.moment.time == 0.0 {
            all.extend(self.answer(&LATER.map(|seconds| trial(scene.size(), Some(seconds))))?);
        }
        Ok(all)
    }

    fn on(&self) -> Vec<bool> {
        match &self.declarations {
            Some((declarations, raised)) => declarations.roundings(raised),
            None => vec![true; self.roundings.len()],
        }
    }

    /// `None` if the shader draws nothing then.
    fn view(&mut self, trial: Trial) -> Result<Option<View>, Stop> {
        let mut moment = self.runner.moment;
        if let Some(seconds) = trial.seconds {
            // A round number would happen to fit in 16 bits.
            let time = seconds as f32 + 0.43 * spacing(seconds as f32);
            moment = Moment {
                time,
                frame: (time / moment.delta) as u32,
                ..moment
            };
        }
        let retake = self.runner.retake(self.pass, trial.size, &moment);
        let Retake {
            draws,
            origins,
            targets,
        } = retake.map_err(|_| Stop::Budget)?;
        let own = draws.into_iter().zip(&origins);
        let own = own.filter(|it| Arc::ptr_eq(&it.1.compiled, &self.origin.compiled));
        let (mut draws, mut covers) = (Vec::new(), false);
        for (mut draw, origin) in own {
            let clocks = self.clocks.iter().filter(|_| trial.seconds.is_some());
            clocks.clone().for_each(|it| draw.uniforms[it.0] = 0);
            trial
                .spread
                .inspect(|spread| spread.move_numbers(&mut draw, origin));
            for &(word, rate) in clocks.filter(|it| it.1 != 0.0) {
                draw.uniforms[word] = (moment.time * rate).to_bits();
            }
            covers |= origin.covers;
            draws.push(draw);
        }
        if draws.is_empty() || !self.on().contains(&true) {
            return Ok(None);
        }
        let run = budget::limited(self.runner.run, self.steps);
        let bounds = match covers {
            true => targets[0].size.into(),
            false => bounds::of(self.runner, draws.clone(), targets[0], &run)?,
        };
        for draw in &mut draws {
            (draw.shader, draw.blend) = (self.shader.clone(), Blend::REPLACE);
        }
        let cost = Cost::of(
            draws
                .iter()
                .map(|draw| (&*draw.shader, draw.mesh.vertex_count)),
        );
        let places = cost.tiles(bounds, self.steps, self.runner.run);
        if places.is_empty() {
            return Err(Stop::Budget);
        }
        let alpha = match self.runner.passes[self.pass].targets == [Scene::SCREEN] {
            true if self.origin.compiled.engine.conventions().ignores_alpha => AlphaUse::Ignored,
            true if self.runner.scene.alpha() == Alpha::Keep => AlphaUse::Coverage,
            _ => AlphaUse::Data,
        };
        let control = Control {
            share: CONTROLS[usize::from(trial.seconds.is_some())],
            least_grain: trial.seconds.map_or(0.0, |_| self.grain),
        };
        Ok(Some(View::new(draws, targets, places, alpha, run, control)))
    }

    fn spoilt(&mut self, trial: Trial) -> Result<Option<Spoilt>, Stop> {
        let mut compare = || {
            let Some(mut view) = self.view(trial)? else {
                return Ok(None);
            };
            let on = self.on();
            let difference = view.compare(self.runner, &on)?;
            if trial.seconds.is_none() && trial.spread.is_none() && !difference.is_visible() {
                self.grain = self.grain.max(view.grain_size());
            }
            let worst = difference.is_visible().then(|| view.focused(&difference));
            Ok(worst.map(|worst| Spoilt {
                views: [view, worst],
                harm: difference.harm,
            }))
        };
        match compare() {
            // Loops that another guess makes long say nothing of the game.
            Err(Stop::Render(RenderError::LoopLimit { .. })) if trial.spread.is_some() => Ok(None),
            other => other,
        }
    }

    fn is_spoilt(&mut self, trial: Trial, spread: Option<Spread>) -> Result<bool, Stop> {
        Ok(self.spoilt(Trial { spread, ..trial })?.is_some())
    }

    /// The names of the guesses that a spread moves.
    fn guesses(&self) -> BTreeSet<String> {
        let uniforms = &self.origin.compiled.shader.uniforms;
        let is_moved = |guess: &&Guessed| match **guess {
            Guessed::Value(at) | Guessed::Timer(at) => !self
                .clocks
                .iter()
                .any(|it| it.0 == uniforms[at].offset as usize && it.1 != 0.0),
            Guessed::Attribute(_) => true,
            _ => false,
        };
        let moved = self.origin.guessed.iter().filter(is_moved);
        moved
            .filter_map(|&guess| guesses::name(&self.origin, guess))
            .collect()
    }

    /// One finding for all of those trials that are spoilt.
    fn answer(&mut self, trials: &[Trial]) -> Result<Option<Diagnostic>, Stop> {
        let guesses = self.guesses();
        let mut spoilt = Vec::new();
        for &trial in trials {
            spoilt.extend(self.spoilt(trial)?.map(|views| (trial, views)));
        }
        let is_as_guessed = !spoilt.is_empty();
        // A guess of 0 may turn the whole effect off.
        if spoilt.is_empty() && !guesses.is_empty() {
            let trial = Trial {
                spread: Some(Spread::Mild),
                ..trials[0]
            };
            spoilt.extend(self.spoilt(trial)?.map(|views| (trial, views)));
        }
        let Some(&(trial, Spoilt { harm, .. })) = spoilt.first() else {
            return Ok(None);
        };
        // A trace of the harm is some other fault.
        let with = |this: &mut Self, spread| -> Result<Option<Spoilt>, Stop> {
            if guesses.is_empty() {
                return Ok(None);
            }
            let spread = Some(spread);
            Ok(this
                .spoilt(Trial { spread, ..trial })?
                .filter(|it| it.harm > harm / 8.0))
        };
        let mild = !is_as_guessed || with(self, Spread::Mild)?.is_some();
        let large = with(self, Spread::Large)?;
        if !is_as_guessed && large.is_none() {
            return Ok(None);
        }
        let Some(onset) = self.onset(trial)? else {
            return Ok(None);
        };
        let tiny = trial.seconds.is_none() && with(self, Spread::Tiny)?.is_some();
        let mut views = Vec::from_iter(spoilt.into_iter().map(|it| it.1));
        let watched =
            watch(&self.origin.compiled, Watch::Roundings { reports: true }).map_err(Stop::Link)?;
        let reporter = Reporter {
            shader: Arc::new(watched.shader),
            roundings: watched.roundings,
        };
        let (on, is_later) = (self.on(), trial.seconds.is_some());
        let culprit = Culprit::find(
            self.runner,
            &mut views[0].views[1],
            &reporter,
            &on,
            is_later,
        )?;
        let is_sure = match (onset, large) {
            _ if guesses.is_empty() => true,
            (Onset::Later { .. }, large) => is_as_guessed && mild || large.is_some(),
            (Onset::Start(_), None) => is_as_guessed && mild && tiny,
            // Pixels that are divided by a guess, or multiplied by one, may be meant as fractions.
            (Onset::Start(Some(_)), _) if culprit.largest < OVERFLOW => mild && tiny,
            // Large guesses spoil anything, unless the number at fault owes them nothing.
            (_, Some(large)) => {
                let ratio =
                    culprit.measure(self.runner, &large.views[1], &reporter)? / culprit.largest;
                mild && tiny || (0.125..8.0).contains(&ratio)
            }
        };
        if !is_sure && !is_as_guessed {
            return Ok(None);
        }
        let warning = self.warning(&culprit, views, onset)?;
        Ok(warning.map(|own| {
            if is_sure {
                own
            } else {
                guesses::doubted(own, &guesses)
            }
        }))
    }

    /// From when a trial that is spoilt is so. `None` for a later one that already is at the start.
    fn onset(&mut self, trial: Trial) -> Result<Option<Onset>, Stop> {
        let Some(at) = trial.seconds else {
            let Size { width, height } = trial.size;
            let (longer, is_free) = (width.max(height), self.runner.scene.is_size_guessed());
            for side in SIDES
                .into_iter()
                .rev()
                .filter(|&side| is_free && side < longer)
            {
                let size = Size::new(width * side / longer, height * side / longer);
                if size.area() > 0 && !self.is_spoilt(Trial { size, ..trial }, trial.spread)? {
                    return Ok(Some(Onset::Start(Some(side))));
                }
            }
            return Ok(Some(Onset::Start(None)));
        };
        if trial.spread.is_some()
            && self.is_spoilt(
                Trial {
                    seconds: None,
                    ..trial
                },
                trial.spread,
            )?
        {
            return Ok(None);
        }
        let (mut first, mut last) = (0, TIMES.partition_point(|&seconds| seconds < at));
        while first < last {
            let middle = first.midpoint(last);
            let seconds = Some(TIMES[middle]);
            match self.is_spoilt(Trial { seconds, ..trial }, trial.spread)? {
                true => last = middle,
                false => first = middle + 1,
            }
        }
        Ok(Some(Onset::Later {
            from: TIMES[first],
            at,
        }))
    }

    /// With a repair for all the views, which is then taken as made.
    fn warning(
        &mut self,
        culprit: &Culprit,
        views: Vec<Spoilt>,
        onset: Onset,
    ) -> Result<Option<Diagnostic>, Stop> {
        let (compiled, order) = (self.origin.compiled.clone(), &culprit.order);
        let (place, largest) = (culprit.place, culprit.largest);
        let (declarations, before) = self.declarations.take().unwrap_or_else(|| {
            let declarations = Declarations::of(&compiled, &self.roundings);
            let raised = vec![false; declarations.all.len()];
            (declarations, raised)
        });
        let mut mender = Mender {
            runner: &mut *self.runner,
            declarations: &declarations,
            views,
        };
        let raised = mender.mend(&before, &declarations.of_rounding[order[place]])?;
        let needed = (0..raised.len()).filter(|&at| raised[at] && !before[at]);
        let needed = Vec::from_iter(needed.map(|at| &declarations.all[at]));
        // What the engine's own code rounds is told where the user's text goes on with it.
        let mut nearest = order[place..].iter().chain(order[..place].iter().rev());
        let span = nearest.find_map(|&at| wording::span(&compiled, self.roundings[at]));
        let warning = span.map(|span| {
            let warning = wording::warning(
                &compiled,
                span,
                self.roundings[order[place]],
                largest,
                onset,
            );
            wording::with_repair(warning, &needed, onset)
        });
        (self.declarations, self.grain) = (Some((declarations, raised)), 0.0);
        Ok(warning)
    }
}
