//! Choosing when a still picture is taken, for an effect that needs time or the pointer.

use shadewright_export::develop;
use shadewright_frame::{Backend, Image, Pixels, Run, Size};
use shadewright_scene::{Moment, Mouse, Scene};

use super::LATER;
use super::look::Look;
use crate::run::budget::{Cost, limited};

/// The operations that one frame may take, and all those that lead up to it.
const FRAME_BUDGET: u64 = 1 << 30;
const REPLAY_BUDGET: u64 = 1 << 35;
/// Enough for a thin line to be seen.
const LONGEST_SIDE: u32 = 256;
/// A picture with this score is left alone.
const ENOUGH: f32 = 0.2;
/// Another must score so many times as much, and this much more.
const TIMES: f32 = 1.5;
const MORE: f32 = 0.08;

/// What shows an effect that the first frame does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FirstMoment {
    /// That many seconds from the start.
    Later(f32),
    /// The pointer, held down in the middle.
    Pointed,
}

impl FirstMoment {
    /// For a scene at its own size, drawn whole: feedback may count in pixels.
    pub fn choose(scene: &Scene, backend: &mut dyn Backend) -> Option<Self> {
        let follows = scene.follows();
        let all = [
            (follows.time, Self::Later(LATER)),
            (follows.pointer, Self::Pointed),
        ];
        let mut all = all.into_iter().filter(|it| it.0).map(|it| it.1).peekable();
        all.peek()?;
        let mut score = |moment| Some(look_at(scene, moment, backend)?.effect());
        let first = score(Moment::default()).filter(|it| *it < ENOUGH)?;
        let least = (first * TIMES).max(first + MORE);
        all.find(|it| score(it.moment(scene.size())).is_some_and(|it| it >= least))
    }

    fn moment(self, Size { width, height }: Size) -> Moment {
        let middle = [width / 2, height / 2].map(|it| it as f32);
        match self {
            Self::Later(time) => Moment::at(time, 60.0),
            Self::Pointed => Moment {
                mouse: Some(Mouse::pressed(middle.into(), 0)),
                ..Moment::default()
            },
        }
    }
}

/// `None` if it is too slow or cannot be drawn.
fn look_at(scene: &Scene, moment: Moment, backend: &mut dyn Backend) -> Option<Look> {
    let moments = Vec::from_iter(scene.replay(0, &moment).ok()?.chain([moment]));
    let budget = FRAME_BUDGET.min(REPLAY_BUDGET / moments.len() as u64);
    for moment in &moments {
        let frame = scene.frame(moment).ok()?;
        let work = |steps| -> u64 {
            let each = frame.passes.iter().map(|pass| {
                let draws = pass.draws.iter();
                let cost = Cost::of(draws.map(|it| (&*it.shader, it.mesh.vertex_count)));
                let sizes = pass
                    .targets
                    .iter()
                    .map(|it| frame.surfaces[it.0 as usize].size);
                cost.of_drawing(sizes.map(|it| it.area()).max().unwrap_or(0), steps)
            });
            each.fold(0, u64::saturating_add)
        };
        let steps = [1024, 256, 64, 16]
            .into_iter()
            .find(|it| work(*it) <= budget)?;
        backend
            .render(&frame, &limited(&Run::default(), steps))
            .ok()?;
    }
    let samples = thinned(&backend.read(Scene::SCREEN).ok()?);
    Some(Look::of(&develop(samples, 0, 1, scene.alpha()), scene))
}

/// An even spread of its pixels.
fn thinned(whole: &Image) -> Image {
    let Size { width, height } = whole.size();
    let gap = width.max(height).div_ceil(LONGEST_SIDE);
    let size = Size::new(width.div_ceil(gap), height.div_ceil(gap));
    let along = |at: u32, own: u32, all: u32| (2 * at + 1) * all / (2 * own);
    let pixel = |at: u32| {
        let (x, y) = (at % size.width, at / size.width);
        whole.colour(along(x, size.width, width), along(y, size.height, height))
    };
    Image::new(
        size,
        Pixels::Float((0..size.area() as u32).map(pixel).collect()),
    )
}
