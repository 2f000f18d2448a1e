//! From a picture that differs to the rounding that spoils it, and the least that mends it.

use std::sync::Arc;

use shadewright_frame::RenderError;
use shadewright_glsl::Stage;
use shadewright_ir::Shader;
use shadewright_ir::watch::Rounding;

use super::declarations::Declarations;
use super::view::{Difference, View};
use crate::probe::PassRunner;

/// Past one picture for each tile that the budget allowed, and at least this many, the declarations
/// that are left stay in a repair.
const FEWEST_TRIALS: usize = 16;
/// The share of its pixels by which a repaired picture may be further off than the best.
const SLACK: f32 = 0.02;

/// From here up, a number may be a clock that has run for minutes.
const LARGE: f32 = 32.0;

/// The form of a shader in which its roundings report.
pub(super) struct Reporter {
    pub shader: Arc<Shader>,
    pub roundings: Vec<Rounding>,
}

/// The rounding that spoils a picture.
pub(super) struct Culprit {
    /// All that are on, as they first run, and its place among them.
    pub order: Vec<usize>,
    pub place: usize,
    /// The size of the largest number that it changes.
    pub largest: f32,
}

impl Culprit {
    /// With `follows_clock`, roundings of large numbers are suspected first: a clock also magnifies the
    /// error in a constant, which only shifts its phase.
    pub fn find(
        runner: &mut PassRunner<'_>,
        view: &mut View,
        reporter: &Reporter,
        on: &[bool],
        follows_clock: bool,
    ) -> Result<Self, RenderError> {
        let mut order = Vec::from_iter((0..on.len()).filter(|&at| on[at]));
        order.sort_by_key(|&at| reporter.roundings[at].stage != Stage::Vertex);
        if follows_clock {
            let sizes = view.largest(runner, &reporter.shader, on, &order)?;
            order.sort_by_key(|&at| sizes[at] < LARGE);
        }
        let place = first_harmful(runner, view, &order, &reporter.roundings)?;
        let (own, before) = (order[place], only(&order, place, on.len()));
        let largest = view.largest(runner, &reporter.shader, &before, &[own])?[own];
        Ok(Self {
            order,
            place,
            largest,
        })
    }
}

/// Turns on the first `count` roundings of an order.
fn only(order: &[usize], count: usize, all: usize) -> Vec<bool> {
    let mut on = vec![false; all];
    order[..count].iter().for_each(|&at| on[at] = true);
    on
}

/// The place in `order` of the rounding with which a good part of the harm is done. Of integers, it
/// is the first that wraps.
fn first_harmful(
    runner: &mut PassRunner<'_>,
    view: &mut View,
    order: &[usize],
    roundings: &[Rounding],
) -> Result<usize, RenderError> {
    let mut first = |order: &[usize], measure: fn(Difference) -> f32| {
        let mut up_to = |count| {
            view.compare(runner, &only(order, count, roundings.len()))
                .map(measure)
        };
        let (whole, mut harmless, mut harmful) = (up_to(order.len())?, 0, order.len());
        while harmful - harmless > 1 {
            let middle = harmless.midpoint(harmful);
            match up_to(middle)? > whole / 4.0 {
                true => harmful = middle,
                false => harmless = middle,
            }
        }
        Ok::<_, RenderError>(harmless)
    };
    let place = first(order, |it| it.harm)?;
    if !roundings[order[place]].is_integer {
        return Ok(place);
    }
    let places = Vec::from_iter((0..=place).filter(|&at| roundings[order[at]].is_integer));
    let integers = Vec::from_iter(places.iter().map(|&at| order[at]));
    Ok(places[first(&integers, |it| it.changed)?])
}

/// A picture that a phone is seen to draw otherwise.
pub(super) struct Spoilt {
    /// All of it, and where it is worst.
    pub views: [View; 2],
    pub harm: f32,
}

/// A search for few declarations that, as `highp`, make the phone agree in some views.
pub(super) struct Mender<'a, 'b> {
    pub runner: &'a mut PassRunner<'b>,
    pub declarations: &'a Declarations,
    pub views: Vec<Spoilt>,
}

impl Mender<'_, '_> {
    /// For each view, whole or at its worst, how much of it is changed; `None` if any is seen to be.
    fn changes(&mut self, raised: &[bool], part: usize) -> Result<Option<Vec<f32>>, RenderError> {
        let (on, mut all) = (self.declarations.roundings(raised), Vec::new());
        for spoilt in &mut self.views {
            let difference = spoilt.views[part].compare(self.runner, &on)?;
            if difference.is_visible() {
                return Ok(None);
            }
            all.push(difference.changed);
        }
        Ok(Some(all))
    }

    /// Adds to what is `raised` already. Those that can be edited are preferred, and then the
    /// `suspects`.
    pub fn mend(&mut self, raised: &[bool], suspects: &[usize]) -> Result<Vec<bool>, RenderError> {
        let all = &self.declarations.all;
        let is_editable = |at: usize| !all[at].edits.is_empty();
        let mut most = Vec::from_iter((0..all.len()).map(|at| raised[at] || is_editable(at)));
        let best = match self.changes(&most, 0)? {
            Some(_) => self.changes(&most, 1)?,
            None => {
                most.fill(true);
                None
            }
        };
        let mut order = Vec::from_iter((0..all.len()).filter(|&at| most[at] && !raised[at]));
        order.sort_by_key(|&at| (is_editable(at), suspects.contains(&at)));
        let (mut least, mut pending) = (most.clone(), vec![&order[..]]);
        for _ in 0..self.views[0].views[0].tile_count().max(FEWEST_TRIALS) {
            let Some(run) = pending.pop() else { break };
            let mut trial = least.clone();
            run.iter().for_each(|&at| trial[at] = false);
            let is_near = |own: Vec<f32>| {
                own.iter()
                    .zip(best.iter().flatten())
                    .all(|(own, best)| *own <= best + SLACK)
            };
            if self.changes(&trial, 1)?.is_some_and(is_near) {
                least = trial;
            } else if run.len() > 1 {
                let (first, second) = run.split_at(run.len() / 2);
                pending.extend([second, first]);
            }
        }
        Ok(if self.changes(&least, 0)?.is_some() {
            least
        } else {
            most
        })
    }
}
