//! Choosing an iteration limit that suits a view.

use shadewright_frame::{Cancel, Size};

use super::Plan;
use super::escape::{Escape, Limits};
use super::orbit::MAX_ORBIT;
use crate::error::Result;

const LOWEST: u32 = 1000;
pub const HIGHEST: u32 = MAX_ORBIT;

/// About this many points, spread over the view, stand for all of it.
const PROBES: f64 = 1500.0;

/// The limit is high enough when raising it fourfold frees no more probes than this.
const STRAGGLERS: usize = 1;

/// A coarse grid of that shape.
pub fn probes(shape: Size) -> Size {
    let aspect = f64::from(shape.width) / f64::from(shape.height);
    let across = (PROBES * aspect).sqrt().clamp(1.0, PROBES) as u32;
    Size::new(
        across,
        (f64::from(across) / aspect).clamp(1.0, PROBES) as u32,
    )
}

/// The limit at which hardly any point that would escape is still taken for interior.
pub fn fit(plan: &Plan, cancel: &Cancel) -> Result<u32> {
    let Size { width, height } = plan.probes;
    let probes = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let place = plan.placing(plan.probes);
    let mut undecided: Vec<_> = probes.map(|(x, y)| place(x, y)).collect();

    let mut counts: Vec<u32> = Vec::new();
    let mut limit = plan.orbit_length().saturating_mul(4).clamp(LOWEST, HIGHEST);
    loop {
        let escapes = plan.count_points(&undecided, Limits::new(limit), cancel)?;
        let earlier = counts.len();
        counts.extend(escapes.iter().filter_map(|escape| escape.count()));
        let mut fates = escapes.iter();
        undecided.retain(|_| fates.next() == Some(&Escape::UNDECIDED));
        let has_dried_up = earlier > 0 && counts.len() - earlier <= STRAGGLERS;
        if undecided.len() <= STRAGGLERS || has_dried_up || limit == HIGHEST {
            break;
        }
        limit = (4 * limit).min(HIGHEST);
    }
    counts.sort_unstable();
    let slowest = counts.iter().rev().nth(STRAGGLERS).or(counts.last());
    // The picture has many more points than were probed, and so slower ones.
    let wanted = slowest.map_or(LOWEST, |slowest| 4 * slowest);
    Ok(round_up(wanted).clamp(LOWEST, HIGHEST))
}

/// The next of 1, 2, 5, 10, 20 and so on, so that the limit seldom changes during a zoom.
fn round_up(count: u32) -> u32 {
    let decade = 10u32.pow(count.ilog10());
    let mut steps = [1, 2, 5].into_iter().map(|step| step * decade);
    steps.find(|&step| step >= count).unwrap_or(10 * decade)
}
