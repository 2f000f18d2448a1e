//! Formulas for the numbers that engines and guesses make from a draw's situation.
//!
//! They are functions, not expressions. Each is asked about two unlike situations, and a number
//! that changes is the one quantity that changes in the same way.

use glam::Vec2;
use shadewright_engines::{Mouse, Situation};
use shadewright_frame::Size;

use super::{Formula, Part};

/// Every quantity is different within a probe, and from one to the other.
const PROBES: [Probe; 2] = [
    Probe {
        size: [1009.0, 613.0],
        texture: [211.0, 157.0],
        mouse: [83.0, 59.0],
        time: 17.25,
        frame: 41.0,
    },
    Probe {
        size: [787.0, 443.0],
        texture: [131.0, 307.0],
        mouse: [29.0, 97.0],
        time: 3.5,
        frame: 71.0,
    },
];

struct Probe {
    size: [f32; 2],
    texture: [f32; 2],
    mouse: [f32; 2],
    time: f32,
    frame: f32,
}

type Quantity = (&'static str, fn(&Probe) -> f32);

const QUANTITIES: &[Quantity] = &[
    ("time", |at| at.time),
    ("frame", |at| at.frame),
    ("size.x", |at| at.size[0]),
    ("size.y", |at| at.size[1]),
    ("1.0 / size.x", |at| at.size[0].recip()),
    ("1.0 / size.y", |at| at.size[1].recip()),
    ("size.x / size.y", |at| at.size[0] / at.size[1]),
    ("texture_size.x", |at| at.texture[0]),
    ("texture_size.y", |at| at.texture[1]),
    ("1.0 / texture_size.x", |at| at.texture[0].recip()),
    ("1.0 / texture_size.y", |at| at.texture[1].recip()),
    ("mouse.x", |at| at.mouse[0]),
    ("mouse.y", |at| at.mouse[1]),
    ("size.y - mouse.y", |at| at.size[1] - at.mouse[1]),
    ("mouse.y - size.y", |at| at.mouse[1] - at.size[1]),
    ("mouse.x / size.x", |at| at.mouse[0] / at.size[0]),
    ("(size.y - mouse.y) / size.y", |at| {
        (at.size[1] - at.mouse[1]) / at.size[1]
    }),
];

impl Probe {
    fn situation(&self, real: &Situation, main_sampler: Option<usize>) -> Situation {
        let size = |[width, height]: [f32; 2]| Size::new(width as u32, height as u32);
        let position = Vec2::from(self.mouse);
        let mut textures = real.textures.clone();
        if let Some(Some(main)) = main_sampler.and_then(|main| textures.get_mut(main)) {
            *main = size(self.texture);
        }
        Situation {
            size: size(self.size),
            time: self.time,
            frame: self.frame as u32,
            mouse: Some(Mouse {
                position,
                pressed_at: Some(position),
            }),
            textures,
            ..real.clone()
        }
    }
}

/// The formula for what `numbers` gives, which is `now` in the `real` situation.
pub(super) fn formula(
    real: &Situation,
    main_sampler: Option<usize>,
    is_whole_picture: bool,
    now: &[f64],
    numbers: impl Fn(&Situation) -> Vec<f64>,
) -> Formula {
    let answers = PROBES.map(|probe| numbers(&probe.situation(real, main_sampler)));
    let part = |(at, &number): (usize, &f64)| {
        let fits = |(_, quantity): &&Quantity| {
            let mut pairs = PROBES.iter().zip(&answers);
            pairs
                .all(|(probe, answer)| answer.get(at).map(|&it| it as f32) == Some(quantity(probe)))
        };
        match QUANTITIES.iter().find(fits) {
            Some((text, _)) if is_whole_picture || text.contains("texture_size") => {
                Part::Glsl((*text).into(), 1)
            }
            Some((text, _)) => Part::Glsl(text.replace("size", "target_size"), 1),
            None => Part::Number(number),
        }
    };
    now.iter().enumerate().map(part).collect()
}
