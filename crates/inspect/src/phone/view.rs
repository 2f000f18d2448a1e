//! One shader's draws at one size and time, drawn in tiles with any of its roundings turned off.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use shadewright_frame::{Draw, Listener, Rect, RenderError, Run, Sink, Size, Surface};
use shadewright_ir::Shader;
use shadewright_ir::watch::Rounding;

use super::compare::{AlphaUse, Grain, Tile, changed_share, is_slight};
use crate::probe::{PassRunner, regions};

/// How many tiles are enough to follow a fault to its cause.
const WORST_TILES: usize = 6;
const MEASURED_TILES: usize = 3;

/// How a view tells a hash from a fault.
#[derive(Clone, Copy)]
pub(super) struct Control {
    /// The share of each rounding's error that its control has.
    pub share: f32,
    /// The size of the grain that the picture is known to have.
    pub least_grain: f32,
}

#[derive(Clone)]
pub(super) struct View {
    /// Under [`Watch::Roundings`](shadewright_ir::watch::Watch), without its uniforms.
    draws: Vec<Draw>,
    targets: Vec<Surface>,
    places: Vec<Rect>,
    alpha: AlphaUse,
    run: Run,
    control: Control,
    /// For each place, a tile of each target.
    desktop: Vec<Tile>,
    grain: Option<Grain>,
}

/// What some roundings do to a picture.
#[derive(Default)]
pub(super) struct Difference {
    /// The share that looks wrong, or 0 if that is not seen.
    pub harm: f32,
    /// The share that is not the desktop's, seen or not.
    pub changed: f32,
    by_tile: Vec<f32>,
}

impl Difference {
    pub fn is_visible(&self) -> bool {
        self.harm > 0.0
    }
}

impl View {
    pub fn new(
        draws: Vec<Draw>,
        targets: Vec<Surface>,
        places: Vec<Rect>,
        alpha: AlphaUse,
        run: Run,
        control: Control,
    ) -> Self {
        let (desktop, grain) = (Vec::new(), None);
        Self {
            draws,
            targets,
            places,
            alpha,
            run,
            control,
            desktop,
            grain,
        }
    }

    /// With that share of the error of each rounding that is `on`.
    fn switched(&self, share: f32, on: &[bool]) -> Vec<Draw> {
        let mut draws = self.draws.clone();
        for draw in &mut draws {
            let shares = on.iter().map(|&is_on| if is_on { share } else { 0.0 });
            draw.uniforms.extend(shares.map(f32::to_bits));
        }
        draws
    }

    pub fn tile_count(&self) -> usize {
        self.places.len()
    }

    pub fn grain_size(&self) -> f32 {
        self.grain.as_ref().map_or(0.0, |grain| grain.size)
    }

    fn draw(&self, runner: &mut PassRunner<'_>, draws: &[Draw]) -> Result<Vec<Tile>, RenderError> {
        let mut tiles = Vec::new();
        for &place in &self.places {
            let spares = regions(&self.targets, place);
            runner.try_within(&spares, Some([0.0; 4]), draws.to_vec(), None, &self.run)?;
            for at in 0..spares.len() {
                tiles.push(Tile::of(&runner.read_spare(at)?, self.alpha));
            }
        }
        Ok(tiles)
    }

    /// Compares the desktop's picture with one that has the roundings that are `on`.
    pub fn compare(
        &mut self,
        runner: &mut PassRunner<'_>,
        on: &[bool],
    ) -> Result<Difference, RenderError> {
        if self.desktop.is_empty() {
            self.desktop = self.draw(runner, &self.switched(0.0, on))?;
        }
        let phone = self.draw(runner, &self.switched(1.0, on))?;
        let changed = changed_share(&self.desktop, &phone);
        if is_slight(changed) {
            return Ok(Difference {
                changed,
                ..Difference::default()
            });
        }
        let grain = match &self.grain {
            Some(grain) => grain,
            None => {
                let Control { share, least_grain } = self.control;
                let control = self.draw(runner, &self.switched(share, on))?;
                self.grain
                    .insert(Grain::of(&self.desktop, control, least_grain))
            }
        };
        let by_tile = grain.wrong_shares(&self.desktop, &phone);
        Ok(Difference {
            harm: grain.harm(&by_tile),
            changed,
            by_tile,
        })
    }

    /// Only the places where a difference is worst. Grain can be judged only over many.
    pub fn focused(&self, difference: &Difference) -> Self {
        if self.grain_size() > 0.0 || !difference.is_visible() {
            return self.clone();
        }
        let count = self.targets.len();
        let harm = |at: usize| {
            difference.by_tile[at * count..][..count]
                .iter()
                .sum::<f32>()
        };
        let mut worst = Vec::from_iter(0..self.places.len());
        worst.sort_by(|&a, &b| harm(b).total_cmp(&harm(a)));
        worst.truncate(WORST_TILES);
        let tiles = worst
            .iter()
            .flat_map(|at| &self.desktop[at * count..][..count]);
        Self {
            places: Vec::from_iter(worst.iter().map(|&at| self.places[at])),
            desktop: tiles.cloned().collect(),
            ..self.clone()
        }
    }

    /// The largest number that each of the `asked` roundings would change, with others `on`.
    /// `reporter` is the shader in the form that reports. Many are asked at only a few pixels.
    pub fn largest(
        &self,
        runner: &mut PassRunner<'_>,
        reporter: &Arc<Shader>,
        on: &[bool],
        asked: &[usize],
    ) -> Result<Vec<f32>, RenderError> {
        let largest = Largest(on.iter().map(|_| AtomicU32::new(0)).collect());
        let mut draws = self.switched(1.0, on);
        for draw in &mut draws {
            let first = draw.uniforms.len() - on.len();
            asked
                .iter()
                .for_each(|at| draw.uniforms[first + at] = Rounding::REPORT.to_bits());
            draw.shader = reporter.clone();
        }
        for mut place in self
            .places
            .iter()
            .copied()
            .step_by(self.places.len().div_ceil(MEASURED_TILES))
        {
            if asked.len() > 1 {
                place.size = Size::new(place.size.width.min(4), place.size.height.min(2));
            }
            let spares = regions(&self.targets, place);
            runner.try_within(&spares, None, draws.clone(), Some(&largest), &self.run)?;
        }
        Ok(Vec::from_iter(
            largest
                .0
                .into_iter()
                .map(|it| f32::from_bits(it.into_inner())),
        ))
    }
}

/// By rounding, the bits of floats that are not negative, which sort as the floats do.
struct Largest(Vec<AtomicU32>);

/// With the rounding that each lane has named, if its number is still to come.
struct Batch<'a>(&'a Largest, RefCell<Vec<Option<u32>>>);

impl Sink for Largest {
    fn listen(&self, _: usize) -> Box<dyn Listener + '_> {
        Box::new(Batch(self, RefCell::default()))
    }
}

impl Listener for Batch<'_> {
    fn hear(&self, lane: usize, word: u32) {
        let mut lanes = self.1.borrow_mut();
        if lanes.len() <= lane {
            lanes.resize(lane + 1, None);
        }
        match lanes[lane].take() {
            Some(rounding) => _ = self.0.0[rounding as usize].fetch_max(word, Ordering::Relaxed),
            None => lanes[lane] = Some(word),
        }
    }
}
