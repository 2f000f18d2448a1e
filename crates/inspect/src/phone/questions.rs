//! Whether a picture is spoilt at the start or later, from when, and whatever is guessed.

use std::collections::BTreeSet;
use std::sync::Arc;

use shadewright_frame::Size;
use shadewright_ir::watch::Watch;
use shadewright_scene::Guessed;
use shadewright_source::Diagnostic;

use super::cause::{Culprit, Mender, Reporter, Spoilt};
use super::declarations::Declarations;
use super::wording::{self, OVERFLOW, Onset};
use super::{Comparison, Stop, Trial};
use crate::probe::watch;
use crate::run::guesses::{self, Spread};

/// A phone's screen, held either way.
const SCREENS: [Size; 2] = [Size::new(2400, 1080), Size::new(1080, 2400)];
/// The longer sides at which a picture that is spoilt may still be right.
const SIDES: [u32; 4] = [256, 512, 1024, 2048];
/// Ten minutes, and an hour as nearly as Godot's clock comes to it.
const LATER: [u32; 2] = [600, 3596];
/// The seconds after which a picture may first be spoilt.
const TIMES: [u32; 10] = [2, 5, 10, 30, 60, 120, 300, 600, 1800, 3596];

impl Comparison<'_, '_> {
    /// First whether the picture is spoilt from the start and then, with that mended, whether it is later.
    pub(super) fn ask(&mut self) -> Result<Vec<Diagnostic>, Stop> {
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
        let holds = [is_as_guessed, mild, large.is_some()]
            .into_iter()
            .filter(|&it| it)
            .count()
            >= 2;
        let is_sure = match onset {
            _ if guesses.is_empty() || mild && large.is_some() && tiny => true,
            Onset::Later { .. } => holds,
            // Pixels that are divided by a guess, or multiplied by one, may be meant as fractions.
            Onset::Start(Some(_)) if culprit.largest < OVERFLOW => false,
            Onset::Start(_) => holds && self.owes_guesses_nothing(trial, &culprit, &reporter)?,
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

    /// Whether the numbers at fault are about as large when every guess is far larger.
    fn owes_guesses_nothing(
        &mut self,
        trial: Trial,
        culprit: &Culprit,
        reporter: &Reporter,
    ) -> Result<bool, Stop> {
        let (own, none) = (
            culprit.order[culprit.place],
            vec![false; self.roundings.len()],
        );
        let mut sizes = [0.0; 2];
        for (size, spread) in sizes.iter_mut().zip([trial.spread, Some(Spread::Large)]) {
            let view = self.view(Trial { spread, ..trial })?;
            // Loops that grow too long say nothing.
            let all = view.and_then(|it| {
                it.largest(self.runner, &reporter.shader, &none, &[own])
                    .ok()
            });
            *size = all.map_or(0.0, |all| all[own]);
        }
        Ok((0.125..8.0).contains(&(sizes[1] / sizes[0])))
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
