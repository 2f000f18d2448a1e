//! From a view to escape counts.

mod blocks;
mod direct;
mod escape;
mod lanes;
mod limit;
mod orbit;
mod perturb;

use std::ops::Range;

use fearless_simd::Level;
use rayon::prelude::*;
use shadewright_frame::{Cancel, Size};

pub use escape::{Counts, Escape};

use crate::error::{Error, MAX_ITERATIONS, Result};
use crate::wide::Wide;
use crate::{Offset, Orientation, View};
use blocks::Blocks;
use escape::Limits;
use lanes::at_level;
use perturb::Reference;

/// The side of the square of points that a thread counts at a time.
pub(crate) const TILE: u32 = 64;

/// The points of a tile are taken in patches of this size, one to a batch.
const PATCH: Size = Size::new(8, 4);

/// Plain floats serve for points at least this far apart: their rounding then moves a point by
/// well under a millionth of that.
const DIRECT_SPACING: f64 = 1.0 / (1 << 24) as f64;

enum Method {
    /// Around this centre.
    Direct([f64; 2]),
    Perturbed(Reference),
}

/// All that the points of one view share: the method, the reference orbit and the limit.
pub struct Plan {
    method: Method,
    /// The view's width, in the method's unit.
    width: f64,
    orientation: Orientation,
    /// A coarse grid of the picture's shape.
    probes: Size,
    limits: Limits,
    level: Level,
}

impl Plan {
    /// For pictures of the view with the shape of `finest`, and no more points than it. Without a
    /// limit on `iterations`, it finds one that suits the view.
    pub fn new(
        view: &View,
        finest: Size,
        iterations: Option<u32>,
        cancel: &Cancel,
    ) -> Result<Self> {
        if finest.area() == 0 {
            return Err(Error::input("a picture needs at least one pixel each way"));
        }
        let limit = checked_iterations(iterations.unwrap_or(limit::HIGHEST).into())?;
        let (across, down) = (f64::from(finest.width), f64::from(finest.height));
        let (method, width) = match view.width().to_f64() {
            width if width / across >= DIRECT_SPACING => {
                let centre = [view.re().to_f64(), view.im().to_f64()];
                (Method::Direct(centre), width)
            }
            _ => {
                let width = view.width().to_wide();
                let radius = width * Wide::new(0.5, 0.5 * down / across, 0).abs();
                let orbit = orbit::follow(view, radius, limit, cancel)?;
                let reference = Reference {
                    blocks: Blocks::new(&orbit, radius),
                    orbit,
                    unit: width.exponent,
                };
                (Method::Perturbed(reference), width.re)
            }
        };
        let mut plan = Self {
            method,
            width,
            orientation: view.orientation(),
            probes: limit::probes(finest),
            limits: Limits::new(limit),
            level: Level::new(),
        };
        if iterations.is_none() {
            plan.limits = Limits::new(limit::fit(&plan, cancel)?);
        }
        Ok(plan)
    }

    /// The iteration limit.
    pub fn iterations(&self) -> u32 {
        self.limits.limit
    }

    fn orbit_length(&self) -> u32 {
        match &self.method {
            Method::Direct(_) => 0,
            Method::Perturbed(reference) => reference.orbit.len() as u32,
        }
    }

    /// Counts some rows of a grid that covers the view, with a point at the middle of each cell,
    /// on the threads of the current rayon pool.
    pub fn count(&self, grid: Size, rows: Range<u32>, cancel: &Cancel) -> Result<Counts> {
        let size = Size::new(grid.width, rows.len() as u32);
        let mut escapes = vec![Escape::UNDECIDED; size.area()];
        let mut tiles = Vec::new();
        let bands = escapes.chunks_mut((TILE * grid.width.max(1)) as usize);
        for (band, top) in bands.zip(rows.step_by(TILE as usize)) {
            let first = tiles.len();
            let lefts = (0..grid.width).step_by(TILE as usize);
            tiles.extend(lefts.map(|left| (left, top, Vec::new())));
            for row in band.chunks_mut(grid.width as usize) {
                for (tile, piece) in tiles[first..].iter_mut().zip(row.chunks_mut(TILE as usize)) {
                    tile.2.push(piece);
                }
            }
        }
        let place = self.placing(grid);
        let tiles = tiles.into_par_iter().with_max_len(1);
        tiles.try_for_each(|(left, top, mut pieces)| {
            let cells = in_patches(Size::new(pieces[0].len() as u32, pieces.len() as u32));
            let points: Vec<_> = cells
                .iter()
                .map(|(x, y)| place(left + x, top + y))
                .collect();
            let found = self.count_points(&points, self.limits, cancel)?;
            for ((x, y), escape) in cells.into_iter().zip(found) {
                pieces[y as usize][x as usize] = escape;
            }
            Ok::<_, Error>(())
        })?;
        Ok(Counts { size, escapes })
    }

