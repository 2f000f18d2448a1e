//! Drawing the desktop's picture and a phone's, and saying why they differ.
//!
//! One form of the shader draws both, and all between: uniforms turn each rounding to 16 bits on
//! and off. So finding the cause and the repair compiles nothing again.

mod cause;
mod compare;
mod declarations;
mod questions;
mod view;
mod wording;

use std::sync::Arc;

use shadewright_engines::Compiled;
use shadewright_frame::{Alpha, Backend, Blend, Invocation, RenderError, Run, Size};
use shadewright_glsl::tree::{Precision, Storage, Type};
use shadewright_ir::watch::{Rounding, Watch};
use shadewright_ir::{Component, Shader};
use shadewright_project::Sent;
use shadewright_scene::{DrawOrigin, Guessed, Moment, Scene};
use shadewright_source::Error;

use self::cause::Spoilt;
use self::compare::AlphaUse;
use self::declarations::Declarations;
use self::view::{Control, View};
use self::wording::spacing;
use crate::Finding;
use crate::probe::{PassRunner, Retake, watch};
use crate::run::budget::{self, Cost};
use crate::run::guesses::Spread;
use crate::run::{bounds, in_each_pass, out_of_budget};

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
}
