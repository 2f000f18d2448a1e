//! How much of a picture is searched. Work is counted in operations and never timed, so that every
//! machine finds the same.

use std::collections::HashMap;

use shadewright_frame::{DEFAULT_MAX_STEPS, Invocation, Pass, Rect, Run, Size};
use shadewright_ir::{Node, Shader};

/// What a search usually takes, and what it may take to reach [`FEWEST_PIXELS`].
const USUAL_SEARCH: u64 = 1 << 28;
const LONGEST_SEARCH: u64 = 1 << 34;
/// Where a guess may be what makes the loops so long.
const LONGEST_GUESSED_SEARCH: u64 = 1 << 31;
/// For a whole pass that nothing watches, which runs as native code.
const LONGEST_DRAW: u64 = 1 << 37;
const FEWEST_PIXELS: u64 = 1 << 11;
const MOST_PIXELS: u64 = 1 << 20;
/// The usual search and the most pixels where the size is a guess, so that no count is exact anyway.
const AT_GUESSED_SIZE: (u64, u64) = (1 << 26, 1 << 15);
/// The usual and the longest work for each of the pictures in which a phone is compared. They run as native code.
const USUAL_TILES: u64 = 1 << 27;
const LONGEST_TILES: u64 = 1 << 32;
const TILE: Size = Size::new(16, 12);
const MOST_TILES: u64 = 48;
const FAIR_TILES: u64 = 12;
const FEWEST_TILES: u64 = 3;
/// A search of fewer pixels than this is owned up to.
pub(super) const FAIR_SAMPLE: u64 = 1 << 8;
/// Narrower strips save nothing, since lanes run side by side.
const NARROWEST: u32 = 16;
/// What clipping and projecting a vertex is worth, since no lanes share it.
const ASSEMBLY: u64 = 1 << 10;
const FEWEST_STRIPS: u32 = 32;
/// 65,536 over the golden ratio, whose multiples spread evenly however many are taken.
const GOLDEN: u32 = 40_503;

/// What drawing a pass takes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    /// For each pixel, and then for each step of its loops.
    pixel: u64,
    step: u64,
    /// For all the vertices, which every strip draws again.
    vertices: u64,
    pub is_size_guessed: bool,
    pub has_guessed_values: bool,
}

impl Cost {
    /// `draws` gives each draw's shader, and its number of vertices.
    pub fn of<'a>(draws: impl IntoIterator<Item = (&'a Shader, u32)>) -> Self {
        let mut shaders: HashMap<*const Shader, (&Shader, u64)> = HashMap::new();
        for (shader, count) in draws {
            shaders.entry(shader).or_insert((shader, 0)).1 += u64::from(count);
        }
        let mut cost = Self::default();
        for (
            Shader {
                vertex, fragment, ..
            },
            count,
        ) in shaders.into_values()
        {
            cost.vertices += (ASSEMBLY + u64::from(vertex.work(&vertex.body))) * count;
            cost.pixel = cost.pixel.max(fragment.work(&fragment.body).into());
            fragment.body.for_each_node(&mut |node| {
                if let Node::Loop(repeat) = node {
                    let step = fragment.work(&repeat.body) / fragment.steps_per_round(repeat);
                    cost.step = cost.step.max(step.into());
                }
            });
        }
        cost
    }

    /// Of drawing so many pixels, if none takes more than `steps`.
    pub fn of_drawing(self, pixels: usize, steps: u32) -> u64 {
        let each = 1 + self.pixel + self.step * u64::from(steps);
        each.saturating_mul(pixels as u64)
            .saturating_add(self.vertices)
    }

    /// The parts of `bounds` that a search can afford, if no pixel takes more than `steps`: all of
    /// it, or else strips from its top to its bottom, scattered from side to side. The first holds
    /// `suspect`.
    pub fn strips(
        self,
        bounds: Rect,
        steps: u32,
        suspect: Option<Invocation>,
        run: &Run,
    ) -> Vec<Rect> {
        let Rect {
            x: left,
            y: top,
            size,
        } = bounds;
        let each = 1 + self.pixel + self.step * u64::from(steps);
        let (usual, most) = match self.is_size_guessed {
            true => AT_GUESSED_SIZE,
            false => (USUAL_SEARCH, MOST_PIXELS),
        };
        let usual = (usual / each).clamp(FEWEST_PIXELS, most);
        let longest = if self.has_guessed_values {
            LONGEST_GUESSED_SEARCH
        } else {
            LONGEST_SEARCH
        };
        // The longest search is spent only on reaching a fair sample.
        let most = (scaled(LONGEST_GUESSED_SEARCH, run) / each).max(4 * FAIR_SAMPLE);
        let pixels = usual.min(most).min(scaled(longest, run) / each) as u32;
        if pixels as usize >= size.area() {
            return vec![bounds];
        }
        let by_vertices = (USUAL_SEARCH / (1 + self.vertices)).clamp(1, u32::MAX.into()) as u32;
        let count = (pixels / size.width / 2)
            .max(FEWEST_STRIPS)
            .min(by_vertices);
        let count = count
            .min(pixels / NARROWEST / 2)
            .min(size.height.div_ceil(2));
        let Some(area) = pixels.checked_div(count) else {
            return Vec::new();
        };
        let part = Size::new(size.width.min(area / 2), (area / size.width).max(2) & !1);
        let at = |x: u32, y: u32| Rect {
            x: left + x,
            y: top + y,
            size: Size::new(part.width, part.height.min(size.height - y)),
        };
        let (across, rows) = (size.width - part.width, size.height.div_ceil(part.height));
        let along = |index: u32, length: u32| {
            (u64::from(index) * u64::from(length))
                .checked_div((count - 1).into())
                .map_or(length / 2, |at| at as u32)
        };
        let strip = |index| {
            at(
                scattered(index, across),
                along(index, rows - 1) * part.height,
            )
        };
        let mut strips: Vec<_> = (0..count).map(strip).collect();
        if let Some(Invocation::Pixel(x, y)) = suspect {
            let (x, y) = (
                x.saturating_sub(left),
                y.saturating_sub(top).min(size.height - 1),
            );
            let holder = at(x.min(across), y - y % part.height);
            let nearest = (0..strips.len()).min_by_key(|&at| strips[at].y.abs_diff(holder.y));
            strips.remove(nearest.unwrap_or(0));
            strips.insert(0, holder);
        }
        strips
    }

    /// Small blocks scattered over `bounds`, in which a pixel can be compared with its neighbours.
    /// None if the budget allows too few.
    pub fn tiles(self, bounds: Rect, steps: u32, run: &Run) -> Vec<Rect> {
        let each =
            (1 + self.pixel + self.step * u64::from(steps)).saturating_mul(TILE.area() as u64);
        // The vertices are drawn again for each tile, and not as native code.
        let usual = (USUAL_TILES / (each + 8 * self.vertices)).clamp(FAIR_TILES, MOST_TILES);
        let count = usual.min(scaled(LONGEST_TILES, run) / (each + self.vertices));
        if count * TILE.area() as u64 >= bounds.size.area() as u64 {
            return vec![bounds];
        }
        let Size { width, height } = bounds.size;
        let size = Size::new(TILE.width.min(width), TILE.height.min(height));
        let count = if count < FEWEST_TILES {
            0
        } else {
            count as u32
        };
        let tile = |index: u32| Rect {
            x: bounds.x + scattered(index + 1, width - size.width),
            y: bounds.y + (height - size.height) * (2 * index + 1) / (2 * count),
            size,
        };
        (0..count).map(tile).collect()
    }
}