    /// The counts of a coarse grid over the whole view.
    pub(crate) fn sketch(&self, cancel: &Cancel) -> Result<Counts> {
        self.count(self.probes, 0..self.probes.height, cancel)
    }

    /// Gives a function from a grid's column and row to the point as the method wants it.
    fn placing(&self, grid: Size) -> impl Fn(u32, u32) -> [f64; 2] + Sync {
        let to_plane = self.orientation.to_plane();
        let spacing = self.width / f64::from(grid.width);
        let middle = [grid.width, grid.height].map(|cells| (f64::from(cells) - 1.0) / 2.0);
        let origin = match self.method {
            Method::Direct(centre) => centre,
            Method::Perturbed(_) => [0.0; 2],
        };
        move |column, row| {
            let (re, im) = to_plane(Offset {
                x: (f64::from(column) - middle[0]) * spacing,
                y: (middle[1] - f64::from(row)) * spacing,
            });
            [origin[0] + re, origin[1] + im]
        }
    }

    fn count_points(
        &self,
        points: &[[f64; 2]],
        limits: Limits,
        cancel: &Cancel,
    ) -> Result<Vec<Escape>> {
        let escapes = match &self.method {
            Method::Direct(_) => {
                at_level!(self.level, simd => direct::count(simd, points, limits, cancel))
            }
            Method::Perturbed(reference) => at_level!(
                self.level,
                simd => perturb::count(simd, reference, points, limits, cancel)
            ),
        };
        match cancel.is_cancelled() {
            true => Err(Error::Cancelled),
            false => Ok(escapes),
        }
    }
}

/// Every column and row of a tile, a patch at a time.
fn in_patches(tile: Size) -> Vec<(u32, u32)> {
    let mut cells = Vec::with_capacity(tile.area());
    for top in (0..tile.height).step_by(PATCH.height as usize) {
        for left in (0..tile.width).step_by(PATCH.width as usize) {
            for y in top..tile.height.min(top + PATCH.height) {
                cells.extend((left..tile.width.min(left + PATCH.width)).map(|x| (x, y)));
            }
        }
    }
    cells
}

/// An iteration limit, if it is one that is allowed.
pub fn checked_iterations(count: f64) -> Result<u32> {
    if count > MAX_ITERATIONS.into() {
        let message = format!("the iteration count is past the limit of {MAX_ITERATIONS}");
        return Err(Error::Input(message));
    }
    if count < 1.0 || count.fract() != 0.0 {
        return Err(Error::input(
            "the iteration count must be a whole number, and at least 1",
        ));
    }
    Ok(count as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_the_same_at_every_simd_level_and_thread_count() {
        let (size, cancel) = (Size::new(70, 66), Cancel::default());
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        let one_thread = one_thread.unwrap();
        let levels = [
            Level::baseline(),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx2().map_or(Level::new(), Level::Avx2),
        ];
        for width in ["1e-3", "1e-11"] {
            let [re, im, width] =
                ["-0.743643887037151", "0.13182590420533", width].map(|text| text.parse().unwrap());
            let view = View::new(re, im, width, Orientation::default()).unwrap();
            let mut plan = Plan::new(&view, size, Some(2000), &cancel).unwrap();
            let best = plan.count(size, 0..size.height, &cancel).unwrap();
            for &level in &levels {
                plan.level = level;
                let counts = one_thread.install(|| plan.count(size, 0..size.height, &cancel));
                assert!(counts.unwrap() == best, "{level:?}");
            }
        }
    }
}