/// From 0 to `most`.
fn scattered(index: u32, most: u32) -> u32 {
    (u64::from(index * GOLDEN % 65_536) * u64::from(most) / 65_535) as u32
}

/// `run`, with no more steps than drawing the whole of each pass can afford.
pub(super) fn for_drawing<'a>(
    passes: impl IntoIterator<Item = (&'a Pass, Size)>,
    run: &Run,
) -> Run {
    let affordable = |(pass, size): (&Pass, Size)| {
        let draws = pass.draws.iter();
        let cost = Cost::of(draws.map(|draw| (&*draw.shader, 0)));
        scaled(LONGEST_DRAW, run).checked_div(cost.step * size.area() as u64)
    };
    let limits = passes.into_iter().filter_map(affordable);
    limited(run, limits.fold(run.max_steps.into(), u64::min) as u32)
}

pub(crate) fn limited(run: &Run, steps: u32) -> Run {
    Run {
        max_steps: steps.min(run.max_steps),
        cancel: run.cancel.clone(),
    }
}

/// Raising the limit on loops raises the budget as much.
fn scaled(work: u64, run: &Run) -> u64 {
    work * u64::from(run.max_steps / DEFAULT_MAX_STEPS).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_stay_apart_inside_the_picture_and_within_the_budget() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut wide = |bits: u32| random.u64(0..1 << bits) >> random.u32(0..bits);
            let size = Size::new(1 + wide(13) as u32, 1 + wide(13) as u32);
            let (pixel, step, vertices, steps) = (wide(20), wide(8), wide(32), wide(20));
            let (x, y) = (random.u32(0..size.width), random.u32(0..size.height));
            let cost = Cost {
                pixel,
                step,
                vertices,
                is_size_guessed: random.bool(),
                has_guessed_values: random.bool(),
            };
            let suspect = Some(Invocation::Pixel(x, y));
            let mut strips = cost.strips(size.into(), steps as u32, suspect, &Run::default());
            let area: usize = strips.iter().map(|strip| strip.size.area()).sum();
            assert!(area as u64 * (pixel + step * steps) <= LONGEST_SEARCH);
            if let Some(first) = strips.first() {
                assert!((first.x..first.x + first.size.width).contains(&x));
                assert!((first.y..first.y + first.size.height).contains(&y));
            }
            strips.sort_by_key(|strip| strip.y);
            let mut bottom = 0;
            for strip in strips {
                assert!(strip.y >= bottom && strip.x + strip.size.width <= size.width);
                bottom = strip.y + strip.size.height;
                assert!(bottom <= size.height && strip.size.area() > 0);
            }
        }
    }
}
